//! File names as text, without loss. A byte that is not UTF-8 is spelled as a NUL, which no name
//! holds, and two hexadecimal digits.

use std::ffi::OsStr;
use std::path::PathBuf;

pub(crate) fn spell(name: &OsStr) -> String {
    let mut text = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\0{byte:02x}")));
    }
    text
}

#[cfg(unix)]
pub(crate) fn path_of(spelled: &str) -> PathBuf {
    let mut parts = spelled.split('\0');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(digits, 16).ok());
        bytes.extend(rest.bytes());
    }
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

/// Elsewhere such a name cannot be made again, so a file that has one is left as it is.
#[cfg(not(unix))]
pub(crate) fn path_of(spelled: &str) -> PathBuf {
    spelled.into()
}
