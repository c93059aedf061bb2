//! Takes a package's inventory, matches it, and puts it into words.

use std::collections::{HashMap, HashSet};

use soulsieve_behaviour::{Address, Analysis};
use soulsieve_dependencies::{
    self as found, Inventory, Place, Purl, Spec, command_without_keys, url_without_keys,
};
use soulsieve_package::Subject;
use soulsieve_rules::hit::source_of;
use soulsieve_text::escape;

use super::actions::Narrator;
use super::{RuleHit, Scan, Scanner};
use crate::{Advisory, Dependency, McpServer};

impl Scanner {
    pub(super) fn take_inventory(&self, subject: &Subject, analysis: &Analysis) -> Inventory {
        if self.rules.models.is_empty() {
            return Inventory::default();
        }
        let mut inventory = Inventory::of(subject, analysis, &self.rules.knowledge.installers);
        for one in inventory.dependencies.iter_mut().filter(|one| !one.is_superseded) {
            match self.advisories.against(&one.spec) {
                Ok(advisories) => one.advisories = advisories,
                Err(error) => {
                    inventory
                        .gaps
                        .push((one.place.file, format!("the advisories cannot be read: {error}")));
                    break;
                }
            }
        }
        inventory
    }
}

/// Where its dependencies and registries are. That is evidence, and not personal data.
pub(super) fn hosts_in(inventory: &Inventory) -> impl Iterator<Item = String> {
    let urls = inventory.dependencies.iter().filter_map(|one| one.spec.source.url());
    let urls: HashSet<&str> =
        urls.chain(inventory.registries.iter().map(|one| &*one.url)).collect();
    let versions = inventory.dependencies.iter().flat_map(|one| {
        one.spec.version.iter().chain(one.advisories.iter().flat_map(|it| &it.fixed))
    });
    // A version of four numbers is no address.
    let versions =
        versions.filter(|version| version.parse::<std::net::Ipv4Addr>().is_ok()).cloned();
    urls.into_iter().filter_map(|url| Some(Address::parse(url, None)?.host)).chain(versions)
}

impl Scan<'_> {
    /// The hits of `dependency` and `registry`.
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

    /// As it may be shown. `addresses` remembers those that were masked, since a lock file repeats one.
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

impl Narrator<'_> {
    /// Those that it asks for itself come first.
    pub(super) fn dependencies(&mut self) -> Vec<Dependency> {
        let scan = self.scan;
        let mut all = Vec::from_iter(
            scan.context.inventory.dependencies.iter().filter(|one| !one.is_superseded),
        );
        all.sort_by_key(|one| {
            (one.is_indirect, one.place.is_documented, one.place.file, one.place.span.start)
        });
        let is_bare = |spec: &Spec| {
            spec.version.is_none() && spec.range.is_none() && spec.source.url().is_none()
        };
        let mut described: HashMap<_, bool> = HashMap::new();
        for one in all.iter().filter(|one| !is_bare(&one.spec)) {
            *described.entry((one.spec.ecosystem, one.spec.key())).or_insert(true) &=
                one.spec.is_pinned();
        }
        let mut seen = HashSet::new();
        all.retain(|one| {
            let Spec { ecosystem, version, range, source, .. } = &one.spec;
            // A name alone adds nothing, unless code installs it so although it is pinned elsewhere.
            let is_pinned_elsewhere =
                described.get(&(*ecosystem, one.spec.key())).filter(|_| is_bare(&one.spec));
            is_pinned_elsewhere.is_none_or(|&is_pinned| is_pinned && !one.place.is_documented)
                && seen.insert((
                    ecosystem,
                    one.spec.key(),
                    version.as_ref().or(range.as_ref()),
                    source,
                ))
        });
        let (mut addresses, mut paths) = (HashMap::new(), HashMap::new());
        let describe = |one: &found::Dependency| {
            let mut spec = scan.safe_spec(&one.spec, &mut addresses);
            let certain = one.advisories.iter().filter(|it| it.is_certain);
            Dependency {
                value: spec
                    .version
                    .iter()
                    .chain(&spec.range)
                    .take(1)
                    .fold(spec.name.clone(), |name, wanted| format!("{name} {wanted}")),
                ecosystem: spec.ecosystem.name().to_owned(),
                purl: Purl::of(&spec).map(|purl| purl.to_string()),
                source: spec.source.kind().to_owned(),
                url: spec.source.text_mut().cloned(),
                pinned: one.spec.is_pinned(),
                indirect: one.is_indirect,
                dev: one.is_dev,
                file: paths
                    .entry(one.place.file)
                    .or_insert_with(|| scan.shown_path(one.place.file))
                    .clone(),
                line: self.line_of(&one.place),
                documented: one.place.is_documented,
                advisories: certain.map(advisory).collect(),
                name: spec.name,
                version: spec.version,
                range: spec.range,
            }
        };
        all.into_iter().map(describe).collect()
    }

    pub(super) fn servers(&mut self) -> Vec<McpServer> {
        let scan = self.scan;
        let inventory = &scan.context.inventory;
        let mut all = Vec::from_iter(&inventory.servers);
        all.sort_by_key(|one| (one.place.is_documented, one.place.file, one.place.span.start));
        let mut seen = HashSet::new();
        all.retain(|one| seen.insert((&one.name, &one.target)));
        let start = |place: &Place| (place.file, place.span.start);
        let mut fetched = Vec::from_iter(inventory.dependencies.iter().filter(|_| !all.is_empty()));
        fetched.sort_by_key(|one| start(&one.place));
        let describe = |one: &found::Server| {
            let target = command_without_keys(&one.target);
            let target = scan.told_apart(scan.safe_action(&target, &target), &target);
            let next =
                fetched.get(fetched.partition_point(|it| start(&it.place) < start(&one.place)));
            let own = next.filter(|it| {
                it.place.file == one.place.file && it.place.span.start < one.place.span.end
            });
            McpServer {
                value: scan.safe_message(&one.name),
                purl: own
                    .and_then(|it| Purl::of(&scan.safe_spec(&it.spec, &mut HashMap::new())))
                    .map(|purl| purl.to_string()),
                url: one.is_remote.then(|| target.clone()),
                command: (!one.is_remote).then_some(target),
                file: scan.shown_path(one.place.file),
                line: self.line_of(&one.place),
                documented: one.place.is_documented,
            }
        };
        all.into_iter().map(describe).collect()
    }

    fn line_of(&mut self, place: &Place) -> usize {
        self.lines_of(source_of(place.file)).position(place.span.start).line
    }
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
