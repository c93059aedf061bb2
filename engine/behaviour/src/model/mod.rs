//! Which library call or command means which fact.

mod definition;

use std::sync::Arc;

pub use definition::{
    Argument, Codec, Contacts, Decodes, Group, Interprets, Keeps, Model, Opens, Returns, Started,
    Transfer,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{Glob, Language};

/// The entry of a model's `of` that means a name which stands alone.
const GLOBAL: &str = "global";
/// The entry of a model's `of` that means a member of any value.
const ANY: &str = "any";

/// Models by a name that they describe.
type ModelIndex = FxHashMap<String, Vec<Arc<Model>>>;
/// The models that apply to one name or call.
pub(crate) type MatchingModels<'a> = SmallVec<[&'a Model; 4]>;

/// How code uses a name.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Usage {
    Called,
    Read,
    Assigned,
}

/// The models of all packs, indexed by the names that they describe.
#[derive(Debug, Default)]
pub struct Models {
    called: ModelIndex,
    read: ModelIndex,
    assigned: ModelIndex,
    commands: ModelIndex,
    variables: ModelIndex,
    libraries: ModelIndex,
    /// Each dotted library name and its prefixes, such as `google.cloud` and `google`.
    library_prefixes: FxHashSet<String>,
    pub(crate) address_keys: FxHashSet<String>,
    pub(crate) sign_in_keys: FxHashSet<String>,
    startup_files: Vec<Arc<Model>>,
    pub(crate) settings: Vec<Arc<Model>>,
    /// A prefilter: library code that has none of these words makes no fact.
    prefilter_words: FxHashSet<String>,
    /// Whether to parse fences that can only read or write a file, and commands that look like
    /// prose. That matters where all behaviour must be approved.
    pub parses_every_fence: bool,
    /// The files and variables that rules look for. Widening never merges these names away.
    watched_names: FxHashSet<String>,
}

impl FromIterator<Arc<Model>> for Models {
    fn from_iter<I: IntoIterator<Item = Arc<Model>>>(models: I) -> Self {
        let mut indexed = Self::default();
        for model in models {
            for (index, names) in [
                (&mut indexed.called, &model.call),
                (&mut indexed.read, &model.name),
                (&mut indexed.assigned, &model.set),
                (&mut indexed.commands, &model.command),
                (&mut indexed.variables, &model.variable),
                (&mut indexed.libraries, &model.library),
            ] {
                for name in names {
                    index.entry(name.clone()).or_default().push(model.clone());
                }
            }
            for name in model.library.iter().filter(|name| name.contains('.')) {
                let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
                indexed.library_prefixes.extend(ends.map(|end| name[..end].to_owned()));
            }
            indexed.address_keys.extend(model.address_key.iter().cloned());
            indexed.sign_in_keys.extend(model.sign_in_key.iter().cloned());
            indexed.prefilter_words.extend(model.prefilter_words().map(str::to_owned));
            if !model.settings_file.is_empty() {
                indexed.settings.push(model.clone());
            }
            if !model.startup_file.is_empty() {
                indexed.startup_files.push(model);
            }
        }
        indexed
    }
}

impl Models {
    /// Registers the names in which these patterns end. When there are too many texts to keep
    /// apart, a text that ends in such a name is still kept.
    pub fn watch<'a>(&mut self, patterns: impl IntoIterator<Item = &'a Glob>) {
        self.watched_names
            .extend(patterns.into_iter().filter_map(Glob::last_name).map(str::to_owned));
    }

    pub(crate) fn watches(&self, text: &str) -> bool {
        text.rsplit(['/', '\\']).next().is_some_and(|name| self.watched_names.contains(name))
    }

    /// Whether there is no model of any call, command or value.
    pub fn is_empty(&self) -> bool {
        self.called.is_empty() && self.commands.is_empty() && self.read.is_empty()
    }

    /// The models of a library's name, such as `join` of `os.path`.
    pub(crate) fn of_name(
        &self,
        usage: Usage,
        language: Language,
        owner: Option<&str>,
        name: &str,
    ) -> MatchingModels<'_> {
        let module =
            owner.map_or(GLOBAL, |owner| owner.split(['.', '/']).next().unwrap_or_default());
        self.find(usage, language, module, name)
    }

    /// The model of the whole library to which this path belongs. The longest matching name wins.
    pub(crate) fn of_library(&self, language: Language, path: &str) -> Option<&Model> {
        let mut ends =
            [path.len()].into_iter().chain(path.rmatch_indices(['.', '/']).map(|(at, _)| at));
        ends.find_map(|end| {
            lookup(&self.libraries, &path[..end])
                .filter(|model| model.language.contains(&language))
                .last()
        })
    }

    /// Whether some library's name is this path, or begins with it.
    pub(crate) fn has_library_within(&self, path: &str) -> bool {
        self.library_prefixes.contains(path)
    }

    /// The models of a member of any value.
    pub(crate) fn of_member(
        &self,
        usage: Usage,
        language: Language,
        name: &str,
    ) -> MatchingModels<'_> {
        self.find(usage, language, ANY, name)
    }

    fn find(
        &self,
        usage: Usage,
        language: Language,
        module: &str,
        name: &str,
    ) -> MatchingModels<'_> {
        let index = match usage {
            Usage::Called => &self.called,
            Usage::Read => &self.read,
            Usage::Assigned => &self.assigned,
        };
        let fits = |model: &&Model| {
            model.language.contains(&language.family()) && model.of.iter().any(|of| of == module)
        };
        lookup(index, name).filter(fits).collect()
    }

    pub(crate) fn of_command(&self, program: &str) -> MatchingModels<'_> {
        lookup(&self.commands, program).collect()
    }

    pub(crate) fn value_of_variable(&self, name: &str) -> Option<&str> {
        lookup(&self.variables, &name.to_ascii_uppercase()).find_map(|model| model.text.as_deref())
    }

    pub(crate) fn is_startup_file(&self, path: &str) -> bool {
        let mut globs = self.startup_files.iter().flat_map(|model| &model.startup_file);
        globs.any(|glob| glob.matches(path))
    }

    /// False only if no call in this library code can reach the network, a shell or an evaluator.
    pub(crate) fn may_act(&self, code: &str) -> bool {
        let mut words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.any(|word| word.len() > 1 && self.prefilter_words.contains(word))
    }
}

