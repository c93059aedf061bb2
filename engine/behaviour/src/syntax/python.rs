//! Lowers Python, as ruff's parser reads it.

use std::rc::Rc;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, Operator, PySourceType, Stmt};
use ruff_python_parser::{Mode, lexer};
use ruff_text_size::Ranged;
use smol_str::SmolStr;
use soulsieve_base::limits;
use soulsieve_text::span::Span;

use super::{Binding, Call, Depth, Each, Expr, Function, Loop, Lowering, Program};
use crate::Limit;

/// No shorter program can nest deeply enough to matter.
const SURELY_SHALLOW_BYTES: usize = 32 << 10;
/// A generous bound on the stack that dropping one level of the parser's tree takes.
const STACK_PER_BYTE: usize = 256;
/// The parser's tree takes over 100 bytes a token, and cannot be stopped while it grows.
const MOST_TOKENS: usize = 2_000_000;
/// The variable that holds what a `match` is about. No script can spell it.
const SUBJECT: &str = "<subject>";
/// Decorators that only say what kind of method it is.
const MARKS: [&str; 6] =
    ["staticmethod", "classmethod", "property", "cached_property", "setter", "abstractmethod"];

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
        // After an error the indentation may be misread.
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
                Expr::Nothing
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
            // In a class of plain data, the order of the fields is that of its arguments.
            Stmt::AnnAssign(it) if self.is_in_class => self.assign(&it.target, Expr::Nothing, at),
            Stmt::Return(it) => Expr::Return(Box::new(self.optional(it.value.as_deref()))),
            Stmt::FunctionDef(it) => self.function_definition(it),
            Stmt::ClassDef(it) => self.class_definition(it),
            Stmt::Import(it) => Expr::Block(it.names.iter().map(import).collect()),
            Stmt::ImportFrom(it) => import_from(it),
            Stmt::If(it) => {
                let mut tests = vec![self.expr(&it.test)];
                let mut arms = vec![self.block(&it.body)];
                for clause in &it.elif_else_clauses {
                    tests.extend(clause.test.as_ref().map(|test| self.expr(test)));
                    arms.push(self.block(&clause.body));
                }
                arms.extend((arms.len() == tests.len()).then_some(Expr::Nothing));
                tests.push(Expr::Branches(arms));
                Expr::Block(tests)
            }
            Stmt::For(it) => {
                let items = self.items_of(&it.target, &it.iter, only_test(&it.body));
                let target = self.expr(&it.target);
                let each = Expr::each(target, items, span(&*it.iter), self.block(&it.body));
                self.with_else(each, &it.orelse)
            }
            Stmt::While(it) => {
                let round = Expr::Block(vec![self.expr(&it.test), self.block(&it.body)]);
                self.with_else(Expr::repeated(round), &it.orelse)
            }
            Stmt::With(it) => {
                let mut parts: Vec<Expr> =
                    it.items.iter().map(|item| self.with_item(item)).collect();
                parts.push(self.block(&it.body));
                Expr::Block(parts)
            }
            Stmt::Try(it) => {
                let mut arms = vec![self.block(&it.orelse)];
                for ast::ExceptHandler::ExceptHandler(handler) in &it.handlers {
                    let caught = handler.name.iter().map(|name| define(name, Expr::Caught));
                    arms.push(Expr::Block(caught.chain([self.block(&handler.body)]).collect()));
                }
                let body = Expr::Attempt(Box::new(self.block(&it.body)));
                Expr::Block(vec![body, Expr::Branches(arms), self.block(&it.finalbody)])
            }
            Stmt::Match(it) => {
                let subject = || Expr::Name(SUBJECT.into(), at.clone());
                let held =
                    Expr::assign(subject(), self.expr(&it.subject), Binding::Local, at.clone());
                let mut arms = vec![Expr::Nothing];
                for case in &it.cases {
                    let mut arm = Vec::from_iter(captures(&case.pattern).map(|name| {
                        define(name, Expr::Either(vec![subject(), Expr::Derived(vec![subject()])]))
                    }));
                    arm.extend([self.optional(case.guard.as_deref()), self.block(&case.body)]);
                    arms.push(Expr::Block(arm));
                }
                Expr::Block(vec![held, Expr::Branches(arms)])
            }
            Stmt::Raise(it) => Expr::Throw(Box::new(self.optional(it.exc.as_deref()))),
            Stmt::Break(_) | Stmt::Continue(_) => Expr::Leave,
            Stmt::Assert(it) => {
                let failure = Expr::Throw(Box::new(self.optional(it.msg.as_deref())));
                Expr::Block(vec![self.expr(&it.test), failure.branch()])
            }
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.outer_names.extend(names.iter().map(|name| SmolStr::new(name.as_str())));
                Expr::Nothing
            }

            _ => Expr::Nothing,
        }
    }

    /// A loop over a table that takes only the keys with one prefix sees only their values.
    fn items_of(
        &mut self,
        target: &ast::Expr,
        items: &ast::Expr,
        test: Option<&ast::Expr>,
    ) -> Expr {
        let Some((table, prefix)) = test.and_then(|test| table_and_prefix(target, items, test))
        else {
            return self.expr(items);
        };
        let key = |this: &mut Self| Expr::Join(vec![this.expr(prefix), Expr::unknown()]);
        let pair =
            Expr::List(vec![key(self), Expr::member(self.expr(table), key(self), span(items))]);
        Expr::Either(vec![Expr::List(vec![pair]), Expr::unknown()])
    }

    fn with_else(&mut self, repeated: Expr, otherwise: &[Stmt]) -> Expr {
        match otherwise {
            [] => repeated,
            _ => Expr::Block(vec![repeated, self.block(otherwise).branch()]),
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
        let binding = if self.is_outer(&target) { Binding::Nearest } else { Binding::Local };
        Expr::assign(target, value, binding, at)
    }

    /// Whether the target is, or has among its parts, a variable of an outer scope.
    fn is_outer(&self, target: &Expr) -> bool {
        match target {
            Expr::Name(name, _) => self.outer_names.contains(name),
            Expr::List(parts) => parts.iter().any(|part| self.is_outer(part)),
            _ => false,
        }
    }

    fn function_definition(&mut self, definition: &ast::StmtFunctionDef) -> Expr {
        let has = |wanted: &str| {
            definition.decorator_list.iter().any(|it| last_name(&it.expression) == Some(wanted))
        };
        let is_static = has("staticmethod");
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
        let function = Function {
            name: definition.name.as_str().into(),
            receiver,
            parameters,
            takes_keywords: definition.parameters.kwarg.is_some(),
            is_a_getter: has("property") || has("cached_property"),
            body,
        };
        self.decorated(
            &definition.name,
            Expr::Function(Rc::new(function)),
            &definition.decorator_list,
        )
    }

    /// The name stands for the function and for what its decorators make of it alike.
    fn decorated(
        &mut self,
        name: &ast::Identifier,
        value: Expr,
        decorators: &[ast::Decorator],
    ) -> Expr {
        let own = || Expr::Name(name.as_str().into(), span(name));
        let calls = decorators
            .iter()
            .rev()
            .filter(|it| !last_name(&it.expression).is_some_and(|it| MARKS.contains(&it)));
        let calls = Vec::from_iter(calls.map(|it| {
            let made = Expr::call(self.expr(&it.expression), vec![own()], span(it));
            define(name, Expr::Either(vec![own(), made]))
        }));
        match calls.is_empty() {
            true => define(name, value),
            false => Expr::Block([define(name, value)].into_iter().chain(calls).collect()),
        }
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
        expr.map_or(Expr::Nothing, |expr| self.expr(expr))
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
                Expr::choice(self.expr(&it.test), vec![self.expr(&it.body), self.expr(&it.orelse)])
            }
            Py::List(ast::ExprList { elts, .. })
            | Py::Tuple(ast::ExprTuple { elts, .. })
            | Py::Set(ast::ExprSet { elts, .. }) => Expr::List(self.all(elts)),
            Py::Dict(it) => {
                let field = |item: &ast::DictItem| match &item.key {
                    Some(key) => (self.expr(key), self.expr(&item.value)),
                    None => (Expr::Nothing, Expr::Spread(Box::new(self.expr(&item.value)))),
                };
                Expr::Record(it.items.iter().map(field).collect())
            }
            Py::ListComp(ast::ExprListComp { elt, generators, .. })
            | Py::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Py::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                let item = self.expr(elt);
                self.comprehension(item, generators)
            }
            Py::DictComp(it) => {
                let pair = Expr::List(vec![self.optional(it.key.as_deref()), self.expr(&it.value)]);
                let pairs = self.comprehension(pair, &it.generators);
                Expr::Record(vec![(Expr::Nothing, Expr::Spread(Box::new(pairs)))])
            }
            Py::Lambda(it) => {
                let parameters =
                    it.parameters.as_ref().map(|all| self.parameters(all)).unwrap_or_default();
                let body = vec![Expr::Return(Box::new(self.expr(&it.body)))];
                let takes_keywords = it.parameters.as_ref().is_some_and(|all| all.kwarg.is_some());
                Expr::Function(Rc::new(Function {
                    parameters,
                    takes_keywords,
                    body,
                    ..Function::default()
                }))
            }
            Py::Named(it) => {
                let value = self.expr(&it.value);
                self.assign(&it.target, value, at)
            }
            Py::Starred(it) => Expr::Spread(Box::new(self.expr(&it.value))),
            Py::Await(it) => self.expr(&it.value),
            Py::Yield(it) => {
                Expr::Yield(Box::new(Expr::List(vec![self.optional(it.value.as_deref())])))
            }
            Py::YieldFrom(it) => Expr::Yield(Box::new(self.expr(&it.value))),
            Py::UnaryOp(it) => Expr::Block(vec![self.expr(&it.operand)]),
            Py::Compare(it) => {
                Expr::Block(self.all([&*it.left].into_iter().chain(&it.comparators)))
            }

            _ => Expr::Nothing,
        }
    }

    fn call(&mut self, call: &ast::ExprCall) -> Expr {
        if last_name(&call.func) == Some("super") {
            return Expr::Super;
        }
        let callee = self.expr(&call.func);
        let mut arguments: Vec<_> =
            call.arguments.args.iter().map(|one| (None, self.expr(one))).collect();
        // An option that is switched off is as good as absent.
        let is_off =
            |value: &ast::Expr| value.as_boolean_literal_expr().is_some_and(|it| !it.value);
        for keyword in call.arguments.keywords.iter().filter(|it| !is_off(&it.value)) {
            let name = keyword.arg.as_ref().map_or("**", |name| name.as_str());
            arguments.push((Some(name.into()), self.expr(&keyword.value)));
        }
        Expr::Call(Box::new(Call { callee, arguments, span: span(call) }))
    }

    fn subscript(&mut self, subscript: &ast::ExprSubscript) -> Expr {
        let of = self.expr(&subscript.value);
        match &*subscript.slice {
            ast::Expr::Slice(ast::ExprSlice { step: Some(step), .. })
                if step.is_unary_op_expr() =>
            {
                Expr::method(of, "reverse", Vec::new(), span(subscript))
            }
            ast::Expr::Slice(it) => {
                let bounds = self
                    .all([&it.lower, &it.upper, &it.step].into_iter().flatten().map(|it| &**it));
                let skipped = match (&it.lower, bounds.first()) {
                    (Some(_), Some(Expr::Text(number))) => number.parse().unwrap_or(0),
                    _ => 0,
                };
                // What follows a prefix of some length is a part of a text, as a setting's value is of its line.
                let follows_a_prefix =
                    it.upper.is_none() && it.lower.as_ref().is_some_and(|it| it.is_call_expr());
                let rest = Expr::Tail(Box::new(of), skipped);
                let rest = if follows_a_prefix {
                    Expr::method(rest, "removeprefix", Vec::new(), span(subscript))
                } else {
                    rest
                };
                Expr::Either(vec![Expr::Block(bounds), rest])
            }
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
            (Operator::BitXor, right) => Expr::method(left, super::XOR, vec![right], at),
            (Operator::BitOr, right) => {
                let spread = |part| (Expr::Nothing, Expr::Spread(Box::new(part)));
                Expr::Record(vec![spread(left), spread(right)])
            }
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

    fn comprehension(&mut self, item: Expr, generators: &[ast::Comprehension]) -> Expr {
        let Some((first, inner)) = generators.split_first() else { return item };
        let value = self.nested(|this| this.comprehension(item, inner));
        let value = match &first.ifs[..] {
            [] => value,
            tests => Expr::Either(vec![Expr::Block(self.all(tests)), value]),
        };
        let body = if inner.is_empty() { value } else { Expr::Spread(Box::new(value)) };
        let each = Each {
            target: self.expr(&first.target),
            items: self.items_of(&first.target, &first.iter, first.ifs.first()),
            span: span(first),
        };
        Expr::Loop(Box::new(Loop { each: Some(each), body, collects: true }))
    }
}

/// The test of a body that is one `if` and nothing else.
fn only_test(body: &[Stmt]) -> Option<&ast::Expr> {
    let [Stmt::If(only)] = body else { return None };
    only.elif_else_clauses.is_empty().then_some(&*only.test)
}

/// Of `for key, value in table.items() if key.startswith(prefix)`.
fn table_and_prefix<'a>(
    target: &ast::Expr,
    items: &'a ast::Expr,
    test: &'a ast::Expr,
) -> Option<(&'a ast::Expr, &'a ast::Expr)> {
    let called_on = |call: &'a ast::Expr, name: &str| {
        let call = call.as_call_expr()?;
        call.func
            .as_attribute_expr()
            .filter(|it| it.attr.as_str() == name)
            .map(|it| (&*it.value, &call.arguments.args[..]))
    };
    let test =
        test.as_bool_op_expr().filter(|it| it.op.is_and()).map_or(test, |all| &all.values[0]);
    let (tested, [prefix]) = called_on(test, "startswith")? else { return None };
    let is_the_key =
        target.as_tuple_expr()?.elts.first()?.as_name_expr()?.id == tested.as_name_expr()?.id;
    (is_the_key && !prefix.is_tuple_expr()).then_some((called_on(items, "items")?.0, prefix))
}

