//! The lines that a copy adds to its original. The database has no text, so both are read again.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use serde::Serialize;
use soulsieve_package::{File, Package};
use soulsieve_scanner::{Link, Scanner};
use soulsieve_text::escape;

use crate::{CaseId, Moderation};
use soulsieve_input::Input;
use soulsieve_similarity::REGISTRY_METADATA;
use soulsieve_store::shorten;

/// Only so many pairs are in memory at once.
const PAIRS_AT_ONCE: usize = 500;

/// What a copy has that its original lacks, masked and escaped.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Additions {
    pub files: Vec<AddedFile>,
    /// How many more lines there are.
    pub more_lines: usize,
    /// Whether the copy or the original has changed since the run scanned it.
    pub is_stale: bool,
}

/// A file of a copy that is new or has added lines.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AddedFile {
    pub file: String,
    /// Whether the original has no file of this path.
    pub is_new: bool,
    /// The added lines, each with its number. A file that is not text has none.
    pub lines: Vec<(usize, String)>,
}

/// All that a comparison needs of an original.
struct OriginalIndex {
    lines: HashSet<blake3::Hash>,
    paths: HashSet<String>,
    hashes: HashSet<[u8; 32]>,
    is_stale: bool,
}

/// A hash of a line that ignores white space.
fn line_key(line: &str) -> blake3::Hash {
    blake3::hash(line.split_whitespace().collect::<String>().as_bytes())
}

impl Moderation {
    /// The additions of each copy that is still in the input beside its original. Each pair is a
    /// copy and its original, and `open` opens the input anew.
    pub fn additions<E: From<std::io::Error>>(
        &self,
        pairs: &[(CaseId, CaseId)],
        open: impl Fn() -> Result<Input, E>,
        scanner: &Scanner,
        most_lines: usize,
    ) -> Result<HashMap<CaseId, Additions>, E> {
        let mut by_copy = HashMap::new();
        let name = |id: CaseId| self.cases[id].package.clone();
        for pairs in pairs.chunks(PAIRS_AT_ONCE) {
            let mut originals = HashMap::new();
            let input = open()?.only(pairs.iter().map(|&(_, original)| name(original)).collect());
            input.for_each(
                None,
                |package| (self.index_original(&package), package.name),
                |(index, name)| {
                    originals.insert(name, index);
                    ControlFlow::Continue(())
                },
            )?;
            let compare = |package: Package| {
                let &(copy, original) =
                    pairs.iter().find(|&&(copy, _)| self.cases[copy].package == package.name)?;
                let index: &OriginalIndex = originals.get(&name(original))?;
                let mut additions = index.additions(&package, scanner, most_lines);
                additions.is_stale = index.is_stale || self.is_stale(&package);
                Some((copy, additions))
            };
            let input = open()?.only(pairs.iter().map(|&(copy, _)| name(copy)).collect());
            input.for_each(None, compare, |found| {
                by_copy.extend(found);
                ControlFlow::Continue(())
            })?;
        }
        Ok(by_copy)
    }

    fn is_stale(&self, package: &Package) -> bool {
        let scanned = self.find(&package.name).and_then(|id| self.cases[id].content);
        scanned.is_some_and(|content| content != shorten(package.digest()))
    }

    fn index_original(&self, package: &Package) -> OriginalIndex {
        OriginalIndex {
            lines: package.files.iter().flat_map(|file| file.raw().lines()).map(line_key).collect(),
            paths: package.files.iter().map(|file| file.path.clone()).collect(),
            hashes: package.files.iter().filter_map(File::sha256).collect(),
            is_stale: self.is_stale(package),
        }
    }
}

impl OriginalIndex {
    fn additions(&self, copy: &Package, scanner: &Scanner, mut room: usize) -> Additions {
        let mut additions = Additions { files: Vec::new(), more_lines: 0, is_stale: false };
        let masks = scanner.masks_for(copy);
        let is_changed =
            |file: &&File| file.sha256().is_none_or(|hash| !self.hashes.contains(&hash));
        for file in copy.files.iter().filter(is_changed) {
            let text = if file.is_read() { file.raw() } else { "" };
            let is_added = |(_, line): &(usize, &str)| {
                // A registry's names and dates always differ, but a link there may be the attack.
                let matters = file.path != REGISTRY_METADATA || Link::all_in(line).next().is_some();
                matters && !line.trim().is_empty() && !self.lines.contains(&line_key(line))
            };
            let added: Vec<(usize, &str)> = (1..).zip(text.lines()).filter(is_added).collect();
            let shown = &added[..added.len().min(room)];
            room -= shown.len();
            additions.more_lines += added.len() - shown.len();
            let spans = shown.iter().map(|(_, line)| {
                let start = line.as_ptr().addr() - text.as_ptr().addr();
                start..start + line.len()
            });
            let quoted = masks.quote(text, spans);
            if !shown.is_empty() || !file.is_read() {
                additions.files.push(AddedFile {
                    file: escape(&masks.path(&file.path)).into_owned(),
                    is_new: !self.paths.contains(&file.path),
                    lines: shown.iter().map(|(number, _)| *number).zip(quoted).collect(),
                });
            }
        }
        additions
    }
}
