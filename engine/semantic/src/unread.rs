//! The parts of a package that the model did not read, and why.

use std::collections::BTreeMap;

use soulsieve_package::{FileId, Subject};
use soulsieve_text::Lines;
use soulsieve_text::span::{Span, merge};

use crate::plan::QueryInput;

/// A note names this many ranges of lines.
const MOST_RANGES: usize = 20;

/// The spans that were not read, by file and reason.
#[derive(Default)]
pub(crate) struct Unread(BTreeMap<(FileId, String), Vec<Span>>);

impl Unread {
    pub(crate) fn add(&mut self, input: &QueryInput<'_>, why: &str) {
        for part in input.parts() {
            self.0.entry((part.file, why.to_owned())).or_default().push(part.span.clone());
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let mut by_file: BTreeMap<FileId, Vec<Span>> = BTreeMap::new();
        for ((file, _), spans) in &self.0 {
            by_file.entry(*file).or_default().extend(spans.iter().cloned());
        }
        by_file.into_values().flat_map(merge).map(|span| span.len()).sum()
    }

    /// One note for each file and reason, which names the lines.
    pub(crate) fn notes(self, subject: &Subject) -> impl Iterator<Item = (Option<FileId>, String)> {
        self.0.into_iter().map(|((file, why), spans)| {
            let lines = lines_of(subject.file(file).raw(), &merge(spans));
            (Some(file), format!("lines {lines}: {why}"))
        })
    }
}

/// The lines that the spans cover, such as "3-40, 52-90".
fn lines_of(text: &str, spans: &[Span]) -> String {
    let lines = Lines::new(text);
    let line_at = |offset| lines.position(offset).line;
    let range = |span: &Span| {
        let last_byte = span.end.max(span.start + 1) - 1;
        format!("{}-{}", line_at(span.start), line_at(last_byte))
    };
    let mut ranges: Vec<String> = spans.iter().take(MOST_RANGES).map(range).collect();
    if let Some(next) = spans.get(MOST_RANGES) {
        ranges.push(format!("and parts from {} on", line_at(next.start)));
    }
    ranges.join(", ")
}
