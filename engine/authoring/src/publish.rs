//! A pack as one file, and its signature in minisign's format.

use std::io;
use std::path::{Path, PathBuf};

use base64::Engine as _;
use minisign::{PError, PublicKey, SecretKey};
use soulsieve_rules::pack::{Pack, PackError, PackFiles, Problem, read_file, signature_path};

/// The bytes of the pack as one file. They depend on nothing but its files' names and contents.
pub fn bundle(pack: &Pack) -> io::Result<Vec<u8>> {
    pack.files.to_bundle()
}

/// The texts of a new key's two files.
#[non_exhaustive]
pub struct KeyPair {
    /// The public key, for those who load the signed packs.
    pub public: String,
    /// The secret key, for the signer alone.
    pub secret: String,
}

impl KeyPair {
    /// Generates a key pair. With a password, the secret key is stored encrypted.
    pub fn generate(password: Option<String>) -> io::Result<Self> {
        let generate = || -> Result<Self, PError> {
            let pair = match password {
                Some(password) => minisign::KeyPair::generate_encrypted_keypair(Some(password)),
                None => minisign::KeyPair::generate_unencrypted_keypair(),
            }?;
            Ok(Self {
                public: pair.pk.to_box()?.into_string(),
                secret: pair.sk.to_box(Some("minisign secret key"))?.into_string(),
            })
        };
        generate().map_err(|error| io::Error::other(error.to_string()))
    }
}

/// A minisign secret key, ready to sign.
pub struct SigningKey(SecretKey);

impl SigningKey {
    /// Reads the text of a key file. `password` is called only if the key is encrypted.
    pub fn unlock(text: &str, password: impl FnOnce() -> io::Result<String>) -> io::Result<Self> {
        let line = text.split_whitespace().last().unwrap_or_default();
        let bytes = base64::engine::general_purpose::STANDARD.decode(line).unwrap_or_default();
        let key = SecretKey::from_bytes(&bytes)
            .map_err(|_| io::Error::other("it is not a minisign secret key"))?;
        if !key.is_encrypted() {
            return Ok(Self(key));
        }
        let unlocked = SecretKey::from_box(format!("\n{line}").into(), Some(password()?));
        unlocked.map(Self).map_err(|error| io::Error::other(error.to_string()))
    }

    /// Signs a pack that is one file. Returns the path where the signature belongs, and its text.
    pub fn sign(&self, path: &Path) -> Result<(PathBuf, String), PackError> {
        if path.is_dir() {
            return Err(Problem::in_file(
                path,
                "a folder cannot be signed; build one file with `soulsieve rules pack`",
            )
            .into());
        }
        let bytes = read_file(path)?;
        let info = Pack::parse(PackFiles::from_bytes(path, bytes.clone())?)?.info;
        let comment = format!("{} {} {}", info.name, info.version, info.digest);
        // Given the public key, minisign verifies its own work, which shows up a damaged key.
        let signature = PublicKey::from_secret_key(&self.0)
            .and_then(|public| {
                minisign::sign(
                    Some(&public),
                    &self.0,
                    &bytes[..],
                    Some(&comment),
                    Some("soulsieve rule pack"),
                )
            })
            .map_err(|error| Problem::in_file(path, format!("cannot sign it: {error}")))?;
        Ok((signature_path(path), signature.into_string()))
    }
}
