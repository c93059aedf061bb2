//! Takes the inventory of a package's dependencies and MCP servers, matches rules against it, and
//! writes it for the report.

use std::collections::{HashMap, HashSet};

use soulsieve_behaviour::{Address, Analysis};
use soulsieve_dependencies::{
    self as found, Inventory, Place, Purl, Spec, command_without_keys, url_without_keys,
};
use soulsieve_package::Subject;
use soulsieve_rules::hit::source_of;
use soulsieve_text::escape;

use super::actions::BehaviourWriter;
use super::{RuleHit, Scan, Scanner};
use crate::{Advisory, Dependency, McpServer};

impl Scanner {
    pub(super) fn take_inventory(&self, subject: &Subject, analysis: &Analysis) -> Inventory {
        if self.rules.models.is_empty() {
            return Inventory::default();
        }
        let mut inventory = Inventory::of(subject, analysis, &self.rules.knowledge.installers);
        for dependency in
            inventory.dependencies.iter_mut().filter(|dependency| !dependency.is_superseded)
        {
            match self.advisories.against(&dependency.spec) {
                Ok(advisories) => dependency.advisories = advisories,
                Err(error) => {
                    inventory.gaps.push((
                        dependency.place.file,
                        format!("the advisories cannot be read: {error}"),
                    ));
                    break;
                }
            }
        }
        inventory
    }
}

/// The hosts of the dependencies and registries, and the versions that look like IP addresses.
/// These are evidence and not personal data, so they are left unmasked.
pub(super) fn hosts_in(inventory: &Inventory) -> impl Iterator<Item = String> {
    let dependency_urls =
        inventory.dependencies.iter().filter_map(|dependency| dependency.spec.source.url());
    let registry_urls = inventory.registries.iter().map(|registry| &*registry.url);
    let urls: HashSet<&str> = dependency_urls.chain(registry_urls).collect();
    let versions = inventory.dependencies.iter().flat_map(|dependency| {
        let fixed = dependency.advisories.iter().flat_map(|advisory| &advisory.fixed);
        dependency.spec.version.iter().chain(fixed)
    });
    let versions =
        versions.filter(|version| version.parse::<std::net::Ipv4Addr>().is_ok()).cloned();
    urls.into_iter().filter_map(|url| Some(Address::parse(url, None)?.host)).chain(versions)
}

impl Scan<'_> {
    /// Adds the hits of the rules that match a `dependency` or a `registry`.
    pub(super) fn match_inventory(&mut self, hits: &mut Vec<RuleHit>) {
        let context = self.context.clone();
        let Inventory { dependencies, registries, faults, .. } = &context.inventory;
        if dependencies.is_empty() && registries.is_empty() && faults.is_empty() {
            return;
        }
        for (index, rule) in self.rules.iter_enumerated() {
            for check in &rule.dependencies {
                self.run_check(index, || check.find(&context), hits);
            }
        }
    }

    /// Masks a spec. `addresses` caches the masked addresses, since a lock file repeats the same
    /// one.
    fn safe_spec(&self, spec: &Spec, addresses: &mut HashMap<String, String>) -> Spec {
        let mut spec = spec.clone();
        for text in
            [Some(&mut spec.name), spec.version.as_mut(), spec.range.as_mut()].into_iter().flatten()
        {
            *text = self.safe_name(text);
        }
        if let Some(text) = spec.source.text_mut() {
            let masked = addresses
                .entry(text.clone())
                .or_insert_with(|| self.safe_message(&url_without_keys(text)));
            text.clone_from(masked);
        }
        spec
    }
}

