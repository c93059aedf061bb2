//! What packs offer to a rule: lists, context checks and kinds of fact, each with the rules that use it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};
use soulsieve_behaviour::FactKind;
use soulsieve_behaviour::model::Model;
use soulsieve_package::hosts::Hosts;
use soulsieve_rules::hit::Quality;
use soulsieve_rules::pack::{
    ConditionDefinition, Pack, PartDefinition, RuleDefinition, TermDefinition, without_defaults,
};
use soulsieve_rules::script::Survey;
use soulsieve_scanner::Scanner;

/// Something that a rule can name. Its texts are a pack's own, and are not escaped.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub kind: ItemKind,
    pub name: String,
    /// The pack that defines it, and those that add to it.
    pub packs: Vec<String>,
    /// One line.
    pub about: String,
    /// Its entries, or its script's lines.
    pub definition: Vec<String>,
    /// The rules in use that depend on it, directly or not.
    pub used_by: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ItemKind {
    Terms,
    Values,
    Hosts,
    Indicators,
    Check,
    Condition,
    Part,
    Fact,
    Model,
    Agent,
    /// Of a pack's library. It is only followed, and never listed.
    Function,
}

impl ItemKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Terms => "term list",
            Self::Values => "list of values",
            Self::Hosts => "list of hosts",
            Self::Indicators => "list of indicators",
            Self::Check => "context check",
            Self::Condition => "condition",
            Self::Part => "part of a hit's surroundings",
            Self::Fact => "kind of fact",
            Self::Model => "library or program with models",
            Self::Agent => "agent host",
            Self::Function => "function",
        }
    }
}

/// The kind of list that a Rhai function's last argument names.
pub(crate) fn list_named_by(function: &str) -> Option<ItemKind> {
    match function {
        "has" | "opens_with" | "closes_with" | "before_first" | "after_last" | "find_terms" => {
            Some(ItemKind::Terms)
        }
        "meets" => Some(ItemKind::Condition),
        "is_in" => Some(ItemKind::Values),
        "host_in" => Some(ItemKind::Hosts),
        _ => None,
    }
}

/// The keys of a model that say what it is about, and not what that does.
const SELECTORS: [&str; 11] = [
    "language",
    "call",
    "name",
    "set",
    "when",
    "unless",
    "needs",
    "options",
    "pair-options",
    "word-options",
    "from",
];

type Name = (ItemKind, String);

/// Each item, with what it names in its turn.
#[derive(Default)]
struct Graph(BTreeMap<Name, (Item, Vec<Name>)>);

/// Everything that a pack added to `scanner` could name, by kind and name.
pub fn catalogue(scanner: &Scanner) -> Vec<Item> {
    let mut graph = Graph::default();
    graph.add_facts();
    graph.add_agents();
    for Quality { name, about, .. } in Quality::ALL {
        let (item, named) = blank(ItemKind::Condition, name);
        graph.0.insert(
            (item.kind, item.name.clone()),
            (Item { about: about.to_owned(), ..item }, named),
        );
    }
    scanner.rules.packs.iter().for_each(|pack| graph.add_pack(pack));
    for rule in &scanner.rules.rules {
        graph.credit(&rule.definition.id, rule.parts().flat_map(named_by_rule).collect());
    }
    let items = graph.0.into_values().map(|(item, _)| item);
    let mut items: Vec<Item> = items.filter(|item| item.kind != ItemKind::Function).collect();
    for item in &mut items {
        item.used_by.sort();
        if item.about.is_empty() && item.kind == ItemKind::Model {
            item.about = "offline".to_owned();
        } else if item.about.is_empty() {
            let first = item.definition.iter().take(8);
            item.about = first.map(String::as_str).collect::<Vec<_>>().join(", ");
        }
    }
    items
}

impl Graph {
    /// A later pack's item takes the place of an earlier one, unless it `is_added` to that.
    fn entry(
        &mut self,
        kind: ItemKind,
        name: &str,
        pack: &Pack,
        is_added: bool,
    ) -> &mut (Item, Vec<Name>) {
        let entry = self.0.entry((kind, name.to_owned())).or_insert_with(|| blank(kind, name));
        if !entry.0.packs.contains(&pack.info.name) {
            if !is_added {
                *entry = blank(kind, name);
            }
            entry.0.packs.push(pack.info.name.clone());
        }
        entry
    }

    fn add_facts(&mut self) {
        let schema = schemars::schema_for!(FactKind);
        for kind in schema.get("oneOf").and_then(Value::as_array).into_iter().flatten() {
            let text = |key: &str| kind[key].as_str().unwrap_or_default().to_owned();
            let (item, named) = blank(ItemKind::Fact, &text("const"));
            self.0.insert(
                (item.kind, item.name.clone()),
                (Item { about: text("description"), ..item }, named),
            );
        }
    }

    fn add_agents(&mut self) {
        for host in &Hosts::known().all {
            let key = (ItemKind::Agent, host.name.clone());
            let (item, _) = self.0.entry(key).or_insert_with(|| blank(ItemKind::Agent, &host.name));
            let homes = host.homes.iter().map(|home| &*home.path.0);
            item.about =
                Vec::from_iter(homes.chain(host.project.iter().map(String::as_str))).join(", ");
            let written = serde_yaml::to_string(&without_defaults(host)).unwrap_or_default();
            item.definition.extend(written.lines().map(String::from));
        }
    }