/// Of `name` or `module.name`.
fn last_name(expr: &ast::Expr) -> Option<&str> {
    match expr {
        ast::Expr::Name(it) => Some(it.id.as_str()),
        ast::Expr::Attribute(it) => Some(it.attr.as_str()),
        _ => None,
    }
}

/// The names that a `case` assigns to.
fn captures(pattern: &ast::Pattern) -> impl Iterator<Item = &ast::Identifier> {
    use ast::Pattern::{MatchAs, MatchClass, MatchMapping, MatchOr, MatchSequence, MatchStar};
    let mut names = Vec::new();
    let mut pending = vec![pattern];
    while let Some(pattern) = pending.pop() {
        match pattern {
            MatchAs(it) => {
                names.extend(&it.name);
                pending.extend(it.pattern.as_deref());
            }
            MatchStar(it) => names.extend(&it.name),
            MatchSequence(it) => pending.extend(it.patterns.iter()),
            MatchOr(it) => pending.extend(it.patterns.iter()),
            MatchMapping(it) => {
                names.extend(&it.rest);
                pending.extend(it.patterns.iter());
            }
            MatchClass(it) => {
                pending.extend(it.arguments.patterns.iter());
                pending.extend(it.arguments.keywords.iter().map(|keyword| &keyword.pattern));
            }
            _ => {}
        }
    }
    names.into_iter()
}

fn import(alias: &ast::Alias) -> Expr {
    let path = alias.name.as_str();
    let Some(name) = &alias.asname else {
        let root = path.split('.').next().unwrap_or_default();
        let target = Expr::Name(root.into(), span(alias));
        return Expr::assign(
            target,
            Expr::Import(root.into(), span(alias)),
            Binding::Local,
            span(alias),
        );
    };
    define(name, Expr::Import(path.into(), span(alias)))
}

fn import_from(import: &ast::StmtImportFrom) -> Expr {
    let path = import.module.as_ref().map_or("", |module| module.as_str());
    let module = || {
        Expr::Import(
            smol_str::format_smolstr!("{}{path}", ".".repeat(import.level.min(1) as usize)),
            span(import),
        )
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
