//! The arguments of one call or command, as models select them.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::heap::Place;
use super::value::Value;
use crate::model::{Argument, Group, Model};
use crate::{Models, Site};

#[derive(Debug, Clone)]
pub(super) struct Invocation {
    pub(super) site: Site,
    pub(super) place: Place,
    /// Of the method or the program.
    pub(super) name: SmolStr,
    pub(super) receiver: Value,
    pub(super) operands: Vec<Value>,
    /// Keywords and options. An option without a value has an unknown one.
    pub(super) named: Vec<(SmolStr, Value)>,
    /// The fields of the records among the operands, once they were looked for.
    pub(super) options: Vec<(SmolStr, Value)>,
    /// What any further parameter may be given.
    pub(super) rest: Value,
    pub(super) piped: Value,
    /// Its result is not used.
    pub(super) is_a_statement: bool,
    /// A library makes it, of a function that it was given.
    pub(super) is_a_callback: bool,
}

pub(super) type Selection<'a> = SmallVec<[&'a Value; 4]>;

impl Invocation {
    pub(super) fn new(site: Site, place: Place) -> Self {
        Self {
            site,
            place,
            name: SmolStr::default(),
            receiver: Value::default(),
            operands: Vec::new(),
            named: Vec::new(),
            options: Vec::new(),
            rest: Value::default(),
            piped: Value::default(),
            is_a_statement: false,
            is_a_callback: false,
        }
    }

    /// Another call at the same site, as yet without arguments.
    pub(super) fn beside(&self, place: Place) -> Self {
        Self::new(self.site.clone(), place)
    }

    /// Sorts a command's words into options and operands. For a command that wraps another or runs a
    /// script, every word from the first operand on is an operand.
    pub(super) fn take_words(&mut self, words: &[Value], models: &[&Model], all: &Models) {
        let syntax =
            Syntax { models, all, has_word_options: models.iter().any(|model| model.word_options) };
        let hands_on = |model: &&Model| {
            model.wraps.is_some() || model.interprets.is_some() && !model.word_options
        };
        // Only `uv run` wraps a command, and only `python` without `-m` runs a script.
        let first = words.first().and_then(Value::only_text).unwrap_or_default();
        let fits = |model: &&&Model| {
            (model.when.is_empty() || model.when.iter().any(|it| it == first))
                && !model.unless.iter().any(|it| it == first)
        };
        let handing_on = models.iter().filter(fits).find(|model| hands_on(model));
        let hands_on = handing_on.is_some();
        let is_a_subcommand = |word: &Value| {
            handing_on.is_some_and(|model| !model.when.is_empty())
                && word.only_text() == Some(first)
        };
        let mut words = words.iter();
        while let Some(word) = words.next() {
            match word.texts().next().filter(|text| syntax.is_option(text)) {
                Some("--") => self.operands.extend(words.by_ref().cloned()),
                Some(option) => self.add_option(option, word, &syntax, &mut words),
                None if hands_on && !(self.operands.is_empty() && is_a_subcommand(word)) => {
                    self.operands.extend([word].into_iter().chain(words.by_ref()).cloned())
                }
                None => self.operands.push(word.clone()),
            }
        }
    }