    fn add_pack(&mut self, pack: &Pack) {
        let mut term_lists: Vec<_> = pack.sections.term_lists().map(|list| (list, false)).collect();
        // The built-in lists are in nine languages, and the manual is in one.
        term_lists.sort_by_key(|((source, ..), _)| !source.name.contains("/en"));
        for ((_, name, terms), is_added) in
            term_lists.into_iter().chain(pack.sections.added_terms().map(|list| (list, true)))
        {
            let (item, named) = self.entry(ItemKind::Terms, name, pack, is_added);
            for term in terms {
                item.definition.push(match term {
                    TermDefinition::Phrase(phrase) => {
                        named.extend(lists_in_phrase(phrase));
                        phrase.clone()
                    }
                    TermDefinition::Regex { regex } => format!("regex: {regex}"),
                });
            }
        }
        for list in pack.sections.named_lists(&pack.files) {
            let kind = match list.kind {
                "values" => ItemKind::Values,
                "hosts" => ItemKind::Hosts,
                _ => ItemKind::Indicators,
            };
            self.entry(kind, list.name, pack, list.is_added).0.definition.extend(list.entries);
        }
        pack.sections.models().for_each(|model| self.add_model(model, pack));
        for (_, name, script) in pack.sections.checks() {
            let (item, named) = self.entry(ItemKind::Check, name, pack, false);
            let comment = script.lines().map_while(|line| line.strip_prefix("//"));
            item.about = comment.map(str::trim).collect::<Vec<_>>().join(" ");
            item.definition = script.lines().map(String::from).collect();
            *named = named_by_script(script);
        }
        self.add_conditions(pack);
        for (_, name, members) in pack.sections.check_groups() {
            let (item, named) = self.entry(ItemKind::Check, name, pack, false);
            item.about = format!("A group: {}", members.join(", "));
            *named = members.iter().map(|member| (ItemKind::Check, member.clone())).collect();
        }
        for function in pack.sections.libraries().flat_map(|source| source.text.split("\nfn ")) {
            let function = function.trim_start_matches("fn ");
            let name = function.split('(').next().unwrap_or_default();
            let body = &function[..function.rfind('}').map_or(0, |end| end + 1)];
            self.entry(ItemKind::Function, name, pack, false).1 =
                named_by_script(&format!("fn {body}"));
        }
    }

    fn add_conditions(&mut self, pack: &Pack) {
        for (_, name, condition) in pack.sections.conditions() {
            let (item, named) = self.entry(ItemKind::Condition, name, pack, false);
            item.about = in_one_line(&json!(without_defaults(condition)));
            (item.definition, *named) = (lines_of(condition), named_by_condition(condition));
        }
        for (_, name, part) in pack.sections.parts() {
            let (item, named) = self.entry(ItemKind::Part, name, pack, false);
            item.about = in_one_line(&json!(without_defaults(part)));
            (item.definition, *named) = (lines_of(part), named_by_part(part));
        }
        for (_, name, check) in pack.sections.declared_checks() {
            let (item, named) = self.entry(ItemKind::Check, name, pack, false);
            (item.about, item.definition) = (check.about.clone(), lines_of(&check.cases));
            *named = check
                .cases
                .iter()
                .flat_map(|case| &case.condition)
                .flat_map(named_by_condition)
                .collect();
        }
        for (_, guard) in pack.sections.guards() {
            for check in &guard.skip {
                let (item, named) = self.entry(ItemKind::Check, check, pack, false);
                let condition = in_one_line(&json!(without_defaults(&guard.condition)));
                item.definition.push(format!("It is skipped if: {condition}"));
                named.extend(named_by_condition(&guard.condition));
            }
        }
    }

    /// A model is listed under each library or program that it is about.
    fn add_model(&mut self, model: &Model, pack: &Pack) {
        let is_said = |value: &Value| {
            !matches!(value, Value::Null | Value::Bool(false))
                && *value != json!([])
                && *value != json!(0)
        };
        let mut written = json!(model);
        let keys = written.as_object_mut().expect("a model is an object");
        keys.values_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|it| it.retain(|_, value| is_said(value)));
        keys.retain(|key, value| {
            (is_said(value) || key == "wraps" && !value.is_null())
                && !["of", "library", "command"].contains(&&**key)
        });
        let effects =
            Vec::from_iter(keys.keys().filter(|key| !SELECTORS.contains(&key.as_str())).cloned());
        let about = match &model.contacts {
            _ if model.library.is_empty() => effects,
            Some(contacts) => vec![format!(
                "client of {}",
                contacts.client_of.as_deref().filter(|it| *it != "{}").unwrap_or("any address")
            )],
            None => vec![if model.receives.is_some() { "server" } else { "offline" }.to_owned()],
        };
        for name in [&model.of, &model.library, &model.command].into_iter().flatten() {
            let (item, _) = self.entry(ItemKind::Model, name, pack, true);
            item.definition.push(written.to_string());
            let mut words =
                BTreeSet::from_iter(item.about.split(", ").chain(about.iter().map(String::as_str)));
            words.remove("");
            item.about = Vec::from_iter(words).join(", ");
        }
    }

    fn credit(&mut self, rule: &str, mut unread: Vec<Name>) {
        let mut seen = BTreeSet::new();
        while let Some(name) = unread.pop() {
            // `host-in` takes either.
            unread.extend(
                (name.0 == ItemKind::Hosts).then(|| (ItemKind::Indicators, name.1.clone())),
            );
            if let Some((item, named)) = self.0.get_mut(&name).filter(|_| seen.insert(name.clone()))
            {
                item.used_by.push(rule.to_owned());
                unread.extend(named.iter().cloned());
            }
        }
    }
}

