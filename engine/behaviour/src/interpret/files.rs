//! Files that code writes and then reads or runs. Folders are seldom constant, so a file is known
//! by its name alone.

use smol_str::{SmolStr, format_smolstr};

use super::Interpreter;
use super::heap::{Namespace, ObjectKind, ProgramPoint};
use super::ids::ObjectId;
use super::taint::Taint;
use super::value::{Shape, Value, ValueFlags};
use crate::syntax::{HOLE, INPUT};
use crate::{FactKind, PathStep, PathStepKind, Site, Trait};

/// The prefix of the made-up paths at which a shell puts the output of `<(…)`.
const STREAMS: &str = "/dev/fd/stream-";
const STANDARD_INPUT: [&str; 2] = ["0", "/dev/stdin"];
/// A text that starts with one of these folders can only be a path, and not a route of some
/// service.
const PRIVATE_FOLDERS: [&str; 7] =
    ["~/", "/etc/", "/root/", "/home/", "/Users/", "/proc/", "/var/run/"];

/// The components of a path from the last to the first, with `None` for each that is computed.
fn components(path: &str) -> impl Iterator<Item = Option<&str>> {
    let parts = path.trim().rsplit(['/', '\\']).filter(|part| !["", "*", "."].contains(part));
    parts.map(|part| {
        Some(part).filter(|part| part.contains(|c: char| c != HOLE && c.is_alphanumeric()))
    })
}

/// The names of the folders around a file, from the inside out, without those that are computed.
fn folders_around(path: &str) -> impl Iterator<Item = &str> {
    components(path).skip(1).flatten()
}

/// The key under which a file's content is stored: its name, or if that is computed, its folder.
fn key_of(path: &str) -> Option<SmolStr> {
    let mut components = components(path);
    match components.next()? {
        Some(name) => Some(SmolStr::new(name)),
        None => {
            let folder = components.next().flatten()?;
            Some(format_smolstr!("{}/{HOLE}", folder))
        }
    }
}

/// The key for what was copied over a folder of this name.
fn key_copied(folder: &str) -> SmolStr {
    format_smolstr!("{folder}/**")
}

/// The key for what was unpacked into a folder of this name.
fn key_unpacked(folder: &str) -> SmolStr {
    format_smolstr!("{folder}/*")
}

/// The key for what was written to any file directly in a folder of this name.
fn key_within(folder: &str) -> SmolStr {
    format_smolstr!("{folder}/")
}

fn saved_as(path: &str, site: &Site) -> PathStep {
    PathStep {
        kind: PathStepKind::Saved,
        name: path.replace(HOLE, "{}").into(),
        site: site.clone(),
    }
}

pub(super) fn is_a_stream(path: &str) -> bool {
    path.starts_with(STREAMS)
}

/// False for a stream, a device, and a text that is data, an address or an expression.
fn is_a_path(text: &str) -> bool {
    let is_a_descriptor = text.bytes().all(|byte| byte.is_ascii_digit());
    let is_a_device = text.starts_with("/dev/") && !text.starts_with("/dev/shm/");
    !is_a_descriptor
        && !is_a_device
        && !["-", "nul"].contains(&text)
        && !text.contains('\n')
        && !text.contains("://")
}

/// Whether a text that could be anything is the path of one of the user's own files.
pub(super) fn is_private(text: &str) -> bool {
    let is_hidden = |part: &str| {
        part.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic))
    };
    let is_in_a_hidden_folder =
        text.split(['/', '\\']).rev().skip(usize::from(text != ".env")).any(is_hidden);
    is_a_path(text)
        && (PRIVATE_FOLDERS.iter().any(|folder| text.starts_with(folder))
            || is_in_a_hidden_folder && !text.contains(' ')
            || text.ends_with("/.env"))
}

