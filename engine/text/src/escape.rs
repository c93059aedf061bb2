//! Makes a package's text safe to print.

use std::borrow::Cow;

use super::is_invisible;

/// Writes control and invisible characters as escapes such as `\u{200b}`, so that text from a
/// package can neither drive a terminal nor hide from its reader.
pub fn escape(text: &str) -> Cow<'_, str> {
    escape_where(text, is_unprintable)
}

/// Works like [`escape`], but leaves line feeds and tabs as they are.
pub fn escape_within_lines(text: &str) -> Cow<'_, str> {
    escape_where(text, |c| is_unprintable(c) && !matches!(c, '\n' | '\t'))
}

/// Writes C1 controls and invisible characters in `json` as JSON's own escapes, since a serialiser
/// leaves them raw.
pub fn printable_json(json: String) -> String {
    if json.is_ascii() {
        return json;
    }
    let mut printable = String::with_capacity(json.len());
    for c in json.chars() {
        if c.is_ascii() || !is_unprintable(c) {
            printable.push(c);
        } else {
            let units = c.encode_utf16(&mut [0; 2]).to_vec();
            printable.extend(units.iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    printable
}

fn is_unprintable(c: char) -> bool {
    c.is_control() || is_invisible(c) || matches!(c, '\u{2028}' | '\u{2029}')
}

fn escape_where(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 16);
    for c in text.chars() {
        if needs_escape(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}
