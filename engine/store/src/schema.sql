-- Format 1, which every database begins as. docs/registry-operators.md describes the tables for direct queries.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    input TEXT NOT NULL,
    shard TEXT,
    setup TEXT NOT NULL,
    scanner_version TEXT NOT NULL,
    rule_packs TEXT NOT NULL,
    rule_titles TEXT NOT NULL,
    model TEXT,
    started TEXT NOT NULL,
    finished TEXT,
    reused INTEGER NOT NULL DEFAULT 0,
    unclaimed_files INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    status TEXT NOT NULL,
    score INTEGER NOT NULL,
    grade TEXT NOT NULL,
    report TEXT NOT NULL
) STRICT;

CREATE TABLE entries (
    run INTEGER NOT NULL,
    package TEXT NOT NULL,
    ordinal INTEGER NOT NULL,
    content BLOB,
    result INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL,
    PRIMARY KEY (run, package, ordinal)
) STRICT, WITHOUT ROWID;

CREATE TABLE reusable (
    setup TEXT NOT NULL,
    content BLOB NOT NULL,
    result INTEGER NOT NULL,
    PRIMARY KEY (setup, content)
) STRICT, WITHOUT ROWID;

CREATE VIEW verdicts AS
SELECT run, package, status, score, grade
FROM entries JOIN results ON results.id = result;

CREATE VIEW findings AS
SELECT run, package,
    json_extract(finding.value, '$.code') AS code,
    json_extract(finding.value, '$.severity') AS severity,
    json_extract(finding.value, '$.file') AS file,
    json_extract(finding.value, '$.line') AS line,
    json_extract(finding.value, '$.message') AS message
FROM entries JOIN results ON results.id = result,
    json_each('["$.errors", "$.warnings", "$.info"]') AS list,
    json_each(report, list.value) AS finding;
