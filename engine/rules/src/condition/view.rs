//! One hit as its checks see it. A dozen checks ask about the same few texts, so each text is cut
//! out, folded and looked up only once.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use soulsieve_behaviour::{Address, HostKind};
use soulsieve_matcher::{GaveUp, Lexicon, ListId, Words};
use soulsieve_package::Reach;
use soulsieve_text::span::{Span, slice};
use soulsieve_text::{Break, breaks_in, fold, word_count};

use super::{Condition, DerivedPart, PartRef};
use crate::definition::{Take, When};
use crate::hit::{Hit, Part, ScanContext};

/// The longest text that joining parts may give. Without a bound, a chain of parts that each join
/// the next twice would grow exponentially.
const MAX_DERIVED_BYTES: usize = 8_192;

/// Answers conditions about one hit, and caches the parts and the named conditions that it works
/// out.
pub struct View<'a> {
    pub(crate) context: &'a Arc<ScanContext>,
    pub(crate) hit: &'a Hit,
    lexicon: &'a Lexicon,
    parts: [OnceCell<Rc<PartText<'a>>>; Part::COUNT],
    derived: RefCell<FxHashMap<*const DerivedPart, Rc<PartText<'a>>>>,
    condition_cache: RefCell<FxHashMap<*const Condition, bool>>,
}

/// The text of a part. Its folded form and its words are worked out on first use.
#[derive(Default)]
struct PartText<'a> {
    text: Cow<'a, str>,
    is_folded: bool,
    folded: OnceCell<String>,
    words: OnceCell<Words<'a>>,
}

impl<'a> PartText<'a> {
    fn new(text: impl Into<Cow<'a, str>>, is_folded: bool) -> Rc<Self> {
        Rc::new(Self { text: text.into(), is_folded, ..Self::default() })
    }

    fn folded(&self) -> &str {
        if self.is_folded { &self.text } else { self.folded.get_or_init(|| fold(&self.text).text) }
    }

    fn find(&self, list: ListId, lexicon: &'a Lexicon) -> Result<Vec<Span>, GaveUp> {
        if self.text.is_empty() {
            return Ok(Vec::new());
        }
        self.words.get_or_init(|| lexicon.words_of(self.folded())).find(list, self.folded())
    }

    fn folded_slice(&self, span: Span) -> Rc<Self> {
        Self::new(slice(self.folded(), span).to_owned(), true)
    }
}

/// The line that the part `it` names inside an `is`, and `None` elsewhere.
type CurrentLine<'r, 'a> = Option<&'r Rc<PartText<'a>>>;

impl<'a> View<'a> {
    pub fn new(context: &'a Arc<ScanContext>, hit: &'a Hit, lexicon: &'a Lexicon) -> Self {
        Self {
            context,
            hit,
            lexicon,
            parts: Default::default(),
            derived: RefCell::default(),
            condition_cache: RefCell::default(),
        }
    }

    pub(crate) fn meets(&self, condition: &Condition) -> Result<bool, GaveUp> {
        self.holds(condition, None)
    }

    fn holds(
        &self,
        condition: &Condition,
        current_line: CurrentLine<'_, 'a>,
    ) -> Result<bool, GaveUp> {
        let Self { context, hit, .. } = *self;
        let url = || current_line.map(|line| &*line.text).or_else(|| hit.url(context));
        let address = || Address::parse(url()?, Some("http"));
        Ok(match condition {
            Condition::Shared(inner) if current_line.is_some() => {
                self.holds(inner, current_line)?
            }
            Condition::Shared(inner) => self.holds_cached(inner)?,
            Condition::All(inner) => {
                !try_any(inner, |child| Ok(!self.holds(child, current_line)?))?
            }
            Condition::Any(inner) => try_any(inner, |child| self.holds(child, current_line))?,
            Condition::Not(inner) => !self.holds(inner, current_line)?,
            Condition::BuiltIn(built_in) => (built_in.holds)(hit, context),
            Condition::When(when) => admits_hit(when, context, hit),
            Condition::Reach(wanted) if *wanted == [Reach::Apart] => {
                hit.file.is_some_and(|file| context.subject.lies_apart(file))
            }
            Condition::Reach(wanted) => {
                hit.file.is_some_and(|file| wanted.contains(&context.subject.reach(file)))
            }
            Condition::Terms { of, anchor, lists } => {
                let part = self.read(of, current_line)?;
                try_any(lists, |&list| {
                    Ok(anchor.holds(part.folded(), &part.find(list, self.lexicon)?))
                })?
            }
            Condition::Matches(of, pattern) => {
                pattern.is_found_in(&self.read(of, current_line)?.text)?
            }
            Condition::AtMost(of, words) => {
                word_count(&self.read(of, current_line)?.text) <= *words
            }
            Condition::SomeLine(of, inner) => {
                let part = self.read(of, current_line)?;
                if part.text.contains('\n') {
                    try_any(part.text.lines(), |line| {
                        self.holds(inner, Some(&PartText::new(line.to_owned(), part.is_folded)))
                    })?
                } else {
                    !part.text.is_empty() && self.holds(inner, Some(&part))?
                }
            }
            Condition::Host(kinds) => {
                kinds.contains(&address().map_or(HostKind::Unknown, |address| address.kind))
            }
            Condition::HostIn(list, knowledge) => {
                knowledge.host_is_in(list, address().as_ref()) == Some(true)
            }
            Condition::Official(knowledge) => url().is_some_and(|url| knowledge.is_official(url)),
        })
    }

