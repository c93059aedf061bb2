//! Lowers JavaScript's expressions.

use oxc_ast::ast::{
    self, AssignmentOperator, BinaryOperator, Expression, LogicalOperator, MemberExpression,
};

use super::{Lowerer, span};
use crate::syntax::{Binding, Expr, Lowering, XOR};

impl Lowerer {
    pub(super) fn optional(&mut self, expr: Option<&Expression<'_>>) -> Expr {
        expr.map_or(Expr::Nothing, |expr| self.expr(expr))
    }

    pub(super) fn expr(&mut self, expr: &Expression<'_>) -> Expr {
        match expr.get_inner_expression() {
            Expression::Identifier(identifier) if identifier.name == "undefined" => Expr::Nothing,
            Expression::Identifier(identifier) => {
                self.uses_arguments |= identifier.name == "arguments";
                Expr::Name(identifier.name.as_str().into(), span(&**identifier))
            }
            Expression::ThisExpression(keyword) => {
                self.uses_this = true;
                Expr::Name("this".into(), span(&**keyword))
            }
            Expression::Super(_) => {
                self.uses_this = true;
                Expr::Super
            }
            Expression::StringLiteral(literal) => Expr::text(literal.value.as_str()),
            Expression::NumericLiteral(literal) => {
                Expr::Text(smol_str::format_smolstr!("{}", literal.value as i64))
            }
            Expression::BooleanLiteral(_)
            | Expression::NullLiteral(_)
            | Expression::RegExpLiteral(_) => Expr::Nothing,
            other => self.nested(|lowerer| lowerer.compound(other)),
        }
    }

    fn compound(&mut self, expr: &Expression<'_>) -> Expr {
        let at = span(expr);
        match expr {
            Expression::CallExpression(call) => self.call(&call.callee, &call.arguments, at),
            Expression::NewExpression(call) => self.call(&call.callee, &call.arguments, at),
            Expression::ChainExpression(chain) => match &chain.expression {
                ast::ChainElement::CallExpression(call) => {
                    self.call(&call.callee, &call.arguments, at)
                }
                ast::ChainElement::TSNonNullExpression(non_null) => self.expr(&non_null.expression),
                other => {
                    other.as_member_expression().map_or(Expr::Nothing, |member| self.member(member))
                }
            },
            Expression::ImportExpression(import) => Expr::call(
                Expr::Name("require".into(), at.clone()),
                vec![self.expr(&import.source)],
                at,
            ),
            Expression::TaggedTemplateExpression(template) => {
                Expr::call(self.expr(&template.tag), vec![self.template(&template.quasi)], at)
            }
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::ArrayExpression(array) => self.array(array),
            Expression::ObjectExpression(object) => self.object(object),
            Expression::FunctionExpression(function) => self.function(function),
            Expression::ArrowFunctionExpression(function) => self.arrow(function),
            Expression::ClassExpression(class) => self.class(class),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::BinaryExpression(operation) => self.binary(operation),
            Expression::LogicalExpression(operation) => self.logical(operation),
            Expression::ConditionalExpression(conditional) => Expr::choice(
                self.expr(&conditional.test),
                vec![self.expr(&conditional.consequent), self.expr(&conditional.alternate)],
            ),
            Expression::SequenceExpression(sequence) => {
                let mut earlier: Vec<_> =
                    sequence.expressions.iter().map(|part| self.expr(part)).collect();
                let last = earlier.pop().unwrap_or(Expr::Nothing);
                Expr::Either(vec![Expr::Block(earlier), last])
            }
            Expression::AwaitExpression(awaited) => self.expr(&awaited.argument),
            Expression::YieldExpression(yielded) => {
                let value = self.optional(yielded.argument.as_ref());
                Expr::Yield(Box::new(if yielded.delegate {
                    value
                } else {
                    Expr::List(vec![value])
                }))
            }
            Expression::UnaryExpression(unary) => Expr::Block(vec![self.expr(&unary.argument)]),
            // A counter may be any number.
            Expression::UpdateExpression(update) => Expr::assign(
                self.simple_target(&update.argument),
                Expr::unknown(),
                Binding::Nearest,
                at,
            ),
            Expression::JSXElement(element) => self.element(element),
            Expression::JSXFragment(fragment) => self.children(&fragment.children),
            other => other
                .as_member_expression()
                .map_or_else(Expr::unknown, |member| self.member(member)),
        }
    }

    fn array(&mut self, array: &ast::ArrayExpression<'_>) -> Expr {
        let items = array.elements.iter().map(|item| match item {
            ast::ArrayExpressionElement::SpreadElement(spread) => self.spread(spread),
            other => self.optional(other.as_expression()),
        });
        Expr::List(items.collect())
    }

    fn object(&mut self, object: &ast::ObjectExpression<'_>) -> Expr {
        let properties = object.properties.iter().filter(|property| !is_switched_off(property));
        let fields = properties.map(|property| match property {
            ast::ObjectPropertyKind::ObjectProperty(property) => {
                (self.key(&property.key), self.property(property))
            }
            ast::ObjectPropertyKind::SpreadProperty(spread) => (Expr::Nothing, self.spread(spread)),
        });
        Expr::Record(fields.collect())
    }

    pub(super) fn member(&mut self, member: &MemberExpression<'_>) -> Expr {
        let of = match member.object() {
            // `import.meta` is how a bundler exposes the environment.
            Expression::ImportMeta(_) => Expr::Name("process".into(), span(member)),
            other => self.expr(other),
        };
        let key = match member {
            MemberExpression::ComputedMemberExpression(member) => self.expr(&member.expression),
            MemberExpression::StaticMemberExpression(member) => {
                Expr::text(member.property.name.as_str())
            }
            MemberExpression::PrivateFieldExpression(member) => {
                Expr::text(member.field.name.as_str())
            }
        };
        Expr::member(of, key, span(member))
    }

