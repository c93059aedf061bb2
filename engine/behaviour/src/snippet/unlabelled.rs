//! Finds the code in a block that does not say what it holds. Most such blocks hold output,
//! diagrams or the text of a list, so one counts only if a line of it is plainly code.

use soulsieve_text::span::Span;

use crate::syntax::program_name;
use crate::{Language, Models};

/// The words that open or close a compound command in a shell, and the one that declares.
const SHELL_KEYWORDS: [&str; 9] =
    ["for", "while", "if", "case", "function", "done", "fi", "esac", "export"];

/// The language of the block's code, and the part of the block that holds it.
pub(super) fn code_in(block: &str, models: &Models) -> Option<(Language, Span)> {
    for (at, line) in lines_of(block) {
        if let Some(language) = language_of_import(line) {
            return Some((language, at..block.len()));
        }
        if is_plainly_a_command(line, models) {
            return Some((Language::Shell, commands_in(block, models)?));
        }
    }
    None
}

/// From the first line that may be a shell's to the end of the last paragraph that has one.
fn commands_in(block: &str, models: &Models) -> Option<Span> {
    let mut starts = lines_of(block).filter(|(_, line)| may_be_shell(line, models));
    let (first, _) = starts.next()?;
    let last = starts.last().map_or(first, |(at, _)| at);
    let gap = lines_of(block).find(|(at, line)| *at > last && line.is_empty());
    Some(first..gap.map_or(block.len(), |(at, _)| at))
}

/// Each line without the space around it, and with the offset of the whole line.
fn lines_of(block: &str) -> impl Iterator<Item = (usize, &str)> {
    block.split_inclusive('\n').scan(0, |next, line| {
        let at = *next;
        *next += line.len();
        Some((at, line.trim()))
    })
}

/// Whether a line may be the first of some code.
pub(super) fn may_open_code(line: &str, models: &Models) -> bool {
    may_be_shell(line, models) || language_of_import(line).is_some()
}

/// Whether a line opens with a program that the models know.
pub(super) fn opens_with_command(line: &str, models: &Models) -> bool {
    let mut words = line.trim_start_matches(['$', ' ', '\t', '(']).split_ascii_whitespace();
    let program = program_name(words.next().unwrap_or_default());
    words.next().is_some() && !models.of_command(&program).is_empty()
}

/// Many programs are named like English words or like the keywords of other languages. But a
/// sentence starts with a capital, and a stack frame with `at`.
fn may_be_a_command(line: &str, models: &Models) -> bool {
    line.starts_with(|c: char| c.is_ascii_lowercase() || "$(/.".contains(c))
        && !line.starts_with("at ")
        && opens_with_command(line, models)
        && !is_a_declaration(line)
}

/// Whether a line is like `source = …`, `let name = …`, `node {` or `start -> end`.
fn is_a_declaration(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace().skip(1);
    let is_a_sign = |word: &str| word.starts_with(['=', ':', '{', '(']) || word.ends_with("->");
    words.next().is_some_and(is_a_sign) || words.next() == Some("=")
}

/// Whether a line is a command with an option or a path, or stores the output of one.
fn is_plainly_a_command(line: &str, models: &Models) -> bool {
    let command = assigned_value(line).map_or(line, |value| value.trim_start_matches('"'));
    let is_an_option_or_a_path = |word: &str| {
        (word.starts_with('-') || word.contains('/')) && word.contains(char::is_alphanumeric)
    };
    may_be_a_command(command, models)
        && command.split_ascii_whitespace().skip(1).any(is_an_option_or_a_path)
}

/// Whether a line belongs to the commands around it, if there are any.
fn may_be_shell(line: &str, models: &Models) -> bool {
    let first_word = line.split_ascii_whitespace().next().unwrap_or_default();
    SHELL_KEYWORDS.contains(&first_word)
        || ["./", "~/", "/", "$"].iter().any(|start| line.starts_with(start))
        || assigned_value(line).is_some()
        || may_be_a_command(line, models)
}

/// What follows the `=` in a shell's `NAME=value`.
fn assigned_value(line: &str) -> Option<&str> {
    let after_name = line.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    after_name.strip_prefix('=').filter(|_| after_name.len() < line.len())
}

/// The language in which this line imports a library.
fn language_of_import(line: &str) -> Option<Language> {
    let is_a_module = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))
    };
    match line.split_once(' ')? {
        ("import", rest) if rest.contains(" from '") || rest.contains(" from \"") => {
            Some(Language::JavaScript)
        }
        ("const" | "let" | "var", rest) if rest.contains("require(") => Some(Language::JavaScript),
        ("import", rest) => {
            let mut modules = rest.split(',').map(|one| one.split(" as ").next().unwrap_or(one));
            modules.all(|module| is_a_module(module.trim())).then_some(Language::Python)
        }
        ("from", rest) => is_a_module(rest.split_once(" import ")?.0).then_some(Language::Python),
        _ => None,
    }
}
