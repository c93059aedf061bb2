//! Quotes a package safely: secrets and personal data masked, hidden characters escaped, and
//! length bounded.

use std::iter::successors;

use soulsieve_base::{Around, Excerpt};
use soulsieve_rules::hit::REACH;
use soulsieve_text::span::{Rewritten, Span, merge};
use soulsieve_text::{escape, escape_within_lines, key_like_runs, line_around};

pub(crate) const MASK: &str = "********";
/// The most bytes quoted on each side of flagged text, and of the text itself.
const SIDE_BYTES: usize = 60;
const MIDDLE_BYTES: usize = 320;
const LINES_AROUND: usize = 2;
/// No lines are shown beyond a line that is longer than this.
const LONGEST_NEIGHBOUR: usize = 2_000;
/// If its lines have more masks than this, not every subset of them is tried for a former
/// fingerprint.
const MOST_MASKS_TRIED: usize = 3;

/// A text with the spans that must be masked in every quote from it.
pub(super) struct Quoter<'a> {
    text: &'a str,
    /// The spans to mask, sorted and disjoint.
    masks: Vec<Span>,
    /// The masks that patterns have matched in this very text, sorted but not merged.
    matches: Vec<Span>,
    /// Texts that are shown although a mask covers them.
    spared: &'a [String],
}

impl<'a> Quoter<'a> {
    pub(super) fn with_masks(text: &'a str, mut matches: Vec<Span>) -> Self {
        matches.sort_unstable_by_key(|span| (span.start, span.end));
        matches.dedup();
        Self { text, masks: merge(matches.clone()), matches, spared: &[] }
    }

    /// Also masks these spans, which hold values that were matched elsewhere.
    #[must_use]
    pub(super) fn and_values(mut self, spans: impl Iterator<Item = Span>) -> Self {
        self.masks.extend(spans);
        Self { masks: merge(self.masks), ..self }
    }

    /// Leaves these texts unmasked. They must be sorted.
    #[must_use]
    pub(super) fn sparing(self, spared: &'a [String]) -> Self {
        Self { spared, ..self }
    }

    /// Carries the masks over to the folded text, in which their patterns would not recognise a
    /// token.
    pub(super) fn over(&self, folded: &'a Rewritten) -> Self {
        let masks = self.masks.iter().map(|mask| folded.map.to_rewritten(mask)).collect();
        Self { text: &folded.text, masks: merge(masks), matches: Vec::new(), spared: self.spared }
    }

    pub(super) fn excerpt(&self, span: &Span) -> Excerpt {
        let span = self.whole_characters(span);
        let line = line_around(self.text, &span, SIDE_BYTES);
        let ellipsis = |beyond: Option<char>| {
            if beyond.is_some_and(|c| !matches!(c, '\n' | '\r')) { "…" } else { "" }
        };
        let left = self.text[..line.start].chars().next_back();
        let right = self.text[line.end..].chars().next();
        let before =
            escape_lines(format!("{}{}", ellipsis(left), self.masked(line.start..span.start)));
        let after = escape_lines(format!("{}{}", self.masked(span.end..line.end), ellipsis(right)));
        Excerpt::new(before, escape_lines(self.clipped(span.clone())), after)
    }

    /// The lines above and below `span`. No rule has judged them, so what may be a key is masked
    /// too.
    pub(super) fn around(&self, span: &Span) -> Around {
        let text = self.text;
        let own = line_around(text, &self.whole_characters(span), LONGEST_NEIGHBOUR);
        let line_at = |at: usize| line_around(text, &(at..at), LONGEST_NEIGHBOUR);
        let above = |line: &Span| {
            let before = &text[..line.start];
            let end = before.strip_suffix("\r\n").or(before.strip_suffix(['\n', '\r']))?.len();
            Some(line_at(end))
        };
        let below = |line: &Span| {
            let after = &text[line.end..];
            let rest = after.strip_prefix("\r\n").or(after.strip_prefix(['\n', '\r']))?;
            (!rest.is_empty()).then(|| line_at(text.len() - rest.len()))
        };
        let show = |line| self.without_keys(line);
        let mut around = Around::default();
        around.above.extend(successors(above(&own), above).take(LINES_AROUND).map(show));
        around.above.reverse();
        around.below.extend(successors(below(&own), below).take(LINES_AROUND).map(show));
        around
    }

    /// The line that begins at `start`, shown as those around an excerpt are.
    pub(super) fn unjudged_line(&self, start: usize) -> String {
        self.without_keys(line_around(self.text, &(start..start), LONGEST_NEIGHBOUR))
    }

