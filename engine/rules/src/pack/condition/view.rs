//! One hit as its checks see it. A dozen checks ask about the same few texts, so each is cut out, folded and
//! looked up only once.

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

use super::{Condition, Derived, Stretch, Take};
use crate::hit::{Hit, Part, ScanContext};

/// Parts that each join another twice would double it.
const LONGEST_DERIVED: usize = 8_192;

pub struct View<'a> {
    pub(crate) context: &'a Arc<ScanContext>,
    pub(crate) hit: &'a Hit,
    lexicon: &'a Lexicon,
    parts: [OnceCell<Rc<Reading<'a>>>; Part::COUNT],
    derived: RefCell<FxHashMap<*const Derived, Rc<Reading<'a>>>>,
    answers: RefCell<FxHashMap<*const Condition, bool>>,
}

/// The text of a part.
#[derive(Default)]
struct Reading<'a> {
    text: Cow<'a, str>,
    is_folded: bool,
    folded: OnceCell<String>,
    words: OnceCell<Words<'a>>,
}

impl<'a> Reading<'a> {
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

    fn folded_part(&self, span: Span) -> Rc<Self> {
        Self::new(slice(self.folded(), span).to_owned(), true)
    }
}

/// What `it` names, inside an `is`.
type It<'r, 'a> = Option<&'r Rc<Reading<'a>>>;

impl<'a> View<'a> {
    pub fn new(context: &'a Arc<ScanContext>, hit: &'a Hit, lexicon: &'a Lexicon) -> Self {
        Self {
            context,
            hit,
            lexicon,
            parts: Default::default(),
            derived: RefCell::default(),
            answers: RefCell::default(),
        }
    }

    pub(crate) fn meets(&self, condition: &Condition) -> Result<bool, GaveUp> {
        self.holds(condition, None)
    }

    fn holds(&self, condition: &Condition, it: It<'_, 'a>) -> Result<bool, GaveUp> {
        let Self { context, hit, .. } = *self;
        let url = || it.map(|line| &*line.text).or_else(|| hit.url(context));
        let address = || Address::parse(url()?, Some("http"));
        Ok(match condition {
            Condition::Shared(inner) if it.is_some() => self.holds(inner, it)?,
            Condition::Shared(inner) => self.once(inner)?,
            Condition::All(inner) => !any(inner, |one| Ok(!self.holds(one, it)?))?,
            Condition::Any(inner) => any(inner, |one| self.holds(one, it))?,
            Condition::Not(inner) => !self.holds(inner, it)?,
            Condition::Quality(quality) => (quality.holds)(hit, context),
            Condition::When(when) => when.admits_hit(context, hit),
            Condition::Reach(wanted) if *wanted == [Reach::Apart] => {
                hit.file.is_some_and(|file| context.subject.lies_apart(file))
            }
            Condition::Reach(wanted) => {
                hit.file.is_some_and(|file| wanted.contains(&context.subject.reach(file)))
            }
            Condition::Terms { of, place, lists } => {
                let part = self.read(of, it)?;
                any(lists, |&list| Ok(place.holds(part.folded(), &part.find(list, self.lexicon)?)))?
            }
            Condition::Matches(of, pattern) => pattern.is_found_in(&self.read(of, it)?.text)?,
            Condition::AtMost(of, words) => word_count(&self.read(of, it)?.text) <= *words,
            Condition::SomeLine(of, inner) => {
                let part = self.read(of, it)?;
                match part.text.contains('\n') {
                    true => any(part.text.lines(), |line| {
                        self.holds(inner, Some(&Reading::new(line.to_owned(), part.is_folded)))
                    })?,
                    false => !part.text.is_empty() && self.holds(inner, Some(&part))?,
                }
            }
            Condition::Host(kinds) => {
                kinds.contains(&address().map_or(HostKind::Unknown, |it| it.kind))
            }
            Condition::HostIn(list, known) => {
                known.host_is_in(list, address().as_ref()) == Some(true)
            }
            Condition::Official(known) => url().is_some_and(|url| known.is_official(url)),
        })
    }

    fn once(&self, condition: &Arc<Condition>) -> Result<bool, GaveUp> {
        if let Some(&answer) = self.answers.borrow().get(&Arc::as_ptr(condition)) {
            return Ok(answer);
        }
        let answer = self.holds(condition, None)?;
        self.answers.borrow_mut().insert(Arc::as_ptr(condition), answer);
        Ok(answer)
    }

    fn read(&self, stretch: &Stretch, it: It<'_, 'a>) -> Result<Rc<Reading<'a>>, GaveUp> {
        match stretch {
            Stretch::It => Ok(it.cloned().unwrap_or_default()),
            Stretch::Part(part) => {
                let read = || Reading::new(part.of(self.context, self.hit), part.is_folded());
                Ok(self.parts[*part as usize].get_or_init(read).clone())
            }
            Stretch::Derived(derived) => {
                if let Some(known) = self.derived.borrow().get(&Arc::as_ptr(derived)) {
                    return Ok(known.clone());
                }
                let part = self.cut(derived, self.join(derived)?)?;
                self.derived.borrow_mut().insert(Arc::as_ptr(derived), part.clone());
                Ok(part)
            }
        }
    }

    fn join(&self, derived: &Derived) -> Result<Rc<Reading<'a>>, GaveUp> {
        let stretches = match &derived.unless {
            Some((condition, otherwise)) if !self.meets(condition)? => otherwise,
            _ => &derived.of,
        };
        if let [only] = &stretches[..] {
            return self.read(only, None);
        }
        let parts = stretches
            .iter()
            .map(|stretch| self.read(stretch, None))
            .collect::<Result<Vec<_>, _>>()?;
        let mut text = Vec::from_iter(parts.iter().map(|part| &*part.text)).join("\n");
        text.truncate(text.floor_char_boundary(LONGEST_DERIVED));
        Ok(Reading::new(text, parts.iter().all(|part| part.is_folded)))
    }

    fn cut(&self, derived: &Derived, mut part: Rc<Reading<'a>>) -> Result<Rc<Reading<'a>>, GaveUp> {
        if let Some(list) = derived.after_last
            && let Some(end) = part.find(list, self.lexicon)?.iter().map(|term| term.end).max()
        {
            part = part.folded_part(end..usize::MAX);
        }
        if let Some(list) = derived.before_first
            && let Some(term) = part.find(list, self.lexicon)?.first()
        {
            part = part.folded_part(0..term.start);
        }
        if let Some(take) = derived.take {
            part = part.folded_part(take.span_in(part.folded()));
        }
        if let Some(pattern) = &derived.extract {
            let mut found = Vec::new();
            pattern.search(&part.text, |one| found.push(one.map(|one| &part.text[one.focus])));
            let text = found.into_iter().collect::<Result<Vec<_>, _>>()?.join("\n");
            part = Reading::new(text, part.is_folded);
        }
        Ok(part)
    }
}

impl Take {
    fn span_in(self, folded: &str) -> Span {
        let end = folded.len();
        let marks = |least| breaks_in(folded, 0..end, least);
        match self {
            Self::FirstClause => 0..marks(Break::Clause).next().map_or(end, |mark| mark.start),
            Self::LastClause => marks(Break::Clause).next_back().map_or(0, |mark| mark.end)..end,
            Self::FirstTwoSentences => {
                0..marks(Break::Sentence).nth(1).map_or(end, |mark| mark.end)
            }
            Self::LastSentence => {
                marks(Break::Sentence).next_back().map_or(0, |mark| mark.end)..end
            }
        }
    }
}

fn any<T>(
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
