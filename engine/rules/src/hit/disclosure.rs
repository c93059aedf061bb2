//! Whether a package's documents disclose what its code does.

use soulsieve_behaviour::{Fact, FactId, FactKind, HostKind, Trait};

use super::{Hit, ScanContext};

impl ScanContext {
    /// A fact is disclosed if it stands in a document, or if a document names its service, file,
    /// variable, program or package. A fact without a constant name cannot be named.
    pub fn discloses(&self, fact: &Fact) -> bool {
        let is_shown = fact.traits.has(Trait::Documented) && !fact.traits.has(Trait::Encoded);
        is_shown || self.is_named_in_documents(fact)
    }

    fn is_named_in_documents(&self, fact: &Fact) -> bool {
        let is_mentioned = |name: &str| self.subject.mentions(name);
        let mut words = fact.value.split(' ');
        match fact.kind {
            FactKind::Contacts => fact.address.as_ref().is_some_and(|address| {
                address.kind == HostKind::Named
                    && address.domain().split('.').next().is_some_and(is_mentioned)
            }),
            FactKind::Environment => is_mentioned(&fact.value),
            // A store, such as `<browser cookies>`.
            FactKind::Reads | FactKind::Receives if fact.value.starts_with('<') => {
                words.all(|word| is_mentioned(word.trim_matches(['<', '>'])))
            }
            FactKind::Reads | FactKind::Writes | FactKind::Deletes => {
                last_constant_part(&fact.value).is_some_and(is_mentioned)
            }
            FactKind::Runs | FactKind::Installs | FactKind::Escapes => {
                words.next().and_then(last_constant_part).is_some_and(is_mentioned)
            }
            // A start-up file, or a command with the path of what it starts.
            FactKind::Starts => {
                let started = words
                    .clone()
                    .find(|word| word.contains('/') && word.contains(char::is_alphabetic));
                started.or(words.next()).and_then(last_constant_part).is_some_and(is_mentioned)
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
fn last_constant_part(path: &str) -> Option<&str> {
    path.rsplit(['/', '\\'])
        .find(|part| part.contains(char::is_alphanumeric) && !part.contains(['{', '*']))
}

impl Hit {
    /// The fact that the hit's flow begins at.
    fn source(&self, context: &ScanContext) -> Option<FactId> {
        Some(context.analysis.flows[self.evidence?.flow?].from)
    }

    pub(super) fn is_disclosed(&self, context: &ScanContext) -> bool {
        let is_disclosed = |fact: FactId| context.discloses(&context.analysis.facts[fact]);
        self.evidence.is_some_and(|evidence| is_disclosed(evidence.fact))
            && self.source(context).is_none_or(is_disclosed)
    }

    pub(super) fn is_service_disclosed(&self, context: &ScanContext) -> bool {
        let source = self.source(context).map(|source| &context.analysis.facts[source]);
        let variable = source.filter(|source| source.kind == FactKind::Environment);
        self.request(context).is_some_and(|request| context.is_named_in_documents(request))
            && variable.is_none_or(|variable| context.is_named_in_documents(variable))
    }
}
