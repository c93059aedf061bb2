//! Adds waivers to a configuration's text, and leaves every other line as it is.

use std::collections::BTreeMap;
use std::path::Path;

use soulsieve_text::printable_json;

use super::{Config, ConfigError};
use soulsieve_scanner::Waiver;

/// The keys of a waiver, in the order that people read them in.
const KEYS: [&str; 7] = ["rule", "package", "path", "fingerprint", "basis", "reason", "expires"];

/// The text with `new` first in its list of waivers, and with a basis for each waiver in `bases`, which
/// names them by their place. The edit goes by lines, so the result is parsed to make sure that it says
/// what was meant.
pub fn with_waivers(
    text: &str,
    path: &Path,
    new: &[Waiver],
    bases: &BTreeMap<usize, &str>,
) -> Result<String, ConfigError> {
    let mut old = Config::parse(text, path)?.waivers;
    bases.iter().for_each(|(&index, basis)| old[index].basis = Some((*basis).to_owned()));
    let wanted = [new, &old].concat();
    let edited = insert(&with_bases(text, bases), new);
    match Config::parse(&edited, path) {
        Ok(config) if config.waivers == wanted => Ok(edited),
        _ => Err(ConfigError::NotEditable(path.to_owned())),
    }
}

/// Each waiver has one `fingerprint`, and its basis goes in front of that.
fn with_bases(text: &str, bases: &BTreeMap<usize, &str>) -> String {
    let line_end = line_end_of(text);
    let mut index = 0;
    let edit = |line: &str| {
        let key = line.find("fingerprint:").filter(|&at| !line[..at].contains('#'));
        let Some((before, rest)) = key.map(|at| line.split_at(at)) else { return line.to_owned() };
        let is_in_braces = before.trim_end().ends_with(['{', ',']);
        if !is_in_braces && !before.trim_start_matches([' ', '-']).is_empty() {
            return line.to_owned();
        }
        index += 1;
        match bases.get(&(index - 1)) {
            Some(basis) if is_in_braces => format!("{before}basis: \"{basis}\", {rest}"),
            Some(basis) => {
                format!("{before}basis: \"{basis}\"{line_end}{:1$}{rest}", "", before.len())
            }
            None => line.to_owned(),
        }
    };
    text.split_inclusive('\n').map(edit).collect()
}

fn line_end_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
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
        // A string of JSON is one of YAML too.
        Some(format!("{bullet} {key}: {}", printable_json(fields.get(key)?.to_string())))
    };
    KEYS.into_iter().filter_map(line).collect()
}
