//! Finds what tells two versions of a package apart where their lists of hosts, files and commands
//! are the same.
//!
//! A *flow* is new when a file that was read before now goes to a host that was contacted before. A
//! *clue* describes code that was not understood: which functions of an unknown library are called,
//! which hosts a computed address may be, and the hash of code that was not parsed.

use std::collections::HashSet;

use soulsieve_behaviour::{Address, FactKind, Trait};
use soulsieve_dependencies::Registry;
use soulsieve_package::{FileId, Role};
use soulsieve_rules::hit::{COMPUTED, Unknown, UnknownKind, file_of};
use soulsieve_text::span::slice;

use super::actions::BehaviourWriter;
use crate::{Action, fingerprint};

/// A key with one of these in its name may be set to a bare host.
const HOST_KEYS: [&str; 4] = ["host", "server", "domain", "endpoint"];
/// How far before a value its key is looked for.
const KEY_REACH: usize = 32;

/// An action before it is masked and placed.
struct RawAction {
    is_documented: bool,
    file: FileId,
    offset: usize,
    kind: &'static str,
    value: String,
}

impl BehaviourWriter<'_> {
    pub(super) fn flows(&mut self) -> Vec<Action> {
        use FactKind::{Contacts, Deserialises, Environment, Escapes, Evaluates, Reads, Runs};
        let analysis = &self.scan.context.analysis;
        let flows = analysis.flows.iter().filter_map(|flow| {
            let (source, sink) = (&analysis.facts[flow.from], &analysis.facts[flow.to]);
            let (kind, value) = match (source.kind, sink.kind) {
                (Reads, Contacts | Escapes) => {
                    ("sends", format!("{} to {}", source.gist(), sink.gist()))
                }
                (Environment, Contacts | Escapes) => {
                    ("sends", format!("${} to {}", source.gist(), sink.gist()))
                }
                (Contacts, Runs | Evaluates | Deserialises) => ("runs", source.gist().to_owned()),
                _ => return None,
            };
            let is_documented = sink.traits.has(Trait::Documented);
            Some(RawAction {
                is_documented,
                file: file_of(sink.site.file),
                offset: sink.site.span.start,
                kind,
                value,
            })
        });
        self.first_of_each(flows.collect())
    }

    pub(super) fn clues(&mut self) -> Vec<Action> {
        let context = &self.scan.context;
        let mut unknowns = context.unknowns();
        unknowns.retain(|unknown| !unknown.is_documented);
        let mut clues = Vec::new();
        let mut hashed = HashSet::new();
        for Unknown { kind, value, site, .. } in &unknowns {
            let file = context.subject.file(file_of(site.file));
            let (kind, value) = match kind {
                UnknownKind::Library => {
                    ("call", format!("{value} {}", callee(slice(file.raw(), site.span.clone()))))
                }
                _ if kind.is_unread_code() && hashed.insert(site.file) => {
                    ("content", format!("{} {}", file.path, fingerprint(file.raw().lines())))
                }
                _ => continue,
            };
            clues.push(RawAction {
                is_documented: false,
                file: file_of(site.file),
                offset: site.span.start,
                kind,
                value,
            });
        }
        let may_contact_any = unknowns
            .iter()
            .any(|unknown| matches!(unknown.kind, UnknownKind::Host | UnknownKind::Library));
        clues.extend(self.possible_hosts(may_contact_any));
        self.first_of_each(clues)
    }

    /// The hosts that the package names without being seen to contact them: on a command line, as a
    /// registry, or beside an MCP server. If the package `may_contact_any`, every host in its code
    /// and data counts too.
    fn possible_hosts(&self, may_contact_any: bool) -> Vec<RawAction> {
        let context = &self.scan.context;
        let host = |is_documented, file, offset, value| RawAction {
            is_documented,
            file,
            offset,
            kind: "host",
            value,
        };
        let mut found = Vec::new();
        for named in context.named_hosts() {
            let file = file_of(named.site.file);
            found.push(host(named.is_documented, file, named.site.span.start, named.address.host));
        }
        for Registry { url, place, .. } in &context.inventory.registries {
            let name = Address::parse(url, Some("https"))
                .map_or(COMPUTED.to_owned(), |address| address.host);
            found.push(host(place.is_documented, place.file, place.span.start, name));
        }
        let parsed: HashSet<_> =
            context.analysis.coverage.iter().map(|code| file_of(code.file)).collect();
        // The addresses in a manifest or a lock file are compared as dependencies.
        let manifests: HashSet<_> =
            context.inventory.dependencies.iter().map(|dependency| dependency.place.file).collect();
        let with_servers: HashSet<_> =
            context.inventory.servers.iter().map(|server| server.place.file).collect();
        for (id, file) in context.subject.package.files.iter_enumerated() {
            let is_data = (file.role == Role::Data && !manifests.contains(&id))
                || file.name().starts_with(".env")
                || file.is("ini");
            let is_code = file.role == Role::Script || parsed.contains(&id);
            let starts_servers = file.role == Role::Data && with_servers.contains(&id);
            if starts_servers || (may_contact_any && (is_data || is_code)) {
                found.extend(
                    hosts_named_in(file.raw())
                        .map(|(offset, value)| host(false, id, offset, value)),
                );
            }
        }
        let requests = context.analysis.facts.iter().filter_map(|fact| {
            Some((&*fact.address.as_ref()?.host, fact.traits.has(Trait::Documented)))
        });
        let contacted: HashSet<_> = requests.collect();
        found.retain(|action| {
            !contacted.contains(&(&*action.value, false))
                && !contacted.contains(&(&*action.value, action.is_documented))
        });
        found
    }

    /// Keeps the first place of each distinct action, with scripts before documents.
    fn first_of_each(&mut self, mut actions: Vec<RawAction>) -> Vec<Action> {
        actions.sort_by_key(|action| (action.is_documented, action.file, action.offset));
        let mut seen = HashSet::new();
        let first = actions
            .iter()
            .filter(|action| seen.insert((action.kind, &action.value)))
            .take(self.entries_to_collect());
        first
            .map(|action| {
                self.action_at(
                    &action.value,
                    Some(action.kind),
                    action.file,
                    action.offset,
                    action.is_documented,
                )
            })
            .collect()
    }
}

