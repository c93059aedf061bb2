//! The `dependency` and `registry` rule kinds. The comments here become the JSON Schema's descriptions.

use std::cell::LazyCell;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use soulsieve_behaviour::{Address, HostKind};
use soulsieve_dependencies::{
    Advisory, Declared, Dependency, Ecosystem, Registry, Role, Source, url_without_keys,
};
use soulsieve_matcher::{GaveUp, Pattern};

use super::Parse;
use super::behaviour_check::{BehaviourFault, any_or_none};
use super::definition::Matches;
use super::imitation::Imports;
use super::knowledge::Knowledge;
use crate::hit::{Hit, ScanContext};

/// Every condition that is given must hold, through any one of its values.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct DependencyDefinition {
    ecosystem: Vec<Ecosystem>,
    /// A regex that its name matches.
    regex: Option<String>,
    /// Where it is named.
    declared: Vec<Declared>,
    /// Whether every install gets the same content.
    pinned: Option<bool>,
    /// Whether a hash fixes its content.
    hashed: Option<bool>,
    /// It comes from such an address.
    from: Option<AddressDefinition>,
    is: Option<Sign>,
}

/// Every condition that is given must hold, through any one of its values.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct RegistryDefinition {
    ecosystem: Vec<Ecosystem>,
    role: Vec<Role>,
    /// Whether only a document shows it.
    documented: Option<bool>,
    at: AddressDefinition,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct AddressDefinition {
    host: Vec<HostKind>,
    /// Its host is in one of these lists of `hosts` or `indicators`.
    host_in: Vec<String>,
    /// It is in none of these.
    host_not_in: Vec<String>,
    scheme: Vec<String>,
    /// Whether its domain is named after the ecosystem or one of its tools, as the usual registry's is.
    own_name: Option<bool>,
}

/// What is known against a dependency.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Sign {
    /// Its name is one slip from one under `popular`.
    NearPopular,
    /// Its name is one slip from a library that the code imports and nothing declares, or it has a popular name and is another package or comes from an address.
    InPlaceOfAnother,
    /// A lock file takes it from an address, or under a name, that nothing asked for.
    Diverted,
    /// A lock file takes it from another registry than most of its packages.
    Stray,
    /// A lock file names the registry that it comes from.
    Routed,
    /// An advisory calls it malware.
    Malware,
    /// An advisory calls some of the versions malware that it may get, and it is not popular.
    PerhapsMalware,
    /// An advisory names a fault in its version.
    Vulnerable,
    /// Its manifest is not understood at this place. No other key applies.
    Unreadable,
}

impl DependencyDefinition {
    pub(super) fn needs_advisories(&self) -> bool {
        matches!(self.is, Some(Sign::Malware | Sign::PerhapsMalware | Sign::Vulnerable))
    }
}

/// One rule's `dependency` and `registry`, ready to run.
#[derive(Debug)]
pub struct DependencyCheck {
    dependencies: Vec<(DependencyDefinition, Option<Pattern>)>,
    registries: Vec<RegistryDefinition>,
    knowledge: Arc<Knowledge>,
}

impl DependencyCheck {
    /// `None` for a rule without these kinds.
    pub(super) fn new(
        matches: &Matches,
        knowledge: &Arc<Knowledge>,
        parse: Parse,
    ) -> Result<Option<Self>, BehaviourFault> {
        let addresses = matches
            .dependency
            .iter()
            .flat_map(|it| &it.from)
            .chain(matches.registry.iter().map(|it| &it.at));
        let mut lists = addresses.flat_map(|it| it.host_in.iter().chain(&it.host_not_in));
        if let Some(unknown) = lists.find(|list| knowledge.host_is_in(list, None).is_none()) {
            return Err(BehaviourFault::UnknownHosts(unknown.clone()));
        }
        let parse = |source: &String| {
            parse(source)
                .map_err(|error| BehaviourFault::Regex { source_text: source.clone(), error })
        };
        let dependencies = matches
            .dependency
            .iter()
            .map(|it| Ok((it.clone(), it.regex.as_ref().map(parse).transpose()?)));
        let dependencies = dependencies.collect::<Result<_, _>>()?;
        let check = Self {
            dependencies,
            registries: matches.registry.clone(),
            knowledge: knowledge.clone(),
        };
        Ok(matches.reads_the_inventory().then_some(check))
    }

