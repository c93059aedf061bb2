//! Lowers Python's expressions.

use std::rc::Rc;

use ruff_python_ast::{self as ast, Operator};
use soulsieve_text::span::Span;

use super::{Lowerer, last_name, span};
use crate::syntax::{Call, Expr, ForEach, Function, Loop, Lowering, XOR};

impl Lowerer {
    pub(super) fn optional(&mut self, expr: Option<&ast::Expr>) -> Expr {
        expr.map_or(Expr::Nothing, |expr| self.expr(expr))
    }

    pub(super) fn exprs<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a ast::Expr>,
    ) -> Vec<Expr> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Expr {
        match expr {
            ast::Expr::Name(name) => Expr::Name(name.id.as_str().into(), span(expr)),
            ast::Expr::StringLiteral(literal) => Expr::text(literal.value.to_str()),
            ast::Expr::BytesLiteral(literal) => {
                Expr::text(literal.value.bytes().map(char::from).collect::<String>())
            }
            ast::Expr::NumberLiteral(ast::ExprNumberLiteral {
                value: ast::Number::Int(number),
                ..
            }) => Expr::Text(smol_str::format_smolstr!("{number}")),
            _ => self.nested(|lowerer| lowerer.compound(expr)),
        }
    }

    fn compound(&mut self, expr: &ast::Expr) -> Expr {
        use ast::Expr as Py;
        let at = span(expr);
        match expr {
            Py::Attribute(attribute) => {
                Expr::member(self.expr(&attribute.value), Expr::text(attribute.attr.as_str()), at)
            }
            Py::Subscript(subscript) => self.subscript(subscript),
            Py::Call(call) => self.call(call),
            Py::FString(string) => self.formatted_string(string),
            Py::BinOp(operation) => {
                self.operation(&operation.left, operation.op, &operation.right, at)
            }
            Py::BoolOp(operation) => Expr::Either(self.exprs(&operation.values)),
            Py::If(conditional) => Expr::choice(
                self.expr(&conditional.test),
                vec![self.expr(&conditional.body), self.expr(&conditional.orelse)],
            ),
            Py::List(ast::ExprList { elts, .. })
            | Py::Tuple(ast::ExprTuple { elts, .. })
            | Py::Set(ast::ExprSet { elts, .. }) => Expr::List(self.exprs(elts)),
            Py::Dict(dict) => {
                let field = |item: &ast::DictItem| match &item.key {
                    Some(key) => (self.expr(key), self.expr(&item.value)),
                    None => (Expr::Nothing, Expr::Spread(Box::new(self.expr(&item.value)))),
                };
                Expr::Record(dict.items.iter().map(field).collect())
            }
            Py::ListComp(ast::ExprListComp { elt, generators, .. })
            | Py::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Py::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                let item = self.expr(elt);
                self.comprehension(item, generators)
            }
            Py::DictComp(dict) => {
                let pair =
                    Expr::List(vec![self.optional(dict.key.as_deref()), self.expr(&dict.value)]);
                let pairs = self.comprehension(pair, &dict.generators);
                Expr::Record(vec![(Expr::Nothing, Expr::Spread(Box::new(pairs)))])
            }
            Py::Lambda(lambda) => self.lambda(lambda),
            Py::Named(named) => {
                let value = self.expr(&named.value);
                self.assign(&named.target, value, at)
            }
            Py::Starred(starred) => Expr::Spread(Box::new(self.expr(&starred.value))),
            Py::Await(awaited) => self.expr(&awaited.value),
            Py::Yield(yielded) => {
                Expr::Yield(Box::new(Expr::List(vec![self.optional(yielded.value.as_deref())])))
            }
            Py::YieldFrom(yielded) => Expr::Yield(Box::new(self.expr(&yielded.value))),
            Py::UnaryOp(unary) => Expr::Block(vec![self.expr(&unary.operand)]),
            Py::Compare(comparison) => Expr::Block(
                self.exprs([&*comparison.left].into_iter().chain(&comparison.comparators)),
            ),

            _ => Expr::Nothing,
        }
    }

    fn lambda(&mut self, lambda: &ast::ExprLambda) -> Expr {
        let declared = lambda.parameters.as_ref();
        let parameters = declared.map(|declared| self.parameters(declared)).unwrap_or_default();
        let body = vec![Expr::Return(Box::new(self.expr(&lambda.body)))];
        let takes_keywords = declared.is_some_and(|declared| declared.kwarg.is_some());
        Expr::Function(Rc::new(Function {
            parameters,
            takes_keywords,
            body,
            ..Function::default()
        }))
    }

    fn call(&mut self, call: &ast::ExprCall) -> Expr {
        if last_name(&call.func) == Some("super") {
            return Expr::Super;
        }
        let callee = self.expr(&call.func);
        let mut arguments: Vec<_> =
            call.arguments.args.iter().map(|argument| (None, self.expr(argument))).collect();
        // An option that is set to `False` is treated as absent.
        let is_off = |value: &ast::Expr| {
            value.as_boolean_literal_expr().is_some_and(|literal| !literal.value)
        };
        for keyword in call.arguments.keywords.iter().filter(|keyword| !is_off(&keyword.value)) {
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
            ast::Expr::Slice(slice) => self.slice(of, slice, span(subscript)),
            key => Expr::member(of, self.expr(key), span(subscript)),
        }
    }

    fn slice(&mut self, of: Expr, slice: &ast::ExprSlice, at: Span) -> Expr {
        let bounds = [&slice.lower, &slice.upper, &slice.step].into_iter().flatten();
        let bounds = self.exprs(bounds.map(|bound| &**bound));
        let skipped = match (&slice.lower, bounds.first()) {
            (Some(_), Some(Expr::Text(number))) => number.parse().unwrap_or(0),
            _ => 0,
        };
        // `line[len(prefix):]` takes only a part of a text, such as a setting's value from its
        // line.
        let follows_a_prefix =
            slice.upper.is_none() && slice.lower.as_ref().is_some_and(|lower| lower.is_call_expr());
        let mut rest = Expr::Tail(Box::new(of), skipped);
        if follows_a_prefix {
            rest = Expr::method(rest, "removeprefix", Vec::new(), at);
        }
        Expr::Either(vec![Expr::Block(bounds), rest])
    }

    pub(super) fn operation(
        &mut self,
        left: &ast::Expr,
        operator: Operator,
        right: &ast::Expr,
        at: Span,
    ) -> Expr {
        let left = self.expr(left);
        let right = self.expr(right);
        match (operator, right) {
            (Operator::Add, right) => Expr::concat(left, right),
            // Dividing paths joins them.
            (Operator::Div, right) => Expr::concat(Expr::concat(left, Expr::text("/")), right),
            (Operator::Mod, Expr::List(values)) => Expr::method(left, "format", values, at),
            (Operator::Mod, value) => Expr::method(left, "format", vec![value], at),
            (Operator::BitXor, right) => Expr::method(left, XOR, vec![right], at),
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
        Expr::Concat(parts)
    }

    fn comprehension(&mut self, item: Expr, generators: &[ast::Comprehension]) -> Expr {
        let Some((first, inner)) = generators.split_first() else { return item };
        let value = self.nested(|lowerer| lowerer.comprehension(item, inner));
        let value = match &first.ifs[..] {
            [] => value,
            tests => Expr::Either(vec![Expr::Block(self.exprs(tests)), value]),
        };
        let body = if inner.is_empty() { value } else { Expr::Spread(Box::new(value)) };
        let head = ForEach {
            target: self.expr(&first.target),
            items: self.items_of(&first.target, &first.iter, first.ifs.first()),
            span: span(first),
        };
        Expr::Loop(Box::new(Loop { head: Some(head), body, collects: true }))
    }
}