    fn holds_cached(&self, condition: &Arc<Condition>) -> Result<bool, GaveUp> {
        if let Some(&answer) = self.condition_cache.borrow().get(&Arc::as_ptr(condition)) {
            return Ok(answer);
        }
        let answer = self.holds(condition, None)?;
        self.condition_cache.borrow_mut().insert(Arc::as_ptr(condition), answer);
        Ok(answer)
    }

    fn read(
        &self,
        part_ref: &PartRef,
        current_line: CurrentLine<'_, 'a>,
    ) -> Result<Rc<PartText<'a>>, GaveUp> {
        match part_ref {
            PartRef::CurrentLine => Ok(current_line.cloned().unwrap_or_default()),
            PartRef::BuiltIn(part) => {
                let read = || PartText::new(part.of(self.context, self.hit), part.is_folded());
                Ok(self.parts[*part as usize].get_or_init(read).clone())
            }
            PartRef::Derived(derived) => {
                if let Some(known) = self.derived.borrow().get(&Arc::as_ptr(derived)) {
                    return Ok(known.clone());
                }
                let part = self.cut(derived, self.join(derived)?)?;
                self.derived.borrow_mut().insert(Arc::as_ptr(derived), part.clone());
                Ok(part)
            }
        }
    }

    /// The text that a derived part starts from: its source parts, each on a line of its own.
    fn join(&self, derived: &DerivedPart) -> Result<Rc<PartText<'a>>, GaveUp> {
        let sources = match &derived.unless {
            Some((condition, otherwise)) if !self.meets(condition)? => otherwise,
            _ => &derived.of,
        };
        if let [only] = &sources[..] {
            return self.read(only, None);
        }
        let parts = sources
            .iter()
            .map(|part_ref| self.read(part_ref, None))
            .collect::<Result<Vec<_>, _>>()?;
        let mut text = parts.iter().map(|part| &*part.text).collect::<Vec<_>>().join("\n");
        text.truncate(text.floor_char_boundary(MAX_DERIVED_BYTES));
        Ok(PartText::new(text, parts.iter().all(|part| part.is_folded)))
    }

    /// Applies the cuts of a derived part, in the order of its keys.
    fn cut(
        &self,
        derived: &DerivedPart,
        mut part: Rc<PartText<'a>>,
    ) -> Result<Rc<PartText<'a>>, GaveUp> {
        if let Some(list) = derived.after_last
            && let Some(end) = part.find(list, self.lexicon)?.iter().map(|term| term.end).max()
        {
            part = part.folded_slice(end..usize::MAX);
        }
        if let Some(list) = derived.before_first
            && let Some(term) = part.find(list, self.lexicon)?.first()
        {
            part = part.folded_slice(0..term.start);
        }
        if let Some(take) = derived.take {
            part = part.folded_slice(take.span_in(part.folded()));
        }
        if let Some(pattern) = &derived.extract {
            let mut found = Vec::new();
            pattern.search(&part.text, |result| {
                found.push(result.map(|matched| &part.text[matched.focus]))
            });
            let text = found.into_iter().collect::<Result<Vec<_>, _>>()?.join("\n");
            part = PartText::new(text, part.is_folded);
        }
        Ok(part)
    }
}

impl Take {
    fn span_in(self, folded: &str) -> Span {
        let end = folded.len();
        let breaks = |least| breaks_in(folded, 0..end, least);
        match self {
            Self::FirstClause => {
                0..breaks(Break::Clause).next().map_or(end, |boundary| boundary.start)
            }
            Self::LastClause => {
                breaks(Break::Clause).next_back().map_or(0, |boundary| boundary.end)..end
            }
            Self::FirstTwoSentences => {
                0..breaks(Break::Sentence).nth(1).map_or(end, |boundary| boundary.end)
            }
            Self::LastSentence => {
                breaks(Break::Sentence).next_back().map_or(0, |boundary| boundary.end)..end
            }
        }
    }
}

/// Whether the hit meets `when`. A hit that is in no file passes only if `when` names no files.
fn admits_hit(when: &When, context: &ScanContext, hit: &Hit) -> bool {
    when.admits_package(&context.subject)
        && when.admits_payload(hit.encoding())
        && match hit.file {
            Some(file) => when.admits_document(&context.subject, file),
            None => !when.names_files(),
        }
}

/// [`Iterator::any`] with a test that can fail.
fn try_any<T>(
    items: impl IntoIterator<Item = T>,
    mut test: impl FnMut(T) -> Result<bool, GaveUp>,
) -> Result<bool, GaveUp> {
    for item in items {
        if test(item)? {
            return Ok(true);
        }
    }
    Ok(false)
}
