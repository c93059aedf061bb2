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
