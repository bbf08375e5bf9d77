//! The README and every page in docs/: their C and C++ compiles, and their links lead somewhere.
//!
//! A block stands at file scope. One with no `#include` of its own gets [`PRELUDE`], and one with a `main` is run too.

use std::fs;
use std::path::{Path, PathBuf};

use crate::passed;
use crate::program::{Program, Result, files_in, output_folder, root};

const PRELUDE: &str = "#include <stddef.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
                       #include \"kolari.h\"\n";

struct Snippet {
    /// `c` or `cpp`.
    language: String,
    first_line: usize,
    code: String,
}

fn pages() -> Vec<PathBuf> {
    [vec![root().join("README.md")], passed(files_in("docs", "md"))].concat()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn snippets(page: &str) -> Vec<Snippet> {
    let mut found = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        let Some(language) = line.trim().strip_prefix("```") else { continue };
        let block = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
        let code = block.flat_map(|line| [line, "\n"]).collect();
        if matches!(language, "c" | "cpp") {
            found.push(Snippet { language: language.to_owned(), first_line: number + 1, code });
        }
    }
    found
}

fn try_snippet(page: &str, Snippet { language, first_line, code }: &Snippet) -> Result<()> {
    let name = format!("snippet-{page}-{first_line}");
    let source = output_folder()?.join(format!("{name}.{language}"));
    let prelude = if code.contains("#include") { "" } else { PRELUDE };
    fs::write(&source, format!("{prelude}#line {first_line} \"{page}.md\"\n{code}"))?;

    let program = Program::new(&name, source);
    if code.contains("int main(") {
        program.build()?.run(&[]).map(drop)
    } else {
        program.flag("-Wno-unused-function").flag("-Wno-unused-variable").check()
    }
}

#[test]
fn every_snippet_compiles_and_every_whole_program_runs() {
    let mut outcomes = Vec::new();
    for page in pages() {
        let name = page.file_stem().unwrap().to_string_lossy();
        outcomes.extend(snippets(&read(&page)).iter().map(|snippet| try_snippet(&name, snippet)));
    }
    assert!(!outcomes.is_empty());
    let failures: Vec<_> = outcomes.into_iter().filter_map(Result::err).map(|error| error.to_string()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn snippet_that_misuses_the_header_fails_at_its_line() {
    let page = "```sh\nmake\n```\n\n```c\nint version(void) {\n    return klVersion(1);\n}\n```\n";
    let [snippet] = &snippets(page)[..] else { panic!("the page has one C block") };
    assert!(try_snippet("misuse", snippet).unwrap_err().to_string().contains("misuse.md:7"));
}

#[test]
fn readme_shows_the_first_program_as_it_is() {
    let first = read(&root().join("c_examples/first.c"));
    assert!(snippets(&read(&root().join("README.md"))).iter().any(|snippet| snippet.code == first));
}

#[test]
fn every_link_leads_to_its_file_and_heading() {
    for page in pages() {
        for link in read(&page).split("](").skip(1) {
            let target = link.split(')').next().unwrap();
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let exists = || path.exists() && (anchor.is_empty() || read(&path).lines().any(|line| heads(line, anchor)));
            assert!(target.contains("://") || exists(), "{} links to {target}", page.display());
        }
    }
}

/// Whether a line of Markdown is the heading that has this anchor.
fn heads(line: &str, anchor: &str) -> bool {
    let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    line.starts_with('#') && title.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).eq(anchor.chars())
}

#[test]
fn readme_links_to_every_page() {
    let readme = read(&root().join("README.md"));
    for page in passed(files_in("docs", "md")) {
        let link = format!("](docs/{})", page.file_name().unwrap().to_string_lossy());
        assert!(readme.contains(&link), "the README has no {link}");
    }
}
