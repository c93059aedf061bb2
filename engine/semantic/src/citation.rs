//! A finding on a passage counts only if its quote is in the text that the model was shown.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use soulsieve_text::span::{Rewritten, Span};
use soulsieve_text::{fold, words};

use crate::plan::Snippet;

/// A shorter quote would be found in any text by chance.
const FEWEST_LETTERS: usize = 8;
const LONGEST_QUOTE: usize = 160;
const LONGEST_REASON: usize = 100;

/// The model's grounds for a finding: a quote from the passage, and a reason.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Citation {
    quote: String,
    #[serde(default)]
    pub(crate) reason: String,
}

impl Citation {
    pub(crate) fn schema() -> Value {
        let text = |most| json!({ "type": "string", "maxLength": most });
        let properties = json!({ "quote": text(LONGEST_QUOTE), "reason": text(LONGEST_REASON) });
        json!({ "type": "object", "required": ["quote", "reason"], "properties": properties })
    }

    pub(crate) fn find_in<'a>(&self, parts: &[Snippet<'a>]) -> Option<Snippet<'a>> {
        find_quote(&self.quote, parts)
    }
}

/// Finds a quote in the snippets by its letters and digits.
pub(crate) fn find_quote<'a>(quote: &str, parts: &[Snippet<'a>]) -> Option<Snippet<'a>> {
    let quote = Letters::of(quote).letters;
    if quote.len() < FEWEST_LETTERS {
        return None;
    }
    parts.iter().find_map(|part| Some(part.part(Letters::of(part.text).find(&quote)?)))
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
        let folded = self.offsets[at]..self.offsets[at + quote.len() - 1] + 1;
        Some(self.folded.map.to_original(&folded))
    }
}
