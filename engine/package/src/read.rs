//! Opens and reads files that may be hostile.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

/// Reads `source` to its end, and fails if it holds more than `size` bytes. The size is not
/// trusted: a file may grow, and an archive may lie.
pub fn read_exactly(source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if source.take(size + 1).read_to_end(&mut bytes)? as u64 > size {
        return Err(io::Error::other(format!(
            "it holds more than the {size} bytes that it declared"
        )));
    }
    Ok(bytes)
}

/// Opens a file for reading. The flags guard against a file that becomes a link or a pipe after it
/// was listed.
pub fn open_without_following(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    options.read(true).open(path)
}
