//! Reads the records of a folder, a zip or one file.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};
use rayon::prelude::*;
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_base::yaml::{Budget, budgeted};
use walkdir::WalkDir;

use crate::AdvisoryError;
use crate::record::{IndexEntry, Record};

const EXTENSIONS: [&str; 4] = [".json", ".yaml", ".yml", ".zip"];

/// The entries of all records that were read from some files.
#[derive(Default)]
pub(crate) struct LoadedRecords {
    pub(crate) records: usize,
    /// When the latest record was changed.
    pub(crate) newest: String,
    pub(crate) entries: Vec<IndexEntry>,
}

impl LoadedRecords {
    fn merge(mut self, mut other: Self) -> Self {
        self.records += other.records;
        self.newest = self.newest.max(other.newest);
        self.entries.append(&mut other.entries);
        self
    }
}

/// The folders and files at a path, except hidden ones such as Git's.
pub(crate) fn walk(path: &Path) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    WalkDir::new(path).follow_links(true).into_iter().filter_entry(move |entry| !is_hidden(entry))
}

pub(crate) fn load(path: &Path) -> Result<LoadedRecords, AdvisoryError> {
    let mut files: Vec<PathBuf> = Vec::new();
    for entry in walk(path) {
        let entry = entry.map_err(|error| unreadable(path, error.into()))?;
        if entry.file_type().is_file()
            && (entry.depth() == 0 || may_hold_records(&entry.file_name().to_string_lossy()))
        {
            files.push(entry.into_path());
        }
    }
    let loaded = files
        .par_iter()
        .map(|file| load_file(file))
        .try_reduce(LoadedRecords::default, |first, second| Ok(first.merge(second)))?;
    if loaded.records == 0 { Err(AdvisoryError::Empty(path.to_owned())) } else { Ok(loaded) }
}

/// Counts the OSV records in a folder, a zip or one file. This fails unless there is a record, and
/// all records can be read.
pub fn count_records(path: &Path) -> Result<usize, AdvisoryError> {
    Ok(load(path)?.records)
}

fn may_hold_records(name: &str) -> bool {
    EXTENSIONS.iter().any(|extension| name.to_ascii_lowercase().ends_with(extension))
}

fn unreadable(path: &Path, source: io::Error) -> AdvisoryError {
    AdvisoryError::Unreadable { path: path.to_owned(), source }
}

fn load_file(path: &Path) -> Result<LoadedRecords, AdvisoryError> {
    let bytes = fs::read(path).map_err(|error| unreadable(path, error))?;
    if bytes.starts_with(b"PK") {
        load_zip(path, &bytes)
    } else {
        load_record(&path.to_string_lossy(), &bytes)
    }
}

fn load_zip(path: &Path, bytes: &[u8]) -> Result<LoadedRecords, AdvisoryError> {
    let damaged = |_| unreadable(path, io::Error::other("the zip is damaged or cut short"));
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let headers: Vec<_> = archive.entries().collect::<Result<_, _>>().map_err(damaged)?;
    let loaded = headers.par_iter().map(|header| {
        let name = String::from_utf8_lossy(header.file_path().as_bytes()).into_owned();
        if !may_hold_records(&name) || name.split('/').any(|part| part.starts_with('.')) {
            return Ok(LoadedRecords::default());
        }
        let entry = archive.get_entry(header.wayfinder()).map_err(damaged)?;
        let packed: Box<dyn Read> = match header.compression_method() {
            CompressionMethod::STORE => Box::new(entry.data()),
            _ => Box::new(DeflateDecoder::new(entry.data())),
        };
        let mut record = Vec::new();
        let mut checked = entry.verifying_reader(packed).take(limits::FILE_BYTES + 1);
        checked.read_to_end(&mut record).map_err(|error| unreadable(path, error))?;
        load_record(&format!("{name} in {}", path.display()), &record)
    });
    loaded.try_reduce(LoadedRecords::default, |first, second| Ok(first.merge(second)))
}

fn load_record(name: &str, bytes: &[u8]) -> Result<LoadedRecords, AdvisoryError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let malformed = |why: String| AdvisoryError::Malformed { name: name.to_owned(), why };
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(malformed(format!("it is larger than {}", mebibytes(limits::FILE_BYTES))));
    }
    let record: Record = if text.trim_start().starts_with('{') {
        serde_json::from_str(&text).map_err(|error| malformed(error.to_string()))?
    } else if text.lines().any(|line| line.starts_with("id:")) {
        budgeted(&text, Budget::Configuration).map_err(|error| malformed(error.to_string()))?
    } else {
        // A repository of records holds other files too.
        return Ok(LoadedRecords::default());
    };
    Ok(LoadedRecords {
        records: usize::from(!record.id.is_empty()),
        newest: record.modified.clone(),
        entries: record.into_entries(),
    })
}
