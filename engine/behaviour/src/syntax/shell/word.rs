//! Lowers the shell's words, and the expansions in them.

use shuck_ast::{
    self as ast, ArithmeticExpr, BourneParameterExpansion as Bourne, ConditionalExpr,
    HeredocBodyPart, ParameterOp, WordPart,
};
use soulsieve_text::span::Span;

use super::{Lowerer, span};
use crate::syntax::{ARGUMENTS, Binding, Expr, Lowering};

impl Lowerer<'_> {
    /// Lowers a word of a command or an array, where it may expand to several words.
    pub(super) fn arguments(&mut self, written: &ast::Word) -> Vec<Expr> {
        let word = self.word(written);
        let is_a_list = |braces: &ast::BraceSyntax| {
            braces.kind == ast::BraceSyntaxKind::Expansion(ast::BraceExpansionKind::CommaList)
                && braces.quote_context == ast::BraceQuoteContext::Unquoted
        };
        match (&written.parts[..], &word) {
            ([only], _)
                if matches!(
                    only.kind,
                    WordPart::Variable(_)
                        | WordPart::Parameter(_)
                        | WordPart::CommandSubstitution { .. }
                ) =>
            {
                vec![Expr::Words(Box::new(word))]
            }
            // As in `~/.{ssh,aws}`.
            (_, Expr::Text(text)) if written.brace_syntax.iter().any(is_a_list) => {
                let (start, rest) = text.split_once('{').unwrap_or((text, ""));
                let (choices, end) = rest.split_once('}').unwrap_or((rest, ""));
                if choices.matches(',').count() * text.len() > MOST_EXPANDED_BYTES {
                    self.depth.was_exceeded = true;
                    return vec![word];
                }
                choices
                    .split(',')
                    .map(|choice| Expr::text(format!("{start}{choice}{end}")))
                    .collect()
            }
            _ => vec![word],
        }
    }

    pub(super) fn word(&mut self, word: &ast::Word) -> Expr {
        self.parts(&word.parts, false)
    }

    fn parts(&mut self, parts: &[ast::WordPartNode], is_quoted: bool) -> Expr {
        self.depth.nodes += parts.len();
        match parts {
            [only] => self.part(only, is_quoted),
            several => joined(several.iter().map(|part| self.part(part, is_quoted))),
        }
    }

    fn part(&mut self, part: &ast::WordPartNode, is_quoted: bool) -> Expr {
        let at = span(part.span);
        match &part.kind {
            WordPart::Literal(text) => literal(text, self.code, part.span, is_quoted),
            WordPart::ZshQualifiedGlob(_) => Expr::text(part.span.slice(self.code)),
            WordPart::SingleQuoted { value, dollar } => {
                let text = value.slice(self.code);
                if *dollar
                    && value.is_source_backed()
                    && let Some(decoded) = soulsieve_text::unescape(text)
                {
                    Expr::text(decoded.text)
                } else {
                    Expr::text(text)
                }
            }
            WordPart::DoubleQuoted { parts, .. } => self.parts(parts, true),
            WordPart::Variable(name) => variable(name.as_str(), at),
            WordPart::CommandSubstitution { body, .. } => self.output_of(body),
            WordPart::ProcessSubstitution { body, .. } => {
                Expr::Stream(Box::new(self.statements(body)))
            }
            WordPart::ArithmeticExpansion { expression_word_ast, .. } => {
                self.number_from(expression_word_ast)
            }
            WordPart::Parameter(parameter) => self.parameter(parameter),
            WordPart::ParameterExpansion { reference, operator, operand_word_ast, .. } => {
                self.operation(reference, operator, operand_word_ast.as_deref())
            }
            WordPart::ArrayAccess(reference) | WordPart::Transformation { reference, .. } => {
                self.reference(reference)
            }
            WordPart::Substring { reference, .. } | WordPart::ArraySlice { reference, .. } => {
                Expr::Tail(Box::new(self.reference(reference)), 0)
            }
            WordPart::IndirectExpansion { reference, .. } => self.indirect(reference),
            WordPart::Length(_)
            | WordPart::ArrayLength(_)
            | WordPart::ArrayIndices(_)
            | WordPart::PrefixMatch { .. } => Expr::unknown(),
        }
    }

    fn output_of(&mut self, body: &ast::StmtSeq) -> Expr {
        match self.statements(body) {
            // A redirection without a command, as in `$(<file)`, reads the file.
            Expr::Redirected(command, redirects) if matches!(*command, Expr::Nothing) => {
                let cat = Expr::Command(vec![Expr::text("cat")], span(body.span));
                Expr::Redirected(Box::new(cat), redirects)
            }
            other => other,
        }
    }

    fn number_from(&mut self, word: &ast::Word) -> Expr {
        Expr::Derived(vec![Expr::Block(vec![self.nested(|lowerer| lowerer.word(word))])])
    }

    fn parameter(&mut self, expansion: &ast::ParameterExpansion) -> Expr {
        let ast::ParameterExpansionSyntax::Bourne(syntax) = &expansion.syntax else {
            let name = expansion.raw_body.slice(self.code).rsplit(')').next().unwrap_or_default();
            return variable(
                name.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default(),
                span(expansion.span),
            );
        };
        match syntax {
            Bourne::Access { reference } | Bourne::Transformation { reference, .. } => {
                self.reference(reference)
            }
            Bourne::Operation { reference, operator, operand_word_ast, .. } => {
                self.operation(reference, operator, operand_word_ast.as_deref())
            }
            Bourne::Slice { reference, offset, offset_word_ast, .. } => {
                // The arguments are counted from 1.
                let first: usize = offset.slice(self.code).trim().parse().unwrap_or(0);
                let skipped =
                    first.saturating_sub(usize::from(reference.name.as_str() == ARGUMENTS));
                let bound = Expr::Block(vec![self.number_from(offset_word_ast)]);
                Expr::Either(vec![bound, Expr::Tail(Box::new(self.reference(reference)), skipped)])
            }
            Bourne::Indirect { reference, .. } => self.indirect(reference),
            Bourne::Length { .. } | Bourne::Indices { .. } | Bourne::PrefixMatch { .. } => {
                Expr::unknown()
            }
        }
    }

    fn reference(&mut self, reference: &ast::VarRef) -> Expr {
        let value = variable(reference.name.as_str(), span(reference.span));
        match &reference.subscript {
            Some(subscript) if subscript.kind == ast::SubscriptKind::Ordinary => {
                let index = subscript.word_ast.iter().map(|word| self.number_from(word));
                Expr::Either(vec![Expr::Block(index.collect()), Expr::Element(Box::new(value))])
            }
            _ => value,
        }
    }

    /// `${!name}` is taken as `printenv "$name"`.
    fn indirect(&mut self, reference: &ast::VarRef) -> Expr {
        Expr::Command(
            vec![Expr::text("<variable>"), self.reference(reference)],
            span(reference.span),
        )
    }

    fn operation(
        &mut self,
        reference: &ast::VarRef,
        operator: &ParameterOp,
        operand: Option<&ast::Word>,
    ) -> Expr {
        let value = self.reference(reference);
        let operand =
            operand.map_or(Expr::Nothing, |word| self.nested(|lowerer| lowerer.word(word)));
        match operator {
            // An empty default only keeps `set -u` quiet.
            _ if matches!(&operand, Expr::Text(text) if text.is_empty()) => value,
            ParameterOp::UseDefault => Expr::Either(vec![value, operand]),
            ParameterOp::AssignDefault => {
                let at = span(reference.span);
                let target = Expr::Name(reference.name.as_str().into(), at.clone());
                Expr::assign(target, Expr::Either(vec![value, operand]), Binding::Nearest, at)
            }
            ParameterOp::UseReplacement => Expr::Either(vec![Expr::Block(vec![value]), operand]),
            ParameterOp::ReplaceFirst { pattern, replacement_word_ast, .. }
            | ParameterOp::ReplaceAll { pattern, replacement_word_ast, .. } => {
                let arguments = vec![
                    self.pattern(pattern),
                    self.nested(|lowerer| lowerer.word(replacement_word_ast)),
                ];
                Expr::method(value, "replace", arguments, span(reference.span))
            }
            _ => Expr::Either(vec![value, Expr::Block(vec![operand])]),
        }
    }

    pub(super) fn heredoc(&mut self, body: &ast::HeredocBody) -> Expr {
        self.depth.nodes += body.parts.len();
        joined(body.parts.iter().map(|part| match &part.kind {
            HeredocBodyPart::Literal(text) if body.mode == ast::HeredocBodyMode::Literal => {
                Expr::text(text.as_str(self.code, part.span))
            }
            HeredocBodyPart::Literal(text) => literal(text, self.code, part.span, true),
            HeredocBodyPart::Variable(name) => variable(name.as_str(), span(part.span)),
            HeredocBodyPart::CommandSubstitution { body, .. } => self.output_of(body),
            HeredocBodyPart::ArithmeticExpansion { expression_word_ast, .. } => {
                self.number_from(expression_word_ast)
            }
            HeredocBodyPart::Parameter(parameter) => self.parameter(parameter),
        }))
    }

    /// Lowers a pattern to its text, with an unknown part for each wildcard.
    pub(super) fn pattern(&mut self, pattern: &ast::Pattern) -> Expr {
        joined(pattern.parts.iter().map(|part| match &part.kind {
            ast::PatternPart::Literal(text) => Expr::text(text.as_str(self.code, part.span)),
            ast::PatternPart::Word(word) => self.nested(|lowerer| lowerer.word(word)),
            _ => Expr::unknown(),
        }))
    }

    /// Lowers a test. Only the commands in it matter, as in an arithmetic expression.
    pub(super) fn condition(&mut self, test: &ConditionalExpr) -> Expr {
        self.nested(|lowerer| {
            Expr::Block(match test {
                // What a regex matches is a part of its subject.
                ConditionalExpr::Binary(test)
                    if test.op == ast::ConditionalBinaryOp::RegexMatch =>
                {
                    let subject = match &*test.left {
                        ConditionalExpr::Word(word) => lowerer.word(word),
                        other => lowerer.condition(other),
                    };
                    let at = span(test.op_span);
                    let target = Expr::Name("BASH_REMATCH".into(), at.clone());
                    let part = Expr::Tail(Box::new(subject), 1);
                    vec![
                        Expr::assign(target, part, Binding::Nearest, at),
                        lowerer.condition(&test.right),
                    ]
                }
                ConditionalExpr::Binary(test) => {
                    vec![lowerer.condition(&test.left), lowerer.condition(&test.right)]
                }
                ConditionalExpr::Unary(test) => vec![lowerer.condition(&test.expr)],
                ConditionalExpr::Parenthesized(test) => vec![lowerer.condition(&test.expr)],
                ConditionalExpr::Word(word) | ConditionalExpr::Regex(word) => {
                    vec![lowerer.word(word)]
                }
                ConditionalExpr::Pattern(pattern) => vec![lowerer.pattern(pattern)],
                ConditionalExpr::VarRef(_) => Vec::new(),
            })
        })
    }

    pub(super) fn arithmetic(&mut self, expression: &ast::ArithmeticExprNode) -> Expr {
        self.nested(|lowerer| {
            let operands = match &expression.kind {
                ArithmeticExpr::ShellWord(word) => return Expr::Block(vec![lowerer.word(word)]),
                ArithmeticExpr::Number(_) | ArithmeticExpr::Variable(_) => vec![],
                ArithmeticExpr::Indexed { index: only, .. }
                | ArithmeticExpr::Parenthesized { expression: only }
                | ArithmeticExpr::Unary { expr: only, .. }
                | ArithmeticExpr::Postfix { expr: only, .. }
                | ArithmeticExpr::Assignment { value: only, .. } => vec![only],
                ArithmeticExpr::Binary { left, right, .. } => vec![left, right],
                ArithmeticExpr::Conditional { condition, then_expr, else_expr } => {
                    vec![condition, then_expr, else_expr]
                }
            };
            Expr::Block(operands.into_iter().map(|operand| lowerer.arithmetic(operand)).collect())
        })
    }
}

