//! The table `dossiers`, which has the features of each distinct package, whatever the rules.

use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::Fallible;
use crate::digest::Digest;
use soulsieve_similarity::{Features, Sketch};

/// The columns that [`from_row`] reads. The column `parts` holds the usages.
pub(crate) const COLUMNS: &str = "sketch, hosts, urls, files, is_cut_short, owner, dossiers.published AS first_published, parts, lines";

pub(crate) fn find(connection: &Connection, key: &Digest) -> Fallible<Option<i64>> {
    let mut find = connection.prepare_cached("SELECT id FROM dossiers WHERE digest = ?")?;
    Ok(find.query_row([key], |row| row.get(0)).optional()?)
}

pub(crate) fn insert(connection: &Connection, key: &Digest, features: &Features) -> Fallible<i64> {
    if let Some(id) = find(connection, key)? {
        return Ok(id);
    }
    let Features { sketch, hosts, urls, files, is_cut_short, owner, published, usages, lines } =
        features;
    let mut insert = connection
        .prepare_cached("INSERT INTO dossiers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    Ok(insert.insert(params![
        key,
        sketch.to_bytes(),
        hosts,
        urls,
        files,
        is_cut_short,
        owner,
        published,
        usages,
        lines
    ])?)
}

/// Returns the features in the row `id`, with their key.
pub(crate) fn read(connection: &Connection, id: i64) -> Fallible<(Digest, Features)> {
    let mut query = connection
        .prepare_cached(&format!("SELECT {COLUMNS}, digest FROM dossiers WHERE id = ?"))?;
    Ok(query.query_row([id], |row| Ok((row.get("digest")?, from_row(row)?)))?)
}

/// Reads features from a row that opens with [`COLUMNS`].
pub(crate) fn from_row(row: &Row<'_>) -> rusqlite::Result<Features> {
    Ok(Features {
        sketch: Sketch::from_bytes(&row.get::<_, Vec<u8>>(0)?),
        hosts: row.get(1)?,
        urls: row.get(2)?,
        files: row.get(3)?,
        is_cut_short: row.get(4)?,
        owner: row.get(5)?,
        published: row.get(6)?,
        usages: row.get(7)?,
        lines: row.get(8)?,
    })
}
