//! What was not understood of a package's code.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use soulsieve_behaviour::{Fact, FactId, FactKind, Foreign, Site, Trait};
use soulsieve_package::{FileId, Role};

use super::{ScanContext, file_of, source_of};

/// Programs that run whatever file they are given.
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

/// What kind of thing the analysis did not understand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum UnknownKind {
    /// An imported library that no model describes.
    Library,
    /// A request to a computed host.
    Host,
    /// A computed program, or computed code.
    Command,
    /// Code in a language that is not parsed.
    Language,
    /// Code that does not parse, or a file that is run and was not parsed.
    Syntax,
    /// Code that was too entangled to follow in detail.
    Entangled,
}

impl UnknownKind {
    /// The kind's name in reports.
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

    /// Whether the kind is about a whole piece of code, and not about one call.
    pub fn is_unread_code(self) -> bool {
        matches!(self, Self::Language | Self::Syntax | Self::Entangled)
    }
}

impl ScanContext {
    /// Every unknown: first those of scripts and then those of documents, each in the order of the
    /// files.
    pub fn unknowns(&self) -> Vec<Unknown<'_>> {
        let mut unknowns = Vec::new();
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
            unknowns.push(Unknown {
                kind,
                value,
                site: fact.site.clone(),
                fact: Some(id),
                is_documented,
            });
        }
        for Foreign { language, site, traits } in &self.analysis.foreign {
            unknowns.push(Unknown {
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
            if let Some(span) = code.unparsed.first() {
                unknowns.push(of_file(
                    UnknownKind::Syntax,
                    Site { file: code.file, span: span.clone() },
                ));
            }
        }
        if let Some(file) = self.analysis.entangled {
            unknowns.push(of_file(UnknownKind::Entangled, Site { file, span: 0..0 }));
        }
        for file in self.files_run_unparsed() {
            unknowns.push(of_file(UnknownKind::Syntax, Site { file: source_of(file), span: 0..0 }));
        }
        unknowns.sort_by_key(|unknown| {
            (unknown.is_documented, unknown.site.file, unknown.site.span.start)
        });
        unknowns
    }

    /// The files that are run, as in `bash notes.md`, although nothing else says that they are
    /// scripts.
    fn files_run_unparsed(&self) -> BTreeSet<FileId> {
        let by_name = LazyCell::new(|| {
            let parsed: HashSet<_> =
                self.analysis.coverage.iter().map(|code| file_of(code.file)).collect();
            let files = self.subject.package.files.iter_enumerated();
            let others = files.filter(|(id, file)| {
                file.role != Role::Script && file.is_read() && !parsed.contains(id)
            });
            others.map(|(id, file)| (file.name(), id)).collect::<HashMap<_, _>>()
        });
        let commands = self.analysis.facts.iter().filter(|fact| fact.kind == FactKind::Runs);
        let file_run_by = |fact: &Fact| {
            let mut words = fact.words().into_iter();
            let program = words.next()?;
            let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit());
            let path = if INTERPRETERS.contains(&unversioned) {
                words.next()?
            } else if program.starts_with("./") {
                program
            } else {
                return None;
            };
            by_name.get(path.rsplit('/').next()?).copied()
        };
        commands.filter_map(file_run_by).collect()
    }
}
