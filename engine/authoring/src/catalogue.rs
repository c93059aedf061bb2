//! What packs offer to a rule: lists, context checks and kinds of fact, each with the rules that
//! use it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};
use soulsieve_behaviour::FactKind;
use soulsieve_behaviour::model::Model;
use soulsieve_package::hosts::Hosts;
use soulsieve_rules::hit::BuiltInCondition;
use soulsieve_rules::pack::{
    ConditionDefinition, Pack, PartDefinition, RuleDefinition, TermDefinition, without_defaults,
};
use soulsieve_rules::script::Symbols;
use soulsieve_scanner::Scanner;

/// Something that a rule can name. Its texts are a pack's own, and are not escaped.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub kind: ItemKind,
    pub name: String,
    /// The pack that defines it, and those that add to it.
    pub packs: Vec<String>,
    /// A description in one line.
    pub about: String,
    /// The item's entries, or the lines of its script.
    pub definition: Vec<String>,
    /// The rules in use that depend on it, directly or not.
    pub used_by: Vec<String>,
}

/// The kinds of thing that a rule can name.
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
    /// A function of a pack's library. Uses are followed through it, but it is never listed.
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

/// The keys of a model that say which calls it is about, as opposed to what those calls do.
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

type ItemKey = (ItemKind, String);

struct Node {
    item: Item,
    /// The items that this item names.
    named: Vec<ItemKey>,
}

impl Node {
    fn new(kind: ItemKind, name: &str) -> Self {
        let item = Item {
            kind,
            name: name.to_owned(),
            packs: Vec::new(),
            about: String::new(),
            definition: Vec::new(),
            used_by: Vec::new(),
        };
        Self { item, named: Vec::new() }
    }
}

/// Every item, with an edge to each item that it names.
#[derive(Default)]
struct Graph(BTreeMap<ItemKey, Node>);

