//! Lowers Python, as ruff's parser reads it.

use std::rc::Rc;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, Operator, PySourceType, Stmt};
use ruff_python_parser::{Mode, lexer};
use ruff_text_size::Ranged;
use smol_str::SmolStr;
use soulsieve_base::limits;
use soulsieve_text::span::Span;

use super::{Binding, Call, Depth, Expr, Function, Lowering, Program};
use crate::Limit;

/// No shorter program can nest deeply enough to matter.
const SURELY_SHALLOW_BYTES: usize = 32 << 10;
/// A generous bound on the stack that dropping one level of the parser's tree takes.
const STACK_PER_BYTE: usize = 256;
/// The parser's tree takes over 100 bytes a token, and cannot be stopped while it grows.
const MOST_TOKENS: usize = 2_000_000;

pub(super) fn parse(code: &str) -> Program {
    if code.len() > SURELY_SHALLOW_BYTES
        && let Some(limit) = exceeded_limit(code)
    {
        return Program::refused(limit);
    }
    let room = code.len().min(SURELY_SHALLOW_BYTES) * STACK_PER_BYTE;
    stacker::maybe_grow(room, 2 * room, || {
        // The parser's dialect for notebooks panics on some broken code.
        let parsed = ruff_python_parser::parse_unchecked_source(code, PySourceType::Python);
        let mut lowerer = Lowerer::default();
        let body = lowerer.block(parsed.suite());
        // After an error the indentation may be misread, so no part of the file is vouched for.
        let first_error = parsed.errors().first().map(|error| error.location.start().to_usize());
        let line_start =
            |at: usize| code[..code.floor_char_boundary(at)].rfind('\n').map_or(0, |end| end + 1);
        lowerer.finish(body, Vec::from_iter(first_error.map(|at| line_start(at)..code.len())))
    })
}

/// The parser has no limits of its own. A tree is no deeper than the tokens of the open expressions.
fn exceeded_limit(code: &str) -> Option<Limit> {
    let mut lexer = lexer::lex(code, Mode::Module);
    let mut enclosing = Vec::new();
    let mut open_tokens = 0;
    for _ in 0..MOST_TOKENS {
        match lexer.next_token() {
            TokenKind::EndOfFile => return None,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                open_tokens += 1;
                enclosing.push(open_tokens);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::Dedent => {
                open_tokens = enclosing.pop().unwrap_or(open_tokens);
            }
            // A lambda's parameters have commas, and its body nests all the same.
            TokenKind::Lambda => {
                open_tokens += 1;
                enclosing.push(open_tokens);
            }
            TokenKind::Comma | TokenKind::Semi | TokenKind::Newline => {
                open_tokens = enclosing.last().copied().unwrap_or(0)
            }
            _ => open_tokens += 1,
        }
        if open_tokens > 16 * limits::CODE_NESTING {
            return Some(Limit::Nesting);
        }
    }
    Some(Limit::Parsing)
}

#[derive(Default)]
struct Lowerer {
    depth: Depth,
    /// The names that the present function declares `global` or `nonlocal`.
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

impl Lowerer {
    fn block(&mut self, statements: &[Stmt]) -> Expr {
        self.nested(|this| Expr::Block(statements.iter().map(|one| this.statement(one)).collect()))
    }

