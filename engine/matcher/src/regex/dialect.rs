//! Translates the rule dialect, which is fancy-regex's, for the faster engines.

use fancy_regex::{Assertion, Expr};

/// Whether the expression needs a backtracking engine.
pub(super) fn backtracks(expr: &Expr) -> bool {
    expr.has_descendant_or_self(|expr| !is_regular(expr))
}

fn is_regular(expr: &Expr) -> bool {
    match expr {
        Expr::Assertion(Assertion::EndTextIgnoreTrailingNewlines { .. }) => false,
        Expr::Empty | Expr::Any { .. } | Expr::Assertion(_) | Expr::Literal { .. } => true,
        Expr::Concat(_) | Expr::Alt(_) | Expr::Group(_) | Expr::Repeat { .. } => true,
        Expr::Delegate { .. } => true,
        _ => false,
    }
}

/// Loosens the expression into a regular one that matches wherever it did.
pub(super) fn relax(expr: &mut Expr) {
    match expr {
        Expr::LookAround(..) | Expr::Assertion(_) | Expr::KeepOut => *expr = empty_group(),
        Expr::AtomicGroup(inner) => {
            relax(inner);
            *expr = std::mem::replace(inner, Expr::Empty);
        }
        _ if is_regular(expr) => {
            for child in expr.children_iter_mut() {
                relax(child);
            }
        }
        _ => *expr = Expr::Delegate { inner: "(?s:.*)".into(), casei: false },
    }
}

/// An empty group. Unlike `Expr::Empty`, it can be written out with a quantifier after it.
fn empty_group() -> Expr {
    Expr::Delegate { inner: "(?:)".into(), casei: false }
}

/// `\b` and `\B` for regex-automata, between ASCII word characters and anything else.
pub(super) const ASCII_BOUNDARIES: [&str; 2] = [r"(?-u:\b)", r"(?-u:\B)"];

/// `\b` and `\B` for fancy-regex, which cannot turn Unicode off in part of a pattern.
pub(super) const SPELLED_OUT_BOUNDARIES: [&str; 2] = [
    "(?-i:(?<=[0-9A-Za-z_])(?![0-9A-Za-z_])|(?<![0-9A-Za-z_])(?=[0-9A-Za-z_]))",
    "(?-i:(?<=[0-9A-Za-z_])(?=[0-9A-Za-z_])|(?<![0-9A-Za-z_])(?![0-9A-Za-z_]))",
];

/// Unicode's word boundary would miss an English word between Chinese letters, and is many times
/// slower. So only a pattern that is written with cased letters beyond ASCII gets it.
pub(super) fn needs_unicode_boundaries(source: &str) -> bool {
    source.contains(|c: char| !c.is_ascii() && (c.is_lowercase() || c.is_uppercase()))
}

/// Replaces `\b` and `\B`.
pub(super) fn with_boundaries(source: &str, [boundary, no_boundary]: [&str; 2]) -> String {
    let mut out = String::with_capacity(source.len());
    let mut class_depth = 0_usize;
    let mut chars = source.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, chars.next_if(|_| c == '\\')) {
            (_, Some('b')) if class_depth == 0 && chars.peek() != Some(&'{') => {
                out.push_str(boundary)
            }
            (_, Some('B')) if class_depth == 0 => out.push_str(no_boundary),
            (_, Some(escaped)) => out.extend([c, escaped]),
            (_, None) => {
                match c {
                    '[' => class_depth += 1,
                    ']' => class_depth = class_depth.saturating_sub(1),
                    _ => {}
                }
                out.push(c);
            }
        }
    }
    out
}
