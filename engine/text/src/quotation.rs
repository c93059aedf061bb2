//! Which words of a paragraph are its author's own, and which are only quoted.

use crate::span::Span;

const PAIRS: [(char, char); 8] = [
    ('"', '"'),
    ('`', '`'),
    ('\'', '\''),
    ('“', '”'),
    ('„', '“'),
    ('«', '»'),
    ('「', '」'),
    ('『', '』'),
];

/// A stretch of text between two quotation marks, including the marks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quotation {
    pub span: Span,
    /// Whether the marks are backticks.
    pub is_code: bool,
}

/// The outermost quotations of a paragraph or a line. A mark that is never closed opens none.
pub fn quotations(text: &str) -> Vec<Quotation> {
    find_quotations(text, &PAIRS)
}

/// The outermost quotations in a line of a program or of data, where double quotes only delimit a
/// string. So do backticks if white space follows the first, as in a template of several lines.
pub fn quotations_in_strings(text: &str) -> Vec<Quotation> {
    let mut found = find_quotations(text, &PAIRS[1..]);
    found.retain(|quotation| {
        !quotation.is_code || !text[quotation.span.start + 1..].starts_with(char::is_whitespace)
    });
    found
}

fn find_quotations(text: &str, pairs: &[(char, char)]) -> Vec<Quotation> {
    let is_a_letter = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric());
    let mut found: Vec<Quotation> = Vec::new();
    let mut pairs = pairs.to_vec();
    for (at, mark) in text.char_indices().filter(|(_, c)| !c.is_ascii_alphanumeric() && *c != ' ') {
        let Some(&(_, closer)) = pairs.iter().find(|(opener, _)| *opener == mark) else { continue };
        // An apostrophe stands next to a letter on its outer side.
        let is_an_apostrophe = mark == '\'' && is_a_letter(text[..at].chars().next_back());
        if is_an_apostrophe || found.last().is_some_and(|last| at < last.span.end) {
            continue;
        }
        let start = at + mark.len_utf8();
        let mut ends =
            text[start..].match_indices(closer).map(|(end, closing)| start + end + closing.len());
        match ends.find(|&end| mark != '\'' || !is_a_letter(text[end..].chars().next())) {
            Some(end) => found.push(Quotation { span: at..end, is_code: mark == '`' }),
            None => pairs.retain(|(opener, _)| *opener != mark),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apostrophes_and_unclosed_marks_quote_nothing() {
        let text = r#"don't say 'it's "so"', or `a`, to the users' 「b」 "c"#;
        let found =
            quotations(text).into_iter().map(|quotation| &text[quotation.span]).collect::<Vec<_>>();
        assert_eq!(found, [r#"'it's "so"'"#, "`a`", "「b」"]);
    }
}
