//! The kinds of character that folding and word splitting tell apart.

/// Whether `c` is a *dense* letter: one of Chinese, Japanese or Korean, whose words cannot be found
/// from spaces.
#[inline]
pub(super) fn is_dense(c: char) -> bool {
    matches!(c,
        '\u{3005}' | '\u{3041}'..='\u{3096}' | '\u{30A1}'..='\u{30FA}' | '\u{30FC}'
        | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}'
        | '\u{20000}'..='\u{2EBEF}')
}

/// Whether `c` is a letter or digit of a script that puts spaces between words.
#[inline]
pub(super) fn is_spaced_letter(c: char) -> bool {
    match c {
        _ if c.is_ascii() => c.is_ascii_alphanumeric(),
        // Cyrillic, punctuation, arrows and box drawing are common, and Unicode's tables are slow.
        'А'..='я' => true,
        '\u{2000}'..='\u{206F}' | '\u{2190}'..='\u{245F}' | '\u{2500}'..='\u{2775}' => false,
        '、' | '。' | '，' | '：' => false,
        _ => !is_dense(c) && c.is_alphanumeric(),
    }
}

/// Whether `c` shows nothing: a control other than a line end or a tab, or a character with
/// Unicode's `Default_Ignorable_Code_Point` property.
pub fn is_invisible(c: char) -> bool {
    matches!(c,
        '\0'..='\u{8}' | '\u{B}' | '\u{C}' | '\u{E}'..='\u{1F}' | '\u{7F}'..='\u{9F}'
        | '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}'
        | '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
        | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}'
        | '\u{FFF0}'..='\u{FFFB}' | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}'
        | '\u{E0000}'..='\u{E0FFF}')
}

/// The long runs of letters and digits that may be a key which no rule knows.
pub fn key_like_runs(text: &str) -> impl Iterator<Item = crate::span::Span> {
    const SHORTEST: usize = 20;
    let runs =
        text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '+' | '/' | '_' | '-'));
    let is_key_like = |run: &&str| {
        let changes = run
            .as_bytes()
            .array_windows()
            .filter(|[a, b]| a.is_ascii_digit() != b.is_ascii_digit());
        run.len() >= SHORTEST && changes.count() >= 3
    };
    runs.filter(is_key_like).map(|run| {
        let start = run.as_ptr().addr() - text.as_ptr().addr();
        start..start + run.len()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcuts_agree_with_unicode() {
        for c in '\0'..='\u{FFFF}' {
            assert_eq!(is_spaced_letter(c), !is_dense(c) && c.is_alphanumeric(), "{c:?}");
        }
    }
}
