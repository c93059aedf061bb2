//! Turns packs into matchers and scripts.
//!
//! A name of a term list or a check means the pack's own if it has one, and otherwise that of the
//! latest pack that does. So a pack can reuse the built-in ones, and cannot disturb them by chance.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::definition::{Model, RuleDefinition, TermDefinition};
use super::field_check::FieldCheck;
use super::problem::Source;
use super::selection::{Written, adjust, select};
use super::{Pack, PackError, Problem};
use crate::finding::Severity;
use crate::matcher::{
    Classifier, Encoder, Lexicon, LexiconBuilder, ListId, Pattern, PatternSet, Scope, Term, Weights,
};
use crate::script::{Host, Script, ScriptError, Terms, check_syntax};

/// A rule, ready to run. Its patterns live in the matchers, under its index.
#[derive(Debug)]
pub(crate) struct Rule {
    pub(crate) definition: Arc<RuleDefinition>,
    /// The name of its pack.
    pub(crate) pack: String,
    /// Before any regrading.
    pub(crate) severity_as_written: Severity,
    pub(crate) fields: Vec<FieldCheck>,
    pub(crate) script: Option<Script>,
    pub(crate) checks: Checks,
}

/// Context checks with their names.
type Checks = Vec<(String, Arc<Script>)>;
type Lists = HashMap<String, ListId>;

#[derive(Debug)]
pub(crate) struct RuleSet {
    pub(crate) rules: Vec<Rule>,
    pub(crate) raw: PatternSet,
    pub(crate) folded: PatternSet,
    /// For files as they were saved, and not for their payloads.
    pub(crate) undecoded: PatternSet,
    pub(crate) lexicon: Arc<Lexicon>,
    /// Each with the index of its rule.
    pub(crate) classifiers: Vec<(usize, Classifier)>,
    /// What every masking rule matches, whether or not it is in use: switching a rule off must not
    /// put secrets into other rules' excerpts.
    pub(crate) masks: Vec<Arc<Pattern>>,
}

impl RuleSet {
    pub(crate) fn compile(
        packs: &[Pack],
        adjusted: &BTreeMap<String, Option<Severity>>,
    ) -> Result<Self, PackError> {
        let mut compiler = Compiler {
            packs,
            lexicon: LexiconBuilder::default(),
            list_origins: HashMap::new(),
            problems: Vec::new(),
        };
        let lists = compiler.term_lists();
        let mut selected = select(packs, &mut compiler.problems);
        for (id, &severity) in adjusted {
            compiler.problems.extend(adjust(&mut selected, id, severity).err());
        }
        let (mut raw, mut folded, mut undecoded) = (Vec::new(), Vec::new(), Vec::new());
        let (mut masks, mut classifiers, mut in_use) = (Vec::new(), Vec::new(), Vec::new());
        for rule in selected.iter().filter(|rule| rule.is_used || rule.definition.mask) {
            let (index, matches, lists) =
                (in_use.len(), &rule.definition.matches, &lists[rule.pack_index]);
            let own = compiler.regexes(rule, &matches.regex, Pattern::parse);
            let imported =
                compiler.regexes(rule, &matches.javascript_regex, Pattern::parse_javascript);
            masks.extend(own.iter().chain(&imported).filter(|_| rule.definition.mask).cloned());
            if rule.is_used {
                let numbered =
                    |patterns: Vec<_>| patterns.into_iter().map(|pattern| (index, pattern));
                raw.extend(numbered(own));
                undecoded.extend(numbered(imported));
                folded.extend(numbered(compiler.regexes(
                    rule,
                    &matches.folded_regex,
                    Pattern::parse,
                )));
                compiler.queries(rule, index, lists);
                classifiers.extend(
                    matches
                        .classifier
                        .as_ref()
                        .and_then(|model| Some((index, compiler.classifier(rule, model, lists)?))),
                );
                in_use.push(rule);
            }
        }
        let lexicon = compiler.finish_lexicon()?;
        let hosts: Vec<_> = (packs.iter().zip(lists))
            .map(|(pack, names)| {
                compiler.host(pack, Terms { lexicon: lexicon.clone(), names: Arc::new(names) })
            })
            .collect();
        let mut checks: Vec<HashMap<String, Checks>> = Vec::new();
        for (pack, host) in packs.iter().zip(&hosts) {
            checks.push(compiler.checks(pack, host, checks.last().cloned().unwrap_or_default()));
        }
        let rules = in_use
            .iter()
            .map(|rule| compiler.rule(rule, &hosts[rule.pack_index], &checks[rule.pack_index]))
            .collect();
        if !compiler.problems.is_empty() {
            return Err(PackError { problems: compiler.problems });
        }
        let [raw, folded, undecoded] = [raw, folded, undecoded].map(PatternSet::new);
        Ok(Self { rules, raw, folded, undecoded, lexicon, classifiers, masks })
    }
}

struct Compiler<'a> {
    packs: &'a [Pack],
    lexicon: LexiconBuilder,
    list_origins: HashMap<ListId, (&'a Source, &'a str)>,
    problems: Vec<Problem>,
}

