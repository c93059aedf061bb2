//! Lowers JavaScript's expressions.

use oxc_ast::ast::{
    self, AssignmentOperator, BinaryOperator, Expression, LogicalOperator, MemberExpression,
};

use super::{Lowerer, span};
use crate::syntax::{Binding, Expr, Lowering, XOR};

impl Lowerer {
    pub(super) fn optional(&mut self, it: Option<&Expression<'_>>) -> Expr {
        it.map_or(Expr::Nothing, |it| self.expr(it))
    }

    pub(super) fn expr(&mut self, expr: &Expression<'_>) -> Expr {
        match expr.get_inner_expression() {
            Expression::Identifier(it) if it.name == "undefined" => Expr::Nothing,
            Expression::Identifier(it) => {
                self.uses_arguments |= it.name == "arguments";
                Expr::Name(it.name.as_str().into(), span(&**it))
            }
            Expression::ThisExpression(it) => {
                self.uses_this = true;
                Expr::Name("this".into(), span(&**it))
            }
            Expression::Super(_) => {
                self.uses_this = true;
                Expr::Super
            }
            Expression::StringLiteral(it) => Expr::text(it.value.as_str()),
            Expression::NumericLiteral(it) => {
                Expr::Text(smol_str::format_smolstr!("{}", it.value as i64))
            }
            Expression::BooleanLiteral(_)
            | Expression::NullLiteral(_)
            | Expression::RegExpLiteral(_) => Expr::Nothing,
            other => self.nested(|this| this.compound(other)),
        }
    }

    fn compound(&mut self, expr: &Expression<'_>) -> Expr {
        let at = span(expr);
        match expr {
            Expression::CallExpression(it) => self.call(&it.callee, &it.arguments, at),
            Expression::NewExpression(it) => self.call(&it.callee, &it.arguments, at),
            Expression::ChainExpression(it) => match &it.expression {
                ast::ChainElement::CallExpression(it) => self.call(&it.callee, &it.arguments, at),
                ast::ChainElement::TSNonNullExpression(it) => self.expr(&it.expression),
                other => other.as_member_expression().map_or(Expr::Nothing, |it| self.member(it)),
            },
            Expression::ImportExpression(it) => Expr::call(
                Expr::Name("require".into(), at.clone()),
                vec![self.expr(&it.source)],
                at,
            ),
            Expression::TaggedTemplateExpression(it) => {
                Expr::call(self.expr(&it.tag), vec![self.template(&it.quasi)], at)
            }
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::ArrayExpression(it) => Expr::List(
                it.elements
                    .iter()
                    .map(|item| match item {
                        ast::ArrayExpressionElement::SpreadElement(it) => self.spread(it),
                        other => self.optional(other.as_expression()),
                    })
                    .collect(),
            ),
            Expression::ObjectExpression(it) => Expr::Record(
                it.properties
                    .iter()
                    .filter(|it| !is_switched_off(it))
                    .map(|property| match property {
                        ast::ObjectPropertyKind::ObjectProperty(it) => {
                            (self.key(&it.key), self.property(it))
                        }
                        ast::ObjectPropertyKind::SpreadProperty(it) => {
                            (Expr::Nothing, self.spread(it))
                        }
                    })
                    .collect(),
            ),
            Expression::FunctionExpression(it) => self.function(it),
            Expression::ArrowFunctionExpression(it) => self.arrow(it),
            Expression::ClassExpression(it) => self.class(it),
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::BinaryExpression(it) => self.binary(it),
            Expression::LogicalExpression(it) => self.logical(it),
            Expression::ConditionalExpression(it) => Expr::choice(
                self.expr(&it.test),
                vec![self.expr(&it.consequent), self.expr(&it.alternate)],
            ),
            Expression::SequenceExpression(it) => {
                let mut earlier = Vec::from_iter(it.expressions.iter().map(|it| self.expr(it)));
                let last = earlier.pop().unwrap_or(Expr::Nothing);
                Expr::Either(vec![Expr::Block(earlier), last])
            }
            Expression::AwaitExpression(it) => self.expr(&it.argument),
            Expression::YieldExpression(it) => {
                let value = self.optional(it.argument.as_ref());
                Expr::Yield(Box::new(if it.delegate { value } else { Expr::List(vec![value]) }))
            }
            Expression::UnaryExpression(it) => Expr::Block(vec![self.expr(&it.argument)]),
            // A counter may be any number.
            Expression::UpdateExpression(it) => Expr::assign(
                self.simple_target(&it.argument),
                Expr::unknown(),
                Binding::Nearest,
                at,
            ),
            Expression::JSXElement(it) => self.element(it),
            Expression::JSXFragment(it) => self.children(&it.children),
            other => other.as_member_expression().map_or_else(Expr::unknown, |it| self.member(it)),
        }
    }

    pub(super) fn member(&mut self, it: &MemberExpression<'_>) -> Expr {
        let of = match it.object() {
            // A bundler's way to the environment.
            Expression::ImportMeta(_) => Expr::Name("process".into(), span(it)),
            other => self.expr(other),
        };
        let key = match it {
            MemberExpression::ComputedMemberExpression(it) => self.expr(&it.expression),
            MemberExpression::StaticMemberExpression(it) => Expr::text(it.property.name.as_str()),
            MemberExpression::PrivateFieldExpression(it) => Expr::text(it.field.name.as_str()),
        };
        Expr::member(of, key, span(it))
    }

    pub(super) fn key(&mut self, it: &ast::PropertyKey<'_>) -> Expr {
        match it.name() {
            Some(name) => Expr::text(name),
            None => Expr::Either(vec![self.optional(it.as_expression())]),
        }
    }

