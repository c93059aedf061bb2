//! Which files a pack is made of.

use std::borrow::Cow;
use std::collections::BTreeMap;

/// The file of a pack folder that names the pack.
pub const MAIN_FILE: &str = "pack.yaml";

/// Each file by its path below the pack's folder, with `/`.
pub(super) type Contents = BTreeMap<String, Cow<'static, [u8]>>;

/// Whether a file is part of a pack by its extension. Any other file in the folder, such as a
/// README, is left out unless the pack names it as an indicator list.
pub(super) fn belongs_in_pack(name: &str) -> bool {
    [".yaml", ".yml", ".rhai", ".weights"].iter().any(|extension| name.ends_with(extension))
}

/// Serialises each file as a string of bytes, where serde would by default write a list of numbers.
pub(super) mod as_bytes {
    use serde::{Deserialize, Deserializer, Serializer};
    use serde_bytes::{ByteBuf, Bytes};

    use super::{BTreeMap, Contents};

    pub(crate) fn serialize<S: Serializer>(contents: &Contents, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(contents.iter().map(|(name, bytes)| (name, Bytes::new(bytes))))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Contents, D::Error> {
        let files = BTreeMap::<String, ByteBuf>::deserialize(from)?;
        Ok(files.into_iter().map(|(name, bytes)| (name, bytes.into_vec().into())).collect())
    }
}
