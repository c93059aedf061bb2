//! Lowers Python's statements.

use ruff_python_ast::{self as ast, Stmt};
use smol_str::SmolStr;
use soulsieve_text::span::Span;

use super::module::{import, import_from};
use super::{Lowerer, define, span};
use crate::syntax::{Binding, Expr, Lowering};

/// The variable that holds what a `match` is about. No script can spell it.
const SUBJECT: &str = "<subject>";

impl Lowerer {
    pub(super) fn block(&mut self, statements: &[Stmt]) -> Expr {
        self.nested(|lowerer| {
            Expr::Block(statements.iter().map(|statement| lowerer.statement(statement)).collect())
        })
    }

    fn statement(&mut self, statement: &Stmt) -> Expr {
        let at = span(statement);
        match statement {
            Stmt::Expr(ast::StmtExpr { value, .. }) if value.is_string_literal_expr() => {
                Expr::Nothing
            }
            Stmt::Expr(statement) => self.expr(&statement.value),
            Stmt::Assign(statement) => {
                let mut value = self.expr(&statement.value);
                for target in &statement.targets {
                    value = self.assign(target, value, at.clone());
                }
                value
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                let value = self.expr(value);
                self.assign(target, value, at)
            }
            Stmt::AugAssign(statement) => {
                let value =
                    self.operation(&statement.target, statement.op, &statement.value, at.clone());
                self.assign(&statement.target, value, at)
            }
            // In a class of plain data, the order of the fields is that of its arguments.
            Stmt::AnnAssign(statement) if self.is_in_class => {
                self.assign(&statement.target, Expr::Nothing, at)
            }
            Stmt::Return(statement) => {
                Expr::Return(Box::new(self.optional(statement.value.as_deref())))
            }
            Stmt::FunctionDef(statement) => self.function_definition(statement),
            Stmt::ClassDef(statement) => self.class_definition(statement),
            Stmt::Import(statement) => Expr::Block(statement.names.iter().map(import).collect()),
            Stmt::ImportFrom(statement) => import_from(statement),
            Stmt::If(statement) => self.if_statement(statement),
            Stmt::For(statement) => {
                let items =
                    self.items_of(&statement.target, &statement.iter, only_test(&statement.body));
                let target = self.expr(&statement.target);
                let body = self.block(&statement.body);
                let for_loop = Expr::for_each(target, items, span(&*statement.iter), body);
                self.with_else(for_loop, &statement.orelse)
            }
            Stmt::While(statement) => {
                let iteration =
                    Expr::Block(vec![self.expr(&statement.test), self.block(&statement.body)]);
                self.with_else(Expr::repeated(iteration), &statement.orelse)
            }
            Stmt::With(statement) => {
                let mut parts: Vec<Expr> =
                    statement.items.iter().map(|item| self.with_item(item)).collect();
                parts.push(self.block(&statement.body));
                Expr::Block(parts)
            }
            Stmt::Try(statement) => self.try_statement(statement),
            Stmt::Match(statement) => self.match_statement(statement, at),
            Stmt::Raise(statement) => {
                Expr::Throw(Box::new(self.optional(statement.exc.as_deref())))
            }
            Stmt::Break(_) | Stmt::Continue(_) => Expr::BreakOrContinue,
            Stmt::Assert(statement) => {
                let failure = Expr::Throw(Box::new(self.optional(statement.msg.as_deref())));
                Expr::Block(vec![self.expr(&statement.test), failure.branch()])
            }
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.outer_names.extend(names.iter().map(|name| SmolStr::new(name.as_str())));
                Expr::Nothing
            }

            _ => Expr::Nothing,
        }
    }

    fn if_statement(&mut self, statement: &ast::StmtIf) -> Expr {
        let mut tests = vec![self.expr(&statement.test)];
        let mut arms = vec![self.block(&statement.body)];
        for clause in &statement.elif_else_clauses {
            if let Some(test) = &clause.test {
                tests.push(self.expr(test));
            }
            arms.push(self.block(&clause.body));
        }
        // Without an `else`, it may be that no arm runs.
        if arms.len() == tests.len() {
            arms.push(Expr::Nothing);
        }
        tests.push(Expr::Branches(arms));
        Expr::Block(tests)
    }

    fn try_statement(&mut self, statement: &ast::StmtTry) -> Expr {
        let mut arms = vec![self.block(&statement.orelse)];
        for ast::ExceptHandler::ExceptHandler(handler) in &statement.handlers {
            let caught = handler.name.iter().map(|name| define(name, Expr::Caught));
            arms.push(Expr::Block(caught.chain([self.block(&handler.body)]).collect()));
        }
        let body = Expr::Try(Box::new(self.block(&statement.body)));
        Expr::Block(vec![body, Expr::Branches(arms), self.block(&statement.finalbody)])
    }

    fn match_statement(&mut self, statement: &ast::StmtMatch, at: Span) -> Expr {
        let subject = || Expr::Name(SUBJECT.into(), at.clone());
        let held =
            Expr::assign(subject(), self.expr(&statement.subject), Binding::Local, at.clone());
        let mut arms = vec![Expr::Nothing];
        for case in &statement.cases {
            let mut arm: Vec<_> = captures(&case.pattern)
                .map(|name| {
                    define(name, Expr::Either(vec![subject(), Expr::Derived(vec![subject()])]))
                })
                .collect();
            arm.extend([self.optional(case.guard.as_deref()), self.block(&case.body)]);
            arms.push(Expr::Block(arm));
        }
        Expr::Block(vec![held, Expr::Branches(arms)])
    }

    /// Lowers what a loop iterates over. A loop over a table that takes only the keys with one
    /// prefix sees only their values.
    pub(super) fn items_of(
        &mut self,
        target: &ast::Expr,
        items: &ast::Expr,
        test: Option<&ast::Expr>,
    ) -> Expr {
        let Some((table, prefix)) = test.and_then(|test| table_and_prefix(target, items, test))
        else {
            return self.expr(items);
        };
        let key = |lowerer: &mut Self| Expr::Concat(vec![lowerer.expr(prefix), Expr::unknown()]);
        let pair =
            Expr::List(vec![key(self), Expr::member(self.expr(table), key(self), span(items))]);
        Expr::Either(vec![Expr::List(vec![pair]), Expr::unknown()])
    }

    fn with_else(&mut self, lowered_loop: Expr, otherwise: &[Stmt]) -> Expr {
        match otherwise {
            [] => lowered_loop,
            _ => Expr::Block(vec![lowered_loop, self.block(otherwise).branch()]),
        }
    }

    fn with_item(&mut self, item: &ast::WithItem) -> Expr {
        let value = self.expr(&item.context_expr);
        match &item.optional_vars {
            Some(target) => self.assign(target, value, span(item)),
            None => value,
        }
    }

    pub(super) fn assign(&mut self, target: &ast::Expr, value: Expr, at: Span) -> Expr {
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
}

