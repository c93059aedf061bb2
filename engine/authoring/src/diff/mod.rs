//! What changed between two versions of a pack.

mod extensions;
mod impact;

use std::collections::{BTreeMap, BTreeSet, HashSet};

pub use impact::{Impact, Movement, RuleImpact, Sample};
use semver::Version;
use serde::Serialize;
use serde_json::{Value, json};
use soulsieve_rules::pack::{Pack, PackInfo, RuleDefinition, as_written};

/// A change to these keys changes no finding.
const WORDING: [&str; 5] = ["title", "why", "fix", "tags", "examples"];

/// The rules that were added, removed and changed.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PackDiff {
    /// The earlier version.
    pub old: PackInfo,
    /// The later version.
    pub new: PackInfo,
    /// In the order of the rules' ids.
    pub changes: Vec<Change>,
    /// The largest bump that any change calls for.
    pub bump: Bump,
    /// The old version with that bump.
    pub least_version: String,
    /// Whether the new version is at least that.
    pub version_is_enough: bool,
}

/// How one rule changed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The rule's id.
    pub rule: String,
    /// Its title.
    pub title: String,
    /// Whether it came, went or changed.
    pub kind: ChangeKind,
    /// The keys that changed, and the term lists, checks and files that changed beneath it.
    pub what: Vec<String>,
    /// The bump that this calls for.
    pub bump: Bump,
}

/// Whether a rule came, went or changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

/// Which part of a semantic version must grow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Bump {
    /// The packs are the same.
    None,
    /// No finding changes.
    Patch,
    /// A rule was added, or matches differently.
    Minor,
    /// A rule was removed, or its severity was raised.
    Major,
}

