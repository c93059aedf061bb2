//! Commands as documents show them: with prompts, quote marks, `<placeholders>` and remarks.

use soulsieve_text::lines_in;
use soulsieve_text::span::{Rewriter, Rewritten, Span};

use super::unlabelled::language_of;
use super::{Extractor, Placement};
use crate::Language;
use crate::syntax::HOLE_TEXT;

impl Extractor<'_, '_> {
    /// Adds the commands of a block. To a shell, the apostrophe of a remark among them opens a
    /// string that hides the lines after it, but a reader runs those lines. So such a block is
    /// added a second time, without its remarks.
    pub(super) fn shell_session(&mut self, language: Language, body: &Span) {
        let session = &self.text[body.clone()];
        let commands = commands_of(session, |_| false);
        self.add_rewritten(language, body.start, commands, Placement::Documented);
        let mut after_a_remark = session.lines().skip_while(|line| !is_a_remark(line)).skip(1);
        let matters = |line: &str| {
            self.models.parses_every_fence || language_of(line.trim(), self.models).is_some()
        };
        if after_a_remark.any(matters) {
            let commands = commands_of(session, is_a_remark);
            self.add_rewritten(language, body.start, commands, Placement::Documented);
        }
    }
}

/// Rewrites a session as code, with the lines that `is_left_out` blank.
fn commands_of(session: &str, is_left_out: fn(&str) -> bool) -> Rewritten {
    let mut rewriter = Rewriter::new(session);
    for (Span { start, .. }, line) in lines_in(session, 0..session.len()) {
        if is_left_out(line) {
            rewriter.replace(start..start + line.trim_end().len(), "");
            continue;
        }
        let command = line.trim_start_matches([' ', '\t']);
        let prompt = ["$ ", "> "].into_iter().find(|prompt| command.starts_with(prompt));
        let margin = line.len() - command.len() + prompt.map_or(0, str::len);
        if margin > 0 {
            rewriter.replace(start..start + margin, "");
        }
        for placeholder in placeholders(&line[margin..]) {
            let at = start + margin;
            rewriter.replace(at + placeholder.start..at + placeholder.end, HOLE_TEXT);
        }
    }
    rewriter.finish()
}

/// Whether a line has a lone apostrophe after a letter, as in "don't", outside strings and comments.
fn is_a_remark(line: &str) -> bool {
    line.split_once('\'').is_some_and(|(before, after)| {
        before.ends_with(char::is_alphabetic)
            && !before.contains(['"', '#'])
            && after.matches('\'').count() % 2 == 0
    })
}

/// Finds each `<name>`. A redirection differs by a space or a missing `>`, and a heredoc by a
/// second `<`.
fn placeholders(line: &str) -> impl Iterator<Item = Span> {
    let last_end_tag = line.rfind("</");
    line.match_indices('<').filter_map(move |(start, _)| {
        let rest = &line[start + 1..];
        let length = rest.find(|c: char| !c.is_alphanumeric() && !"_-. ".contains(c))?;
        let is_named = rest.starts_with(char::is_alphabetic) && !rest[..length].ends_with(' ');
        let is_closed = rest[length..].starts_with('>') && last_end_tag < Some(start);
        (is_named && is_closed && !line[..start].ends_with('<')).then(|| start..start + length + 2)
    })
}
