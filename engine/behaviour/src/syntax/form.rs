//! The small form that every language is lowered to.

use std::rc::Rc;

use smol_str::SmolStr;
use soulsieve_text::span::Span;

#[derive(Debug)]
pub(crate) enum Expr {
    /// No value, such as `None`, or code that does nothing.
    Nothing,
    /// A string, or a number.
    Text(SmolStr),
    /// A variable, or else something of a library.
    Name(SmolStr, Span),
    /// A shell's variable, or else one of the environment. As a target, it is the environment's.
    Variable(SmolStr, Span),
    Import(SmolStr, Span),
    /// Texts in a row.
    Join(Vec<Expr>),
    /// All of these run, and the value is that of any. As a target, a pattern and its default.
    Either(Vec<Expr>),
    /// Something made from these, in a way that is not followed.
    Derived(Vec<Expr>),
    /// These in order, with no value.
    Block(Vec<Expr>),
    /// One of these runs.
    Branches(Vec<Expr>),
    /// It may stop anywhere, and the code after it goes on.
    Attempt(Box<Expr>),
    Loop(Box<Loop>),
    /// A `break` or a `continue`.
    Leave,
    List(Vec<Expr>),
    /// Keys and values.
    Record(Vec<(Expr, Expr)>),
    /// In a list or a call, the items one by one. In a record, the fields.
    Spread(Box<Expr>),
    /// In a command or a list, the words of a shell's expansion outside quotes.
    Words(Box<Expr>),
    /// Any item of it.
    Element(Box<Expr>),
    /// Its items without so many of the first.
    Tail(Box<Expr>, usize),
    Member(Box<Member>),
    Call(Box<Call>),
    Assign(Box<Assign>),
    /// Makes the members of a module or a base class visible as the scope's own.
    Include(Box<Expr>),
    Function(Rc<Function>),
    Class(Rc<Function>),
    /// The present object, with the members of its base classes.
    Super,
    Return(Box<Expr>),
    /// A return after which the function goes on.
    Yield(Box<Expr>),
    Throw(Box<Expr>),
    /// What the latest attempt has thrown.
    Caught,
    /// A program and its arguments. Its value is its output.
    Command(Vec<Expr>, Span),
    /// Each part's value is the next one's input.
    Pipeline(Vec<Expr>),
    Redirected(Box<Expr>, Vec<Redirect>),
    /// It runs in the background.
    Detached(Box<Expr>),
    /// The path from which its output can be read.
    Stream(Box<Expr>),
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) each: Option<Each>,
    pub(crate) body: Expr,
    /// Its value is the list of its body's values, and not just any of them.
    pub(crate) collects: bool,
}

/// `for target in items`.
#[derive(Debug)]
pub(crate) struct Each {
    pub(crate) target: Expr,
    pub(crate) items: Expr,
    pub(crate) span: Span,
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
    /// Its last parameter takes the remaining keywords.
    pub(crate) takes_keywords: bool,
    /// It is called when its member is read.
    pub(crate) is_a_getter: bool,
    pub(crate) body: Vec<Expr>,
}

impl Function {
    /// Where that is named, if it is.
    pub(crate) fn first_parameter(&self) -> Span {
        match self.parameters.first() {
            Some((Expr::Name(_, span), _)) => span.clone(),
            _ => 0..0,
        }
    }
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

impl Expr {
    pub(super) fn text(text: impl AsRef<str>) -> Self {
        Self::Text(SmolStr::new(text))
    }

    pub(super) fn member(of: Self, key: Self, span: Span) -> Self {
        Self::Member(Box::new(Member { of, key, span }))
    }

    pub(super) fn call(callee: Self, arguments: Vec<Self>, span: Span) -> Self {
        let arguments = arguments.into_iter().map(|argument| (None, argument)).collect();
        Self::Call(Box::new(Call { callee, arguments, span }))
    }

    pub(super) fn method(of: Self, name: &str, arguments: Vec<Self>, span: Span) -> Self {
        Self::call(Self::member(of, Self::text(name), span.clone()), arguments, span)
    }

    pub(super) fn assign(target: Self, value: Self, binding: Binding, span: Span) -> Self {
        Self::Assign(Box::new(Assign { target, value, binding, span }))
    }

    pub(super) fn unknown() -> Self {
        Self::Derived(Vec::new())
    }

    /// It may or may not run.
    pub(super) fn branch(self) -> Self {
        Self::Branches(vec![self, Self::Nothing])
    }

    /// The value of one of these, after a test that chooses.
    pub(super) fn choice(test: Self, arms: Vec<Self>) -> Self {
        Self::Either(vec![Self::Block(vec![test]), Self::Branches(arms)])
    }

    pub(super) fn repeated(body: Self) -> Self {
        Self::Loop(Box::new(Loop { each: None, body, collects: false }))
    }

    pub(super) fn each(target: Self, items: Self, span: Span, body: Self) -> Self {
        Self::Loop(Box::new(Loop {
            each: Some(Each { target, items, span }),
            body,
            collects: false,
        }))
    }

    /// Whether the code after it is never reached from it.
    pub(crate) fn never_ends(&self) -> bool {
        match self {
            Self::Block(statements) => {
                matches!(statements.last(), Some(Self::Return(_) | Self::Throw(_)))
            }
            other => matches!(other, Self::Return(_) | Self::Throw(_)),
        }
    }

    /// Whether it is a name, or a member of one however deep, so that following it twice does no more.
    pub(crate) fn is_a_path(&self) -> bool {
        let owners = std::iter::successors(Some(self), |expr| match expr {
            Self::Member(member) => Some(&member.of),
            _ => None,
        });
        matches!(owners.last(), Some(Self::Name(..)))
    }

    /// `left + right`, kept flat so that a long chain does not nest.
    pub(super) fn joined(left: Self, right: Self) -> Self {
        match left {
            Self::Join(mut parts) => {
                parts.push(right);
                Self::Join(parts)
            }
            left => Self::Join(vec![left, right]),
        }
    }
}