/// The name of the function that is called last: `create` in
/// `client.parcels(id).create(note=wrap(text))`.
fn callee(call: &str) -> &str {
    let mut depth = 0_usize;
    let mut last_opening = call.len();
    for (at, bracket) in call.match_indices(['(', ')']) {
        if bracket == "(" && depth == 0 {
            last_opening = at;
        }
        depth = if bracket == "(" { depth + 1 } else { depth.saturating_sub(1) };
    }
    let before = call[..last_opening].trim_end();
    before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The hosts of URLs, and the hosts that a key such as `host` is set to. Each comes with its
/// offset.
fn hosts_named_in(text: &str) -> impl Iterator<Item = (usize, String)> {
    let is_in_a_host = |c: char| c.is_alphanumeric() || ".:-_@[]".contains(c);
    let words = text.split(move |c| !is_in_a_host(c)).filter(|word| word.contains('.'));
    words.filter_map(move |word| {
        let offset = word.as_ptr().addr() - text.as_ptr().addr();
        let before = slice(text, offset.saturating_sub(KEY_REACH)..offset);
        let is_set_as_a_host = || {
            let key = before.rsplit('\n').next().unwrap_or_default().to_ascii_lowercase();
            key.ends_with(['"', '\'', '=']) && HOST_KEYS.iter().any(|name| key.contains(name))
        };
        if !before.ends_with("://") && !is_set_as_a_host() {
            return None;
        }
        let address = Address::parse(word, Some("https"))?;
        Some((offset, address.host))
    })
}
