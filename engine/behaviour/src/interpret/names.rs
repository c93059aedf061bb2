//! The qualified names of libraries' members. Each is interned, so that its models are looked up
//! only once.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::model::{MatchingModels, Model, Usage};
use crate::{Language, Models};

/// This and `ANY_CLASS` stand for the members that no model names, so that a loop cannot make ever
/// more names.
const ANY_MEMBER: &str = "_";
const ANY_CLASS: &str = "Any";
/// The segment that leads from a function to its result.
const CALL: SmolStr = SmolStr::new_static("()");

index_vec::define_index_type! {
    pub(super) struct NameId = u32;
}

/// The name of something in a library, such as `os.join` for `os.path.join`. It may name a member
/// of a call's result, as in `requests.Session().post`.
#[derive(Debug)]
pub(super) struct QualifiedName<'a> {
    language: Language,
    /// The module, and the last segment before the first call.
    pub(super) path: SmolStr,
    module_length: usize,
    /// Whether this names the result of a call, or a member of such a result.
    pub(super) is_call_result: bool,
    /// The last segment.
    pub(super) last: SmolStr,
    /// False for a name that the code uses without defining or importing it.
    pub(super) is_imported: bool,
    pub(super) when_called: MatchingModels<'a>,
    pub(super) when_read: MatchingModels<'a>,
    /// The model of the whole library, if there is one.
    pub(super) library: Option<&'a Model>,
}

impl QualifiedName<'_> {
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
                    .filter(|_| !path.starts_with(['.', '/', '~']))
                    .map(|at| scope + at)
            }
            _ => path.find('.'),
        };
        &path[..end.unwrap_or(path.len())]
    }
}

/// The interner of qualified names.
#[derive(Debug)]
pub(super) struct QualifiedNames<'a> {
    models: &'a Models,
    by_id: IndexVec<NameId, QualifiedName<'a>>,
    by_parts: FxHashMap<(Language, SmolStr, Option<SmolStr>, bool), NameId>,
    by_segment: FxHashMap<(NameId, SmolStr), NameId>,
}

impl<'a> std::ops::Index<NameId> for QualifiedNames<'a> {
    type Output = QualifiedName<'a>;

    fn index(&self, id: NameId) -> &QualifiedName<'a> {
        &self.by_id[id]
    }
}

impl<'a> QualifiedNames<'a> {
    pub(super) fn new(models: &'a Models) -> Self {
        Self {
            models,
            by_id: IndexVec::new(),
            by_parts: FxHashMap::default(),
            by_segment: FxHashMap::default(),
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

    pub(super) fn member(&mut self, of: NameId, segment: &SmolStr) -> NameId {
        if let Some(&known) = self.by_segment.get(&(of, segment.clone())) {
            return known;
        }
        let QualifiedName { language, path, module_length, is_call_result, is_imported, .. } =
            &self.by_id[of];
        let module = &path[..*module_length];
        // All members share one name, unless a model tells them apart.
        let canonical = if self.has_models(*language, path, segment) {
            segment.as_str()
        } else if segment.starts_with(char::is_uppercase) && !is_call_result {
            ANY_CLASS
        } else {
            ANY_MEMBER
        };
        let inner = format_smolstr!("{module}.{segment}");
        let (path, module_length, after_call) = if *segment == CALL {
            (path.clone(), *module_length, Some(ANY_MEMBER.into()))
        } else if *is_call_result {
            (path.clone(), *module_length, Some(canonical.into()))
        } else if segment == "default" && canonical != segment {
            // A module's default export stands for the module.
            (path.clone(), *module_length, None)
        } else if module == path && self.models.has_library_within(&inner) {
            (inner.clone(), inner.len(), None)
        } else {
            (format_smolstr!("{module}.{canonical}"), module.len(), None)
        };
        let id = self.intern(*language, path, module_length, after_call, *is_imported);
        self.by_segment.insert((of, segment.clone()), id);
        id
    }

    fn has_models(&self, language: Language, owner: &str, member: &str) -> bool {
        [Usage::Called, Usage::Read]
            .into_iter()
            .any(|usage| !self.models.of_name(usage, language, Some(owner), member).is_empty())
    }

    /// `after_call` is the segment after the last call, if the name has a call.
    fn intern(
        &mut self,
        language: Language,
        path: SmolStr,
        module_length: usize,
        after_call: Option<SmolStr>,
        is_imported: bool,
    ) -> NameId {
        let key = (language, path, after_call, is_imported);
        *self.by_parts.entry(key).or_insert_with_key(|(_, path, after_call, _)| {
            let (owner, last) = match (after_call, path.rsplit_once('.')) {
                (Some(last), _) => (Some(&**path), &**last),
                (None, Some((owner, last))) => (Some(owner), last),
                (None, None) => (None, &**path),
            };
            self.by_id.push(QualifiedName {
                language,
                module_length,
                is_call_result: after_call.is_some(),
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
        let mut names = QualifiedNames::new(&models);
        let mut name = names.imported(Language::TypeScript, "@shop/client/node");
        for segment in std::iter::repeat_n("next", 50).chain(["()", "next"].repeat(50)) {
            name = names.member(name, &segment.into());
        }
        assert!(names.by_id.len() <= 3);
        assert_eq!(names[name].package(), "@shop/client");
    }
}
