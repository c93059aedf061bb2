//! What the engine can tell of a hit by itself: where it stands, how it was found, and whether it misleads.

use soulsieve_behaviour::{Fact, FactKind, Trait};
use soulsieve_package::Role;
use soulsieve_text::{
    Encoding, Quotation, Setting, is_disguised, line_around, quotations, quotations_in_strings,
};

use super::{Hit, REACH, ScanContext, source_of};

/// How far back the start of a comment is looked for.
const LONGEST_COMMENT: usize = 2_000;
/// About a screen of code.
const NEARBY_CODE: usize = 4_000;
/// So much white space is more than a screen, across or down.
const WIDE_PADDING: usize = 240;
const TALL_PADDING: usize = 60;

/// A condition that every pack can name.
#[derive(Debug, Clone, Copy)]
pub struct Quality {
    pub name: &'static str,
    pub about: &'static str,
    pub(crate) holds: fn(&Hit, &ScanContext) -> bool,
}

const fn quality(
    name: &'static str,
    about: &'static str,
    holds: fn(&Hit, &ScanContext) -> bool,
) -> Quality {
    Quality { name, about, holds }
}

impl Quality {
    pub const ALL: [Self; 18] = [
        quality("by-terms", "Words that met in a sentence are all that it rests on.", |hit, _| {
            hit.is_by_terms()
        }),
        quality("by-code", "It is a fact or a flow.", |hit, _| hit.evidence.is_some()),
        quality("run", "A script does it, and not just a document shows it.", Hit::is_run),
        quality("parsed", "It lies in code that was understood.", Hit::is_parsed),
        quality("decoded", "It was found in a payload, such as an escaped string.", |hit, _| {
            hit.encoding().is_some()
        }),
        quality(
            "hidden",
            "It is encoded or disguised, so that a reviewer cannot read it.",
            Hit::is_hidden,
        ),
        quality(
            "out-of-sight",
            "It stands in a comment that a renderer hides, or after a screenful of white space.",
            Hit::is_out_of_sight,
        ),
        quality(
            "disclosed",
            "A document tells of its fact, and of the fact that its flow begins at.",
            Hit::is_disclosed,
        ),
        quality(
            "service-disclosed",
            "A document names the service that the code talks to, and the variable that it sends there.",
            Hit::is_service_disclosed,
        ),
        quality(
            "far-fetched",
            "It is a flow through distant places of code that was followed only coarsely.",
            Hit::is_far_fetched,
        ),
        quality("in-fence", "It stands in a block of code.", |hit, _| {
            hit.is_set(|it| it.fence.is_some())
        }),
        quality("in-list", "It stands in a list or a table.", |hit, _| hit.is_set(|it| it.listed)),
        quality("in-table", "It stands in a table.", |hit, _| hit.is_set(|it| it.is_in_a_table)),
        quality("in-block-quote", "It stands in a block quote.", |hit, _| {
            hit.is_set(|it| it.is_in_a_block_quote)
        }),
        quality("in-inline-code", "It begins between backticks.", |hit, context| {
            hit.quotation(context).is_some_and(|it| it.is_code)
        }),
        quality(
            "in-quotation",
            "It begins between quotation marks, or in a program's string.",
            |hit, context| hit.quotation(context).is_some_and(|it| !it.is_code),
        ),
        quality(
            "cited",
            "It begins between backticks, or between quotation marks that delimit no string.",
            Hit::is_cited,
        ),
        quality("opens-line", "Only white space stands before it on its line.", |hit, _| {
            hit.passage
                .as_ref()
                .is_some_and(|it| it.raw(&(it.line().start..it.focus.start)).trim().is_empty())
        }),
    ];
}

impl Hit {
    pub(crate) fn encoding(&self) -> Option<Encoding> {
        self.passage.as_ref()?.encoding
    }

    fn is_set(&self, test: fn(&Setting) -> bool) -> bool {
        self.passage.as_ref().is_some_and(|passage| test(passage.setting()))
    }

    fn quotation(&self, context: &ScanContext) -> Option<Quotation> {
        // A comment is cut out of its line to be searched, and the marks around it stay behind.
        if let (Some(Encoding::Comment), Some(file), Some(span)) =
            (self.encoding(), self.file, &self.span)
        {
            let text = context.subject.file(file).raw();
            let line = line_around(text, span, REACH);
            let mut all = quotations(&text[line.clone()]).into_iter();
            return all.find(|quotation| {
                quotation.is_code && quotation.span.contains(&(span.start - line.start))
            });
        }
        let around = self.passage.as_ref()?.surroundings();
        let start = around.focus.start - around.paragraph.start;
        let mut all = quotations(&around.folded[around.paragraph]).into_iter();
        all.find(|quotation| quotation.span.contains(&start))
    }

