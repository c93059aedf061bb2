//! Lowers the shell's language, as shuck's parser reads it. A statement's value is its output.

mod word;

use std::borrow::Cow;
use std::rc::Rc;

use shuck_ast::{self as ast, BinaryOp, BuiltinCommand, Command, CompoundCommand, RedirectKind};
use shuck_parser::parser::{Parser, ShellDialect, ShellProfile};
use soulsieve_base::limits;
use soulsieve_text::span::Span;

use super::{
    ARGUMENTS, Binding, Depth, Direction, Expr, Function, INPUT, Lowering, Program, Redirect,
};
use crate::Limit;

/// The parser counts its operations, and ordinary code takes far less than one a byte.
const FUEL_PER_BYTE: usize = 4;
const LEAST_FUEL: usize = 10_000;
/// Its tree takes some hundred bytes for each byte of code.
const MOST_BYTES: usize = 4 << 20;
/// A generous bound on the stack that dropping a long chain of `&&` takes.
const STACK_PER_BYTE: usize = 64;
const LEAST_STACK: usize = 1 << 20;

pub(super) fn parse(code: &str) -> Program {
    if code.len() > MOST_BYTES {
        return Program::refused(Limit::Parsing);
    }
    // A script that was saved on Windows means the same. Its places stay where they are.
    let code = &*if code.contains('\r') {
        Cow::from(code.replace("\\\r\n", " \\\n").replace("\r\n", "\n\n"))
    } else {
        code.into()
    };
    let room = LEAST_STACK + code.len() * STACK_PER_BYTE;
    stacker::maybe_grow(room, room, || {
        let fuel = LEAST_FUEL + FUEL_PER_BYTE * code.len();
        let bash = ShellProfile::native(ShellDialect::Bash);
        let parsed =
            Parser::with_limits_and_profile(code, limits::SHELL_NESTING, fuel, bash).parse();
        let mut lowerer = Lowerer { code, depth: Depth::default() };
        let body = lowerer.statements(&parsed.file.body);
        // The parser goes on at the next command that it can read, so all that lies between two is a fault.
        let statements = &parsed.file.body.stmts;
        let around = |fault: &shuck_parser::parser::ParseDiagnostic| {
            let at = fault.span.start.offset();
            let next = statements.partition_point(|it| it.span.start.offset() <= at);
            let before = statements[..next]
                .iter()
                .rev()
                .map(|it| it.span.end.offset())
                .find(|&end| end <= at);
            let start = before.unwrap_or(0);
            let blank = code.get(start..).map_or(0, |rest| rest.len() - rest.trim_start().len());
            (start + blank).min(at)
                ..statements.get(next).map_or(code.len(), |it| it.span.start.offset())
        };
        let limit = parsed.diagnostics.iter().find_map(|fault| match &fault.message {
            message if message.contains("too deep") => Some(Limit::ShellNesting),
            message if message.contains("fuel") => Some(Limit::Parsing),
            _ => None,
        });
        let program = lowerer.finish(body, parsed.diagnostics.iter().map(around).collect());
        Program { limit: program.limit.or(limit), ..program }
    })
}

struct Lowerer<'a> {
    code: &'a str,
    depth: Depth,
}

impl Lowering for Lowerer<'_> {
    fn depth(&mut self) -> &mut Depth {
        &mut self.depth
    }
}

fn span(it: ast::Span) -> Span {
    it.start.offset()..it.end.offset().max(it.start.offset())
}