impl Compiler<'_> {
    /// Compiles every term list, and gives the names that each pack can use.
    fn term_lists(&mut self) -> Vec<Lists> {
        let mut visible: Vec<Lists> = Vec::new();
        for pack in self.packs {
            let mut own = Lists::new();
            for (source, name, _) in pack.term_lists() {
                let list = *own.entry(name.clone()).or_insert_with(|| self.lexicon.declare());
                self.list_origins.insert(list, (source, name));
            }
            let names: Lists = visible.last().cloned().into_iter().flatten().chain(own).collect();
            for (source, name, terms) in pack.term_lists() {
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
            visible.push(names);
        }
        visible
    }

    fn regexes(
        &mut self,
        rule: &Written<'_>,
        sources: &[String],
        parse: fn(&str) -> Result<Pattern, String>,
    ) -> Vec<Arc<Pattern>> {
        let is_built_in = self.packs[rule.pack_index].is_built_in;
        let parsed = sources.iter().filter_map(|source| {
            let pattern = parse(source).and_then(|pattern| {
                if is_built_in { Ok(pattern) } else { pattern.check().map(|()| pattern) }
            });
            pattern.map_err(|why| self.problems.push(rule.problem(why, source))).ok()
        });
        parsed.map(Arc::new).collect()
    }

    fn queries(&mut self, rule: &Written<'_>, index: usize, lists: &Lists) {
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

    fn classifier(
        &mut self,
        rule: &Written<'_>,
        model: &Model,
        lists: &Lists,
    ) -> Option<Classifier> {
        let list = |name: &String| {
            lists
                .get(name)
                .copied()
                .ok_or_else(|| rule.problem(format!("there is no term list `{name}`"), name))
        };
        let build = || {
            let terms = model
                .terms
                .iter()
                .map(|name| Ok((name.as_str(), list(name)?)))
                .collect::<Result<_, Problem>>()?;
            let encoder = Encoder::new(terms);
            let file = self.packs[rule.pack_index].files.contents.get(&model.weights).cloned();
            let weights = file
                .ok_or(
                    "the pack has no such .weights file; build it with `soulsieve rules train`"
                        .into(),
                )
                .and_then(Weights::parse);
            let weights = weights
                .map_err(|why| rule.problem(format!("{}: {why}", model.weights), &model.weights))?;
            Ok(Classifier { encoder, weights })
        };
        build().map_err(|problem| self.problems.push(problem)).ok()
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
        let library = pack.libraries().map(|source| {
            self.check_script(pack, source, &source.text, "");
            source.text.to_string()
        });
        Host::new(terms, library.collect())
    }

    /// The pack's checks and groups of checks, laid over the `visible` ones of earlier packs.
    fn checks(
        &mut self,
        pack: &Pack,
        host: &Arc<Host>,
        mut visible: HashMap<String, Checks>,
    ) -> HashMap<String, Checks> {
        let mut own = HashMap::new();
        for (source, name, script) in pack.checks() {
            self.check_script(pack, source, script, &format!("check {name}: "));
            if own
                .insert(name.to_owned(), vec![(name.to_owned(), Arc::new(host.script(script)))])
                .is_some()
            {
                self.problems
                    .push(source.problem(format!("two checks are called {name}"), &[name]));
            }
        }
        visible.extend(own);
        let groups = pack.check_groups().map(|(source, name, members)| {
            (
                name.to_owned(),
                self.look_up(members, &visible, |why, at| source.problem(why, &[name, at])),
            )
        });
        let groups: Vec<_> = groups.collect();
        visible.extend(groups);
        visible
    }

    fn look_up(
        &mut self,
        names: &[String],
        checks: &HashMap<String, Checks>,
        problem: impl Fn(String, &str) -> Problem,
    ) -> Checks {
        let unknown = names.iter().filter(|name| !checks.contains_key(*name));
        self.problems.extend(
            unknown.map(|name| problem(format!("there is no context check `{name}`"), name)),
        );
        names.iter().filter_map(|name| checks.get(name)).flatten().cloned().collect()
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
        checks: &HashMap<String, Checks>,
    ) -> Rule {
        let RuleDefinition { id, matches, context, .. } = &*rule.definition;
        let fields = matches.field.iter().filter_map(|field| {
            let at = field.pattern.as_ref().unwrap_or(&field.path);
            FieldCheck::new(field).map_err(|why| self.problems.push(rule.problem(why, at))).ok()
        });
        let fields = fields.collect();
        let checks = self.look_up(context, checks, |why, at| rule.problem(why, at));
        let script = matches.script.as_ref().map(|script| {
            self.check_script(
                &self.packs[rule.pack_index],
                rule.source,
                script,
                &format!("rule {id}: "),
            );
            host.script(script)
        });
        Rule {
            definition: rule.definition.clone(),
            pack: self.packs[rule.owner].info.name.clone(),
            severity_as_written: rule.severity_as_written,
            fields,
            script,
            checks,
        }
    }
}
