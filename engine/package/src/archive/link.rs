//! The links of an archive. One that leads to another entry stands for a copy of it.

use std::collections::{BTreeMap, HashMap};
use std::io;

use soulsieve_base::limits;

use crate::{Builder, File, normalise};

/// Linux follows this many links in one path.
const MOST_HOPS: usize = 40;

pub(crate) struct Link {
    /// As the archive gives it.
    pub(super) path: String,
    /// From the link's own folder.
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

    /// For when every other entry has been read.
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
            let is_sound = fault.is_none() && below(&files, &path).next().is_none();
            let target = resolve(&path, &targets).filter(|_| is_sound);
            if target.and_then(|target| self.copy(&files, &target, &path)).is_none() {
                self.refuse_link(link);
            }
        }
    }

    /// Adds the file or folder at `target` again, at `path`. `None` if not all of it could be.
    fn copy(&mut self, files: &BTreeMap<String, File>, target: &str, path: &str) -> Option<()> {
        let leads_back_up = target.is_empty() || path.starts_with(&format!("{target}/"));
        if leads_back_up {
            return Some(());
        }
        let mut originals = files.get(target).into_iter().chain(below(files, target)).peekable();
        originals.peek()?;
        for original in originals {
            self.bytes += original.size;
            if self.bytes > limits::PACKAGE_BYTES || !self.has_room() {
                return None;
            }
            let mut copy = original.under(format!("{path}{}", &original.path[target.len()..]))?;
            copy.fault = self.claim(&copy.path);
            self.files.push(copy);
        }
        Some(())
    }

    fn refuse_link(&mut self, link: &Link) {
        self.give(&link.path, 0, || Err(io::Error::other("it is a link, which was not followed")));
    }
}

fn below<'a>(files: &'a BTreeMap<String, File>, folder: &str) -> impl Iterator<Item = &'a File> {
    // `0` is the character after `/`.
    files.range(format!("{folder}/")..format!("{folder}0")).map(|(_, file)| file)
}

/// Where a path leads once the archive is unpacked. `None` if out of it, or in a circle.
fn resolve(path: &str, targets: &HashMap<String, &str>) -> Option<String> {
    let mut pending: Vec<&str> = path.rsplit('/').collect();
    let mut reached: Vec<&str> = Vec::new();
    let mut hops = 0;
    while let Some(part) = pending.pop() {
        match part {
            "" | "." => {}
            ".." => _ = reached.pop()?,
            name => {
                reached.push(name);
                if let Some(target) = targets.get(&reached.join("/")) {
                    hops += 1;
                    if hops > MOST_HOPS || target.is_empty() || target.starts_with('/') {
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