fn blank(kind: ItemKind, name: &str) -> (Item, Vec<Name>) {
    let name = name.to_owned();
    let item = Item {
        kind,
        name,
        packs: Vec::new(),
        about: String::new(),
        definition: Vec::new(),
        used_by: Vec::new(),
    };
    (item, Vec::new())
}

fn lists_in_phrase(phrase: &str) -> impl Iterator<Item = Name> {
    let names = phrase.split('<').skip(1).filter_map(|rest| rest.split_once('>'));
    names.map(|(name, _)| (ItemKind::Terms, name.to_owned()))
}

fn lines_of(written: &impl Serialize) -> Vec<String> {
    let text = serde_yaml::to_string(&without_defaults(written)).unwrap_or_default();
    text.lines().map(String::from).collect()
}

/// In YAML's flow style, for reading only.
fn in_one_line(written: &Value) -> String {
    match written {
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(in_one_line)).join(", "))
        }
        Value::Object(entries) => {
            let entries =
                entries.iter().map(|(key, value)| format!("{key}: {}", in_one_line(value)));
            format!("{{ {} }}", Vec::from_iter(entries).join(", "))
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn named_by_condition(condition: &ConditionDefinition) -> Vec<Name> {
    let named_by_one = |one: &ConditionDefinition| match one {
        ConditionDefinition::Named(name) => vec![(ItemKind::Condition, name.clone())],
        ConditionDefinition::Tests(tests) => {
            let with_lists = [&tests.has, &tests.opens_with, &tests.closes_with];
            let parts = with_lists.iter().flat_map(|it| it.keys());
            let parts = parts
                .chain(tests.matches.keys())
                .chain(tests.at_most.keys())
                .chain(tests.is.keys());
            names(ItemKind::Terms, with_lists.iter().flat_map(|it| it.values().flatten()))
                .chain(names(ItemKind::Part, parts))
                .chain(names(ItemKind::Hosts, &tests.host_in))
                .collect()
        }
    };
    condition.with_inner().into_iter().flat_map(named_by_one).collect()
}

fn named_by_part(part: &PartDefinition) -> Vec<Name> {
    names(ItemKind::Part, part.of.iter().chain(&part.otherwise))
        .chain(names(ItemKind::Terms, part.after_last.iter().chain(&part.before_first)))
        .chain(part.condition.iter().flat_map(named_by_condition))
        .collect()
}

fn names<'a>(
    kind: ItemKind,
    all: impl IntoIterator<Item = &'a String>,
) -> impl Iterator<Item = Name> {
    all.into_iter().map(move |name| (kind, name.clone()))
}

fn named_by_script(script: &str) -> Vec<Name> {
    let calls = Survey::of(script).unwrap_or_default().calls.into_iter();
    calls
        .map(|call| {
            list_named_by(&call.name).zip(call.literal).unwrap_or((ItemKind::Function, call.name))
        })
        .collect()
}

fn named_by_rule(rule: &RuleDefinition) -> Vec<Name> {
    let matches = &rule.matches;
    let all =
        |kind, names: &[String]| names.iter().map(|name| (kind, name.clone())).collect::<Vec<_>>();
    let mut named = all(ItemKind::Check, &rule.context);
    named.extend(all(ItemKind::Indicators, &matches.indicators));
    named.extend(matches.classifier.iter().flat_map(|model| all(ItemKind::Terms, &model.terms)));
    named.extend(
        matches.sentence.iter().chain(&matches.paragraph).flat_map(|query| lists_in_phrase(query)),
    );
    named.extend(matches.script.iter().flat_map(|script| named_by_script(script)));
    let flows = matches.flow.iter().map(|flow| json!(flow));
    let ends = flows.flat_map(|flow| [flow["from"].clone(), flow["to"].clone()]);
    for fact in matches.fact.iter().map(|fact| json!(fact)).chain(ends) {
        let keys = [
            ("kind", ItemKind::Fact),
            ("in", ItemKind::Values),
            ("not-in", ItemKind::Values),
            ("host-in", ItemKind::Hosts),
        ];
        for (key, kind) in keys {
            let values =
                fact[key].as_array().map_or(std::slice::from_ref(&fact[key]), Vec::as_slice);
            named.extend(values.iter().filter_map(|name| Some((kind, name.as_str()?.to_owned()))));
        }
    }
    named
}
