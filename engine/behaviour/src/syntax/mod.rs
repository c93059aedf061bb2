//! Parses code into one intermediate representation (IR) for all languages. Each language has a
//! thin front end that lowers its syntax tree to assignments, calls, commands and the building of
//! strings, and drops the rest.

mod ir;
mod javascript;
mod powershell;
mod python;
mod shell;
mod tree;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use soulsieve_base::limits;
use soulsieve_text::span::Span;

pub(crate) use self::ir::{
    Binding, Call, Direction, Expr, ForEach, Function, Loop, Member, Redirect,
};
use crate::Limit;

/// A *hole* stands for a part of a text that is not constant. This character is a letter, so every
/// parser takes it as a name or a word when such a text is run as code.
pub(crate) const HOLE: char = '\u{1427}';
pub(crate) const HOLE_TEXT: &str = "\u{1427}";

#[inline]
pub(crate) fn has_hole(text: &str) -> bool {
    !text.is_ascii() && text.contains(HOLE)
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Python,
    /// As a model's language, this covers TypeScript too.
    JavaScript,
    #[serde(skip)]
    TypeScript,
    #[serde(skip)]
    Tsx,
    Shell,
    PowerShell,
}

impl Language {
    /// Whether the code has no syntax error, and lies within the limits.
    pub fn parses(self, code: &str) -> bool {
        let program = Program::parse(self, code);
        program.syntax_errors.is_empty() && program.limit.is_none()
    }

    /// Finds a language by a file's extension, a fence's label or an interpreter's name, in lower
    /// case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "py" | "pyw" | "python" | "python3" => Self::Python,
            "js" | "mjs" | "cjs" | "jsx" | "javascript" | "node" => Self::JavaScript,
            "ts" | "mts" | "cts" | "typescript" | "bun" | "deno" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "sh" | "bash" | "zsh" | "ksh" | "dash" | "command" | "shell" | "console" => Self::Shell,
            "ps1" | "psm1" | "powershell" | "pwsh" => Self::PowerShell,
            _ => return None,
        })
    }

    /// The language whose libraries this one uses.
    pub(crate) fn family(self) -> Self {
        match self {
            Self::TypeScript | Self::Tsx => Self::JavaScript,
            other => other,
        }
    }

    pub(crate) fn is_a_shell(self) -> bool {
        matches!(self, Self::Shell | Self::PowerShell)
    }
}

/// A snippet's code, lowered to the IR.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) body: Expr,
    /// The parts that did not parse.
    pub(crate) syntax_errors: Vec<Span>,
    /// The limit, if any, that kept some or all of the code from being lowered.
    pub(crate) limit: Option<Limit>,
    /// The number of expressions, or for a parse that was given up, the number that it is charged
    /// as.
    pub(crate) nodes: usize,
}

impl Program {
    pub(crate) fn parse(language: Language, code: &str) -> Self {
        match language {
            Language::Python => python::parse(code),
            Language::Shell => shell::parse(code),
            Language::PowerShell => powershell::parse(code),
            Language::JavaScript | Language::TypeScript | Language::Tsx => {
                javascript::parse(language, code)
            }
        }
    }

    /// An empty program, in place of code that exceeds a limit.
    pub(crate) fn refused(limit: Limit) -> Self {
        // Giving up takes as long as a large parse, so a package can have it happen only a few
        // times.
        let nodes = if limit == Limit::Parsing { limits::SYNTAX_NODES / 4 } else { 0 };
        Self { body: Expr::Nothing, syntax_errors: Vec::new(), limit: Some(limit), nodes }
    }
}

/// How deep a front end is in its tree, and how much of it has been lowered.
#[derive(Debug, Default)]
struct Depth {
    current: usize,
    was_exceeded: bool,
    nodes: usize,
}

/// The depth limit that all front ends share.
trait Lowering: Sized {
    fn depth(&mut self) -> &mut Depth;

    /// Lowers a part one level further down, unless that is past the limit.
    fn nested(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.depth().current >= limits::CODE_NESTING {
            self.depth().was_exceeded = true;
            return Expr::Nothing;
        }
        self.depth().nodes += 1;
        self.depth().current += 1;
        let lowered = ensure_stack(|| lower(self));
        self.depth().current -= 1;
        lowered
    }

    fn finish(mut self, body: Expr, syntax_errors: Vec<Span>) -> Program {
        let Depth { was_exceeded, nodes, .. } = *self.depth();
        Program { body, syntax_errors, limit: was_exceeded.then_some(Limit::Nesting), nodes }
    }
}

/// Grows the stack if `work` may need that. The limits on nesting allow more than a small thread's
/// stack holds.
pub(crate) fn ensure_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

/// The start of the line that holds the offset `at`.
fn line_start(code: &str, at: usize) -> usize {
    code[..code.floor_char_boundary(at)].rfind('\n').map_or(0, |end| end + 1)
}

/// A program as models name it: without its folder and `.exe`, in lower case.
pub(crate) fn program_name(path: &str) -> SmolStr {
    let name = smol_str::StrExt::to_ascii_lowercase_smolstr(
        path.rsplit(['/', '\\']).next().unwrap_or_default(),
    );
    match name.strip_suffix(".exe") {
        Some(stem) => stem.into(),
        None if name.starts_with("python3.") => "python3".into(),
        None => name,
    }
}

/// The variable that holds a shell's function of this name.
pub(crate) fn command_variable(name: &str) -> SmolStr {
    smol_str::format_smolstr!("{}()", name.to_ascii_lowercase())
}

/// The shell variable that stands for standard input. No script can spell it.
pub(crate) const INPUT: &str = "<input>";
/// The shell variable that holds the arguments.
pub(crate) const ARGUMENTS: &str = "@";
/// The method that `a ^ b` is lowered to. No script can spell it.
const XOR: &str = "<xor>";