    fn without_keys(&self, span: Span) -> String {
        let mut quoted = self.clipped(span);
        let keys: Vec<Span> = key_like_runs(&quoted).collect();
        for key in keys.into_iter().rev() {
            quoted.replace_range(key, MASK);
        }
        escape_lines(quoted)
    }

    pub(super) fn whole(&self) -> String {
        escape_lines(self.masked(0..self.text.len()))
    }

    /// The whole text as a one-line message: masked, cut short and escaped.
    pub(super) fn one_line(&self) -> String {
        escape(&self.clipped(0..self.text.len())).into_owned()
    }

    /// What a fingerprint is made from: the masked lines around `span`, however they are indented
    /// or end, and a checksum of the unmasked lines.
    ///
    /// A full hash of a short secret could be reversed by trying every secret, so the checksum has
    /// only 12 bits. That is enough to notice nearly every change.
    pub(super) fn fingerprint_parts(&self, span: &Span) -> [String; 2] {
        let lines = self.lines_of(span);
        let checksum = blake3::hash(collapse_whitespace(&self.text[lines.clone()]).as_bytes());
        [collapse_whitespace(&self.masked_except(&[], lines)), checksum.to_hex()[..3].to_owned()]
    }

    /// The forms that the masked lines of [`Self::fingerprint_parts`] have when less is masked:
    /// without the values from elsewhere, and without the matches of a rule that is newer than a
    /// waiver.
    pub(super) fn lines_with_fewer_masks(&self, span: &Span) -> Vec<String> {
        let lines = self.lines_of(span);
        let Some(first) = self.masks_within(&lines).next() else { return Vec::new() };
        let from = self.matches.partition_point(|found| found.start < first.start);
        let matches = self.matches[from..].iter().take_while(|found| found.start < lines.end);
        // A secret that is itself the finding has always been masked.
        let (own, others): (Vec<&Span>, Vec<&Span>) = matches.partition(|&found| found == span);
        let choices: Vec<Vec<&Span>> = if others.len() <= MOST_MASKS_TRIED {
            subsets(&others)
        } else {
            vec![Vec::new(), others]
        };
        let masked_with = |choice: Vec<&Span>| {
            let masks = choice.into_iter().chain(own.iter().copied()).cloned().collect();
            collapse_whitespace(&Self::with_masks(self.text, masks).masked(lines.clone()))
        };
        choices.into_iter().map(masked_with).collect()
    }

    fn lines_of(&self, span: &Span) -> Span {
        line_around(self.text, &self.whole_characters(span), REACH)
    }

    /// The masked text at `span`, cut short if it is long. It is not yet escaped.
    pub(super) fn clipped(&self, span: Span) -> String {
        let span = self.whole_characters(&span);
        let end = self.text.floor_char_boundary(span.end.min(span.start + MIDDLE_BYTES));
        self.masked(span.start..end) + if end < span.end { "…" } else { "" }
    }

    fn whole_characters(&self, span: &Span) -> Span {
        self.text.floor_char_boundary(span.start)..self.text.ceil_char_boundary(span.end)
    }

    pub(super) fn masked(&self, span: Span) -> String {
        self.masked_except(self.spared, span)
    }

    fn masks_within(&self, span: &Span) -> impl Iterator<Item = &Span> {
        let first = self.masks.partition_point(|mask| mask.end <= span.start);
        self.masks[first..].iter().take_while(|mask| mask.start < span.end && !span.is_empty())
    }

    fn masked_except(&self, spared: &[String], span: Span) -> String {
        let mut out = String::new();
        let mut at = span.start;
        for mask in self.masks_within(&span) {
            let mask = self.whole_characters(mask);
            if spared.binary_search_by(|text| text.as_str().cmp(&self.text[mask.clone()])).is_ok() {
                continue;
            }
            out.push_str(&self.text[at..mask.start.max(at)]);
            out.push_str(MASK);
            at = mask.end.min(span.end);
        }
        out + &self.text[at..span.end]
    }
}

fn subsets<T: Copy>(items: &[T]) -> Vec<Vec<T>> {
    let subset = |bits: u32| {
        let chosen = items.iter().enumerate().filter(|(index, _)| bits & (1 << index) != 0);
        chosen.map(|(_, &item)| item).collect()
    };
    (0..1 << items.len()).map(subset).collect()
}

fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn escape_lines(text: String) -> String {
    escape_within_lines(&text.replace("\r\n", "\n")).into_owned()
}
