//! What a package's scripts do beyond their own folder, which its description should account for.

use soulsieve_package::Subject;
use soulsieve_scanner::{Action, Behaviour};

use super::{Input, Snippet};

/// Hosts first, since the other actions harm only through one.
pub(crate) fn actions<'a>(subject: &'a Subject, behaviour: &Behaviour) -> Vec<Input<'a>> {
    let is_remote: fn(&Action) -> bool =
        |host| !matches!(host.kind.as_deref(), Some("loopback" | "unknown"));
    let is_the_users: fn(&Action) -> bool =
        |path| path.value.starts_with("~/") || path.value.starts_with("/etc/");
    let is_whole: fn(&Action) -> bool = |variable| variable.value == "*";
    let kinds = [
        ("contacts the server", &behaviour.hosts, is_remote),
        ("reads the file", &behaviour.reads, is_the_users),
        ("changes the file", &behaviour.writes, is_the_users),
        ("sets this to start by itself:", &behaviour.startup, |_| true),
        ("takes all environment variables:", &behaviour.environment, is_whole),
    ];
    let actions = kinds.into_iter().flat_map(|(verb, actions, matters)| {
        let done = actions.iter().filter(move |action| !action.documented && matters(action));
        done.filter_map(move |action| {
            let place = line_of(subject, &action.file, action.line)?;
            Some(Input::Action { words: format!("{verb} {}", action.value), place })
        })
    });
    actions.collect()
}

/// `path` is as reports show it.
pub(crate) fn line_of<'a>(subject: &'a Subject, path: &str, line: usize) -> Option<Snippet<'a>> {
    let files = &subject.package.files;
    let is_shown_so = |file: &soulsieve_package::File| soulsieve_text::escape(&file.path) == path;
    let file = subject.package.find(path).or_else(|| files.position(is_shown_so))?;
    let mut lines = files[file].raw().split_inclusive('\n');
    let start = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
    Some(Snippet::of(subject, file, start..start + lines.next()?.trim_end().len()))
}
