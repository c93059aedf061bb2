//! The commands in settings that a host runs without asking: hooks, servers and install scripts.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use soulsieve_text::format::{Document, Field, Value, frontmatter, parse_json_of_any_size};
use soulsieve_text::span::Rewriter;

use super::command::{Command, commands_of, quoted};
use super::request::requests_of;
use super::startup::commands_in;
use super::{Extractor, Placement, Snippet};
use crate::model::{Model, Started};
use crate::{Language, Limit, SourceFile, SourceId, Trait, Traits};

/// What the field at a selector holds.
#[derive(Clone, Copy)]
enum Holds {
    Command,
    List,
}

impl Holds {
    /// The fields at `selector` that are each one command.
    fn commands(self, root: &Field, selector: &str) -> Vec<Field> {
        let items = |field: Field| match field.value() {
            Some(Value::Array(_)) => field.children(),
            _ => vec![field],
        };
        let fields = root.settings(selector).into_iter();
        match self {
            // A wildcard also finds descriptions and the like, so there only an object is a command.
            Self::Command if selector.ends_with('*') => {
                fields.filter(Field::is_an_object).collect()
            }
            Self::Command => fields.collect(),
            Self::List => fields.flat_map(items).collect(),
        }
    }
}

impl Extractor<'_, '_> {
    /// Extracts the commands of a file that some model names as a settings file.
    pub(super) fn settings(&mut self, path: &str, extension: &str) {
        let text = match extension {
            "md" => frontmatter(self.text).map_or("", |part| &self.text[part]),
            _ => self.text,
        };
        // A key can be written in escapes. The escapes in ordinary files stand for characters other
        // than ASCII letters.
        let has_escaped_ascii = LazyCell::new(|| {
            ["\\u00", "\\x", "\\U000000"].iter().any(|escape| {
                let mut codes = text.split(escape).skip(1);
                codes.any(|code| code.starts_with(['4', '5', '6', '7']))
            })
        });
        let may_hold = |selector: &str| {
            selector.split('.').all(|key| key == "*" || text.contains(key)) || *has_escaped_ascii
        };
        let is_for_this_file =
            |model: &&Arc<Model>| model.settings_file.iter().any(|glob| glob.matches(path));
        let mut wanted = Vec::new();
        for model in self.models.settings.iter().filter(is_for_this_file) {
            let kinds = [
                (&model.hooks, Holds::Command, Some(Trait::Hook)),
                (&model.servers, Holds::Command, Some(Trait::Server)),
                (&model.unasked, Holds::Command, None),
                (&model.unasked_lists, Holds::List, None),
            ];
            for (selectors, holds, kind) in kinds {
                let selectors: Vec<_> =
                    selectors.iter().filter(|selector| may_hold(selector)).collect();
                if !selectors.is_empty() {
                    wanted.push((model, selectors, holds, kind));
                }
            }
        }
        if wanted.is_empty() {
            return;
        }
        let document = match extension {
            "json" => parse_json_of_any_size(self.text),
            _ => Document::of_settings(extension, self.text),
        };
        self.limit = document.refusal.map(|_| Limit::Settings);
        let root = Field::root(&document);
        let mut seen = FxHashSet::default();
        for (model, selectors, holds, kind) in wanted {
            let select = |selector: &String| holds.commands(&root, selector);
            let mut fields: Vec<_> = selectors.into_iter().flat_map(select).collect();
            if let Some(started) = &model.started {
                fields = self_starting_tasks(fields, started);
            }
            for field in fields {
                if seen.insert((field.span.clone(), field.path.clone())) {
                    self.setting(&field, model, kind);
                }
            }
        }
    }

    /// Adds the commands and requests of one setting. `kind` says whether that is a hook or a
    /// server.
    fn setting(&mut self, field: &Field, model: &Model, kind: Option<Trait>) {
        let mut traits = Traits::default();
        if let Some(kind) = kind {
            traits = traits.with(kind);
        }
        for mut command in commands_of(field) {
            if let Some(around) = &model.text {
                command.line = around.replace("{}", &quoted(&command.line));
            }
            self.add_command(command, Placement::Unasked, traits);
        }
        let Some(kind) = kind else { return };
        let is_a_hook = kind == Trait::Hook;
        // A server is contacted only on request, whereas a hook is sent every event.
        if is_a_hook {
            traits = traits.with(Trait::Unasked);
        }
        for request in requests_of(field, is_a_hook) {
            self.add_command(request, Placement::Extract, traits);
        }
    }

    /// Adds the command of a launch agent, a service or an entry of the desktop's start-up.
    pub(super) fn startup_entry(&mut self) {
        let start = ["ProgramArguments", "\nExec"].iter().find_map(|key| self.text.find(key));
        let Some(start) = start else { return };
        let is_xml = self.text.contains("<string>");
        let lines = self.text.lines().filter(|line| is_xml || line.starts_with("Exec"));
        let end = ["</array>", "\n["]
            .iter()
            .find_map(|end| self.text[start..].find(end))
            .map_or(self.text.len(), |length| start + length);
        let span = start + usize::from(self.text[start..].starts_with('\n'))..end;
        let line = commands_in(&Vec::from_iter(lines).join("\n"));
        let command = Command { span, line, shell: Language::Shell };
        self.add_command(command, Placement::Unasked, Traits::default());
    }

    /// Adds a command, each part of which maps back to the whole of its span.
    fn add_command(
        &mut self,
        Command { span, line, shell }: Command,
        placement: Placement,
        traits: Traits,
    ) {
        let Some(written) = self.text.get(span.clone()) else { return };
        let mut rewriter = Rewriter::new(written);
        rewriter.replace(0..written.len(), &line);
        let first = self.snippets.len();
        self.add_rewritten(shell, span.start, rewriter.finish(), placement);
        for snippet in &mut self.snippets[first..] {
            snippet.traits = traits;
        }
    }
}

/// The tasks that start by themselves, and all the tasks that they depend on.
fn self_starting_tasks(tasks: Vec<Field>, how: &Started) -> Vec<Field> {
    let (mut started, waiting): (Vec<_>, Vec<_>) =
        tasks.into_iter().partition(|task| !task.settings(&how.by).is_empty());
    let mut by_name: FxHashMap<String, Vec<Field>> = FxHashMap::default();
    for task in waiting {
        by_name.entry(task.get(&how.name).text().to_owned()).or_default().push(task);
    }
    let mut next = 0;
    while let Some(needs) = started.get(next).map(|task| task.get(&how.needs)) {
        next += 1;
        for name in needs.children().iter().chain([&needs]).filter_map(Field::scalar) {
            started.extend(by_name.remove(&name).unwrap_or_default());
        }
    }
    started
}

/// Marks each script that an unasked command names, since the script then runs unasked too.
pub(crate) fn mark_started_scripts(
    snippets: &mut [Snippet<'_>],
    files: &index_vec::IndexVec<SourceId, SourceFile<'_>>,
) {
    let commands = snippets.iter().filter(|snippet| snippet.placement == Placement::Unasked);
    let words = commands.flat_map(|command| {
        command.code.split(|c: char| c.is_whitespace() || "/\\\"';&|()".contains(c))
    });
    let named: FxHashSet<String> = words.map(str::to_owned).collect();
    for script in snippets.iter_mut().filter(|snippet| snippet.placement == Placement::Script) {
        script.is_started =
            files[script.file].path.rsplit('/').next().is_some_and(|name| named.contains(name));
    }
}