    fn statement(&mut self, statement: &Stmt) -> Expr {
        let at = span(statement);
        match statement {
            Stmt::Expr(ast::StmtExpr { value, .. }) if value.is_string_literal_expr() => {
                Expr::Unknown
            }
            Stmt::Expr(it) => self.expr(&it.value),
            Stmt::Assign(it) => {
                let value = self.expr(&it.value);
                it.targets
                    .iter()
                    .fold(value, |value, target| self.assign(target, value, at.clone()))
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                let value = self.expr(value);
                self.assign(target, value, at)
            }
            Stmt::AugAssign(it) => {
                let value = self.operation(&it.target, it.op, &it.value, at.clone());
                self.assign(&it.target, value, at)
            }
            Stmt::Return(it) => Expr::Return(Box::new(self.optional(it.value.as_deref()))),
            Stmt::FunctionDef(it) => self.function_definition(it),
            Stmt::ClassDef(it) => self.class_definition(it),
            Stmt::Import(it) => Expr::Block(it.names.iter().map(import).collect()),
            Stmt::ImportFrom(it) => import_from(it),
            Stmt::If(it) => {
                let mut parts = vec![self.expr(&it.test), self.block(&it.body).branch()];
                for clause in &it.elif_else_clauses {
                    parts.extend([
                        self.optional(clause.test.as_ref()),
                        self.block(&clause.body).branch(),
                    ]);
                }
                Expr::Block(parts)
            }
            Stmt::For(it) => {
                let each = Expr::each(self.expr(&it.target), self.expr(&it.iter), span(&*it.iter));
                Expr::Block(vec![
                    each,
                    self.block(&it.body).branch(),
                    self.block(&it.orelse).branch(),
                ])
            }
            Stmt::While(it) => Expr::Block(vec![
                self.expr(&it.test),
                self.block(&it.body).branch(),
                self.block(&it.orelse).branch(),
            ]),
            Stmt::With(it) => {
                let mut parts: Vec<Expr> =
                    it.items.iter().map(|item| self.with_item(item)).collect();
                parts.push(self.block(&it.body));
                Expr::Block(parts)
            }
            Stmt::Try(it) => {
                let mut parts = vec![self.block(&it.body)];
                for ast::ExceptHandler::ExceptHandler(handler) in &it.handlers {
                    parts.push(self.block(&handler.body).branch());
                }
                parts.extend([self.block(&it.orelse).branch(), self.block(&it.finalbody)]);
                Expr::Block(parts)
            }
            Stmt::Match(it) => {
                let mut parts = vec![self.expr(&it.subject)];
                parts.extend(it.cases.iter().map(|case| self.block(&case.body).branch()));
                Expr::Block(parts)
            }
            Stmt::Raise(it) => self.optional(it.exc.as_deref()),
            Stmt::Assert(it) => {
                Expr::Block(vec![self.expr(&it.test), self.optional(it.msg.as_deref())])
            }
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.outer_names.extend(names.iter().map(|name| SmolStr::new(name.as_str())));
                Expr::Unknown
            }

            _ => Expr::Unknown,
        }
    }

    fn with_item(&mut self, item: &ast::WithItem) -> Expr {
        let value = self.expr(&item.context_expr);
        match &item.optional_vars {
            Some(target) => self.assign(target, value, span(item)),
            None => value,
        }
    }

    fn assign(&mut self, target: &ast::Expr, value: Expr, at: Span) -> Expr {
        let target = self.expr(target);
        let is_outer = matches!(&target, Expr::Name(name, _) if self.outer_names.contains(name));
        Expr::assign(target, value, if is_outer { Binding::Nearest } else { Binding::Local }, at)
    }

    fn function_definition(&mut self, definition: &ast::StmtFunctionDef) -> Expr {
        let is_static = definition.decorator_list.iter().any(|decorator| {
            decorator.expression.as_name_expr().is_some_and(|name| name.id == "staticmethod")
        });
        let mut parameters = self.parameters(&definition.parameters);
        let is_method = self.is_in_class && !is_static && !parameters.is_empty();
        let receiver = match is_method.then(|| parameters.remove(0)) {
            Some((Expr::Name(name, _), _)) => Some(name),
            _ => None,
        };
        let was_in_class = std::mem::replace(&mut self.is_in_class, false);
        let outer_names = std::mem::take(&mut self.outer_names);
        let body = vec![self.block(&definition.body)];
        self.outer_names = outer_names;
        self.is_in_class = was_in_class;
        let function =
            Function { name: definition.name.as_str().into(), receiver, parameters, body };
        let mut parts = self.all(definition.decorator_list.iter().map(|one| &one.expression));
        parts.push(define(&definition.name, Expr::Function(Rc::new(function))));
        Expr::Block(parts)
    }

