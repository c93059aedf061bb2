//! Whether a package's documents tell of what its code does.

use soulsieve_behaviour::{Fact, FactId, FactKind, HostKind, Trait};

use super::{Hit, ScanContext};

impl ScanContext {
    /// A fact is disclosed if it stands in a document, or if one has its name: that of its service, its file, its
    /// variable, its program or its package. What has no constant name cannot have been told of.
    pub fn discloses(&self, fact: &Fact) -> bool {
        let is_shown = fact.traits.has(Trait::Documented) && !fact.traits.has(Trait::Encoded);
        is_shown || self.names(fact)
    }

    fn names(&self, fact: &Fact) -> bool {
        let is_told = |name: &str| self.subject.tells_of(name);
        let mut words = fact.value.split(' ');
        match fact.kind {
            FactKind::Contacts => fact.address.as_ref().is_some_and(|address| {
                address.kind == HostKind::Named
                    && address.domain().split('.').next().is_some_and(is_told)
            }),
            FactKind::Environment => is_told(&fact.value),
            // A store, such as `<browser cookies>`.
            FactKind::Reads | FactKind::Receives if fact.value.starts_with('<') => {
                words.all(|word| is_told(word.trim_matches(['<', '>'])))
            }
            FactKind::Reads | FactKind::Writes | FactKind::Deletes => {
                last_name(&fact.value).is_some_and(is_told)
            }
            FactKind::Runs | FactKind::Installs | FactKind::Escapes => {
                words.next().and_then(last_name).is_some_and(is_told)
            }
            // A start-up file, or a command with the path of what it starts.
            FactKind::Starts => {
                let started = words
                    .clone()
                    .find(|word| word.contains('/') && word.contains(char::is_alphabetic));
                started.or(words.next()).and_then(last_name).is_some_and(is_told)
            }
            FactKind::Evaluates
            | FactKind::Decodes
            | FactKind::Receives
            | FactKind::Splices
            | FactKind::Deserialises => false,
        }
    }
}

/// The last part of a path that is constant.
fn last_name(path: &str) -> Option<&str> {
    path.rsplit(['/', '\\'])
        .find(|part| part.contains(char::is_alphanumeric) && !part.contains(['{', '*']))
}

impl Hit {
    fn source(&self, context: &ScanContext) -> Option<FactId> {
        Some(context.analysis.flows[self.evidence?.flow?].from)
    }

    pub(super) fn is_disclosed(&self, context: &ScanContext) -> bool {
        let is_disclosed = |fact: FactId| context.discloses(&context.analysis.facts[fact]);
        self.evidence.is_some_and(|it| is_disclosed(it.fact))
            && self.source(context).is_none_or(is_disclosed)
    }

    pub(super) fn is_service_disclosed(&self, context: &ScanContext) -> bool {
        let source = self.source(context).map(|source| &context.analysis.facts[source]);
        let variable = source.filter(|source| source.kind == FactKind::Environment);
        self.request(context).is_some_and(|request| context.names(request))
            && variable.is_none_or(|it| context.names(it))
    }
}
