//! Finds the names in a pack's Rhai that refer to nothing. Rhai itself notices them only in a
//! branch that runs.

use std::collections::BTreeSet;

use soulsieve_behaviour::Trait;
use soulsieve_matcher::Pattern;
use soulsieve_rules::hit::BuiltInCondition;
use soulsieve_rules::pack::{LocatedRule, Pack, Problem, Source};
use soulsieve_rules::script::{Call, Property, Signature, Symbols, breadcrumbs_to, signatures};

use super::Review;
use crate::catalogue::{ItemKind, list_named_by};

/// The least Jaro-Winkler similarity at which a known name is suggested.
const MIN_SIMILARITY: f64 = 0.88;

/// What a script belongs to, which decides where its problems point.
enum ScriptOwner<'a> {
    Rule(&'a LocatedRule<'a>),
    Check(&'a Source, &'a str),
    Library(&'a Source),
}

impl ScriptOwner<'_> {
    fn problem(&self, why: String, breadcrumbs: &[&str]) -> Problem {
        match self {
            Self::Rule(rule) => {
                rule.problem_at_breadcrumbs(why, &[&["script"], breadcrumbs].concat())
            }
            Self::Check(source, name) => {
                source.problem(format!("check {name}: {why}"), breadcrumbs)
            }
            Self::Library(source) => source.problem(why, breadcrumbs),
        }
    }
}

/// What all scripts of one pack can name.
struct KnownNames {
    signatures: Vec<Signature>,
    /// The keys of the scripts' own maps.
    keys: BTreeSet<String>,
    lists: BTreeSet<(ItemKind, String)>,
}

