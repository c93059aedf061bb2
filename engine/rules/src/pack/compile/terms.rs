//! Compiles term lists, and the queries that use them.

use std::collections::HashMap;
use std::sync::Arc;

use index_vec::IndexVec;
use soulsieve_matcher::{Lexicon, LexiconBuilder, ListId, RuleId, Scope, Term};

use crate::definition::TermDefinition;
use crate::pack::{LocatedRule, PackId, Packs, Problem, Source};
use crate::terms::TermListIds;

/// Builds the lexicon, and each pack's names for its lists. Returns `None` only after adding to
/// `problems`.
pub(super) fn compile(
    packs: &Packs,
    selected: &[LocatedRule<'_>],
    in_use: &IndexVec<RuleId, &LocatedRule<'_>>,
    problems: &mut Vec<Problem>,
) -> Option<(Arc<Lexicon>, IndexVec<PackId, TermListIds>)> {
    let mut compiler = TermCompiler {
        packs,
        lexicon: LexiconBuilder::default(),
        list_origins: HashMap::new(),
        problems,
    };
    let lists = compiler.term_lists();
    for (index, rule) in in_use.iter_enumerated() {
        for part in rule.parts() {
            compiler.add_queries(part, index, &lists[part.pack_index]);
        }
    }
    // The classifier of a rule that is off may still give the second opinion.
    for rule in selected {
        let Some(model) = &rule.definition.matches.classifier else { continue };
        for name in &model.terms {
            if let Some(&list) = lists[rule.pack_index].get(name) {
                compiler.lexicon.watch(list);
            }
        }
    }
    Some((compiler.finish()?, lists))
}

struct TermCompiler<'a> {
    packs: &'a Packs,
    lexicon: LexiconBuilder,
    /// The file and the name of each list, for error messages.
    list_origins: HashMap<ListId, (&'a Source, &'a str)>,
    problems: &'a mut Vec<Problem>,
}

impl TermCompiler<'_> {
    /// Compiles every term list, and gives the names that each pack can use.
    fn term_lists(&mut self) -> IndexVec<PackId, TermListIds> {
        let mut visible: IndexVec<PackId, TermListIds> = IndexVec::new();
        for pack in self.packs {
            let mut own = TermListIds::new();
            for (source, name, _) in pack.sections.term_lists() {
                let list = *own.entry(name.clone()).or_insert_with(|| self.lexicon.declare());
                self.list_origins.insert(list, (source, name));
            }
            let earlier = visible.last().cloned().unwrap_or_default();
            let names: TermListIds = earlier.clone().into_iter().chain(own).collect();
            for (source, name, terms) in pack.sections.term_lists() {
                self.add_terms(names[name], (source, name), terms, &names);
            }
            for (source, name, terms) in pack.sections.added_terms() {
                match earlier.get(name) {
                    Some(&list) => self.add_terms(list, (source, name), terms, &names),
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

    fn add_terms(
        &mut self,
        list: ListId,
        (source, name): (&Source, &str),
        terms: &[TermDefinition],
        names: &TermListIds,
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

    fn add_queries(&mut self, rule: &LocatedRule<'_>, index: RuleId, lists: &TermListIds) {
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
        let list = match self.lexicon.finish() {
            Ok(lexicon) => return Some(Arc::new(lexicon)),
            Err(list) => list,
        };
        let why = "contains itself, or lists nested too deeply";
        self.problems.push(match self.list_origins.get(&list) {
            Some((source, name)) => {
                source.problem(format!("term list {name} {why}"), &[&format!("{name}:")])
            }
            None => Problem::in_file("rules".as_ref(), format!("a phrase {why}")),
        });
        None
    }
}
