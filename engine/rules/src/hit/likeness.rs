//! Whether two hits look the same to every check.

use soulsieve_text::span::{Span, slice};

use super::{Hit, REACH, ScanContext};

/// The most bytes that a check sees on each side of a hit: [`REACH`], widened to a whole character.
const VISIBLE_BYTES: usize = REACH + char::MAX_LEN_UTF8;

impl Hit {
    /// A hash of everything that checks can see of the hit, except its offset. `None` for a hit
    /// that is more than plain text, such as a fact, a field or a match in a payload.
    pub fn context_hash(&self, context: &ScanContext) -> Option<blake3::Hash> {
        let is_text = self.evidence.is_none() && self.field.is_none() && self.related.is_none();
        let passage = self.passage.as_ref()?;
        if !is_text || passage.encoding.is_some() {
            return None;
        }
        let (span, focus) = (&passage.span, &passage.focus);
        let folded = passage.text.folded();
        let in_folded = [span, focus].map(|raw| folded.map.to_rewritten(raw));
        let around =
            |inner: &Span| inner.start.saturating_sub(VISIBLE_BYTES)..inner.end + VISIBLE_BYTES;
        let (raw_part, folded_part) = (around(span), around(&in_folded[0]));
        let within =
            |inner: &Span, whole: &Span| [inner.start.wrapping_sub(whole.start), inner.len()];
        let places = [
            within(span, &raw_part),
            within(focus, &raw_part),
            within(&in_folded[0], &folded_part),
            within(&in_folded[1], &folded_part),
        ];
        let attributes = (
            self.file,
            &self.detail,
            self.is_by_regex,
            passage.folded,
            self.is_parsed(context),
            self.is_out_of_sight(context),
        );
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{attributes:?}{places:?}{:?}", passage.setting()).as_bytes());
        for text in [slice(passage.text.raw(), raw_part), slice(&folded.text, folded_part)] {
            hasher.update(&text.len().to_le_bytes()).update(text.as_bytes());
        }
        Some(hasher.finalize())
    }
}
