//! Packages as JSON lines: `{"id": "...", "files": {"SOUL.md": "text"}}`.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use soulsieve_base::limits::{self, mebibytes};

use super::{Builder, Listing, Package};

/// A line that has been read but not parsed, so that workers share the parsing.
#[derive(Debug)]
pub struct JsonlLine {
    /// The line's number from 1, or 0 for the body of a request.
    pub number: usize,
    pub bytes: io::Result<Vec<u8>>,
    /// Whether the next line has arrived too, so that asking for it will not wait.
    pub is_followed: bool,
}

/// Why a line does not hold what was asked for.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error("{0}")]
    Unreadable(String),
    #[error("{}", without_the_value(.0))]
    Malformed(serde_json::Error),
    #[error("`files` is empty")]
    NoFiles,
    #[error("`id` is longer than {} bytes", limits::PATH_BYTES)]
    LongId,
}

/// The error's message without the offending value, which serde quotes and which may be a secret or
/// very long.
fn without_the_value(error: &serde_json::Error) -> String {
    let mut cause = error.to_string();
    if cause.starts_with("invalid type") {
        cause = format!("expected {}", cause.rsplit(", expected ").next().unwrap_or_default());
    }
    cause.replace(" at line 1 ", " at ")
}

/// The lines that are not blank. A read error is the last of them.
pub fn jsonl_lines(input: impl Read) -> impl Iterator<Item = JsonlLine> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut input = BufReader::with_capacity(1 << 18, decoded);
    let mut failed = false;
    let lines = (1..).map_while(move |number| {
        if failed {
            return None;
        }
        let bytes = read_line(&mut input).transpose()?;
        failed = bytes.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::FileTooLarge);
        let is_followed = memchr::memchr(b'\n', input.buffer().trim_ascii_start()).is_some();
        Some(JsonlLine { number, bytes, is_followed })
    });
    lines.filter(|line| !line.bytes.as_ref().is_ok_and(Vec::is_empty))
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let length = input.take(limits::JSONL_LINE_BYTES).read_until(b'\n', &mut line)?;
    if length as u64 == limits::JSONL_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        let message = format!("it is longer than {}", mebibytes(limits::JSONL_LINE_BYTES));
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    line.truncate(line.trim_ascii_end().len());
    Ok((length > 0).then_some(line))
}

impl JsonlLine {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, LineError> {
        let bytes =
            self.bytes.as_ref().map_err(|error| LineError::Unreadable(error.to_string()))?;
        serde_json::from_slice(bytes).map_err(LineError::Malformed)
    }

    /// The name of the line's package.
    pub fn name(&self) -> String {
        self.name_from(self.parse::<Record<Option<IgnoredAny>>>().ok().and_then(|record| record.id))
    }

    fn name_from(&self, id: Option<Box<RawValue>>) -> String {
        match as_text(id) {
            Some(id) => id,
            _ if self.number == 0 => "request".into(),
            _ => format!("line {}", self.number),
        }
    }

    pub fn to_package(&self) -> Result<Package, LineError> {
        match self.parse::<Record<Files>>()? {
            Record { files: Files(None), .. } => Err(LineError::NoFiles),
            Record { id: Some(id), .. } if is_too_long(&id) => Err(LineError::LongId),
            Record { id, files: Files(Some(files)), publisher, owner, published } => {
                let publisher = as_text(publisher).or(as_text(owner));
                let listing = Listing { publisher, published: as_text(published) };
                Ok(Package { listing, ..files.finish(self.name_from(id)) })
            }
        }
    }

    /// The line's package. A line that is not a package becomes an empty package that says why.
    pub fn into_package(self) -> Package {
        self.to_package().unwrap_or_else(|cause| {
            let why = format!("line {} is not a package: {cause}", self.number);
            Package::unreadable(self.name(), &why)
        })
    }
}

/// The keys of one line. `F` decides whether the files are read or skipped.
#[derive(Deserialize)]
#[serde(expecting = "an object with `id` and `files`")]
struct Record<F> {
    id: Option<Box<RawValue>>,
    files: F,
    publisher: Option<Box<RawValue>>,
    owner: Option<Box<RawValue>>,
    published: Option<Box<RawValue>>,
}

/// A string or a number as text. Any other value is ignored, as unknown keys are.
fn as_text(value: Option<Box<RawValue>>) -> Option<String> {
    match serde_json::from_str(value.filter(|value| !is_too_long(value))?.get()).ok()? {
        serde_json::Value::String(text) => Some(text),
        serde_json::Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn is_too_long(id: &RawValue) -> bool {
    id.get().len() > limits::PATH_BYTES
}

/// A map that keeps repeated keys, since a second `SOUL.md` could hide the first.
struct Files(Option<Builder>);

impl<'de> Deserialize<'de> for Files {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(None))
    }
}

impl<'de> Visitor<'de> for Files {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object that maps each path to its text")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((path, FileBody { size, bytes })) = map.next_entry::<String, FileBody>()? {
            self.0.get_or_insert_default().add_untrusted(&path, size, || Ok(bytes));
        }
        Ok(self)
    }
}

/// A file's content: its text, or `{"base64": "..."}` for one that is not UTF-8.
#[derive(Default)]
struct FileBody {
    size: u64,
    /// The content, which is left empty if the file is too large to be read.
    bytes: Vec<u8>,
}

impl FileBody {
    fn of(bytes: &[u8]) -> Self {
        let size = bytes.len() as u64;
        Self { size, bytes: if size > limits::FILE_BYTES { Vec::new() } else { bytes.to_vec() } }
    }
}

impl<'de> Deserialize<'de> for FileBody {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for FileBody {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self::of(text.as_bytes()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        let entry = map.next_entry::<String, String>().ok().flatten();
        let encoded = entry.filter(|(key, _)| key == "base64");
        let bytes = encoded.and_then(|(_, encoded)| BASE64_STANDARD.decode(encoded).ok());
        bytes
            .as_deref()
            .map(Self::of)
            .ok_or_else(|| Error::custom(r#"expected a string, or {"base64": "..."}"#))
    }
}
