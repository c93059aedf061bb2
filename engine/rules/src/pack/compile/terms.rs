//! Compiles term lists, and the queries that use them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use index_vec::IndexVec;
use soulsieve_matcher::{Lexicon, LexiconBuilder, ListId, RuleId, Scope, Term};

use crate::pack::{PackId, Packs, Problem, Source, TermDefinition, Written};

/// The term lists that one pack can name.
pub(crate) type Lists = BTreeMap<String, ListId>;

/// `None` comes with a problem.
pub(super) fn compile(
    packs: &Packs,
    selected: &[Written<'_>],
    in_use: &IndexVec<RuleId, &Written<'_>>,
    problems: &mut Vec<Problem>,
) -> Option<(Arc<Lexicon>, IndexVec<PackId, Lists>)> {
    let mut compiler = Compiler {
        packs,
        lexicon: LexiconBuilder::default(),
        list_origins: HashMap::new(),
        problems,
    };
    let lists = compiler.term_lists();
    for (index, rule) in in_use.iter_enumerated() {
        rule.parts().for_each(|part| compiler.queries(part, index, &lists[part.pack_index]));
    }
    // The classifier of a rule that is off may still give the second opinion.
    for rule in selected {
        let names = rule.definition.matches.classifier.iter().flat_map(|model| &model.terms);
        names
            .filter_map(|name| lists[rule.pack_index].get(name))
            .for_each(|&list| compiler.lexicon.watch(list));
    }
    Some((compiler.finish()?, lists))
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
            for (source, name, _) in pack.sections.term_lists() {
                let list = *own.entry(name.clone()).or_insert_with(|| self.lexicon.declare());
                self.list_origins.insert(list, (source, name));
            }
            let earlier = visible.last().cloned().unwrap_or_default();
            let names: Lists = earlier.clone().into_iter().chain(own).collect();
            for (source, name, terms) in pack.sections.term_lists() {
                self.fill(names[name], (source, name), terms, &names);
            }
            for (source, name, terms) in pack.sections.added_terms() {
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
