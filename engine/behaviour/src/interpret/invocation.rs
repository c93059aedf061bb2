//! The arguments of one call or command, as models select them.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::heap::ProgramPoint;
use super::value::Value;
use crate::model::{Argument, Group, MatchingModels, Model};
use crate::{Models, Site};

/// No wrapper has more operands of its own. Looking for its command among any number of them would
/// take quadratic time.
const MOST_OWN_OPERANDS: usize = 16;

/// The evaluated arguments of one call or command.
#[derive(Debug, Clone)]
pub(super) struct Invocation {
    pub(super) site: Site,
    pub(super) point: ProgramPoint,
    /// The name of the method or the program.
    pub(super) name: SmolStr,
    pub(super) receiver: Value,
    pub(super) operands: Vec<Value>,
    /// Keywords and options. An option without a value has an unknown one.
    pub(super) named: Vec<(SmolStr, Value)>,
    /// The fields of the records among the operands, once `find_options` has collected them.
    pub(super) options: Vec<(SmolStr, Value)>,
    /// What any further parameter may be given.
    pub(super) rest: Value,
    /// A command's standard input.
    pub(super) piped: Value,
    /// Whether the call's result is unused.
    pub(super) is_a_statement: bool,
    /// Whether a library makes the call, to a function that it was given.
    pub(super) is_a_callback: bool,
}

/// The arguments that a model selects.
pub(super) type Selection<'a> = SmallVec<[&'a Value; 4]>;

impl Invocation {
    pub(super) fn new(site: Site, point: ProgramPoint) -> Self {
        Self {
            site,
            point,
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
    pub(super) fn at_same_site(&self, point: ProgramPoint) -> Self {
        Self::new(self.site.clone(), point)
    }

    /// Sorts a command's words into options and operands. For a command that wraps another or runs
    /// a script, every word from the first operand on is an operand.
    pub(super) fn take_words(&mut self, words: &[Value], models: &[&Model], all_models: &Models) {
        let syntax = OptionSyntax {
            models,
            all_models,
            has_word_options: models.iter().any(|model| model.word_options),
        };
        let passes_words_on = |model: &Model| {
            model.wraps.is_some() || model.interprets.is_some() && !model.word_options
        };
        // `python -m` runs no script.
        let first = words.first().and_then(Value::only_text).unwrap_or_default();
        let wrappers: MatchingModels<'_> = models
            .iter()
            .copied()
            .filter(|model| {
                passes_words_on(model) && !model.unless.iter().any(|word| word == first)
            })
            .collect();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let taken = self.operands.len();
            let starts_the_command = |model: &&Model| {
                taken <= MOST_OWN_OPERANDS && self.operands_before_command(model) == Some(taken)
            };
            match word.texts().next().filter(|text| syntax.is_option(text)) {
                Some("--") => self.operands.extend(words.by_ref().cloned()),
                Some(option) => self.add_option(option, word, &syntax, &mut words),
                None if wrappers.iter().any(starts_the_command) => {
                    self.operands.extend([word].into_iter().chain(words.by_ref()).cloned())
                }
                None => self.operands.push(word.clone()),
            }
        }
    }

    /// How many operands are a wrapper's own, such as `run` of `uv run`, or the duration of
    /// `timeout`. Returns `None` if the model needs a subcommand or an option that is not there.
    pub(super) fn operands_before_command(&self, model: &Model) -> Option<usize> {
        let own = model.wraps.unwrap_or(0);
        let is_an_option = |word: &String| self.values_named(word).next().is_some();
        if model.when.is_empty() || model.when.iter().any(is_an_option) {
            return Some(own);
        }
        let is_the_subcommand = |operand: &Value| {
            operand.texts().any(|text| model.when.iter().any(|word| word == text))
        };
        Some(self.operands.iter().position(is_the_subcommand)? + 1 + own)
    }

    fn add_option<'a>(
        &mut self,
        option: &str,
        word: &Value,
        syntax: &OptionSyntax<'_>,
        rest: &mut impl Iterator<Item = &'a Value>,
    ) {
        let attached =
            |from: usize| word.map_texts(|text| text.get(from..).unwrap_or_default().to_owned());
        if option.starts_with("--") || syntax.has_word_options {
            let name = syntax.name_of(option);
            let value = (name.len() < option.len()).then(|| attached(name.len() + 1));
            let name = name.to_ascii_lowercase();
            // Some options take two words, as in `--arg NAME VALUE`.
            if syntax.models.iter().any(|model| model.pair_options.contains(&name)) {
                rest.next();
                self.named.push((name.into(), rest.next().cloned().unwrap_or_default()));
                return;
            }
            let value = match value {
                None if syntax.takes_value(&name) => rest.next().cloned(),
                value => value,
            };
            self.named.push((name.into(), value.unwrap_or_else(|| word.filter_shapes(|_| false))));
            return;
        }
        // `-sSLo file` is four options, and `-ofile` one.
        let first = self.named.len();
        for (at, letter) in option.char_indices().skip(1) {
            let name = smol_str::format_smolstr!("-{letter}");
            let end = at + letter.len_utf8();
            if syntax.takes_value(&name) {
                let value =
                    if end == option.len() { rest.next().cloned() } else { Some(attached(end)) };
                self.named.push((name, value.unwrap_or_default()));
                return;
            }
            if letter.is_ascii() && self.named[first..].iter().all(|(known, _)| *known != name) {
                self.named.push((name, word.filter_shapes(|_| false)));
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
                Argument::Group(Group::AfterSecond) => selected.extend(operands.iter().skip(2)),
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
struct OptionSyntax<'a> {
    models: &'a [&'a Model],
    all_models: &'a Models,
    has_word_options: bool,
}

impl OptionSyntax<'_> {
    /// Whether the word is an option. Windows programs have options such as `/c`, which differ from
    /// paths only in that a model names them.
    fn is_option(&self, word: &str) -> bool {
        let is_known = || {
            let word = self.name_of(word).to_ascii_lowercase();
            self.takes_value(&word) || self.models.iter().any(|model| model.when.contains(&word))
        };
        word.len() > 1
            && (word.starts_with('-')
                || word.starts_with('/') && self.has_word_options && is_known())
    }

    /// An option without the value that is attached to it. Windows programs and cmdlets also take a
    /// value after a colon, as in `/i:URL`.
    fn name_of<'a>(&self, option: &'a str) -> &'a str {
        let is_a_separator = |c: char| c == '=' || c == ':' && self.has_word_options;
        option.split_once(is_a_separator).map_or(option, |(name, _)| name)
    }

    fn takes_value(&self, option: &str) -> bool {
        self.all_models.address_keys.contains(option)
            || self.all_models.sign_in_keys.contains(option)
            || self.models.iter().any(|model| {
                model.options.iter().any(|known| known == option)
                    || model
                        .arguments()
                        .any(|argument| matches!(argument, Argument::Named(name) if name == option))
            })
    }
}
