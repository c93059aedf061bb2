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

use super::{Binding, Depth, Expr, Language, Lowering, Program, line_start};
use crate::Limit;

/// A generous bound on the stack that the parser takes for each open token.
const STACK_PER_TOKEN: usize = 2 << 10;
const LEAST_STACK: usize = 256 << 10;
/// Code without semicolons has all its statements open at once, so this is far above any real
/// nesting.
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
        // Unless the parser gave up, its tree is complete in spite of any errors.
        let mut syntax_errors = Vec::new();
        if parsed.panicked {
            let labels = parsed.diagnostics.iter().flat_map(|error| error.labels.iter());
            let first = labels.map(|label| label.offset() as usize).min();
            syntax_errors.push(first.map_or(0, |at| line_start(code, at))..code.len());
        }
        lowerer.finish(body, syntax_errors)
    })
}

/// Lowers oxc's tree to the IR.
#[derive(Default)]
struct Lowerer {
    depth: Depth,
    /// Whether the current function has mentioned `this`.
    uses_this: bool,
    /// Whether the current function has mentioned `arguments`.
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
            Statement::ExportDeclaration(export) => {
                matches!(export.declaration, Declaration::FunctionDeclaration(_))
            }
            other => {
                matches!(other, Statement::FunctionDeclaration(_) | Statement::ImportDeclaration(_))
            }
        };
        let in_order = statements
            .iter()
            .filter(is_hoisted)
            .chain(statements.iter().filter(|statement| !is_hoisted(statement)));
        Expr::Block(in_order.map(|statement| self.statement(statement)).collect())
    }

    fn statement(&mut self, statement: &Statement<'_>) -> Expr {
        self.nested(|lowerer| lowerer.plain_statement(statement))
    }

    /// Lowers the body of a branch or a loop. Such a body may not run in any case, so a block needs
    /// no branch of its own.
    fn body(&mut self, statement: &Statement<'_>) -> Expr {
        match statement {
            Statement::BlockStatement(block) => self.block(&block.body),
            other => self.statement(other),
        }
    }

    fn plain_statement(&mut self, statement: &Statement<'_>) -> Expr {
        match statement {
            Statement::ExpressionStatement(statement) => self.expr(&statement.expression),
            // The block's variables may shadow others, which are visible again after the block.
            Statement::BlockStatement(statement) => self.block(&statement.body).branch(),
            Statement::IfStatement(statement) => self.branches(statement),
            Statement::SwitchStatement(statement) => self.switch(statement),
            Statement::ForStatement(statement) => self.for_statement(statement),
            Statement::WhileStatement(statement) => Expr::repeated(Expr::Block(vec![
                self.expr(&statement.test),
                self.body(&statement.body),
            ])),
            Statement::DoWhileStatement(statement) => Expr::repeated(Expr::Block(vec![
                self.body(&statement.body),
                self.expr(&statement.test),
            ])),
            Statement::ForOfStatement(statement) => Expr::for_each(
                self.loop_target(&statement.left),
                self.expr(&statement.right),
                span(&statement.right),
                self.body(&statement.body),
            )
            .branch(),
            Statement::ForInStatement(statement) => {
                let keys = Expr::method(
                    self.expr(&statement.right),
                    "keys",
                    Vec::new(),
                    span(&statement.right),
                );
                Expr::for_each(
                    self.loop_target(&statement.left),
                    keys,
                    span(&statement.right),
                    self.body(&statement.body),
                )
            }
            Statement::TryStatement(statement) => self.try_statement(statement),
            Statement::ReturnStatement(statement) => {
                Expr::Return(Box::new(self.optional(statement.argument.as_ref())))
            }
            Statement::ThrowStatement(statement) => {
                Expr::Throw(Box::new(self.expr(&statement.argument)))
            }
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => Expr::BreakOrContinue,
            Statement::LabeledStatement(statement) => {
                Expr::Try(Box::new(self.statement(&statement.body)))
            }
            Statement::WithStatement(statement) => Expr::Block(vec![
                Expr::Include(Box::new(self.expr(&statement.object))),
                self.statement(&statement.body),
            ]),
            other => match (other.as_declaration(), other.as_module_declaration()) {
                (Some(declaration), _) => self.declaration(declaration),
                (_, Some(declaration)) => self.module_declaration(declaration),
                _ => Expr::Nothing,
            },
        }
    }

    fn for_statement(&mut self, statement: &ast::ForStatement<'_>) -> Expr {
        let start = match &statement.init {
            Some(ast::ForStatementInit::VariableDeclaration(variables)) => {
                self.variables(variables)
            }
            other => self.optional(other.as_ref().and_then(|init| init.as_expression())),
        };
        let iteration = vec![
            self.optional(statement.test.as_ref()),
            self.body(&statement.body),
            self.optional(statement.update.as_ref()),
        ];
        Expr::Block(vec![start, Expr::repeated(Expr::Block(iteration))])
    }

    fn try_statement(&mut self, statement: &ast::TryStatement<'_>) -> Expr {
        let mut parts = vec![Expr::Try(Box::new(self.block(&statement.block.body)))];
        if let Some(handler) = &statement.handler {
            let caught = match &handler.param {
                Some(parameter) => {
                    let target = self.pattern(&parameter.pattern);
                    Expr::assign(target, Expr::Caught, Binding::Local, span(parameter))
                }
                None => Expr::Nothing,
            };
            parts.push(Expr::Block(vec![caught, self.block(&handler.body.body)]).branch());
        }
        if let Some(finaliser) = &statement.finalizer {
            parts.push(self.block(&finaliser.body));
        }
        Expr::Block(parts)
    }

    /// Lowers a chain of `else if`, and keeps it flat.
    fn branches(&mut self, mut statement: &ast::IfStatement<'_>) -> Expr {
        let (mut tests, mut arms) = (Vec::new(), Vec::new());
        loop {
            tests.push(self.expr(&statement.test));
            arms.push(self.body(&statement.consequent));
            match &statement.alternate {
                Some(Statement::IfStatement(next)) => statement = next,
                last => {
                    arms.push(
                        last.as_ref().map_or(Expr::Nothing, |otherwise| self.body(otherwise)),
                    );
                    tests.push(Expr::Branches(arms));
                    return Expr::Block(tests);
                }
            }
        }
    }

    /// Cases that fall through to the next make one arm with it.
    fn switch(&mut self, statement: &ast::SwitchStatement<'_>) -> Expr {
        let mut tests = vec![self.expr(&statement.discriminant)];
        let (mut arms, mut fallthrough) = (vec![Expr::Nothing], Vec::new());
        for case in &statement.cases {
            tests.push(self.optional(case.test.as_ref()));
            let statements = match &case.consequent[..] {
                [Statement::BlockStatement(block)] => &block.body[..],
                plain => plain,
            };
            let body = self.block(statements);
            if matches!(statements.last(), Some(Statement::BreakStatement(_)))
                || body.always_exits()
            {
                fallthrough.push(body);
                arms.push(if fallthrough.len() == 1 {
                    fallthrough.remove(0)
                } else {
                    Expr::Block(std::mem::take(&mut fallthrough))
                });
            } else if !statements.is_empty() {
                fallthrough.push(Expr::Try(Box::new(body)));
            }
        }
        arms.push(Expr::Block(fallthrough));
        tests.push(Expr::Branches(arms));
        Expr::Block(tests)
    }

    fn loop_target(&mut self, left: &ast::ForStatementLeft<'_>) -> Expr {
        match left {
            ast::ForStatementLeft::VariableDeclaration(variables) => variables
                .declarations
                .first()
                .map_or(Expr::Nothing, |first| self.pattern(&first.id)),
            other => {
                other.as_assignment_target().map_or(Expr::Nothing, |target| self.target(target))
            }
        }
    }

    fn declaration(&mut self, declaration: &Declaration<'_>) -> Expr {
        match declaration {
            Declaration::VariableDeclaration(variables) => self.variables(variables),
            Declaration::FunctionDeclaration(function) if function.body.is_some() => {
                self.named(function.id.as_ref(), |lowerer| lowerer.function(function))
            }
            Declaration::ClassDeclaration(class) => {
                self.named(class.id.as_ref(), |lowerer| lowerer.class(class))
            }
            Declaration::TSEnumDeclaration(enumeration) => {
                let members = enumeration.body.members.iter().map(|member| {
                    (
                        Expr::text(member.id.static_name()),
                        self.optional(member.initializer.as_ref()),
                    )
                });
                define(&enumeration.id, Expr::Record(members.collect()))
            }
            Declaration::TSNamespaceDeclaration(namespace) => self.namespace(namespace),
            Declaration::TSImportEqualsDeclaration(import) => match &import.module_reference {
                ast::TSModuleReference::ExternalModuleReference(module) => define(
                    &import.id,
                    Expr::Import(module.expression.value.as_str().into(), span(&**module)),
                ),
                _ => Expr::Nothing,
            },
            _ => Expr::Nothing,
        }
    }

    /// Lowers a namespace as if its members were those of the file.
    fn namespace(&mut self, namespace: &ast::TSNamespaceDeclaration<'_>) -> Expr {
        match &namespace.body {
            ast::TSNamespaceDeclarationBody::TSModuleBlock(block) => self.block(&block.body),
            ast::TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                self.nested(|lowerer| lowerer.namespace(inner))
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

    fn variables(&mut self, variables: &ast::VariableDeclaration<'_>) -> Expr {
        let declare = |declarator: &ast::VariableDeclarator<'_>| {
            let assign = Expr::assign(
                self.pattern(&declarator.id),
                self.optional(declarator.init.as_ref()),
                Binding::Local,
                span(declarator),
            );
            // A bare `var` leaves the variable as it is.
            if declarator.init.is_none() && variables.kind.is_var() {
                assign.branch()
            } else {
                assign
            }
        };
        Expr::Block(variables.declarations.iter().map(declare).collect())
    }
}
