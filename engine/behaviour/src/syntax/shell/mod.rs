//! Lowers the shell's language, as shuck's parser reads it. A statement's value is its output.

mod redirect;
mod simple;
mod word;

use std::borrow::Cow;
use std::rc::Rc;

use shuck_ast::{self as ast, BinaryOp, BuiltinCommand, Command, CompoundCommand};
use shuck_parser::parser::{ParseDiagnostic, Parser, ShellDialect, ShellProfile};
use soulsieve_base::limits;
use soulsieve_text::span::Span;

use super::{ARGUMENTS, Binding, Depth, Expr, Function, Lowering, Program};
use crate::Limit;

/// The parser counts its operations, and ordinary code takes far less than one a byte.
const FUEL_PER_BYTE: usize = 4;
const LEAST_FUEL: usize = 10_000;
/// The parser's tree takes some hundred bytes for each byte of code.
const MOST_BYTES: usize = 4 << 20;
/// A generous bound on the stack that dropping a long chain of `&&` takes.
const STACK_PER_BYTE: usize = 64;
const LEAST_STACK: usize = 1 << 20;

pub(super) fn parse(code: &str) -> Program {
    if code.len() > MOST_BYTES {
        return Program::refused(Limit::Parsing);
    }
    // A script that was saved on Windows means the same. The replacements keep every offset.
    let code = if code.contains('\r') {
        Cow::from(code.replace("\\\r\n", " \\\n").replace("\r\n", "\n\n"))
    } else {
        code.into()
    };
    let code = &*code;
    let room = LEAST_STACK + code.len() * STACK_PER_BYTE;
    stacker::maybe_grow(room, room, || {
        let fuel = LEAST_FUEL + FUEL_PER_BYTE * code.len();
        let bash = ShellProfile::native(ShellDialect::Bash);
        let parsed =
            Parser::with_limits_and_profile(code, limits::SHELL_NESTING, fuel, bash).parse();
        let mut lowerer = Lowerer { code, depth: Depth::default() };
        let body = lowerer.statements(&parsed.file.body);
        let limit = parsed.diagnostics.iter().find_map(exceeded_limit);
        let statements = &parsed.file.body.stmts;
        let syntax_errors =
            parsed.diagnostics.iter().map(|error| unparsed_span(code, statements, error));
        let program = lowerer.finish(body, syntax_errors.collect());
        Program { limit: program.limit.or(limit), ..program }
    })
}

fn exceeded_limit(error: &ParseDiagnostic) -> Option<Limit> {
    if error.message.contains("too deep") {
        Some(Limit::ShellNesting)
    } else if error.message.contains("fuel") {
        Some(Limit::Parsing)
    } else {
        None
    }
}

/// The parser resumes at the next command that it can read, so everything between the statements
/// around an error is unparsed.
fn unparsed_span(code: &str, statements: &[ast::Stmt], error: &ParseDiagnostic) -> Span {
    let at = error.span.start.offset();
    let next = statements.partition_point(|statement| statement.span.start.offset() <= at);
    let mut earlier_ends =
        statements[..next].iter().rev().map(|statement| statement.span.end.offset());
    let start = earlier_ends.find(|&end| end <= at).unwrap_or(0);
    let blank = code.get(start..).map_or(0, |rest| rest.len() - rest.trim_start().len());
    let end = statements.get(next).map_or(code.len(), |statement| statement.span.start.offset());
    (start + blank).min(at)..end
}

/// Lowers shuck's tree to the IR.
struct Lowerer<'a> {
    code: &'a str,
    depth: Depth,
}

impl Lowering for Lowerer<'_> {
    fn depth(&mut self) -> &mut Depth {
        &mut self.depth
    }
}

fn span(range: ast::Span) -> Span {
    range.start.offset()..range.end.offset().max(range.start.offset())
}

