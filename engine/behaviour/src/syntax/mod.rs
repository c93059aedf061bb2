//! One small form for all languages. Each has a thin front end that lowers its syntax tree to
//! assignments, calls, commands and the building of strings, and drops the rest.

mod javascript;
mod powershell;
mod python;
mod shell;
mod tree;

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use soulsieve_base::limits;
use soulsieve_text::span::Span;

use crate::Limit;

/// Stands for a part of a text that is not constant. It is a letter, so every parser takes it as a
/// name or a word when such a text is run as code.
pub(crate) const HOLE: char = '\u{1427}';
pub(crate) const HOLE_TEXT: &str = "\u{1427}";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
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
        program.faults.is_empty() && program.limit.is_none()
    }

    /// By a file's extension, a fence's label or an interpreter's name, in lower case.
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

    /// The language whose libraries it uses.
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

#[derive(Debug)]
pub(crate) enum Expr {
    Unknown,
    /// A string, or a number.
    Text(SmolStr),
    /// A variable, or else something of a library.
    Name(SmolStr, Span),
    /// A shell's variable, or else one of the environment.
    Variable(SmolStr, Span),
    Import(SmolStr),
    /// Texts in a row.
    Join(Vec<Expr>),
    /// Any one of these.
    Either(Vec<Expr>),
    /// Something made from these, in a way that is not followed.
    Derived(Vec<Expr>),
    /// These in order, with no value.
    Block(Vec<Expr>),
    /// It may or may not run.
    Branch(Box<Expr>),
    List(Vec<Expr>),
    /// Keys and values.
    Record(Vec<(Expr, Expr)>),
    /// In a list or a call, the items one by one. In a record, the fields.
    Spread(Box<Expr>),
    /// Any item of it.
    Element(Box<Expr>),
    Member(Box<Member>),
    Call(Box<Call>),
    Assign(Box<Assign>),
    /// Makes the members of a module or a base class visible as the scope's own.
    Include(Box<Expr>),
    Function(Rc<Function>),
    Class(Rc<Function>),
    Return(Box<Expr>),
    /// A program and its arguments. Its value is its output.
    Command(Vec<Expr>, Span),
    /// Each part's value is the next one's input.
    Pipeline(Vec<Expr>),
    Redirected(Box<Expr>, Vec<Redirect>),
    /// It runs in the background.
    Detached(Box<Expr>),
}

#[derive(Debug)]
pub(crate) struct Member {
    pub(crate) of: Expr,
    pub(crate) key: Expr,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) callee: Expr,
    /// Each with its keyword, if it has one.
    pub(crate) arguments: Vec<(Option<SmolStr>, Expr)>,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Assign {
    /// A name, a member, or a list or record of further targets.
    pub(crate) target: Expr,
    pub(crate) value: Expr,
    pub(crate) binding: Binding,
    pub(crate) span: Span,
}

/// Which variable of a name is assigned to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    /// The present function's.
    Local,
    /// The nearest that exists, or else the file's.
    Nearest,
}

/// A function's or a class's code.
#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) name: SmolStr,
    /// What a method calls its object.
    pub(crate) receiver: Option<SmolStr>,
    /// Each target with its default. A spread target takes the remaining arguments.
    pub(crate) parameters: Vec<(Expr, Option<Expr>)>,
    pub(crate) body: Vec<Expr>,
}

#[derive(Debug)]
pub(crate) struct Redirect {
    pub(crate) direction: Direction,
    pub(crate) target: Expr,
    pub(crate) span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    FromFile,
    /// The target is the input itself.
    FromText,
    ToFile,
    /// Opens the target as input and output, for this command or for later ones.
    Both,
}

/// Some code in the small form.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) body: Expr,
    /// The parts that did not parse.
    pub(crate) faults: Vec<Span>,
    /// What kept a part, or all of it, from being lowered.
    pub(crate) limit: Option<Limit>,
    /// How many expressions it has, or what the attempt to parse it is counted as.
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

    pub(crate) fn refused(limit: Limit) -> Self {
        // Giving up takes as long as a large parse, so a package can have it happen only a few times.
        let nodes = if limit == Limit::Parsing { limits::SYNTAX_NODES / 4 } else { 0 };
        Self { body: Expr::Unknown, faults: Vec::new(), limit: Some(limit), nodes }
    }
}

impl Expr {
    fn text(text: impl AsRef<str>) -> Self {
        Self::Text(SmolStr::new(text))
    }

    fn member(of: Self, key: Self, span: Span) -> Self {
        Self::Member(Box::new(Member { of, key, span }))
    }

    fn call(callee: Self, arguments: Vec<Self>, span: Span) -> Self {
        let arguments = arguments.into_iter().map(|argument| (None, argument)).collect();
        Self::Call(Box::new(Call { callee, arguments, span }))
    }

    fn method(of: Self, name: &str, arguments: Vec<Self>, span: Span) -> Self {
        Self::call(Self::member(of, Self::text(name), span.clone()), arguments, span)
    }

    fn assign(target: Self, value: Self, binding: Binding, span: Span) -> Self {
        Self::Assign(Box::new(Assign { target, value, binding, span }))
    }

    fn branch(self) -> Self {
        Self::Branch(Box::new(self))
    }

    /// `for target in items`, before the loop's body.
    fn each(target: Self, items: Self, span: Span) -> Self {
        Self::assign(target, Self::Element(Box::new(items)), Binding::Local, span)
    }

    /// `left + right`, kept flat so that a long chain does not nest.
    fn joined(left: Self, right: Self) -> Self {
        match left {
            Self::Join(mut parts) => {
                parts.push(right);
                Self::Join(parts)
            }
            left => Self::Join(vec![left, right]),
        }
    }
}

/// How deep a front end is in its tree, and how much of it has been lowered.
#[derive(Debug, Default)]
struct Depth {
    now: usize,
    was_exceeded: bool,
    nodes: usize,
}

/// A front end.
trait Lowering: Sized {
    fn depth(&mut self) -> &mut Depth;

    /// Lowers a part one level further down, unless that is past the limit.
    fn nested(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.depth().now >= limits::CODE_NESTING {
            self.depth().was_exceeded = true;
            return Expr::Unknown;
        }
        self.depth().nodes += 1;
        self.depth().now += 1;
        let lowered = with_room_on_the_stack(|| lower(self));
        self.depth().now -= 1;
        lowered
    }

    fn finish(mut self, body: Expr, faults: Vec<Span>) -> Program {
        let Depth { was_exceeded, nodes, .. } = *self.depth();
        Program { body, faults, limit: was_exceeded.then_some(Limit::Nesting), nodes }
    }
}

/// The limits on nesting allow more than a small thread's stack holds.
pub(crate) fn with_room_on_the_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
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
