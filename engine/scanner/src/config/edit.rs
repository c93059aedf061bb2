//! Adds waivers to a configuration's text, and leaves every other line as it is.

use std::path::Path;

use soulsieve_text::printable_json;

use super::{Config, ConfigError};
use crate::Waiver;

/// The keys of a waiver, in the order that people read them in.
const KEYS: [&str; 6] = ["rule", "package", "path", "fingerprint", "reason", "expires"];

/// The text with `new` first in its list of waivers. The edit goes by lines, so the result is
/// parsed to make sure that it says what was meant.
pub fn with_waivers(text: &str, path: &Path, new: &[Waiver]) -> Result<String, ConfigError> {
    let wanted = [new, &Config::parse(text, path)?.waivers].concat();
    let edited = insert(text, new);
    match Config::parse(&edited, path) {
        Ok(config) if config.waivers == wanted => Ok(edited),
        _ => Err(ConfigError::NotEditable(path.to_owned())),
    }
}

fn insert(text: &str, new: &[Waiver]) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let key_line =
        lines.iter().position(|line| line.starts_with("waivers:")).unwrap_or_else(|| {
            lines.push("waivers:".into());
            lines.len() - 1
        });
    lines[key_line] = lines[key_line].replacen(" []", "", 1);
    let below = key_line + 1;
    let indent = indent_of_first_item(&lines[below..]).unwrap_or("  ").to_owned();
    let items = new.iter().flat_map(lines_of).map(|line| format!("{indent}{line}"));
    lines.splice(below..below, items);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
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
        // A string of JSON is one of YAML too.
        Some(format!("{bullet} {key}: {}", printable_json(fields.get(key)?.to_string())))
    };
    KEYS.into_iter().filter_map(line).collect()
}