/// Everything that a pack added to `scanner` could name, by kind and name.
pub fn catalogue(scanner: &Scanner) -> Vec<Item> {
    let mut graph = Graph::default();
    graph.add_facts();
    graph.add_agents();
    for BuiltInCondition { name, about, .. } in BuiltInCondition::ALL {
        graph.add_built_in(ItemKind::Condition, name, about);
    }
    for pack in &scanner.rules.packs {
        graph.add_pack(pack);
    }
    for rule in &scanner.rules.rules {
        graph.mark_used_by(&rule.definition.id, rule.parts().flat_map(named_by_rule).collect());
    }
    let items = graph.0.into_values().map(|node| node.item);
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
    /// The node that `pack` defines. It replaces an earlier pack's node, unless the pack only adds
    /// to that, as `is_added` says.
    fn entry(&mut self, kind: ItemKind, name: &str, pack: &Pack, is_added: bool) -> &mut Node {
        let entry = self.0.entry((kind, name.to_owned())).or_insert_with(|| Node::new(kind, name));
        if !entry.item.packs.contains(&pack.info.name) {
            if !is_added {
                *entry = Node::new(kind, name);
            }
            entry.item.packs.push(pack.info.name.clone());
        }
        entry
    }

    fn add_built_in(&mut self, kind: ItemKind, name: &str, about: &str) {
        let mut node = Node::new(kind, name);
        node.item.about = about.to_owned();
        self.0.insert((kind, name.to_owned()), node);
    }

    fn add_facts(&mut self) {
        let schema = schemars::schema_for!(FactKind);
        for kind in schema.get("oneOf").and_then(Value::as_array).into_iter().flatten() {
            let text = |key: &str| kind[key].as_str().unwrap_or_default();
            self.add_built_in(ItemKind::Fact, text("const"), text("description"));
        }
    }

    fn add_agents(&mut self) {
        for host in &Hosts::known().all {
            let key = (ItemKind::Agent, host.name.clone());
            let Node { item, .. } =
                self.0.entry(key).or_insert_with(|| Node::new(ItemKind::Agent, &host.name));
            let homes = host.homes.iter().map(|home| &*home.path.0);
            item.about =
                homes.chain(host.project.iter().map(String::as_str)).collect::<Vec<_>>().join(", ");
            let written = serde_yaml::to_string(&without_defaults(host)).unwrap_or_default();
            item.definition.extend(written.lines().map(String::from));
        }
    }

    fn add_pack(&mut self, pack: &Pack) {
        self.add_term_lists(pack);
        self.add_named_lists(pack);
        for model in pack.sections.models() {
            self.add_model(model, pack);
        }
        self.add_script_checks(pack);
        self.add_conditions(pack);
        self.add_check_groups(pack);
        self.add_functions(pack);
    }

    fn add_term_lists(&mut self, pack: &Pack) {
        let mut term_lists: Vec<_> = pack.sections.term_lists().map(|list| (list, false)).collect();
        // English entries come first: the built-in lists are in nine languages, and the manual is
        // in English.
        term_lists.sort_by_key(|((source, ..), _)| !source.name.contains("/en"));
        for ((_, name, terms), is_added) in
            term_lists.into_iter().chain(pack.sections.added_terms().map(|list| (list, true)))
        {
            let Node { item, named } = self.entry(ItemKind::Terms, name, pack, is_added);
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
    }

    fn add_named_lists(&mut self, pack: &Pack) {
        for list in pack.sections.named_lists(&pack.files) {
            let kind = match list.kind {
                "values" => ItemKind::Values,
                "hosts" => ItemKind::Hosts,
                _ => ItemKind::Indicators,
            };
            self.entry(kind, list.name, pack, list.is_added).item.definition.extend(list.entries);
        }
    }

    fn add_script_checks(&mut self, pack: &Pack) {
        for (_, name, script) in pack.sections.checks() {
            let Node { item, named } = self.entry(ItemKind::Check, name, pack, false);
            let comment = script.lines().map_while(|line| line.strip_prefix("//"));
            item.about = comment.map(str::trim).collect::<Vec<_>>().join(" ");
            item.definition = script.lines().map(String::from).collect();
            *named = named_by_script(script);
        }
    }

    fn add_check_groups(&mut self, pack: &Pack) {
        for (_, name, members) in pack.sections.check_groups() {
            let Node { item, named } = self.entry(ItemKind::Check, name, pack, false);
            item.about = format!("A group: {}", members.join(", "));
            *named = members.iter().map(|member| (ItemKind::Check, member.clone())).collect();
        }
    }

    fn add_functions(&mut self, pack: &Pack) {
        for function in pack.sections.libraries().flat_map(|source| source.text.split("\nfn ")) {
            let function = function.trim_start_matches("fn ");
            let name = function.split('(').next().unwrap_or_default();
            let body = &function[..function.rfind('}').map_or(0, |end| end + 1)];
            self.entry(ItemKind::Function, name, pack, false).named =
                named_by_script(&format!("fn {body}"));
        }
    }

    fn add_conditions(&mut self, pack: &Pack) {
        for (_, name, condition) in pack.sections.conditions() {
            let Node { item, named } = self.entry(ItemKind::Condition, name, pack, false);
            item.about = in_one_line(&json!(without_defaults(condition)));
            item.definition = lines_of(condition);
            *named = named_by_condition(condition);
        }
        for (_, name, part) in pack.sections.parts() {
            let Node { item, named } = self.entry(ItemKind::Part, name, pack, false);
            item.about = in_one_line(&json!(without_defaults(part)));
            item.definition = lines_of(part);
            *named = named_by_part(part);
        }
        for (_, name, check) in pack.sections.declared_checks() {
            let Node { item, named } = self.entry(ItemKind::Check, name, pack, false);
            item.about = check.about.clone();
            item.definition = lines_of(&check.cases);
            *named = check
                .cases
                .iter()
                .flat_map(|case| &case.condition)
                .flat_map(named_by_condition)
                .collect();
        }
        for (_, guard) in pack.sections.guards() {
            for check in &guard.skip {
                let Node { item, named } = self.entry(ItemKind::Check, check, pack, false);
                let condition = in_one_line(&json!(without_defaults(&guard.condition)));
                item.definition.push(format!("It is skipped if: {condition}"));
                named.extend(named_by_condition(&guard.condition));
            }
        }
    }

    /// A model is listed under each library or program that it is about.
    fn add_model(&mut self, model: &Model, pack: &Pack) {
        let written = model_as_written(model);
        let about = describe_model(model, &written);
        for name in [&model.of, &model.library, &model.command].into_iter().flatten() {
            let Node { item, .. } = self.entry(ItemKind::Model, name, pack, true);
            item.definition.push(written.to_string());
            let mut words: BTreeSet<&str> =
                item.about.split(", ").chain(about.iter().map(String::as_str)).collect();
            words.remove("");
            item.about = words.into_iter().collect::<Vec<_>>().join(", ");
        }
    }

    /// Records that `rule` uses the items in the worklist, and everything that those name in turn.
    fn mark_used_by(&mut self, rule: &str, mut worklist: Vec<ItemKey>) {
        let mut seen = BTreeSet::new();
        while let Some(name) = worklist.pop() {
            // `host-in` names a list of hosts or a list of indicators.
            if name.0 == ItemKind::Hosts {
                worklist.push((ItemKind::Indicators, name.1.clone()));
            }
            if let Some(Node { item, named }) = self.0.get_mut(&name)
                && seen.insert(name)
            {
                item.used_by.push(rule.to_owned());
                worklist.extend(named.iter().cloned());
            }
        }
    }
}

/// A model as JSON, without the keys that were left out and those that it is listed under.
fn model_as_written(model: &Model) -> Value {
    let is_given = |value: &Value| {
        !matches!(value, Value::Null | Value::Bool(false))
            && *value != json!([])
            && *value != json!(0)
    };
    let mut written = json!(model);
    let keys = written.as_object_mut().expect("a model is an object");
    for members in keys.values_mut().filter_map(Value::as_object_mut) {
        members.retain(|_, value| is_given(value));
    }
    keys.retain(|key, value| {
        // `wraps: 0` says something, unlike any other key's 0.
        let is_kept = is_given(value) || (key == "wraps" && !value.is_null());
        is_kept && !["of", "library", "command"].contains(&key.as_str())
    });
    written
}

/// A few words on a model: what kind of library it describes, or else the keys of its effects.
fn describe_model(model: &Model, written: &Value) -> Vec<String> {
    if model.library.is_empty() {
        let keys = written.as_object().expect("a model is an object").keys();
        return keys.filter(|key| !SELECTORS.contains(&key.as_str())).cloned().collect();
    }
    let kind = if let Some(contacts) = &model.contacts {
        let service = contacts.client_of.as_deref().filter(|address| *address != "{}");
        format!("client of {}", service.unwrap_or("any address"))
    } else if model.receives.is_some() {
        "server".to_owned()
    } else {
        "offline".to_owned()
    };
    vec![kind]
}

fn lists_in_phrase(phrase: &str) -> impl Iterator<Item = ItemKey> {
    let names = phrase.split('<').skip(1).filter_map(|rest| rest.split_once('>'));
    names.map(|(name, _)| (ItemKind::Terms, name.to_owned()))
}

fn lines_of(written: &impl Serialize) -> Vec<String> {
    let text = serde_yaml::to_string(&without_defaults(written)).unwrap_or_default();
    text.lines().map(String::from).collect()
}

/// Writes a value in YAML's flow style. The result is only for reading, since strings are not
/// quoted.
fn in_one_line(written: &Value) -> String {
    match written {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(in_one_line).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => {
            let entries =
                entries.iter().map(|(key, value)| format!("{key}: {}", in_one_line(value)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn named_by_condition(condition: &ConditionDefinition) -> Vec<ItemKey> {
    let named_directly = |condition: &ConditionDefinition| match condition {
        ConditionDefinition::Named(name) => vec![(ItemKind::Condition, name.clone())],
        ConditionDefinition::Tests(tests) => {
            let with_lists = [&tests.has, &tests.opens_with, &tests.closes_with];
            let parts = with_lists.iter().flat_map(|by_part| by_part.keys());
            let parts = parts
                .chain(tests.matches.keys())
                .chain(tests.at_most.keys())
                .chain(tests.is.keys());
            keys_of(
                ItemKind::Terms,
                with_lists.iter().flat_map(|by_part| by_part.values().flatten()),
            )
            .chain(keys_of(ItemKind::Part, parts))
            .chain(keys_of(ItemKind::Hosts, &tests.host_in))
            .collect()
        }
    };
    condition.descendants().into_iter().flat_map(named_directly).collect()
}

fn named_by_part(part: &PartDefinition) -> Vec<ItemKey> {
    keys_of(ItemKind::Part, part.of.iter().chain(&part.otherwise))
        .chain(keys_of(ItemKind::Terms, part.after_last.iter().chain(&part.before_first)))
        .chain(part.condition.iter().flat_map(named_by_condition))
        .collect()
}

fn keys_of<'a>(
    kind: ItemKind,
    names: impl IntoIterator<Item = &'a String>,
) -> impl Iterator<Item = ItemKey> {
    names.into_iter().map(move |name| (kind, name.clone()))
}

fn named_by_script(script: &str) -> Vec<ItemKey> {
    let calls = Symbols::of(script).unwrap_or_default().calls.into_iter();
    let keys = calls.map(|call| match (list_named_by(&call.name), call.literal) {
        (Some(kind), Some(list)) => (kind, list),
        _ => (ItemKind::Function, call.name),
    });
    keys.collect()
}

fn named_by_rule(rule: &RuleDefinition) -> Vec<ItemKey> {
    let matches = &rule.matches;
    let mut named: Vec<ItemKey> = keys_of(ItemKind::Check, &rule.context).collect();
    named.extend(keys_of(ItemKind::Indicators, &matches.indicators));
    if let Some(model) = &matches.classifier {
        named.extend(keys_of(ItemKind::Terms, &model.terms));
    }
    for query in matches.sentence.iter().chain(&matches.paragraph) {
        named.extend(lists_in_phrase(query));
    }
    if let Some(script) = &matches.script {
        named.extend(named_by_script(script));
    }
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
