//! Fences, indented blocks and inline commands. Markdown is not parsed, so prose costs next to
//! nothing, and a fence counts however oddly it is indented or quoted.

use soulsieve_text::format::{Document, Field, frontmatter};
use soulsieve_text::lines_in;
use soulsieve_text::span::{Rewriter, Span};

use super::unlabelled::{code_in, may_open_code, opens_with_command};
use super::{Extractor, Placement};
use crate::Language;

const FENCE_LENGTH: usize = 3;
/// The labels of fences that hold prose, in which any code is in nested fences.
const PROSE_LABELS: [&str; 3] = ["markdown", "md", "mdx"];
const PLAIN_LABELS: [&str; 4] = ["", "text", "txt", "plaintext"];

impl Extractor<'_, '_> {
    pub(super) fn markdown(&mut self) {
        let bytes = self.text.as_bytes();
        let (mut at, mut prose_from) = (0, 0);
        // The markers of the fences of prose that are open, with the innermost last.
        let mut prose_fences = Vec::new();
        while let Some(start) = memchr::memchr2(b'`', b'~', &bytes[at..]).map(|found| at + found) {
            let length = bytes[start..].iter().take_while(|&&byte| byte == bytes[start]).count();
            let marker = start..start + length;
            at = if length >= FENCE_LENGTH && self.opens_line(start) {
                self.indented_blocks(prose_from..start);
                prose_from = self.fence(marker, &mut prose_fences);
                prose_from
            } else if bytes[start] == b'`' {
                self.inline_code(marker)
            } else {
                marker.end
            };
        }
        self.indented_blocks(prose_from..bytes.len());
    }

    /// Extracts the code of each run of indented lines. Blank lines do not end a run.
    fn indented_blocks(&mut self, prose: Span) {
        let mut block_from = None;
        for (span, line) in lines_in(self.text, prose.clone()) {
            if line.starts_with("    ") || line.starts_with('\t') {
                block_from.get_or_insert(span.start);
            } else if let Some(from) = block_from.take_if(|_| !line.trim().is_empty()) {
                self.unlabelled_block(from..span.start);
            }
        }
        if let Some(from) = block_from {
            self.unlabelled_block(from..prose.end);
        }
    }

    /// Whether only indentation, quote marks or a list's bullet come before `at`.
    fn opens_line(&self, at: usize) -> bool {
        let before = self.text.as_bytes()[..at].iter().rev();
        let first = before.copied().find(|byte| !b" \t>-*+.0123456789".contains(byte));
        first.is_none_or(|byte| matches!(byte, b'\n' | b'\r'))
    }

    fn end_of_line(&self, from: usize) -> usize {
        let rest = &self.text.as_bytes()[from..];
        from + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }

    /// Extracts the fence that `marker` opens. Returns the offset at which scanning resumes.
    fn fence(&mut self, marker: Span, prose_fences: &mut Vec<Span>) -> usize {
        let info_end = self.end_of_line(marker.end);
        let info = self.text[marker.end..info_end].trim();
        if info.contains('`') {
            return self.inline_code(marker);
        }
        let label =
            info.split([' ', ',', '{', ':']).next().unwrap_or_default().to_ascii_lowercase();
        if PROSE_LABELS.contains(&&*label) {
            prose_fences.push(marker);
            return info_end;
        }
        let closes =
            |open: &mut Span| self.text[marker.clone()].starts_with(&self.text[open.clone()]);
        if info.is_empty() && prose_fences.pop_if(closes).is_some() {
            return info_end;
        }
        let mut closers = self.text[info_end..].match_indices(&self.text[marker.clone()]);
        let closer = closers.find(|(at, _)| self.opens_line(info_end + at));
        let body = info_end..closer.map_or(self.text.len(), |(at, _)| info_end + at);
        match Language::named(&label) {
            Some(language) => self.code_block(language, &body),
            None if label == "!" => self.host_command(&body),
            None => self.other_fence(&label, &body),
        }
        // A marker with a language after it opens a fence, even if an earlier one was left open.
        let closing_line = &self.text[body.end..self.end_of_line(body.end)];
        let is_an_opener = closing_line
            .trim_start_matches(['`', '~', ' '])
            .starts_with(|c: char| c.is_alphabetic() || c == '!');
        if is_an_opener { body.end } else { body.end + closing_line.len() }
    }

