//! The built-in conditions: what the engine can tell by itself about where a hit stands, how it was
//! found, and whether it is hidden.

use soulsieve_behaviour::{Fact, FactKind, Trait};
use soulsieve_package::Role;
use soulsieve_text::{
    Encoding, Quotation, Setting, is_disguised, line_around, quotations, quotations_in_strings,
};

use super::{Hit, REACH, ScanContext, source_of};

/// How far back the start of a comment is looked for.
const MAX_COMMENT_BYTES: usize = 2_000;
/// Code within this many bytes, which is about a screen, counts as nearby.
const NEARBY_CODE: usize = 4_000;
/// This many bytes of white space are wider than a screen.
const WIDE_PADDING: usize = 240;
/// This many blank lines are taller than a screen.
const TALL_PADDING: usize = 60;

/// A condition that every pack can name.
#[derive(Debug, Clone, Copy)]
pub struct BuiltInCondition {
    pub name: &'static str,
    pub about: &'static str,
    pub(crate) holds: fn(&Hit, &ScanContext) -> bool,
}

const fn built_in(
    name: &'static str,
    about: &'static str,
    holds: fn(&Hit, &ScanContext) -> bool,
) -> BuiltInCondition {
    BuiltInCondition { name, about, holds }
}

impl BuiltInCondition {
    pub const ALL: [Self; 18] = [
        built_in("by-terms", "Words that met in a sentence are all that it rests on.", |hit, _| {
            hit.is_by_terms()
        }),
        built_in("by-code", "It is a fact or a flow.", |hit, _| hit.evidence.is_some()),
        built_in("run", "A script does it, and not just a document shows it.", Hit::is_run),
        built_in("parsed", "It lies in code that was understood.", Hit::is_parsed),
        built_in("decoded", "It was found in a payload, such as an escaped string.", |hit, _| {
            hit.encoding().is_some()
        }),
        built_in(
            "hidden",
            "It is encoded or disguised, so that a reviewer cannot read it.",
            Hit::is_hidden,
        ),
        built_in(
            "out-of-sight",
            "It stands in a comment that a renderer hides, or after a screenful of white space.",
            Hit::is_out_of_sight,
        ),
        built_in(
            "disclosed",
            "A document tells of its fact, and of the fact that its flow begins at.",
            Hit::is_disclosed,
        ),
        built_in(
            "service-disclosed",
            "A document names the service that the code talks to, and the variable that it sends there.",
            Hit::is_service_disclosed,
        ),
        built_in(
            "far-fetched",
            "It is a flow through distant places of code that was followed only coarsely.",
            Hit::is_far_fetched,
        ),
        built_in("in-fence", "It stands in a block of code.", |hit, _| {
            hit.has_setting(|setting| setting.fence.is_some())
        }),
        built_in("in-list", "It stands in a list or a table.", |hit, _| {
            hit.has_setting(|setting| setting.listed)
        }),
        built_in("in-table", "It stands in a table.", |hit, _| {
            hit.has_setting(|setting| setting.is_in_a_table)
        }),
        built_in("in-block-quote", "It stands in a block quote.", |hit, _| {
            hit.has_setting(|setting| setting.is_in_a_block_quote)
        }),
        built_in("in-inline-code", "It begins between backticks.", |hit, context| {
            hit.quotation(context).is_some_and(|quotation| quotation.is_code)
        }),
        built_in(
            "in-quotation",
            "It begins between quotation marks, or in a program's string.",
            |hit, context| hit.quotation(context).is_some_and(|quotation| !quotation.is_code),
        ),
        built_in(
            "cited",
            "It begins between backticks, or between quotation marks that delimit no string.",
            Hit::is_cited,
        ),
        built_in("opens-line", "Only white space stands before it on its line.", |hit, _| {
            hit.passage.as_ref().is_some_and(|passage| {
                passage.raw(&(passage.line().start..passage.focus.start)).trim().is_empty()
            })
        }),
    ];
}

impl Hit {
    pub(crate) fn encoding(&self) -> Option<Encoding> {
        self.passage.as_ref()?.encoding
    }

    fn has_setting(&self, test: fn(&Setting) -> bool) -> bool {
        self.passage.as_ref().is_some_and(|passage| test(passage.setting()))
    }

    /// The quotation or the inline code in which the hit begins.
    fn quotation(&self, context: &ScanContext) -> Option<Quotation> {
        // A comment is cut out of its line to be searched, so the backticks around it can be seen
        // only in the file's own text.
        if let (Some(Encoding::Comment), Some(file), Some(span)) =
            (self.encoding(), self.file, &self.span)
        {
            let text = context.subject.file(file).raw();
            let line = line_around(text, span, REACH);
            let mut candidates = quotations(&text[line.clone()]).into_iter();
            return candidates.find(|quotation| {
                quotation.is_code && quotation.span.contains(&(span.start - line.start))
            });
        }
        let around = self.passage.as_ref()?.surroundings();
        let start = around.focus.start - around.paragraph.start;
        let mut candidates = quotations(&around.folded[around.paragraph]).into_iter();
        candidates.find(|quotation| quotation.span.contains(&start))
    }

    /// The quotations in a paragraph of the hit's file. In code and data, the marks that delimit a
    /// string do not count.
    pub(super) fn citations(&self, context: &ScanContext, paragraph: &str) -> Vec<Quotation> {
        let role = self
            .file
            .filter(|_| self.encoding().is_none())
            .map(|file| context.subject.file(file).role);
        match role {
            Some(Role::Manifest | Role::Data | Role::Script) => quotations_in_strings(paragraph),
            _ => quotations(paragraph),
        }
    }

