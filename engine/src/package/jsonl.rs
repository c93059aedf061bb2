//! Packages as JSON lines: `{"id": "...", "files": {"SOUL.md": "text"}}`.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::Package;
use crate::limits::{self, mebibytes};

/// A line that has been read but not parsed, so that workers share the parsing.
#[derive(Debug)]
pub(crate) struct JsonlLine {
    pub(crate) number: usize,
    pub(crate) bytes: io::Result<Vec<u8>>,
}

/// The lines that are not blank. A read error is the last of them.
pub(crate) fn jsonl_lines(input: impl Read) -> impl Iterator<Item = JsonlLine> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut input = BufReader::with_capacity(1 << 16, decoded);
    let mut failed = false;
    let lines = (1..).map_while(move |number| {
        let bytes = if failed { None } else { read_line(&mut input).transpose() }?;
        failed = bytes.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::FileTooLarge);
        Some(JsonlLine { number, bytes })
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
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        serde_json::from_slice(self.bytes.as_ref().map_err(io::Error::to_string)?).map_err(
            |error| {
                match error.to_string() {
                    // serde quotes the offending value, which may be a secret or very long.
                    cause if cause.starts_with("invalid type") => {
                        let expected = cause.rsplit(", expected ").next().unwrap_or_default();
                        format!("expected {expected}")
                    }
                    cause => cause,
                }
                .replace(" at line 1 ", " at ")
            },
        )
    }

    /// A line that is not a package becomes one that says so.
    pub(crate) fn into_package(self) -> Package {
        let name = |id: Option<serde_json::Value>| match id {
            Some(serde_json::Value::String(id)) => id,
            Some(serde_json::Value::Number(id)) => id.to_string(),
            _ => format!("line {}", self.number),
        };
        let cause = match self.parse::<Record<Files>>() {
            Ok(Record { id, files }) if !files.0.is_empty() => {
                return Package::from_files(name(id), files.0);
            }
            Ok(_) => "`files` is empty".to_owned(),
            Err(cause) => cause,
        };
        let id = self.parse::<Record<Option<IgnoredAny>>>().ok().and_then(|record| record.id);
        Package::unreadable(name(id), &format!("line {} is not a package: {cause}", self.number))
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `id` and `files`")]
struct Record<F> {
    id: Option<serde_json::Value>,
    files: F,
}

/// A map that keeps repeated keys, since a second `SOUL.md` could hide the first.
struct Files(Vec<(String, String)>);

impl<'de> Deserialize<'de> for Files {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Files {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object that maps each path to its text")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(file) = map.next_entry()? {
            // One past the limit is enough for the package to notice it.
            if self.0.len() <= limits::PACKAGE_FILES {
                self.0.push(file);
            }
        }
        Ok(self)
    }
}
