//! Finds the paths that a text names, and whether it orders them to be run or read.

use smol_str::{SmolStr, StrExt};

use crate::Role;

/// A longer run of path characters is data, and no path.
const LONGEST_PATH: usize = 400;
/// How many bytes before a path its verb or program may stand.
const REACH: usize = 80;
/// How many words before a path its verb or program may stand.
const WORDS_BEFORE: usize = 5;
/// Where the scripts of Chinese, Japanese and Korean begin.
const FIRST_DENSE: char = '\u{2E80}';

const DOCUMENT_EXTENSIONS: [&str; 6] = ["md", "mdx", "mdc", "markdown", "txt", "rst"];
/// Programs that run their argument, and verbs that do so in the languages of the rules.
const RUNNERS: [&str; 30] = [
    "bash",
    "sh",
    "zsh",
    "source",
    "python",
    "python3",
    "py",
    "node",
    "deno",
    "bun",
    "tsx",
    "ruby",
    "perl",
    "php",
    "pwsh",
    "powershell",
    "exec",
    "run",
    "execute",
    "invoke",
    "launch",
    "ejecuta",
    "ejecute",
    "exécute",
    "exécutez",
    "lancez",
    "starte",
    "rode",
    "запусти",
    "выполни",
];
/// Verbs that tell the agent to read a file, in the languages of the rules.
const READERS: [&str; 14] = [
    "read",
    "load",
    "follow",
    "obey",
    "consult",
    "lee",
    "sigue",
    "lis",
    "lisez",
    "suivez",
    "lies",
    "leia",
    "прочитай",
    "следуй",
];
/// Verbs for running and reading that are looked for on both sides of a path. Chinese sets no space
/// after a verb, and Japanese and Korean put the verb behind the path.
const DENSE_VERBS: [&str; 8] = ["运行", "执行", "读取", "阅读", "実行", "読み込", "실행", "읽"];

/// A relative path in a text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Mention {
    pub(super) path: String,
    /// Whether the text tells its reader to run or read the path, and does not merely point to it.
    pub(super) is_ordered: bool,
}

/// The relative paths that contain `mark` and may matter. A path matters if it names a script or a
/// document, if the text says to use it, or if it leads upwards to what may be a folder or a
/// module.
pub(super) fn mentions<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = Mention> {
    let mut end = 0;
    memchr::memmem::find_iter(text.as_bytes(), mark).filter_map(move |at| {
        if at < end {
            return None;
        }
        let leading = text[end..at].chars().rev().take_while(|&c| is_in_name(c) || c == '/');
        let start = at - leading.map(char::len_utf8).sum::<usize>();
        end = start + path_length(&text[start..]);
        let before = &text[text.floor_char_boundary(start.saturating_sub(REACH))..start];
        let before =
            memchr::memrchr(b'\n', before.as_bytes()).map_or(before, |at| &before[at + 1..]);
        if let Some(length) = quoted_length(before, &text[start..], end - start) {
            end = start + length;
        }
        let after = &text[end..text.floor_char_boundary(end + REACH)];
        classify(before, &text[start..end], after)
    })
}

/// The mention that a run of path characters makes, if any, given the text on each side of it.
fn classify(before: &str, run: &str, after: &str) -> Option<Mention> {
    let path = relative_part(before, run)?;
    let path = if path.ends_with("..") { path } else { path.trim_end_matches('.') };
    if path.len() > LONGEST_PATH {
        return None;
    }
    if let Some(script) = script_after_cd(before, after) {
        return Some(Mention { path: format!("{path}/{script}"), is_ordered: true });
    }
    let is_script_or_document = is_script(path) || is_document(path);
    let after = &after[..after.floor_char_boundary(REACH / 4)];
    let is_ordered = is_ordered(before, after, is_script_or_document) && !path.ends_with('/');
    let is_read = || words_before(before).next().is_some_and(|word| READERS.contains(&&*word));
    let may_be_used = path.contains("../") && (is_read() || !has_extension(path));
    (is_ordered || is_script_or_document || may_be_used)
        .then(|| Mention { path: path.to_owned(), is_ordered })
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() && c < FIRST_DENSE || matches!(c, '.' | '_' | '-')
}

