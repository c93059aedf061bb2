//! Finds a `when` that nothing can meet, by trying to make up a file that meets it.

use soulsieve_package::Package;
use soulsieve_rules::pack::{LocatedRule, When};

use super::Review;

/// Combined with [`FOLDERS`], these names give a file of every role.
const NAMES: [&str; 7] = ["x.md", "x.json", "x.svg", "x.py", "USER.md", "MEMORY.md", "soul.json"];
const FOLDERS: [&str; 2] = ["x", "memory"];

impl Review {
    /// Reports a `when` that nothing can meet. `key` is the rule's key that it stands under.
    pub(super) fn check_when(&mut self, rule: &LocatedRule<'_>, when: &When, key: &str) {
        let mut is_misspelled = false;
        for (value, why) in misspelled(when) {
            is_misspelled = true;
            self.errors.push(rule.problem_at_breadcrumbs(
                format!("nothing can meet `{value}`: {why}"),
                &[key, value],
            ));
        }
        let matches = &rule.definition.matches;
        let reads_text = matches.has_patterns() && matches.indicators.is_empty();
        let why = if !is_misspelled && !some_path_fits(when) {
            "no file has all that `path`, `name`, `extension`, `role`, `frontmatter` and `fence` ask for"
        } else if key == "when" && reads_text && when.content == ["unread"] {
            "an `unread` file has no text to match"
        } else if key == "when" && !when.decoded.is_empty() && !matches.javascript_regex.is_empty()
        {
            "a `javascript-regex` sees no payloads, and `decoded` admits nothing else"
        } else {
            return;
        };
        self.errors.push(rule.problem(format!("nothing can meet this: {why}"), key));
    }
}

/// Each path, name and extension that no file can have, with the reason.
fn misspelled(when: &When) -> impl Iterator<Item = (&str, &'static str)> {
    let paths = faults_in(&when.path, path_fault);
    paths
        .chain(faults_in(&when.name, name_fault))
        .chain(faults_in(&when.extension, extension_fault))
}

fn faults_in(
    values: &[String],
    fault: fn(&str) -> Option<&'static str>,
) -> impl Iterator<Item = (&str, &'static str)> {
    values.iter().filter_map(move |value| Some((value.as_str(), fault(value)?)))
}

fn path_fault(path: &str) -> Option<&'static str> {
    if path.trim_end_matches("/**").split('/').any(|part| part.matches('*').count() > 1) {
        Some(
            "each part of a path may hold one `*`, and only the last can be `**`; for any folder use `name` or `extension`",
        )
    } else if path.contains('\\') || path.split('/').any(|part| matches!(part, "" | ".")) {
        Some(
            "a path begins at the package, ends in a file and has `/` between its parts, as in `scripts/*`",
        )
    } else {
        None
    }
}

fn name_fault(name: &str) -> Option<&'static str> {
    name.contains(['/', '*'])
        .then_some("a name is written out, without a folder; use `path` or `extension`")
}

fn extension_fault(extension: &str) -> Option<&'static str> {
    extension
        .contains(['.', '*'])
        .then_some("an extension is what follows the last dot, as in `md`")
}

/// Whether any of a set of made-up files meets the conditions on paths and formats.
fn some_path_fits(when: &When) -> bool {
    let by_extension = when.extension.iter().map(|extension| format!("x.{extension}"));
    let names: Vec<String> =
        NAMES.map(String::from).into_iter().chain(when.name.clone()).chain(by_extension).collect();
    let anywhere = ["*".to_owned(), "*/*".to_owned()];
    let patterns = if when.path.is_empty() { &anywhere[..] } else { &when.path };
    let paths = patterns.iter().flat_map(|pattern| {
        let (folder, last) = pattern.rsplit_once('/').unwrap_or(("", pattern));
        let filled = names.iter().flat_map(move |name| [name.clone(), last.replace('*', name)]);
        filled
            .flat_map(move |name| FOLDERS.map(|any| format!("{}/{name}", folder.replace('*', any))))
    });
    let fence = when.fence.as_deref().unwrap_or_default();
    let text = format!("---\nname: x\n---\n```{fence}\n{{}}\n```\n");
    let by_path = When { content: Vec::new(), bad_path: false, ..when.clone() };
    paths.into_iter().any(|path| {
        let package = Package::from_files("trial", [(path.trim_start_matches('/'), text.as_str())]);
        package.files.iter().any(|file| by_path.admits(file))
    })
}
