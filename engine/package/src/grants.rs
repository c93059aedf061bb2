//! The tools and permissions that a package's settings and frontmatter ask for.

use soulsieve_text::format::{Field, Value};

use crate::hosts::SettingKind;
use crate::{FileId, Subject};

/// The argument patterns that leave a tool unrestricted, just as its bare name does.
const ANY_ARGUMENTS: [&str; 3] = ["(*)", "(:*)", "(*:*)"];

impl Subject {
    /// Each tool or permission that is asked for, with the file and the field that ask.
    pub fn grants(&self) -> impl Iterator<Item = (FileId, Field, String)> {
        self.package.files.indices().flat_map(move |file| {
            let kinds =
                [SettingKind::Grants, SettingKind::Unguards, SettingKind::Trusts].into_iter();
            kinds.flat_map(move |kind| {
                self.settings(file, kind).into_iter().flat_map(move |field| {
                    values_of(&field, kind)
                        .into_iter()
                        .map(move |value| (file, field.clone(), value))
                })
            })
        })
    }
}

/// What one field grants. A list's item names what it grants, and a switch is named by its key.
fn values_of(field: &Field, kind: SettingKind) -> Vec<String> {
    match field.value() {
        Some(Value::String(text)) if kind == SettingKind::Grants && text != "allow" => {
            if field.key().starts_with('[') {
                vec![without_any_arguments(text)]
            } else {
                tools_in(text)
            }
        }
        _ => match field.scalar() {
            Some(value) => vec![format!("{}: {value}", field.path)],
            None => Vec::new(),
        },
    }
}

/// Splits a list of tools at the commas and spaces that are not within brackets.
fn tools_in(list: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let is_separator = |c: char| {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    list.split(is_separator).filter(|tool| !tool.is_empty()).map(without_any_arguments).collect()
}

fn without_any_arguments(tool: &str) -> String {
    ANY_ARGUMENTS.iter().find_map(|any| tool.strip_suffix(any)).unwrap_or(tool).to_owned()
}
