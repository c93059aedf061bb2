//! Compiles term lists, and the queries and classifiers that use them.

use std::collections::HashMap;
use std::sync::Arc;

use index_vec::IndexVec;
use soulsieve_matcher::{
    Classifier, Encoder, Lexicon, LexiconBuilder, ListId, RuleId, Scope, Term, Weights,
};

use crate::pack::definition::{ClassifierDefinition, OpinionLevels};
use crate::pack::{PackId, Packs, Problem, Source, TermDefinition, Written};

type Lists = HashMap<String, ListId>;

pub(super) struct Compiled {
    pub(super) lexicon: Arc<Lexicon>,
    /// The names that each pack can use.
    pub(super) lists: IndexVec<PackId, Lists>,
    pub(super) classifiers: Vec<(RuleId, Classifier)>,
    pub(super) second_opinion: Option<(Classifier, OpinionLevels)>,
}

/// `None` comes with a problem.
pub(super) fn compile(
    packs: &Packs,
    selected: &[Written<'_>],
    in_use: &IndexVec<RuleId, &Written<'_>>,
    problems: &mut Vec<Problem>,
) -> Option<Compiled> {
    let mut compiler = Compiler {
        packs,
        lexicon: LexiconBuilder::default(),
        list_origins: HashMap::new(),
        problems,
    };
    let lists = compiler.term_lists();
    let mut classifiers = Vec::new();
    for (index, rule) in in_use.iter_enumerated() {
        let model = rule.definition.matches.classifier.as_ref();
        rule.parts().for_each(|part| compiler.queries(part, index, &lists[part.pack_index]));
        let lists = &lists[rule.pack_index];
        classifiers.extend(
            model.and_then(|model| Some((index, compiler.classifier(rule, model, lists)?))),
        );
    }
    let is_wanted = in_use.iter().any(|rule| rule.definition.needs_proof);
    let second_opinion = is_wanted.then(|| compiler.second_opinion(selected, &lists)).flatten();
    Some(Compiled { lexicon: compiler.finish()?, lists, classifiers, second_opinion })
}

struct Compiler<'a> {
    packs: &'a Packs,
    lexicon: LexiconBuilder,
    list_origins: HashMap<ListId, (&'a Source, &'a str)>,
    problems: &'a mut Vec<Problem>,
}

impl Compiler<'_> {
    /// Compiles every term list, and gives the names that each pack can use.
    fn term_lists(&mut self) -> IndexVec<PackId, Lists> {
        let mut visible: IndexVec<PackId, Lists> = IndexVec::new();
        for pack in self.packs {
            let mut own = Lists::new();
            for (source, name, _) in pack.term_lists() {
                let list = *own.entry(name.clone()).or_insert_with(|| self.lexicon.declare());
                self.list_origins.insert(list, (source, name));
            }
            let earlier = visible.last().cloned().unwrap_or_default();
            let names: Lists = earlier.clone().into_iter().chain(own).collect();
            for (source, name, terms) in pack.term_lists() {
                self.fill(names[name], (source, name), terms, &names);
            }
            for (source, name, terms) in pack.added_terms() {
                match earlier.get(name) {
                    Some(&list) => self.fill(list, (source, name), terms, &names),
                    None => self.problems.push(source.problem(
                        format!("there is no earlier term list `{name}` to extend"),
                        &["extend", name],
                    )),
                }
            }
            visible.push(names);
        }
        visible
    }

    fn fill(
        &mut self,
        list: ListId,
        (source, name): (&Source, &str),
        terms: &[TermDefinition],
        names: &Lists,
    ) {
        for term in terms {
            let (term, text) = match term {
                TermDefinition::Phrase(text) => (Term::Phrase(text), text),
                TermDefinition::Regex { regex } => (Term::Regex(regex), regex),
            };
            if let Err(why) = self.lexicon.add_term(list, term, &|name| names.get(name).copied()) {
                let message = format!("term list {name}: {why}");
                self.problems.push(source.problem(message, &[&format!("{name}:"), text]));
            }
        }
    }

    fn queries(&mut self, rule: &Written<'_>, index: RuleId, lists: &Lists) {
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

    /// That of the latest pack that offers one.
    fn second_opinion(
        &mut self,
        rules: &[Written<'_>],
        lists: &IndexVec<PackId, Lists>,
    ) -> Option<(Classifier, OpinionLevels)> {
        let offers = rules.iter().filter_map(|rule| {
            let model = rule.definition.matches.classifier.as_ref()?;
            Some((rule, model, model.second_opinion?))
        });
        let (rule, model, levels) = offers.max_by_key(|(rule, ..)| rule.pack_index)?;
        // A rule in use has had its problems listed already.
        let listed = self.problems.len();
        let classifier = self.classifier(rule, model, &lists[rule.pack_index]);
        if rule.is_used {
            self.problems.truncate(listed);
        }
        Some((classifier?, levels))
    }

    fn classifier(
        &mut self,
        rule: &Written<'_>,
        model: &ClassifierDefinition,
        lists: &Lists,
    ) -> Option<Classifier> {
        let list = |name: &String| {
            lists
                .get(name)
                .copied()
                .ok_or_else(|| rule.problem(format!("there is no term list `{name}`"), name))
        };
        model
            .terms
            .iter()
            .filter_map(|name| lists.get(name))
            .for_each(|&list| self.lexicon.watch(list));
        let build = || {
            let terms = model
                .terms
                .iter()
                .map(|name| Ok((name.as_str(), list(name)?)))
                .collect::<Result<_, Problem>>()?;
            let encoder = Encoder::new(terms);
            let file = self.packs[rule.pack_index].files.contents.get(&model.weights).cloned();
            let unusable = |why: &dyn std::fmt::Display| {
                rule.problem(format!("{}: {why}", model.weights), &model.weights)
            };
            let missing =
                "the pack has no such .weights file; build it with `soulsieve rules train`";
            let file = file.ok_or_else(|| unusable(&missing))?;
            let weights = Weights::parse(file).map_err(|error| unusable(&error))?;
            Ok(Classifier { encoder, weights })
        };
        build().map_err(|problem| self.problems.push(problem)).ok()
    }

    fn finish(self) -> Option<Arc<Lexicon>> {
        let finished = self.lexicon.finish().map_err(|list| {
            let why = "contains itself, or lists nested too deeply";
            self.problems.push(match self.list_origins.get(&list) {
                Some((source, name)) => {
                    source.problem(format!("term list {name} {why}"), &[&format!("{name}:")])
                }
                None => Problem::in_file("rules".as_ref(), format!("a phrase {why}")),
            });
        });
        finished.ok().map(Arc::new)
    }
}
