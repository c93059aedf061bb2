//! Reduces letters to the plain lower-case ones that a reader takes them for.

use unicode_normalization::char::{compose, decompose_compatible, is_combining_mark};

use super::chars::{is_dense, is_invisible};

const ALPHABET: &str = "abcdefghijklmnopqrstuvwxyz";
/// Unicode gives small capitals no decomposition. There is none for x.
const SMALL_CAPITALS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ";
const LATIN_HOMOGLYPHS: &str = "abcehkmoptxy";
const CYRILLIC_HOMOGLYPHS: &str = "авсенкмортху";

/// Appends `text` in lower case, without accents, invisible characters or typographic variants.
pub(super) fn push_plain(text: &str, out: &mut String) {
    for c in text.chars().filter(|&c| !is_invisible(c)) {
        decompose_compatible(c, |part| push_part(part, out));
    }
}

fn push_part(c: char, out: &mut String) {
    // In Hangul and kana the parts make the letter, so they are put together again.
    if matches!(c, '\u{1161}'..='\u{11FF}' | '\u{3099}' | '\u{309A}')
        && let Some(whole) = out.chars().next_back().and_then(|last| compose(last, c))
    {
        out.pop();
        out.push(whole);
        return;
    }
    match c {
        _ if c.is_ascii() => out.push(c.to_ascii_lowercase()),
        _ if is_dense(c) => out.push(c),
        '‘' | '’' | '‚' | 'ʼ' | '′' => out.push('\''),
        '“' | '”' | '„' | '«' | '»' | '「' | '」' | '『' | '』' => out.push('"'),
        '‐' | '‒' | '−' => out.push('-'),
        '、' => out.push(','),
        'ß' | 'ẞ' => out.push_str("ss"),
        _ if is_combining_mark(c) => {}
        '\u{250}'..='\u{2AF}' | '\u{1D00}'..='\u{1D22}' | '\u{A730}'..='\u{A7AF}' => {
            out.push(translate(c, SMALL_CAPITALS, ALPHABET).unwrap_or(c));
        }
        _ => out.extend(c.to_lowercase().filter(|&lower| !is_combining_mark(lower))),
    }
}

/// Puts a word that mixes Latin letters with their look-alikes into one script. A word in a
/// single script is no disguise, and stays as it is.
pub(super) fn unify_script(word: &mut String) {
    let latin = word.bytes().filter(u8::is_ascii_alphabetic).count();
    if latin == 0 || word.is_ascii() {
        return;
    }
    let cyrillic = word.chars().filter(|c| ('а'..='я').contains(c)).count();
    let could_be_russian =
        word.chars().filter(char::is_ascii_alphabetic).all(|c| LATIN_HOMOGLYPHS.contains(c));
    *word = if could_be_russian && cyrillic > latin {
        word.chars()
            .map(|c| translate(c, LATIN_HOMOGLYPHS, CYRILLIC_HOMOGLYPHS).unwrap_or(c))
            .collect()
    } else {
        word.chars().map(|c| latin_lookalike(c).unwrap_or(c)).collect()
    };
}

/// The character of `to` at the position that `c` has in `from`.
fn translate(c: char, from: &str, to: &str) -> Option<char> {
    from.chars().zip(to.chars()).find_map(|(a, b)| (a == c).then_some(b))
}

/// The Latin letter that `c` looks like. `c` is in lower case already, so its capital is tried too:
/// н has the capital Н, which looks like H.
fn latin_lookalike(c: char) -> Option<char> {
    if c.is_ascii() {
        return None;
    }
    [c].into_iter().chain(c.to_uppercase()).find_map(|form| {
        let mut buffer = [0; 4];
        let mut skeleton = unicode_security::skeleton(form.encode_utf8(&mut buffer));
        let letter = skeleton.next().filter(char::is_ascii_alphabetic)?;
        skeleton.next().is_none().then(|| letter.to_ascii_lowercase())
    })
}
