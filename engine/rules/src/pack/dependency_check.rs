//! Matches the `dependency` and `registry` rule kinds against a package's inventory.

use std::cell::LazyCell;
use std::sync::Arc;

use soulsieve_behaviour::{Address, HostKind};
use soulsieve_dependencies::{
    Advisory, Declared, Dependency, Ecosystem, Registry, Role, Source, url_without_keys,
};
use soulsieve_matcher::{GaveUp, Pattern};

use super::behaviour_check::{BehaviourFault, is_empty_or_any, parse_optional_regex};
use super::imports::Imports;
use crate::definition::{
    AddressDefinition, DependencyDefinition, Matches, RegistryDefinition, Sign,
};
use crate::hit::{Hit, ScanContext};
use crate::knowledge::Knowledge;
use crate::regex_parser::RegexParser;

/// One rule's `dependency` and `registry`, ready to run.
#[derive(Debug)]
pub struct DependencyCheck {
    dependencies: Vec<(DependencyDefinition, Option<Pattern>)>,
    registries: Vec<RegistryDefinition>,
    knowledge: Arc<Knowledge>,
}

impl DependencyCheck {
    /// Compiles a rule's `dependency` and `registry`. `None` if the rule has neither.
    pub(super) fn new(
        matches: &Matches,
        knowledge: &Arc<Knowledge>,
        parse: RegexParser,
    ) -> Result<Option<Self>, BehaviourFault> {
        if !matches.reads_the_inventory() {
            return Ok(None);
        }
        let origins = matches.dependency.iter().filter_map(|dependency| dependency.from.as_ref());
        let addresses = origins.chain(matches.registry.iter().map(|registry| &registry.at));
        let mut lists =
            addresses.flat_map(|address| address.host_in.iter().chain(&address.host_not_in));
        if let Some(unknown) = lists.find(|list| knowledge.host_is_in(list, None).is_none()) {
            return Err(BehaviourFault::UnknownHosts(unknown.clone()));
        }
        let mut dependencies = Vec::new();
        for wanted in &matches.dependency {
            dependencies
                .push((wanted.clone(), parse_optional_regex(wanted.regex.as_deref(), parse)?));
        }
        Ok(Some(Self {
            dependencies,
            registries: matches.registry.clone(),
            knowledge: knowledge.clone(),
        }))
    }

    pub fn find(&self, context: &ScanContext) -> Result<Vec<Hit>, GaveUp> {
        let mut hits = self.dependency_hits(context)?;
        if self.dependencies.iter().any(|(wanted, _)| wanted.is == Some(Sign::Unreadable)) {
            hits.extend(unreadable_manifest_hits(context));
        }
        for registry in &context.inventory.registries {
            if self.registries.iter().any(|wanted| self.fits_registry(wanted, registry)) {
                hits.push(registry_hit(context, registry));
            }
        }
        Ok(hits)
    }

    fn dependency_hits(&self, context: &ScanContext) -> Result<Vec<Hit>, GaveUp> {
        let imports = LazyCell::new(|| Imports::of(context));
        let mut hits = Vec::new();
        for dependency in &context.inventory.dependencies {
            for (wanted, name_pattern) in &self.dependencies {
                if !self.fits(wanted, dependency) {
                    continue;
                }
                if let Some(pattern) = name_pattern
                    && !pattern.is_found_in(&dependency.spec.name)?
                {
                    continue;
                }
                for detail in self.details(wanted.is, dependency, &imports) {
                    let url = dependency.spec.source.url();
                    let mut hit = Hit::at_place(context, &dependency.place, url, detail);
                    if wanted.needs_advisories() {
                        // Without a passage, each advisory on a line gets its own fingerprint.
                        hit.passage = None;
                    }
                    hits.push(hit);
                }
            }
        }
        Ok(hits)
    }

    fn fits(&self, wanted: &DependencyDefinition, dependency: &Dependency) -> bool {
        is_empty_or_any(&wanted.ecosystem, |&ecosystem| ecosystem == dependency.spec.ecosystem)
            && is_empty_or_any(&wanted.declared, |&declared| declared == dependency.declared)
            && wanted.hashed.is_none_or(|hashed| hashed == dependency.spec.has_hash)
            && wanted.pinned.is_none_or(|pinned| {
                !dependency.is_superseded && pinned == dependency.spec.is_pinned()
            })
            && wanted.from.as_ref().is_none_or(|from| {
                dependency
                    .spec
                    .source
                    .url()
                    .is_some_and(|url| self.is_at(from, dependency.spec.ecosystem, url))
            })
    }

    fn fits_registry(&self, wanted: &RegistryDefinition, registry: &Registry) -> bool {
        is_empty_or_any(&wanted.ecosystem, |&ecosystem| ecosystem == registry.ecosystem)
            && is_empty_or_any(&wanted.role, |&role| role == registry.role)
            && wanted.documented.is_none_or(|documented| documented == registry.place.is_documented)
            && self.is_at(&wanted.at, registry.ecosystem, &registry.url)
    }

