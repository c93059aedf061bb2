//! Lowers what JavaScript assigns to.

use oxc_ast::ast::{
    self, AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty, BindingPattern,
};

use super::{Lowerer, span};
use crate::syntax::{Expr, Lowering};

fn rest(target: Expr) -> Expr {
    Expr::Spread(Box::new(target))
}

impl Lowerer {
    /// In a declaration or a parameter.
    pub(super) fn pattern(&mut self, pattern: &BindingPattern<'_>) -> Expr {
        self.nested(|this| match pattern {
            BindingPattern::BindingIdentifier(it) => {
                Expr::Name(it.name.as_str().into(), span(&**it))
            }
            BindingPattern::AssignmentPattern(it) => {
                Expr::Either(vec![this.pattern(&it.left), this.expr(&it.right)])
            }
            BindingPattern::ArrayPattern(it) => {
                let items = it
                    .elements
                    .iter()
                    .map(|it| it.as_ref().map_or(Expr::Nothing, |it| this.pattern(it)));
                let mut items = Vec::from_iter(items);
                items.extend(it.rest.iter().map(|it| rest(this.pattern(&it.argument))));
                Expr::List(items)
            }
            BindingPattern::ObjectPattern(it) => {
                let mut fields = Vec::from_iter(
                    it.properties.iter().map(|it| (this.key(&it.key), this.pattern(&it.value))),
                );
                fields.extend(it.rest.iter().map(|it| (Expr::Nothing, this.pattern(&it.argument))));
                Expr::Record(fields)
            }
        })
    }

    /// In an assignment.
    pub(super) fn target(&mut self, target: &AssignmentTarget<'_>) -> Expr {
        self.nested(|this| match target {
            AssignmentTarget::ArrayAssignmentTarget(it) => {
                let items = it
                    .elements
                    .iter()
                    .map(|it| it.as_ref().map_or(Expr::Nothing, |it| this.with_default(it)));
                let mut items = Vec::from_iter(items);
                items.extend(it.rest.iter().map(|it| rest(this.target(&it.target))));
                Expr::List(items)
            }
            AssignmentTarget::ObjectAssignmentTarget(it) => {
                let mut fields =
                    Vec::from_iter(it.properties.iter().map(|it| this.field_target(it)));
                fields.extend(it.rest.iter().map(|it| (Expr::Nothing, this.target(&it.target))));
                Expr::Record(fields)
            }
            other => other
                .as_simple_assignment_target()
                .map_or(Expr::Nothing, |it| this.simple_target(it)),
        })
    }

    pub(super) fn simple_target(&mut self, target: &ast::SimpleAssignmentTarget<'_>) -> Expr {
        match (target, target.as_member_expression()) {
            (ast::SimpleAssignmentTarget::AssignmentTargetIdentifier(it), _) => {
                Expr::Name(it.name.as_str().into(), span(&**it))
            }
            (_, Some(member)) => self.member(member),
            (typed, None) => self.optional(typed.get_expression()),
        }
    }

    fn field_target(&mut self, property: &AssignmentTargetProperty<'_>) -> (Expr, Expr) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                (self.key(&it.name), self.with_default(&it.binding))
            }
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let name = it.binding.name.as_str();
                let target = vec![
                    Expr::Name(name.into(), span(&it.binding)),
                    self.optional(it.init.as_ref()),
                ];
                (Expr::text(name), Expr::Either(target))
            }
        }
    }

    fn with_default(&mut self, target: &AssignmentTargetMaybeDefault<'_>) -> Expr {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                Expr::Either(vec![self.target(&it.binding), self.expr(&it.init)])
            }
            other => other.as_assignment_target().map_or(Expr::Nothing, |it| self.target(it)),
        }
    }
}