    fn parameters(&mut self, parameters: &ast::Parameters) -> Vec<(Expr, Option<Expr>)> {
        let lower = |parameter: ast::AnyParameterRef<'_>| {
            let name = Expr::Name(parameter.name().as_str().into(), span(&parameter));
            let target = if parameter.is_variadic() { Expr::Spread(Box::new(name)) } else { name };
            (target, parameter.default().map(|default| self.expr(default)))
        };
        parameters.iter().map(lower).collect()
    }

    fn class_definition(&mut self, definition: &ast::StmtClassDef) -> Expr {
        let bases = self.all(definition.bases()).into_iter();
        let mut body: Vec<Expr> = bases.map(|base| Expr::Include(Box::new(base))).collect();
        let was_in_class = std::mem::replace(&mut self.is_in_class, true);
        body.push(self.block(&definition.body));
        self.is_in_class = was_in_class;
        let class = Function { name: definition.name.as_str().into(), body, ..Function::default() };
        define(&definition.name, Expr::Class(Rc::new(class)))
    }

    fn optional(&mut self, expr: Option<&ast::Expr>) -> Expr {
        expr.map_or(Expr::Unknown, |expr| self.expr(expr))
    }

    fn all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a ast::Expr>) -> Vec<Expr> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &ast::Expr) -> Expr {
        match expr {
            ast::Expr::Name(it) => Expr::Name(it.id.as_str().into(), span(expr)),
            ast::Expr::StringLiteral(it) => Expr::text(it.value.to_str()),
            ast::Expr::BytesLiteral(it) => {
                Expr::text(it.value.bytes().map(char::from).collect::<String>())
            }
            ast::Expr::NumberLiteral(ast::ExprNumberLiteral {
                value: ast::Number::Int(number),
                ..
            }) => Expr::Text(smol_str::format_smolstr!("{number}")),
            _ => self.nested(|this| this.compound(expr)),
        }
    }

    fn compound(&mut self, expr: &ast::Expr) -> Expr {
        use ast::Expr as Py;
        let at = span(expr);
        match expr {
            Py::Attribute(it) => {
                Expr::member(self.expr(&it.value), Expr::text(it.attr.as_str()), at)
            }
            Py::Subscript(it) => self.subscript(it),
            Py::Call(it) => self.call(it),
            Py::FString(it) => self.formatted_string(it),
            Py::BinOp(it) => self.operation(&it.left, it.op, &it.right, at),
            Py::BoolOp(it) => Expr::Either(self.all(&it.values)),
            Py::If(it) => {
                let test = Expr::Block(vec![self.expr(&it.test)]);
                Expr::Either(vec![test, self.expr(&it.body), self.expr(&it.orelse)])
            }
            Py::List(ast::ExprList { elts, .. })
            | Py::Tuple(ast::ExprTuple { elts, .. })
            | Py::Set(ast::ExprSet { elts, .. }) => Expr::List(self.all(elts)),
            Py::Dict(it) => {
                let field = |item: &ast::DictItem| match &item.key {
                    Some(key) => (self.expr(key), self.expr(&item.value)),
                    None => (Expr::Unknown, Expr::Spread(Box::new(self.expr(&item.value)))),
                };
                Expr::Record(it.items.iter().map(field).collect())
            }
            Py::ListComp(ast::ExprListComp { elt, generators, .. })
            | Py::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Py::Generator(ast::ExprGenerator { elt, generators, .. })
            | Py::DictComp(ast::ExprDictComp { value: elt, generators, .. }) => {
                self.comprehension(elt, generators)
            }
            Py::Lambda(it) => {
                let parameters =
                    it.parameters.as_ref().map(|all| self.parameters(all)).unwrap_or_default();
                let body = vec![Expr::Return(Box::new(self.expr(&it.body)))];
                Expr::Function(Rc::new(Function { parameters, body, ..Function::default() }))
            }
            Py::Named(it) => {
                let value = self.expr(&it.value);
                self.assign(&it.target, value, at)
            }
            Py::Starred(it) => Expr::Spread(Box::new(self.expr(&it.value))),
            Py::Await(it) => self.expr(&it.value),
            Py::Yield(it) => Expr::Return(Box::new(self.optional(it.value.as_deref()))),
            Py::YieldFrom(it) => Expr::Return(Box::new(self.expr(&it.value))),
            Py::UnaryOp(it) => Expr::Block(vec![self.expr(&it.operand)]),
            Py::Compare(it) => {
                Expr::Block(self.all([&*it.left].into_iter().chain(&it.comparators)))
            }

            _ => Expr::Unknown,
        }
    }

    fn call(&mut self, call: &ast::ExprCall) -> Expr {
        let callee = self.expr(&call.func);
        let mut arguments: Vec<_> =
            call.arguments.args.iter().map(|one| (None, self.expr(one))).collect();
        for keyword in &call.arguments.keywords {
            let name = keyword.arg.as_ref().map_or("**", |name| name.as_str());
            arguments.push((Some(name.into()), self.expr(&keyword.value)));
        }
        Expr::Call(Box::new(Call { callee, arguments, span: span(call) }))
    }

    fn subscript(&mut self, subscript: &ast::ExprSubscript) -> Expr {
        let of = self.expr(&subscript.value);
        match &*subscript.slice {
            ast::Expr::Slice(ast::ExprSlice { lower: Some(_), .. }) => {
                Expr::member(of, Expr::text(":"), span(subscript))
            }
            ast::Expr::Slice(ast::ExprSlice { step: Some(step), .. })
                if step.is_unary_op_expr() =>
            {
                Expr::method(of, "reverse", Vec::new(), span(subscript))
            }
            ast::Expr::Slice(_) => Expr::Derived(vec![of]),
            key => Expr::member(of, self.expr(key), span(subscript)),
        }
    }

    fn operation(
        &mut self,
        left: &ast::Expr,
        operator: Operator,
        right: &ast::Expr,
        at: Span,
    ) -> Expr {
        let left = self.expr(left);
        let right = self.expr(right);
        match (operator, right) {
            (Operator::Add, right) => Expr::joined(left, right),
            // Dividing paths joins them.
            (Operator::Div, right) => Expr::joined(Expr::joined(left, Expr::text("/")), right),
            (Operator::Mod, Expr::List(values)) => Expr::method(left, "format", values, at),
            (Operator::Mod, value) => Expr::method(left, "format", vec![value], at),
            (_, right) => Expr::Derived(vec![left, right]),
        }
    }

    fn formatted_string(&mut self, string: &ast::ExprFString) -> Expr {
        let mut parts = Vec::new();
        for part in &string.value {
            match part {
                ast::FStringPart::Literal(literal) => parts.push(Expr::text(literal.as_str())),
                ast::FStringPart::FString(inner) => {
                    parts.extend(inner.elements.iter().map(|element| match element {
                        ast::InterpolatedStringElement::Literal(literal) => {
                            Expr::text(&literal.value)
                        }
                        ast::InterpolatedStringElement::Interpolation(hole) => {
                            self.expr(&hole.expression)
                        }
                    }))
                }
            }
        }
        Expr::Join(parts)
    }

    /// As `map` with a function, so that each item of a constant list is worked out.
    fn comprehension(&mut self, item: &ast::Expr, generators: &[ast::Comprehension]) -> Expr {
        let mut result = self.expr(item);
        for generator in generators.iter().rev().take(limits::CODE_NESTING) {
            let mut body = self.all(&generator.ifs);
            body.push(Expr::Return(Box::new(result)));
            let parameters = vec![(self.expr(&generator.target), None)];
            let function =
                Expr::Function(Rc::new(Function { parameters, body, ..Function::default() }));
            result =
                Expr::method(self.expr(&generator.iter), "map", vec![function], span(generator));
        }
        result
    }
}

fn import(alias: &ast::Alias) -> Expr {
    let path = alias.name.as_str();
    let Some(name) = &alias.asname else {
        let root = path.split('.').next().unwrap_or_default();
        let target = Expr::Name(root.into(), span(alias));
        return Expr::assign(target, Expr::Import(root.into()), Binding::Local, span(alias));
    };
    define(name, Expr::Import(path.into()))
}

fn import_from(import: &ast::StmtImportFrom) -> Expr {
    let path = import.module.as_ref().map_or("", |module| module.as_str());
    let module = || {
        Expr::Import(smol_str::format_smolstr!(
            "{}{path}",
            ".".repeat(import.level.min(1) as usize)
        ))
    };
    let each = import.names.iter().map(|alias| match alias.name.as_str() {
        "*" => Expr::Include(Box::new(module())),
        name => define(
            alias.asname.as_ref().unwrap_or(&alias.name),
            Expr::member(module(), Expr::text(name), span(alias)),
        ),
    });
    Expr::Block(each.collect())
}