impl std::fmt::Display for Bump {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl PackDiff {
    /// Compares the packs as written.
    pub fn new(old: &Pack, new: &Pack) -> Self {
        fn rules(pack: &Pack) -> BTreeMap<&String, &RuleDefinition> {
            pack.sections.rules().map(|rule| (&rule.id, &**rule)).collect()
        }
        let before = rules(old);
        let after = rules(new);
        let shared = [Shared::of(old), Shared::of(new)];
        let built_in = Pack::built_in();
        let others = || built_in.iter().filter(|pack| pack.info.name != new.info.name);
        let is_built_in = |id: &String| {
            others().flat_map(|pack| pack.sections.rules()).any(|rule| rule.id == *id)
        };
        let ids: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        let changes = ids.into_iter().filter_map(|&id| {
            let (rule, kind, what, bump) = match (before.get(id), after.get(id)) {
                (Some(old), Some(new)) => {
                    let (what, bump) = compare(old, new, &shared)?;
                    (new, ChangeKind::Changed, what, bump)
                }
                (None, new) => {
                    let replaces = is_built_in(id).then(|| "it replaces the built-in rule".into());
                    (new?, ChangeKind::Added, Vec::from_iter(replaces), Bump::Minor)
                }
                (Some(old), None) => (old, ChangeKind::Removed, Vec::new(), Bump::Major),
            };
            Some(Change { rule: id.clone(), title: rule.title.clone(), kind, what, bump })
        });
        let changes: Vec<Change> =
            changes.chain(extensions::changes(old, new, &built_in, &shared)).collect();
        let at_least = if old.info.digest == new.info.digest { Bump::None } else { Bump::Patch };
        let bump = changes.iter().map(|change| change.bump).fold(at_least, Bump::max);
        let [from, to] = [old, new]
            .map(|pack| Version::parse(&pack.info.version).unwrap_or(Version::new(0, 0, 0)));
        let least = match bump {
            Bump::None => from,
            Bump::Patch => Version::new(from.major, from.minor, from.patch.saturating_add(1)),
            Bump::Minor => Version::new(from.major, from.minor.saturating_add(1), 0),
            Bump::Major => Version::new(from.major.saturating_add(1), 0, 0),
        };
        let version_is_enough = Version::new(to.major, to.minor, to.patch) >= least;
        Self {
            old: old.info.clone(),
            new: new.info.clone(),
            changes,
            bump,
            least_version: least.to_string(),
            version_is_enough,
        }
    }
}

fn compare(
    old: &RuleDefinition,
    new: &RuleDefinition,
    shared: &[Shared; 2],
) -> Option<(Vec<String>, Bump)> {
    let before = as_written(old);
    let after = as_written(new);
    let keys = before.keys().chain(after.keys()).filter(|&key| before.get(key) != after.get(key));
    let mut what: BTreeSet<String> =
        keys.filter_map(|key| Some(key.as_str()?.to_owned())).collect();
    let used = shared[0].used_by(old).into_iter().chain(shared[1].used_by(new));
    what.extend(
        used.filter(|part| shared[0].0.get(part) != shared[1].0.get(part))
            .map(|(kind, name)| format!("{kind} {name}")),
    );
    let bump = match what.iter().all(|key| WORDING.contains(&key.as_str())) {
        _ if new.severity > old.severity => Bump::Major,
        true => Bump::Patch,
        false => Bump::Minor,
    };
    if what.remove("severity") {
        what.insert(format!("severity from {} to {}", old.severity, new.severity));
    }
    (!what.is_empty()).then(|| (Vec::from_iter(what), bump))
}

/// What a pack's rules share, by its kind and name, as text.
struct Shared(BTreeMap<(&'static str, String), String>);

impl Shared {
    fn of(pack: &Pack) -> Self {
        let lists = pack
            .sections
            .term_lists()
            .map(|(_, name, terms)| ("term list", name.as_str(), json!(terms).to_string()));
        let checks = pack
            .sections
            .checks()
            .map(|(_, name, script)| ("check", name, script.replace('\r', "")));
        let groups = pack
            .sections
            .check_groups()
            .map(|(_, name, members)| ("check", name, json!(members).to_string()));
        // A guard's text goes with each check that it keeps from judging.
        let guards = pack.sections.guards().flat_map(|(_, guard)| {
            guard
                .skip
                .iter()
                .map(|name| ("check", name.as_str(), json!(guard.condition).to_string()))
        });
        let declared = pack
            .sections
            .declared_checks()
            .map(|(_, name, check)| ("check", name, json!(check.cases).to_string()));
        let conditions = pack
            .sections
            .conditions()
            .map(|(_, name, it)| ("condition", name, json!(it).to_string()));
        let conditions = conditions.chain(
            pack.sections.parts().map(|(_, name, it)| ("part", name, json!(it).to_string())),
        );
        let libraries = pack
            .sections
            .libraries()
            .map(|source| ("functions in", source.name.as_str(), source.text.replace('\r', "")));
        let weights = pack.files.contents.iter().filter(|(name, _)| name.ends_with(".weights"));
        let weights = weights
            .map(|(name, bytes)| ("weights", name.as_str(), blake3::hash(bytes).to_string()));
        let named = pack.sections.named_lists(&pack.files);
        let named = named.iter().filter(|list| !list.is_added);
        let named = named.map(|list| ("list", list.name.as_str(), json!(list.entries).to_string()));
        let models = pack.sections.models_as_text().map(|(file, text)| ("models in", file, text));
        let mut parts = BTreeMap::<_, String>::new();
        let scripts =
            checks.chain(declared).chain(guards).chain(conditions).chain(groups).chain(libraries);
        for (kind, name, text) in lists.chain(scripts).chain(weights).chain(named).chain(models) {
            parts.entry((kind, name.to_owned())).or_default().push_str(&text);
        }
        Self(parts)
    }

    /// Goes by mention, directly or not, and so may name a part that makes no difference.
    fn used_by(&self, rule: &RuleDefinition) -> BTreeSet<(&'static str, String)> {
        let runs_scripts = rule.matches.script.is_some() || !rule.context.is_empty();
        let reads_behaviour = !rule.matches.fact.is_empty() || !rule.matches.flow.is_empty();
        let script = rule.matches.script.as_deref().unwrap_or_default();
        let own = format!("{}{}{script}", values_in(&json!(rule.matches)), json!(rule.context));
        let mut used = BTreeSet::new();
        let mut unread = vec![own.as_str()];
        while let Some(text) = unread.pop() {
            let mentioned: HashSet<&str> = text.split(['<', '>', '"']).collect();
            for (part @ (kind, name), text) in &self.0 {
                let is_used = mentioned.contains(name.as_str())
                    || runs_scripts && *kind == "functions in"
                    || reads_behaviour && *kind == "models in";
                if is_used && used.insert(part.clone()) {
                    unread.push(text);
                }
            }
        }
        used
    }
}

/// Without the keys, which would read as mentions of term lists of the same names.
fn values_in(value: &Value) -> String {
    match value {
        Value::Object(members) => members.values().map(values_in).collect(),
        Value::Array(items) => items.iter().map(values_in).collect(),
        scalar => scalar.to_string(),
    }
}
