//! Lowers Python, as ruff's parser reads it.

mod expression;
mod function;
mod module;
mod nesting;
mod statement;

use ruff_python_ast::{self as ast, PySourceType};
use ruff_text_size::Ranged;
use smol_str::SmolStr;
use soulsieve_text::span::Span;

use super::{Binding, Depth, Expr, Lowering, Program, line_start};

/// No shorter program can nest deeply enough to matter.
const SURELY_SHALLOW_BYTES: usize = 32 << 10;
/// A generous bound on the stack that dropping one level of the parser's tree takes.
const STACK_PER_BYTE: usize = 256;

pub(super) fn parse(code: &str) -> Program {
    if code.len() > SURELY_SHALLOW_BYTES
        && let Some(limit) = nesting::exceeded_limit(code)
    {
        return Program::refused(limit);
    }
    let room = code.len().min(SURELY_SHALLOW_BYTES) * STACK_PER_BYTE;
    stacker::maybe_grow(room, 2 * room, || {
        // The parser's dialect for notebooks panics on some broken code.
        let parsed = ruff_python_parser::parse_unchecked_source(code, PySourceType::Python);
        let mut lowerer = Lowerer::default();
        let body = lowerer.block(parsed.suite());
        // After an error the indentation may be misread.
        let first_error = parsed.errors().first().map(|error| error.location.start().to_usize());
        let unparsed = first_error.map(|at| line_start(code, at)..code.len());
        lowerer.finish(body, Vec::from_iter(unparsed))
    })
}

/// Lowers ruff's tree to the IR.
#[derive(Default)]
struct Lowerer {
    depth: Depth,
    /// The names that the current function declares `global` or `nonlocal`.
    outer_names: Vec<SmolStr>,
    is_in_class: bool,
}

impl Lowering for Lowerer {
    fn depth(&mut self) -> &mut Depth {
        &mut self.depth
    }
}

fn span(node: &impl Ranged) -> Span {
    node.range().into()
}

fn define(name: &ast::Identifier, value: Expr) -> Expr {
    Expr::assign(Expr::Name(name.as_str().into(), span(name)), value, Binding::Local, span(name))
}

/// The `name` in `name` or in `module.name`.
fn last_name(expr: &ast::Expr) -> Option<&str> {
    match expr {
        ast::Expr::Name(name) => Some(name.id.as_str()),
        ast::Expr::Attribute(attribute) => Some(attribute.attr.as_str()),
        _ => None,
    }
}
