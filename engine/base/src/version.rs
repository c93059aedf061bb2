//! The one check of a stored format's version.

/// Something was stored in a format that this release does not read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("in format {found}, and this version of soulsieve reads format {latest}")]
pub struct UnknownFormat {
    found: u32,
    latest: u32,
}

/// Formats count from 1, and a release reads every one up to its `latest`.
pub fn check_format(found: u32, latest: u32) -> Result<(), UnknownFormat> {
    if (1..=latest).contains(&found) { Ok(()) } else { Err(UnknownFormat { found, latest }) }
}

/// What can be read from a document of any format. A newer format explains its unknown keys, so it
/// is looked for before they are blamed.
#[derive(Debug, serde::Deserialize)]
pub struct FormatHeader {
    pub format: Option<u32>,
}
