//! `setup.py` and `setup.cfg`.

use super::ManifestReader;
use crate::Ecosystem::Pypi;
use crate::{Role, Spec};

/// The keywords that list requirements, each with whether they are only for developers.
const KEYS: [(&str, bool); 4] = [
    ("install_requires", false),
    ("extras_require", false),
    ("setup_requires", true),
    ("tests_require", true),
];

impl ManifestReader<'_, '_> {
    /// Reads `setup.py`. That is a program, so only lists that are written out are read.
    pub(super) fn setup_py(&mut self) {
        for (key, is_dev) in KEYS {
            for item in strings_of(self.text, key) {
                self.declare(Spec::of_python(item), self.span_of(item), is_dev);
            }
        }
        for url in strings_of(self.text, "dependency_links") {
            self.registry(Pypi, url, Role::Extra, self.span_of(url));
        }
    }

    pub(super) fn setup_cfg(&mut self) {
        let mut is_among_extras = false;
        let mut is_in_a_list = false;
        for line in self.text.lines() {
            let mut item = line;
            if line.starts_with('[') {
                is_among_extras = line.trim() == "[options.extras_require]";
                is_in_a_list = false;
            } else if !line.starts_with([' ', '\t'])
                && let Some((key, value)) = line.split_once('=')
            {
                is_in_a_list = is_among_extras || key.trim() == "install_requires";
                item = value;
            }
            let item = item.trim();
            if is_in_a_list
                && !item.is_empty()
                && !item.starts_with(['#', '%'])
                && !item.starts_with("file:")
            {
                self.declare(Spec::of_python(item), self.span_of(item), false);
            }
        }
    }
}

/// The strings in the lists that a keyword is given, directly or through one variable.
fn strings_of<'a>(code: &'a str, keyword: &str) -> Vec<&'a str> {
    let value_of = |name: &str| {
        let mut rests =
            code.match_indices(name).map(|(at, _)| code[at + name.len()..].trim_start_matches(' '));
        rests.find_map(|rest| Some(rest.strip_prefix('=')?.trim_start()))
    };
    let given = value_of(keyword).unwrap_or_default();
    let variable = given
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .filter(|name| !name.is_empty());
    let value = match variable {
        Some(name) => value_of(name).unwrap_or_default(),
        None => given,
    };
    if value.starts_with(['[', '{']) { strings_in_lists(value) } else { Vec::new() }
}

/// The strings in the lists of the Python literal with which `rest` begins.
fn strings_in_lists(mut rest: &str) -> Vec<&str> {
    let mut strings = Vec::new();
    let mut open_brackets = Vec::new();
    while let Some(at) = rest.find(['"', '\'', '#', '[', '{', '(', ']', '}', ')']) {
        let (mark, after) = rest[at..].split_at(1);
        rest = after;
        match mark {
            "[" | "{" | "(" => open_brackets.push(mark),
            "]" | "}" | ")" if open_brackets.len() <= 1 => break,
            "]" | "}" | ")" => {
                open_brackets.pop();
            }
            "#" => rest = after.split_once("\n").map_or("", |(_, next_lines)| next_lines),
            quote => {
                let (string, after_string) = after.split_once(quote).unwrap_or((after, ""));
                rest = after_string;
                if open_brackets.last() == Some(&"[") {
                    strings.push(string);
                }
            }
        }
    }
    // A list that is worked out, as from the lines of a file, holds other strings too.
    strings.retain(|string| string.starts_with(char::is_alphabetic));
    strings
}
