//! Finds the code in a block that does not say what it holds. Most such blocks hold output,
//! diagrams or the text of a list, so one counts only if a line of it is plainly code.

use soulsieve_text::lines_in;
use soulsieve_text::span::Span;

use crate::syntax::program_name;
use crate::{Language, Models};

/// The words that open or close a compound command in a shell, and the one that declares.
const SHELL_KEYWORDS: [&str; 9] =
    ["for", "while", "if", "case", "function", "done", "fi", "esac", "export"];

/// The parts of a block that hold code, each with its language. A block may mix languages, so the
/// parts may overlap.
pub(super) fn code_in(text: &str, block: &Span, models: &Models) -> Vec<(Language, Span)> {
    let mut parts: Vec<(Language, Span)> = Vec::new();
    for (span, line) in lines_in(text, block.clone()) {
        let is_new = |language: &Language| parts.iter().all(|(found, _)| found != language);
        let Some(language) = language_of(line.trim(), models).filter(is_new) else { continue };
        let is_a_command = |line: &str| match language {
            Language::PowerShell => may_be_shell(line, models) || calls_a_cmdlet(line, models),
            _ => may_be_shell(line, models),
        };
        let commands = language.is_a_shell().then(|| commands_in(text, block, is_a_command));
        parts.push((language, commands.flatten().unwrap_or(span.start..block.end)));
    }
    // A lock or a policy must rather see too much than too little. It takes each paragraph that
    // could be a command by itself, so that a quotation mark in the prose around it hides nothing.
    if models.parses_every_fence {
        let commands = paragraphs_in(text, block)
            .filter(|paragraph| could_be_a_command(&text[paragraph.clone()], models))
            .map(|paragraph| (Language::Shell, paragraph));
        let further: Vec<_> = commands.filter(|part| !parts.contains(part)).collect();
        parts.extend(further);
    }
    parts
}

/// The language of a line that is plainly code.
pub(super) fn language_of(line: &str, models: &Models) -> Option<Language> {
    if calls_a_cmdlet(line, models) {
        Some(Language::PowerShell)
    } else if is_plainly_a_command(line, models) {
        Some(Language::Shell)
    } else {
        language_of_import(line)
    }
}

/// From the first command to the end of the last paragraph that has one.
fn commands_in(text: &str, block: &Span, is_a_command: impl Fn(&str) -> bool) -> Option<Span> {
    let mut commands = lines_in(text, block.clone()).filter(|(_, line)| is_a_command(line.trim()));
    let (first, _) = commands.next()?;
    let last = commands.last().map_or(first.start, |(span, _)| span.start);
    Some(first.start..paragraphs_in(text, &(last..block.end)).next()?.end)
}

/// Each run of lines that are not blank.
fn paragraphs_in<'a>(text: &'a str, block: &Span) -> impl Iterator<Item = Span> + use<'a> {
    let is_written = |(_, line): &(Span, &str)| !line.trim().is_empty();
    let mut lines = lines_in(text, block.clone());
    std::iter::from_fn(move || {
        let (first, _) = lines.find(is_written)?;
        let last = lines.by_ref().take_while(is_written).last();
        Some(first.start..last.map_or(first.end, |(span, _)| span.end))
    })
}

/// Whether a paragraph opens with a known program and an option or a path, even if it reads as
/// prose.
fn could_be_a_command(paragraph: &str, models: &Models) -> bool {
    let line = paragraph.lines().next().unwrap_or_default();
    opens_with_command(line, models) && line.split_whitespace().skip(1).any(is_an_option_or_a_path)
}

fn is_an_option_or_a_path(word: &str) -> bool {
    word.starts_with('-') || word.contains('/')
}

/// Whether a line calls a cmdlet that the models know, such as `Get-Content`, or stores its output.
fn calls_a_cmdlet(line: &str, models: &Models) -> bool {
    let assignment = line.strip_prefix('$').and_then(|rest| rest.split_once('='));
    let command = assignment.map_or(line, |(_, value)| value).trim_start_matches([' ', '(']);
    let name = command.split(' ').next().unwrap_or_default();
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.contains('-')
        && opens_with_command(command, models)
}

/// Whether a line may be the first of some code.
pub(super) fn may_open_code(line: &str, models: &Models) -> bool {
    may_be_shell(line, models) || language_of(line, models).is_some()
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
    let mut arguments = command.split_ascii_whitespace().skip(1);
    may_be_a_command(command, models)
        && arguments
            .any(|word| is_an_option_or_a_path(word) && word.contains(char::is_alphanumeric))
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