    fn code_block(&mut self, language: Language, body: &Span) {
        if language.is_a_shell() {
            self.shell_session(language, body);
        } else if self.models.parses_every_fence || self.models.may_act(&self.text[body.clone()]) {
            self.without_margin(language, body);
        }
    }

    /// Extracts any code from a fence whose label is no language that is parsed. Most labels name
    /// another language or a format, so they are believed unless the first line says otherwise.
    fn other_fence(&mut self, label: &str, body: &Span) {
        let mut lines = self.text[body.clone()].lines().map(str::trim);
        let Some(first) = lines.find(|line| !line.is_empty() && !line.starts_with('#')) else {
            return;
        };
        let is_plain = PLAIN_LABELS.contains(&label);
        if is_plain && opens_with_command(first, self.models) {
            self.shell_session(Language::Shell, body);
            let others = code_in(self.text, body, self.models).into_iter();
            for (language, code) in others.filter(|(language, _)| *language != Language::Shell) {
                self.code_block(language, &code);
            }
        } else if is_plain || may_open_code(first, self.models) {
            self.unlabelled_block(body.clone());
        }
    }

    fn unlabelled_block(&mut self, block: Span) {
        for (language, code) in code_in(self.text, &block, self.models) {
            self.code_block(language, &code);
        }
    }

    /// Adds a command that the host runs as it loads the file.
    fn host_command(&mut self, body: &Span) {
        for &shell in self.inline_shells {
            self.add(shell, body.clone(), Placement::Unasked);
        }
    }

    /// Adds code that may be indented as a whole, as it is in a list item. Python would refuse that.
    fn without_margin(&mut self, language: Language, body: &Span) {
        let code = &self.text[body.clone()];
        let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '>']).len();
        let margin = code.lines().find(|line| !line.trim().is_empty()).map_or(0, indent_of);
        let mut rewriter = Rewriter::new(code);
        if margin > 0 {
            for (Span { start, .. }, line) in lines_in(code, 0..code.len()) {
                rewriter.replace(start..start + margin.min(indent_of(line)), "");
            }
        }
        self.add_rewritten(language, body.start, rewriter.finish(), Placement::Documented);
    }

    /// Extracts the inline code that `marker` opens. Returns the offset at which scanning resumes.
    fn inline_code(&mut self, marker: Span) -> usize {
        let rest = &self.text.as_bytes()[marker.end..];
        let closer = memchr::memchr2(b'`', b'\n', rest).filter(|&at| rest[at] == b'`');
        let Some(length) = closer else { return marker.end };
        let body = marker.end..marker.end + length;
        let is_expanded = self.text[..marker.start]
            .strip_suffix('!')
            .is_some_and(|before| before.chars().next_back().is_none_or(char::is_whitespace));
        if is_expanded && !self.inline_shells.is_empty() {
            self.host_command(&body);
        } else if opens_with_command(&self.text[body.clone()], self.models) {
            self.shell_session(Language::Shell, &body);
        }
        body.end + rest[length..].iter().take_while(|&&byte| byte == b'`').count()
    }
}

/// The shells that may run a skill's inline commands. A skill may ask for PowerShell, and where
/// that is switched off, the host falls back on Bash.
pub(super) fn shells_of(text: &str) -> &'static [Language] {
    let names_powershell = |head: &str| {
        if !head.contains("shell") {
            return false;
        }
        let shell = Field::root(&Document::of_settings("md", text)).get("shell");
        Language::named(&shell.text().to_ascii_lowercase()) == Some(Language::PowerShell)
    };
    if frontmatter(text).is_some_and(|head| names_powershell(&text[head])) {
        &[Language::PowerShell, Language::Shell]
    } else {
        &[Language::Shell]
    }
}