    pub fn find(&self, context: &ScanContext) -> Result<Vec<Hit>, GaveUp> {
        let inventory = &context.inventory;
        let imports = LazyCell::new(|| Imports::of(context));
        let mut hits = Vec::new();
        for one in &inventory.dependencies {
            for (wanted, pattern) in
                self.dependencies.iter().filter(|(wanted, _)| self.fits(wanted, one))
            {
                if pattern.as_ref().map_or(Ok(true), |it| it.is_found_in(&one.spec.name))? {
                    let hit =
                        |detail| Hit::at_place(context, &one.place, one.spec.source.url(), detail);
                    let found = self.details(wanted.is, one, &imports).into_iter().map(hit);
                    // Without a passage, each advisory on one line has a fingerprint of its own.
                    hits.extend(found.map(|hit| Hit {
                        passage: hit.passage.filter(|_| !wanted.needs_advisories()),
                        ..hit
                    }));
                }
            }
        }
        if self.dependencies.iter().any(|(wanted, _)| wanted.is == Some(Sign::Unreadable)) {
            let faults = inventory
                .faults
                .iter()
                .map(|fault| (fault, context.subject.file(fault.place.file).name()));
            hits.extend(faults.map(|(fault, name)| {
                Hit::at_place(
                    context,
                    &fault.place,
                    None,
                    format!("{name} is not understood: {}", fault.why),
                )
            }));
        }
        for one in inventory
            .registries
            .iter()
            .filter(|one| self.registries.iter().any(|wanted| self.fits_registry(wanted, one)))
        {
            let (ecosystem, host) = (one.ecosystem.name(), host_of(&one.url));
            let detail = match one.role {
                Role::Replacing => format!("Its {ecosystem} packages come from {host}"),
                Role::Extra => format!("{host} may answer for any {ecosystem} package"),
                Role::Lasting => format!("All later {ecosystem} installs will come from {host}"),
            };
            hits.push(Hit::at_place(context, &one.place, Some(&one.url), detail));
        }
        Ok(hits)
    }

    fn fits(&self, wanted: &DependencyDefinition, one: &Dependency) -> bool {
        any_or_none(&wanted.ecosystem, |it| *it == one.spec.ecosystem)
            && any_or_none(&wanted.declared, |it| *it == one.declared)
            && wanted.hashed.is_none_or(|it| it == one.spec.has_hash)
            && wanted.pinned.is_none_or(|it| !one.is_superseded && it == one.spec.is_pinned())
            && wanted.from.as_ref().is_none_or(|from| {
                one.spec.source.url().is_some_and(|url| self.is_at(from, one.spec.ecosystem, url))
            })
    }

    fn fits_registry(&self, wanted: &RegistryDefinition, one: &Registry) -> bool {
        any_or_none(&wanted.ecosystem, |it| *it == one.ecosystem)
            && any_or_none(&wanted.role, |it| *it == one.role)
            && wanted.documented.is_none_or(|it| it == one.place.is_documented)
            && self.is_at(&wanted.at, one.ecosystem, &one.url)
    }

    fn is_at(&self, wanted: &AddressDefinition, ecosystem: Ecosystem, url: &str) -> bool {
        let address = Address::parse(url, Some("ssh"));
        let is_in = |list: &String| self.knowledge.host_is_in(list, address.as_ref()) == Some(true);
        any_or_none(&wanted.host, |it| {
            *it == address.as_ref().map_or(HostKind::Unknown, |address| address.kind)
        }) && any_or_none(&wanted.scheme, |it| {
            address.as_ref().is_some_and(|address| address.scheme == *it)
        }) && any_or_none(&wanted.host_in, is_in)
            && wanted.own_name.is_none_or(|it| {
                it == address
                    .as_ref()
                    .is_some_and(|address| ecosystem.lends_its_name_to(address.domain()))
            })
            && !wanted.host_not_in.iter().any(is_in)
    }

    /// One for each way in which it shows the sign.
    fn details(
        &self,
        sign: Option<Sign>,
        one: &Dependency,
        imports: &LazyCell<Imports, impl FnOnce() -> Imports>,
    ) -> Vec<String> {
        let (spec, knowledge) = (&one.spec, &*self.knowledge);
        let name = &spec.name;
        let origin =
            || spec.source.url().map(|url| format!("{name} comes from {}", url_without_keys(url)));
        let advisories = |is_wanted: &dyn Fn(&Advisory) -> bool| {
            one.advisories.iter().filter(|it| is_wanted(it)).map(|it| in_words(one, it)).collect()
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
                None => imports.imitated_by(one, knowledge).map(|import| {
                    format!("`{name}` is installed, but the code imports `{import}`")
                }),
            },
            Some(Sign::Diverted) if one.is_diverted => match &spec.alias {
                Some(alias) => Some(format!("The lock file installs `{name}` as `{alias}`")),
                None => origin(),
            },
            Some(Sign::Stray) if one.is_a_stray => {
                origin().map(|origin| format!("{origin}, unlike most in its lock file"))
            }
            Some(Sign::Routed)
                if one.declared == Declared::Lock
                    && matches!(spec.source, Source::OtherRegistry(_)) =>
            {
                spec.source
                    .url()
                    .map(|url| format!("The lock file takes packages from {}", host_of(url)))
            }
            Some(Sign::Malware) => return advisories(&|it| it.is_malware && it.is_certain),
            Some(Sign::PerhapsMalware) if !knowledge.is_popular(spec.ecosystem, &spec.key()) => {
                return advisories(&|it| !it.is_certain);
            }
            Some(Sign::Vulnerable) => return advisories(&|it| !it.is_malware),
            Some(_) => None,
        };
        Vec::from_iter(detail)
    }
}

fn in_words(one: &Dependency, advisory: &Advisory) -> String {
    let Advisory { id, aliases, fixed, .. } = advisory;
    let package = [Some(&*one.spec.name), one.spec.version.as_deref()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ");
    let cve = aliases
        .iter()
        .find(|it| it.starts_with("CVE-"))
        .map(|it| format!(" ({it})"))
        .unwrap_or_default();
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
