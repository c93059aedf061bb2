//! Lowers simple commands, assignments and declarations.

use shuck_ast as ast;
use soulsieve_text::span::Span;

use super::{Lowerer, span};
use crate::syntax::{ARGUMENTS, Binding, Expr, INPUT};

impl Lowerer<'_> {
    pub(super) fn simple(&mut self, command: &ast::SimpleCommand) -> Expr {
        // The parser's own span runs on to the next command.
        let ends =
            command.assignments.iter().map(|assignment| assignment.span).chain([command.name.span]);
        let end =
            ends.chain(command.args.iter().map(|word| word.span)).map(|at| span(at).end).max();
        let at = span(command.span).start..end.unwrap_or_default().max(span(command.span).start);
        let has_program = !command.name.parts.is_empty() && !span(command.name.span).is_empty();
        // Before a program, an assignment sets its environment.
        let binding = if has_program { None } else { Some(Binding::Nearest) };
        let mut parts: Vec<_> = command
            .assignments
            .iter()
            .map(|assignment| self.assignment(assignment, binding, has_program))
            .collect();
        let program = has_program.then_some(&command.name);
        let words = program
            .into_iter()
            .chain(&command.args)
            .flat_map(|word| self.arguments(word))
            .collect();
        parts.push(builtin_or_command(words, at));
        if parts.len() == 1 { parts.remove(0) } else { Expr::Either(parts) }
    }

    /// Lowers an assignment. Without a `binding`, it sets no variable of the shell itself.
    fn assignment(
        &mut self,
        assignment: &ast::Assignment,
        binding: Option<Binding>,
        is_exported: bool,
    ) -> Expr {
        let (name, at) = (assignment.target.name.as_str(), span(assignment.span));
        let old = || Expr::Variable(name.into(), span(assignment.target.name_span));
        let mut value = match &assignment.value {
            ast::AssignmentValue::Scalar(word) => self.word(word),
            ast::AssignmentValue::Compound(array) => {
                self.array(array.elements.iter().map(|element| match element {
                    ast::ArrayElem::Sequential(value)
                    | ast::ArrayElem::Keyed { value, .. }
                    | ast::ArrayElem::KeyedAppend { value, .. } => &value.word,
                }))
            }
        };
        if assignment.append
            && let Expr::List(items) = &mut value
        {
            items.insert(0, Expr::Spread(Box::new(old())));
        } else if assignment.append {
            value = Expr::Concat(vec![old(), value]);
        } else if assignment.target.subscript.is_some() {
            value = Expr::Either(vec![old(), value]);
        }
        if let Some(binding) = binding {
            value = Expr::assign(
                Expr::Name(name.into(), span(assignment.target.name_span)),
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

    pub(super) fn declaration(&mut self, clause: &ast::DeclClause) -> Expr {
        // Without a name, a declaration prints every variable.
        let is_a_flag = |operand| matches!(operand, &ast::DeclOperand::Flag(_));
        if clause.operands.iter().all(is_a_flag) && clause.variant.as_str() != "local" {
            return Expr::Command(vec![Expr::Text("env".into())], span(clause.span));
        }
        let is_exported = clause.variant.as_str() == "export";
        let binding =
            if clause.variant.as_str() == "local" { Binding::Local } else { Binding::Nearest };
        let is_an_array = clause.operands.iter().any(|operand| match operand {
            ast::DeclOperand::Flag(flag) => self.code[span(flag.span)].contains(['a', 'A']),
            _ => false,
        });
        let declare = |operand: &ast::DeclOperand| match operand {
            ast::DeclOperand::Assignment(assignment) => {
                self.assignment(assignment, Some(binding), is_exported)
            }
            ast::DeclOperand::Name(declared) if is_exported => {
                let variable =
                    || Expr::Variable(declared.name.as_str().into(), span(declared.span));
                Expr::assign(variable(), variable(), binding, span(declared.span))
            }
            ast::DeclOperand::Name(declared) if binding == Binding::Local || is_an_array => {
                Expr::assign(
                    Expr::Name(declared.name.as_str().into(), span(declared.span)),
                    Expr::Nothing,
                    binding,
                    span(declared.span),
                )
            }
            ast::DeclOperand::Name(_) => Expr::Nothing,
            ast::DeclOperand::Flag(word) | ast::DeclOperand::Dynamic(word) => self.word(word),
        };
        Expr::Block(clause.operands.iter().map(declare).collect())
    }
}

/// Lowers the built-in commands that set or list variables. Any other words stay a command.
fn builtin_or_command(mut words: Vec<Expr>, at: Span) -> Expr {
    let arguments = || Expr::Name(ARGUMENTS.into(), at.clone());
    let set =
        |target, value| Expr::Block(vec![Expr::assign(target, value, Binding::Local, at.clone())]);
    match &words[..] {
        [] => Expr::Nothing,
        [Expr::Text(name), rest @ ..] if ["read", "mapfile", "readarray"].contains(&&**name) => {
            read_into(rest, &at)
        }
        [Expr::Text(name)] if name == "set" => {
            Expr::Command(vec![Expr::Text("env".into())], at.clone())
        }
        [Expr::Text(name), rest @ ..] if name == "shift" => {
            let count = if let [Expr::Text(count)] = rest { count.parse().unwrap_or(1) } else { 1 };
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
    }
}

/// Lowers `read -r name`: each name gets the input, or what the user types.
fn read_into(words: &[Expr], at: &Span) -> Expr {
    let names =
        words.iter().filter_map(|word| if let Expr::Text(name) = word { Some(name) } else { None });
    let mut names: Vec<_> = names.filter(|name| !name.contains(['-', ' '])).cloned().collect();
    if names.iter().all(|name| !name.starts_with(char::is_alphabetic)) {
        names.push("REPLY".into());
    }
    let assignments = names.into_iter().map(|name| {
        let input = Expr::Element(Box::new(Expr::Variable(INPUT.into(), at.clone())));
        Expr::assign(Expr::Name(name, at.clone()), input, Binding::Nearest, at.clone())
    });
    Expr::Block(assignments.collect())
}
