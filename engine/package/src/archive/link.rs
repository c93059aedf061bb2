//! The links of an archive. A link that leads to another entry stands for a copy of that entry.

use std::collections::{BTreeMap, HashMap};
use std::io;

use soulsieve_base::limits;

use crate::{Builder, File, normalise};

/// Linux follows this many links in one path.
const MAX_HOPS: usize = 40;

/// A symbolic or hard link in an archive.
pub(crate) struct Link {
    /// The link's own path, as the archive gives it.
    pub(super) path: String,
    /// The target, relative to the link's own folder.
    pub(super) target: String,
}

impl Link {
    /// A hard link names its target from the top of the archive.
    pub(super) fn hard(path: String, target: &str) -> Self {
        let to_the_top = "../".repeat(normalise(&path).0.matches('/').count());
        Self {
            target: if target.starts_with('/') { target.into() } else { to_the_top + target },
            path,
        }
    }
}

impl Builder {
    pub(super) fn add_link(&mut self, link: Link) {
        if self.links.len() < limits::PACKAGE_FILES {
            self.links.push(link);
        } else {
            self.refuse_link(&link);
        }
    }

    /// Replaces each link with a copy of its target. Call this once every other entry has been
    /// read.
    pub(crate) fn resolve_links(&mut self) {
        let links = std::mem::take(&mut self.links);
        if links.is_empty() {
            return;
        }
        let targets: HashMap<String, &str> =
            links.iter().map(|link| (normalise(&link.path).0, &*link.target)).collect();
        let files: BTreeMap<String, File> =
            self.files.iter().map(|file| (file.path.clone(), file.clone())).collect();
        for link in &links {
            let (path, fault) = normalise(&link.path);
            // An entry below a link would be unpacked somewhere else than its name says.
            let is_valid = fault.is_none() && files_below(&files, &path).next().is_none();
            let is_copied = is_valid
                && resolve(&path, &targets).is_some_and(|target| self.copy(&files, &target, &path));
            if !is_copied {
                self.refuse_link(link);
            }
        }
    }

    /// Adds the file or folder at `target` again, at `path`. Returns false unless all of it was
    /// added.
    fn copy(&mut self, files: &BTreeMap<String, File>, target: &str, path: &str) -> bool {
        let leads_back_up = target.is_empty() || path.starts_with(&format!("{target}/"));
        if leads_back_up {
            return true;
        }
        let mut originals =
            files.get(target).into_iter().chain(files_below(files, target)).peekable();
        if originals.peek().is_none() {
            return false;
        }
        for original in originals {
            self.bytes += original.size;
            if self.bytes > limits::PACKAGE_BYTES || !self.has_room() {
                return false;
            }
            let copy_path = format!("{path}{}", &original.path[target.len()..]);
            let Some(mut copy) = original.copy_at(copy_path) else { return false };
            copy.fault = self.register_path(&copy.path);
            self.files.push(copy);
        }
        true
    }

    fn refuse_link(&mut self, link: &Link) {
        self.add_untrusted(&link.path, 0, || {
            Err(io::Error::other("it is a link, which was not followed"))
        });
    }
}

fn files_below<'a>(
    files: &'a BTreeMap<String, File>,
    folder: &str,
) -> impl Iterator<Item = &'a File> {
    // `0` is the character after `/`.
    files.range(format!("{folder}/")..format!("{folder}0")).map(|(_, file)| file)
}

/// Where a path leads once the archive is unpacked. Returns `None` if it leads out of the archive,
/// or in a circle.
fn resolve(path: &str, targets: &HashMap<String, &str>) -> Option<String> {
    let mut pending: Vec<&str> = path.rsplit('/').collect();
    let mut reached: Vec<&str> = Vec::new();
    let mut hops = 0;
    while let Some(part) = pending.pop() {
        match part {
            "" | "." => {}
            ".." => {
                reached.pop()?;
            }
            name => {
                reached.push(name);
                if let Some(target) = targets.get(&reached.join("/")) {
                    hops += 1;
                    if hops > MAX_HOPS || target.is_empty() || target.starts_with('/') {
                        return None;
                    }
                    reached.pop();
                    pending.extend(target.rsplit('/'));
                }
            }
        }
        if reached.len() + pending.len() > 2 * limits::NESTING {
            return None;
        }
    }
    Some(reached.join("/"))
}
