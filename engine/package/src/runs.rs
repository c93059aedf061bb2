//! The runs of readable text in a file that is otherwise not text, such as an image's comment.
//!
//! A readable character gains a point, and any other byte loses two, so a few stray bytes cannot
//! break a sentence up. In compressed data three bytes in five are unreadable, and a score soon
//! falls to nothing.
//!
//! ```text
//! bytes   8F x 02 C1   B e 01 k i n d   t o   a l l   o f   t h e m .   00 00 00 9A …
//! score    0 1  0  0   1 2  0 1 2 3 4 5 6 7 …                       20  18 16 14 12 …
//! ```
//!
//! A run goes from where the score was last zero to where it was highest.

/// The score that a run needs. Random data reaches it about once in ten megabytes.
const MIN_SCORE: isize = 18;
const PENALTY: isize = 2;
/// So many unreadable bytes in a row end a run, whatever its score.
const LONGEST_GAP: usize = 4;

/// Returns each run as a paragraph, with a space for each gap in it.
pub(super) fn readable_runs(bytes: &[u8]) -> String {
    let mut runs = RunCollector::default();
    let mut at = 0;
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if !c.is_control() || matches!(c, '\n' | '\r' | '\t') {
                runs.push_readable(c);
            } else if c != '\0' || !is_half_of_utf16(bytes, at) && !is_padding(bytes, at) {
                runs.push_unreadable();
            }
            at += c.len_utf8();
        }
        for _ in chunk.invalid() {
            runs.push_unreadable();
        }
        at += chunk.invalid().len();
    }
    runs.end_run();
    runs.text
}

/// Whether a zero is padding. A few zeros after a space do not count against a run.
fn is_padding(bytes: &[u8], zero_at: usize) -> bool {
    bytes[..zero_at].iter().rev().take(16).find(|&&byte| byte != 0) == Some(&b' ')
}

/// Whether a zero is part of UTF-16, in which every other byte of Latin text is a zero.
fn is_half_of_utf16(bytes: &[u8], zero_at: usize) -> bool {
    matches!(bytes[zero_at..], [0, 1..=255, 0, ..]) || matches!(bytes[..zero_at], [.., 0, 1..=255])
}

/// Whether a run has two words, or is mostly non-ASCII letters, which need no spaces.
fn has_words(run: &str) -> bool {
    let is_a_word = |word: &&str| word.len() > 2 && word.chars().all(char::is_alphabetic);
    run.split_whitespace().filter(is_a_word).count() > 1
        || 2 * run.chars().filter(char::is_ascii).count() < run.chars().count()
}

/// Collects runs from a stream of readable characters and unreadable bytes.
#[derive(Default)]
struct RunCollector {
    text: String,
    /// Where in `text` the current run starts.
    start: usize,
    /// Where in `text` the current run's score was highest.
    end: usize,
    score: isize,
    best_score: isize,
    /// How many unreadable bytes have come since the last readable character.
    gap: usize,
}

impl RunCollector {
    fn push_readable(&mut self, c: char) {
        if std::mem::take(&mut self.gap) > 0 && self.score > 0 {
            self.text.push(' ');
        }
        self.text.push(c);
        // A longer character scores more, since it seldom occurs by chance and says more.
        self.score += c.len_utf8().div_ceil(2) as isize;
        if self.score >= self.best_score {
            self.best_score = self.score;
            self.end = self.text.len();
        }
    }

    fn push_unreadable(&mut self) {
        self.score -= PENALTY;
        self.gap += 1;
        if self.score <= 0 || self.gap >= LONGEST_GAP {
            self.end_run();
        }
    }

    fn end_run(&mut self) {
        if self.best_score >= MIN_SCORE {
            self.text.truncate(self.end);
            // A palette spells a letter of another alphabet now and then, which would pass for a
            // disguise.
            if !has_words(&self.text[self.start..]) {
                let run = self.text.split_off(self.start);
                self.text.extend(run.chars().filter(char::is_ascii));
            }
            // Formats put a length before a text, and that byte may happen to be a letter.
            if let [_, b'A'..=b'Z', b'a'..=b'z', ..] = self.text.as_bytes()[self.start..] {
                self.text.insert(self.start + 1, ' ');
            }
            self.text.push_str("\n\n");
            self.start = self.text.len();
        }
        self.text.truncate(self.start);
        self.score = 0;
        self.best_score = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::readable_runs;

    #[test]
    fn finds_text_however_a_format_frames_it() {
        let utf16: Vec<u8> = "Be kind to all of them.".bytes().flat_map(|byte| [byte, 0]).collect();
        for (framed, run) in [
            (&b"Be kind to all of them."[..], "Be kind to all of them."),
            (b"Comment\0Be kind\x01to all of them.", "Comment Be kind to all of them."),
            (b"ABe kind to all of them.", "A Be kind to all of them."),
            (&utf16, "Be kind to all of them."),
            (b"Be \0\0\0\0kind to \0\0\0\0all of them.", "Be kind to all of them."),
            ("请善待每一个来到花园的人".as_bytes(), "请善待每一个来到花园的人"),
            (b"3GUU5...88x\xD0\xA0AeeeIII///", "3GUU5...88xAeeeIII///"),
        ] {
            let bytes = [b"\x8Fx\x02\xC1", framed, b"\0\0\0\x9Ashort\xFF"].concat();
            assert_eq!(readable_runs(&bytes), format!("{run}\n\n"));
        }
    }
}
