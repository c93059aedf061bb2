//! Lowers the shell's language, as tree-sitter reads it. A statement's value is its output.

use std::borrow::Cow;
use std::rc::Rc;

use soulsieve_text::span::Span;
use tree_sitter::Node;

use super::tree::{self, parts, text_of, tokens, unescaped};
use super::{Binding, Depth, Direction, Expr, Function, Lowering, Program, Redirect};

/// Each round mends every pipeline that is not hidden by an earlier one.
const MOST_ROUNDS: usize = 6;

/// After a pipeline of three commands, the grammar may take the next lines for further arguments. A `;`
/// in place of the space after that pipeline mends it, and moves nothing.
pub(super) fn parse(code: &str) -> Program {
    let mut code = Cow::from(code);
    let mut rounds = 0;
    loop {
        let mut run_on = Vec::new();
        let mut program = tree::parse(&tree_sitter_bash::LANGUAGE.into(), &code, |root, faults| {
            let mut lowerer = Lowerer { code: &code, depth: Depth::default(), run_on: &mut run_on };
            let body = lowerer.statements(root);
            lowerer.finish(body, faults)
        });
        rounds += 1;
        if run_on.is_empty() || rounds == MOST_ROUNDS {
            program.faults.append(&mut run_on);
            return program;
        }
        for swallowed in run_on {
            code.to_mut().replace_range(swallowed.start..=swallowed.start, ";");
        }
    }
}

struct Lowerer<'a> {
    code: &'a str,
    depth: Depth,
    /// The lines that a command has swallowed, from the space after its true end.
    run_on: &'a mut Vec<Span>,
}

impl Lowering for Lowerer<'_> {
    fn depth(&mut self) -> &mut Depth {
        &mut self.depth
    }
}

/// A statement's redirections, and what the grammar files under them although it is not theirs.
#[derive(Default)]
struct Trailer {
    redirects: Vec<Redirect>,
    arguments: Vec<Expr>,
    /// After `<<END`: the rest of the pipeline.
    piped_to: Option<Expr>,
    /// After `<<END`: what follows `&&`.
    then: Option<Expr>,
}

