//! Turns packs into matchers and scripts.
//!
//! A name of a term list or a check means the pack's own if it has one, and otherwise that of the
//! latest pack that does. So a pack can reuse the built-in ones, and cannot disturb them by chance.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::definition::{RuleDefinition, TermDefinition, is_plain_name};
use super::field_check::FieldCheck;
use super::problem::Source;
use super::{Pack, PackError, Problem};
use crate::matcher::{Lexicon, LexiconBuilder, ListId, Pattern, PatternSet, Scope, Term};
use crate::package::Content;
use crate::script::{Host, Script, ScriptError, Terms, check_syntax};

/// A rule, ready to run. Its patterns live in the matchers, under its index.
#[derive(Debug)]
pub(crate) struct Rule {
    pub(crate) definition: Arc<RuleDefinition>,
    pub(crate) fields: Vec<FieldCheck>,
    pub(crate) script: Option<Script>,
    pub(crate) checks: Vec<(String, Arc<Script>)>,
}

#[derive(Debug)]
pub(crate) struct RuleSet {
    pub(crate) rules: Vec<Rule>,
    pub(crate) raw: PatternSet,
    pub(crate) folded: PatternSet,
    pub(crate) lexicon: Arc<Lexicon>,
    /// What every masking rule matches, whether or not it is in use: switching a rule off must not
    /// put secrets into other rules' excerpts.
    pub(crate) masks: Vec<Arc<Pattern>>,
}

impl RuleSet {
    /// The first `libraries` packs lend their terms, checks and masks, but not their rules.
    pub(crate) fn compile(packs: &[Pack], libraries: usize) -> Result<Self, PackError> {
        let mut compiler = Compiler::default();
        let lists = compiler.term_lists(packs);
        let chosen = compiler.choose_rules(packs, libraries);
        let (mut raw, mut folded, mut masks) = (Vec::new(), Vec::new(), Vec::new());
        let mut in_use = Vec::new();
        for (written, is_used) in chosen {
            if is_used || written.definition.mask {
                let regexes = compiler.regexes(&written, &written.definition.matches.regex);
                masks.extend(regexes.iter().filter(|_| written.definition.mask).cloned());
                raw.extend(
                    regexes.into_iter().filter(|_| is_used).map(|pattern| (in_use.len(), pattern)),
                );
            }
            if is_used {
                let regexes = compiler.regexes(&written, &written.definition.matches.folded_regex);
                folded.extend(regexes.into_iter().map(|pattern| (in_use.len(), pattern)));
                compiler.queries(&written, in_use.len(), &lists[written.pack_index]);
                in_use.push(written);
            }
        }
        let lexicon = compiler.finish_lexicon()?;
        let hosts: Vec<_> = (packs.iter().zip(lists))
            .map(|(pack, names)| {
                compiler.host(pack, Terms { lexicon: lexicon.clone(), names: Arc::new(names) })
            })
            .collect();
        let checks = visible(
            packs.iter().zip(&hosts).map(|(pack, host)| compiler.checks(pack, host)).collect(),
        );
        let rules = in_use
            .iter()
            .map(|rule| compiler.rule(rule, &hosts[rule.pack_index], &checks[rule.pack_index]));
        let rules = rules.collect();
        if !compiler.problems.is_empty() {
            return Err(PackError { problems: compiler.problems });
        }
        Ok(Self {
            rules,
            raw: PatternSet::new(raw),
            folded: PatternSet::new(folded),
            lexicon,
            masks,
        })
    }
}

/// A rule with the place where it was written.
struct Written<'a> {
    definition: &'a Arc<RuleDefinition>,
    source: &'a Source,
    pack: &'a Pack,
    pack_index: usize,
}

impl Written<'_> {
    fn problem(&self, message: impl std::fmt::Display, at: &str) -> Problem {
        let id = &self.definition.id;
        self.source.problem(format!("rule {id}: {message}"), &[&format!("id: {id}"), at])
    }
}

#[derive(Default)]
struct Compiler<'a> {
    lexicon: LexiconBuilder,
    list_origins: HashMap<ListId, (&'a Source, &'a str)>,
    problems: Vec<Problem>,
}

