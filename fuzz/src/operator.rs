//! The targets for what an operator gives soulsieve, which may have come from someone else.

use std::path::Path;
use std::sync::LazyLock;

use soulsieve_advisories::Index;
use soulsieve_config::Config;
use soulsieve_dependencies::Purl;
use soulsieve_evolve::Transcript;
use soulsieve_matcher::{Header, Weights};
use soulsieve_rules::pack::{Pack, PackFiles, Policy};
use soulsieve_scanner::Baseline;
use soulsieve_scanner::lock::Lock;

/// Compiled without the built-in packs, which would take most of each run.
pub fn pack(bytes: &[u8]) {
    let files = PackFiles::from_bytes("fuzzed".as_ref(), bytes.to_vec());
    if let Ok(Ok(pack)) = files.map(Pack::parse) {
        drop(soulsieve_rules::pack::RuleSet::compile(
            &vec![pack].into(),
            &Default::default(),
            soulsieve_rules::pack::Image::Unwanted,
        ));
    }
}

/// Random bytes never have the right length, so they are also tried as the header of real tables.
pub fn weights(bytes: &[u8]) {
    static TABLES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let file = Weights::encode(&Header::default(), &[], &[], &[]);
        file.into_iter().skip_while(|&byte| byte != b'\n').collect()
    });
    for file in [bytes.to_vec(), [bytes, &TABLES].concat()] {
        drop(Weights::parse(file.into()));
    }
}

/// Each text is tried as a policy, a lock, a configuration and a baseline.
pub fn approvals(bytes: &[u8]) {
    with_file("approval.yaml", bytes, |path| {
        drop(Policy::load(path));
        if let Ok(lock) = Lock::load(path) {
            lock.save(path).expect("a lock that was read can be written");
            assert_eq!(Lock::load(path).expect("and read again").records(), lock.records());
        }
        drop(Config::parse(&String::from_utf8_lossy(bytes), path));
    });
    drop(Baseline::read(bytes, None));
}

pub fn advisories(bytes: &[u8]) {
    with_file("record.json", bytes, |path| drop(Index::build(&path.with_file_name("."), None)));
}

/// Git sources, package URLs and transcripts.
pub fn arguments(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Some(Ok(source)) = soulsieve_git::Source::parse(&text) {
        drop(source.to_string());
    }
    drop(text.parse::<Purl>());
    drop(Transcript::parse(&text));
}

fn with_file(name: &str, bytes: &[u8], read: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().expect("the fuzzer needs a temporary folder");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("the fuzzer needs a temporary file");
    read(&path);
}
