//! One file of a package: what it holds, and what it is for.

use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use infer::MatcherType;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use smol_str::SmolStr;
use soulsieve_text::Text;

use super::Role;
use super::kind::APPLE_DOUBLE;
use super::runs::readable_runs;

/// PDF readers look this far for the header.
const PDF_HEADER_REACH: usize = 1_024;
/// What reports call the files that a desktop leaves behind, such as `.DS_Store`.
pub(super) const DESKTOP_LITTER: &str = "desktop litter";

/// Extensions that name the same format.
const SYNONYMS: [&[&str]; 5] = [
    &["jpg", "jpeg"],
    &["tif", "tiff"],
    &["ogg", "oga", "opus"],
    &["ttf", "otf"],
    &["heif", "heic"],
];

/// One file of a package, with its decoded text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct File {
    /// The path relative to the package, with `/`.
    pub path: String,
    pub role: Role,
    pub size: u64,
    pub content: Content,
    /// The text to scan. For a file that is passed over, it has only the runs of readable text. It
    /// is absent if there is nothing to read.
    pub text: Option<Arc<Text>>,
    /// For text in a legacy encoding, what an agent sees if it reads the file as UTF-8. The lines
    /// are the same as in `text`.
    pub read_as_utf8: Option<Arc<str>>,
    pub fault: Option<PathFault>,
    /// The SHA-256 of the file's bytes, if the text differs from those bytes.
    pub(super) hash_as_saved: Option<[u8; 32]>,
}

/// What a file holds, as far as reading it could tell.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    /// Text. `garbled` counts the places that were not valid in the encoding.
    Text {
        encoding: SmolStr,
        garbled: usize,
    },
    /// Binary data, which is scanned for whatever text it holds, but is never called clean.
    Binary {
        format: Option<SmolStr>,
    },
    /// A PDF or Office file, whose text stands in for it.
    Document {
        format: SmolStr,
    },
    /// An image, font, sound, piece of desktop litter or `.git` folder that is what its name says,
    /// or an archive whose entries are files of the package.
    PassedOver {
        what: SmolStr,
        pixels: Option<(usize, usize)>,
    },
    Unread,
}

impl Content {
    pub const NAMES: [&str; 6] = ["text", "garbled", "binary", "document", "passed-over", "unread"];

    pub(super) fn passed_over(what: &'static str) -> Self {
        Self::PassedOver { what: SmolStr::new_static(what), pixels: None }
    }

    /// The name that rules use for this content.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Text { garbled: 0, .. } => "text",
            Self::Text { .. } => "garbled",
            Self::Binary { .. } => "binary",
            Self::Document { .. } => "document",
            Self::PassedOver { .. } => "passed-over",
            Self::Unread => "unread",
        }
    }
}

/// What is wrong with a path that was given rather than found on disk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PathFault {
    Repeats,
    DiffersInCase,
    LeavesPackage,
}

impl File {
    pub(super) fn new(path: String, bytes: Vec<u8>) -> Self {
        let mut file = Self::without_text(path, bytes.len() as u64, Content::Unread);
        let (text, encoding, had_errors) = UTF_8.decode(&bytes);
        let has_nul = memchr::memchr(0, text.as_bytes()).is_some();
        // Magic numbers are short, so they are believed only of what is not plain text.
        let is_plain = !had_errors && !has_nul;
        let format = if is_plain { None } else { format_of(&bytes) };
        if !is_plain && let Some(what) = file.harmless_as(format, &bytes) {
            return Self::passed_over(file.path, what, &bytes);
        }
        let may_be_legacy_text = had_errors && format.is_none() && !bytes.iter().any(is_binary);
        let (text, encoding, had_errors) = if may_be_legacy_text {
            file.read_as_utf8 = Some(text.into());
            guess_encoding(&bytes).decode(&bytes)
        } else {
            (text, encoding, had_errors)
        };
        // A PDF can be all ASCII, and its pages still encoded.
        file.content = if is_pdf(&bytes) && text.contains("endobj") {
            Content::Binary { format: Some("pdf".into()) }
        } else if format.is_some() || has_nul {
            Content::Binary { format: format.map(|format| format.extension().into()) }
        } else {
            let garbled =
                if had_errors { text.matches(char::REPLACEMENT_CHARACTER).count() } else { 0 };
            Content::Text { encoding: encoding.name().into(), garbled }
        };
        let is_as_saved = !had_errors && encoding == UTF_8 && text.len() == bytes.len();
        file.hash_as_saved = (!is_as_saved).then(|| Sha256::digest(&bytes).into());
        let mut text = text.into_owned();
        text.shrink_to_fit();
        file.with_text(text)
    }

    fn with_text(self, text: String) -> Self {
        let make_text = if self.role == Role::Script { Text::of_code } else { Text::new };
        Self { text: Some(Arc::new(make_text(text))), ..self }
    }

    /// Makes a file of which only the runs of readable text are scanned.
    pub(super) fn passed_over(path: String, what: &'static str, bytes: &[u8]) -> Self {
        let pixels = imagesize::blob_size(bytes).ok().map(|size| (size.width, size.height));
        let runs = Some(readable_runs(bytes)).filter(|runs| !runs.is_empty());
        let content = Content::PassedOver { what: what.into(), pixels };
        Self {
            text: runs.map(|runs| Arc::new(Text::new(runs))),
            hash_as_saved: Some(Sha256::digest(bytes).into()),
            ..Self::without_text(path, bytes.len() as u64, content)
        }
    }

    /// A copy of the file at a link's path. Returns `None` if a file with that name would be read
    /// differently.
    pub(super) fn copy_at(&self, path: String) -> Option<Self> {
        let copy = Self { role: Role::of(&path), path, fault: None, ..self.clone() };
        match self.content {
            Content::Text { garbled: 0, .. } => Some(copy.with_text(self.raw().to_owned())),
            Content::PassedOver { .. } => copy.is(self.extension()).then_some(copy),
            _ => None,
        }
    }

