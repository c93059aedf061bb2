//! Lowers JavaScript's functions and classes.

use std::mem::{replace, take};
use std::rc::Rc;

use oxc_ast::ast::{self, ClassElement, Expression};
use smol_str::SmolStr;

use super::{Lowerer, span};
use crate::syntax::{Binding, Expr, Function, Lowering};

impl Lowerer {
    pub(super) fn function(&mut self, it: &ast::Function<'_>) -> Expr {
        self.method(it, it.id.as_ref().map_or("", |id| id.name.as_str()), false)
    }

    pub(super) fn property(&mut self, it: &ast::ObjectProperty<'_>) -> Expr {
        match &it.value {
            Expression::FunctionExpression(function) => {
                let name = it.key.name().unwrap_or_default();
                self.nested(|this| this.method(function, &name, it.kind == ast::PropertyKind::Get))
            }
            other => self.expr(other),
        }
    }

    fn method(&mut self, it: &ast::Function<'_>, name: &str, is_a_getter: bool) -> Expr {
        let outer = (replace(&mut self.uses_this, is_a_getter), take(&mut self.uses_arguments));
        let mut parameters = self.parameters(&it.params);
        let mut body = self.fields_among(&it.params);
        body.extend(it.body.iter().map(|body| self.block(&body.statements)));
        if replace(&mut self.uses_arguments, outer.1) {
            parameters.push((Expr::Spread(Box::new(Expr::Name("arguments".into(), 0..0))), None));
        }
        let receiver = replace(&mut self.uses_this, outer.0).then(|| SmolStr::new_static("this"));
        Expr::Function(Rc::new(Function {
            name: name.into(),
            receiver,
            parameters,
            is_a_getter,
            body,
            ..Function::default()
        }))
    }

    pub(super) fn arrow(&mut self, it: &ast::ArrowFunctionExpression<'_>) -> Expr {
        let parameters = self.parameters(&it.params);
        let body = match &it.body {
            ast::ArrowFunctionBody::FunctionBody(body) => self.block(&body.statements),
            value => Expr::Return(Box::new(self.optional(value.as_expression()))),
        };
        Expr::Function(Rc::new(Function { parameters, body: vec![body], ..Function::default() }))
    }

    fn parameters(&mut self, all: &ast::FormalParameters<'_>) -> Vec<(Expr, Option<Expr>)> {
        let lower = |it: &ast::FormalParameter<'_>| {
            (self.pattern(&it.pattern), it.initializer.as_ref().map(|it| self.expr(it)))
        };
        let mut parameters = Vec::from_iter(all.items.iter().map(lower));
        parameters.extend(
            all.rest
                .iter()
                .map(|it| (Expr::Spread(Box::new(self.pattern(&it.rest.argument))), None)),
        );
        parameters
    }

    /// TypeScript's `constructor(private key)` keeps the argument.
    fn fields_among(&mut self, parameters: &ast::FormalParameters<'_>) -> Vec<Expr> {
        let kept = parameters.items.iter().filter(|it| it.accessibility.is_some() || it.readonly);
        let keep = |name: &ast::BindingIdentifier<'_>| {
            self.uses_this = true;
            let field = Expr::member(
                Expr::Name("this".into(), span(name)),
                Expr::text(name.name.as_str()),
                span(name),
            );
            Expr::assign(
                field,
                Expr::Name(name.name.as_str().into(), span(name)),
                Binding::Local,
                span(name),
            )
        };
        kept.filter_map(|it| it.pattern.get_binding_identifier()).map(keep).collect()
    }

    pub(super) fn class(&mut self, it: &ast::Class<'_>) -> Expr {
        let mut body = Vec::from_iter(
            it.heritage.iter().map(|base| Expr::Include(Box::new(self.expr(&base.expression)))),
        );
        let outer = self.uses_this;
        for element in &it.body.body {
            let name = element.property_key().and_then(ast::PropertyKey::name).unwrap_or_default();
            let value = self.nested(|this| match element {
                ClassElement::MethodDefinition(it) => {
                    this.method(&it.value, &name, it.kind == ast::MethodDefinitionKind::Get)
                }
                ClassElement::PropertyDefinition(it) => this.field(it.value.as_ref()),
                ClassElement::AccessorProperty(it) => this.field(it.value.as_ref()),
                ClassElement::StaticBlock(it) => this.block(&it.body),
                ClassElement::TSIndexSignature(_) => Expr::Nothing,
            });
            body.push(Expr::assign(
                Expr::Name(name.into(), span(element)),
                value,
                Binding::Local,
                span(element),
            ));
        }
        self.uses_this = outer;
        Expr::Class(Rc::new(Function { body, ..Function::default() }))
    }

    /// An arrow function in a field is a method.
    fn field(&mut self, value: Option<&Expression<'_>>) -> Expr {
        let mut value = self.optional(value);
        if let Expr::Function(function) = &mut value
            && let Some(function) = Rc::get_mut(function)
        {
            function.receiver = Some(SmolStr::new_static("this"));
        }
        value
    }
}
