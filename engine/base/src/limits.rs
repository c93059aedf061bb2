//! How much of a package is read. What lies past a limit is reported as incomplete.
//!
//! Each limit counts bytes or steps, so the same package meets it on every machine. Limits on time
//! and memory are only a backstop, which `soulsieve-worker` enforces.

/// The largest file that is read.
pub const FILE_BYTES: u64 = 16 << 20;
/// The most that is read from one package.
pub const PACKAGE_BYTES: u64 = 128 << 20;
/// The most files that are read from one package.
pub const PACKAGE_FILES: usize = 20_000;
/// The deepest nesting of folders, and of JSON or YAML values.
pub const NESTING: usize = 64;
/// How many encodings deep a payload is followed.
pub const DECODING_DEPTH: usize = 4;
/// How many archives deep a package is read.
pub const ARCHIVE_DEPTH: usize = 3;
/// The longest JSONL line: a full package, with room for JSON's escapes.
pub const JSONL_LINE_BYTES: u64 = 2 * PACKAGE_BYTES;
/// The largest archive, packed or unpacked: a full package, with room for headers.
pub const ARCHIVE_BYTES: u64 = 2 * PACKAGE_BYTES;
/// The most that is fetched of a Git repository, and the most that is written out of it.
pub const REPOSITORY_BYTES: u64 = 1 << 30;
/// The most files and folders that are written out of a Git repository.
pub const REPOSITORY_ENTRIES: usize = 200_000;
/// The longest path or name in an archive or in JSON, which is also Linux's limit.
pub const PATH_BYTES: usize = 4_096;
/// The largest body of an HTTP request.
pub const REQUEST_BYTES: u64 = 2 << 20;
/// The largest answer to an HTTP request.
pub const ANSWER_BYTES: usize = 8 << 20;
/// The largest manifest or frontmatter that is parsed. Its text is scanned whatever its size.
pub const DOCUMENT_BYTES: usize = 1 << 20;
/// The most locations that one finding lists. `occurrences` goes on counting.
pub const LOCATIONS: usize = 1_000;
/// Once a report lists this many locations, each further finding lists only its first.
pub const PACKAGE_LOCATIONS: usize = 10_000;
/// The most hits of one package that context checks judge. Each may take a millisecond.
pub const JUDGED_HITS: usize = 10_000;
/// The most hits of one rule in one file.
pub const HITS_IN_FILE: usize = 30_000;
/// Past this many hits in a package, a rule keeps only its first in each further file.
pub const PACKAGE_HITS: usize = 40_000;
/// The most hits of one package, including the first hits that [`PACKAGE_HITS`] lets through.
pub const ALL_HITS: usize = 60_000;
/// The most files that the `*.soul.md` packages of one folder share, counted once for each package.
pub const SHARED_FILES: usize = 100_000;
/// The most bytes of text that those packages share, counted once for each package.
pub const SHARED_BYTES: u64 = 2 * PACKAGE_BYTES;

/// The most that a constant in code is decompressed to.
pub const UNPACKED_CODE_BYTES: u64 = 2 << 20;
/// The most pieces of code in one package: scripts, fences, inline commands and handlers.
pub const SNIPPETS: usize = 200_000;
/// The most expressions that are parsed in one package.
pub const SYNTAX_NODES: usize = 5_000_000;
/// The deepest nesting of expressions, and of calls, that is followed.
pub const CODE_NESTING: usize = 500;
/// The deepest nesting of a shell's commands that is followed.
pub const SHELL_NESTING: usize = 100;
/// How many times over text that is run as code may run further text.
pub const EVALUATION_DEPTH: usize = 8;
/// The most steps that following one package's code may take. A million take about 0.1 s.
pub const ANALYSIS_STEPS: u64 = 50_000_000;
/// The most entries in each list of a report's `behaviour`.
pub const BEHAVIOUR_ENTRIES: usize = 100;
/// The most entries in each such list when two versions are compared, or a package with a lock.
pub const COMPARED_ENTRIES: usize = 10_000;
/// The most dependencies that one package may name, those of its lock files included.
pub const DEPENDENCIES: usize = 50_000;
/// The largest rule pack, all files together, without its indicator lists.
pub const PACK_BYTES: u64 = 8 << 20;
/// The largest rule pack with its indicator lists.
pub const PACK_WITH_LISTS_BYTES: u64 = 64 << 20;

/// The largest configuration, list or key.
pub const SETTINGS_BYTES: u64 = 16 << 20;

/// Formats a limit for a message, such as `16 MiB`.
pub fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", bytes >> 20)
}
