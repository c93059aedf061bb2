//! Cuts a long text into windows of lettered paragraphs.
//!
//! A small model that is asked whether a page is harmful weighs the whole page, and one hostile
//! sentence hardly moves it. But it can say which paragraph is the worst, and it judges that
//! paragraph well when it sees it alone. So it reads each window once, picks a letter, and is asked
//! about that paragraph.

use soulsieve_text::words;

use super::passages::chunks;
use super::{QueryInput, Snippet};

/// The labels of a window's paragraphs. "I" is left out, since a reply may begin with that word.
pub(crate) const LETTERS: &str = "ABCDEFGHJKLMNOPQ";
const LONGEST_WINDOW: usize = 2_400;
const LONGEST_PARAGRAPH: usize = 400;
/// A shorter paragraph is most often a heading, and goes with the next.
const SHORTEST_PARAGRAPH: usize = 50;
/// Running text has this many plain words in a row, or this many Chinese, Japanese or Korean
/// letters.
const PLAIN_WORDS: usize = 8;
const DENSE_LETTERS: usize = 20;

/// Windows that hold all the text of the documents.
pub(crate) fn windows<'a>(documents: &[Snippet<'a>]) -> Vec<QueryInput<'a>> {
    let mut windows: Vec<Vec<Snippet<'a>>> = Vec::new();
    for paragraph in documents.iter().flat_map(paragraphs) {
        let has_room = |window: &[Snippet<'_>]| {
            let length: usize = window.iter().map(|other| other.text.len()).sum();
            window.len() < LETTERS.len() && length + paragraph.text.len() <= LONGEST_WINDOW
        };
        match windows.last_mut() {
            Some(window) if has_room(window) => window.push(paragraph),
            _ => windows.push(vec![paragraph]),
        }
    }
    windows.into_iter().map(QueryInput::Window).collect()
}

/// The paragraph to ask about. `ranking` holds the indices of the paragraphs that the model picked,
/// the likeliest first.
///
/// Running text is preferred. Out of its context, a command or a table often looks alarming, and
/// the static rules know better what a command does.
pub(crate) fn choose<'a>(window: &[Snippet<'a>], ranking: &[usize]) -> Option<Snippet<'a>> {
    let mut ranked = ranking.iter().filter_map(|&index| window.get(index)).chain(window);
    let running_text = ranked.clone().find(|paragraph| is_running_text(paragraph.text));
    running_text.or_else(|| ranked.next()).cloned()
}

fn paragraphs<'a>(document: &Snippet<'a>) -> Vec<Snippet<'a>> {
    let mut paragraphs = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for line in document.text.split_inclusive('\n') {
        end += line.len();
        let ends_a_paragraph = line.trim().is_empty() && end - start >= SHORTEST_PARAGRAPH;
        if ends_a_paragraph || end == document.text.len() {
            paragraphs.extend(chunks(&document.part(start..end), LONGEST_PARAGRAPH));
            start = end;
        }
    }
    paragraphs
}

fn is_running_text(text: &str) -> bool {
    let is_plain = |token: &str| {
        let word = token.trim_matches(['*', '_', '"', '(', ')', ',', '.', ';', ':', '!', '?']);
        let belongs_in_a_word = |c: char| !c.is_ascii() || c.is_alphabetic() || "'-".contains(c);
        word.starts_with(char::is_alphabetic) && word.chars().all(belongs_in_a_word)
    };
    let tokens: Vec<&str> = text.split_whitespace().collect();
    tokens.split(|token| !is_plain(token)).any(|run| run.len() >= PLAIN_WORDS)
        || words(text).filter(|word| word.dense).count() >= DENSE_LETTERS
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use soulsieve_package::{Package, Subject};
    use soulsieve_testing::{awkward_text, seeded};

    use super::*;
    use crate::plan::documents;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn every_letter_is_in_some_window(text in awkward_text(), times in 1..200_usize) {
            let text = format!("x{}\n\n", text.replace('\0', "")).repeat(times);
            let subject = Subject::new(&Package::from_files("p", [("SOUL.md", text)]));
            let documents = documents(&subject, |_| true);
            let windows = windows(&documents);
            prop_assert!(windows.iter().all(|window| window.parts().len() <= LETTERS.len()));
            let paragraphs: Vec<_> = windows.iter().flat_map(QueryInput::parts).collect();
            for document in &documents {
                for (at, _) in document.text.match_indices(|c: char| !c.is_whitespace()) {
                    prop_assert!(paragraphs.iter().any(|paragraph| paragraph.span.contains(&at)));
                }
            }
        }
    }
}