    pub(super) fn key(&mut self, key: &ast::PropertyKey<'_>) -> Expr {
        match key.name() {
            Some(name) => Expr::text(name),
            None => Expr::Either(vec![self.optional(key.as_expression())]),
        }
    }

    fn spread(&mut self, spread: &ast::SpreadElement<'_>) -> Expr {
        Expr::Spread(Box::new(self.expr(&spread.argument)))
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
            ast::Argument::SpreadElement(spread) => self.spread(spread),
            other => self.optional(other.as_expression()),
        });
        Expr::call(callee, arguments.collect(), at)
    }

    fn template(&mut self, template: &ast::TemplateLiteral<'_>) -> Expr {
        let mut parts = Vec::new();
        for (index, text) in template.quasis.iter().enumerate() {
            parts.push(Expr::text(text.value.cooked.as_ref().unwrap_or(&text.value.raw).as_str()));
            if let Some(expr) = template.expressions.get(index) {
                parts.push(self.expr(expr));
            }
        }
        Expr::Concat(parts)
    }

    fn assignment(&mut self, assignment: &ast::AssignmentExpression<'_>) -> Expr {
        let mut value = self.expr(&assignment.right);
        if assignment.operator != AssignmentOperator::Assign {
            let old = self.target(&assignment.left);
            value = match assignment.operator {
                AssignmentOperator::Addition => Expr::Concat(vec![old, value]),
                operator if operator.is_logical() => Expr::Either(vec![old, value]),
                _ => Expr::Derived(vec![old, value]),
            };
        }
        Expr::assign(self.target(&assignment.left), value, Binding::Nearest, span(assignment))
    }

    /// Lowers a chain of one operator, and keeps it flat so that a long chain does not nest.
    fn binary(&mut self, mut operation: &ast::BinaryExpression<'_>) -> Expr {
        let mut later = vec![&operation.right];
        while let Expression::BinaryExpression(left) = &operation.left
            && left.operator == operation.operator
        {
            later.push(&left.right);
            operation = left;
        }
        let operands = [&operation.left].into_iter().chain(later.into_iter().rev());
        let mut operands: Vec<_> = operands.map(|operand| self.expr(operand)).collect();
        match operation.operator {
            BinaryOperator::Addition => Expr::Concat(operands),
            BinaryOperator::BitwiseXOR => {
                Expr::method(operands.remove(0), XOR, operands, span(operation))
            }
            operator if operator.is_numeric_or_string_binary_operator() => Expr::Derived(operands),
            _ => Expr::Block(operands),
        }
    }

    fn logical(&mut self, mut operation: &ast::LogicalExpression<'_>) -> Expr {
        let mut later = vec![&operation.right];
        while let Expression::LogicalExpression(left) = &operation.left
            && left.operator == operation.operator
        {
            later.push(&left.right);
            operation = left;
        }
        let first = self.expr(&operation.left);
        let mut later: Vec<_> = later.into_iter().rev().map(|operand| self.expr(operand)).collect();
        if operation.operator != LogicalOperator::And {
            return Expr::Either(vec![first, Expr::Try(Box::new(Expr::Either(later)))]);
        }
        let last = later.pop().unwrap_or(Expr::Nothing);
        Expr::Either(vec![
            Expr::Block(vec![first]),
            Expr::Try(Box::new(Expr::Either(vec![Expr::Block(later), last]))),
        ])
    }

    fn element(&mut self, element: &ast::JSXElement<'_>) -> Expr {
        let attributes =
            element.opening_element.attributes.iter().map(|attribute| match attribute {
                ast::JSXAttributeItem::SpreadAttribute(spread) => self.expr(&spread.argument),
                ast::JSXAttributeItem::Attribute(attribute) => match &attribute.value {
                    Some(ast::JSXAttributeValue::ExpressionContainer(container)) => {
                        self.optional(container.expression.as_expression())
                    }
                    _ => Expr::Nothing,
                },
            });
        let mut parts: Vec<_> = attributes.collect();
        parts.push(self.children(&element.children));
        Expr::Block(parts)
    }

    fn children(&mut self, children: &[ast::JSXChild<'_>]) -> Expr {
        let child = |child: &ast::JSXChild<'_>| match child {
            ast::JSXChild::Element(element) => self.nested(|lowerer| lowerer.element(element)),
            ast::JSXChild::Fragment(fragment) => {
                self.nested(|lowerer| lowerer.children(&fragment.children))
            }
            ast::JSXChild::ExpressionContainer(container) => {
                self.optional(container.expression.as_expression())
            }
            ast::JSXChild::Spread(spread) => self.expr(&spread.expression),
            ast::JSXChild::Text(_) => Expr::Nothing,
        };
        Expr::Block(children.iter().map(child).collect())
    }
}

/// The `require` call that a compiler's helper wraps. Such a helper returns the module, with the
/// module itself as its default export.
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
    let is_a_require = matches!(module, Expression::CallExpression(call) if call.is_require_call());
    (is_a_require && HELPERS.iter().any(|helper| callee.is_specific_id(helper))).then_some(module)
}

/// Whether the property is set to `false`. Such an option is treated as absent.
fn is_switched_off(property: &ast::ObjectPropertyKind<'_>) -> bool {
    let value = property
        .as_property()
        .filter(|property| !property.computed)
        .map(|property| &property.value);
    matches!(value, Some(Expression::BooleanLiteral(literal)) if !literal.value)
}
