//! Lowers a command's redirections.

use shuck_ast::{self as ast, RedirectKind};

use super::{Lowerer, span};
use crate::syntax::{Direction, Expr, Redirect};

impl Lowerer<'_> {
    pub(super) fn redirected(&mut self, command: Expr, written: &[ast::Redirect]) -> Expr {
        let (mut redirects, mut readers) = (Vec::new(), Vec::new());
        // What goes to standard error is no output.
        let mut is_silent = false;
        for redirect in written {
            let word = match &redirect.target {
                ast::RedirectTarget::Word(word) => word,
                ast::RedirectTarget::Heredoc(heredoc) => {
                    let target = self.heredoc(&heredoc.body);
                    redirects.push(Redirect {
                        direction: Direction::FromText,
                        target,
                        span: span(redirect.span),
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
            let is_standard = match &target {
                Expr::Text(text) => ["0", "1", "2", "-", "/dev/null"].contains(&&**text),
                _ => false,
            };
            let direction = match (redirect.kind, redirect.fd) {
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
            redirects.push(Redirect { direction, target, span: span(redirect.span) });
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