/// The test of a body that is one `if` and nothing else.
fn only_test(body: &[Stmt]) -> Option<&ast::Expr> {
    let [Stmt::If(only)] = body else { return None };
    only.elif_else_clauses.is_empty().then_some(&*only.test)
}

/// Picks `table` and `prefix` out of `for key, value in table.items() if key.startswith(prefix)`.
fn table_and_prefix<'a>(
    target: &ast::Expr,
    items: &'a ast::Expr,
    test: &'a ast::Expr,
) -> Option<(&'a ast::Expr, &'a ast::Expr)> {
    let called_on = |call: &'a ast::Expr, name: &str| {
        let call = call.as_call_expr()?;
        let method = call.func.as_attribute_expr()?;
        (method.attr.as_str() == name).then_some((&*method.value, &call.arguments.args[..]))
    };
    let test = match test.as_bool_op_expr() {
        Some(operation) if operation.op.is_and() => &operation.values[0],
        _ => test,
    };
    let (tested, [prefix]) = called_on(test, "startswith")? else { return None };
    let is_the_key =
        target.as_tuple_expr()?.elts.first()?.as_name_expr()?.id == tested.as_name_expr()?.id;
    (is_the_key && !prefix.is_tuple_expr()).then_some((called_on(items, "items")?.0, prefix))
}

/// The names that a `case` assigns to.
fn captures(pattern: &ast::Pattern) -> impl Iterator<Item = &ast::Identifier> {
    use ast::Pattern::{MatchAs, MatchClass, MatchMapping, MatchOr, MatchSequence, MatchStar};
    let mut names = Vec::new();
    let mut pending = vec![pattern];
    while let Some(pattern) = pending.pop() {
        match pattern {
            MatchAs(pattern) => {
                names.extend(&pattern.name);
                pending.extend(pattern.pattern.as_deref());
            }
            MatchStar(pattern) => names.extend(&pattern.name),
            MatchSequence(pattern) => pending.extend(pattern.patterns.iter()),
            MatchOr(pattern) => pending.extend(pattern.patterns.iter()),
            MatchMapping(pattern) => {
                names.extend(&pattern.rest);
                pending.extend(pattern.patterns.iter());
            }
            MatchClass(pattern) => {
                pending.extend(pattern.arguments.patterns.iter());
                pending.extend(pattern.arguments.keywords.iter().map(|keyword| &keyword.pattern));
            }
            _ => {}
        }
    }
    names.into_iter()
}