/// The most text that one pair of braces is expanded to.
const MOST_EXPANDED_BYTES: usize = 1 << 20;

fn variable(name: &str, at: Span) -> Expr {
    match name.parse::<usize>() {
        Ok(number @ 1..) => Expr::member(
            Expr::Variable(ARGUMENTS.into(), at.clone()),
            Expr::text((number - 1).to_string()),
            at,
        ),
        _ => Expr::Variable(if name == "*" { ARGUMENTS } else { name }.into(), at),
    }
}

/// Lowers literal text. The parser leaves the backslashes in some texts, and has resolved them in
/// others.
fn literal(literal: &ast::LiteralText, code: &str, at: ast::Span, is_quoted: bool) -> Expr {
    let text = literal.as_str(code, at);
    // A line that was written for Windows has backslashes in its paths.
    let is_for_windows = || {
        [".exe", ".bat", ".cmd", ".ps1", ".msi", ".dll", ".vbs"]
            .iter()
            .any(|ending| text.ends_with(ending))
    };
    if !text.contains('\\') || is_for_windows() || *literal != ast::LiteralText::Source {
        return Expr::text(text);
    }
    let mut unescaped = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        let escaped =
            characters.next_if(|next| c == '\\' && (!is_quoted || "\"$`\\\n".contains(*next)));
        match escaped {
            Some('\n') => {}
            Some(escaped) => unescaped.push(escaped),
            None => unescaped.push(c),
        }
    }
    Expr::text(unescaped)
}

/// Concatenates the parts, and merges neighbouring constants.
fn joined(parts: impl Iterator<Item = Expr>) -> Expr {
    let mut merged = Vec::new();
    let mut constant = String::new();
    for part in parts {
        match part {
            Expr::Text(text) => constant.push_str(&text),
            other => {
                if !constant.is_empty() {
                    merged.push(Expr::text(std::mem::take(&mut constant)));
                }
                merged.push(other);
            }
        }
    }
    if !constant.is_empty() || merged.is_empty() {
        merged.push(Expr::text(constant));
    }
    if merged.len() == 1 { merged.remove(0) } else { Expr::Concat(merged) }
}