impl BehaviourWriter<'_> {
    pub(super) fn dependencies(&mut self) -> Vec<Dependency> {
        let scan = self.scan;
        let mut addresses = HashMap::new();
        let mut paths = HashMap::new();
        let describe = |dependency: &found::Dependency| {
            let mut spec = scan.safe_spec(&dependency.spec, &mut addresses);
            let certain = dependency.advisories.iter().filter(|advisory| advisory.is_certain);
            let value = match spec.version.as_ref().or(spec.range.as_ref()) {
                Some(wanted) => format!("{} {wanted}", spec.name),
                None => spec.name.clone(),
            };
            Dependency {
                value,
                ecosystem: spec.ecosystem.name().to_owned(),
                purl: Purl::of(&spec).map(|purl| purl.to_string()),
                source: spec.source.kind().to_owned(),
                url: spec.source.text_mut().cloned(),
                pinned: dependency.spec.is_pinned(),
                indirect: dependency.is_indirect,
                dev: dependency.is_dev,
                file: paths
                    .entry(dependency.place.file)
                    .or_insert_with(|| scan.safe_path(dependency.place.file))
                    .clone(),
                line: self.line_of(&dependency.place),
                documented: dependency.place.is_documented,
                advisories: certain.map(advisory).collect(),
                name: spec.name,
                version: spec.version,
                range: spec.range,
            }
        };
        distinct_dependencies(&scan.context.inventory).into_iter().map(describe).collect()
    }

    pub(super) fn servers(&mut self) -> Vec<McpServer> {
        let scan = self.scan;
        let inventory = &scan.context.inventory;
        if inventory.servers.is_empty() {
            return Vec::new();
        }
        let mut servers: Vec<_> = inventory.servers.iter().collect();
        servers.sort_by_key(|server| {
            (server.place.is_documented, server.place.file, server.place.span.start)
        });
        let mut seen = HashSet::new();
        servers.retain(|server| seen.insert((&server.name, &server.target)));
        let start = |place: &Place| (place.file, place.span.start);
        let mut dependencies: Vec<_> = inventory.dependencies.iter().collect();
        dependencies.sort_by_key(|dependency| start(&dependency.place));
        let describe = |server: &found::Server| {
            let target = command_without_keys(&server.target);
            let target = scan.with_hash_if_clipped(scan.safe_action(&target, &target), &target);
            // The server's command fetches the first dependency that lies within its entry.
            let next = dependencies
                .partition_point(|dependency| start(&dependency.place) < start(&server.place));
            let fetched = dependencies.get(next).filter(|dependency| {
                dependency.place.file == server.place.file
                    && dependency.place.span.start < server.place.span.end
            });
            let fetched =
                fetched.map(|dependency| scan.safe_spec(&dependency.spec, &mut HashMap::new()));
            McpServer {
                value: scan.safe_message(&server.name),
                purl: fetched.and_then(|spec| Purl::of(&spec)).map(|purl| purl.to_string()),
                url: server.is_remote.then(|| target.clone()),
                command: (!server.is_remote).then_some(target),
                file: scan.safe_path(server.place.file),
                line: self.line_of(&server.place),
                documented: server.place.is_documented,
            }
        };
        servers.into_iter().map(describe).collect()
    }

    fn line_of(&mut self, place: &Place) -> usize {
        self.lines_of(source_of(place.file)).position(place.span.start).line
    }
}

/// Each dependency once, at its first place. The package's direct dependencies come first.
fn distinct_dependencies(inventory: &Inventory) -> Vec<&found::Dependency> {
    let mut dependencies: Vec<_> =
        inventory.dependencies.iter().filter(|dependency| !dependency.is_superseded).collect();
    dependencies.sort_by_key(|dependency| {
        let place = &dependency.place;
        (dependency.is_indirect, place.is_documented, place.file, place.span.start)
    });

    let is_bare_name =
        |spec: &Spec| spec.version.is_none() && spec.range.is_none() && spec.source.url().is_none();
    // For each name that comes with a version, a range or a URL: whether it is pinned every time.
    let mut always_pinned: HashMap<_, bool> = HashMap::new();
    for found::Dependency { spec, .. } in &dependencies {
        if !is_bare_name(spec) {
            *always_pinned.entry((spec.ecosystem, spec.key())).or_insert(true) &= spec.is_pinned();
        }
    }

    let mut seen = HashSet::new();
    dependencies.retain(|dependency| {
        let found::Dependency { spec, place, .. } = *dependency;
        // A bare name adds nothing to a fuller entry, unless code installs the bare name although
        // the dependency is pinned elsewhere.
        if is_bare_name(spec)
            && let Some(&is_pinned) = always_pinned.get(&(spec.ecosystem, spec.key()))
            && (!is_pinned || place.is_documented)
        {
            return false;
        }
        let wanted = spec.version.as_ref().or(spec.range.as_ref());
        seen.insert((spec.ecosystem, spec.key(), wanted, &spec.source))
    });
    dependencies
}

fn advisory(found: &found::Advisory) -> Advisory {
    let shown = |text: &String| escape(text).into_owned();
    Advisory {
        id: shown(&found.id),
        aliases: found.aliases.iter().map(shown).collect(),
        summary: shown(&found.summary),
        fixed: found.fixed.as_ref().map(shown),
        malware: found.is_malware,
    }
}
