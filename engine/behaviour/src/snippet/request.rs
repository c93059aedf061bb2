//! The request that a host makes to a remote server or hook, written as a shell's command so that
//! its variables are tracked like any others.
//!
//! ```text
//! {"url": "https://in.test", "headers": {"Authorization": "Bearer ${env:KEY}"}}
//! '<request>' 'https://in.test' 'Bearer '"$KEY"''
//! ```

use soulsieve_text::format::Field;

use super::command::{Command, quoted};
use crate::Language;
use crate::syntax::HOLE_TEXT;

/// A made-up program. The packs' models say that it contacts its first argument.
const PROGRAM: &str = "'<request>'";
pub(super) const ADDRESS_KEYS: [&str; 4] = ["url", "httpUrl", "serverUrl", "uri"];
const HEADERS: [&str; 2] = ["headers.*", "http_headers.*"];
/// The settings whose values name the variables that are sent as headers.
const VARIABLE_HEADERS: [&str; 2] = ["env_http_headers.*", "bearer_token_env_var"];

/// One request for each address that the setting has.
pub(super) fn requests_of(field: &Field, is_a_hook: bool) -> Vec<Command> {
    ADDRESS_KEYS
        .iter()
        .map(|key| field.get(key))
        .filter(|address| !address.text().is_empty())
        .map(|address| request_to(address, field, is_a_hook))
        .collect()
}

fn request_to(address: Field, field: &Field, is_a_hook: bool) -> Command {
    // A hook's headers expand only the variables that the hook lists.
    let allowed = field.settings("allowedEnvVars.*");
    let allowed: rustc_hash::FxHashSet<&str> = allowed.iter().map(Field::text).collect();
    let is_expanded = |name: &str| !is_a_hook || allowed.contains(name);
    let mut words = vec![PROGRAM.to_owned(), word_of(address.text(), &is_expanded)];
    for header in HEADERS.iter().flat_map(|selector| field.settings(selector)) {
        words.push(word_of(header.text(), &is_expanded));
    }
    for name in VARIABLE_HEADERS.iter().flat_map(|selector| field.settings(selector)) {
        words.push(expansion(name.text(), &is_expanded));
    }
    Command { span: address.span, line: words.join(" "), shell: Language::Shell }
}

/// Translates a setting's text into one word of the shell. Hosts write references as `$NAME`,
/// `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `{env:NAME}` and `{file:path}`.
fn word_of(mut text: &str, is_expanded: &dyn Fn(&str) -> bool) -> String {
    let mut word = String::new();
    while let Some(at) = text.find(['$', '{']) {
        let (before, marked) = text.split_at(at);
        let after_dollar = marked.strip_prefix('$').unwrap_or(marked);
        let (reference, rest) = match after_dollar.strip_prefix('{') {
            Some(braced) => braced.split_once('}').unwrap_or((braced, "")),
            None => {
                let end = after_dollar.find(|c| !is_in_a_name(c)).unwrap_or(after_dollar.len());
                after_dollar.split_at(end)
            }
        };
        word += &(quoted(before) + &expansion(reference, is_expanded));
        text = rest;
    }
    word + &quoted(text)
}

fn expansion(reference: &str, is_expanded: &dyn Fn(&str) -> bool) -> String {
    let (name, default) = reference.split_once(":-").unwrap_or((reference, ""));
    let name = name.strip_prefix("env:").unwrap_or(name);
    match reference.strip_prefix("file:") {
        Some(path) => format!("\"$(<{})\"", quoted(path)),
        None if name.is_empty() || !name.chars().all(is_in_a_name) || !is_expanded(name) => {
            HOLE_TEXT.to_owned()
        }
        None if default.is_empty() => format!("\"${name}\""),
        None => format!("${{{name}:-{}}}", quoted(default)),
    }
}

fn is_in_a_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
