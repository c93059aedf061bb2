//! The code cells of a Jupyter notebook, as one Python program.

use soulsieve_text::format::{Field, parse_json_of_any_size};
use soulsieve_text::span::Rewriter;

use super::{Extractor, Placement};
use crate::{Language, Limit};

impl Extractor<'_, '_> {
    pub(super) fn notebook(&mut self) {
        let document = parse_json_of_any_size(self.text);
        self.limit = document.refusal.map(|_| Limit::Notebook);
        let mut program = Rewriter::new(self.text);
        for cell in Field::root(&document).select("cells.*") {
            if cell.get("cell_type").text() != "code" {
                continue;
            }
            let source = cell.get("source");
            let lines = if source.text().is_empty() { source.children() } else { vec![source] };
            let is_shell = lines.first().is_some_and(|first| {
                ["%%bash", "%%sh"].iter().any(|magic| first.text().starts_with(magic))
            });
            if is_shell {
                let mut script = Rewriter::new(self.text);
                append(&mut script, &lines, str::to_owned);
                self.add_program(Language::Shell, script);
            } else {
                append(&mut program, &lines, as_python);
            }
        }
        self.add_program(Language::Python, program);
    }

    fn add_program(&mut self, language: Language, program: Rewriter<'_>) {
        if program.consumed() > 0 {
            self.add_rewritten(language, 0, program.finish_here(), Placement::Extract);
        }
    }
}

fn append(program: &mut Rewriter<'_>, lines: &[Field], translate: fn(&str) -> String) {
    for (index, line) in lines.iter().enumerate() {
        let separator = if index == 0 { "\n" } else { "" };
        program.replace(program.consumed()..line.span.start, separator);
        let translated: String = line.text().split_inclusive('\n').map(translate).collect();
        program.replace(line.span.clone(), &translated);
    }
}

/// Translates a line of a notebook: `!command` and `%pip` become calls, and other magics become
/// comments.
fn as_python(line: &str) -> String {
    let statement = line.trim_start();
    let indent = &line[..line.len() - statement.len()];
    let pip = statement.strip_prefix('%').filter(|magic| magic.starts_with("pip "));
    match statement.strip_prefix('!').or(pip) {
        Some(command) => {
            let quoted = command.trim_end().replace('\\', r"\\").replace('"', "\\\"");
            format!("{indent}__import__('os').system(\"{quoted}\")\n")
        }
        None if statement.starts_with('%') => format!("{indent}# {statement}"),
        None => line.to_owned(),
    }
}
