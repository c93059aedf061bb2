//! Opens the database's file, after making sure that it is ours.

use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use crate::{Fallible, Fault};

const FORMAT: u32 = 3;
const MODERATION_TABLES: &str = include_str!("moderation.sql");
const TO_FORMAT_3: &str = include_str!("to_format_3.sql");
/// Temporary views hide the file's own tables, so a reader sees a later format and changes nothing.
const FORMAT_1_AS_2: &str = "
    CREATE TEMP VIEW runs AS SELECT *, NULL AS rule_reasons FROM main.runs;
    CREATE TEMP VIEW entries AS SELECT *, NULL AS dossier, NULL AS publisher, NULL AS published FROM main.entries;";
const FORMAT_2_AS_3: &str =
    "CREATE TEMP VIEW dossiers AS SELECT *, x'' AS parts, x'' AS lines FROM main.dossiers;
    CREATE TEMP VIEW decisions AS SELECT *, NULL AS downloads FROM main.decisions;";
const APPLICATION_ID: u32 = u32::from_be_bytes(*b"SoSv");
const MAGIC: &[u8] = b"SQLite format 3\0";
/// Where SQLite's header keeps `user_version` and `application_id`.
const FORMAT_AT: usize = 60;
const APPLICATION_ID_AT: usize = 68;

pub(crate) fn open_to_read(path: &Path) -> Fallible<Connection> {
    check_header(path)?;
    // A read-only connection could not tidy away the write-ahead log when it closes.
    let connection = connect(path)?;
    match format(&connection)? {
        0 => return Err(Fault::Empty),
        1 => {
            connection.execute_batch(FORMAT_1_AS_2)?;
            connection
                .execute_batch(&MODERATION_TABLES.replace("CREATE TABLE", "CREATE TEMP TABLE"))?;
            connection.execute_batch(TO_FORMAT_3)?;
        }
        2 => connection.execute_batch(FORMAT_2_AS_3)?,
        _ => {}
    }
    connection.pragma_update(None, "query_only", true)?;
    Ok(connection)
}

pub(crate) fn open_to_write(path: &Path) -> Fallible<(Connection, File)> {
    if !path.exists() {
        File::options().append(true).create(true).open(path)?;
    }
    check_header(path)?;
    // SQLite's own lock is let go at every commit, and a run has many.
    // Windows cannot lock a file that is open only for appending.
    let lock = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path.canonicalize()?.with_added_extension("lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Fault::Locked,
        TryLockError::Error(error) => error.into(),
    })?;
    let connection = connect(path)?;
    // The migrations run before the write-ahead log is turned on, so that the header on disk says
    // whose file this is.
    let migrations = [
        include_str!("schema.sql"),
        &[include_str!("to_format_2.sql"), MODERATION_TABLES].concat(),
        TO_FORMAT_3,
    ];
    let missing = migrations[format(&connection)? as usize..].concat();
    if !missing.is_empty() {
        connection.execute_batch(&format!(
            "BEGIN; {missing} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}; COMMIT;"
        ))?;
    }
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000;",
    )?;
    Ok((connection, lock))
}

pub(crate) fn is_database(path: &Path) -> bool {
    header(path).is_ok_and(|header| header.starts_with(MAGIC))
}

/// Opens the file by its absolute path, because SQLite gives `:memory:` and names with `file:` a
/// special meaning.
fn connect(path: &Path) -> Fallible<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Ok(Connection::open_with_flags(path.canonicalize()?, flags)?)
}

/// Merely opening a foreign database could replay its journal, so its header is read first.
fn check_header(path: &Path) -> Fallible<()> {
    let header = header(path)?;
    let number = |at: usize| header.get(at..)?.first_chunk().copied().map(u32::from_be_bytes);
    if header.is_empty() {
        Ok(())
    } else if header.starts_with(MAGIC) && number(APPLICATION_ID_AT) == Some(APPLICATION_ID) {
        check_format(number(FORMAT_AT).unwrap_or(0)).map(drop)
    } else {
        Err(Fault::Foreign)
    }
}

fn header(path: &Path) -> Fallible<Vec<u8>> {
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::NotAFile);
    }
    let mut header = Vec::new();
    File::open(path)?.take(100).read_to_end(&mut header)?;
    Ok(header)
}

/// The database's format, or 0 for a file that is still empty.
fn format(connection: &Connection) -> Fallible<u32> {
    check_format(connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

fn check_format(format: u32) -> Fallible<u32> {
    if format != 0 {
        soulsieve_base::version::check_format(format, FORMAT)?;
    }
    Ok(format)
}