impl Review {
    pub(super) fn check_scripts(
        &mut self,
        pack: &Pack,
        built_in: &[Pack],
        rules: &[LocatedRule<'_>],
    ) {
        let of_rules = rules.iter().filter_map(|rule| {
            Some((ScriptOwner::Rule(rule), rule.definition.matches.script.as_deref()?))
        });
        let of_checks = pack
            .sections
            .checks()
            .map(|(source, name, script)| (ScriptOwner::Check(source, name), script));
        let libraries =
            pack.sections.libraries().map(|source| (ScriptOwner::Library(source), &*source.text));
        // Compiling the pack reports a script that does not parse.
        let scripts: Vec<(ScriptOwner<'_>, &str, Symbols)> =
            (of_rules.chain(of_checks).chain(libraries))
                .filter_map(|(owner, script)| Some((owner, script, Symbols::of(script).ok()?)))
                .collect();
        let shared = scripts.iter().filter(|(owner, ..)| matches!(owner, ScriptOwner::Library(_)));
        let known = KnownNames {
            signatures: signatures()
                .into_iter()
                .flatten()
                .chain(shared.flat_map(|(.., symbols)| defined_in(symbols)))
                .collect(),
            keys: scripts.iter().flat_map(|(.., symbols)| symbols.keys.clone()).collect(),
            lists: built_in.iter().chain([pack]).flat_map(lists_in).collect(),
        };
        for (owner, script, symbols) in &scripts {
            self.check_script(owner, script, symbols, &known);
        }
    }

    fn check_script(
        &mut self,
        owner: &ScriptOwner<'_>,
        script: &str,
        symbols: &Symbols,
        known: &KnownNames,
    ) {
        let problem = |why, position| owner.problem(why, &breadcrumbs_to(script, position));
        for call in &symbols.calls {
            if let Some(why) = known.fault_of_call(call, symbols) {
                self.errors.push(problem(why, call.position));
            }
        }
        for property in &symbols.properties {
            let Some(why) = known.fault_of_property(property, symbols) else { continue };
            // A field's `value` may be a map with any keys, so the name may be one of those keys.
            if type_before(property, symbols).is_none() && may_read_field_values(symbols) {
                self.warnings.push(problem(why, property.position));
            } else {
                self.errors.push(problem(why, property.position));
            }
        }
        if let ScriptOwner::Rule(rule) = owner
            && let Some(call) = search_of_every_file(rule, symbols)
        {
            let why = "this is slow: it searches every file by itself; give the rule a pattern and use its `hits`, or name files in `when`";
            self.warnings.push(problem(why.to_owned(), call.position));
        }
    }
}

fn may_read_field_values(symbols: &Symbols) -> bool {
    let Symbols { calls, properties, .. } = symbols;
    let reads_fields = calls.iter().any(|call| call.name.contains("field"))
        || properties.iter().any(|property| property.name.starts_with("field"));
    reads_fields && properties.iter().any(|property| property.name == "value")
}

/// The first search in a script that loops over all files, with no pattern or `when` to narrow
/// them.
fn search_of_every_file<'a>(rule: &LocatedRule<'_>, symbols: &'a Symbols) -> Option<&'a Call> {
    let definition = &rule.definition;
    let is_unbounded = !definition.matches.has_patterns()
        && !definition.when.names_files()
        && definition.matches.script.as_ref().is_some_and(|script| script.contains(" in files"));
    let searches =
        |call: &&Call| matches!(&*call.name, "find" | "find_terms") && call.literal.is_some();
    symbols.calls.iter().find(searches).filter(|_| is_unbounded)
}

fn defined_in(symbols: &Symbols) -> impl Iterator<Item = Signature> {
    // Called with a dot, a script's function gets the value as `this`.
    symbols.functions.iter().flat_map(|(name, parameters)| {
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
    let conditions = pack
        .sections
        .conditions()
        .map(|(_, name, _)| name)
        .chain(BuiltInCondition::ALL.map(|built_in| built_in.name));
    terms
        .chain(others)
        .chain(conditions.map(|name| (ItemKind::Condition, name.to_owned())))
        .collect()
}

/// The type of the value before the property's dot. It is known only for the variables that scripts
/// are given.
fn type_before(property: &Property, symbols: &Symbols) -> Option<&'static str> {
    match property.of.as_ref().filter(|name| !symbols.variables.contains(name))?.as_str() {
        "hit" => Some("hit"),
        "pkg" => Some("package"),
        _ => None,
    }
}

impl KnownNames {
    fn fault_of_call(&self, call: &Call, symbols: &Symbols) -> Option<String> {
        let Call { name, arguments, literal, .. } = call;
        let own: Vec<Signature> = defined_in(symbols).collect();
        let candidates = || self.signatures.iter().chain(&own);
        let arities: Vec<Option<usize>> = candidates()
            .filter(|signature| signature.name == *name)
            .map(|signature| signature.parameters)
            .collect();
        if arities.contains(&Some(*arguments)) {
            return self.fault_of_literal(name, literal.as_deref()?);
        }
        if self.keys.contains(name) {
            return None;
        }
        Some(match arities.iter().flatten().min() {
            Some(wanted) => format!(
                "`{name}` takes {wanted} values, counting the one before the dot, and is given {arguments}"
            ),
            None if !arities.is_empty() => {
                format!("`{name}` is a property; leave out the brackets")
            }
            None => {
                let functions = candidates().filter(|signature| signature.parameters.is_some());
                format!(
                    "there is no function `{name}`{}",
                    suggestion(name, functions.map(|signature| &*signature.name))
                )
            }
        })
    }

    fn fault_of_literal(&self, function: &str, literal: &str) -> Option<String> {
        if let Some(kind) = list_named_by(function) {
            let names =
                || self.lists.iter().filter(|(other, _)| *other == kind).map(|(_, name)| &**name);
            if names().any(|name| name == literal) {
                return None;
            }
            let hint = suggestion(literal, names());
            return Some(format!("there is no {} `{literal}`{hint}", kind.noun()));
        }
        match function {
            "matches" | "extract" | "find" => {
                Pattern::parse(literal).err().map(|why| why.to_string())
            }
            "has_trait" if !Trait::ALL.iter().any(|known| known.name() == literal) => {
                Some(format!("a trait is one of: {}", Trait::ALL.map(Trait::name).join(", ")))
            }
            _ => None,
        }
    }

    fn fault_of_property(&self, property: &Property, symbols: &Symbols) -> Option<String> {
        let name = &property.name;
        let owner = type_before(property, symbols);
        let members = || {
            self.signatures.iter().filter(|signature| owner.is_none() || signature.owner == owner)
        };
        let properties = || {
            members()
                .filter(|signature| signature.parameters.is_none())
                .map(|signature| &*signature.name)
        };
        if properties().any(|known| known == name) || (owner.is_none() && self.keys.contains(name))
        {
            None
        } else if members().any(|signature| signature.name == *name) {
            Some(format!("`{name}` is a function; call it with brackets"))
        } else {
            let lacks = owner.map_or("there is".into(), |owner| format!("a {owner} has"));
            Some(format!("{lacks} no property `{name}`{}", suggestion(name, properties())))
        }
    }
}

fn suggestion<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> String {
    let scored = known.map(|name| (strsim::jaro_winkler(written, name), name));
    let best = scored
        .filter(|(similarity, _)| *similarity >= MIN_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, name)| format!("; did you mean `{name}`?")).unwrap_or_default()
}
