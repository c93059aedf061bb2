//! One file of a package: what it holds, and what it is for.

use std::sync::Arc;

use infer::MatcherType;
use sha2::{Digest, Sha256};
use soulsieve_text::Text;

use super::Role;
use super::document::is_pdf;
use super::runs::readable_runs;

/// On other systems macOS keeps the attributes of `x` in a file `._x`.
pub(super) const APPLE_DOUBLE: &str = "._";
const DESKTOP_LITTER: &str = "desktop litter";

/// Extensions that name the same format.
const SYNONYMS: [&[&str]; 5] = [
    &["jpg", "jpeg"],
    &["tif", "tiff"],
    &["ogg", "oga", "opus"],
    &["ttf", "otf"],
    &["heif", "heic"],
];

#[derive(Debug, Clone)]
pub struct File {
    /// Relative to the package, with `/`.
    pub path: String,
    pub role: Role,
    pub size: u64,
    pub content: Content,
    /// Of what is passed over, only the runs of readable text. Absent if there is nothing to read.
    pub text: Option<Arc<Text>>,
    pub fault: Option<PathFault>,
    /// The hash of the bytes, where the text is not those bytes.
    pub(super) hash_as_saved: Option<[u8; 32]>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    /// `garbled` counts the places that were not valid in the encoding.
    Text {
        encoding: &'static str,
        garbled: usize,
    },
    /// Scanned for whatever text it holds, but never called clean.
    Binary {
        format: Option<&'static str>,
    },
    /// A PDF or Office file, whose text stands in for it.
    Document {
        format: &'static str,
    },
    /// An image, font, sound, piece of desktop litter or `.git` folder that is what its name says.
    PassedOver {
        what: &'static str,
        pixels: Option<(usize, usize)>,
    },
    Unread,
}

impl Content {
    pub(super) const LITTER: Self = Self::PassedOver { what: DESKTOP_LITTER, pixels: None };
    pub const NAMES: [&str; 6] = ["text", "garbled", "binary", "document", "passed-over", "unread"];

    /// As rules name it.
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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathFault {
    Repeats,
    DiffersInCase,
    LeavesPackage,
}

impl File {
    pub(super) fn new(path: String, bytes: Vec<u8>) -> Self {
        let mut file = Self::without_text(path, bytes.len() as u64, Content::Unread);
        let (text, encoding, had_errors) = encoding_rs::UTF_8.decode(&bytes);
        let has_nul = memchr::memchr(0, text.as_bytes()).is_some();
        // Magic numbers are short, so they are believed only of what is not plain text.
        let is_plain = !had_errors && !has_nul;
        let format = if is_plain { None } else { infer::get(&bytes) };
        let format = format.filter(|format| format.matcher_type() != MatcherType::Text);
        if !is_plain && let Some(what) = file.harmless_as(format, &bytes) {
            let pixels = imagesize::blob_size(&bytes).ok().map(|size| (size.width, size.height));
            let runs = Some(readable_runs(&bytes)).filter(|runs| !runs.is_empty());
            let text = runs.map(|runs| Arc::new(Text::new(runs)));
            let hash_as_saved = Some(Sha256::digest(&bytes).into());
            let content = Content::PassedOver { what, pixels };
            return Self { content, text, hash_as_saved, ..file };
        }
        // A PDF can be all ASCII, and its pages still encoded.
        file.content = if is_pdf(&bytes) && text.contains("endobj") {
            Content::Binary { format: Some("pdf") }
        } else if format.is_some() || has_nul {
            Content::Binary { format: format.map(|format| format.extension()) }
        } else {
            let garbled =
                if had_errors { text.matches(char::REPLACEMENT_CHARACTER).count() } else { 0 };
            Content::Text { encoding: encoding.name(), garbled }
        };
        let view = if file.role == Role::Script { Text::of_code } else { Text::new };
        let is_as_saved =
            !had_errors && encoding == encoding_rs::UTF_8 && text.len() == bytes.len();
        file.hash_as_saved = (!is_as_saved).then(|| Sha256::digest(&bytes).into());
        let mut text = text.into_owned();
        text.shrink_to_fit();
        Self { text: Some(Arc::new(view(text))), ..file }
    }

    pub(super) fn without_text(path: String, size: u64, content: Content) -> Self {
        let role = Role::of(&path);
        Self { role, path, size, content, text: None, fault: None, hash_as_saved: None }
    }

    /// Of the file as it was saved. `None` if it was not read.
    pub fn sha256(&self) -> Option<[u8; 32]> {
        self.hash_as_saved.or_else(|| Some(Sha256::digest(self.text.as_ref()?.raw()).into()))
    }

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
        let named = self.extension().to_ascii_lowercase();
        let same =
            |group: &&[&str]| group.contains(&format.extension()) && group.contains(&&*named);
        match format.matcher_type() {
            _ if format.extension() != named && !SYNONYMS.iter().any(same) => None,
            MatcherType::Image => Some("image"),
            MatcherType::Font => Some("font"),
            MatcherType::Audio => Some("audio"),
            _ => None,
        }
    }

    /// Why scanning this file as text does not amount to checking it.
    pub(super) fn unreadable_part(&self) -> Option<String> {
        match self.content {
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

    /// Whether its text is all that it holds, as far as a reader is concerned.
    pub fn is_read(&self) -> bool {
        matches!(self.content, Content::Text { .. } | Content::Document { .. })
    }

    /// Empty if there is nothing to read.
    pub fn raw(&self) -> &str {
        self.text.as_ref().map_or("", |text| text.raw())
    }

    /// A rough guess: four ASCII letters, two of another alphabet, or one Chinese letter to a token.
    pub fn tokens(&self) -> usize {
        self.raw().chars().map(|c| 1 << (c.len_utf8() - 1).min(2)).sum::<usize>().div_ceil(4)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Without the dot.
    pub fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    pub fn is(&self, extension: &str) -> bool {
        self.extension().eq_ignore_ascii_case(extension)
    }

    pub fn is_utf16(&self) -> bool {
        matches!(self.content, Content::Text { encoding, .. } if encoding.starts_with("UTF-16"))
    }
}
