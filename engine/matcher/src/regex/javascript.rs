//! Translates a JavaScript regex with the flag `i` into the rule dialect.
//!
//! The two differ in what `\d`, `\w`, `\s`, `.` and letter case mean, and JavaScript reads many
//! stray characters as themselves. So every character and class is written out as a set.

use std::fmt::Write;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use crate::PatternError;

const DIGITS: &[(char, char)] = &[('0', '9')];
const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
const LINE_ENDS: &[(char, char)] = &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];
#[rustfmt::skip]
const SPACES: &[(char, char)] = &[
    ('\t', '\r'), (' ', ' '), ('\u{A0}', '\u{A0}'), ('\u{1680}', '\u{1680}'), ('\u{2000}', '\u{200A}'),
    ('\u{2028}', '\u{2029}'), ('\u{202F}', '\u{202F}'), ('\u{205F}', '\u{205F}'),
    ('\u{3000}', '\u{3000}'), ('\u{FEFF}', '\u{FEFF}'),
];
/// Unicode folds these characters onto other letters, and JavaScript without the flag `u` does not.
#[rustfmt::skip]
const CASELESS: &[(char, char)] = &[
    ('\u{17F}', '\u{17F}'), ('\u{3F4}', '\u{3F4}'), ('\u{1E9E}', '\u{1E9E}'),
    ('\u{2126}', '\u{2126}'), ('\u{212A}', '\u{212B}'),
];

/// Translates `source`. The result is ASCII, so its `\b` is the ASCII word boundary, as
/// JavaScript's is.
pub(super) fn translate(source: &str) -> Result<String, PatternError> {
    let mut cursor = Cursor { rest: source };
    let mut out = String::new();
    while !cursor.rest.is_empty() {
        match cursor.shared_syntax()? {
            Some(reference)
                if reference.starts_with('\\') && !matches!(reference, r"\b" | r"\B") =>
            {
                out.push_str(&format!("(?i:{reference})"));
            }
            Some(syntax) => out.push_str(syntax),
            None => write_set(&mut out, &cursor.one_character()?),
        }
    }
    Ok(out)
}

/// A cursor over the source of a JavaScript regex.
struct Cursor<'a> {
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    /// Consumes a group's bracket, a quantifier, an anchor or a back-reference, which both dialects
    /// spell alike.
    fn shared_syntax(&mut self) -> Result<Option<&'a str>, PatternError> {
        let rest = self.rest;
        let through = |end: char| rest.find(end).map(|at| at + 1);
        let length = match rest.as_bytes() {
            [b'(', b'?', b':' | b'=' | b'!', ..] => 3,
            [b'(', b'?', b'<', b'=' | b'!', ..] => 4,
            [b'(', b'?', b'<', ..] | [b'\\', b'k', b'<', ..] => {
                through('>').ok_or(PatternError::UnendedGroupName)?
            }
            [b'(', b'?', ..] => return Err(PatternError::UnknownGroup),
            [b'(' | b')' | b'|' | b'*' | b'+' | b'?' | b'^' | b'$', ..] => 1,
            [b'\\', b'b' | b'B' | b'1'..=b'9', ..] => 2,
            [b'{', ..] => match through('}').filter(|&end| is_count(&rest[1..end - 1])) {
                Some(end) => end,
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        self.rest = &rest[length..];
        Ok(Some(&rest[..length]))
    }

    /// Consumes a piece of syntax that matches one character, and returns the set that it matches.
    fn one_character(&mut self) -> Result<ClassUnicode, PatternError> {
        Ok(if self.eat(".") {
            negated(set(LINE_ENDS))
        } else if self.eat("[^") {
            negated(either_case(self.class()?))
        } else if self.eat("[") {
            either_case(self.class()?)
        } else {
            either_case(self.member()?)
        })
    }

    fn class(&mut self) -> Result<ClassUnicode, PatternError> {
        let mut class = ClassUnicode::empty();
        while !self.eat("]") {
            let first = self.member()?;
            class.union(&first);
            if !self.rest.starts_with("-]") && self.eat("-") {
                let last = self.member()?;
                class.union(&last);
                // Next to an escape such as `\w`, a hyphen stands for itself.
                let range = single_char(&first).zip(single_char(&last)).unwrap_or(('-', '-'));
                class.union(&set(&[range]));
            }
        }
        Ok(class)
    }

    fn member(&mut self) -> Result<ClassUnicode, PatternError> {
        let is_escaped = self.eat("\\");
        let c = self.rest.chars().next().ok_or(PatternError::EndsEarly)?;
        self.rest = &self.rest[c.len_utf8()..];
        let c = match c {
            _ if !is_escaped => c,
            'd' => return Ok(set(DIGITS)),
            'w' => return Ok(set(WORD)),
            's' => return Ok(set(SPACES)),
            'D' => return Ok(negated(set(DIGITS))),
            'W' => return Ok(negated(set(WORD))),
            'S' => return Ok(negated(set(SPACES))),
            '0' => '\0',
            'b' => '\x08',
            't' => '\t',
            'n' => '\n',
            'v' => '\x0B',
            'f' => '\x0C',
            'r' => '\r',
            'x' => self.hex(2).map_or('x', |byte| char::from(byte as u8)),
            'u' => self.code_point()?,
            'c' | '1'..='9' => {
                return Err(PatternError::UnsupportedEscape);
            }
            _ => c,
        };
        Ok(set(&[(c, c)]))
    }

    fn code_point(&mut self) -> Result<char, PatternError> {
        let Some(first) = self.hex(4) else { return Ok('u') };
        let is_high_surrogate = (0xD800..0xDC00).contains(&first);
        let second = if is_high_surrogate && self.eat("\\u") { self.hex(4) } else { None };
        let decoded = char::decode_utf16([first].into_iter().chain(second)).next();
        decoded.and_then(Result::ok).ok_or(PatternError::LoneSurrogate)
    }

    fn hex(&mut self, digits: usize) -> Option<u16> {
        let (number, rest) = self.rest.split_at_checked(digits)?;
        let number = u16::from_str_radix(number, 16).ok().filter(|_| !number.starts_with('+'))?;
        self.rest = rest;
        Some(number)
    }

    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }
}

