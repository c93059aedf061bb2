//! Bounds how deep the parser will recurse, since it has no limit of its own.
//!
//! A tree is no deeper than the tokens of the expressions that are open. In `f(a, [b, -c` those are
//! `f(`, `[` and `-c`: a comma ends what stood before it within its brackets.

/// What is open within one pair of brackets.
#[derive(Clone, Copy, Default)]
struct BracketLevel {
    /// The number of open tokens that a comma does not end: those from before the bracket, and some
    /// since.
    floor: usize,
    /// Whether the brackets are the `${…}` of a template.
    is_in_a_template: bool,
}

/// The most tokens that are open at once.
pub(super) fn most_open_tokens(code: &str) -> usize {
    let bytes = code.as_bytes();
    let (mut outer, mut level) = (Vec::new(), BracketLevel::default());
    let (mut open, mut most, mut at) = (0, 0, 0);
    // After a value a slash divides, and elsewhere it begins a pattern.
    let mut is_after_a_value = false;
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at + 1..];
        let mut length = 1;
        match (byte, rest.first()) {
            _ if byte.is_ascii_whitespace() => {
                at += 1;
                continue;
            }
            (b'/', Some(b'/')) => {
                at += memchr::memchr(b'\n', rest).unwrap_or(rest.len()) + 1;
                continue;
            }
            (b'/', Some(b'*')) => {
                at += memchr::memmem::find(&rest[1..], b"*/").map_or(rest.len(), |end| end + 3) + 1;
                continue;
            }
            (b'/', _) if !is_after_a_value => length += literal_length(rest, byte),
            (b'"' | b'\'', _) => length += literal_length(rest, byte),
            (b'(' | b'[' | b'{', _) => {
                outer.push((open, level));
                level = BracketLevel { floor: open + 1, is_in_a_template: false };
            }
            (b')' | b']' | b'}' | b'`', _) => {
                let is_template_text = byte == b'`' || byte == b'}' && level.is_in_a_template;
                if byte != b'`' {
                    (open, level) = outer.pop().unwrap_or((open, level));
                }
                if is_template_text {
                    length += literal_length(rest, b'`');
                    if bytes[..(at + length).min(bytes.len())].ends_with(b"${") {
                        outer.push((open, level));
                        level = BracketLevel { floor: open + 1, is_in_a_template: true };
                    }
                }
            }
            (b',' | b';', _) => open = level.floor,
            // Type arguments and tags go on past a comma.
            (b'<', _) => level.floor += 1,
            _ if is_in_a_word(byte) => {
                length += rest.iter().take_while(|&&next| is_in_a_word(next)).count()
            }
            _ => {}
        }
        let token = &bytes[at..(at + length).min(bytes.len())];
        // A chain of `else if` goes on past a semicolon.
        level.floor += usize::from(token == b"else");
        is_after_a_value = token != b"return" && (is_in_a_word(byte) || b")]\"'`".contains(&byte));
        open += 1;
        most = most.max(open);
        at += length;
    }
    most
}

fn is_in_a_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The length of the rest of a string, a pattern or a template's text, including its terminator.
fn literal_length(rest: &[u8], closer: u8) -> usize {
    let (mut at, mut is_in_a_class) = (0, false);
    while let Some(&byte) = rest.get(at) {
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'[' | b']' if closer == b'/' => is_in_a_class = byte == b'[',
            b'$' if closer == b'`' && rest.get(at) == Some(&b'{') => return at + 1,
            b'\n' if closer != b'`' => break,
            _ if byte == closer && !is_in_a_class => break,
            _ => {}
        }
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_code_is_shallow_and_nested_code_is_not() {
        for flat in ["f(a, '(', /[/(]/, `(${b}(`); // (\n", "[1, 2], ", "a = { b: `${`${c}`}` };"] {
            assert!(most_open_tokens(&flat.repeat(1_000)) < 20, "{flat}");
        }
        for deep in ["(')' + ", "!", "a => ", "a<b, ", "if (a) b; else ", "`${", "(/\\)/, "] {
            assert!(most_open_tokens(&deep.repeat(1_000)) >= 1_000, "{deep}");
        }
    }
}
