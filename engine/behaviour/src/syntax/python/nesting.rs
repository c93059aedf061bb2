//! Refuses Python that is too deep or too long to parse, by its tokens alone.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};
use soulsieve_base::limits;

use crate::Limit;

/// The parser's tree takes over 100 bytes a token, and cannot be stopped while it grows.
const MOST_TOKENS: usize = 2_000_000;

/// Stands in for the limits that the parser lacks. A tree is no deeper than the number of tokens in
/// the open expressions.
pub(super) fn exceeded_limit(code: &str) -> Option<Limit> {
    let mut lexer = lexer::lex(code, Mode::Module);
    let mut enclosing = Vec::new();
    let mut open_tokens = 0;
    for _ in 0..MOST_TOKENS {
        match lexer.next_token() {
            TokenKind::EndOfFile => return None,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                open_tokens += 1;
                enclosing.push(open_tokens);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace | TokenKind::Dedent => {
                open_tokens = enclosing.pop().unwrap_or(open_tokens);
            }
            // A lambda's parameters have commas, and its body nests all the same.
            TokenKind::Lambda => {
                open_tokens += 1;
                enclosing.push(open_tokens);
            }
            TokenKind::Comma | TokenKind::Semi | TokenKind::Newline => {
                open_tokens = enclosing.last().copied().unwrap_or(0)
            }
            _ => open_tokens += 1,
        }
        if open_tokens > 16 * limits::CODE_NESTING {
            return Some(Limit::Nesting);
        }
    }
    Some(Limit::Parsing)
}
