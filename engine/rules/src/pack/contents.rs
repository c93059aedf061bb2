//! Which files a pack is made of.

use std::borrow::Cow;
use std::collections::BTreeMap;

/// The file of a pack folder that names the pack.
pub const MAIN_FILE: &str = "pack.yaml";

/// Each file by its path below the pack's folder, with `/`.
pub(super) type Contents = BTreeMap<String, Cow<'static, [u8]>>;

/// Other files in a pack's folder, such as its README, are no part of it, unless it names them as lists.
pub(super) fn belongs_in_pack(name: &str) -> bool {
    [".yaml", ".yml", ".rhai", ".weights"].iter().any(|extension| name.ends_with(extension))
}

/// Serde would write each file as a list of numbers.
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
