//! pip's requirements files.

use soulsieve_text::span::Span;

use super::ManifestReader;
use crate::Ecosystem::Pypi;
use crate::{Role, Spec};

/// If a smaller share of a file's lines are requirements, the file is a document, and its other
/// lines are no faults.
const LEAST_UNDERSTOOD_PERCENT: usize = 50;

const LONG_OPTIONS: [&str; 6] = [
    "--index-url",
    "--find-links",
    "--extra-index-url",
    "--requirement",
    "--constraint",
    "--editable",
];

/// Whether the path is that of a requirements file, by its name or its folder's name.
pub(super) fn is_requirements_path(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    let (name, folder) = (parts.next().unwrap_or_default(), parts.next());
    let Some((stem, "txt" | "in" | "lock")) = name.rsplit_once('.') else { return false };
    stem.to_ascii_lowercase().contains("requirements")
        || stem == "constraints"
        || folder == Some("requirements")
}

impl ManifestReader<'_, '_> {
    pub(super) fn requirements(&mut self) {
        let lines = self.logical_lines();
        let is_understood = |line: &str| {
            line.starts_with(['-', '.', '/']) && !line.starts_with("- ")
                || Spec::of_python(without_options(line)).is_some()
        };
        let understood = lines.iter().filter(|(line, _)| is_understood(line)).count();
        let is_a_list = understood * 100 >= lines.len() * LEAST_UNDERSTOOD_PERCENT;
        for (line, span) in lines.into_iter().filter(|(line, _)| is_a_list || is_understood(line)) {
            self.requirement(&line, span, false);
        }
    }

    /// The file's lines without comments. A line that ends in `\` is joined to the next.
    fn logical_lines(&self) -> Vec<(String, Span)> {
        let mut lines: Vec<(String, Span)> = Vec::new();
        let mut is_continued = false;
        for line in self.text.split(['\n', '\r']).filter(|line| !line.is_empty()) {
            let mut marks = line.match_indices('#').map(|(at, _)| at);
            let comment = marks.find(|&at| at == 0 || line[..at].ends_with(char::is_whitespace));
            let line = line[..comment.unwrap_or(line.len())].trim();
            let part = line.trim_end_matches('\\');
            if is_continued && let Some((joined, _)) = lines.last_mut() {
                *joined += &format!(" {part}");
            } else if !part.is_empty() {
                lines.push((part.to_owned(), self.span_of(part.trim_end())));
            }
            is_continued = line.ends_with('\\');
        }
        lines
    }

    pub(super) fn requirement(&mut self, line: &str, span: Span, is_dev: bool) {
        let (option, value) = if line.starts_with("--") {
            line.split_once(['=', ' ', '\t']).unwrap_or((line, ""))
        } else if line.starts_with('-') {
            line.split_at_checked(2).unwrap_or(("", line))
        } else {
            ("", line)
        };
        let value = value.trim();
        // pip takes any beginning of an option that is unambiguous.
        let option = LONG_OPTIONS
            .into_iter()
            .find(|whole| option.len() > 2 && whole.starts_with(option))
            .unwrap_or(option);
        match option {
            "-i" | "--index-url" => self.registry(Pypi, value, Role::Replacing, span),
            "-f" | "--find-links" | "--extra-index-url" => {
                self.registry(Pypi, value, Role::Extra, span)
            }
            "-r" | "--requirement" | "-c" | "--constraint" => match Spec::at(Pypi, value) {
                Some(remote) => self.declare(Some(remote), span, is_dev),
                None => self.collector.lists.push(value.to_owned()),
            },
            "" | "-e" | "--editable" if !value.starts_with(['.', '/']) => {
                let mut spec = Spec::of_python(without_options(value));
                if let Some(spec) = &mut spec {
                    spec.has_hash |= line.contains("--hash");
                }
                self.declare(spec, span, is_dev);
            }
            _ => {}
        }
    }
}

fn without_options(line: &str) -> &str {
    line.split(" --").next().unwrap_or_default()
}