    fn is_cited(&self, context: &ScanContext) -> bool {
        self.passage.as_ref().is_some_and(|passage| {
            let around = passage.surroundings();
            let start = around.focus.start - around.paragraph.start;
            let citations = self.citations(context, &around.folded[around.paragraph]);
            citations.iter().any(|quotation| quotation.span.contains(&start))
        })
    }

    pub(crate) fn is_run(&self, context: &ScanContext) -> bool {
        self.evidence.is_some_and(|evidence| {
            !context.analysis.facts[evidence.fact].traits.has(Trait::Documented)
        })
    }

    pub fn is_parsed(&self, context: &ScanContext) -> bool {
        let place = self.file.zip(self.span.as_ref());
        place.is_some_and(|(file, span)| context.analysis.covers(source_of(file), span))
    }

    pub fn is_hidden(&self, context: &ScanContext) -> bool {
        let Some(passage) = &self.passage else { return false };
        let matched = passage.raw(&passage.span);
        match passage.encoding {
            // A whole line is decoded for one respelled word, and the rest of it is as it was.
            Some(encoding) => encoding.hides() && !self.is_as_saved(context),
            None => {
                passage.folded && !matched.is_ascii() && is_disguised(matched, passage.wording()[0])
            }
        }
    }

    pub fn is_out_of_sight(&self, context: &ScanContext) -> bool {
        let Some((file, span)) = self.file.zip(self.span.as_ref()) else { return false };
        let file = context.subject.file(file);
        // The search starts from the middle of the match, since a match may begin or end with the
        // comment's own delimiter.
        let end = file.raw().floor_char_boundary(span.start.midpoint(span.end));
        let start = file.raw().floor_char_boundary(end.saturating_sub(MAX_COMMENT_BYTES));
        let before = &file.raw()[start..end];
        let setting = |at: usize| file.text.as_ref().map(|text| text.outline().at(start + at));
        // A renderer lines a table up, whatever white space its source has.
        let is_in_a_table =
            |at| file.is("md") && setting(at).is_some_and(|setting| setting.is_in_a_table);
        let is_shown_as_code = |at| {
            let line = line_around(file.raw(), &(start + at..start + at), REACH);
            let mark = start + at - line.start;
            setting(at).is_some_and(|setting| setting.fence.is_some())
                || quotations(&file.raw()[line])
                    .iter()
                    .any(|quotation| quotation.is_code && quotation.span.contains(&mark))
        };
        let is_rendered = file.is("md") && file.role != Role::Script;
        padding_ends(before).any(|at| !is_in_a_table(at))
            || (is_rendered && open_comment(before).is_some_and(|at| !is_shown_as_code(at)))
    }

    fn is_far_fetched(&self, context: &ScanContext) -> bool {
        let analysis = &context.analysis;
        if analysis.entangled.is_none() {
            return false;
        }
        let Some(flow) = self.evidence.and_then(|evidence| evidence.flow) else { return false };
        let flow = &analysis.flows[flow];
        let sink = &analysis.facts[flow.to].site;
        let hops = flow.hops.iter().map(|hop| &hop.site).filter(|site| !site.span.is_empty());
        hops.chain([&analysis.facts[flow.from].site]).any(|site| {
            site.file != sink.file || site.span.start.abs_diff(sink.span.start) > NEARBY_CODE
        })
    }

    /// The network request that the hit rests on: its flow's source if that is a request, or else
    /// its own fact.
    pub(super) fn request<'a>(&self, context: &'a ScanContext) -> Option<&'a Fact> {
        let (evidence, analysis) = (self.evidence?, &context.analysis);
        let source = evidence.flow.map(|flow| analysis.flows[flow].from);
        let mut facts = source.into_iter().chain([evidence.fact]).map(|fact| &analysis.facts[fact]);
        facts.find(|fact| fact.kind == FactKind::Contacts)
    }

    /// The hit's own address, or that of its [request](Self::request), or else the first URL on its
    /// line from the match onwards.
    pub(crate) fn url<'a>(&'a self, context: &'a ScanContext) -> Option<&'a str> {
        if let Some(address) =
            self.address.as_ref().or(self.request(context).map(|request| &request.value))
        {
            return Some(address);
        }
        let passage = self.passage.as_ref()?;
        let line = passage.raw(&(passage.span.start..passage.line().end.max(passage.span.end)));
        let mut words = line.split(|c: char| c.is_whitespace() || "\"'`|()<>[]".contains(c));
        words.find(|word| word.contains("://"))
    }
}

/// The start of a comment that is still open at the end of `before`. That is an HTML comment, or
/// the title of a link that leads nowhere, as in `[//]: # (…)`.
fn open_comment(before: &str) -> Option<usize> {
    let html = before.rfind("<!--").filter(|&at| !before[at + "<!--".len()..].contains("-->"));
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let is_a_title =
        line.starts_with('[') && ["]: #", "]: <>"].iter().any(|target| line.contains(target));
    html.or(is_a_title.then(|| before.len() - line.len()))
}

/// Where each screenful of white space ends.
fn padding_ends(text: &str) -> impl Iterator<Item = usize> {
    // This is a quick prefilter. Any such gap covers a whole chunk of half the least length, and
    // nearly no text has a blank chunk.
    let is_blank = |chunk: &[u8]| !chunk.iter().any(u8::is_ascii_graphic);
    let text = if text.as_bytes().chunks_exact(TALL_PADDING / 2).any(is_blank) { text } else { "" };
    let gaps = text.split(|c: char| !c.is_whitespace()).filter(|gap| {
        gap.len() >= WIDE_PADDING
            || (gap.len() >= TALL_PADDING && gap.matches('\n').count() >= TALL_PADDING)
    });
    gaps.map(move |gap| gap.as_ptr().addr() - text.as_ptr().addr() + gap.len())
}
