//! A finding counts only if its quotes are in the text that the model was shown.

use soulsieve_matcher::RuleId;
use soulsieve_package::Subject;
use soulsieve_rules::hit::{Hit, Passage};
use soulsieve_text::span::{Rewritten, Span};
use soulsieve_text::{fold, words};

use super::pieces::Piece;
use super::prompt::{Answer, Prompt};

/// A shorter quote is in any text by chance.
const FEWEST_LETTERS: usize = 8;

/// The hits of the claims that hold, each with its rule, and the number of claims that do not.
pub(super) fn verify(
    answer: Answer,
    prompt: &Prompt<'_>,
    piece: &Piece,
    subject: &Subject,
) -> (Vec<(RuleId, Hit)>, usize) {
    let parts =
        piece.all_parts().map(|part| (part.file, part.span.start, Letters::of(part.text(subject))));
    let parts: Vec<_> = parts.collect();
    let locate = |quote: &String| {
        let quote = Letters::of(quote).letters;
        parts.iter().filter(|_| quote.len() >= FEWEST_LETTERS).find_map(|(file, offset, shown)| {
            shown.find(&quote).map(|span| (*file, offset + span.start..offset + span.end))
        })
    };
    let hits = answer.findings.iter().filter_map(|claim| {
        let (rule, quotes_needed) = prompt.check(&claim.check)?;
        let mut places = claim.quotes.iter().map(locate);
        let (file, span) = places.next()??;
        let related = match quotes_needed {
            1 => None,
            _ => Some(places.next()?.filter(|(other, at)| {
                *other != file || at.end <= span.start || span.end <= at.start
            })?),
        };
        let text = subject.file(file).text.clone()?;
        let passage =
            Passage { text, encoding: None, span: span.clone(), focus: span.clone(), folded: true };
        Some((
            rule,
            Hit {
                file: Some(file),
                span: Some(span),
                passage: Some(passage),
                related,
                ..Hit::default()
            },
        ))
    });
    let hits: Vec<_> = hits.collect();
    let dropped = answer.findings.len() - hits.len();
    (hits, dropped)
}

/// A text's letters and digits alone. Models copy words faithfully, but not spacing, case or marks.
struct Letters {
    letters: String,
    /// For each byte of `letters`, its offset in the folded text.
    offsets: Vec<usize>,
    folded: Rewritten,
}

impl Letters {
    fn of(text: &str) -> Self {
        let folded = fold(text);
        let mut letters = String::new();
        let mut offsets = Vec::new();
        for word in words(&folded.text) {
            letters.push_str(&folded.text[word.start..word.end]);
            offsets.extend(word.start..word.end);
        }
        Self { letters, offsets, folded }
    }

    fn find(&self, quote: &str) -> Option<Span> {
        let at = self.letters.find(quote)?;
        Some(
            self.folded
                .map
                .to_original(&(self.offsets[at]..self.offsets[at + quote.len() - 1] + 1)),
        )
    }
}