impl Lowerer<'_> {
    fn statements(&mut self, all: &ast::StmtSeq) -> Expr {
        match &all.stmts[..] {
            [only] => self.statement(only),
            all => Expr::Either(all.iter().map(|it| self.statement(it)).collect()),
        }
    }

    fn statement(&mut self, it: &ast::Stmt) -> Expr {
        self.nested(|this| {
            let mut lowered = this.command(&it.command);
            if !it.redirects.is_empty() {
                lowered = this.redirected(lowered, &it.redirects);
            }
            match it.terminator {
                Some(ast::StmtTerminator::Background(_)) => Expr::Detached(Box::new(lowered)),
                _ => lowered,
            }
        })
    }

    fn command(&mut self, it: &Command) -> Expr {
        match it {
            Command::Simple(it) => self.simple(it),
            Command::Builtin(BuiltinCommand::Break(_) | BuiltinCommand::Continue(_)) => Expr::Leave,
            Command::Builtin(
                BuiltinCommand::Return(ast::ReturnCommand { code, .. })
                | BuiltinCommand::Exit(ast::ExitCommand { code, .. }),
            ) => Expr::Block(code.iter().map(|word| self.word(word)).collect()),
            Command::Decl(it) => self.declaration(it),
            Command::Binary(it) => self.chain(it),
            Command::Compound(it) => self.compound(it),
            Command::Function(it) => {
                let name = it.header.entries.first().and_then(|entry| entry.static_name.as_ref());
                let body = vec![Expr::Return(Box::new(self.statement(&it.body)))];
                let arguments = Expr::Spread(Box::new(Expr::Name(ARGUMENTS.into(), 0..0)));
                define_command(
                    name.map_or("", |name| name.as_str()),
                    vec![(arguments, None)],
                    body,
                    span(it.span),
                )
            }
            Command::AnonymousFunction(it) => self.statement(&it.body),
        }
    }

    /// `a | b | c` or `a && b || c`, kept flat so that a long one does not nest.
    fn chain(&mut self, mut it: &ast::BinaryCommand) -> Expr {
        let is_a_pipe = |op| matches!(op, BinaryOp::Pipe | BinaryOp::PipeAll);
        let mut later = vec![&*it.right];
        while let Command::Binary(left) = &it.left.command
            && is_a_pipe(left.op) == is_a_pipe(it.op)
            && it.left.redirects.is_empty()
        {
            later.push(&left.right);
            it = left;
        }
        let first = self.statement(&it.left);
        let later = later.into_iter().rev().map(|it| self.statement(it));
        if is_a_pipe(it.op) {
            return Expr::Pipeline([first].into_iter().chain(later).collect());
        }
        Expr::Either(vec![first, Expr::Attempt(Box::new(Expr::Either(later.collect())))])
    }

    fn compound(&mut self, it: &CompoundCommand) -> Expr {
        match it {
            CompoundCommand::If(it) => {
                let clauses = [(&it.condition, &it.then_branch)].into_iter();
                let clauses =
                    clauses.chain(it.elif_branches.iter().map(|(test, body)| (test, body)));
                let (mut tests, mut arms): (Vec<_>, Vec<_>) = clauses
                    .map(|(test, body)| (self.statements(test), self.statements(body)))
                    .unzip();
                arms.push(
                    it.else_branch.as_ref().map_or(Expr::Nothing, |body| self.statements(body)),
                );
                tests.push(Expr::Branches(arms));
                Expr::Either(tests)
            }
            CompoundCommand::For(it) => {
                let Some(target) = it.targets.first() else { return self.statements(&it.body) };
                let name = target.name.as_ref().map_or("", |name| name.as_str());
                self.for_each(name, target.span, it.words.as_deref(), &it.body)
            }
            CompoundCommand::Foreach(it) => {
                self.for_each(it.variable.as_str(), it.variable_span, Some(&it.words), &it.body)
            }
            CompoundCommand::Select(it) => {
                self.for_each(it.variable.as_str(), it.variable_span, Some(&it.words), &it.body)
            }
            CompoundCommand::While(it) => self.repeated(&it.condition, &it.body),
            CompoundCommand::Until(it) => self.repeated(&it.condition, &it.body),
            CompoundCommand::Repeat(it) => Expr::repeated(self.statements(&it.body)),
            CompoundCommand::ArithmeticFor(it) => {
                let sums = [&it.init_ast, &it.condition_ast, &it.step_ast].into_iter().flatten();
                let mut round = Vec::from_iter(sums.map(|sum| self.arithmetic(sum)));
                round.push(self.statements(&it.body));
                Expr::repeated(Expr::Either(round))
            }
            CompoundCommand::Case(it) => {
                let mut tests = vec![self.word(&it.word)];
                tests.extend(
                    it.cases.iter().flat_map(|case| &case.patterns).map(|it| self.pattern(it)),
                );
                let falls_through =
                    it.cases.iter().any(|case| case.terminator != ast::CaseTerminator::Break);
                let arms = it.cases.iter().map(|case| self.statements(&case.body));
                let arms = match falls_through {
                    true => vec![Expr::Either(arms.map(Expr::branch).collect())],
                    false => arms.chain([Expr::Nothing]).collect(),
                };
                Expr::choice(Expr::Block(tests), arms)
            }
            // What a subshell assigns is lost when it ends.
            CompoundCommand::Subshell(body) => self.statements(body).branch(),
            CompoundCommand::BraceGroup(body) => self.statements(body),
            CompoundCommand::Arithmetic(it) => {
                Expr::Block(it.expr_ast.iter().map(|sum| self.arithmetic(sum)).collect())
            }
            CompoundCommand::Time(it) => {
                it.command.as_ref().map_or(Expr::Nothing, |it| self.statement(it))
            }
            CompoundCommand::Conditional(it) => self.condition(&it.expression),
            CompoundCommand::Coproc(it) => Expr::Detached(Box::new(self.statement(&it.body))),
            CompoundCommand::Always(it) => {
                Expr::Either(vec![self.statements(&it.body), self.statements(&it.always_body)])
            }
        }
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
        Expr::each(Expr::Name(name.into(), span(at)), items, span(at), self.statements(body))
    }

    fn array<'w>(&mut self, words: impl IntoIterator<Item = &'w ast::Word>) -> Expr {
        let items =
            words.into_iter().flat_map(|word| self.arguments(word)).map(|item| match item {
                words @ (Expr::Words(_) | Expr::Text(_)) => words,
                other => Expr::Spread(Box::new(other)),
            });
        Expr::List(items.collect())
    }

    fn simple(&mut self, it: &ast::SimpleCommand) -> Expr {
        // The parser's own span runs on to the next command.
        let ends = it.assignments.iter().map(|one| one.span).chain([it.name.span]);
        let end = ends.chain(it.args.iter().map(|word| word.span)).map(|at| span(at).end).max();
        let at = span(it.span).start..end.unwrap_or_default().max(span(it.span).start);
        let has_program = !it.name.parts.is_empty() && !span(it.name.span).is_empty();
        // Before a program, an assignment sets its environment.
        let assign =
            |one| self.assignment(one, (!has_program).then_some(Binding::Nearest), has_program);
        let mut parts = Vec::from_iter(it.assignments.iter().map(assign));
        let words = [&it.name].into_iter().filter(|_| has_program).chain(&it.args);
        let mut words = Vec::from_iter(words.flat_map(|word| self.arguments(word)));
        let arguments = || Expr::Name(ARGUMENTS.into(), at.clone());
        let set = |target, value| {
            Expr::Block(vec![Expr::assign(target, value, Binding::Local, at.clone())])
        };
        parts.push(match &words[..] {
            [] => Expr::Nothing,
            [Expr::Text(name), rest @ ..]
                if ["read", "mapfile", "readarray"].contains(&&**name) =>
            {
                read_into(rest, &at)
            }
            [Expr::Text(name)] if name == "set" => {
                Expr::Command(vec![Expr::Text("env".into())], at.clone())
            }
            [Expr::Text(name), rest @ ..] if name == "shift" => {
                let count =
                    if let [Expr::Text(count)] = rest { count.parse().unwrap_or(1) } else { 1 };
                set(
                    arguments(),
                    Expr::Tail(Box::new(Expr::Variable(ARGUMENTS.into(), at.clone())), count),
                )
            }
            [Expr::Text(name), Expr::Text(option), ..] if name == "set" && option == "--" => {
                set(arguments(), Expr::List(words.split_off(2)))
            }
            [Expr::Text(name), Expr::Text(option), Expr::Text(target), ..]
                if name == "printf" && option == "-v" =>
            {
                let target = Expr::Name(target.clone(), at.clone());
                words.drain(1..3);
                set(target, Expr::Command(words, at.clone()))
            }
            _ => Expr::Command(words, at.clone()),
        });
        if parts.len() == 1 { parts.remove(0) } else { Expr::Either(parts) }
    }

    fn assignment(
        &mut self,
        it: &ast::Assignment,
        binding: Option<Binding>,
        is_exported: bool,
    ) -> Expr {
        let (name, at) = (it.target.name.as_str(), span(it.span));
        let old = || Expr::Variable(name.into(), span(it.target.name_span));
        let mut value = match &it.value {
            ast::AssignmentValue::Scalar(word) => self.word(word),
            ast::AssignmentValue::Compound(array) => {
                self.array(array.elements.iter().map(|element| match element {
                    ast::ArrayElem::Sequential(value)
                    | ast::ArrayElem::Keyed { value, .. }
                    | ast::ArrayElem::KeyedAppend { value, .. } => &value.word,
                }))
            }
        };
        if let (true, Expr::List(items)) = (it.append, &mut value) {
            items.insert(0, Expr::Spread(Box::new(old())));
        } else if it.append {
            value = Expr::Join(vec![old(), value]);
        } else if it.target.subscript.is_some() {
            value = Expr::Either(vec![old(), value]);
        }
        if let Some(binding) = binding {
            value = Expr::assign(
                Expr::Name(name.into(), span(it.target.name_span)),
                value,
                binding,
                at.clone(),
            );
        }
        if is_exported {
            value = Expr::assign(old(), value, Binding::Nearest, at);
        }
        Expr::Block(vec![value])
    }

    fn declaration(&mut self, it: &ast::DeclClause) -> Expr {
        // Without a name, it prints every variable.
        let is_a_flag = |operand| matches!(operand, &ast::DeclOperand::Flag(_));
        if it.operands.iter().all(is_a_flag) && it.variant.as_str() != "local" {
            return Expr::Command(vec![Expr::Text("env".into())], span(it.span));
        }
        let is_exported = it.variant.as_str() == "export";
        let binding =
            if it.variant.as_str() == "local" { Binding::Local } else { Binding::Nearest };
        let is_an_array = it.operands.iter().any(|operand| {
            matches!(operand, ast::DeclOperand::Flag(flag) if self.code[span(flag.span)].contains(['a', 'A']))
        });
        let declare = |operand: &ast::DeclOperand| match operand {
            ast::DeclOperand::Assignment(it) => self.assignment(it, Some(binding), is_exported),
            ast::DeclOperand::Name(it) if is_exported => {
                let variable = || Expr::Variable(it.name.as_str().into(), span(it.span));
                Expr::assign(variable(), variable(), binding, span(it.span))
            }
            ast::DeclOperand::Name(it) if binding == Binding::Local || is_an_array => Expr::assign(
                Expr::Name(it.name.as_str().into(), span(it.span)),
                Expr::Nothing,
                binding,
                span(it.span),
            ),
            ast::DeclOperand::Name(_) => Expr::Nothing,
            ast::DeclOperand::Flag(word) | ast::DeclOperand::Dynamic(word) => self.word(word),
        };
        Expr::Block(it.operands.iter().map(declare).collect())
    }

    fn redirected(&mut self, command: Expr, all: &[ast::Redirect]) -> Expr {
        let (mut redirects, mut readers) = (Vec::new(), Vec::new());
        // What goes to standard error is no output.
        let mut is_silent = false;
        for it in all {
            let word = match &it.target {
                ast::RedirectTarget::Word(word) => word,
                ast::RedirectTarget::Heredoc(heredoc) => {
                    let target = self.heredoc(&heredoc.body);
                    redirects.push(Redirect {
                        direction: Direction::FromText,
                        target,
                        span: span(it.span),
                    });
                    continue;
                }
            };
            if let [
                ast::WordPartNode {
                    kind: ast::WordPart::ProcessSubstitution { body, is_input: false },
                    ..
                },
            ] = &word.parts[..]
            {
                readers.push(self.statements(body));
                continue;
            }
            let target = self.word(word);
            let is_standard = matches!(&target, Expr::Text(it) if ["0", "1", "2", "-", "/dev/null"].contains(&&**it));
            let direction = match (it.kind, it.fd) {
                (RedirectKind::HereString, _) => Direction::FromText,
                (RedirectKind::DupOutput, None | Some(1)) if is_standard => {
                    is_silent = true;
                    continue;
                }
                (RedirectKind::DupOutput | RedirectKind::DupInput, _) | (_, Some(2))
                    if is_standard =>
                {
                    continue;
                }
                (RedirectKind::Input | RedirectKind::DupInput, _) => Direction::FromFile,
                (
                    RedirectKind::Output | RedirectKind::Clobber | RedirectKind::Append,
                    None | Some(1),
                ) => Direction::ToFile,
                _ => Direction::Both,
            };
            redirects.push(Redirect { direction, target, span: span(it.span) });
        }
        let command = if redirects.is_empty() {
            command
        } else {
            Expr::Redirected(Box::new(command), redirects)
        };
        let command = if is_silent { Expr::Block(vec![command]) } else { command };
        if readers.is_empty() {
            command
        } else {
            Expr::Pipeline(vec![command, Expr::Either(readers)])
        }
    }
}

/// `read -r name`: each name gets the input, or what the user types.
fn read_into(words: &[Expr], at: &Span) -> Expr {
    let names =
        words.iter().filter_map(|word| if let Expr::Text(name) = word { Some(name) } else { None });
    let mut names = Vec::from_iter(names.filter(|name| !name.contains(['-', ' '])).cloned());
    names.extend(
        names.iter().all(|name| !name.starts_with(char::is_alphabetic)).then(|| "REPLY".into()),
    );
    let assignments = names.into_iter().map(|name| {
        let input = Expr::Element(Box::new(Expr::Variable(INPUT.into(), at.clone())));
        Expr::assign(Expr::Name(name, at.clone()), input, Binding::Nearest, at.clone())
    });
    Expr::Block(assignments.collect())
}

/// A shell's functions have names apart from its variables'.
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
