//! The texts around a hit that checks can ask about.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use soulsieve_text::span::Span;
use soulsieve_text::{Quotation, Setting, quotations};

use super::{Hit, Passage, REACH, ScanContext, Surroundings};

// The order matters: the variants up to `Lead` are folded text, and `Path` is the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// What matched, folded.
    Text,
    /// Its sentence, folded.
    Sentence,
    /// The sentence up to it.
    Before,
    /// The sentence after it.
    After,
    /// What matched, and the sentence after it.
    Onwards,
    /// Its paragraph or list item, folded.
    Paragraph,
    ParagraphBefore,
    ParagraphAfter,
    /// The paragraph without its quotations and inline code.
    OwnWords,
    /// The paragraph up to it, without what is cited there.
    OwnWordsBefore,
    OwnWordsAfter,
    /// The nearest heading above, folded.
    Heading,
    /// What leads in to its list, table, block quote or fence, folded.
    Intro,
    /// The last two headings and the lead-in together, in the file itself even if the hit was decoded from there.
    Lead,
    /// What the match is about, as it was saved.
    Value,
    /// The whole match, as it was saved.
    Raw,
    /// Its line, as it was saved.
    Line,
    LineBefore,
    LineAfter,
    /// The 400 bytes before it, as they were saved.
    Preceding,
    /// The 400 bytes after it.
    Following,
    /// The language that its fence names.
    Fence,
    /// What a field check or the rule's script said of it.
    Detail,
    /// What its package says that it is for.
    Purpose,
    /// The address that its code talks to or its dependency comes from, or that its line names.
    Url,
    /// Its file's path.
    Path,
}

impl Part {
    pub(crate) const COUNT: usize = Self::Path as usize + 1;

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<Error>::new(name)).ok()
    }

    pub(crate) fn is_folded(self) -> bool {
        self <= Self::Lead
    }

    /// The text of this part of a hit. It is empty for a hit that has no such part.
    pub(crate) fn of<'a>(self, context: &'a ScanContext, hit: &'a Hit) -> Cow<'a, str> {
        match (self, hit.file, &hit.passage) {
            (Self::Url, ..) => hit.url(context).unwrap_or_default().into(),
            (Self::Purpose, Some(file), _) => context.subject.purpose(file).into(),
            (Self::Lead, Some(file), Some(_)) => {
                let saved =
                    Hit::at_text(&context.subject, file, hit.span.clone().unwrap_or_default());
                let lead = saved.passage.as_ref().map(|passage| {
                    let Setting { outer_heading, heading, intro, .. } = passage.setting();
                    [outer_heading, heading, intro]
                        .map(|part| passage.folded_part(part.as_ref()))
                        .join(". ")
                });
                lead.unwrap_or_default().into()
            }
            (Self::Detail, ..) => hit.detail.as_deref().unwrap_or_default().into(),
            (Self::Path, Some(file), _) => context.subject.file(file).path.as_str().into(),
            (Self::OwnWordsBefore | Self::OwnWordsAfter, _, Some(passage)) => {
                let Surroundings { folded, focus, paragraph } = passage.surroundings();
                let (start, end) = (focus.start - paragraph.start, focus.end - paragraph.start);
                let text = &folded[paragraph];
                let side = if self == Self::OwnWordsBefore { 0..start } else { end..text.len() };
                without_quotations(&hit.citations(context, text), text, side, " ").into()
            }
            (_, _, Some(passage)) => self.of_passage(passage),
            _ => "".into(),
        }
    }

    fn of_passage(self, passage: &Passage) -> Cow<'_, str> {
        let folded = |part: fn(&Surroundings<'_>) -> Span| {
            let around = passage.surroundings();
            &around.folded[part(&around)]
        };
        let Span { start, end } = passage.focus;
        Cow::Borrowed(match self {
            Self::Text => folded(|around| around.focus.clone()),
            Self::Sentence => folded(|around| around.sentence()),
            Self::Before => folded(|around| around.sentence().start..around.focus.start),
            Self::After => folded(|around| around.focus.end..around.sentence().end),
            Self::Onwards => folded(|around| around.focus.start..around.sentence().end),
            Self::Paragraph => folded(|around| around.paragraph.clone()),
            Self::ParagraphBefore => folded(|around| around.paragraph.start..around.focus.start),
            Self::ParagraphAfter => folded(|around| around.focus.end..around.paragraph.end),
            Self::OwnWords => {
                let text = folded(|around| around.paragraph.clone());
                return without_quotations(&quotations(text), text, 0..text.len(), " , ").into();
            }
            Self::Heading => passage.folded_part(passage.setting().heading.as_ref()),
            Self::Intro => passage.folded_part(passage.setting().intro.as_ref()),
            Self::Value => passage.raw(&passage.focus),
            Self::Raw => passage.raw(&passage.span),
            Self::Line => passage.raw(&passage.line()),
            Self::LineBefore => passage.raw(&(passage.line().start..start)),
            Self::LineAfter => passage.raw(&(end..passage.line().end)),
            Self::Preceding => passage.raw(&(start.saturating_sub(REACH)..start)),
            Self::Following => passage.raw(&(end..end + REACH)),
            Self::Fence => passage.setting().fence.as_deref().unwrap_or_default(),
            Self::OwnWordsBefore
            | Self::OwnWordsAfter
            | Self::Lead
            | Self::Detail
            | Self::Purpose
            | Self::Url
            | Self::Path => "",
        })
    }
}

/// The span `within` of a text, with `filler` in place of each quotation.
fn without_quotations(quotations: &[Quotation], text: &str, within: Span, filler: &str) -> String {
    let mut words = String::new();
    let mut from = within.start;
    let spans = quotations.iter().map(|quotation| &quotation.span);
    for span in spans.filter(|span| span.end > within.start && span.start < within.end) {
        words.extend([&text[from..span.start.max(from)], filler]);
        from = span.end.min(within.end);
    }
    words + &text[from..within.end]
}
