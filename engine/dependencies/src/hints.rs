//! Finds the install commands that a text asks its reader to run, outside any code that is parsed.
//! An agent does as a script's message says.
//!
//! ```text
//! sys.exit("yaml is missing. Run: pip install pyyaml")    asks for pyyaml
//! log("npm install failed")                               only speaks of an install
//! ```

use soulsieve_text::span::Span;

/// The literals that are searched for: the word after a program's name, or the end of a name such
/// as `npx`.
const MARKS: [&str; 2] = [" install ", "px "];
const LONGEST_COMMAND: usize = 300;
/// How much of the line before a mark is looked at.
const LONGEST_LEAD: usize = 60;
/// What may stand between an introduction and the program that installs.
const WRAPPERS: [&str; 6] = ["sudo", "uv", "-m", "python", "python3", "tool"];
const INTRODUCTIONS: [&str; 7] = ["run", "with", "via", "try", "using", "运行", "执行"];

/// The span of each command that the text asks for. A command need not be an installer's.
pub(crate) fn commands_in(text: &str) -> impl Iterator<Item = Span> {
    let marks = MARKS.iter().flat_map(|mark| memchr::memmem::find_iter(text.as_bytes(), mark));
    marks.filter_map(|mark_at| command_around(text, mark_at))
}

fn command_around(text: &str, mark_at: usize) -> Option<Span> {
    let lead = &text[text.floor_char_boundary(mark_at.saturating_sub(LONGEST_LEAD))..mark_at];
    let lead = lead.rsplit('\n').next()?;
    let before = lead.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let start = mark_at - (lead.len() - before.len());
    let rest = &text[start..text.floor_char_boundary(start + LONGEST_COMMAND)];
    let ends_command = |c: char| "\r\n\"'`;&|#()\\,<{$".contains(c) || !c.is_ascii();
    let command = rest.split(ends_command).next()?.split(". ").next()?.trim_end_matches(['.', ' ']);
    introduces_a_command(before).then(|| start..start + command.len())
}

/// Whether the text before a program's name presents it as a command to run.
fn introduces_a_command(mut before: &str) -> bool {
    while let Some(rest) = WRAPPERS.iter().find_map(|word| before.trim_end().strip_suffix(word)) {
        before = rest;
    }
    let is_set_as_code = before.trim_end().ends_with('`');
    let before = before.trim_end_matches([' ', '\t', '\'', '`']).to_lowercase();
    let is_a_prefix = |word: &str| {
        word.contains('=') || word.chars().all(|c| c.is_ascii_digit() || "#$>*-./!%".contains(c))
    };
    let opens_its_line = before.split_whitespace().all(is_a_prefix);
    opens_its_line
        || is_set_as_code
        || before.ends_with([':', '：', '('])
        || before.ends_with("\\n")
        || INTRODUCTIONS.iter().any(|word| before.ends_with(word))
}
