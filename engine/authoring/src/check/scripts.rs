//! Finds the names in a pack's Rhai that mean nothing. Rhai itself notices them only in a branch
//! that runs.

use std::collections::BTreeSet;

use soulsieve_behaviour::Trait;
use soulsieve_matcher::Pattern;
use soulsieve_rules::hit::Quality;
use soulsieve_rules::pack::{Pack, Problem, Source, Written};
use soulsieve_rules::script::{Call, Property, Signature, Survey, signatures, trail_to};

use super::Review;
use crate::catalogue::{ItemKind, list_named_by};

/// A name is suggested from this likeness on.
const ALIKE: f64 = 0.88;

/// Whose script it is.
enum Owner<'a> {
    Rule(&'a Written<'a>),
    Check(&'a Source, &'a str),
    Library(&'a Source),
}

impl Owner<'_> {
    fn problem(&self, why: String, trail: &[&str]) -> Problem {
        match self {
            Self::Rule(rule) => rule.problem_along(why, &[&["script"], trail].concat()),
            Self::Check(source, name) => source.problem(format!("check {name}: {why}"), trail),
            Self::Library(source) => source.problem(why, trail),
        }
    }
}

/// What all scripts of one pack can name.
struct Known {
    signatures: Vec<Signature>,
    /// The keys of the scripts' own maps.
    keys: BTreeSet<String>,
    lists: BTreeSet<(ItemKind, String)>,
}

impl Review {
    pub(super) fn scripts(&mut self, pack: &Pack, built_in: &[Pack], rules: &[Written<'_>]) {
        let of_rules = rules.iter().filter_map(|rule| {
            Some((Owner::Rule(rule), rule.definition.matches.script.as_deref()?))
        });
        let of_checks = pack
            .sections
            .checks()
            .map(|(source, name, script)| (Owner::Check(source, name), script));
        let libraries =
            pack.sections.libraries().map(|source| (Owner::Library(source), &*source.text));
        // Compiling the pack reports a script that does not parse.
        let scripts: Vec<(Owner<'_>, &str, Survey)> = (of_rules.chain(of_checks).chain(libraries))
            .filter_map(|(owner, script)| Some((owner, script, Survey::of(script).ok()?)))
            .collect();
        let shared = scripts.iter().filter(|(owner, ..)| matches!(owner, Owner::Library(_)));
        let known = Known {
            signatures: signatures()
                .into_iter()
                .flatten()
                .chain(shared.flat_map(|(.., survey)| defined_in(survey)))
                .collect(),
            keys: scripts.iter().flat_map(|(.., survey)| survey.keys.clone()).collect(),
            lists: built_in.iter().chain([pack]).flat_map(lists_in).collect(),
        };
        for (owner, script, survey) in &scripts {
            let at = |why, position| owner.problem(why, &trail_to(script, position));
            let calls = survey.calls.iter();
            self.errors
                .extend(calls.filter_map(|call| {
                    Some(at(known.fault_of_call(call, survey)?, call.position))
                }));
            for property in &survey.properties {
                let Some(why) = known.fault_of_property(property, survey) else { continue };
                // A field's `value` may be a map with any keys.
                let may_be_a_key = type_before(property, survey).is_none()
                    && survey.properties.iter().any(|other| other.name == "value")
                    && (survey.calls.iter().any(|call| call.name.contains("field"))
                        || survey.properties.iter().any(|other| other.name.starts_with("field")));
                let list = if may_be_a_key { &mut self.warnings } else { &mut self.errors };
                list.push(at(why, property.position));
            }
            if let Owner::Rule(rule) = owner {
                self.warnings.extend(search_of_every_file(rule, survey).map(|call| {
                    let why = "this is slow: it searches every file by itself; give the rule a pattern and use its `hits`, or name files in `when`";
                    at(why.to_owned(), call.position)
                }));
            }
        }
    }
}

fn search_of_every_file<'a>(rule: &Written<'_>, survey: &'a Survey) -> Option<&'a Call> {
    let definition = &rule.definition;
    let is_unbounded = !definition.matches.has_patterns()
        && !definition.when.names_files()
        && definition.matches.script.as_ref().is_some_and(|script| script.contains(" in files"));
    let searches =
        |call: &&Call| matches!(&*call.name, "find" | "find_terms") && call.literal.is_some();
    survey.calls.iter().find(searches).filter(|_| is_unbounded)
}

fn defined_in(survey: &Survey) -> impl Iterator<Item = Signature> {
    // Called with a dot, a script's function gets the value as `this`.
    survey.functions.iter().flat_map(|(name, parameters)| {
        [*parameters, parameters + 1].map(|count| Signature {
            owner: None,
            name: name.clone(),
            parameters: Some(count),
        })
    })
}

fn lists_in(pack: &Pack) -> Vec<(ItemKind, String)> {
    let terms = pack.sections.term_lists().map(|(_, name, _)| (ItemKind::Terms, name.clone()));
    let others = pack.sections.named_lists(&pack.files).into_iter().map(|list| {
        (if list.kind == "values" { ItemKind::Values } else { ItemKind::Hosts }, list.name.clone())
    });
    let conditions =
        pack.sections.conditions().map(|(_, name, _)| name).chain(Quality::ALL.map(|it| it.name));
    terms
        .chain(others)
        .chain(conditions.map(|name| (ItemKind::Condition, name.to_owned())))
        .collect()
}

/// Only the variables that scripts are given have a type that is known.
fn type_before(property: &Property, survey: &Survey) -> Option<&'static str> {
    match property.of.as_ref().filter(|name| !survey.variables.contains(name))?.as_str() {
        "hit" => Some("hit"),
        "pkg" => Some("package"),
        _ => None,
    }
}

impl Known {
    fn fault_of_call(&self, call: &Call, survey: &Survey) -> Option<String> {
        let Call { name, arguments, literal, .. } = call;
        let own: Vec<Signature> = defined_in(survey).collect();
        let all = || self.signatures.iter().chain(&own);
        let namesakes: Vec<Option<usize>> =
            all().filter(|one| one.name == *name).map(|one| one.parameters).collect();
        if namesakes.contains(&Some(*arguments)) {
            return self.fault_of_literal(name, literal.as_deref()?);
        } else if self.keys.contains(name) {
            return None;
        }
        Some(match namesakes.iter().flatten().min() {
            Some(wanted) => format!(
                "`{name}` takes {wanted} values, counting the one before the dot, and is given {arguments}"
            ),
            None if !namesakes.is_empty() => {
                format!("`{name}` is a property; leave out the brackets")
            }
            None => {
                let functions = all().filter(|one| one.parameters.is_some());
                format!(
                    "there is no function `{name}`{}",
                    suggestion(name, functions.map(|one| &*one.name))
                )
            }
        })
    }

