//! Reads the declarations of a header. It knows the plain C that cbindgen writes, and panics on a member that it cannot read.

pub enum Declaration {
    Constant {
        name: String,
        value: String,
    },
    Struct {
        name: String,
        members: Vec<Member>,
    },
    /// An opaque struct or a callback, as it is written.
    Typedef(String),
    /// A prototype, as it is written.
    Function(String),
}

pub struct Member {
    pub name: String,
    /// The type, or that of each element of an array.
    pub element: String,
    /// One for each pair of brackets.
    pub lengths: Vec<usize>,
}

impl Declaration {
    pub fn function_name(&self) -> Option<String> {
        let Self::Function(prototype) = self else { return None };
        Some(split_off_name(prototype.split('(').next()?).1.to_owned())
    }
}

/// All that reaches the library. After its `extern "C"` block a header has only macros and static functions, which
/// are compiled into the caller.
pub fn parse(header: &str) -> Vec<Declaration> {
    let text = without_comments(&header.replace("\r\n", "\n"));
    let text = text.split("#ifdef __cplusplus\n}").next().unwrap().replace("extern \"C\" {", "");
    // The record is in plain C, whose calling convention this is.
    let text = text.replace("#define KL_CDECL __cdecl", "").replace("KL_CDECL ", "");
    let (directives, code): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with('#'));
    let code = code.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ");

    let mut depth = 0;
    let statements = code.split_terminator(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ';' && depth == 0
    });
    directives.into_iter().filter_map(constant).chain(statements.map(str::trim).map(statement)).collect()
}

fn without_comments(text: &str) -> String {
    let mut parts = text.split("/*");
    let start = parts.next();
    start.into_iter().chain(parts.map(|part| part.split_once("*/").expect("a comment ends").1)).collect()
}

fn constant(directive: &str) -> Option<Declaration> {
    let (name, value) = directive.strip_prefix("#define ")?.split_once(' ')?;
    (name != "KOLARI_VERSION").then(|| Declaration::Constant { name: name.into(), value: value.into() })
}

fn statement(text: &str) -> Declaration {
    match text.split_once('{').and_then(|(_, rest)| rest.split_once('}')) {
        Some((body, name)) => {
            let members = body.trim().split_terminator(';').map(member).collect();
            Declaration::Struct { name: name.trim().into(), members }
        }
        None if text.starts_with("typedef ") => Declaration::Typedef(text.into()),
        None => Declaration::Function(text.into()),
    }
}

fn member(text: &str) -> Member {
    assert!(!text.contains([',', '(', ':']), "cannot read the member `{text}`");
    let mut parts = text.split('[');
    let head = parts.next().unwrap();
    let lengths = parts.map(|part| part.trim_end_matches(']').parse().expect("a length is one number")).collect();
    let (element, name) = split_off_name(head);
    Member { name: name.into(), element: element.trim().into(), lengths }
}

/// `const char *text` gives `const char *` and `text`.
fn split_off_name(text: &str) -> (&str, &str) {
    text.split_at(text.rfind([' ', '*']).expect("a name follows a type") + 1)
}
