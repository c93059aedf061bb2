-- The tables that format 2 adds.

CREATE TABLE dossiers (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    sketch BLOB NOT NULL,
    hosts TEXT NOT NULL,
    urls TEXT NOT NULL,
    files BLOB NOT NULL,
    is_cut_short INTEGER NOT NULL,
    owner TEXT,
    published INTEGER
) STRICT;

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    package TEXT NOT NULL,
    verdict TEXT NOT NULL,
    who TEXT NOT NULL,
    at TEXT NOT NULL,
    why TEXT NOT NULL,
    campaign TEXT,
    basis BLOB NOT NULL,
    content BLOB,
    evidence TEXT NOT NULL,
    hosts TEXT NOT NULL
) STRICT;

-- The files in which the latest run's rules found nothing, as the scanner's memo writes them.
CREATE TABLE quiet_files (
    setup TEXT PRIMARY KEY,
    keys BLOB NOT NULL
) STRICT;