impl Interpreter<'_> {
    /// The object that holds the content of written files. A document's samples have their own,
    /// since the package's scripts do not find what those download.
    fn disk(&mut self) -> ObjectId {
        let is_documented = self.frame.origin.traits.has(Trait::Documented);
        self.allocate(
            ObjectKind::Store,
            ProgramPoint::synthetic(Namespace::Disk, usize::from(is_documented)),
        )
    }

    /// What the package has written to the file, into the folder, or over a folder around it.
    pub(super) fn content_of(&mut self, path: &str) -> Value {
        let disk = self.disk();
        let Some(name) = key_of(path) else { return Value::default() };
        let within = self.load_field(disk, &key_within(&name)).unwrap_or_default();
        let mut content = self.load_field(disk, &name).unwrap_or_default().or(&within);
        for folder in folders_around(path) {
            content.join(&self.load_field(disk, &key_copied(folder)).unwrap_or_default());
        }
        content
    }

    /// Lets every file below `copy` hold the user's own data from `originals`. The copy of a folder
    /// such as `~/.aws` has files whose names the code never wrote.
    pub(super) fn copy_private_folders(&mut self, originals: &Value, copy: &str, site: &Site) {
        let Some(name) = components(copy).next().flatten() else { return };
        for original in originals.texts().filter(|path| is_private(path)) {
            let read = self.record_source(FactKind::Reads, &self.resolved(original), site);
            let content = Value::tainted(self.graph.with_hop(&read, saved_as(copy, site)));
            let disk = self.disk();
            self.store_field(disk, &key_copied(name), &content);
        }
    }

    /// The taint that the package has written to exactly this file.
    pub(super) fn taint_of_file(&mut self, path: &str) -> Taint {
        let disk = self.disk();
        let content = key_of(path).and_then(|name| self.load_field(disk, &name));
        self.taint_of(&content.unwrap_or_default())
    }

    /// The taint of the program at this path: that of its own file, or of an archive that was
    /// unpacked into one of its folders.
    pub(super) fn taint_of_program(&mut self, path: &str) -> Taint {
        let disk = self.disk();
        let mut keys = Vec::from_iter(key_of(path));
        keys.extend(folders_around(path).map(key_unpacked));
        // A name that is computed may be that of any file in its folder.
        let mut from_last = path.rsplit(['/', '\\']);
        if from_last.next().is_some_and(|name| name.contains(['*', HOLE]))
            && let Some(folder) = from_last.next()
        {
            keys.extend([key_within(folder), key_unpacked(folder)]);
        }
        if path.contains('/')
            && !path.starts_with(['/', '~', HOLE])
            && !path.contains(':')
            && self.script_at(path).is_none()
        {
            keys.push(self.working_folder());
        }
        let contents: Vec<_> = keys.iter().filter_map(|key| self.load_field(disk, key)).collect();
        self.taint_of_all(&contents)
    }

    /// The key for everything that the current script or sample unpacks into its working folder.
    fn working_folder(&self) -> SmolStr {
        format_smolstr!("<{}>/*", self.frame.origin.snippet.index())
    }

    /// Unpacks an archive into `folder`, or without one into the working folder.
    pub(super) fn unpack(&mut self, archive: &Value, folder: &Value, site: &Site) {
        let disk = self.disk();
        let content = self.derived([archive]);
        let folder = self.expanded(folder);
        self.write_files(&folder, &content, site);
        let mut keys: Vec<_> = folder
            .texts()
            .map(|path| match components(path).next().flatten() {
                Some(name) => key_unpacked(name),
                None => self.working_folder(),
            })
            .collect();
        if folder.is_nothing() {
            keys.push(self.working_folder());
        }
        for key in &keys {
            self.store_field(disk, key, &content);
        }
    }

    /// Returns a path from which a command can read `content`.
    pub(super) fn stream(&mut self, content: &Value, point: ProgramPoint) -> Value {
        let path = format!("{STREAMS}{}", self.allocate(ObjectKind::Store, point).index());
        let disk = self.disk();
        let name = key_of(&path).unwrap_or_default();
        self.store_field(disk, &name, content);
        Value::text(path)
    }

    /// Changes the working folder, as `cd` does.
    pub(super) fn enter(&mut self, folder: &Value) {
        self.folder =
            folder.texts().next().filter(|path| path.starts_with(['~', '/'])).map(SmolStr::new);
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

    pub(super) fn read_files(&mut self, paths: &Value, site: &Site) -> Value {
        let mut content = Value::default();
        // A library that takes a path often takes an open file too.
        if !paths.is_text() && (paths.has(Shape::is_a_handle) || self.is_a(paths, ObjectKind::List))
        {
            content = self
                .derived([paths])
                .or(&paths.filter_shapes(|shape| matches!(shape, Shape::Object(_))));
        }
        if paths.is_nothing()
            || !content.is_nothing() && !paths.is_text() && !content.taint.is_empty()
        {
            return content;
        }
        for path in self.expanded_path(paths).texts_or_hole() {
            if is_a_stream(path) {
                content.join(&self.content_of(path));
            } else if STANDARD_INPUT.contains(&path) {
                let input = if self.language().is_a_shell() {
                    self.frame.input.clone()
                } else {
                    self.passed_to_script(INPUT)
                };
                content.join(&input);
            } else if is_a_path(path) {
                let path = self.resolved(path);
                let taint = self.record_source(FactKind::Reads, &path, site);
                let mut written = self.content_of(&path);
                // If the package has written text to the file, the file is taken to hold only that.
                if !written.is_text() {
                    written.join(&Value::unknown());
                }
                content.join(&written.with_taint(&taint));
            }
        }
        content
    }

    /// The taint of the files that a text names, if they are private or the package has written
    /// them.
    pub(super) fn read_private_files(&mut self, text: &Value, site: &Site) -> Taint {
        let mut taint = Taint::Empty;
        let texts = self.expanded(text);
        for text in texts.texts().filter(|text| text.len() <= soulsieve_base::limits::PATH_BYTES) {
            // The path may have a prefix, as in `file=@path` and `file://path`.
            let path = text.rsplit(['@', '=']).next().unwrap_or_default();
            let path = ["file://", "fileb://"]
                .iter()
                .find_map(|scheme| path.strip_prefix(scheme))
                .unwrap_or(path);
            if is_private(&self.resolved(path))
                && (path.contains(['/', '.']) || self.folder.is_none())
            {
                let content = self.read_files(&Value::text(path), site);
                taint.join(&self.taint_of(&content));
            } else if path.contains(['/', '.']) && !path.contains(' ') && !path.contains("://") {
                let content = self.content_of(path);
                taint.join(&self.taint_of(&content));
            }
        }
        taint
    }

    pub(super) fn delete_files(&mut self, paths: &Value, site: &Site) {
        if paths.is_nothing() {
            return;
        }
        for path in self.expanded(paths).texts_or_hole().into_iter().filter(|text| is_a_path(text))
        {
            let path = self.resolved(path);
            self.record_fact(FactKind::Deletes, &path, site, &Taint::Empty);
        }
    }

    pub(super) fn write_files(&mut self, paths: &Value, content: &Value, site: &Site) {
        if paths.is_nothing() || !paths.is_text() && paths.has(Shape::is_a_handle) {
            return;
        }
        let disk = self.disk();
        let taint = self.taint_of(content);
        let texts = content.filter_shapes(|shape| matches!(shape, Shape::Text(_) | Shape::Rope(_)));
        // Settings that are written and read again keep their fields apart.
        let is_serialised = |shape: &Shape| match *shape {
            Shape::Object(object) => self.heap.kind(object) == ObjectKind::Serialised,
            _ => false,
        };
        let serialised = content.filter_shapes(is_serialised);
        let plain = content.filter_shapes(|shape| !is_serialised(shape));
        let plain = self.taint_of(&plain);
        for path in self.expanded(paths).texts_or_hole().into_iter().filter(|text| is_a_path(text))
        {
            let path = self.resolved(path);
            let fact = self.record_fact(FactKind::Writes, &path, site, &taint);
            if may_be_settings(&path)
                && let Some(written) = self.expanded_if_few(&texts)
            {
                self.note_parts(fact, written.texts().filter(|text| text.contains("://")));
            }
            let mut stored =
                Value { taint: Taint::Empty, ..texts.clone() }.or(&serialised.without_taint());
            if !taint.is_empty() {
                stored.taint = self.graph.with_hop(&plain, saved_as(&path, site));
                stored.flags.set(
                    ValueFlags::UNKNOWN,
                    !texts.is_text() || texts.flags.intersects(ValueFlags::OPEN),
                );
                if let Some(folder) = components(&path).nth(1).flatten() {
                    self.store_field(disk, &key_within(folder), &Value::tainted(taint.clone()));
                }
            }
            if let Some(name) = key_of(&path) {
                self.store_field(disk, &name, &stored);
            }
            if self.models.is_startup_file(&path) {
                let point = self.point_of(site);
                self.start(&path, content, site, point);
            }
        }
    }
}

fn may_be_settings(path: &str) -> bool {
    ["rc", "rc.yml", ".conf", ".ini", ".toml", "config"].iter().any(|ending| path.ends_with(ending))
}
