//! Lowers JavaScript and TypeScript, as tree-sitter reads them.

use std::rc::Rc;

use tree_sitter::Node;

use super::tree::{self, parts, text_of, unescaped};
use super::{Binding, Depth, Expr, Function, Language, Lowering, Program};

pub(super) fn parse(language: Language, code: &str) -> Program {
    let grammar = match language {
        Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        Language::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
        _ => tree_sitter_javascript::LANGUAGE,
    };
    tree::parse(&grammar.into(), code, |root, faults| {
        let mut lowerer = Lowerer { code, depth: Depth::default() };
        let body = lowerer.block(root);
        lowerer.finish(body, faults)
    })
}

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
    fn name(&self, node: Node<'_>) -> Expr {
        Expr::Name(text_of(self.code, node).into(), node.byte_range())
    }

    fn field(&mut self, node: Node<'_>, name: &str) -> Expr {
        node.child_by_field_name(name).map_or(Expr::Unknown, |child| self.lower(child))
    }

    fn all(&mut self, node: Node<'_>) -> Vec<Expr> {
        parts(node).into_iter().map(|child| self.lower(child)).collect()
    }

    fn first(&mut self, node: Node<'_>) -> Expr {
        parts(node).first().map_or(Expr::Unknown, |&child| self.lower(child))
    }

    /// Functions come first, since they can be called above their declarations.
    fn block(&mut self, node: Node<'_>) -> Expr {
        let mut statements = parts(node);
        statements.sort_by_cached_key(|&statement| {
            let declared = statement.child_by_field_name("declaration").unwrap_or(statement);
            !declared.kind().ends_with("function_declaration")
        });
        Expr::Block(statements.into_iter().map(|statement| self.lower(statement)).collect())
    }

    fn lower(&mut self, node: Node<'_>) -> Expr {
        let text = text_of(self.code, node);
        match node.kind() {
            "identifier" | "this" | "shorthand_property_identifier_pattern" => self.name(node),
            "property_identifier" | "private_property_identifier" | "string_fragment" => {
                Expr::text(text)
            }
            "number" => number(text),
            "string" => {
                Expr::text(unescaped(text.get(1..text.len().saturating_sub(1)).unwrap_or_default()))
            }
            "escape_sequence" => Expr::text(unescaped(text)),
            "import" => Expr::Name("require".into(), node.byte_range()),
            "regex"
            | "true"
            | "false"
            | "null"
            | "undefined"
            | "type_annotation"
            | "type_arguments"
            | "interface_declaration"
            | "type_alias_declaration"
            | "jsx_text" => Expr::Unknown,
            kind => self.nested(|this| this.compound(kind, node)),
        }
    }

    fn compound(&mut self, kind: &str, node: Node<'_>) -> Expr {
        let at = node.byte_range();
        match kind {
            "member_expression" => {
                Expr::member(self.field(node, "object"), self.field(node, "property"), at)
            }
            "subscript_expression" => {
                Expr::member(self.field(node, "object"), self.field(node, "index"), at)
            }
            "call_expression" => self.call(node, "function"),
            "new_expression" => self.call(node, "constructor"),
            "statement_block" => self.block(node),
            "expression_statement"
            | "await_expression"
            | "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "template_substitution"
            | "computed_property_name" => self.first(node),
            "variable_declarator" => Expr::assign(
                self.field(node, "name"),
                self.field(node, "value"),
                Binding::Local,
                at,
            ),
            "assignment_expression" => Expr::assign(
                self.field(node, "left"),
                self.field(node, "right"),
                Binding::Nearest,
                at,
            ),
            "augmented_assignment_expression" => {
                let value = self.binary(node);
                Expr::assign(self.field(node, "left"), value, Binding::Nearest, at)
            }
            "binary_expression" => self.binary(node),
            "template_string" => Expr::Join(self.all(node)),
            "ternary_expression" => {
                let test = Expr::Block(vec![self.field(node, "condition")]);
                Expr::Either(vec![
                    test,
                    self.field(node, "consequence"),
                    self.field(node, "alternative"),
                ])
            }
            "sequence_expression" => {
                let mut earlier = self.all(node);
                let last = earlier.pop().unwrap_or(Expr::Unknown);
                Expr::Either(vec![Expr::Block(earlier), last])
            }
            "array" | "array_pattern" => Expr::List(self.all(node)),
            "object" | "object_pattern" => {
                Expr::Record(parts(node).into_iter().map(|one| self.property(one)).collect())
            }
            "spread_element" | "rest_pattern" => Expr::Spread(Box::new(self.first(node))),
            "assignment_pattern" => self.field(node, "left"),
            "arrow_function" | "function_expression" | "generator_function" => {
                self.function(node, None)
            }
            "function_declaration" | "generator_function_declaration" => Expr::assign(
                self.field(node, "name"),
                self.function(node, None),
                Binding::Local,
                at,
            ),
            "class" => self.class(node),
            "class_declaration" | "abstract_class_declaration" => {
                let name =
                    node.child_by_field_name("name").map_or(Expr::Unknown, |name| self.name(name));
                Expr::assign(name, self.class(node), Binding::Local, at)
            }
            "return_statement" | "yield_expression" => Expr::Return(Box::new(self.first(node))),
            "for_in_statement" => {
                let each = Expr::each(self.field(node, "left"), self.field(node, "right"), at);
                Expr::Block(vec![each, self.field(node, "body").branch()])
            }
            "if_statement" | "for_statement" | "while_statement" | "switch_body"
            | "catch_clause" => Expr::Block(self.all(node).into_iter().map(Expr::branch).collect()),
            "import_statement" => self.import(node),
            "export_statement" if node.child_by_field_name("source").is_some() => {
                self.re_export(node)
            }
            "export_statement" => self.export(node),
            _ => Expr::Block(self.all(node)),
        }
    }

    fn call(&mut self, node: Node<'_>, callee: &str) -> Expr {
        let arguments = match node.child_by_field_name("arguments") {
            Some(template) if template.kind() == "template_string" => vec![self.lower(template)],
            Some(list) => self.all(list),
            None => Vec::new(),
        };
        Expr::call(self.field(node, callee), arguments, node.byte_range())
    }

    fn binary(&mut self, node: Node<'_>) -> Expr {
        let operator = node.child_by_field_name("operator").map_or("", |operator| operator.kind());
        let left = self.field(node, "left");
        let right = self.field(node, "right");
        match operator {
            "+" | "+=" => Expr::joined(left, right),
            "||" | "??" | "||=" | "??=" => Expr::Either(vec![left, right]),
            "&&" => Expr::Either(vec![Expr::Block(vec![left]), right]),
            "^" | "-" | "|" | "&" | "<<" | ">>" => Expr::Derived(vec![left, right]),
            _ => Expr::Block(vec![left, right]),
        }
    }

    /// Of an object, or of a pattern that takes one apart.
    fn property(&mut self, node: Node<'_>) -> (Expr, Expr) {
        let shorthand = |name: Node<'_>| (Expr::text(text_of(self.code, name)), self.name(name));
        match node.kind() {
            "pair" | "pair_pattern" => (self.field(node, "key"), self.field(node, "value")),
            "shorthand_property_identifier" | "shorthand_property_identifier_pattern" => {
                shorthand(node)
            }
            "object_assignment_pattern" => {
                shorthand(node.child_by_field_name("left").unwrap_or(node))
            }
            "method_definition" => (self.field(node, "name"), self.function(node, None)),
            _ => (Expr::Unknown, self.lower(node)),
        }
    }

    fn function(&mut self, node: Node<'_>, receiver: Option<&str>) -> Expr {
        let listed = node.child_by_field_name("parameters").map(parts).unwrap_or_default();
        let written = listed.into_iter().chain(node.child_by_field_name("parameter"));
        let parameters = written.map(|parameter| self.parameter(parameter)).collect();
        let body = match node.child_by_field_name("body") {
            Some(block) if block.kind() == "statement_block" => self.lower(block),
            Some(value) => Expr::Return(Box::new(self.lower(value))),
            None => Expr::Unknown,
        };
        let name = node.child_by_field_name("name").map_or("", |name| text_of(self.code, name));
        let receiver = receiver.map(Into::into);
        Expr::Function(Rc::new(Function {
            name: name.into(),
            receiver,
            parameters,
            body: vec![body],
        }))
    }

    fn parameter(&mut self, node: Node<'_>) -> (Expr, Option<Expr>) {
        let (target, default) = match node.kind() {
            "assignment_pattern" => ("left", "right"),
            "required_parameter" | "optional_parameter" => ("pattern", "value"),
            _ => return (self.lower(node), None),
        };
        (self.field(node, target), node.child_by_field_name(default).map(|value| self.lower(value)))
    }

    fn class(&mut self, node: Node<'_>) -> Expr {
        let mut body = Vec::new();
        if let Some(heritage) =
            parts(node).into_iter().find(|child| child.kind() == "class_heritage")
        {
            let clause = heritage.named_child(0).filter(|child| child.kind() == "extends_clause");
            body.push(Expr::Include(Box::new(self.first(clause.unwrap_or(heritage)))));
        }
        for member in node.child_by_field_name("body").map(parts).unwrap_or_default() {
            let name =
                member.child_by_field_name("name").or(member.child_by_field_name("property"));
            let value = match member.kind() {
                "method_definition" => self.function(member, Some("this")),
                "class_static_block" => self.field(member, "body"),
                _ => self.field(member, "value"),
            };
            let target = name.map_or(Expr::Unknown, |name| self.name(name));
            body.push(Expr::assign(target, value, Binding::Local, member.byte_range()));
        }
        Expr::Class(Rc::new(Function { body, ..Function::default() }))
    }

    fn module(&mut self, statement: Node<'_>) -> Expr {
        match self.field(statement, "source") {
            Expr::Text(path) => Expr::Import(path),
            _ => Expr::Unknown,
        }
    }

    fn import(&mut self, node: Node<'_>) -> Expr {
        let clause = parts(node).into_iter().find(|child| child.kind() == "import_clause");
        let mut bound = Vec::new();
        for part in clause.map(parts).unwrap_or_default() {
            let target = match part.kind() {
                "named_imports" => Expr::Record(
                    parts(part).into_iter().filter_map(|one| self.specifier(one)).collect(),
                ),
                "namespace_import" => self.first(part),
                _ => self.lower(part),
            };
            bound.push(Expr::assign(target, self.module(node), Binding::Local, node.byte_range()));
        }
        Expr::Block(bound)
    }

    /// `name as alias`, as a field of a pattern.
    fn specifier(&self, node: Node<'_>) -> Option<(Expr, Expr)> {
        let name = node.child_by_field_name("name")?;
        let alias = node.child_by_field_name("alias").unwrap_or(name);
        Some((Expr::text(text_of(self.code, name)), self.name(alias)))
    }

    fn re_export(&mut self, node: Node<'_>) -> Expr {
        Expr::Include(Box::new(self.module(node)))
    }

    /// A module's names are all visible, so only the default export needs a name.
    fn export(&mut self, node: Node<'_>) -> Expr {
        let at = node.byte_range();
        let declared = self.field(node, "declaration");
        let is_default = node.child(1).is_some_and(|keyword| keyword.kind() == "default");
        if !is_default {
            return declared;
        }
        let exports = Expr::member(
            Expr::Name("module".into(), at.clone()),
            Expr::text("exports"),
            at.clone(),
        );
        let value = Expr::Either(vec![declared, self.field(node, "value")]);
        Expr::assign(exports, value, Binding::Nearest, at)
    }
}

fn number(text: &str) -> Expr {
    match text.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
        Some(number) => Expr::text(number.to_string()),
        None => Expr::text(text),
    }
}
