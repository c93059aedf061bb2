//! Lowers JavaScript's functions and classes.

use std::mem::{replace, take};
use std::rc::Rc;

use oxc_ast::ast::{self, ClassElement, Expression};
use smol_str::SmolStr;

use super::{Lowerer, span};
use crate::syntax::{Binding, Expr, Function, Lowering};

impl Lowerer {
    pub(super) fn function(&mut self, function: &ast::Function<'_>) -> Expr {
        self.method(function, function.id.as_ref().map_or("", |id| id.name.as_str()), false)
    }

    pub(super) fn property(&mut self, property: &ast::ObjectProperty<'_>) -> Expr {
        match &property.value {
            Expression::FunctionExpression(function) => {
                let name = property.key.name().unwrap_or_default();
                self.nested(|lowerer| {
                    lowerer.method(function, &name, property.kind == ast::PropertyKind::Get)
                })
            }
            other => self.expr(other),
        }
    }

    fn method(&mut self, function: &ast::Function<'_>, name: &str, is_a_getter: bool) -> Expr {
        let outer_uses_this = replace(&mut self.uses_this, is_a_getter);
        let outer_uses_arguments = take(&mut self.uses_arguments);
        let mut parameters = self.parameters(&function.params);
        let mut body = self.parameter_properties(&function.params);
        if let Some(block) = &function.body {
            body.push(self.block(&block.statements));
        }
        if replace(&mut self.uses_arguments, outer_uses_arguments) {
            parameters.push((Expr::Spread(Box::new(Expr::Name("arguments".into(), 0..0))), None));
        }
        let uses_this = replace(&mut self.uses_this, outer_uses_this);
        let receiver = uses_this.then(|| SmolStr::new_static("this"));
        Expr::Function(Rc::new(Function {
            name: name.into(),
            receiver,
            parameters,
            is_a_getter,
            body,
            ..Function::default()
        }))
    }

    pub(super) fn arrow(&mut self, arrow: &ast::ArrowFunctionExpression<'_>) -> Expr {
        let parameters = self.parameters(&arrow.params);
        let body = match &arrow.body {
            ast::ArrowFunctionBody::FunctionBody(body) => self.block(&body.statements),
            value => Expr::Return(Box::new(self.optional(value.as_expression()))),
        };
        Expr::Function(Rc::new(Function { parameters, body: vec![body], ..Function::default() }))
    }

    fn parameters(&mut self, declared: &ast::FormalParameters<'_>) -> Vec<(Expr, Option<Expr>)> {
        let lower = |parameter: &ast::FormalParameter<'_>| {
            let target = self.pattern(&parameter.pattern);
            (target, parameter.initializer.as_ref().map(|default| self.expr(default)))
        };
        let mut parameters: Vec<_> = declared.items.iter().map(lower).collect();
        if let Some(rest) = &declared.rest {
            parameters.push((Expr::Spread(Box::new(self.pattern(&rest.rest.argument))), None));
        }
        parameters
    }

    /// The assignments by which TypeScript's `constructor(private key)` stores its arguments in
    /// fields.
    fn parameter_properties(&mut self, parameters: &ast::FormalParameters<'_>) -> Vec<Expr> {
        let kept = parameters
            .items
            .iter()
            .filter(|parameter| parameter.accessibility.is_some() || parameter.readonly);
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
        kept.filter_map(|parameter| parameter.pattern.get_binding_identifier()).map(keep).collect()
    }

    pub(super) fn class(&mut self, class: &ast::Class<'_>) -> Expr {
        let mut body: Vec<_> = class
            .heritage
            .iter()
            .map(|base| Expr::Include(Box::new(self.expr(&base.expression))))
            .collect();
        let outer = self.uses_this;
        for element in &class.body.body {
            let name = element.property_key().and_then(ast::PropertyKey::name).unwrap_or_default();
            let value = self.nested(|lowerer| match element {
                ClassElement::MethodDefinition(method) => lowerer.method(
                    &method.value,
                    &name,
                    method.kind == ast::MethodDefinitionKind::Get,
                ),
                ClassElement::PropertyDefinition(property) => {
                    lowerer.field(property.value.as_ref())
                }
                ClassElement::AccessorProperty(property) => lowerer.field(property.value.as_ref()),
                ClassElement::StaticBlock(block) => lowerer.block(&block.body),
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

    /// Lowers the value of a class's field. An arrow function there is a method.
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
