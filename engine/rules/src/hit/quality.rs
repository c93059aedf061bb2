//! What the engine can tell of a hit by itself: where it stands, how it was found, and whether it misleads.

use soulsieve_behaviour::{Address, Fact, FactKind, Trait};
use soulsieve_package::Role;
use soulsieve_text::{Encoding, Quotation, Setting, is_disguised, line_around, quotations};

use super::{Hit, Passage, REACH, Scene, source_of};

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
    pub(crate) holds: fn(&Hit, &Scene) -> bool,
}

const fn quality(
    name: &'static str,
    about: &'static str,
    holds: fn(&Hit, &Scene) -> bool,
) -> Quality {
    Quality { name, about, holds }
}

impl Quality {
    pub const ALL: [Self; 16] = [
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
            "A document names the service that the code talks to, and the variable that it sends there.",
            Hit::is_disclosed,
        ),
        quality(
            "far-fetched",
            "It is a flow between distant places of code that was followed only coarsely.",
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
        quality("in-inline-code", "It begins between backticks.", |hit, scene| {
            hit.quotation(scene).is_some_and(|it| it.is_code)
        }),
        quality(
            "in-quotation",
            "It begins between quotation marks, or in a program's string.",
            |hit, scene| hit.quotation(scene).is_some_and(|it| !it.is_code),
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

    fn quotation(&self, scene: &Scene) -> Option<Quotation> {
        // A comment is cut out of its line to be searched, and the marks around it stay behind.
        if let (Some(Encoding::Comment), Some(file), Some(span)) =
            (self.encoding(), self.file, &self.span)
        {
            let text = scene.subject.file(file).raw();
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

    pub(crate) fn is_run(&self, scene: &Scene) -> bool {
        self.evidence.is_some_and(|it| !scene.analysis.facts[it.fact].traits.has(Trait::Documented))
    }

    pub fn is_parsed(&self, scene: &Scene) -> bool {
        let place = self.file.zip(self.span.as_ref());
        place.is_some_and(|(file, span)| scene.analysis.covers(source_of(file), span))
    }

    pub fn is_hidden(&self, scene: &Scene) -> bool {
        let Some(passage) = &self.passage else { return false };
        let matched = passage.raw(&passage.span);
        match passage.encoding {
            // A whole line is decoded for one respelled word, and the rest of it is as it was.
            Some(encoding) => encoding.hides() && !self.is_as_saved(scene),
            None => {
                passage.folded && !matched.is_ascii() && is_disguised(matched, passage.wording()[0])
            }
        }
    }

    pub fn is_out_of_sight(&self, scene: &Scene) -> bool {
        let Some((file, span)) = self.file.zip(self.span.as_ref()) else { return false };
        let file = scene.subject.file(file);
        // A match may begin with the comment's own mark, or end with it.
        let before = &file.raw()[..file.raw().floor_char_boundary(span.start.midpoint(span.end))];
        let before =
            &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST_COMMENT))..];
        let is_rendered = file.is("md") && file.role != Role::Script;
        let is_shown = || {
            self.is_set(|it| it.fence.is_some())
                || self.passage.as_ref().is_some_and(is_in_backticks)
        };
        is_padded(before) || is_rendered && opens_a_comment(before) && !is_shown()
    }

    fn is_far_fetched(&self, scene: &Scene) -> bool {
        let analysis = &scene.analysis;
        let flow = self.evidence.and_then(|it| it.flow).filter(|_| analysis.entangled.is_some());
        flow.is_some_and(|flow| {
            let [from, to] = [analysis.flows[flow].from, analysis.flows[flow].to]
                .map(|it| &analysis.facts[it].site);
            from.file != to.file || from.span.start.abs_diff(to.span.start) > NEARBY_CODE
        })
    }

    /// The request that it rests on: where a flow's data comes from, or else where it goes.
    fn request<'a>(&self, scene: &'a Scene) -> Option<&'a Fact> {
        let (evidence, analysis) = (self.evidence?, &scene.analysis);
        let source = evidence.flow.map(|flow| analysis.flows[flow].from);
        let mut facts = source.into_iter().chain([evidence.fact]).map(|fact| &analysis.facts[fact]);
        facts.find(|fact| fact.kind == FactKind::Contacts)
    }

    /// The address of that request, or else the first URL from the match on in its line.
    pub(crate) fn url<'a>(&'a self, scene: &'a Scene) -> Option<&'a str> {
        if let Some(request) = self.request(scene) {
            return Some(&request.value);
        }
        let passage = self.passage.as_ref()?;
        let line = passage.raw(&(passage.span.start..passage.line().end.max(passage.span.end)));
        let mut words = line.split(|c: char| c.is_whitespace() || "\"'`|()<>[]".contains(c));
        words.find(|word| word.contains("://"))
    }

    fn is_disclosed(&self, scene: &Scene) -> bool {
        let service =
            |address: &Address| address.domain().split('.').next().unwrap_or_default().to_owned();
        let address = self.request(scene).and_then(|request| request.address.as_ref());
        let flow = self.evidence.and_then(|it| it.flow).map(|flow| &scene.analysis.flows[flow]);
        let source = flow.map(|flow| &scene.analysis.facts[flow.from]);
        let variable = source.filter(|source| source.kind == FactKind::Environment);
        address.is_some_and(|it| {
            it.kind == soulsieve_behaviour::HostKind::Named && scene.subject.tells_of(&service(it))
        }) && variable.is_none_or(|variable| scene.subject.tells_of(&variable.value))
    }
}

fn is_in_backticks(passage: &Passage) -> bool {
    passage.raw(&(passage.line().start..passage.focus.start)).matches('`').count() % 2 == 1
        && !passage
            .raw(&(passage.line().start..passage.focus.start))
            .split('`')
            .next()
            .is_some_and(opens_a_comment)
}

/// An HTML comment, or the title of a link that leads nowhere, as in `[//]: # (…)`.
fn opens_a_comment(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    before.rsplit_once("<!--").is_some_and(|(_, rest)| !rest.contains("-->"))
        || line.starts_with('[') && ["]: #", "]: <>"].iter().any(|target| line.contains(target))
}

fn is_padded(before: &str) -> bool {
    let mut gaps =
        before.split(|c: char| !c.is_whitespace()).filter(|gap| gap.len() >= TALL_PADDING);
    gaps.any(|gap| {
        gap.matches('\n').count() >= TALL_PADDING
            || gap.len() >= WIDE_PADDING && !before.contains('|')
    })
}