    fn fault_of_literal(&self, function: &str, literal: &str) -> Option<String> {
        if let Some(kind) = list_named_by(function) {
            let names =
                || self.lists.iter().filter(|(other, _)| *other == kind).map(|(_, name)| &**name);
            let unknown = || {
                format!("there is no {} `{literal}`{}", kind.noun(), suggestion(literal, names()))
            };
            return (!names().any(|name| name == literal)).then(unknown);
        }
        match function {
            "matches" | "extract" | "find" => {
                Pattern::parse(literal).err().map(|why| why.to_string())
            }
            "has_trait" if !Trait::ALL.iter().any(|one| one.name() == literal) => {
                Some(format!("a trait is one of: {}", Trait::ALL.map(Trait::name).join(", ")))
            }
            _ => None,
        }
    }

    fn fault_of_property(&self, property: &Property, survey: &Survey) -> Option<String> {
        let name = &property.name;
        let owner = type_before(property, survey);
        let members = || self.signatures.iter().filter(|one| owner.is_none() || one.owner == owner);
        let properties = || members().filter(|one| one.parameters.is_none()).map(|one| &*one.name);
        if properties().any(|known| known == name) || owner.is_none() && self.keys.contains(name) {
            None
        } else if members().any(|one| one.name == *name) {
            Some(format!("`{name}` is a function; call it with brackets"))
        } else {
            let lacks = owner.map_or("there is".into(), |owner| format!("a {owner} has"));
            Some(format!("{lacks} no property `{name}`{}", suggestion(name, properties())))
        }
    }
}

fn suggestion<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> String {
    let scored = known.map(|name| (strsim::jaro_winkler(written, name), name));
    let best = scored.filter(|(likeness, _)| *likeness >= ALIKE).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, name)| format!("; did you mean `{name}`?")).unwrap_or_default()
}
