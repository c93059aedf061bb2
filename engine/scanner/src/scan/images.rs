//! Keeps an *image* of the compiled matchers from one run to the next. The image of the built-in
//! packs is part of the program, and the image of any other choice of rules lies in a cache folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// The image of the built-in packs, which `build.rs` makes.
pub(super) static BUILT_IN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/matchers"));

/// How many images a cache folder keeps. Each takes two megabytes, and a rule author makes a new
/// image with every edit.
const MOST_KEPT: usize = 8;

/// The place of one image in a cache folder. The file is a checksum, and then the image.
pub(super) struct CachedImage {
    file: PathBuf,
    key: blake3::Hash,
}

impl CachedImage {
    /// `setup` holds the packs' digests. The key also covers the program's file, because another
    /// build may compile the same packs differently.
    pub(super) fn new(folder: &Path, setup: &str) -> Option<Self> {
        let program = fs::metadata(std::env::current_exe().ok()?).ok()?;
        let key = blake3::hash(
            format!("{setup} {} {:?}", program.len(), program.modified().ok()?).as_bytes(),
        );
        Some(Self { file: folder.join(key.to_hex().as_str()), key })
    }

    /// Returns `None` if the image is missing or damaged. The bytes are leaked, because the
    /// matchers borrow from them as long as the program runs.
    pub(super) fn load(&self) -> Option<&'static [u8]> {
        let file = fs::read(&self.file).ok()?;
        let (checksum, image) = file.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        (self.checksum_of(image) == *checksum).then(|| &file.leak()[blake3::OUT_LEN..])
    }

    /// Writes the image, and deletes the oldest others. No lock is needed: two programs that write
    /// at once leave either the same bytes or bytes that fail the checksum.
    pub(super) fn store(&self, image: &[u8]) -> io::Result<()> {
        let Some(folder) = self.file.parent() else { return Ok(()) };
        fs::create_dir_all(folder)?;
        let with_age =
            |entry: fs::DirEntry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()));
        let mut by_age: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(with_age).collect();
        by_age.sort_unstable();
        for (_, file) in by_age.iter().rev().skip(MOST_KEPT - 1) {
            fs::remove_file(file)?;
        }
        fs::write(&self.file, [self.checksum_of(image).as_bytes(), image].concat())
    }

    fn checksum_of(&self, image: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.key.as_bytes(), image)
    }
}