impl Lowerer<'_> {
    fn statements(&mut self, sequence: &ast::StmtSeq) -> Expr {
        match &sequence.stmts[..] {
            [only] => self.statement(only),
            several => {
                Expr::Either(several.iter().map(|statement| self.statement(statement)).collect())
            }
        }
    }

    fn statement(&mut self, statement: &ast::Stmt) -> Expr {
        self.nested(|lowerer| {
            let mut lowered = lowerer.command(&statement.command);
            if !statement.redirects.is_empty() {
                lowered = lowerer.redirected(lowered, &statement.redirects);
            }
            match statement.terminator {
                Some(ast::StmtTerminator::Background(_)) => Expr::Detached(Box::new(lowered)),
                _ => lowered,
            }
        })
    }

    fn command(&mut self, command: &Command) -> Expr {
        match command {
            Command::Simple(command) => self.simple(command),
            Command::Builtin(BuiltinCommand::Break(_) | BuiltinCommand::Continue(_)) => {
                Expr::BreakOrContinue
            }
            Command::Builtin(
                BuiltinCommand::Return(ast::ReturnCommand { code, .. })
                | BuiltinCommand::Exit(ast::ExitCommand { code, .. }),
            ) => Expr::Block(code.iter().map(|word| self.word(word)).collect()),
            Command::Decl(command) => self.declaration(command),
            Command::Binary(command) => self.chain(command),
            Command::Compound(command) => self.compound(command),
            Command::Function(command) => {
                let name =
                    command.header.entries.first().and_then(|entry| entry.static_name.as_ref());
                let body = vec![Expr::Return(Box::new(self.statement(&command.body)))];
                let arguments = Expr::Spread(Box::new(Expr::Name(ARGUMENTS.into(), 0..0)));
                define_command(
                    name.map_or("", |name| name.as_str()),
                    vec![(arguments, None)],
                    body,
                    span(command.span),
                )
            }
            Command::AnonymousFunction(command) => self.statement(&command.body),
        }
    }

    /// Lowers `a | b | c` or `a && b || c`, and keeps it flat so that a long chain does not nest.
    fn chain(&mut self, mut binary: &ast::BinaryCommand) -> Expr {
        let is_a_pipe = |op| matches!(op, BinaryOp::Pipe | BinaryOp::PipeAll);
        let mut later = vec![&*binary.right];
        while let Command::Binary(left) = &binary.left.command
            && is_a_pipe(left.op) == is_a_pipe(binary.op)
            && binary.left.redirects.is_empty()
        {
            later.push(&left.right);
            binary = left;
        }
        let first = self.statement(&binary.left);
        let later = later.into_iter().rev().map(|statement| self.statement(statement));
        if is_a_pipe(binary.op) {
            return Expr::Pipeline([first].into_iter().chain(later).collect());
        }
        Expr::Either(vec![first, Expr::Try(Box::new(Expr::Either(later.collect())))])
    }

    fn compound(&mut self, command: &CompoundCommand) -> Expr {
        match command {
            CompoundCommand::If(command) => self.if_command(command),
            CompoundCommand::For(command) => {
                let Some(target) = command.targets.first() else {
                    return self.statements(&command.body);
                };
                let name = target.name.as_ref().map_or("", |name| name.as_str());
                self.for_each(name, target.span, command.words.as_deref(), &command.body)
            }
            CompoundCommand::Foreach(command) => self.for_each(
                command.variable.as_str(),
                command.variable_span,
                Some(&command.words),
                &command.body,
            ),
            CompoundCommand::Select(command) => self.for_each(
                command.variable.as_str(),
                command.variable_span,
                Some(&command.words),
                &command.body,
            ),
            CompoundCommand::While(command) => self.repeated(&command.condition, &command.body),
            CompoundCommand::Until(command) => self.repeated(&command.condition, &command.body),
            CompoundCommand::Repeat(command) => Expr::repeated(self.statements(&command.body)),
            CompoundCommand::ArithmeticFor(command) => {
                let expressions = [&command.init_ast, &command.condition_ast, &command.step_ast]
                    .into_iter()
                    .flatten();
                let mut iteration: Vec<_> =
                    expressions.map(|expression| self.arithmetic(expression)).collect();
                iteration.push(self.statements(&command.body));
                Expr::repeated(Expr::Either(iteration))
            }
            CompoundCommand::Case(command) => self.case_command(command),
            // What a subshell assigns is lost when it ends.
            CompoundCommand::Subshell(body) => self.statements(body).branch(),
            CompoundCommand::BraceGroup(body) => self.statements(body),
            CompoundCommand::Arithmetic(command) => Expr::Block(
                command.expr_ast.iter().map(|expression| self.arithmetic(expression)).collect(),
            ),
            CompoundCommand::Time(command) => {
                command.command.as_ref().map_or(Expr::Nothing, |timed| self.statement(timed))
            }
            CompoundCommand::Conditional(command) => self.condition(&command.expression),
            CompoundCommand::Coproc(command) => {
                Expr::Detached(Box::new(self.statement(&command.body)))
            }
            CompoundCommand::Always(command) => Expr::Either(vec![
                self.statements(&command.body),
                self.statements(&command.always_body),
            ]),
        }
    }

    fn if_command(&mut self, command: &ast::IfCommand) -> Expr {
        let mut tests = vec![self.statements(&command.condition)];
        let mut arms = vec![self.statements(&command.then_branch)];
        for (test, body) in &command.elif_branches {
            tests.push(self.statements(test));
            arms.push(self.statements(body));
        }
        arms.push(command.else_branch.as_ref().map_or(Expr::Nothing, |body| self.statements(body)));
        tests.push(Expr::Branches(arms));
        Expr::Either(tests)
    }

    fn case_command(&mut self, command: &ast::CaseCommand) -> Expr {
        let mut tests = vec![self.word(&command.word)];
        for pattern in command.cases.iter().flat_map(|case| &case.patterns) {
            tests.push(self.pattern(pattern));
        }
        let falls_through =
            command.cases.iter().any(|case| case.terminator != ast::CaseTerminator::Break);
        let arms = command.cases.iter().map(|case| self.statements(&case.body));
        let arms = if falls_through {
            vec![Expr::Either(arms.map(Expr::branch).collect())]
        } else {
            arms.chain([Expr::Nothing]).collect()
        };
        Expr::choice(Expr::Block(tests), arms)
    }

    fn repeated(&mut self, test: &ast::StmtSeq, body: &ast::StmtSeq) -> Expr {
        Expr::repeated(Expr::Either(vec![self.statements(test), self.statements(body)]))
    }

    fn for_each(
        &mut self,
        name: &str,
        at: ast::Span,
        words: Option<&[ast::Word]>,
        body: &ast::StmtSeq,
    ) -> Expr {
        let items = match words {
            Some(words) => self.array(words),
            None => Expr::Variable(ARGUMENTS.into(), span(at)),
        };
        Expr::for_each(Expr::Name(name.into(), span(at)), items, span(at), self.statements(body))
    }

    fn array<'w>(&mut self, words: impl IntoIterator<Item = &'w ast::Word>) -> Expr {
        let items =
            words.into_iter().flat_map(|word| self.arguments(word)).map(|item| match item {
                words @ (Expr::Words(_) | Expr::Text(_)) => words,
                other => Expr::Spread(Box::new(other)),
            });
        Expr::List(items.collect())
    }
}

/// Defines a shell's function. Functions and variables have separate namespaces.
pub(super) fn define_command(
    name: &str,
    parameters: Vec<(Expr, Option<Expr>)>,
    body: Vec<Expr>,
    at: Span,
) -> Expr {
    let function = Function { name: name.into(), parameters, body, ..Function::default() };
    let target = Expr::Name(super::command_variable(name), at.clone());
    Expr::Block(vec![Expr::assign(target, Expr::Function(Rc::new(function)), Binding::Nearest, at)])
}
