//! The intermediate representation (IR) that every language is lowered to.

use std::rc::Rc;

use smol_str::SmolStr;
use soulsieve_text::span::Span;

/// An expression of the IR. Statements are expressions too.
#[derive(Debug)]
pub(crate) enum Expr {
    /// No value, such as `None`, or code that does nothing.
    Nothing,
    /// A string, or a number.
    Text(SmolStr),
    /// A variable, or else a name that a library defines.
    Name(SmolStr, Span),
    /// A shell's variable, or else one of the environment. As a target, it sets the environment's.
    Variable(SmolStr, Span),
    /// The module with this name or path.
    Import(SmolStr, Span),
    /// The concatenation of the parts.
    Concat(Vec<Expr>),
    /// All of the parts run, and the value is that of any of them. As a target, this is a pattern
    /// and its default.
    Either(Vec<Expr>),
    /// An unknown value that carries the taint of the parts.
    Derived(Vec<Expr>),
    /// The parts run in order, and there is no value.
    Block(Vec<Expr>),
    /// One of the arms runs.
    Branches(Vec<Expr>),
    /// Code that may stop anywhere, as the body of a `try` may. The code after it still runs.
    Try(Box<Expr>),
    Loop(Box<Loop>),
    /// A `break` or a `continue`.
    BreakOrContinue,
    List(Vec<Expr>),
    /// Keys and values.
    Record(Vec<(Expr, Expr)>),
    /// In a list or a call, the operand's items one by one. In a record, the operand's fields.
    Spread(Box<Expr>),
    /// In a command or a list, the words of a shell's expansion outside quotes.
    Words(Box<Expr>),
    /// Any item of the operand.
    Element(Box<Expr>),
    /// The operand's items without the given number of leading ones.
    Tail(Box<Expr>, usize),
    Member(Box<Member>),
    Call(Box<Call>),
    Assign(Box<Assign>),
    /// Makes the members of a module or a base class visible as the scope's own.
    Include(Box<Expr>),
    Function(Rc<Function>),
    Class(Rc<Function>),
    /// The current object, with the members of its base classes.
    Super,
    Return(Box<Expr>),
    /// A return after which the function goes on.
    Yield(Box<Expr>),
    Throw(Box<Expr>),
    /// The value that the latest `try` has thrown.
    Caught,
    /// A program and its arguments. Its value is its output.
    Command(Vec<Expr>, Span),
    /// Each part's value is the next one's input.
    Pipeline(Vec<Expr>),
    Redirected(Box<Expr>, Vec<Redirect>),
    /// Code that runs in the background.
    Detached(Box<Expr>),
    /// The path from which the operand's output can be read.
    Stream(Box<Expr>),
}

/// A loop or a comprehension.
#[derive(Debug)]
pub(crate) struct Loop {
    /// The target and the items, unless this is a loop like `while`.
    pub(crate) head: Option<ForEach>,
    pub(crate) body: Expr,
    /// Whether the loop's value is the list of its body's values, rather than any one of them.
    pub(crate) collects: bool,
}

/// The head of `for target in items`.
#[derive(Debug)]
pub(crate) struct ForEach {
    pub(crate) target: Expr,
    pub(crate) items: Expr,
    pub(crate) span: Span,
}

/// `of.key` or `of[key]`.
#[derive(Debug)]
pub(crate) struct Member {
    pub(crate) of: Expr,
    pub(crate) key: Expr,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) callee: Expr,
    /// The arguments, each with its keyword if it has one.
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
    /// The variable of the current function.
    Local,
    /// The nearest variable that exists, or else one of the file.
    Nearest,
}

/// A function's or a class's code.
#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) name: SmolStr,
    /// The name that a method has for its object, such as `self`.
    pub(crate) receiver: Option<SmolStr>,
    /// Each target with its default. A spread target takes the remaining arguments.
    pub(crate) parameters: Vec<(Expr, Option<Expr>)>,
    /// Whether the last parameter takes the remaining keywords.
    pub(crate) takes_keywords: bool,
    /// Whether reading the member calls the function.
    pub(crate) is_a_getter: bool,
    pub(crate) body: Vec<Expr>,
}

impl Function {
    /// The span of the first parameter's name, or an empty span if there is no such name.
    pub(crate) fn first_parameter(&self) -> Span {
        match self.parameters.first() {
            Some((Expr::Name(_, span), _)) => span.clone(),
            _ => 0..0,
        }
    }
}

/// A shell's redirection, such as `> file`.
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

    /// Wraps code that may or may not run.
    pub(super) fn branch(self) -> Self {
        Self::Branches(vec![self, Self::Nothing])
    }

    /// The value of one of the arms, after a test that chooses among them.
    pub(super) fn choice(test: Self, arms: Vec<Self>) -> Self {
        Self::Either(vec![Self::Block(vec![test]), Self::Branches(arms)])
    }

    pub(super) fn repeated(body: Self) -> Self {
        Self::Loop(Box::new(Loop { head: None, body, collects: false }))
    }

    pub(super) fn for_each(target: Self, items: Self, span: Span, body: Self) -> Self {
        Self::Loop(Box::new(Loop {
            head: Some(ForEach { target, items, span }),
            body,
            collects: false,
        }))
    }

    /// Whether the expression always returns or throws, so that the code after it is not reached.
    pub(crate) fn always_exits(&self) -> bool {
        match self {
            Self::Block(statements) => {
                matches!(statements.last(), Some(Self::Return(_) | Self::Throw(_)))
            }
            other => matches!(other, Self::Return(_) | Self::Throw(_)),
        }
    }

    /// Whether this is a name or a chain of members of one, so that evaluating it twice has no
    /// further effect.
    pub(crate) fn is_a_path(&self) -> bool {
        let owners = std::iter::successors(Some(self), |expr| match expr {
            Self::Member(member) => Some(&member.of),
            _ => None,
        });
        matches!(owners.last(), Some(Self::Name(..)))
    }

    /// Whether this is the variable with the given name.
    pub(crate) fn is_name(&self, wanted: &str) -> bool {
        matches!(self, Self::Name(name, _) if name == wanted)
    }

    /// `left + right`, kept flat so that a long chain does not nest.
    pub(super) fn concat(left: Self, right: Self) -> Self {
        match left {
            Self::Concat(mut parts) => {
                parts.push(right);
                Self::Concat(parts)
            }
            left => Self::Concat(vec![left, right]),
        }
    }
}
