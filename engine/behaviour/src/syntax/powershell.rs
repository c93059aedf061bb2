//! Lowers PowerShell, as tree-sitter reads it. Names are put in lower case, and types lose their
//! `System.`. A statement's value is its output.

use std::rc::Rc;

use smol_str::SmolStr;
use soulsieve_text::span::Span;
use tree_sitter::Node;

use super::shell::define_command;
use super::tree::{self, parts, text_of};
use super::{Binding, Depth, Direction, Expr, Function, INPUT, Lowering, Program, Redirect};

pub(super) fn parse(code: &str) -> Program {
    // The grammar needs the last statement to be ended.
    let code = &format!("{code}\n");
    tree::parse(&tree_sitter_powershell::LANGUAGE.into(), code, |root, syntax_errors| {
        let mut lowerer = Lowerer { code, depth: Depth::default() };
        let body = Expr::Either(lowerer.lower_children(root));
        lowerer.finish(body, syntax_errors)
    })
}

/// Lowers tree-sitter's tree to the IR.
struct Lowerer<'a> {
    code: &'a str,
    depth: Depth,
}

impl Lowering for Lowerer<'_> {
    fn depth(&mut self) -> &mut Depth {
        &mut self.depth
    }
}

impl Lowerer<'_> {
    fn text(&self, node: Node<'_>) -> &str {
        text_of(self.code, node).trim()
    }

    fn lower_children(&mut self, node: Node<'_>) -> Vec<Expr> {
        parts(node).into_iter().map(|child| self.lower(child)).collect()
    }

    fn lower(&mut self, mut node: Node<'_>) -> Expr {
        // The grammar wraps every value in one node for each level of precedence.
        while node.kind().ends_with("expression")
            && node.child_count() == 1
            && let Some(only) = node.named_child(0)
        {
            node = only;
        }
        let text = self.text(node);
        match node.kind() {
            "variable" => variable(text, node.byte_range()),
            "verbatim_string_characters" => Expr::text(text.trim_matches('\'').replace("''", "'")),
            "verbatim_here_string_characters" => Expr::text(text.trim_matches(['@', '\''])),
            // Other programs tell `-T` from `-t`.
            "command_parameter" if text.len() == 2 => Expr::text(text),
            "integer_literal" | "simple_name" | "command_parameter" => {
                Expr::text(text.to_lowercase())
            }
            "generic_token" | "command_name" => expand(text, node.byte_range()),
            "type_literal" => type_name(text.trim_matches(['[', ']']), node.byte_range()),
            kind => self.nested(|lowerer| lowerer.compound(kind, node)),
        }
    }

    fn compound(&mut self, kind: &str, node: Node<'_>) -> Expr {
        let at = node.byte_range();
        match (kind, &parts(node)[..]) {
            ("command", _) => self.command(node),
            ("pipeline_chain", _) => Expr::Pipeline(self.lower_children(node)),
            ("expandable_string_literal", _) => self.interpolated(node, 1),
            ("expandable_here_string_literal", _) => self.interpolated(node, 2),
            ("assignment_expression", &[target, operator, value]) => {
                self.assignment(target, operator, value, at)
            }
            ("member_access" | "element_access", &[of, key]) => {
                Expr::member(self.lower(of), self.lower(key), at)
            }
            ("invokation_expression", &[of, name, list]) => {
                let callee = Expr::member(self.lower(of), self.lower(name), at.clone());
                Expr::call(callee, self.arguments(list), at)
            }
            ("additive_expression" | "additive_argument_expression", &[left, right]) => {
                Expr::concat(self.lower(left), self.lower(right))
            }
            (_, &[left, operator, right]) if operator.kind().ends_with("_operator") => {
                self.operation(left, operator, right, at)
            }
            ("cast_expression", &[_, value]) => self.lower(value),
            ("array_literal_expression", _) => Expr::List(self.lower_children(node)),
            ("hash_literal_expression", []) => Expr::Record(Vec::new()),
            ("array_expression", []) => Expr::List(Vec::new()),
            ("hash_literal_body", entries) => {
                Expr::Record(entries.iter().filter_map(|&entry| self.entry(entry)).collect())
            }
            ("script_block_expression", _) => {
                let (parameters, body) = self.function_parts(node);
                let parameters = if parameters.is_empty() {
                    vec![(variable("$_", at), None)]
                } else {
                    parameters
                };
                Expr::Function(Rc::new(Function { parameters, body, ..Function::default() }))
            }
            ("function_statement", &[name, ..]) => {
                let (parameters, body) = self.function_parts(node);
                define_command(self.text(name), parameters, body, name.byte_range())
            }
            ("script_parameter", _) => match self.parameter(node) {
                (target, Some(default)) => {
                    Expr::Block(vec![Expr::assign(target, default, Binding::Local, at)])
                }
                _ => Expr::Nothing,
            },
            ("foreach_statement", &[.., target, items, body]) => Expr::for_each(
                self.lower(target),
                self.lower(items),
                target.byte_range(),
                self.lower(body),
            ),
            ("while_statement" | "do_statement" | "for_statement", _) => {
                Expr::repeated(Expr::Either(self.lower_children(node)))
            }
            ("statement_block", _) => Expr::Either(self.lower_children(node)).branch(),
            _ => Expr::Either(self.lower_children(node)),
        }
    }

    fn assignment(
        &mut self,
        target: Node<'_>,
        operator: Node<'_>,
        value: Node<'_>,
        at: Span,
    ) -> Expr {
        let mut value = self.lower(value);
        if self.text(operator) == "+=" {
            value = Expr::concat(self.lower(target), value);
        }
        let target = match self.lower(target) {
            Expr::Either(mut typed) if typed.len() == 1 => typed.remove(0),
            plain => plain,
        };
        Expr::Block(vec![Expr::assign(target, value, Binding::Nearest, at)])
    }

    fn operation(&mut self, left: Node<'_>, operator: Node<'_>, right: Node<'_>, at: Span) -> Expr {
        let left = self.lower(left);
        let operands = match self.lower(right) {
            Expr::List(several) => several,
            single => vec![single],
        };
        match self.text(operator).to_ascii_lowercase().as_str() {
            "-f" => Expr::method(left, "format", operands, at),
            name @ ("-join" | "-replace" | "-split") => {
                Expr::method(left, &name[1..], operands, at)
            }
            _ => Expr::Block([left].into_iter().chain(operands).collect()),
        }
    }

    fn entry(&mut self, node: Node<'_>) -> Option<(Expr, Expr)> {
        let &[key, value] = &parts(node)[..] else { return None };
        Some((self.lower(key), self.lower(value)))
    }

    fn arguments(&mut self, list: Node<'_>) -> Vec<Expr> {
        list.named_child(0).map(|inner| self.lower_children(inner)).unwrap_or_default()
    }

    /// Lowers a string with variables in it, which has `quote_length` bytes of quotes at each end.
    fn interpolated(&mut self, node: Node<'_>, quote_length: usize) -> Expr {
        let code = self.code;
        let literal = |from: usize, to: usize| {
            Expr::text(code.get(from..to).unwrap_or_default().replace("`n", "\n").replace('`', ""))
        };
        let mut at = node.end_byte() - text_of(code, node).trim_start().len().min(node.end_byte())
            + quote_length;
        let mut pieces = Vec::new();
        for child in parts(node) {
            pieces.extend([literal(at, child.start_byte()), self.lower(child)]);
            at = child.end_byte();
        }
        pieces.push(literal(at, node.end_byte().saturating_sub(quote_length)));
        Expr::Concat(pieces)
    }

    /// The parameters and the body of a function, wherever the parameters are declared.
    fn function_parts(&mut self, node: Node<'_>) -> (Vec<(Expr, Option<Expr>)>, Vec<Expr>) {
        let mut parameters = Vec::new();
        let mut statements = Vec::new();
        let mut pending: Vec<_> = parts(node).into_iter().rev().collect();
        while let Some(part) = pending.pop() {
            match part.kind() {
                "script_parameter" => parameters.push(self.parameter(part)),
                "function_parameter_declaration"
                | "script_block"
                | "param_block"
                | "parameter_list" => {
                    pending.extend(parts(part).into_iter().rev());
                }
                _ => statements.push(self.lower(part)),
            }
        }
        (parameters, vec![Expr::Return(Box::new(Expr::Either(statements)))])
    }

    fn parameter(&mut self, node: Node<'_>) -> (Expr, Option<Expr>) {
        let children = parts(node);
        let mut lower_child = |kind: &str| {
            children.iter().find(|child| child.kind() == kind).map(|&child| self.lower(child))
        };
        (lower_child("variable").unwrap_or(Expr::Nothing), lower_child("script_parameter_default"))
    }

    fn command(&mut self, node: Node<'_>) -> Expr {
        let at = node.byte_range();
        let Some(name) = node.child_by_field_name("command_name") else {
            return Expr::Either(self.lower_children(node));
        };
        let mut elements =
            node.child_by_field_name("command_elements").map(parts).unwrap_or_default();
        let mut redirects = Vec::new();
        for redirect in elements.iter().filter(|element| element.kind() == "redirection") {
            if let &[_, target] = &parts(*redirect)[..] {
                let target = expand(self.text(target), target.byte_range());
                redirects.push(Redirect {
                    direction: Direction::ToFile,
                    target,
                    span: redirect.byte_range(),
                });
            }
        }
        elements.retain(|element| element.kind() != "redirection");
        let written = elements
            .split(|element| element.kind() == "command_argument_sep")
            .filter(|word| !word.is_empty());
        let command = if self.text(name).eq_ignore_ascii_case("new-object") {
            self.new_object(written.collect(), at)
        } else {
            let mut words = vec![self.word(&[name])];
            words.extend(written.map(|word| self.word(word)));
            Expr::Command(words, at)
        };
        if redirects.is_empty() { command } else { Expr::Redirected(Box::new(command), redirects) }
    }

    /// Lowers one word of a command. The grammar cuts a word into several nodes, and misreads
    /// `$folder\name`.
    fn word(&mut self, nodes: &[Node<'_>]) -> Expr {
        let at = nodes[0].start_byte()..nodes[nodes.len() - 1].end_byte();
        let text = self.code.get(at.clone()).unwrap_or_default().trim();
        match nodes {
            _ if text.contains(['\\', '/']) && !text.contains(['(', '"', '\'', '{']) => {
                expand(text, at)
            }
            [only] => self.lower(*only),
            [callee, list] if list.kind() == "argument_list" => {
                Expr::call(self.lower(*callee), self.arguments(*list), at)
            }
            _ => Expr::Concat(nodes.iter().map(|&node| self.lower(node)).collect()),
        }
    }

    fn new_object(&mut self, mut words: Vec<&[Node<'_>]>, at: Span) -> Expr {
        words.retain(|word| word[0].kind() != "command_parameter");
        let Some((first, others)) = words.split_first() else { return Expr::Nothing };
        let Some((&name, attached)) = first.split_first() else { return Expr::Nothing };
        let mut arguments = Vec::new();
        for &node in attached.iter().chain(others.iter().copied().flatten()) {
            match node.kind() {
                "argument_list" => arguments.extend(self.arguments(node)),
                _ => arguments.push(Expr::Spread(Box::new(self.lower(node)))),
            }
        }
        Expr::method(type_name(self.text(name), name.byte_range()), "new", arguments, at)
    }
}

fn type_name(written: &str, at: Span) -> Expr {
    let name = written.to_ascii_lowercase();
    Expr::Name(name.strip_prefix("system.").unwrap_or(&name).into(), at)
}

fn variable(written: &str, at: Span) -> Expr {
    let name = written.trim_matches(['$', '@', '{', '}']).to_ascii_lowercase();
    match name.split_once(':') {
        Some(("env", name)) => Expr::Variable(name.to_ascii_uppercase().into(), at),
        _ if name == "home" => Expr::Variable("HOME".into(), at),
        _ if name == "input" => Expr::Variable(INPUT.into(), at),
        scoped => {
            Expr::Name(SmolStr::from(format!("${}", scoped.map_or(&*name, |(_, name)| name))), at)
        }
    }
}

/// Lowers a word without quotes, and the variables in it.
fn expand(word: &str, at: Span) -> Expr {
    let mut pieces = word.split('$');
    let mut parts = Vec::new();
    if let Some(first) = pieces.next()
        && !first.is_empty()
    {
        parts.push(Expr::text(first));
    }
    for piece in pieces {
        let end =
            piece.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(piece.len());
        parts.push(variable(&piece[..end], at.clone()));
        if end < piece.len() {
            parts.push(Expr::text(&piece[end..]));
        }
    }
    Expr::Concat(parts)
}
