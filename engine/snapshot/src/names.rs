//! File names as text, without loss. A byte that is not UTF-8 is spelled as a NUL, which no name
//! holds, and two hexadecimal digits.

use std::ffi::OsStr;
use std::path::PathBuf;

/// Encodes a file name as text.
pub(crate) fn encode_name(name: &OsStr) -> String {
    let mut text = String::new();
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\0{byte:02x}")));
    }
    text
}

/// Decodes a path that [`encode_name`] has encoded.
#[cfg(unix)]
pub(crate) fn decode_path(encoded: &str) -> PathBuf {
    let mut parts = encoded.split('\0');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(digits, 16).ok());
        bytes.extend(rest.bytes());
    }
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

/// Outside Unix, a name that is not UTF-8 cannot be made again, so a file with such a name is left
/// as it is.
#[cfg(not(unix))]
pub(crate) fn decode_path(encoded: &str) -> PathBuf {
    encoded.into()
}
