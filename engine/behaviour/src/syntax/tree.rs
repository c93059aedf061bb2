//! Runs tree-sitter within a limit, and reads its trees.

use std::cell::RefCell;
use std::ops::ControlFlow;

use smallvec::SmallVec;
use soulsieve_text::span::Span;
use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser};

use super::Program;
use crate::Limit;

/// The parser asks whether to go on after each 100 operations, and each can take some 100 bytes.
const MOST_CHECKS: usize = 60_000;

thread_local! {
    /// A parser keeps its buffers, which matters for thousands of one-line commands.
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Parses the code, and calls `lower` with the tree's root and the parts that did not parse.
pub(super) fn parse(
    grammar: &Language,
    code: &str,
    lower: impl FnOnce(Node<'_>, Vec<Span>) -> Program,
) -> Program {
    let mut checks = 0;
    let mut count_steps = |_: &ParseState| {
        checks += 1;
        if checks > MOST_CHECKS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        parser.set_language(grammar).expect("the grammar is of a version that tree-sitter reads");
        let options = ParseOptions::new().progress_callback(&mut count_steps);
        let mut read = |offset: usize, _| code.as_bytes().get(offset..).unwrap_or_default();
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        // A parse that was stopped keeps all that it has built.
        parser.reset();
        tree
    });
    match tree {
        Some(tree) => lower(tree.root_node(), syntax_errors(tree.root_node())),
        None => Program::refused(Limit::Parsing),
    }
}

fn syntax_errors(root: Node<'_>) -> Vec<Span> {
    let mut syntax_errors = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if node.is_error() {
            syntax_errors.push(node.byte_range());
        } else if node.has_error() {
            pending.extend(node.children(&mut node.walk()));
        }
    }
    syntax_errors
}

/// The named children, without comments.
pub(super) fn parts(node: Node<'_>) -> SmallVec<[Node<'_>; 4]> {
    // Walking with a cursor allocates, and access by index takes quadratic time.
    const FEW: usize = 4;
    let is_code = |child: &Node<'_>| !child.is_extra() || child.is_error();
    match node.named_child_count() {
        count @ ..=FEW => {
            (0..count as u32).filter_map(|index| node.named_child(index)).filter(is_code).collect()
        }
        _ => node.named_children(&mut node.walk()).filter(is_code).collect(),
    }
}

pub(super) fn text_of<'a>(code: &'a str, node: Node<'_>) -> &'a str {
    soulsieve_text::span::slice(code, node.byte_range())
}