    fn spread(&mut self, it: &ast::SpreadElement<'_>) -> Expr {
        Expr::Spread(Box::new(self.expr(&it.argument)))
    }

    fn call(
        &mut self,
        callee: &Expression<'_>,
        arguments: &[ast::Argument<'_>],
        at: soulsieve_text::span::Span,
    ) -> Expr {
        if let Some(module) = imported_by_helper(callee, arguments) {
            let (module, by_default) = (self.expr(module), self.expr(module));
            return Expr::Either(vec![
                module,
                Expr::Record(vec![(Expr::text("default"), by_default)]),
            ]);
        }
        let callee = self.expr(callee);
        let arguments = arguments.iter().map(|argument| match argument {
            ast::Argument::SpreadElement(it) => self.spread(it),
            other => self.optional(other.as_expression()),
        });
        Expr::call(callee, arguments.collect(), at)
    }

    fn template(&mut self, it: &ast::TemplateLiteral<'_>) -> Expr {
        let mut parts = Vec::new();
        for (index, text) in it.quasis.iter().enumerate() {
            parts.push(Expr::text(text.value.cooked.as_ref().unwrap_or(&text.value.raw).as_str()));
            parts.extend(it.expressions.get(index).map(|it| self.expr(it)));
        }
        Expr::Join(parts)
    }

    fn assignment(&mut self, it: &ast::AssignmentExpression<'_>) -> Expr {
        let mut value = self.expr(&it.right);
        if it.operator != AssignmentOperator::Assign {
            let old = self.target(&it.left);
            value = match it.operator {
                AssignmentOperator::Addition => Expr::Join(vec![old, value]),
                operator if operator.is_logical() => Expr::Either(vec![old, value]),
                _ => Expr::Derived(vec![old, value]),
            };
        }
        Expr::assign(self.target(&it.left), value, Binding::Nearest, span(it))
    }

    /// A chain of one operator, kept flat so that a long one does not nest.
    fn binary(&mut self, mut it: &ast::BinaryExpression<'_>) -> Expr {
        let mut later = vec![&it.right];
        while let Expression::BinaryExpression(left) = &it.left
            && left.operator == it.operator
        {
            later.push(&left.right);
            it = left;
        }
        let mut operands = Vec::from_iter(
            [&it.left].into_iter().chain(later.into_iter().rev()).map(|it| self.expr(it)),
        );
        match it.operator {
            BinaryOperator::Addition => Expr::Join(operands),
            BinaryOperator::BitwiseXOR => Expr::method(operands.remove(0), XOR, operands, span(it)),
            operator if operator.is_numeric_or_string_binary_operator() => Expr::Derived(operands),
            _ => Expr::Block(operands),
        }
    }

    fn logical(&mut self, mut it: &ast::LogicalExpression<'_>) -> Expr {
        let mut later = vec![&it.right];
        while let Expression::LogicalExpression(left) = &it.left
            && left.operator == it.operator
        {
            later.push(&left.right);
            it = left;
        }
        let first = self.expr(&it.left);
        let mut later = Vec::from_iter(later.into_iter().rev().map(|it| self.expr(it)));
        if it.operator != LogicalOperator::And {
            return Expr::Either(vec![first, Expr::Attempt(Box::new(Expr::Either(later)))]);
        }
        let last = later.pop().unwrap_or(Expr::Nothing);
        Expr::Either(vec![
            Expr::Block(vec![first]),
            Expr::Attempt(Box::new(Expr::Either(vec![Expr::Block(later), last]))),
        ])
    }

    fn element(&mut self, it: &ast::JSXElement<'_>) -> Expr {
        let attributes = it.opening_element.attributes.iter().map(|attribute| match attribute {
            ast::JSXAttributeItem::SpreadAttribute(it) => self.expr(&it.argument),
            ast::JSXAttributeItem::Attribute(it) => match &it.value {
                Some(ast::JSXAttributeValue::ExpressionContainer(it)) => {
                    self.optional(it.expression.as_expression())
                }
                _ => Expr::Nothing,
            },
        });
        let mut parts = Vec::from_iter(attributes);
        parts.push(self.children(&it.children));
        Expr::Block(parts)
    }

    fn children(&mut self, all: &[ast::JSXChild<'_>]) -> Expr {
        let child = |child: &ast::JSXChild<'_>| match child {
            ast::JSXChild::Element(it) => self.nested(|this| this.element(it)),
            ast::JSXChild::Fragment(it) => self.nested(|this| this.children(&it.children)),
            ast::JSXChild::ExpressionContainer(it) => self.optional(it.expression.as_expression()),
            ast::JSXChild::Spread(it) => self.expr(&it.expression),
            ast::JSXChild::Text(_) => Expr::Nothing,
        };
        Expr::Block(all.iter().map(child).collect())
    }
}

/// Compilers wrap a `require` in one of these, which give the module with itself as its default export.
fn imported_by_helper<'e, 'a>(
    callee: &Expression<'_>,
    arguments: &'e [ast::Argument<'a>],
) -> Option<&'e Expression<'a>> {
    const HELPERS: [&str; 5] = [
        "__importStar",
        "__importDefault",
        "__toESM",
        "_interopRequireDefault",
        "_interopRequireWildcard",
    ];
    let module = arguments.first()?.as_expression()?;
    let is_a_require = matches!(module, Expression::CallExpression(it) if it.is_require_call());
    (is_a_require && HELPERS.iter().any(|helper| callee.is_specific_id(helper))).then_some(module)
}

/// Such an option is as good as absent.
fn is_switched_off(property: &ast::ObjectPropertyKind<'_>) -> bool {
    let value = property.as_property().filter(|it| !it.computed).map(|it| &it.value);
    matches!(value, Some(Expression::BooleanLiteral(it)) if !it.value)
}
