//! Files that code writes and then reads or runs. Folders are seldom constant, so a file is known by
//! its name alone.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Interpreter;
use super::scope::Cell;
use super::value::{Taints, Value};
use crate::syntax::HOLE;
use crate::{FactKind, Hop, HopKind, Site};

#[derive(Debug, Default)]
pub(super) struct Files {
    by_name: FxHashMap<SmolStr, Cell>,
    /// What was written into a folder, by the folder's name.
    by_folder: FxHashMap<SmolStr, Cell>,
    /// After `cd` to a constant place.
    folder: Option<SmolStr>,
    is_stale: bool,
}

/// The last part and the one before it, as far as they tell one file from another.
fn names(path: &str) -> [Option<&str>; 2] {
    let mut parts = path.trim().rsplit(['/', '\\']).filter(|part| !["", "*"].contains(part));
    [(); 2].map(|()| {
        parts.next().filter(|part| part.contains(|c: char| c != HOLE && c.is_alphanumeric()))
    })
}

impl Files {
    pub(super) fn content_of(&mut self, path: &str) -> Value {
        let [Some(name), _] = names(path) else { return Value::default() };
        let within = self.by_folder.get_mut(name).map(|cell| cell.read().all_taints());
        self.by_name.entry(name.into()).or_default().read().with_taints(&within.unwrap_or_default())
    }

    /// Where the program at this path came from: its own file, or the archive that its folder did.
    pub(super) fn program_at(&mut self, path: &str) -> Taints {
        let cells = names(path).into_iter().flatten();
        Taints::of_all(&Vec::from_iter(
            cells.filter_map(|name| Some(self.by_name.get_mut(name)?.read())),
        ))
    }

    fn store(&mut self, path: &str, content: &Value) {
        let [name, folder] = names(path);
        if let Some(name) = name {
            self.is_stale |= self.by_name.entry(name.into()).or_default().add(content);
        }
        if let Some(folder) = folder {
            self.by_folder
                .entry(folder.into())
                .or_default()
                .add(&Value::tainted(content.all_taints()));
        }
    }

    pub(super) fn enter(&mut self, folder: &Value) {
        self.folder =
            folder.texts().next().filter(|path| path.starts_with(['~', '/'])).map(SmolStr::new);
    }

    pub(super) fn leave_folder(&mut self) {
        self.folder = None;
    }

    fn resolved(&self, path: &str) -> String {
        match &self.folder {
            Some(folder) if path == "." => folder.to_string(),
            Some(folder) if !path.starts_with(['~', '/', HOLE]) => {
                format!("{folder}/{}", path.trim_start_matches("./"))
            }
            _ => path.to_owned(),
        }
    }

    /// Whether a file was read before it gained a taint, since this was last asked.
    pub(super) fn take_staleness(&mut self) -> bool {
        std::mem::take(&mut self.is_stale)
    }
}

/// False for a stream, a device, and a text that is data or an address.
fn is_a_path(text: &str) -> bool {
    let is_a_descriptor = text.bytes().all(|byte| byte.is_ascii_digit());
    let is_a_device = text.starts_with("/dev/") && !text.starts_with("/dev/shm/");
    !is_a_descriptor
        && !is_a_device
        && !["-", "nul"].contains(&text)
        && !text.contains('\n')
        && !text.contains("://")
}

impl Interpreter<'_> {
    pub(super) fn read_files(&mut self, paths: &Value, site: &Site) -> Value {
        // The path may be a stream, as in `<(…)`, or come from a listing of secrets.
        let is_a_setting =
            |this: &Self, source| this.ledger.fact(source).kind == FactKind::Environment;
        let mut content = Value::tainted(match paths.texts().next() {
            None => {
                paths.taints.filtered(|taint| !is_a_setting(self, taint.source) && !taint.is_part)
            }
            Some(_) => Taints::default(),
        });
        for path in paths.texts().filter(|text| is_a_path(text)) {
            let path = self.files.resolved(path);
            let fact = self.record(FactKind::Reads, &path, site, &Taints::default());
            content.add(&self.files.content_of(&path).with_taints(&Taints::from_fact(fact)));
        }
        content
    }

    pub(super) fn write_files(&mut self, paths: &Value, content: &Value, site: &Site) {
        for path in paths.texts().filter(|text| is_a_path(text)) {
            let path = self.files.resolved(path);
            let hop = || Hop {
                kind: HopKind::Saved,
                name: path.replace(HOLE, "{}").into(),
                site: site.clone(),
            };
            let texts = content.map_texts(str::to_owned);
            let stored = Value { taints: texts.taints.through(hop), ..texts };
            self.record(FactKind::Writes, &path, site, &content.all_taints());
            self.files.store(&path, &stored);
            if self.models.is_startup_file(&path) {
                self.start(&path, content, site);
            }
        }
    }
}
