//! Lowers the definitions of Python's functions and classes.

use std::rc::Rc;

use ruff_python_ast as ast;

use super::{Lowerer, define, last_name, span};
use crate::syntax::{Expr, Function};

/// Decorators that only say what kind of method a function is.
const METHOD_KIND_DECORATORS: [&str; 6] =
    ["staticmethod", "classmethod", "property", "cached_property", "setter", "abstractmethod"];

impl Lowerer {
    pub(super) fn function_definition(&mut self, definition: &ast::StmtFunctionDef) -> Expr {
        let has_decorator = |wanted: &str| {
            definition
                .decorator_list
                .iter()
                .any(|decorator| last_name(&decorator.expression) == Some(wanted))
        };
        let is_static = has_decorator("staticmethod");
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
            is_a_getter: has_decorator("property") || has_decorator("cached_property"),
            body,
        };
        self.decorated(
            &definition.name,
            Expr::Function(Rc::new(function)),
            &definition.decorator_list,
        )
    }

    /// Binds the name both to the function and to what its decorators make of the function.
    fn decorated(
        &mut self,
        name: &ast::Identifier,
        value: Expr,
        decorators: &[ast::Decorator],
    ) -> Expr {
        let own = || Expr::Name(name.as_str().into(), span(name));
        let is_applied = |decorator: &&ast::Decorator| {
            !last_name(&decorator.expression)
                .is_some_and(|name| METHOD_KIND_DECORATORS.contains(&name))
        };
        let calls: Vec<_> = decorators
            .iter()
            .rev()
            .filter(is_applied)
            .map(|decorator| {
                let result =
                    Expr::call(self.expr(&decorator.expression), vec![own()], span(decorator));
                define(name, Expr::Either(vec![own(), result]))
            })
            .collect();
        if calls.is_empty() {
            define(name, value)
        } else {
            Expr::Block([define(name, value)].into_iter().chain(calls).collect())
        }
    }

    pub(super) fn parameters(&mut self, parameters: &ast::Parameters) -> Vec<(Expr, Option<Expr>)> {
        let lower = |parameter: ast::AnyParameterRef<'_>| {
            let name = Expr::Name(parameter.name().as_str().into(), span(&parameter));
            let target = if parameter.is_variadic() { Expr::Spread(Box::new(name)) } else { name };
            (target, parameter.default().map(|default| self.expr(default)))
        };
        parameters.iter().map(lower).collect()
    }

    pub(super) fn class_definition(&mut self, definition: &ast::StmtClassDef) -> Expr {
        let bases = self.exprs(definition.bases()).into_iter();
        let mut body: Vec<Expr> = bases.map(|base| Expr::Include(Box::new(base))).collect();
        let was_in_class = std::mem::replace(&mut self.is_in_class, true);
        body.push(self.block(&definition.body));
        self.is_in_class = was_in_class;
        let class = Function { name: definition.name.as_str().into(), body, ..Function::default() };
        define(&definition.name, Expr::Class(Rc::new(class)))
    }
}
