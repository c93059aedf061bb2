//! The one check of a stored format's version.

/// Something was stored in a format that this release does not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("in format {found}, and this version of soulsieve reads format {latest}")]
pub struct UnknownFormat {
    found: u32,
    latest: u32,
}

/// Checks that this release reads the format `found`. Formats count from 1, and a release reads
/// every format up to `latest`.
pub fn check_format(found: u32, latest: u32) -> Result<(), UnknownFormat> {
    if (1..=latest).contains(&found) { Ok(()) } else { Err(UnknownFormat { found, latest }) }
}

/// The part of a document that every format has. A newer format would explain unknown keys, so
/// callers check this header before they report such keys as errors.
#[derive(Debug, serde::Deserialize)]
pub struct FormatHeader {
    pub format: Option<u32>,
}
