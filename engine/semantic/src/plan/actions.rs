//! What a package's scripts do beyond their own folder, which its description should account for.

use soulsieve_package::Subject;
use soulsieve_scanner::{Action, Behaviour};

use super::{QueryInput, Snippet};

type ActionFilter = fn(&Action) -> bool;

/// The undocumented actions that are worth a question. Hosts come first, since the other actions
/// do harm only through a host.
pub(crate) fn actions<'a>(subject: &'a Subject, behaviour: &Behaviour) -> Vec<QueryInput<'a>> {
    let kinds: [(_, _, ActionFilter); 5] = [
        ("contacts the server", &behaviour.hosts, is_remote_host),
        ("reads the file", &behaviour.reads, is_user_or_system_file),
        ("changes the file", &behaviour.writes, is_user_or_system_file),
        ("sets this to start by itself:", &behaviour.startup, |_| true),
        ("takes all environment variables:", &behaviour.environment, is_whole_environment),
    ];
    let mut inputs = Vec::new();
    for (verb, actions, matters) in kinds {
        for action in actions.iter().filter(|action| !action.documented && matters(action)) {
            if let Some(place) = line_of(subject, &action.file, action.line) {
                inputs
                    .push(QueryInput::Action { words: format!("{verb} {}", action.value), place });
            }
        }
    }
    inputs
}

fn is_remote_host(host: &Action) -> bool {
    !matches!(host.kind.as_deref(), Some("loopback" | "unknown"))
}

fn is_user_or_system_file(path: &Action) -> bool {
    path.value.starts_with("~/") || path.value.starts_with("/etc/")
}

fn is_whole_environment(variable: &Action) -> bool {
    variable.value == "*"
}

/// One line of a file, counted from 1. `path` may be escaped, as reports show it.
pub(crate) fn line_of<'a>(subject: &'a Subject, path: &str, line: usize) -> Option<Snippet<'a>> {
    let files = &subject.package.files;
    let matches_when_escaped =
        |file: &soulsieve_package::File| soulsieve_text::escape(&file.path) == path;
    let file = subject.package.find(path).or_else(|| files.position(matches_when_escaped))?;
    let mut lines = files[file].raw().split_inclusive('\n');
    let start = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
    Some(Snippet::of(subject, file, start..start + lines.next()?.trim_end().len()))
}
