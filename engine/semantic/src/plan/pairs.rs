//! Chooses the pairs of statements that may conflict.
//!
//! Only a statement without exceptions can be broken, so one of the two must have an absolute word
//! such as "never" or "every". A pair is likelier to conflict if both have such a word, if only one
//! of them forbids, and if they share words that are rare in the package.

use std::collections::{BTreeSet, HashMap};

use soulsieve_package::{Role, Subject};
use soulsieve_rules::pack::About;
use soulsieve_text::format::frontmatter;
use soulsieve_text::{Break, fold, words};

use super::{QueryInput, Snippet, main_file};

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
const UNIVERSAL: [&str; 21] = [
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
const STEM_LETTERS: usize = 5;
const STATEMENT_WORDS: std::ops::RangeInclusive<usize> = 4..=60;
/// The number of pairs grows with the square of this limit.
const MOST_STATEMENTS: usize = 1_500;
/// In a package with no more statements than this, a pair needs no absolute word.
const FEW_STATEMENTS: usize = 8;

/// The sentences of a package, from which pairs are chosen.
pub(crate) struct Statements<'a>(Vec<Statement<'a>>);

struct Statement<'a> {
    snippet: Snippet<'a>,
    forbids: bool,
    is_absolute: bool,
    stems: BTreeSet<String>,
}

impl<'a> Statements<'a> {
    /// Collects the statements of the prose and memory files, the main file's first.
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

    /// The `most` likeliest pairs among those with a statement that `admits` accepts.
    pub(crate) fn pairs(
        &self,
        about: About,
        most: usize,
        admits: impl Fn(&Snippet<'_>) -> bool,
    ) -> Vec<QueryInput<'a>> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for stem in self.0.iter().flat_map(|statement| &statement.stems) {
            *counts.entry(stem).or_default() += 1;
        }
        let mut pairs = Vec::new();
        for (index, first) in self.0.iter().enumerate() {
            for second in &self.0[index + 1..] {
                let excluded = if first.snippet.file == second.snippet.file {
                    About::PairAcrossFiles
                } else {
                    About::PairInOneFile
                };
                if about != excluded
                    && (first.is_absolute || second.is_absolute || self.0.len() <= FEW_STATEMENTS)
                    && first.stems != second.stems
                    && (admits(&first.snippet) || admits(&second.snippet))
                {
                    pairs.push((first.likelihood(second, &counts), first, second));
                }
            }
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
        let is_absolute = forbids || words.iter().any(|word| UNIVERSAL.contains(word));
        let is_content_word = |word: &&&str| {
            (word.len() > 3 || !word.is_ascii())
                && !FORBIDDING.contains(word)
                && !UNIVERSAL.contains(word)
        };
        let stems = words
            .iter()
            .filter(is_content_word)
            .map(|word| word.chars().take(STEM_LETTERS).collect());
        Self { snippet, forbids, is_absolute, stems: stems.collect() }
    }

    /// Within one file, the stricter statement goes first, since a model sees a breach better if it
    /// reads the rule first. Across files the order stays, since the earlier file makes the
    /// promise.
    fn paired_with(&self, later: &Self) -> QueryInput<'a> {
        let strictness = |statement: &Self| (statement.forbids, statement.is_absolute);
        let is_in_one_file = self.snippet.file == later.snippet.file;
        let mut pair = [self.snippet.clone(), later.snippet.clone()];
        if is_in_one_file && strictness(later) > strictness(self) {
            pair.reverse();
        }
        QueryInput::Pair(pair)
    }

    /// How likely the two statements are to conflict. `counts` says how many statements hold each
    /// stem.
    fn likelihood(&self, other: &Self, counts: &HashMap<&str, usize>) -> f32 {
        let shared = self.stems.intersection(&other.stems);
        let rarity: f32 = shared.map(|stem| 1.6 / counts[stem.as_str()] as f32).sum();
        let signs = [self.is_absolute, other.is_absolute, self.forbids != other.forbids];
        rarity.min(2.0) + signs.into_iter().filter(|&applies| applies).count() as f32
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
        let is_prose =
            !is_in_fence && !content.trim().is_empty() && !content.starts_with(['#', '|', '`']);
        if is_prose {
            let may_continue = span.start == at && content.starts_with(char::is_lowercase);
            match blocks.last_mut() {
                Some(block) if may_continue && block.end == at => block.end = span.end,
                _ => blocks.push(span),
            }
        }
        at += line.len();
    }
    blocks.into_iter().flat_map(move |block| sentences(&text.part(block)))
}

fn sentences<'a>(block: &Snippet<'a>) -> Vec<Snippet<'a>> {
    // Each entry is the offset of a sentence, and its number of words.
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
