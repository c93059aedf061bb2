//! Which library call or command means which fact.

mod definition;

use std::sync::Arc;

pub use definition::{
    Argument, Codec, Contacts, Decodes, Group, Interprets, Keeps, Model, Opens, Returns, Transfer,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Language;

/// In `of`: a name that stands alone.
const GLOBAL: &str = "global";
/// In `of`: a member of any value.
const ANY: &str = "any";

type Index = FxHashMap<String, Vec<Arc<Model>>>;
pub(crate) type Matching<'a> = SmallVec<[&'a Model; 4]>;

/// How code uses a name.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Usage {
    Called,
    Read,
    Assigned,
}

/// The models of all packs, by the names that they are about.
#[derive(Debug, Default)]
pub struct Models {
    called: Index,
    read: Index,
    assigned: Index,
    commands: Index,
    variables: Index,
    startup_files: Vec<Arc<Model>>,
    pub(crate) settings: Vec<Arc<Model>>,
    /// Library code without one of these words holds no fact.
    telling_words: FxHashSet<String>,
}

impl FromIterator<Arc<Model>> for Models {
    fn from_iter<I: IntoIterator<Item = Arc<Model>>>(models: I) -> Self {
        let mut this = Self::default();
        for model in models {
            for (index, names) in [
                (&mut this.called, &model.call),
                (&mut this.read, &model.name),
                (&mut this.assigned, &model.set),
                (&mut this.commands, &model.command),
                (&mut this.variables, &model.variable),
            ] {
                for name in names {
                    index.entry(name.clone()).or_default().push(model.clone());
                }
            }
            this.telling_words.extend(model.telling_words().map(str::to_owned));
            if !model.unasked.is_empty() {
                this.settings.push(model.clone());
            }
            if !model.startup_file.is_empty() {
                this.startup_files.push(model);
            }
        }
        this
    }
}

impl Models {
    pub fn is_empty(&self) -> bool {
        self.called.is_empty() && self.commands.is_empty() && self.read.is_empty()
    }

    /// The models of a library's name, such as `os.path.join`.
    pub(crate) fn of_library(&self, usage: Usage, language: Language, path: &str) -> Matching<'_> {
        match path.rsplit_once('.') {
            None => self.find(usage, language, GLOBAL, path),
            Some((owner, name)) => {
                let module = owner.split(['.', '/', '(']).next().unwrap_or_default();
                self.find(usage, language, module, name)
            }
        }
    }

    /// The models of a member of any value.
    pub(crate) fn of_member(&self, usage: Usage, language: Language, name: &str) -> Matching<'_> {
        self.find(usage, language, ANY, name)
    }

    fn find(&self, usage: Usage, language: Language, module: &str, name: &str) -> Matching<'_> {
        let index = match usage {
            Usage::Called => &self.called,
            Usage::Read => &self.read,
            Usage::Assigned => &self.assigned,
        };
        let fits = |model: &&Model| {
            model.language.contains(&language.family()) && model.of.iter().any(|of| of == module)
        };
        named(index, name).filter(fits).collect()
    }

    pub(crate) fn of_command(&self, program: &str) -> Matching<'_> {
        named(&self.commands, program).collect()
    }

    pub(crate) fn value_of_variable(&self, name: &str) -> Option<&str> {
        named(&self.variables, &name.to_ascii_uppercase()).find_map(|model| model.text.as_deref())
    }

    pub(crate) fn is_startup_file(&self, path: &str) -> bool {
        let mut globs = self.startup_files.iter().flat_map(|model| &model.startup_file);
        globs.any(|glob| glob.matches(path))
    }

    /// False only if no call in this library code can reach the network, a shell or an evaluator.
    pub(crate) fn may_act(&self, code: &str) -> bool {
        let mut words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.any(|word| word.len() > 1 && self.telling_words.contains(word))
    }
}

fn named<'a>(index: &'a Index, name: &str) -> impl Iterator<Item = &'a Model> + use<'a> {
    index.get(name).into_iter().flatten().map(|model| &**model)
}

impl Model {
    /// Whether it can contact, run, install or start something.
    pub(crate) fn acts(&self) -> bool {
        let lists = [&self.runs, &self.evaluates, &self.installs, &self.starts];
        lists.iter().any(|list| !list.is_empty())
            || self.contacts.is_some()
            || self.interprets.is_some()
            || self.wraps.is_some()
    }

    /// Code that this model acts on has one of these words.
    fn telling_words(&self) -> impl Iterator<Item = &str> {
        let modules = self.of.iter().filter(|of| ![GLOBAL, ANY].contains(&of.as_str()));
        let globals = self.call.iter().filter(|_| self.of.iter().any(|of| of == GLOBAL));
        // `os` is in most programs, and `system` in few.
        let is_common_module = |module: &&String| module.len() <= 2;
        let of_common =
            self.call.iter().filter(move |_| self.of.iter().any(|of| is_common_module(&of)));
        let words =
            modules.filter(move |module| !is_common_module(module)).chain(globals).chain(of_common);
        words.filter(|_| self.acts()).filter_map(|word| word.split(['-', '.']).next())
    }

    /// Every argument that the model names.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = &Argument> {
        let own = [
            &self.reads,
            &self.runs,
            &self.input,
            &self.evaluates,
            &self.installs,
            &self.starts,
            &self.enters,
            &self.from,
        ];
        let transfers = [&self.writes, &self.feeds, &self.copies].into_iter().flatten();
        let transfers = transfers.flat_map(|transfer| [&transfer.from, &transfer.to]);
        let contacts = self.contacts.iter().flat_map(|contacts| {
            [&contacts.to, &contacts.uploads, &contacts.attaches, &contacts.saves, &contacts.serves]
        });
        let code = self.interprets.iter().flat_map(|how| [&how.code, &how.encoded, &how.file]);
        own.into_iter().chain(transfers).chain(contacts).chain(code).flatten()
    }
}
