//! Makes a package's text safe to print.

use std::borrow::Cow;

use super::is_invisible;

/// Writes control and invisible characters as escapes such as `\u{200b}`, so that text from a
/// package can neither drive a terminal nor hide from its reader.
pub fn escape(text: &str) -> Cow<'_, str> {
    escape_where(text, is_unprintable)
}

/// As [`escape`], but line feeds and tabs keep their meaning.
pub(crate) fn escape_within_lines(text: &str) -> Cow<'_, str> {
    escape_where(text, |c| is_unprintable(c) && !matches!(c, '\n' | '\t'))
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
