//! The digests by which stored runs know a package's content. Users keep those runs, so the digests
//! must never change.

use soulsieve_base::Incomplete;
use soulsieve_base::quoting::{optional, quoted};

use crate::{Content, Excluded, File, Kind, Package, PathFault};

impl Package {
    /// A hash of the package's files and their text, which leaves out its name.
    #[doc(hidden)]
    pub fn digest(&self) -> blake3::Hash {
        let unread: Vec<String> = self.unread.iter().map(spell_unread).collect();
        let mut outline =
            format!("({}, {}, [{}])", spell_kind(self.kind), self.whole, unread.join(", "));
        for Excluded { file, reason } in &self.excluded {
            outline += &format!("Excluded({}, {})", quoted(file), quoted(reason));
        }
        let mut hasher = blake3::Hasher::new();
        for file in self.files.iter().filter(|file| !file.is_only_named()) {
            outline += &spell_file(file);
            hasher.update(own_text(file).as_bytes());
        }
        hasher.update(outline.as_bytes()).update(&(outline.len() as u64).to_le_bytes()).finalize()
    }

    /// The key by which a stored result is reused. It covers `digest`, and whatever else rules can
    /// see of the package.
    #[doc(hidden)]
    pub fn digest_for_reuse(&self, digest: blake3::Hash) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new_keyed(digest.as_bytes());
        let passed_over = self.files.iter().filter(|file| is_passed_over(file)).map(File::raw);
        let only_named = self.files.iter().filter(|file| file.is_only_named());
        let accepted = self.accepted.iter().flat_map(|entry| [&*entry.file, &entry.reason]);
        let texts: Vec<&str> = passed_over
            .chain(self.skill_folder.as_deref())
            .chain(only_named.map(|file| &*file.path))
            .chain(accepted)
            .collect();
        for text in &texts {
            hasher.update(&(text.len() as u64).to_le_bytes()).update(text.as_bytes());
        }
        if let Some(publisher) = &self.publisher {
            hasher.update(b"publisher").update(blake3::hash(publisher.as_bytes()).as_bytes());
        }
        for hash in self.files.iter().filter_map(|file| file.hash_as_saved) {
            hasher.update(&hash);
        }
        if hasher.count() == 0 { digest } else { hasher.finalize() }
    }
}

fn is_passed_over(file: &File) -> bool {
    matches!(file.content, Content::PassedOver { .. })
}

fn own_text(file: &File) -> &str {
    if is_passed_over(file) { "" } else { file.raw() }
}

fn spell_kind(kind: Kind) -> &'static str {
    match kind {
        Kind::SoulSpec => "SoulSpec",
        Kind::Workspace => "Workspace",
        Kind::Skill => "Skill",
        Kind::SoulMd => "SoulMd",
        other => other.as_str(),
    }
}

fn spell_unread(part: &Incomplete) -> String {
    let file = optional(part.file.as_deref().map(quoted));
    format!("Incomplete {{ file: {file}, rule: None, message: {} }}", quoted(&part.message))
}

fn spell_file(file: &File) -> String {
    let content = spell_content(&file.content);
    let fault = optional(file.fault.map(|fault| match fault {
        PathFault::Repeats => "Repeats",
        PathFault::DiffersInCase => "DiffersInCase",
        PathFault::LeavesPackage => "LeavesPackage",
    }));
    format!("({}, {}, {content}, {fault}, {})", quoted(&file.path), file.size, own_text(file).len())
}

fn spell_content(content: &Content) -> String {
    match content {
        Content::Text { encoding, garbled } => {
            format!("Text {{ encoding: {}, garbled: {garbled} }}", quoted(encoding))
        }
        Content::Binary { format } => {
            format!("Binary {{ format: {} }}", optional(format.as_deref().map(quoted)))
        }
        Content::PassedOver { what, pixels } => {
            let pixels = optional(pixels.map(|(width, height)| format!("({width}, {height})")));
            format!("PassedOver {{ what: {}, pixels: {pixels} }}", quoted(what))
        }
        Content::Document { format } => format!("Document({format})"),
        Content::Unread => "Unread".to_owned(),
    }
}