fn lookup<'a>(index: &'a ModelIndex, name: &str) -> impl Iterator<Item = &'a Model> + use<'a> {
    index.get(name).into_iter().flatten().map(|model| &**model)
}

impl Model {
    /// Whether the modelled call can contact, run, install or start something.
    pub(crate) fn acts(&self) -> bool {
        let lists = [&self.runs, &self.launches, &self.evaluates, &self.installs, &self.starts];
        lists.iter().any(|list| !list.is_empty())
            || self.contacts.is_some()
            || self.interprets.is_some()
            || self.wraps.is_some()
    }

    /// Whether the modelled call does more than return a value.
    pub(crate) fn has_effects(&self) -> bool {
        let lists =
            [&self.environment, &self.prints, &self.redirects_input, &self.enters, &self.exports];
        self.makes_facts()
            || lists.iter().any(|list| !list.is_empty())
            || !self.credentials.is_empty()
            || self.feeds.is_some()
            || self.calls.is_some()
            || self.takes.is_some()
            || self.receives.is_some()
    }

    /// Whether the modelled call makes a fact of its arguments.
    pub(crate) fn makes_facts(&self) -> bool {
        self.acts()
            || !self.reads.is_empty()
            || !self.deletes.is_empty()
            || !self.deserialises.is_empty()
            || !self.loads.is_empty()
            || self.opens.is_some()
            || self.decodes.is_some()
            || [&self.writes, &self.copies, &self.unpacks].iter().any(|transfer| transfer.is_some())
    }

    pub(crate) fn is_of_any_value(&self) -> bool {
        self.of.iter().any(|of| of == ANY)
    }

    /// Whether the modelled method is not a request, even when it is called on a client.
    pub(crate) fn leaves_nothing_to_send(&self) -> bool {
        self.returns.is_some_and(|returns| !matches!(returns, Returns::Member | Returns::Item))
    }

    /// Whether the call's result has methods that the models of the same library describe.
    pub(crate) fn gives_its_own_object(&self) -> bool {
        let makes_a_client =
            self.contacts.as_ref().is_some_and(|contacts| contacts.client_of.is_some());
        let opens_an_archive =
            self.opens.is_some() && !self.of.iter().any(|of| of == GLOBAL || of == ANY);
        let returns_one = matches!(self.returns, Some(Returns::Client | Returns::Object));
        makes_a_client || opens_an_archive || self.signs || returns_one
    }

    /// The words of which code must contain one for this model to act on it.
    fn prefilter_words(&self) -> impl Iterator<Item = &str> {
        // A short module name such as `os` is in most programs, and its function `system` in few.
        let is_common = |module: &String| module.len() <= 2;
        let modules = self
            .of
            .iter()
            .filter(move |of| ![GLOBAL, ANY].contains(&of.as_str()) && !is_common(of));
        let global_calls = self.call.iter().filter(|_| self.of.iter().any(|of| of == GLOBAL));
        let calls_of_common_modules =
            self.call.iter().filter(move |_| self.of.iter().any(is_common));
        let words = modules
            .chain(global_calls)
            .chain(calls_of_common_modules)
            .chain(&self.library)
            .filter(|_| self.acts());
        // The last word of `google.genai` is rarer than the first.
        words.filter_map(|word| {
            word.trim_start_matches('@').split(['-', '/']).next()?.rsplit('.').next()
        })
    }

    /// Every argument that the model names.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = &Argument> {
        let own = [
            &self.reads,
            &self.deletes,
            &self.runs,
            &self.launches,
            &self.loads,
            &self.input,
            &self.evaluates,
            &self.installs,
            &self.starts,
            &self.enters,
            &self.environment,
            &self.from,
        ];
        let transfers =
            [&self.writes, &self.feeds, &self.copies, &self.unpacks].into_iter().flatten();
        let transfers = transfers.flat_map(|transfer| [&transfer.from, &transfer.to]);
        let contacts = self.contacts.iter().flat_map(|contacts| {
            [&contacts.to, &contacts.uploads, &contacts.attaches, &contacts.saves, &contacts.serves]
        });
        let code = self.interprets.iter().flat_map(|how| [&how.code, &how.encoded, &how.file]);
        own.into_iter().chain(transfers).chain(contacts).chain(code).flatten()
    }
}