    fn add_option<'a>(
        &mut self,
        option: &str,
        word: &Value,
        syntax: &Syntax<'_>,
        rest: &mut impl Iterator<Item = &'a Value>,
    ) {
        let attached =
            |from: usize| word.map_texts(|text| text.get(from..).unwrap_or_default().to_owned());
        if option.starts_with("--") || syntax.has_word_options {
            let (name, value) = option
                .split_once('=')
                .map_or((option, None), |(name, _)| (name, Some(attached(name.len() + 1))));
            let name = name.to_ascii_lowercase();
            // As in `--arg NAME VALUE`.
            if syntax.models.iter().any(|model| model.pair_options.contains(&name)) {
                rest.next();
                return self.named.push((name.into(), rest.next().cloned().unwrap_or_default()));
            }
            let value =
                value.or_else(|| syntax.takes_value(&name).then(|| rest.next().cloned())?);
            return self.named.push((name.into(), value.unwrap_or_else(|| word.only(|_| false))));
        }
        // `-sSLo file` is four options, and `-ofile` one.
        let first = self.named.len();
        for (at, letter) in option.char_indices().skip(1) {
            let name = smol_str::format_smolstr!("-{letter}");
            let end = at + letter.len_utf8();
            if syntax.takes_value(&name) {
                let value =
                    if end == option.len() { rest.next().cloned() } else { Some(attached(end)) };
                return self.named.push((name, value.unwrap_or_default()));
            } else if letter.is_ascii()
                && self.named[first..].iter().all(|(known, _)| *known != name)
            {
                self.named.push((name, word.only(|_| false)));
            }
        }
    }

    pub(super) fn select(&self, arguments: &[Argument]) -> Selection<'_> {
        let mut selected = Selection::new();
        let operands = &self.operands[..];
        for argument in arguments {
            match argument {
                Argument::Position(index) => selected.extend(operands.get(*index)),
                Argument::Named(name) => selected.extend(self.values_named(name)),
                Argument::Group(Group::All) => selected.extend(self.arguments()),
                Argument::Group(Group::Operands) => selected.extend(operands),
                Argument::Group(Group::Rest) => selected.extend(operands.iter().skip(1)),
                Argument::Group(Group::Leading) => {
                    selected.extend(&operands[..operands.len().saturating_sub(1)])
                }
                Argument::Group(Group::Last) => selected.extend(operands.last()),
                Argument::Group(Group::Receiver) => selected.push(&self.receiver),
                Argument::Group(Group::Piped) => selected.push(&self.piped),
            }
        }
        selected
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = &Value> {
        let rest = Some(&self.rest).filter(|rest| !rest.is_nothing());
        self.operands.iter().chain(self.named.iter().map(|(_, value)| value)).chain(rest)
    }

    /// Keywords, options, and the keys of objects of options.
    pub(super) fn keywords(&self) -> impl Iterator<Item = &(SmolStr, Value)> {
        self.named.iter().chain(&self.options)
    }

    pub(super) fn values_named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Value> {
        self.keywords().filter(move |(key, _)| key == name).map(|(_, value)| value)
    }

    /// Whether a model's `when` may hold, and its `unless` may not.
    pub(super) fn meets(&self, model: &Model) -> bool {
        let is_named = |word: &String| self.values_named(word).next().is_some();
        let may_be = |word: &String| {
            let mut texts = self.arguments().flat_map(Value::texts);
            is_named(word) || texts.any(|text| text.eq_ignore_ascii_case(word))
        };
        let surely_is = |word: &String| {
            let mut texts = self.arguments().filter_map(Value::only_text);
            is_named(word) || texts.any(|text| text.eq_ignore_ascii_case(word))
        };
        self.operands.len() >= model.needs
            && (model.when.is_empty() || model.when.iter().any(may_be))
            && !model.unless.iter().any(surely_is)
    }
}

/// How a command takes its options.
struct Syntax<'a> {
    models: &'a [&'a Model],
    all: &'a Models,
    has_word_options: bool,
}

impl Syntax<'_> {
    /// Windows programs have options such as `/c`, which are told from paths by being known.
    fn is_option(&self, word: &str) -> bool {
        let is_known = || {
            let word = word.to_ascii_lowercase();
            self.takes_value(&word) || self.models.iter().any(|model| model.when.contains(&word))
        };
        word.len() > 1
            && (word.starts_with('-')
                || word.starts_with('/') && self.has_word_options && is_known())
    }

    fn takes_value(&self, option: &str) -> bool {
        self.all.address_keys.contains(option)
            || self.all.sign_in_keys.contains(option)
            || self.models.iter().any(|model| {
                model.options.iter().any(|known| known == option)
                    || model
                        .arguments()
                        .any(|argument| matches!(argument, Argument::Named(name) if name == option))
            })
    }
}
