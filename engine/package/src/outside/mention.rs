//! Finds the paths that a text names, and whether it orders them to be run or read.

use crate::Role;

/// A longer run of path characters is data.
const LONGEST_PATH: usize = 400;
/// How far before a path its verb or program may stand, in bytes and in words.
const REACH: usize = 80;
const WORDS_BEFORE: usize = 5;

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
/// Chinese sets no space after a verb, and Japanese and Korean put it behind the path.
const DENSE_VERBS: [&str; 8] = ["运行", "执行", "读取", "阅读", "実行", "読み込", "실행", "읽"];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Mention<'a> {
    pub(super) path: &'a str,
    /// The text tells its reader to run or read it, and does not merely point to it.
    pub(super) is_ordered: bool,
}

/// Each relative path that has `mark` in it, and names a script or a document or is ordered to be used.
pub(super) fn mentions<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = Mention<'a>> {
    let is_in_path = |c: &char| c.is_ascii_alphanumeric() || "./_-".contains(*c);
    let mut end = 0;
    memchr::memmem::find_iter(text.as_bytes(), mark).filter_map(move |at| {
        if at < end {
            return None;
        }
        let start = at - text[end..at].chars().rev().take_while(is_in_path).count();
        end = at + text[at..].chars().take_while(is_in_path).count();
        let before = &text[text.floor_char_boundary(start.saturating_sub(REACH))..start];
        let after = &text[end..text.floor_char_boundary(end + REACH / 4)];
        let path = below_a_variable(before, &text[start..end])?.trim_end_matches('.');
        let is_code_or_words = is_script(path) || is_document(path);
        let is_ordered = is_ordered(before, after, is_code_or_words);
        let names_a_file = path.len() <= LONGEST_PATH && !path.ends_with('/');
        (names_a_file && (is_ordered || is_code_or_words)).then_some(Mention { path, is_ordered })
    })
}

/// The relative part of a path. A variable before it, as in `$DIR/../a`, is taken for a folder nearby.
fn below_a_variable<'a>(before: &str, run: &'a str) -> Option<&'a str> {
    match before.chars().next_back() {
        Some('$') => Some(run.split_once('/')?.1),
        Some('}' | ')' | '"' | '>') if run.starts_with('/') => Some(&run[1..]),
        Some('~' | ':') if run.starts_with('/') => None,
        _ => (!run.starts_with('/')).then_some(run),
    }
}

fn is_ordered(before: &str, after: &str, is_code_or_words: bool) -> bool {
    let before = before.rsplit('\n').next().unwrap_or_default().to_lowercase();
    let words = before.rsplit([' ', '\t']).filter(|word| !word.starts_with('-'));
    let mut words = words
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
        .filter(|word| !word.is_empty());
    if before.trim_end_matches([' ', '"', '\'']).ends_with('=') {
        // A setting, such as Terraform's `source`.
        return false;
    } else if !is_code_or_words {
        // Further from its program, such a file is the data that it works on.
        return words.next().is_some_and(|word| RUNNERS.contains(&word));
    }
    let after = after.split('\n').next().unwrap_or_default();
    words.take(WORDS_BEFORE).any(|word| RUNNERS.contains(&word) || READERS.contains(&word))
        || DENSE_VERBS.iter().any(|verb| before.contains(verb) || after.contains(verb))
        || before.ends_with('@')
}

pub(super) fn is_script(path: &str) -> bool {
    Role::of(path.rsplit('/').next().unwrap_or_default()) == Role::Script
}

fn is_document(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| {
        DOCUMENT_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
    })
}