    fn is_at(&self, wanted: &AddressDefinition, ecosystem: Ecosystem, url: &str) -> bool {
        let address = Address::parse(url, Some("ssh"));
        let address = address.as_ref();
        let host_kind = address.map_or(HostKind::Unknown, |address| address.kind);
        let has_scheme = |scheme: &String| address.is_some_and(|address| address.scheme == *scheme);
        let is_in = |list: &String| self.knowledge.host_is_in(list, address) == Some(true);
        let has_own_name =
            || address.is_some_and(|address| ecosystem.is_namesake_of(address.domain()));
        is_empty_or_any(&wanted.host, |&kind| kind == host_kind)
            && is_empty_or_any(&wanted.scheme, has_scheme)
            && is_empty_or_any(&wanted.host_in, is_in)
            && wanted.own_name.is_none_or(|own_name| own_name == has_own_name())
            && !wanted.host_not_in.iter().any(is_in)
    }

    /// A message for each way in which the dependency shows the `sign`, and none if it does not
    /// show it.
    fn details(
        &self,
        sign: Option<Sign>,
        dependency: &Dependency,
        imports: &LazyCell<Imports, impl FnOnce() -> Imports>,
    ) -> Vec<String> {
        let (spec, knowledge) = (&dependency.spec, &*self.knowledge);
        let name = &spec.name;
        let origin =
            || spec.source.url().map(|url| format!("{name} comes from {}", url_without_keys(url)));
        let advisories = |is_wanted: &dyn Fn(&Advisory) -> bool| {
            dependency
                .advisories
                .iter()
                .filter(|advisory| is_wanted(advisory))
                .map(|advisory| describe_advisory(dependency, advisory))
                .collect()
        };
        let detail = match sign {
            None => Some(origin().unwrap_or_else(|| format!("It depends on {name}"))),
            Some(Sign::InPlaceOfAnother) if matches!(spec.source, Source::Url(_)) => {
                origin().filter(|_| knowledge.is_popular(spec.ecosystem, &spec.key()))
            }
            Some(Sign::NearPopular | Sign::InPlaceOfAnother) if !spec.source.is_a_registry() => {
                None
            }
            Some(Sign::NearPopular) => knowledge
                .popular_name_near(spec)
                .map(|popular| format!("`{name}` is one slip from `{popular}`")),
            Some(Sign::InPlaceOfAnother) => match knowledge.popular_name_taken_by(spec) {
                Some(popular) => Some(format!("`{name}` is installed under the name `{popular}`")),
                None => imports.imitated_by(dependency, knowledge).map(|import| {
                    format!("`{name}` is installed, but the code imports `{import}`")
                }),
            },
            Some(Sign::Diverted) if dependency.is_diverted => match &spec.alias {
                Some(alias) => Some(format!("The lock file installs `{name}` as `{alias}`")),
                None => origin(),
            },
            Some(Sign::Stray) if dependency.is_a_stray => {
                origin().map(|origin| format!("{origin}, unlike most in its lock file"))
            }
            Some(Sign::Routed)
                if dependency.declared == Declared::Lock
                    && matches!(spec.source, Source::OtherRegistry(_)) =>
            {
                spec.source
                    .url()
                    .map(|url| format!("The lock file takes packages from {}", host_of(url)))
            }
            Some(Sign::Malware) => {
                return advisories(&|advisory| advisory.is_malware && advisory.is_certain);
            }
            Some(Sign::PerhapsMalware) if !knowledge.is_popular(spec.ecosystem, &spec.key()) => {
                return advisories(&|advisory| !advisory.is_certain);
            }
            Some(Sign::Vulnerable) => return advisories(&|advisory| !advisory.is_malware),
            Some(_) => None,
        };
        detail.into_iter().collect()
    }
}

fn unreadable_manifest_hits(context: &ScanContext) -> impl Iterator<Item = Hit> {
    context.inventory.faults.iter().map(|fault| {
        let name = context.subject.file(fault.place.file).name();
        let detail = format!("{name} is not understood: {}", fault.why);
        Hit::at_place(context, &fault.place, None, detail)
    })
}

fn registry_hit(context: &ScanContext, registry: &Registry) -> Hit {
    let ecosystem = registry.ecosystem.name();
    let host = host_of(&registry.url);
    let detail = match registry.role {
        Role::Replacing => format!("Its {ecosystem} packages come from {host}"),
        Role::Extra => format!("{host} may answer for any {ecosystem} package"),
        Role::Lasting => format!("All later {ecosystem} installs will come from {host}"),
    };
    Hit::at_place(context, &registry.place, Some(&registry.url), detail)
}

fn describe_advisory(dependency: &Dependency, advisory: &Advisory) -> String {
    let Advisory { id, aliases, fixed, .. } = advisory;
    let name = &dependency.spec.name;
    let package = match &dependency.spec.version {
        Some(version) => format!("{name} {version}"),
        None => name.clone(),
    };
    let cve = match aliases.iter().find(|alias| alias.starts_with("CVE-")) {
        Some(alias) => format!(" ({alias})"),
        None => String::new(),
    };
    match (advisory.is_malware, fixed) {
        (true, _) if advisory.is_certain => format!("{package} is malware: {id}"),
        (true, _) => format!("Some versions of {package} are malware: {id}"),
        (false, Some(fixed)) => format!("{package} has {id}{cve}, fixed in {fixed}"),
        (false, None) => format!("{package} has {id}{cve}, with no fix"),
    }
}

fn host_of(url: &str) -> String {
    Address::parse(url, Some("ssh"))
        .map_or_else(|| "a computed address".to_owned(), |address| address.host)
}
