//! A hash table in a file, of which a look-up reads one bucket.
//!
//! ```text
//! mark and format | length of the header | header | where each bucket begins, and the last ends | buckets
//! ```

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::record::IndexEntry;
use crate::source::LoadedRecords;

/// The magic bytes and the format. An index of any other format is made anew from its records.
const MAGIC: &[u8; 24] = b"soulsieve advisories 1\n\0";
const ENTRIES_PER_BUCKET: usize = 4;
const OFFSET_BYTES: u64 = 8;

/// One folder or zip of advisories that a scan has used.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Collection {
    /// The name of the folder or the file.
    pub name: String,
    /// How many records it holds.
    pub records: usize,
    /// The day on which its latest record was changed, such as `2026-03-01`.
    pub newest: String,
    /// The ecosystems that it has records for.
    pub ecosystems: Vec<String>,
    /// A hash of what its records say.
    pub digest: String,
}

/// What the records' files looked like when they were read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamps {
    pub(crate) of_first: [u8; 32],
    pub(crate) of_all: [u8; 32],
}

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    collection: Collection,
    stamps: Stamps,
    buckets: u64,
}

/// The index of one folder or zip of advisories. It stays on disk, and a look-up reads only the
/// entries that it needs.
#[derive(Debug)]
pub struct Index {
    pub(crate) path: PathBuf,
    file: Mutex<File>,
    header: Header,
    table_at: u64,
    /// The folder that holds the index file if there is no cache folder. It is removed on drop.
    pub(crate) temporary: Option<tempfile::TempDir>,
}

/// The bytes of an index file.
pub(crate) fn encode(
    name: String,
    mut loaded: LoadedRecords,
    stamps: Stamps,
) -> io::Result<Vec<u8>> {
    let buckets = (loaded.entries.len() / ENTRIES_PER_BUCKET + 1) as u64;
    loaded.entries.sort_by_cached_key(|entry| {
        (bucket_of(&entry.key, buckets), entry.key.clone(), entry.id.clone())
    });
    let mut table = vec![0; OFFSET_BYTES as usize];
    let mut data = Vec::new();
    let mut rest = &loaded.entries[..];
    for bucket in 0..buckets {
        let in_bucket =
            rest.iter().take_while(|entry| bucket_of(&entry.key, buckets) == bucket).count();
        let packed = postcard::to_stdvec(&rest[..in_bucket]).map_err(io::Error::other)?;
        data.extend(crc32fast::hash(&packed).to_le_bytes().into_iter().chain(packed));
        table.extend((data.len() as u64).to_le_bytes());
        rest = &rest[in_bucket..];
    }
    let ecosystems: BTreeSet<&str> =
        loaded.entries.iter().filter_map(|entry| entry.key.split('/').next()).collect();
    let collection = Collection {
        name,
        records: loaded.records,
        newest: loaded.newest.chars().take_while(|c| c.is_ascii_digit() || *c == '-').collect(),
        ecosystems: ecosystems.into_iter().map(str::to_owned).collect(),
        digest: format!("blake3:{}", blake3::hash(&data)),
    };
    let header =
        postcard::to_stdvec(&Header { collection, stamps, buckets }).map_err(io::Error::other)?;
    Ok([&MAGIC[..], &(header.len() as u64).to_le_bytes(), &header, &table, &data].concat())
}

fn bucket_of(key: &str, buckets: u64) -> u64 {
    u64::from(crc32fast::hash(key.as_bytes())) % buckets.max(1)
}

impl Index {
    /// Opens an index file. This fails if the file is of another format, or was cut short.
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        if read_at(&mut file, 0, MAGIC.len() as u64)? != MAGIC {
            return Err(damaged());
        }
        let length = number_at(&mut file, MAGIC.len() as u64)?;
        let header_at = MAGIC.len() as u64 + OFFSET_BYTES;
        let header =
            postcard::from_bytes(&read_at(&mut file, header_at, length)?).map_err(|_| damaged())?;
        let index = Self {
            path: path.to_owned(),
            file: Mutex::new(file),
            header,
            table_at: header_at + length,
            temporary: None,
        };
        // A file that was cut short lacks its last bucket.
        index.bucket(index.header.buckets.saturating_sub(1))?;
        Ok(index)
    }

    /// Describes the records that the index was made from.
    pub fn collection(&self) -> &Collection {
        &self.header.collection
    }

    pub(crate) fn stamps(&self) -> &Stamps {
        &self.header.stamps
    }

    pub(crate) fn entries_of(&self, key: &str) -> io::Result<Vec<IndexEntry>> {
        let mut entries = self.bucket(bucket_of(key, self.header.buckets))?;
        entries.retain(|entry| entry.key == key);
        Ok(entries)
    }

    fn bucket(&self, bucket: u64) -> io::Result<Vec<IndexEntry>> {
        let file = &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let offset_at =
            |bucket: u64| self.table_at.saturating_add(bucket.saturating_mul(OFFSET_BYTES));
        let start = number_at(file, offset_at(bucket))?;
        let end = number_at(file, offset_at(bucket + 1))?;
        let data_at = offset_at(self.header.buckets.saturating_add(1));
        let bytes = read_at(file, data_at.saturating_add(start), end.saturating_sub(start))?;
        let (checksum, packed) = bytes.split_first_chunk().ok_or_else(damaged)?;
        if u32::from_le_bytes(*checksum) != crc32fast::hash(packed) {
            return Err(damaged());
        }
        postcard::from_bytes(packed).map_err(|_| damaged())
    }
}

fn read_at(file: &mut File, start: u64, length: u64) -> io::Result<Vec<u8>> {
    // The length may be damaged, so only a bounded amount is allocated up front.
    let mut bytes = Vec::with_capacity(length.min(1 << 16) as usize);
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn number_at(file: &mut File, start: u64) -> io::Result<u64> {
    Ok(u64::from_le_bytes(read_at(file, start, OFFSET_BYTES)?.try_into().map_err(|_| damaged())?))
}

fn damaged() -> io::Error {
    io::Error::other("its index is damaged; `soulsieve advisories index` makes it anew")
}
