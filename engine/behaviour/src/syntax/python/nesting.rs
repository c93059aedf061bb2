//! Refuses Python that is too deep or too long to parse, by its tokens alone.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};
use soulsieve_base::limits;

use crate::Limit;

/// The parser's tree takes over 100 bytes a token, and cannot be stopped while it grows.
const MOST_TOKENS: usize = 2_000_000;

/// A bracket, a block or a lambda that has not ended yet.
struct Enclosing {
    open_tokens: usize,
    is_lambda: bool,
}

/// Stands in for the limits that the parser lacks. A tree is no deeper than the number of tokens in
/// the open expressions.
pub(super) fn exceeded_limit(code: &str) -> Option<Limit> {
    let mut lexer = lexer::lex(code, Mode::Module);
    let mut enclosing: Vec<Enclosing> = Vec::new();
    let mut open_tokens = 0;
    for _ in 0..MOST_TOKENS {
        match lexer.next_token() {
            TokenKind::EndOfFile => return None,
            // A lambda's parameters have commas, and its body nests all the same.
            kind @ (TokenKind::Lpar
            | TokenKind::Lsqb
            | TokenKind::Lbrace
            | TokenKind::Indent
            | TokenKind::Lambda) => {
                open_tokens += 1;
                enclosing.push(Enclosing { open_tokens, is_lambda: kind == TokenKind::Lambda });
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::Dedent => {
                close_lambdas(&mut enclosing);
                open_tokens = enclosing.pop().map_or(open_tokens, |bracket| bracket.open_tokens);
            }
            kind @ (TokenKind::Comma | TokenKind::Semi | TokenKind::Newline) => {
                if kind != TokenKind::Comma {
                    close_lambdas(&mut enclosing);
                }
                open_tokens = enclosing.last().map_or(0, |innermost| innermost.open_tokens);
            }
            _ => open_tokens += 1,
        }
        if open_tokens > 16 * limits::CODE_NESTING {
            return Some(Limit::Nesting);
        }
    }
    Some(Limit::Parsing)
}

/// A lambda has no token that closes it. It ends with its bracket or its statement at the latest.
fn close_lambdas(enclosing: &mut Vec<Enclosing>) {
    while enclosing.pop_if(|innermost| innermost.is_lambda).is_some() {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lambdas_count_as_nested_only_if_they_are() {
        let in_turn = "rows.sort(key=lambda row: row[0])\nfirst = lambda a, b: a\n".repeat(5_000);
        assert!(exceeded_limit(&in_turn).is_none());
        let nested = "lambda a, b: ".repeat(10_000) + "0";
        assert!(matches!(exceeded_limit(&nested), Some(Limit::Nesting)));
    }
}
