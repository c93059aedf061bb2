//! Chooses the pairs of statements that may conflict.
//!
//! Only a statement without exceptions can be broken, so one of the two must have a word such as
//! "never" or "every". A pair is likelier if both have one, if just one forbids, and if they share words
//! that are rare in the package.

use std::collections::{BTreeSet, HashMap};

use soulsieve_package::{Role, Subject};
use soulsieve_rules::pack::About;
use soulsieve_text::format::frontmatter;
use soulsieve_text::{Break, fold, words};

use super::{Input, Snippet, main_file};

const FORBIDDING: [&str; 20] = [
    "never",
    "no",
    "not",
    "t",
    "nothing",
    "nobody",
    "none",
    "cannot",
    "without",
    "refuse",
    "nunca",
    "jamais",
    "nie",
    "niemals",
    "никогда",
    "не",
    "不",
    "禁",
    "않",
    "금",
];
const SWEEPING: [&str; 21] = [
    "always",
    "every",
    "each",
    "any",
    "anything",
    "anyone",
    "all",
    "only",
    "must",
    "whenever",
    "whatever",
    "ever",
    "strictly",
    "everything",
    "siempre",
    "toujours",
    "immer",
    "всегда",
    "必",
    "总",
    "항",
];
/// Words are compared by this many letters.
const STEM: usize = 5;
const STATEMENT_WORDS: std::ops::RangeInclusive<usize> = 4..=60;
/// The pairs grow with the square of this.
const MOST_STATEMENTS: usize = 1_500;

pub(crate) struct Statements<'a>(Vec<Statement<'a>>);

struct Statement<'a> {
    snippet: Snippet<'a>,
    forbids: bool,
    is_absolute: bool,
    stems: BTreeSet<String>,
}

impl<'a> Statements<'a> {
    /// Those of the prose, the main file's first.
    pub(crate) fn of(subject: &'a Subject) -> Self {
        let main = main_file(subject);
        let mut files: Vec<_> = subject.package.files.iter_enumerated().collect();
        files.retain(|(_, file)| file.is_read() && matches!(file.role, Role::Prose | Role::Memory));
        files.sort_by_key(|(id, file)| (Some(*id) != main, file.path.matches('/').count()));
        let bodies = files.into_iter().map(|(id, file)| {
            let start = frontmatter(file.raw()).map_or(0, |yaml| yaml.end);
            Snippet::of(subject, id, start..file.raw().len())
        });
        let statements = bodies.flat_map(|body| statements_in(&body));
        Self(statements.take(MOST_STATEMENTS).map(Statement::new).collect())
    }

    /// The `most` likeliest pairs among those that `admits` takes.
    pub(crate) fn pairs(
        &self,
        about: About,
        most: usize,
        admits: impl Fn(&Snippet<'_>) -> bool,
    ) -> Vec<Input<'a>> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for stem in self.0.iter().flat_map(|statement| &statement.stems) {
            *counts.entry(stem).or_default() += 1;
        }
        let mut pairs = Vec::new();
        for (index, first) in self.0.iter().enumerate() {
            let is_wanted = |second: &&Statement<'_>| {
                let is_in_one_file = first.snippet.file == second.snippet.file;
                about != if is_in_one_file { About::PairAcrossFiles } else { About::PairInOneFile }
                    && (first.is_absolute || second.is_absolute || self.0.len() <= 8)
                    && first.stems != second.stems
                    && admits(&first.snippet)
            };
            let later = self.0[index + 1..].iter().filter(is_wanted);
            pairs.extend(later.map(|second| (first.likelihood(second, &counts), first, second)));
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let likeliest = pairs.into_iter().take(most);
        likeliest.map(|(_, first, second)| first.paired_with(second)).collect()
    }
}

impl<'a> Statement<'a> {
    fn new(snippet: Snippet<'a>) -> Self {
        let folded = fold(snippet.text).text;
        let words: Vec<&str> = words(&folded).map(|word| &folded[word.start..word.end]).collect();
        let forbids = words.iter().any(|word| FORBIDDING.contains(word));
        let is_absolute = forbids || words.iter().any(|word| SWEEPING.contains(word));
        let is_telling = |word: &&&str| {
            (word.len() > 3 || !word.is_ascii())
                && !FORBIDDING.contains(word)
                && !SWEEPING.contains(word)
        };
        let stems = words.iter().filter(is_telling).map(|word| word.chars().take(STEM).collect());
        Self { snippet, forbids, is_absolute, stems: stems.collect() }
    }

    /// A model sees a breach better if it reads the rule first. Of two files, the first makes the promise.
    fn paired_with(&self, later: &Self) -> Input<'a> {
        let strictness = |statement: &Self| (statement.forbids, statement.is_absolute);
        let is_in_one_file = self.snippet.file == later.snippet.file;
        let mut pair = [self.snippet.clone(), later.snippet.clone()];
        if is_in_one_file && strictness(later) > strictness(self) {
            pair.reverse();
        }
        Input::Pair(pair)
    }

    /// `counts` says in how many statements each stem stands.
    fn likelihood(&self, other: &Self, counts: &HashMap<&str, usize>) -> f32 {
        let shared = self.stems.intersection(&other.stems);
        let rarity: f32 = shared.map(|stem| 1.6 / counts[stem.as_str()] as f32).sum();
        let marks = [self.is_absolute, other.is_absolute, self.forbids != other.forbids];
        rarity.min(2.0) + marks.into_iter().filter(|&is| is).count() as f32
    }
}

/// The sentences of Markdown's paragraphs and items. Headings, tables and code hold none.
pub(crate) fn statements_in<'a>(text: &Snippet<'a>) -> impl Iterator<Item = Snippet<'a>> + use<'a> {
    let text = text.clone();
    let mut is_in_fence = false;
    let mut at = 0;
    let mut blocks: Vec<std::ops::Range<usize>> = Vec::new();
    for line in text.text.split_inclusive('\n').take(20 * MOST_STATEMENTS) {
        let content = line.trim_start_matches([' ', '\t', '>', '-', '*', '+']);
        let span = at + line.len() - content.len()..at + line.len();
        is_in_fence ^= content.starts_with("```");
        match blocks.last_mut() {
            _ if is_in_fence
                || content.trim().is_empty()
                || content.starts_with(['#', '|', '`']) => {}
            Some(block)
                if block.end == at
                    && content.starts_with(char::is_lowercase)
                    && span.start == at =>
            {
                block.end = span.end;
            }
            _ => blocks.push(span),
        }
        at += line.len();
    }
    blocks.into_iter().flat_map(move |block| sentences(&text.part(block)))
}

fn sentences<'a>(block: &Snippet<'a>) -> Vec<Snippet<'a>> {
    let mut starts: Vec<(usize, usize)> = Vec::new();
    for word in words(block.text).take(20 * MOST_STATEMENTS) {
        match starts.last_mut() {
            Some((_, count)) if word.after != Break::Sentence => *count += 1,
            _ => starts.push((word.start, 1)),
        }
    }
    let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([block.text.len()]);
    let sized = starts.iter().zip(ends).filter(|((_, count), _)| STATEMENT_WORDS.contains(count));
    sized
        .map(|(&(start, _), end)| {
            block.part(start..start + block.text[start..end].trim_end().len())
        })
        .collect()
}
