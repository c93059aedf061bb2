//! The full names of what libraries have, each looked up among the models only once.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::model::{Matching, Model, Usage};
use crate::{Language, Models};

/// These stand for the members that no model names, so that a loop cannot make ever more names.
const ANY_MEMBER: &str = "_";
const ANY_CLASS: &str = "Any";
/// The step from a function to its result.
const CALL: SmolStr = SmolStr::new_static("()");

index_vec::define_index_type! {
    pub(super) struct NameId = u32;
}

/// Such as `os.join` for `os.path.join`, or for a member of what a call made, `requests.Session().post`.
#[derive(Debug)]
pub(super) struct Name<'a> {
    language: Language,
    /// Its module, and the last step before the first call.
    pub(super) path: SmolStr,
    module_length: usize,
    /// Whether it is, or belongs to, what a call made.
    pub(super) is_made: bool,
    /// Its last step.
    pub(super) last: SmolStr,
    /// False for a name that the code uses without defining or importing it.
    pub(super) is_imported: bool,
    pub(super) when_called: Matching<'a>,
    pub(super) when_read: Matching<'a>,
    /// What a model says of its whole library.
    pub(super) library: Option<&'a Model>,
}

impl Name<'_> {
    pub(super) fn is_described(&self) -> bool {
        self.library.is_some() || !self.when_called.is_empty() || !self.when_read.is_empty()
    }

    /// The library's own name, as it is installed.
    pub(super) fn package(&self) -> &str {
        let path = &self.path[..self.module_length];
        let end = match self.language {
            Language::JavaScript => {
                let scope =
                    if path.starts_with('@') { path.find('/').map_or(0, |at| at + 1) } else { 0 };
                path[scope..]
                    .find(['/', '.'])
                    .filter(|_| !path.starts_with('.'))
                    .map(|at| scope + at)
            }
            _ => path.find('.'),
        };
        &path[..end.unwrap_or(path.len())]
    }
}

#[derive(Debug)]
pub(super) struct Names<'a> {
    models: &'a Models,
    all: IndexVec<NameId, Name<'a>>,
    by_parts: FxHashMap<(Language, SmolStr, Option<SmolStr>, bool), NameId>,
    by_step: FxHashMap<(NameId, SmolStr), NameId>,
}

impl<'a> std::ops::Index<NameId> for Names<'a> {
    type Output = Name<'a>;

    fn index(&self, id: NameId) -> &Name<'a> {
        &self.all[id]
    }
}

impl<'a> Names<'a> {
    pub(super) fn new(models: &'a Models) -> Self {
        Self {
            models,
            all: IndexVec::new(),
            by_parts: FxHashMap::default(),
            by_step: FxHashMap::default(),
        }
    }

    pub(super) fn global(&mut self, language: Language, name: &SmolStr) -> NameId {
        self.intern(language.family(), name.clone(), name.len(), None, false)
    }

    pub(super) fn imported(&mut self, language: Language, module: &str) -> NameId {
        self.intern(language.family(), module.into(), module.len(), None, true)
    }

    pub(super) fn result(&mut self, function: NameId) -> NameId {
        self.member(function, &CALL)
    }

    pub(super) fn member(&mut self, of: NameId, step: &SmolStr) -> NameId {
        if let Some(&known) = self.by_step.get(&(of, step.clone())) {
            return known;
        }
        let Name { language, path, module_length, is_made, is_imported, .. } = &self.all[of];
        let module = &path[..*module_length];
        // One member is as good as another, unless a model tells them apart.
        let told = match step.starts_with(char::is_uppercase) {
            _ if self.is_telling(*language, path, step) => step,
            true if !is_made => ANY_CLASS,
            _ => ANY_MEMBER,
        };
        let inner = format_smolstr!("{module}.{step}");
        let (path, module_length, made) = match () {
            () if *step == CALL => (path.clone(), *module_length, Some(ANY_MEMBER.into())),
            () if *is_made => (path.clone(), *module_length, Some(told.into())),
            // A module's default export is as good as the module.
            () if step == "default" && told != step => (path.clone(), *module_length, None),
            () if module == path && self.models.has_library_within(&inner) => {
                (inner.clone(), inner.len(), None)
            }
            () => (format_smolstr!("{module}.{told}"), module.len(), None),
        };
        let id = self.intern(*language, path, module_length, made, *is_imported);
        self.by_step.insert((of, step.clone()), id);
        id
    }

    fn is_telling(&self, language: Language, owner: &str, member: &str) -> bool {
        let has_models =
            |usage| !self.models.of_name(usage, language, Some(owner), member).is_empty();
        has_models(Usage::Called) || has_models(Usage::Read)
    }

    /// `made` is the step after the last call.
    fn intern(
        &mut self,
        language: Language,
        path: SmolStr,
        module_length: usize,
        made: Option<SmolStr>,
        is_imported: bool,
    ) -> NameId {
        let key = (language, path, made, is_imported);
        *self.by_parts.entry(key).or_insert_with_key(|(_, path, made, _)| {
            let (owner, last) = match (made, path.rsplit_once('.')) {
                (Some(last), _) => (Some(&**path), &**last),
                (None, Some((owner, last))) => (Some(owner), last),
                (None, None) => (None, &**path),
            };
            self.all.push(Name {
                language,
                module_length,
                is_made: made.is_some(),
                is_imported,
                when_called: self.models.of_name(Usage::Called, language, owner, last),
                when_read: self.models.of_name(Usage::Read, language, owner, last),
                library: self.models.of_library(language, path),
                last: last.into(),
                path: path.clone(),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_through_members_and_calls_meets_finitely_many_names() {
        let models = Models::default();
        let mut names = Names::new(&models);
        let mut name = names.imported(Language::TypeScript, "@shop/client/node");
        for step in std::iter::repeat_n("next", 50).chain(["()", "next"].repeat(50)) {
            name = names.member(name, &step.into());
        }
        assert!(names.all.len() <= 3);
        assert_eq!(names[name].package(), "@shop/client");
    }
}
