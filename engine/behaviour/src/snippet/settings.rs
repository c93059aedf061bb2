//! The commands in settings that a host runs without asking: hooks, servers and install scripts.

use std::cell::LazyCell;

use soulsieve_text::format::{Document, Field, Value, frontmatter, parse_json_of_any_size};
use soulsieve_text::span::{Rewriter, Span};

use super::{Finder, Snippet, Standing};
use crate::interpret::commands_in;
use crate::{Language, Limit, SourceFile, SourceId};

impl Finder<'_, '_> {
    pub(super) fn settings(&mut self, path: &str, extension: &str) {
        let text = match extension {
            "md" => frontmatter(self.text).map_or("", |part| &self.text[part]),
            _ => self.text,
        };
        // A key can be spelled in escapes. Those that files really have stand for other characters.
        let has_escaped_ascii = LazyCell::new(|| {
            ["\\u00", "\\x", "\\U000000"].iter().any(|escape| {
                let mut codes = text.split(escape).skip(1);
                codes.any(|code| code.starts_with(['4', '5', '6', '7']))
            })
        });
        let may_hold = |field: &&String| {
            field.split('.').all(|key| key == "*" || text.contains(key)) || *has_escaped_ascii
        };
        let models = self
            .models
            .settings
            .iter()
            .filter(|model| model.settings_file.iter().any(|glob| glob.matches(path)));
        let wanted: Vec<_> = models
            .flat_map(|model| {
                model.unasked.iter().filter(may_hold).map(move |field| (field, model))
            })
            .collect();
        if wanted.is_empty() {
            return;
        }
        let document = match extension {
            "json" => parse_json_of_any_size(self.text),
            _ => Document::of_file(extension, self.text),
        };
        self.limit = document.refusal.map(|_| Limit::Settings);
        let root = Field::root(&document);
        for (path, model) in wanted {
            for field in root.select(path) {
                // A wildcard also finds descriptions and the like, so there only an object is a command.
                let is_stray =
                    path.ends_with('*') && !matches!(field.value(), Some(Value::Object(_)));
                let Some((span, line)) = command_of(&field).filter(|_| !is_stray) else { continue };
                let line = model
                    .text
                    .as_ref()
                    .map_or(line.clone(), |around| around.replace("{}", &quoted(&line)));
                self.unasked(span, &line);
            }
        }
    }

    /// A launch agent, a service or an entry of the desktop's start-up.
    pub(super) fn startup_entry(&mut self) {
        let start = ["ProgramArguments", "\nExec"].iter().find_map(|key| self.text.find(key));
        if let Some(start) = start {
            let is_xml = self.text.contains("<string>");
            let lines = self.text.lines().filter(|line| is_xml || line.starts_with("Exec"));
            let end = ["</array>", "\n["]
                .iter()
                .find_map(|end| self.text[start..].find(end))
                .map_or(self.text.len(), |length| start + length);
            self.unasked(
                start + usize::from(self.text[start..].starts_with('\n'))..end,
                &commands_in(&Vec::from_iter(lines).join("\n")),
            );
        }
    }

    /// Every place in the command stands for all of `span`.
    fn unasked(&mut self, span: Span, command: &str) {
        let Some(written) = self.text.get(span.clone()) else { return };
        let mut rewriter = Rewriter::new(written);
        rewriter.replace(0..written.len(), command);
        self.add_rewritten(Language::Shell, span.start, rewriter.finish(), Standing::Unasked);
    }
}

/// With the place where it is written.
fn command_of(field: &Field) -> Option<(Span, String)> {
    let words = |list: &Field| {
        Vec::from_iter(list.children().iter().map(|word| quoted(word.text()))).join(" ")
    };
    match field.value()? {
        Value::String(line) => Some((field.span.clone(), line.clone())),
        Value::Array(_) => Some((field.span.clone(), words(field))),
        Value::Object(_) => {
            let command = field.get("command");
            let arguments = field.get("args");
            if command.text().is_empty() {
                return None;
            }
            let last = if arguments.node.is_some() { &arguments } else { &command };
            let span = command.span.start.min(last.span.start)..command.span.end.max(last.span.end);
            Some((span, format!("{} {}", command.text(), words(&arguments))))
        }
        _ => None,
    }
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// A script that such a command names is run unasked too.
pub(crate) fn mark_their_scripts(
    snippets: &mut [Snippet<'_>],
    files: &index_vec::IndexVec<SourceId, SourceFile<'_>>,
) {
    let commands = snippets.iter().filter(|snippet| snippet.standing == Standing::Unasked);
    let words = commands.flat_map(|command| {
        command.code.split(|c: char| c.is_whitespace() || "/\\\"';&|()".contains(c))
    });
    let named: rustc_hash::FxHashSet<String> = words.map(str::to_owned).collect();
    for script in snippets.iter_mut().filter(|snippet| snippet.standing == Standing::Script) {
        script.is_started =
            files[script.file].path.rsplit('/').next().is_some_and(|name| named.contains(name));
    }
}
