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
    /// Lowers the target of a declaration or a parameter.
    pub(super) fn pattern(&mut self, pattern: &BindingPattern<'_>) -> Expr {
        self.nested(|lowerer| match pattern {
            BindingPattern::BindingIdentifier(identifier) => {
                Expr::Name(identifier.name.as_str().into(), span(&**identifier))
            }
            BindingPattern::AssignmentPattern(assignment) => Expr::Either(vec![
                lowerer.pattern(&assignment.left),
                lowerer.expr(&assignment.right),
            ]),
            BindingPattern::ArrayPattern(array) => {
                let items = array
                    .elements
                    .iter()
                    .map(|item| item.as_ref().map_or(Expr::Nothing, |item| lowerer.pattern(item)));
                let mut items: Vec<_> = items.collect();
                if let Some(remaining) = &array.rest {
                    items.push(rest(lowerer.pattern(&remaining.argument)));
                }
                Expr::List(items)
            }
            BindingPattern::ObjectPattern(object) => {
                let mut fields: Vec<_> = object
                    .properties
                    .iter()
                    .map(|property| (lowerer.key(&property.key), lowerer.pattern(&property.value)))
                    .collect();
                if let Some(remaining) = &object.rest {
                    fields.push((Expr::Nothing, lowerer.pattern(&remaining.argument)));
                }
                Expr::Record(fields)
            }
        })
    }

    /// Lowers the target of an assignment.
    pub(super) fn target(&mut self, target: &AssignmentTarget<'_>) -> Expr {
        self.nested(|lowerer| match target {
            AssignmentTarget::ArrayAssignmentTarget(array) => {
                let items = array.elements.iter().map(|item| {
                    item.as_ref().map_or(Expr::Nothing, |item| lowerer.with_default(item))
                });
                let mut items: Vec<_> = items.collect();
                if let Some(remaining) = &array.rest {
                    items.push(rest(lowerer.target(&remaining.target)));
                }
                Expr::List(items)
            }
            AssignmentTarget::ObjectAssignmentTarget(object) => {
                let mut fields: Vec<_> = object
                    .properties
                    .iter()
                    .map(|property| lowerer.field_target(property))
                    .collect();
                if let Some(remaining) = &object.rest {
                    fields.push((Expr::Nothing, lowerer.target(&remaining.target)));
                }
                Expr::Record(fields)
            }
            other => other
                .as_simple_assignment_target()
                .map_or(Expr::Nothing, |simple| lowerer.simple_target(simple)),
        })
    }

    pub(super) fn simple_target(&mut self, target: &ast::SimpleAssignmentTarget<'_>) -> Expr {
        match (target, target.as_member_expression()) {
            (ast::SimpleAssignmentTarget::AssignmentTargetIdentifier(identifier), _) => {
                Expr::Name(identifier.name.as_str().into(), span(&**identifier))
            }
            (_, Some(member)) => self.member(member),
            (typed, None) => self.optional(typed.get_expression()),
        }
    }

    fn field_target(&mut self, property: &AssignmentTargetProperty<'_>) -> (Expr, Expr) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(property) => {
                (self.key(&property.name), self.with_default(&property.binding))
            }
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(property) => {
                let name = property.binding.name.as_str();
                let target = vec![
                    Expr::Name(name.into(), span(&property.binding)),
                    self.optional(property.init.as_ref()),
                ];
                (Expr::text(name), Expr::Either(target))
            }
        }
    }

    fn with_default(&mut self, target: &AssignmentTargetMaybeDefault<'_>) -> Expr {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(target) => {
                Expr::Either(vec![self.target(&target.binding), self.expr(&target.init)])
            }
            other => {
                other.as_assignment_target().map_or(Expr::Nothing, |target| self.target(target))
            }
        }
    }
}