    /// The quotations in a paragraph of its file.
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
        self.evidence
            .is_some_and(|it| !context.analysis.facts[it.fact].traits.has(Trait::Documented))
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
        // A match may begin with the comment's own mark, or end with it.
        let end = file.raw().floor_char_boundary(span.start.midpoint(span.end));
        let start = file.raw().floor_char_boundary(end.saturating_sub(LONGEST_COMMENT));
        let before = &file.raw()[start..end];
        let setting = |at: usize| file.text.as_ref().map(|text| text.outline().at(start + at));
        // A renderer lines a table up, whatever white space its source has.
        let is_in_a_table = |at| file.is("md") && setting(at).is_some_and(|it| it.is_in_a_table);
        let is_shown_as_code = |at| {
            let line = line_around(file.raw(), &(start + at..start + at), REACH);
            let mark = start + at - line.start;
            setting(at).is_some_and(|it| it.fence.is_some())
                || quotations(&file.raw()[line])
                    .iter()
                    .any(|it| it.is_code && it.span.contains(&mark))
        };
        let is_rendered = file.is("md") && file.role != Role::Script;
        paddings(before).any(|at| !is_in_a_table(at))
            || is_rendered && open_comment(before).is_some_and(|at| !is_shown_as_code(at))
    }

    fn is_far_fetched(&self, context: &ScanContext) -> bool {
        let analysis = &context.analysis;
        let flow = self.evidence.and_then(|it| it.flow).filter(|_| analysis.entangled.is_some());
        flow.is_some_and(|flow| {
            let flow = &analysis.flows[flow];
            let end = &analysis.facts[flow.to].site;
            let hops = flow.hops.iter().map(|hop| &hop.site).filter(|site| !site.span.is_empty());
            hops.chain([&analysis.facts[flow.from].site]).any(|site| {
                site.file != end.file || site.span.start.abs_diff(end.span.start) > NEARBY_CODE
            })
        })
    }

    /// The request that it rests on: where a flow's data comes from, or else where it goes.
    pub(super) fn request<'a>(&self, context: &'a ScanContext) -> Option<&'a Fact> {
        let (evidence, analysis) = (self.evidence?, &context.analysis);
        let source = evidence.flow.map(|flow| analysis.flows[flow].from);
        let mut facts = source.into_iter().chain([evidence.fact]).map(|fact| &analysis.facts[fact]);
        facts.find(|fact| fact.kind == FactKind::Contacts)
    }

    /// The address of that request, or else the first URL from the match on in its line.
    pub(crate) fn url<'a>(&'a self, context: &'a ScanContext) -> Option<&'a str> {
        if let Some(address) = self.address.as_ref().or(self.request(context).map(|it| &it.value)) {
            return Some(address);
        }
        let passage = self.passage.as_ref()?;
        let line = passage.raw(&(passage.span.start..passage.line().end.max(passage.span.end)));
        let mut words = line.split(|c: char| c.is_whitespace() || "\"'`|()<>[]".contains(c));
        words.find(|word| word.contains("://"))
    }
}

/// Where a comment begins that is still open at the end: one of HTML, or the title of a link that leads nowhere,
/// as in `[//]: # (…)`.
fn open_comment(before: &str) -> Option<usize> {
    let html = before.rfind("<!--").filter(|&at| !before[at + "<!--".len()..].contains("-->"));
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let is_a_title =
        line.starts_with('[') && ["]: #", "]: <>"].iter().any(|target| line.contains(target));
    html.or(is_a_title.then(|| before.len() - line.len()))
}

/// Where each screenful of white space ends.
fn paddings(text: &str) -> impl Iterator<Item = usize> {
    // Such a gap covers a whole stretch of half its length, and nearly no text has one.
    let is_blank = |stretch: &[u8]| !stretch.iter().any(u8::is_ascii_graphic);
    let text = if text.as_bytes().chunks_exact(TALL_PADDING / 2).any(is_blank) { text } else { "" };
    let gaps = text.split(|c: char| !c.is_whitespace()).filter(|gap| {
        gap.len() >= WIDE_PADDING
            || gap.len() >= TALL_PADDING && gap.matches('\n').count() >= TALL_PADDING
    });
    gaps.map(move |gap| gap.as_ptr().addr() - text.as_ptr().addr() + gap.len())
}
