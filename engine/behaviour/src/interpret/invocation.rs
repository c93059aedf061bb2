//! The arguments of one call or command, as models select them.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::value::{Shape, Value};
use crate::Site;
use crate::model::{Argument, Group, Model};

#[derive(Debug, Clone)]
pub(super) struct Invocation {
    pub(super) site: Site,
    pub(super) receiver: Value,
    pub(super) operands: Vec<Value>,
    /// Keywords and options. An option without a value has an unknown one.
    pub(super) named: Vec<(SmolStr, Value)>,
    pub(super) piped: Value,
}

pub(super) type Selection<'a> = SmallVec<[&'a Value; 4]>;

impl Invocation {
    pub(super) fn new(site: Site) -> Self {
        Self {
            site,
            receiver: Value::default(),
            operands: Vec::new(),
            named: Vec::new(),
            piped: Value::default(),
        }
    }

    /// Sorts a command's words into options and operands. For a command that wraps another, every
    /// word from the first operand on is an operand.
    pub(super) fn of_command(site: Site, words: &[Value], models: &[&Model]) -> Self {
        let syntax =
            Syntax { models, has_word_options: models.iter().any(|model| model.word_options) };
        let wraps = models.iter().any(|model| model.wraps.is_some());
        let mut this = Self::new(site);
        let mut words = words.iter();
        while let Some(word) = words.next() {
            match word.texts().next().filter(|text| syntax.is_option(text)) {
                Some("--") => this.operands.extend(words.by_ref().cloned()),
                Some(option) => this.add_option(option, word, &syntax, &mut words),
                // PowerShell's `@table` gives each of its entries as an option.
                None if let (Some(Shape::Record(table)), true) =
                    (word.shapes.first(), syntax.has_word_options) =>
                {
                    let option = |(key, value): &(SmolStr, Value)| {
                        (format!("-{}", key.to_lowercase()).into(), value.clone())
                    };
                    this.named.extend(table.entries.iter().map(option));
                }
                None if wraps => {
                    this.operands.extend([word].into_iter().chain(words.by_ref()).cloned())
                }
                None => this.operands.push(word.clone()),
            }
        }
        this
    }

    fn add_option<'a>(
        &mut self,
        option: &str,
        word: &Value,
        syntax: &Syntax<'_>,
        rest: &mut impl Iterator<Item = &'a Value>,
    ) {
        let attached = |text: &str| Value::text(text).with_taints(&word.taints);
        if option.starts_with("--") || syntax.has_word_options {
            let (name, value) = option
                .split_once('=')
                .map_or((option, None), |(name, value)| (name, Some(attached(value))));
            let name = name.to_ascii_lowercase();
            let value =
                value.or_else(|| syntax.takes_value(&name).then(|| rest.next().cloned())?);
            return self.named.push((name.into(), value.unwrap_or_default()));
        }
        // `-sSLo file` is four options, and `-ofile` one.
        for (at, letter) in option.char_indices().skip(1).take(MOST_LETTERS) {
            let name = smol_str::format_smolstr!("-{letter}");
            if syntax.takes_value(&name) {
                let tail = &option[at + letter.len_utf8()..];
                let value =
                    if tail.is_empty() { rest.next().cloned() } else { Some(attached(tail)) };
                return self.named.push((name, value.unwrap_or_default()));
            }
            self.named.push((name, Value::default()));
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
        self.operands.iter().chain(self.named.iter().map(|(_, value)| value))
    }

    /// Keywords, options, and the keys of objects of options.
    fn values_named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Value> {
        let shapes = self.operands.iter().flat_map(|operand| &operand.shapes);
        let records = shapes.filter_map(|shape| {
            if let Shape::Record(items) = shape { Some(&items.entries) } else { None }
        });
        self.named
            .iter()
            .chain(records.flatten())
            .filter(move |(key, _)| key == name)
            .map(|(_, value)| value)
    }

    /// Whether a model's `when` and `unless` hold.
    pub(super) fn meets(&self, model: &Model) -> bool {
        let has = |word: &String| {
            self.values_named(word).next().is_some()
                || self
                    .arguments()
                    .flat_map(Value::texts)
                    .any(|text| text.eq_ignore_ascii_case(word))
        };
        (model.when.is_empty() || model.when.iter().any(has)) && !model.unless.iter().any(has)
    }
}

/// The most options that are read from one cluster such as `-abc`.
const MOST_LETTERS: usize = 16;

/// How a command takes its options.
struct Syntax<'a> {
    models: &'a [&'a Model],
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
        self.models.iter().any(|model| {
            model.options.iter().any(|known| known == option)
                || model
                    .arguments()
                    .any(|argument| matches!(argument, Argument::Named(name) if name == option))
        })
    }
}