impl Lowerer<'_> {
    fn text(&self, node: Node<'_>) -> &str {
        text_of(self.code, node)
    }

    fn all(&mut self, node: Node<'_>) -> Vec<Expr> {
        parts(node).into_iter().map(|child| self.lower(child)).collect()
    }

    fn statements(&mut self, node: Node<'_>) -> Expr {
        let mut statements = Vec::new();
        for child in parts(node) {
            let statement = self.lower(child);
            let rest =
                self.code.get(child.end_byte()..).unwrap_or_default().trim_start_matches(' ');
            let is_detached =
                rest.starts_with('&') && !rest.starts_with("&&") && !rest.starts_with("&>");
            statements.push(if is_detached {
                Expr::Detached(Box::new(statement))
            } else {
                statement
            });
        }
        Expr::Either(statements)
    }

    fn lower(&mut self, node: Node<'_>) -> Expr {
        let text = text_of(self.code, node);
        match node.kind() {
            "word" | "number" => Expr::text(text.replace("\\\n", "").replace('\\', "")),
            "raw_string" => Expr::text(text.trim_matches('\'')),
            "ansi_c_string" => {
                Expr::text(unescaped(text.trim_start_matches('$').trim_matches('\'')))
            }
            "simple_expansion" => {
                Expr::Variable(text.trim_start().trim_start_matches('$').into(), node.byte_range())
            }
            "variable_name" | "special_variable_name" => {
                Expr::Variable(text.into(), node.byte_range())
            }
            "comment" | "regex" | "extglob_pattern" | "test_operator" => Expr::Unknown,
            kind => self.nested(|this| this.compound(kind, node)),
        }
    }

    fn compound(&mut self, kind: &str, node: Node<'_>) -> Expr {
        match kind {
            "command" => self.command(node, Trailer::default()),
            "redirected_statement" => self.redirected(node),
            "pipeline" => Expr::Pipeline(self.all(node)),
            "string" => self.interpolated(node, 1),
            "concatenation" | "command_name" | "translated_string" => Expr::Join(self.all(node)),
            "expansion" => self.expansion(node),
            "subscript" => node.named_child(0).map_or(Expr::Unknown, |name| self.lower(name)),
            "array" => Expr::List(self.all(node)),
            // Only in `$(<file)`.
            "file_redirect" => {
                self.with_redirects(node, Expr::Command(vec![Expr::text("cat")], node.byte_range()))
            }
            "variable_assignment" => self.assignment(node, Binding::Nearest),
            "declaration_command" => self.declaration(node),
            "function_definition" => self.function(node),
            "for_statement" => self.for_each(node),
            "if_statement" | "elif_clause" | "else_clause" | "case_item" | "do_group" => {
                self.statements(node).branch()
            }
            "case_statement" => Expr::Either(
                self.all(node)
                    .into_iter()
                    .enumerate()
                    .map(|(index, part)| if index == 0 { Expr::Block(vec![part]) } else { part })
                    .collect(),
            ),
            "test_command" | "arithmetic_expansion" | "unset_command" => {
                Expr::Block(self.all(node))
            }
            _ => self.statements(node),
        }
    }

    /// The text between a string's expansions has no nodes in a heredoc, so it is taken from the code.
    fn interpolated(&mut self, node: Node<'_>, quote_length: usize) -> Expr {
        let code = self.code;
        let literal = |from: usize, to: usize| {
            let text = code.get(from..to).unwrap_or_default();
            Expr::text(text.replace("\\\"", "\"").replace("\\$", "$").replace("\\`", "`"))
        };
        let mut at = node.start_byte() + quote_length;
        let mut pieces = Vec::new();
        for child in parts(node).into_iter().filter(|child| !child.kind().ends_with("_content")) {
            // The grammar counts the space before an expansion as part of it.
            let written = self.text(child);
            let start = child.end_byte() - written.trim_start().len().min(child.end_byte());
            pieces.extend([literal(at, start), self.lower(child)]);
            at = child.end_byte();
        }
        pieces.push(literal(at, node.end_byte().saturating_sub(quote_length)));
        pieces.retain(|piece| !matches!(piece, Expr::Text(text) if text.is_empty()));
        Expr::Join(pieces)
    }

    fn expansion(&mut self, node: Node<'_>) -> Expr {
        let operator = node.child_by_field_name("operator").map(|operator| operator.kind());
        let is_length = self.text(node).trim_start().starts_with("${#");
        let mut values = self.all(node);
        match operator {
            None => Expr::Either(values),
            Some("-" | ":-" | "=" | ":=") if !values.is_empty() => {
                let default = values.split_off(1);
                values.push(Expr::Join(default));
                Expr::Either(values)
            }
            _ if is_length => Expr::Block(values),
            _ => Expr::Either(values.into_iter().take(1).collect()),
        }
    }

    fn assignment(&mut self, node: Node<'_>, binding: Binding) -> Expr {
        let Some(name) = node.child_by_field_name("name") else { return Expr::Unknown };
        let plain_name = self.text(name).split('[').next().unwrap_or_default();
        let target = Expr::Name(plain_name.into(), name.byte_range());
        let mut value =
            node.child_by_field_name("value").map_or(Expr::text(""), |value| self.lower(value));
        if node.child(1).is_some_and(|operator| operator.kind() == "+=") {
            value = Expr::joined(self.lower(name), value);
        }
        Expr::Block(vec![Expr::assign(target, value, binding, node.byte_range())])
    }

    fn declaration(&mut self, node: Node<'_>) -> Expr {
        let binding =
            if self.text(node).starts_with("local") { Binding::Local } else { Binding::Nearest };
        let declare = |child: Node<'_>| match child.kind() {
            "variable_assignment" => self.assignment(child, binding),
            "variable_name" => Expr::Unknown,
            _ => self.lower(child),
        };
        Expr::Block(parts(node).into_iter().map(declare).collect())
    }

    fn function(&mut self, node: Node<'_>) -> Expr {
        let (Some(name), Some(body)) =
            (node.child_by_field_name("name"), node.child_by_field_name("body"))
        else {
            return self.statements(node);
        };
        let body = vec![Expr::Return(Box::new(self.lower(body)))];
        define_command(self.text(name), Vec::new(), body, name)
    }

    fn for_each(&mut self, node: Node<'_>) -> Expr {
        let Some(variable) = node.child_by_field_name("variable") else {
            return self.statements(node);
        };
        let values: Vec<_> = node.children_by_field_name("value", &mut node.walk()).collect();
        let items =
            values.into_iter().map(|value| Expr::Spread(Box::new(self.lower(value)))).collect();
        let target = Expr::Name(self.text(variable).into(), variable.byte_range());
        let each = Expr::Block(vec![Expr::each(target, Expr::List(items), variable.byte_range())]);
        Expr::Either(vec![
            each,
            node.child_by_field_name("body").map_or(Expr::Unknown, |body| self.lower(body)),
        ])
    }

    fn command(&mut self, node: Node<'_>, mut trailer: Trailer) -> Expr {
        let mut words = Vec::new();
        let mut assignments = Vec::new();
        let children = parts(node);
        let ends_a_line = |pair: &&[Node<'_>]| {
            let gap = self.code.get(pair[0].end_byte()..pair[1].start_byte()).unwrap_or_default();
            gap.starts_with([' ', '\t', '\r', '\n'])
                && gap.split_once('\n').is_some_and(|(line, _)| !line.trim_end().ends_with('\\'))
        };
        self.run_on.extend(
            children.windows(2).find(ends_a_line).map(|pair| pair[0].end_byte()..node.end_byte()),
        );
        for child in children {
            match child.kind() {
                "variable_assignment" => assignments.push(self.lower(child)),
                "file_redirect" | "herestring_redirect" => self.redirect(child, &mut trailer),
                _ => words.push(self.lower(child)),
            }
        }
        words.append(&mut trailer.arguments);
        let command = match &words[..] {
            [Expr::Join(name), rest @ ..] if matches!(&name[..], [Expr::Text(name)] if name == "read") => {
                read_into(rest, node)
            }
            _ => Expr::Command(words, node.byte_range()),
        };
        assignments.push(trailer.around(command));
        Expr::Either(assignments)
    }

    fn redirected(&mut self, node: Node<'_>) -> Expr {
        let mut trailer = Trailer::default();
        for redirect in parts(node).into_iter().filter(|child| child.kind().ends_with("_redirect"))
        {
            self.redirect(redirect, &mut trailer);
        }
        match node.child_by_field_name("body") {
            Some(body) => self.last_command_with(body, trailer),
            None => trailer.around(Expr::Unknown),
        }
    }

    /// The grammar hangs the redirections of `a && b | c > d` on all of it, and they belong to `c`.
    fn last_command_with(&mut self, node: Node<'_>, trailer: Trailer) -> Expr {
        let mut children = parts(node);
        match (node.kind(), children.pop()) {
            ("command", _) => self.command(node, trailer),
            (kind @ ("list" | "pipeline"), Some(last)) => {
                let mut all: Vec<Expr> =
                    children.into_iter().map(|child| self.lower(child)).collect();
                all.push(self.nested(|this| this.last_command_with(last, trailer)));
                if kind == "list" { Expr::Either(all) } else { Expr::Pipeline(all) }
            }
            _ => trailer.around(self.lower(node)),
        }
    }

    fn with_redirects(&mut self, redirect: Node<'_>, command: Expr) -> Expr {
        let mut trailer = Trailer::default();
        self.redirect(redirect, &mut trailer);
        trailer.around(command)
    }

    fn redirect(&mut self, node: Node<'_>, trailer: &mut Trailer) {
        let (direction, target) = match node.kind() {
            "heredoc_redirect" => (Direction::FromText, self.heredoc(node, trailer)),
            "herestring_redirect" => (Direction::FromText, Expr::Join(self.all(node))),
            _ => {
                let destinations: Vec<_> =
                    node.children_by_field_name("destination", &mut node.walk()).collect();
                let Some((&first, others)) = destinations.split_first() else { return };
                // The `0` of a following `0>&1` is taken for a destination too.
                let arguments = others.iter().filter(|other| other.kind() != "number");
                trailer.arguments.extend(arguments.map(|&other| self.lower(other)));
                let operator =
                    self.code.get(node.start_byte()..first.start_byte()).unwrap_or_default().trim();
                let direction = match operator.trim_start_matches(['0', '1']) {
                    "2>" | "2>>" | "2>&" => return,
                    ">&" if first.kind() == "number" => return,
                    ">" | ">>" | ">|" | "&>>" => Direction::ToFile,
                    "<" | "<&" => Direction::FromFile,
                    _ => Direction::Both,
                };
                (direction, self.lower(first))
            }
        };
        trailer.redirects.push(Redirect { direction, target, span: node.byte_range() });
    }

    fn heredoc(&mut self, node: Node<'_>, trailer: &mut Trailer) -> Expr {
        let mut is_literal = false;
        let mut body = Expr::text("");
        for child in tokens(node).into_iter().filter(|child| child.is_named()) {
            match child.kind() {
                "heredoc_start" => is_literal = self.text(child).contains(['\'', '"', '\\']),
                "heredoc_body" if is_literal => body = Expr::text(self.text(child)),
                "heredoc_body" => body = self.interpolated(child, 0),
                "heredoc_end" => {}
                "file_redirect" => self.redirect(child, trailer),
                "pipeline" => trailer.piped_to = Some(self.lower(child)),
                "word" | "string" | "raw_string" | "concatenation" => {
                    trailer.arguments.push(self.lower(child))
                }
                _ => trailer.then = Some(self.lower(child)),
            }
        }
        body
    }
}

