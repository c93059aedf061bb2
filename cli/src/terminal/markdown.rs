//! Keeps text from being read as Markdown or HTML.

use soulsieve_engine::escape;

/// Puts `text` on one line, and makes it safe in a table's cell. Code spans are kept, since rules
/// are written with them.
pub fn text(text: &str) -> String {
    let text = escape(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned();
    let pieces: Vec<&str> = text.split('`').collect();
    let keeps_code = pieces.len() % 2 == 1 && !text.contains("``");
    let pieces = pieces.into_iter().enumerate().map(|(index, piece)| {
        let marks = if keeps_code && index % 2 == 1 { "|" } else { r"\*_[]<>&|~" };
        let mut escaped = String::new();
        for c in piece.chars() {
            if marks.contains(c) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
        escaped
    });
    pieces.collect::<Vec<_>>().join(if keeps_code { "`" } else { r"\`" })
}

/// A code span, in which not even an address becomes a link.
pub fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{}{pad}{fence}", escape(text))
}