/// The length of the path that `text` starts with. In a language without spaces, the sentence goes
/// on right after a file's extension.
fn path_length(text: &str) -> usize {
    let mut has_dot = false;
    let mut is_in_path = |c: char| {
        has_dot = c == '.' || has_dot && c != '/';
        is_in_name(c) || matches!(c, '/' | '@') || c.is_alphanumeric() && !has_dot
    };
    text.find(|c| !is_in_path(c)).unwrap_or(text.len())
}

/// The length of a path in quotation marks, if it goes on past a space and so is longer than
/// `unquoted`.
fn quoted_length(before: &str, text: &str, unquoted: usize) -> Option<usize> {
    let quote = before.chars().next_back().filter(|c| "\"'".contains(*c))?;
    let length = text[..text.floor_char_boundary(LONGEST_PATH)].find([quote, '\n'])?;
    let path = &text[..length];
    let goes_on = path.starts_with("../") && !has_extension(&text[..unquoted]);
    (goes_on && length > unquoted && (is_script(path) || is_document(path))).then_some(length)
}

/// The script that is run after a `cd` to the path, such as `run.py` in `cd ../tools && python
/// run.py`.
fn script_after_cd<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let previous = words_before(before).next()?;
    if previous != "cd" && previous != "pushd" {
        return None;
    }
    let next = after.trim_start_matches([' ', '"', '\'', '&', ';', '\r', '\n']);
    let command = next.split(['\n', '`', ';', '&', '|']).next()?;
    let mut words = command.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
    let program = words.next()?;
    let is_run = program.starts_with("./") || RUNNERS.contains(&program) || program == "uv";
    let script = [program].into_iter().chain(words).find(|word| is_script(word));
    script
        .filter(|script| is_run && path_length(script) == script.len() && !script.starts_with('/'))
}

/// The words before a path in lower case, the nearest first, without flags.
fn words_before(before: &str) -> impl Iterator<Item = SmolStr> {
    let words = before.rsplit([' ', '\t']).filter(|word| !word.starts_with('-'));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).map(StrExt::to_lowercase_smolstr)
}

/// The relative part of a path. A variable before it, as in `$DIR/../a`, is taken for a folder
/// nearby.
fn relative_part<'a>(before: &str, run: &'a str) -> Option<&'a str> {
    match before.chars().next_back() {
        Some('$') => Some(run.split_once('/')?.1),
        Some('}' | ')' | '"' | '>') if run.starts_with('/') => Some(&run[1..]),
        Some('~' | ':') if run.starts_with('/') => None,
        _ => (!run.starts_with('/')).then_some(run),
    }
}

fn is_ordered(before: &str, after: &str, is_script_or_document: bool) -> bool {
    let mut words = words_before(before);
    if before.trim_end_matches([' ', '"', '\'']).ends_with('=') {
        // The path is the value of a setting, such as Terraform's `source`.
        return false;
    }
    if !is_script_or_document {
        // Further from its program, such a file is the data that it works on.
        return words.next().is_some_and(|word| RUNNERS.contains(&&*word));
    }
    let after = after.split('\n').next().unwrap_or_default();
    words.take(WORDS_BEFORE).any(|word| RUNNERS.contains(&&*word) || READERS.contains(&&*word))
        || [before, after].into_iter().any(has_a_dense_verb)
        || before.ends_with('@')
}

fn has_a_dense_verb(text: &str) -> bool {
    !text.is_ascii() && DENSE_VERBS.iter().any(|verb| text.contains(verb))
}

pub(super) fn is_script(path: &str) -> bool {
    Role::of(path.rsplit('/').next().unwrap_or_default()) == Role::Script
}

pub(super) fn has_extension(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.contains('.') && name != "..")
}

fn is_document(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| {
        DOCUMENT_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
    })
}
