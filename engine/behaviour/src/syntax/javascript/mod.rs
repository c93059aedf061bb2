//! Lowers JavaScript and TypeScript, as oxc's parser reads them.

mod expression;
mod function;
mod module;
mod nesting;
mod pattern;

use oxc_allocator::Allocator;
use oxc_ast::ast::{self, Declaration, Statement};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};
use soulsieve_text::span::Span;

use super::{Binding, Depth, Expr, Language, Lowering, Program};
use crate::Limit;

/// A generous bound on the stack that the parser takes for each open token.
const STACK_PER_TOKEN: usize = 2 << 10;
const LEAST_STACK: usize = 256 << 10;
/// Code without semicolons has all its statements open at once, so this is far above any real nesting.
const MOST_OPEN_TOKENS: usize = 100_000;

pub(super) fn parse(language: Language, code: &str) -> Program {
    let open_tokens = nesting::most_open_tokens(code);
    if open_tokens > MOST_OPEN_TOKENS {
        return Program::refused(Limit::Nesting);
    }
    let dialect = match language {
        Language::TypeScript => SourceType::ts(),
        Language::Tsx => SourceType::tsx(),
        _ => SourceType::jsx(),
    };
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        ..ParseOptions::default()
    };
    let room = LEAST_STACK + open_tokens * STACK_PER_TOKEN;
    stacker::maybe_grow(room, room, || {
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, code, dialect.with_unambiguous(true))
            .with_options(options)
            .parse();
        let mut lowerer = Lowerer::default();
        let body = lowerer.block(&parsed.program.body);
        // After any other error, the tree is whole.
        let labels =
            parsed.diagnostics.iter().filter(|_| parsed.panicked).flat_map(|it| it.labels.iter());
        let first = labels.map(|label| label.offset() as usize).min().filter(|_| parsed.panicked);
        let line_start =
            |at: usize| code[..code.floor_char_boundary(at)].rfind('\n').map_or(0, |end| end + 1);
        lowerer.finish(
            body,
            Vec::from_iter(parsed.panicked.then(|| first.map_or(0, line_start)..code.len())),
        )
    })
}

#[derive(Default)]
struct Lowerer {
    depth: Depth,
    /// Whether the present function has mentioned these.
    uses_this: bool,
    uses_arguments: bool,
}

impl Lowering for Lowerer {
    fn depth(&mut self) -> &mut Depth {
        &mut self.depth
    }
}

fn span(node: &impl GetSpan) -> Span {
    node.span().start as usize..node.span().end as usize
}

fn define(name: &ast::BindingIdentifier<'_>, value: Expr) -> Expr {
    Expr::assign(
        Expr::Name(name.name.as_str().into(), span(name)),
        value,
        Binding::Local,
        span(name),
    )
}

impl Lowerer {
    /// Imports and functions come first, since they can be used above their declarations.
    fn block(&mut self, statements: &[Statement<'_>]) -> Expr {
        let is_hoisted = |statement: &&Statement<'_>| match statement {
            Statement::ExportDeclaration(it) => {
                matches!(it.declaration, Declaration::FunctionDeclaration(_))
            }
            other => {
                matches!(other, Statement::FunctionDeclaration(_) | Statement::ImportDeclaration(_))
            }
        };
        let in_order = statements
            .iter()
            .filter(is_hoisted)
            .chain(statements.iter().filter(|it| !is_hoisted(it)));
        Expr::Block(in_order.map(|statement| self.statement(statement)).collect())
    }

    fn statement(&mut self, it: &Statement<'_>) -> Expr {
        self.nested(|this| this.plain_statement(it))
    }

    /// The body of a branch or a loop, whose variables may end with it in any case.
    fn body(&mut self, it: &Statement<'_>) -> Expr {
        match it {
            Statement::BlockStatement(it) => self.block(&it.body),
            other => self.statement(other),
        }
    }

    fn plain_statement(&mut self, statement: &Statement<'_>) -> Expr {
        match statement {
            Statement::ExpressionStatement(it) => self.expr(&it.expression),
            // Its variables may hide others of the same names, which are seen again after it.
            Statement::BlockStatement(it) => self.block(&it.body).branch(),
            Statement::IfStatement(it) => self.branches(it),
            Statement::SwitchStatement(it) => self.switch(it),
            Statement::ForStatement(it) => {
                let start = match &it.init {
                    Some(ast::ForStatementInit::VariableDeclaration(it)) => self.variables(it),
                    other => self.optional(other.as_ref().and_then(|it| it.as_expression())),
                };
                let round = vec![
                    self.optional(it.test.as_ref()),
                    self.body(&it.body),
                    self.optional(it.update.as_ref()),
                ];
                Expr::Block(vec![start, Expr::repeated(Expr::Block(round))])
            }
            Statement::WhileStatement(it) => {
                Expr::repeated(Expr::Block(vec![self.expr(&it.test), self.body(&it.body)]))
            }
            Statement::DoWhileStatement(it) => {
                Expr::repeated(Expr::Block(vec![self.body(&it.body), self.expr(&it.test)]))
            }
            Statement::ForOfStatement(it) => Expr::each(
                self.loop_target(&it.left),
                self.expr(&it.right),
                span(&it.right),
                self.body(&it.body),
            )
            .branch(),
            Statement::ForInStatement(it) => {
                let keys = Expr::method(self.expr(&it.right), "keys", Vec::new(), span(&it.right));
                Expr::each(self.loop_target(&it.left), keys, span(&it.right), self.body(&it.body))
            }
            Statement::TryStatement(it) => {
                let mut parts = vec![Expr::Attempt(Box::new(self.block(&it.block.body)))];
                if let Some(handler) = &it.handler {
                    let caught = handler.param.as_ref().map_or(Expr::Nothing, |it| {
                        Expr::assign(
                            self.pattern(&it.pattern),
                            Expr::Caught,
                            Binding::Local,
                            span(it),
                        )
                    });
                    parts.push(Expr::Block(vec![caught, self.block(&handler.body.body)]).branch());
                }
                parts.extend(it.finalizer.iter().map(|it| self.block(&it.body)));
                Expr::Block(parts)
            }
            Statement::ReturnStatement(it) => {
                Expr::Return(Box::new(self.optional(it.argument.as_ref())))
            }
            Statement::ThrowStatement(it) => Expr::Throw(Box::new(self.expr(&it.argument))),
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => Expr::Leave,
            Statement::LabeledStatement(it) => Expr::Attempt(Box::new(self.statement(&it.body))),
            Statement::WithStatement(it) => Expr::Block(vec![
                Expr::Include(Box::new(self.expr(&it.object))),
                self.statement(&it.body),
            ]),
            other => match (other.as_declaration(), other.as_module_declaration()) {
                (Some(it), _) => self.declaration(it),
                (_, Some(it)) => self.module_declaration(it),
                _ => Expr::Nothing,
            },
        }
    }

