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
    /// Whether the new version is at least `least_version`.
    pub version_is_enough: bool,
}

/// How one rule changed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The rule's id.
    pub rule: String,
    /// The rule's title.
    pub title: String,
    /// Whether the rule was added, removed or changed.
    pub kind: ChangeKind,
    /// The keys that changed, and the term lists, checks and files that changed beneath it.
    pub what: Vec<String>,
    /// The bump that this calls for.
    pub bump: Bump,
}

/// Whether a rule was added, removed or changed.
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

impl Bump {
    fn apply_to(self, from: Version) -> Version {
        match self {
            Self::None => from,
            Self::Patch => Version::new(from.major, from.minor, from.patch.saturating_add(1)),
            Self::Minor => Version::new(from.major, from.minor.saturating_add(1), 0),
            Self::Major => Version::new(from.major.saturating_add(1), 0, 0),
        }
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
        let shared = [SharedDefinitions::of(old), SharedDefinitions::of(new)];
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
                    let mut what = Vec::new();
                    if is_built_in(id) {
                        what.push("it replaces the built-in rule".into());
                    }
                    (new?, ChangeKind::Added, what, Bump::Minor)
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
        let least = bump.apply_to(from);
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

/// What changed in a rule and in the definitions that it uses, with the bump that this calls for.
/// `None` if nothing changed.
fn compare(
    old: &RuleDefinition,
    new: &RuleDefinition,
    shared: &[SharedDefinitions; 2],
) -> Option<(Vec<String>, Bump)> {
    let before = as_written(old);
    let after = as_written(new);
    let keys = before.keys().chain(after.keys()).filter(|&key| before.get(key) != after.get(key));
    let mut what: BTreeSet<String> =
        keys.filter_map(|key| Some(key.as_str()?.to_owned())).collect();
    let [old_shared, new_shared] = shared;
    for key in old_shared.used_by(old).into_iter().chain(new_shared.used_by(new)) {
        if old_shared.0.get(&key) != new_shared.0.get(&key) {
            let (kind, name) = key;
            what.insert(format!("{kind} {name}"));
        }
    }
    let bump = if new.severity > old.severity {
        Bump::Major
    } else if what.iter().all(|key| WORDING.contains(&key.as_str())) {
        Bump::Patch
    } else {
        Bump::Minor
    };
    if what.remove("severity") {
        what.insert(format!("severity from {} to {}", old.severity, new.severity));
    }
    if what.is_empty() { None } else { Some((what.into_iter().collect(), bump)) }
}

/// The lists, checks and other definitions that a pack's rules share. Each is kept as text, under
/// its kind and name.
struct SharedDefinitions(BTreeMap<(&'static str, String), String>);

impl SharedDefinitions {
    fn of(pack: &Pack) -> Self {
        let sections = &pack.sections;
        let mut texts = BTreeMap::<_, String>::new();
        let mut add = |kind: &'static str, name: &str, text: String| {
            texts.entry((kind, name.to_owned())).or_default().push_str(&text);
        };
        for (_, name, terms) in sections.term_lists() {
            add("term list", name, json!(terms).to_string());
        }
        for (_, name, script) in sections.checks() {
            add("check", name, script.replace('\r', ""));
        }
        for (_, name, check) in sections.declared_checks() {
            add("check", name, json!(check.cases).to_string());
        }
        // A guard's text counts as part of each check that it skips.
        for (_, guard) in sections.guards() {
            for name in &guard.skip {
                add("check", name, json!(guard.condition).to_string());
            }
        }
        for (_, name, condition) in sections.conditions() {
            add("condition", name, json!(condition).to_string());
        }
        for (_, name, part) in sections.parts() {
            add("part", name, json!(part).to_string());
        }
        for (_, name, members) in sections.check_groups() {
            add("check", name, json!(members).to_string());
        }
        for source in sections.libraries() {
            add("functions in", &source.name, source.text.replace('\r', ""));
        }
        for (name, bytes) in &pack.files.contents {
            if name.ends_with(".weights") {
                add("weights", name, blake3::hash(bytes).to_string());
            }
        }
        for list in sections.named_lists(&pack.files) {
            if !list.is_added {
                add("list", list.name, json!(list.entries).to_string());
            }
        }
        for (file, text) in sections.models_as_text() {
            add("models in", file, text);
        }
        Self(texts)
    }

    /// The definitions that a rule mentions, directly or not. A mention is enough, so the result
    /// may include a definition that makes no difference to the rule.
    fn used_by(&self, rule: &RuleDefinition) -> BTreeSet<(&'static str, String)> {
        let runs_scripts = rule.matches.script.is_some() || !rule.context.is_empty();
        let reads_behaviour = !rule.matches.fact.is_empty() || !rule.matches.flow.is_empty();
        let script = rule.matches.script.as_deref().unwrap_or_default();
        let own = format!("{}{}{script}", values_in(&json!(rule.matches)), json!(rule.context));
        let mut used = BTreeSet::new();
        let mut worklist = vec![own.as_str()];
        while let Some(text) = worklist.pop() {
            let mentioned: HashSet<&str> = text.split(['<', '>', '"']).collect();
            for (part @ (kind, name), text) in &self.0 {
                let is_used = mentioned.contains(name.as_str())
                    || (runs_scripts && *kind == "functions in")
                    || (reads_behaviour && *kind == "models in");
                if is_used && used.insert(part.clone()) {
                    worklist.push(text);
                }
            }
        }
        used
    }
}

/// The JSON's values as one text. Keys are left out, since they would read as mentions of term
/// lists with the same names.
fn values_in(value: &Value) -> String {
    match value {
        Value::Object(members) => members.values().map(values_in).collect(),
        Value::Array(items) => items.iter().map(values_in).collect(),
        scalar => scalar.to_string(),
    }
}
