//! Turns declarations into lines of the record, and compares them with those it has. confirm.c says what each means.

use std::collections::HashMap;

use crate::header::{Declaration, Member};

/// A number of bytes on 32-bit and on 64-bit targets.
type Bytes = [usize; 2];

const POINTER: Bytes = [4, 8];

#[derive(Clone, Copy)]
struct Layout {
    size: Bytes,
    align: Bytes,
}

pub struct Difference {
    /// Lines of the record that no longer hold.
    pub broken: Vec<String>,
    /// Lines that the record lacks.
    pub added: Vec<String>,
}

pub fn compare(recorded: &str, declarations: &[Declaration]) -> Difference {
    let recorded: Vec<_> = recorded.lines().filter(|line| !line.is_empty() && !line.starts_with("/*")).collect();
    let Interface { lines, earlier_sizes, .. } = Interface::of(declarations);
    let holds = |line: &str| lines.iter().chain(&earlier_sizes).any(|current| current == line);
    Difference {
        broken: recorded.iter().filter(|line| !holds(line)).map(|line| line.to_string()).collect(),
        added: lines.iter().filter(|line| !recorded.contains(&line.as_str())).cloned().collect(),
    }
}

#[derive(Default)]
struct Interface {
    lines: Vec<String>,
    /// For structs that start with their size: a line for each place where an older version can have ended.
    earlier_sizes: Vec<String>,
    /// Those of the structs and the pointers to functions.
    layouts: HashMap<String, Layout>,
}

impl Interface {
    fn of(declarations: &[Declaration]) -> Self {
        let mut interface = Self::default();
        for declaration in declarations {
            match declaration {
                Declaration::Constant { name, value } => interface.add(format!("CONSTANT({name}, {value})")),
                Declaration::Struct { name, members } => interface.add_struct(name, members),
                Declaration::Typedef(text) => interface.add_typedef(text),
                Declaration::Function(text) => interface.add(format!("{text};")),
            }
        }
        interface
    }

    /// Adds a line once, though both headers may declare it.
    fn add(&mut self, line: String) {
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }

    fn add_typedef(&mut self, text: &str) {
        self.add(format!("{text};"));
        if let Some((name, _)) = text.split_once("(*").and_then(|(_, rest)| rest.split_once(')')) {
            self.layouts.insert(name.to_owned(), Layout { size: POINTER, align: POINTER });
        }
    }

    fn add_struct(&mut self, name: &str, members: &[Member]) {
        let grows = members[0].name == "structSize";
        let kind = if grows { "GROWING_STRUCT" } else { "STRUCT" };
        let size_line = |[narrow, wide]: Bytes| format!("{kind}({name}, {narrow}, {wide})");

        let (mut end, mut align) = ([0; 2], [1; 2]);
        for member in members {
            let element = self.layout_of(&member.element);
            let offset = rounded_up(end, element.align);
            if grows {
                self.earlier_sizes.push(size_line(offset));
            }
            // Reserved words may be put to use. The size and the other offsets keep their room.
            if !member.name.starts_with("reserved") {
                let brackets: String = member.lengths.iter().map(|length| format!("[{length}]")).collect();
                let (Member { name: member, element, .. }, [narrow, wide]) = (member, offset);
                self.add(format!("MEMBER({name}, {member}, {element}{brackets}, {narrow}, {wide})"));
            }
            end = [0, 1].map(|word| offset[word] + element.size[word] * member.lengths.iter().product::<usize>());
            align = [0, 1].map(|word| align[word].max(element.align[word]));
        }
        let size = rounded_up(end, align);
        self.add(size_line(size));
        self.layouts.insert(name.to_owned(), Layout { size, align });
    }

    /// Types such as `long` and `double` are absent on purpose: targets of one word size lay them out differently.
    fn layout_of(&self, element: &str) -> Layout {
        let size = match element {
            "int" | "unsigned int" | "float" => [4; 2],
            _ if element == "size_t" || element.ends_with('*') => POINTER,
            _ => return *self.layouts.get(element).unwrap_or_else(|| panic!("the layout of `{element}` is not known")),
        };
        Layout { size, align: size }
    }
}

fn rounded_up(bytes: Bytes, align: Bytes) -> Bytes {
    [0, 1].map(|word| bytes[word].next_multiple_of(align[word]))
}
