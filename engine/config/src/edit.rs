//! Adds waivers to a configuration's text, and leaves every other line as it is.

use std::collections::BTreeMap;
use std::path::Path;

use soulsieve_text::printable_json;

use super::{Config, ConfigError};
use soulsieve_scanner::Waiver;

/// The keys of a waiver, in the order that people read them in.
const KEYS: [&str; 7] = ["rule", "package", "path", "fingerprint", "basis", "reason", "expires"];

/// Adds waivers to the `text` of the configuration at `path`, and returns the edited text.
///
/// The `new` waivers go first in the list. `bases` gives a basis to existing waivers, which it
/// names by their index. The edit goes by lines, so the result is parsed to make sure that it says
/// what was meant.
pub fn with_waivers(
    text: &str,
    path: &Path,
    new: &[Waiver],
    bases: &BTreeMap<usize, &str>,
) -> Result<String, ConfigError> {
    let mut old = Config::parse(text, path)?.waivers;
    for (&index, &basis) in bases {
        old[index].basis = Some(basis.to_owned());
    }
    let wanted = [new, &old].concat();
    let edited = insert_waivers(&with_bases(text, bases), new);
    match Config::parse(&edited, path) {
        Ok(config) if config.waivers == wanted => Ok(edited),
        _ => Err(ConfigError::NotEditable(path.to_owned())),
    }
}

/// Inserts the `bases`. Each waiver has one `fingerprint` key, and its basis goes in front of that
/// key.
fn with_bases(text: &str, bases: &BTreeMap<usize, &str>) -> String {
    let line_end = line_end_of(text);
    let mut edited = String::new();
    let mut index = 0;
    for line in text.split_inclusive('\n') {
        let Some((before, rest)) = split_at_fingerprint(line) else {
            edited += line;
            continue;
        };
        match bases.get(&index) {
            Some(basis) if is_in_braces(before) => {
                edited += &format!("{before}basis: \"{basis}\", {rest}")
            }
            Some(basis) => {
                let indent = " ".repeat(before.len());
                edited += &format!("{before}basis: \"{basis}\"{line_end}{indent}{rest}");
            }
            None => edited += line,
        }
        index += 1;
    }
    edited
}

/// Splits `line` in front of its `fingerprint` key. The word is no key in a comment or a value.
fn split_at_fingerprint(line: &str) -> Option<(&str, &str)> {
    let (before, rest) = line.split_at(line.find("fingerprint:")?);
    let opens_the_line = before.trim_start_matches([' ', '-']).is_empty();
    let is_key = !before.contains('#') && (opens_the_line || is_in_braces(before));
    is_key.then_some((before, rest))
}

/// Whether a key that follows the text `before` belongs to a mapping in braces.
fn is_in_braces(before: &str) -> bool {
    before.trim_end().ends_with(['{', ','])
}

fn line_end_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn insert_waivers(text: &str, new: &[Waiver]) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let key_line = match lines.iter().position(|line| line.starts_with("waivers:")) {
        Some(index) => index,
        None => {
            lines.push("waivers:".into());
            lines.len() - 1
        }
    };
    lines[key_line] = lines[key_line].replacen(" []", "", 1);
    let below = key_line + 1;
    let indent = indent_of_first_item(&lines[below..]).unwrap_or("  ").to_owned();
    let items = new.iter().flat_map(lines_of).map(|line| format!("{indent}{line}"));
    lines.splice(below..below, items);
    let line_end = line_end_of(text);
    lines.join(line_end) + line_end
}

fn indent_of_first_item(lines: &[String]) -> Option<&str> {
    let first =
        lines.iter().find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))?;
    let (indent, _) = first.split_once('-')?;
    indent.trim().is_empty().then_some(indent)
}

fn lines_of(waiver: &Waiver) -> Vec<String> {
    let fields = serde_json::json!(waiver);
    let line = |key: &str| {
        let bullet = if key == KEYS[0] { '-' } else { ' ' };
        // A JSON string is a valid YAML string too.
        Some(format!("{bullet} {key}: {}", printable_json(fields.get(key)?.to_string())))
    };
    KEYS.into_iter().filter_map(line).collect()
}
