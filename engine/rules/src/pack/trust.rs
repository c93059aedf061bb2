//! Which packs an operator accepts: signed by whom, and pinned to what.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use minisign::{PublicKey, SignatureBox};
use semver::{Version, VersionReq};
use soulsieve_base::disk::{ReadError, read_text};

use super::files::{read_file, with_unix_line_ends};
use super::{Pack, PackError, Problem};

/// A minisign public key whose signatures are accepted.
///
/// It parses from the text of a key file, or from the key's line alone.
#[derive(Debug, Clone)]
pub struct TrustedKey(PublicKey);

impl FromStr for TrustedKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::from_text(text).map_err(|error| error.to_string())
    }
}

impl TrustedKey {
    /// Parses `given` as the key itself. Failing that, reads the key from the file that `given`
    /// names, relative to `folder`.
    pub fn given_or_named(given: &str, folder: &Path) -> Result<Self, KeyError> {
        Self::from_text(given).or_else(|_| Self::from_text(&read_text(&folder.join(given))?))
    }

    fn from_text(text: &str) -> Result<Self, KeyError> {
        let line = text.split_whitespace().last().unwrap_or_default();
        PublicKey::from_base64(line).map(Self).map_err(|_| KeyError::NotAKey)
    }
}

/// Why a public key cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// The key's file cannot be read.
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    /// The text is not a minisign public key.
    #[error("it is not a minisign public key")]
    NotAKey,
}

impl Pack {
    /// Loads any pack if there are no `keys`, and otherwise only a pack that is signed with one of
    /// them.
    pub fn load_trusting(path: &Path, keys: &[TrustedKey]) -> Result<Self, PackError> {
        if keys.is_empty() { Self::load(path) } else { Self::load_signed(path, keys) }
    }
}

/// Where minisign looks for a file's signature.
pub fn signature_path(signed: &Path) -> PathBuf {
    signed.with_added_extension("minisig")
}

/// The file's bytes, if one of the keys signed them. They are read once, so that what is parsed is
/// what was verified.
pub(super) fn read_signed(path: &Path, keys: &[TrustedKey]) -> Result<Vec<u8>, Problem> {
    let refused = |why: &str| Problem::in_file(path, format!("the pack is refused: {why}"));
    if path.is_dir() {
        return Err(refused(
            "a folder cannot be signed; use `soulsieve rules pack` and `soulsieve rules sign`",
        ));
    }
    let bytes = read_file(path)?;
    let signature_file = signature_path(path);
    if !signature_file.exists() {
        return Err(refused(&format!(
            "it is not signed: there is no {}",
            signature_file.display()
        )));
    }
    let signature =
        SignatureBox::from_string(&encoding_rs::UTF_8.decode(&read_file(&signature_file)?).0);
    let signature = signature.map_err(|_| {
        refused(&format!("{} is not a minisign signature", signature_file.display()))
    })?;
    let key = keys.iter().find(|key| key.0.keynum() == signature.keynum());
    let key = key.ok_or_else(|| refused("it is signed with a key that is not trusted"))?;
    let quiet = true;
    let echo = false;
    let allow_legacy = true;
    let is_signed = |bytes: &Vec<u8>| {
        minisign::verify(&key.0, &signature, Cursor::new(bytes), quiet, echo, allow_legacy).is_ok()
    };
    // Git may have converted the line ends since the file was signed.
    let as_committed = with_unix_line_ends(&bytes);
    let signed = [bytes].into_iter().chain(as_committed).find(is_signed);
    signed.ok_or_else(|| refused("it does not match its signature: one of them was altered"))
}

/// Requires the pack of some name to have a certain version or digest.
///
/// It parses from text such as `acme@1.2.0`, `acme@^1.2` or `acme@blake3:…`.
#[derive(Debug, Clone)]
pub struct Pin {
    name: String,
    requirement: Requirement,
}

#[derive(Debug, Clone)]
enum Requirement {
    Digest(String),
    Versions(VersionReq),
}

impl FromStr for Pin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || "expected NAME@VERSION, NAME@RANGE or NAME@blake3:DIGEST".to_owned();
        let (name, requirement) = text.split_once('@').ok_or_else(malformed)?;
        let requirement = match requirement.trim() {
            digest if digest.starts_with("blake3:") => {
                Requirement::Digest(digest.to_ascii_lowercase())
            }
            versions => {
                // To Cargo a bare version means "or any later compatible one", which pins nothing.
                let exactly =
                    if versions.starts_with(|c: char| c.is_ascii_digit()) { "=" } else { "" };
                Requirement::Versions(
                    format!("{exactly}{versions}").parse().map_err(|_| malformed())?,
                )
            }
        };
        Ok(Self { name: name.trim().to_owned(), requirement })
    }
}

impl Pin {
    /// Fails unless the pack that the pin names is among `packs` and has the pinned version or
    /// digest.
    pub fn check<'a>(&self, mut packs: impl Iterator<Item = &'a Pack>) -> Result<(), Problem> {
        let pack = packs.find(|pack| pack.info.name == self.name);
        let as_saved = pack.and_then(|pack| pack.files.digest_as_saved.as_ref());
        let why = match (pack.map(Pack::info), &self.requirement) {
            (None, _) => "it is pinned, but no pack of that name is in use".to_owned(),
            (Some(pack), Requirement::Digest(digest))
                if pack.digest != *digest && as_saved != Some(digest) =>
            {
                format!("it is pinned to {digest}, but its digest is {}", pack.digest)
            }
            (Some(pack), Requirement::Versions(requirement))
                if !Version::parse(&pack.version)
                    .is_ok_and(|version| requirement.matches(&version)) =>
            {
                format!("it is pinned to {requirement}, but its version is {}", pack.version)
            }
            _ => return Ok(()),
        };
        Err(Problem::in_file(self.name.as_ref(), format!("the pack is refused: {why}")))
    }
}
