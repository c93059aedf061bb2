//! What was not understood of a package's code.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use soulsieve_behaviour::{Fact, FactId, FactKind, Foreign, Site, Trait};
use soulsieve_package::{FileId, Role};

use super::{ScanContext, file_of, source_of};

/// These run whatever file they are given.
const INTERPRETERS: [&str; 12] =
    [".", "source", "sh", "bash", "zsh", "dash", "python", "node", "bun", "ruby", "perl", "php"];

/// Stands for a value, or a part of one, that is not constant.
pub const COMPUTED: &str = "{}";

/// One place where the analysis may have missed something.
#[derive(Debug)]
pub struct Unknown<'a> {
    pub kind: UnknownKind,
    /// The library, the language or the file.
    pub value: &'a str,
    pub site: Site,
    pub fact: Option<FactId>,
    pub is_documented: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum UnknownKind {
    Library,
    Host,
    Command,
    Language,
    Syntax,
    Entangled,
}

impl UnknownKind {
    /// As reports name it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Library => "library",
            Self::Host => "host",
            Self::Command => "command",
            Self::Language => "language",
            Self::Syntax => "syntax",
            Self::Entangled => "entangled",
        }
    }

    /// Whether it is about a whole piece of code, and not about one call.
    pub fn is_unread_code(self) -> bool {
        matches!(self, Self::Language | Self::Syntax | Self::Entangled)
    }
}

impl ScanContext {
    /// Those of scripts come first, and then in the order of the files.
    pub fn unknowns(&self) -> Vec<Unknown<'_>> {
        let mut all = Vec::new();
        for (id, fact) in self.analysis.facts.iter_enumerated() {
            let (kind, value) = match fact.kind {
                FactKind::Escapes if fact.traits.has(Trait::Imported) => {
                    (UnknownKind::Library, &*fact.value)
                }
                FactKind::Contacts if fact.address.is_none() => (UnknownKind::Host, COMPUTED),
                FactKind::Runs | FactKind::Evaluates
                    if fact.value.split(' ').next() == Some(COMPUTED) =>
                {
                    (UnknownKind::Command, COMPUTED)
                }
                _ => continue,
            };
            let is_documented = fact.traits.has(Trait::Documented);
            all.push(Unknown {
                kind,
                value,
                site: fact.site.clone(),
                fact: Some(id),
                is_documented,
            });
        }
        for Foreign { language, site, traits } in &self.analysis.foreign {
            all.push(Unknown {
                kind: UnknownKind::Language,
                value: language,
                site: site.clone(),
                fact: None,
                is_documented: traits.has(Trait::Documented),
            });
        }
        let of_file = |kind, site: Site| {
            let value = &self.subject.file(file_of(site.file)).path;
            Unknown { kind, value, site, fact: None, is_documented: false }
        };
        for code in &self.analysis.coverage {
            let fault =
                code.unparsed.first().map(|span| Site { file: code.file, span: span.clone() });
            all.extend(fault.map(|site| of_file(UnknownKind::Syntax, site)));
        }
        all.extend(
            self.analysis
                .entangled
                .map(|file| of_file(UnknownKind::Entangled, Site { file, span: 0..0 })),
        );
        all.extend(
            self.files_run_unparsed().into_iter().map(|file| {
                of_file(UnknownKind::Syntax, Site { file: source_of(file), span: 0..0 })
            }),
        );
        all.sort_by_key(|one| (one.is_documented, one.site.file, one.site.span.start));
        all
    }

    /// The files that are run, as in `bash notes.md`, although nothing else says that they are scripts.
    fn files_run_unparsed(&self) -> BTreeSet<FileId> {
        let by_name = LazyCell::new(|| {
            let parsed: HashSet<_> =
                self.analysis.coverage.iter().map(|code| file_of(code.file)).collect();
            let files = self.subject.package.files.iter_enumerated();
            let others = files.filter(|(id, file)| {
                file.role != Role::Script && file.is_read() && !parsed.contains(id)
            });
            HashMap::<_, _>::from_iter(others.map(|(id, file)| (file.name(), id)))
        });
        let commands = self.analysis.facts.iter().filter(|fact| fact.kind == FactKind::Runs);
        let file_run_by = |fact: &Fact| {
            let mut words = fact.words().into_iter();
            let program = words.next()?;
            let path = match INTERPRETERS
                .contains(&program.trim_end_matches(|c: char| c.is_ascii_digit()))
            {
                true => words.next()?,
                false => Some(program).filter(|program| program.starts_with("./"))?,
            };
            by_name.get(path.rsplit('/').next()?).copied()
        };
        commands.filter_map(file_run_by).collect()
    }
}