    pub(super) fn without_text(path: String, size: u64, content: Content) -> Self {
        let role = Role::of(&path);
        Self {
            role,
            path,
            size,
            content,
            text: None,
            read_as_utf8: None,
            fault: None,
            hash_as_saved: None,
        }
    }

    /// Whether the file lies outside the package, which refers to it.
    pub fn is_outside(&self) -> bool {
        self.fault.is_none() && self.path.starts_with("../")
    }

    /// Whether the file lies outside the package and was not read.
    pub fn is_only_named(&self) -> bool {
        self.is_outside() && self.content == Content::Unread
    }

    /// The SHA-256 of the file as it was saved, or `None` if the file was not read.
    pub fn sha256(&self) -> Option<[u8; 32]> {
        self.hash_as_saved.or_else(|| Some(Sha256::digest(self.text.as_ref()?.raw()).into()))
    }

    /// What to call the file, if it is desktop litter, an image, a font or a sound whose name and
    /// content agree.
    fn harmless_as(&self, format: Option<infer::Type>, bytes: &[u8]) -> Option<&'static str> {
        let litter: Option<&[u8]> = match self.name().to_ascii_lowercase().as_str() {
            ".ds_store" => Some(b"\0\0\0\x01Bud1"),
            "thumbs.db" => Some(b"\xD0\xCF\x11\xE0"),
            name => name.starts_with(APPLE_DOUBLE).then_some(b"\0\x05\x16\x07"),
        };
        if litter.is_some_and(|magic| bytes.starts_with(magic)) {
            return Some(DESKTOP_LITTER);
        }
        let format = format?;
        let extension = self.extension().to_ascii_lowercase();
        let has_both =
            |group: &&[&str]| group.contains(&format.extension()) && group.contains(&&*extension);
        if format.extension() != extension && !SYNONYMS.iter().any(has_both) {
            return None;
        }
        match format.matcher_type() {
            MatcherType::Image => Some("image"),
            MatcherType::Font => Some("font"),
            MatcherType::Audio => Some("audio"),
            _ if format.mime_type().starts_with("font/") => Some("font"),
            _ => None,
        }
    }

    /// Why scanning this file as text does not amount to checking it.
    pub(super) fn unreadable_part(&self) -> Option<String> {
        match &self.content {
            Content::Binary { format: Some(format) } => {
                Some(format!("holds {format} data, which cannot be checked as text"))
            }
            Content::Binary { format: None } => Some(
                "holds NUL bytes: it is binary, or UTF-16 without a byte-order mark; save text as UTF-8".into(),
            ),
            Content::Text { encoding, garbled: 1.. } => {
                Some(format!("some of it is not valid {encoding}, and was not read; save it as UTF-8"))
            }
            _ => None,
        }
    }

    /// Whether the file's text is all that it holds, as far as a reader is concerned.
    pub fn is_read(&self) -> bool {
        matches!(self.content, Content::Text { .. } | Content::Document { .. })
    }

    /// The file's text, which is empty if there is nothing to read.
    pub fn raw(&self) -> &str {
        self.text.as_ref().map_or("", |text| text.raw())
    }

    /// A rough count of a language model's tokens: one for four ASCII letters, for two letters of
    /// another alphabet, or for one Chinese letter.
    pub fn tokens(&self) -> usize {
        let quarters = |c: char| match c.len_utf8() {
            1 => 1,
            2 => 2,
            _ => 4,
        };
        self.raw().chars().map(quarters).sum::<usize>().div_ceil(4)
    }

    pub fn name(&self) -> &str {
        after_last(b'/', &self.path).unwrap_or(&self.path)
    }

    /// The file's folder with its final `/`, or an empty text at the top of the package.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.len() - self.name().len()]
    }

    /// The file's extension, without the dot.
    pub fn extension(&self) -> &str {
        extension_of(self.name())
    }

    /// Whether the file has this extension, in any letter case.
    pub fn is(&self, extension: &str) -> bool {
        self.extension().eq_ignore_ascii_case(extension)
    }

    pub fn is_utf16(&self) -> bool {
        matches!(&self.content, Content::Text { encoding, .. } if encoding.starts_with("UTF-16"))
    }
}

pub(crate) fn extension_of(name: &str) -> &str {
    after_last(b'.', name).unwrap_or_default()
}

/// The text after the last `mark`. Every rule calls this for every file, and on so few bytes a
/// plain loop beats a search.
fn after_last(mark: u8, text: &str) -> Option<&str> {
    text.bytes().rposition(|byte| byte == mark).map(|at| &text[at + 1..])
}

pub(super) fn is_pdf(bytes: &[u8]) -> bool {
    memchr::memmem::find(&bytes[..bytes.len().min(PDF_HEADER_REACH)], b"%PDF-").is_some()
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// Whether this is a "binary data byte" by the WHATWG's MIME Sniffing standard.
fn is_binary(byte: &u8) -> bool {
    matches!(byte, 0..=0x08 | 0x0B | 0x0E..=0x1A | 0x1C..=0x1F)
}

/// The binary format that these bytes open as.
fn format_of(bytes: &[u8]) -> Option<infer::Type> {
    // The library knows web fonts only with TrueType outlines, and not with CFF.
    let mut formats = infer::Infer::new();
    formats.add("font/woff", "woff", |bytes| bytes.starts_with(b"wOFF"));
    formats.add("font/woff2", "woff2", |bytes| bytes.starts_with(b"wOF2"));
    formats.get(bytes).filter(|format| format.matcher_type() != MatcherType::Text)
}