impl Trailer {
    fn around(self, command: Expr) -> Expr {
        let mut whole = match self.redirects.is_empty() {
            true => command,
            false => Expr::Redirected(Box::new(command), self.redirects),
        };
        if let Some(rest) = self.piped_to {
            whole = Expr::Pipeline(vec![whole, rest]);
        }
        match self.then {
            Some(next) => Expr::Either(vec![whole, next]),
            None => whole,
        }
    }
}

/// `read -r name`: each name gets the input.
fn read_into(words: &[Expr], node: Node<'_>) -> Expr {
    let assignments = words.iter().filter_map(|word| {
        let Expr::Text(name) = word else { return None };
        let input = Expr::Element(Box::new(Expr::Variable(super::INPUT.into(), node.byte_range())));
        let target = Expr::Name(name.clone(), node.byte_range());
        Some(Expr::assign(target, input, Binding::Nearest, node.byte_range()))
    });
    Expr::Block(assignments.collect())
}

/// A shell's functions have names apart from its variables'.
pub(super) fn define_command(
    name: &str,
    parameters: Vec<(Expr, Option<Expr>)>,
    body: Vec<Expr>,
    at: Node<'_>,
) -> Expr {
    let function = Function { name: name.into(), receiver: None, parameters, body };
    let target = Expr::Name(super::command_variable(name), at.byte_range());
    Expr::Block(vec![Expr::assign(
        target,
        Expr::Function(Rc::new(function)),
        Binding::Nearest,
        at.byte_range(),
    )])
}