impl<'a> Compiler<'a> {
    /// Compiles every term list, and gives the names that each pack can use.
    fn term_lists(&mut self, packs: &'a [Pack]) -> Vec<HashMap<String, ListId>> {
        let lists_of = |pack: &'a Pack| {
            let sections = pack.sections.iter();
            sections.flat_map(|(source, section)| {
                section.terms.iter().map(move |(name, terms)| (source, name, terms))
            })
        };
        let own = packs.iter().map(|pack| {
            let mut own = HashMap::new();
            for (source, name, _) in lists_of(pack) {
                let list = *own.entry(name.clone()).or_insert_with(|| self.lexicon.declare());
                self.list_origins.insert(list, (source, name));
            }
            own
        });
        let names = visible(own.collect());
        for (pack, names) in packs.iter().zip(&names) {
            for (source, name, terms) in lists_of(pack) {
                for term in terms {
                    let (term, text) = match term {
                        TermDefinition::Phrase(text) => (Term::Phrase(text), text),
                        TermDefinition::Regex { regex } => (Term::Regex(regex), regex),
                    };
                    if let Err(why) =
                        self.lexicon.add_term(names[name], term, &|name| names.get(name).copied())
                    {
                        self.problems.push(source.problem(
                            format!("term list {name}: {why}"),
                            &[&format!("{name}:"), text],
                        ));
                    }
                }
            }
        }
        names
    }

    /// Every rule, and whether it is in use. A replacement takes the place of what it replaces.
    fn choose_rules(&mut self, packs: &'a [Pack], libraries: usize) -> Vec<(Written<'a>, bool)> {
        let mut chosen: Vec<(Written<'a>, bool)> = Vec::new();
        let mut places = HashMap::new();
        for (pack_index, pack) in packs.iter().enumerate() {
            let mut ids = HashSet::new();
            for (source, section) in pack.sections.iter() {
                for definition in &section.rules {
                    let mut entry =
                        (Written { definition, source, pack, pack_index }, pack_index >= libraries);
                    if !ids.insert(&definition.id) {
                        let id = format!("id: {}", definition.id);
                        self.problems
                            .push(source.problem(format!("two rules have the {id}"), &[&id, &id]));
                    }
                    if entry.1 {
                        let place = *places.entry(&definition.id).or_insert(chosen.len());
                        if let Some(earlier) = chosen.get_mut(place) {
                            std::mem::swap(earlier, &mut entry);
                            entry.1 = false;
                        }
                    }
                    chosen.push(entry);
                }
            }
        }
        chosen
    }

    fn regexes(&mut self, rule: &Written<'_>, sources: &[String]) -> Vec<Arc<Pattern>> {
        let parsed = sources.iter().filter_map(|source| {
            let pattern = Pattern::parse(source).and_then(|pattern| {
                if rule.pack.is_built_in { Ok(pattern) } else { pattern.check().map(|()| pattern) }
            });
            pattern.map_err(|why| self.problems.push(rule.problem(why, source))).ok()
        });
        parsed.map(Arc::new).collect()
    }

    fn queries(&mut self, rule: &Written<'_>, index: usize, lists: &HashMap<String, ListId>) {
        let matches = &rule.definition.matches;
        for (scope, sources) in
            [(Scope::Sentence, &matches.sentence), (Scope::Paragraph, &matches.paragraph)]
        {
            for source in sources {
                if let Err(why) =
                    self.lexicon.add_query(index, scope, source, &|name| lists.get(name).copied())
                {
                    self.problems.push(rule.problem(why, source));
                }
            }
        }
    }

    fn finish_lexicon(&mut self) -> Result<Arc<Lexicon>, PackError> {
        std::mem::take(&mut self.lexicon).finish().map(Arc::new).map_err(|list| {
            let why = "contains itself, or lists nested too deeply";
            self.problems.push(match self.list_origins.get(&list) {
                Some((source, name)) => {
                    source.problem(format!("term list {name} {why}"), &[&format!("{name}:")])
                }
                None => Problem::in_file("rules".as_ref(), format!("a phrase {why}")),
            });
            PackError { problems: std::mem::take(&mut self.problems) }
        })
    }

    fn host(&mut self, pack: &Pack, terms: Terms) -> Arc<Host> {
        let library = pack.scripts.iter().filter(|source| check_name(source).is_none());
        let library = library.map(|source| {
            self.check_script(pack, source, &source.text, "");
            source.text.to_string()
        });
        Host::new(terms, library.collect())
    }

    fn checks(&mut self, pack: &Pack, host: &Arc<Host>) -> HashMap<String, Arc<Script>> {
        let in_files = pack
            .scripts
            .iter()
            .filter_map(|source| Some((source, check_name(source)?, &*source.text)));
        let inline = pack.sections.iter().flat_map(|(source, section)| {
            section
                .checks
                .iter()
                .map(move |(name, script)| (source, name.as_str(), script.as_str()))
        });
        let mut checks = HashMap::new();
        for (source, name, script) in in_files.chain(inline) {
            self.check_script(pack, source, script, &format!("check {name}: "));
            if checks.insert(name.to_owned(), Arc::new(host.script(script))).is_some() {
                self.problems
                    .push(source.problem(format!("two checks are called {name}"), &[name]));
            }
        }
        checks
    }

    fn check_script(&mut self, pack: &Pack, source: &Source, script: &str, owner: &str) {
        if !pack.is_built_in
            && let Err(ScriptError { message, position }) = check_syntax(script)
        {
            let (line, column) = position.unwrap_or((1, 1));
            let lines: Vec<&str> = script.lines().take(line).collect();
            let rest = lines.last().map(|line| line.chars().skip(column - 1).collect::<String>());
            let trail =
                [&lines[..lines.len().saturating_sub(1)], &[rest.as_deref().unwrap_or_default()]]
                    .concat();
            self.problems.push(source.problem(format!("{owner}{message}"), &trail));
        }
    }

    fn rule(
        &mut self,
        rule: &Written<'_>,
        host: &Arc<Host>,
        checks: &HashMap<String, Arc<Script>>,
    ) -> Rule {
        let RuleDefinition { id, matches, context, when, .. } = &**rule.definition;
        if !is_plain_name(id) {
            self.problems
                .push(rule.problem("an id may hold letters, digits, `-`, `_` and `.`", ""));
        }
        let is_static =
            matches.has_patterns() || !matches.field.is_empty() || matches.script.is_some();
        let fault = match &matches.semantic {
            None if !is_static => Some("it has nothing to match"),
            Some(_) if is_static => Some("`semantic` cannot be combined with other kinds of match"),
            Some(question) if !(1..=2).contains(&question.quotes) => Some("`quotes` is 1 or 2"),
            Some(question)
                if rule
                    .definition
                    .examples
                    .flag
                    .iter()
                    .any(|example| example.quotes().len() != question.quotes) =>
            {
                Some("each `flag` example needs `quotes`, as many as the rule asks for")
            }
            _ => None,
        };
        self.problems.extend(fault.map(|fault| rule.problem(fault, "match")));
        for unknown in
            when.content.iter().filter(|content| !Content::NAMES.contains(&content.as_str()))
        {
            self.problems.push(
                rule.problem(
                    format!("`content` is one of: {}", Content::NAMES.join(", ")),
                    unknown,
                ),
            );
        }
        let fields = matches.field.iter().filter_map(|field| {
            let at = field.pattern.as_ref().unwrap_or(&field.path);
            FieldCheck::new(field).map_err(|why| self.problems.push(rule.problem(why, at))).ok()
        });
        let fields = fields.collect();
        let checks = context.iter().filter_map(|name| {
            let check = checks.get(name).map(|check| (name.clone(), check.clone()));
            if check.is_none() {
                self.problems
                    .push(rule.problem(format!("there is no context check `{name}`"), name));
            }
            check
        });
        let checks = checks.collect();
        let script = matches.script.as_ref().map(|script| {
            self.check_script(rule.pack, rule.source, script, &format!("rule {id}: "));
            host.script(script)
        });
        Rule { definition: rule.definition.clone(), fields, script, checks }
    }
}

/// Any other Rhai file holds functions for all of the pack's scripts.
fn check_name(source: &Source) -> Option<&str> {
    source.name.strip_prefix("checks/")?.strip_suffix(".rhai")
}

/// For each pack, its own names laid over those of the packs before it.
fn visible<T: Clone>(own: Vec<HashMap<String, T>>) -> Vec<HashMap<String, T>> {
    let layered = own.into_iter().scan(HashMap::new(), |so_far, own| {
        so_far.extend(own);
        Some(so_far.clone())
    });
    layered.collect()
}