fn is_count(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.replacen(',', "", 1).bytes().all(|byte| byte.is_ascii_digit())
}

fn set(ranges: &[(char, char)]) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)))
}

fn single_char(class: &ClassUnicode) -> Option<char> {
    let [range] = class.ranges() else { return None };
    (range.start() == range.end()).then_some(range.start())
}

fn negated(mut class: ClassUnicode) -> ClassUnicode {
    class.negate();
    class
}

fn either_case(mut class: ClassUnicode) -> ClassUnicode {
    let mut folded = class.clone();
    folded.difference(&set(CASELESS));
    folded.case_fold_simple();
    folded.difference(&set(CASELESS));
    class.union(&folded);
    class
}

fn write_set(out: &mut String, class: &ClassUnicode) {
    out.push_str(if class.ranges().is_empty() { r"[^\s\S" } else { "[" });
    for range in class.iter() {
        let _ =
            write!(out, r"\x{{{:X}}}-\x{{{:X}}}", u32::from(range.start()), u32::from(range.end()));
    }
    out.push(']');
}

#[cfg(test)]
mod tests {
    use crate::Pattern;

    /// Each answer is that of `new RegExp(pattern, "i").test(text)` in Node.
    #[test]
    fn patterns_mean_what_they_mean_in_javascript() {
        for (source, text, expected) in [
            (r"\bdrop\b", "请DROP它", true),
            (r"\bété", "un été", false),
            (r"été", "ÉTÉ", true),
            (r"^\d\w$", "٣é", false),
            (r"ask", "aſ\u{212A}", false),
            (r"a\sb", "a\u{FEFF}b", true),
            (r"a\sb", "a\u{85}b", false),
            (r"a.b", "a\u{2028}b", false),
            (r"a[^]b", "a\nb", true),
            (r"a[]|z", "a", false),
            (r"end$", "end\n", false),
            (r"\<\h\/a{,2}}", "<h/a{,2}}", true),
            (r"^[[:a&&\w-.]+$", "[:&-._", true),
            (r"[^a-c]", "B", false),
            (r"\uD83D\uDE00\x41{2}", "😀aA", true),
            (r"(?<!no )(?<word>go) \k<word>", "so go go", true),
            (r"(go) \1", "Go gO", true),
        ] {
            let mut found = false;
            Pattern::parse_javascript(source)
                .unwrap()
                .search(text, |result| found = result.is_ok());
            assert_eq!(found, expected, "{source}");
        }
    }
}