    /// A chain of `else if`, kept flat.
    fn branches(&mut self, mut it: &ast::IfStatement<'_>) -> Expr {
        let (mut tests, mut arms) = (Vec::new(), Vec::new());
        loop {
            tests.push(self.expr(&it.test));
            arms.push(self.body(&it.consequent));
            match &it.alternate {
                Some(Statement::IfStatement(next)) => it = next,
                last => {
                    arms.push(last.as_ref().map_or(Expr::Nothing, |it| self.body(it)));
                    tests.push(Expr::Branches(arms));
                    return Expr::Block(tests);
                }
            }
        }
    }

    /// Cases that fall through to the next make one arm with it.
    fn switch(&mut self, it: &ast::SwitchStatement<'_>) -> Expr {
        let mut tests = vec![self.expr(&it.discriminant)];
        let (mut arms, mut fallen) = (vec![Expr::Nothing], Vec::new());
        for case in &it.cases {
            tests.push(self.optional(case.test.as_ref()));
            let statements = match &case.consequent[..] {
                [Statement::BlockStatement(block)] => &block.body[..],
                plain => plain,
            };
            let body = self.block(statements);
            if matches!(statements.last(), Some(Statement::BreakStatement(_))) || body.never_ends()
            {
                fallen.push(body);
                arms.push(if fallen.len() == 1 {
                    fallen.remove(0)
                } else {
                    Expr::Block(std::mem::take(&mut fallen))
                });
            } else if !statements.is_empty() {
                fallen.push(Expr::Attempt(Box::new(body)));
            }
        }
        arms.push(Expr::Block(fallen));
        tests.push(Expr::Branches(arms));
        Expr::Block(tests)
    }

    fn loop_target(&mut self, it: &ast::ForStatementLeft<'_>) -> Expr {
        match it {
            ast::ForStatementLeft::VariableDeclaration(it) => {
                it.declarations.first().map_or(Expr::Nothing, |it| self.pattern(&it.id))
            }
            other => other.as_assignment_target().map_or(Expr::Nothing, |it| self.target(it)),
        }
    }

    fn declaration(&mut self, declaration: &Declaration<'_>) -> Expr {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(it),
            Declaration::FunctionDeclaration(it) if it.body.is_some() => {
                self.named(it.id.as_ref(), |this| this.function(it))
            }
            Declaration::ClassDeclaration(it) => self.named(it.id.as_ref(), |this| this.class(it)),
            Declaration::TSEnumDeclaration(it) => {
                let members = it.body.members.iter().map(|it| {
                    (Expr::text(it.id.static_name()), self.optional(it.initializer.as_ref()))
                });
                define(&it.id, Expr::Record(members.collect()))
            }
            Declaration::TSNamespaceDeclaration(it) => self.namespace(it),
            Declaration::TSImportEqualsDeclaration(it) => match &it.module_reference {
                ast::TSModuleReference::ExternalModuleReference(module) => define(
                    &it.id,
                    Expr::Import(module.expression.value.as_str().into(), span(&**module)),
                ),
                _ => Expr::Nothing,
            },
            _ => Expr::Nothing,
        }
    }

    /// Its members are taken as those of the file.
    fn namespace(&mut self, it: &ast::TSNamespaceDeclaration<'_>) -> Expr {
        match &it.body {
            ast::TSNamespaceDeclarationBody::TSModuleBlock(block) => self.block(&block.body),
            ast::TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.nested(|this| this.namespace(inner))
            }
        }
    }

    fn named(
        &mut self,
        name: Option<&ast::BindingIdentifier<'_>>,
        lower: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let value = lower(self);
        match name {
            Some(name) => define(name, value),
            None => value,
        }
    }

    fn variables(&mut self, it: &ast::VariableDeclaration<'_>) -> Expr {
        let declare = |one: &ast::VariableDeclarator<'_>| {
            let assign = Expr::assign(
                self.pattern(&one.id),
                self.optional(one.init.as_ref()),
                Binding::Local,
                span(one),
            );
            // A bare `var` leaves the variable as it is.
            if one.init.is_none() && it.kind.is_var() { assign.branch() } else { assign }
        };
        Expr::Block(it.declarations.iter().map(declare).collect())
    }
}
