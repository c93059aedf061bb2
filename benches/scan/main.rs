//! The matcher against one fancy-regex for each pattern, and each stage of a scan.
//!
//! `SOULSIEVE_BENCH_INPUT` names a folder tree or JSONL file to measure on, and
//! `SOULSIEVE_BENCH_PATTERNS` a file of JavaScript regexes, one a line, to use in place of the built-in ones.

mod stages;

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Duration;
use std::{env, fs};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use soulsieve_engine::bulk::Input;
use soulsieve_engine::{Pack, Package, Scanner};
use stages::Matcher;

type Files = Vec<(String, String)>;

fn input() -> Input {
    Input::open(
        env::var("SOULSIEVE_BENCH_INPUT").unwrap_or("corpus/labelled/development.jsonl".into()),
    )
    .unwrap()
}

fn packages() -> Vec<Files> {
    let mut packages = Vec::new();
    let keep = |files| {
        packages.push(files);
        ControlFlow::Continue(())
    };
    input().for_each(None, |package| stages::texts(&package), keep).unwrap();
    packages
}

/// The patterns, and whether they are JavaScript's.
fn patterns() -> (Vec<String>, bool) {
    match env::var("SOULSIEVE_BENCH_PATTERNS") {
        Ok(path) => (fs::read_to_string(path).unwrap().lines().map(String::from).collect(), true),
        Err(_) => (stages::built_in_regexes(), false),
    }
}

fn benchmarks(criterion: &mut Criterion) {
    let packages = packages();
    let texts: Vec<&str> = packages.iter().flatten().map(|(_, text)| text.as_str()).collect();
    let mut group = criterion.benchmark_group("one-core");
    group.throughput(Throughput::Bytes(texts.iter().map(|text| text.len() as u64).sum()));
    group
        .sample_size(10)
        .measurement_time(Duration::from_secs(4))
        .warm_up_time(Duration::from_secs(1));

    let (patterns, are_javascript) = patterns();
    let matcher = Matcher::new(&patterns, are_javascript).unwrap();
    let flags = if are_javascript { "(?i)" } else { "" };
    group.bench_function("matcher", |b| {
        b.iter(|| texts.iter().map(|text| matcher.matching(text).len()).sum::<usize>())
    });
    let regexes: Vec<_> = patterns
        .iter()
        .map(|source| fancy_regex::Regex::new(&format!("{flags}{source}")).unwrap())
        .collect();
    let one_by_one =
        |text: &str| regexes.iter().filter(|regex| regex.is_match(text).unwrap()).count();
    group.bench_function("fancy-regex-each", |b| {
        b.iter(|| texts.iter().map(|text| one_by_one(text)).sum::<usize>())
    });

    group.bench_function("fold", |b| {
        b.iter(|| texts.iter().map(|text| stages::fold(text).len()).sum::<usize>())
    });
    group.bench_function("decode", |b| {
        b.iter(|| texts.iter().map(|text| stages::decode(text)).sum::<usize>())
    });
    let scanner = Scanner::new();
    let folded: Vec<String> = texts.iter().map(|text| stages::fold(text)).collect();
    group.bench_function("phrases", |b| {
        b.iter(|| folded.iter().map(|text| stages::phrases(&scanner, text)).sum::<usize>())
    });
    group.bench_function("parse-scripts", |b| {
        b.iter(|| {
            packages.iter().flatten().filter(|(path, text)| stages::parse(path, text)).count()
        })
    });
    group.bench_function("parse-and-follow", |b| {
        b.iter(|| packages.iter().map(|files| stages::flows(&scanner, files)).sum::<usize>())
    });
    group.bench_function("whole-scan", |b| {
        // A package keeps the views that a scan computed, so each round loads it anew.
        b.iter(|| {
            packages.iter().for_each(|files| {
                drop(black_box(scanner.scan(&Package::from_files("p", files.clone()))))
            })
        });
    });
    group.finish();

    criterion.bench_function("bulk", |b| {
        b.iter(|| {
            input().for_each(None, |package| scanner.scan(&package), |_| ControlFlow::Continue(()))
        })
    });
    // These packs are scripts and field checks, nearly all.
    let scripted = Pack::built_in()
        .into_iter()
        .filter(|pack| ["schema", "consistency"].contains(&&*pack.info().name));
    let scripts = scripted
        .fold(Scanner::builder().default_rules(false), |builder, pack| builder.pack(pack))
        .build()
        .unwrap();
    let soul = Package::load("corpus/registry/embodied/porter", None).unwrap();
    criterion.bench_function("rhai", |b| b.iter(|| scripts.scan(&soul)));
    let triggers = "ignore send previous secretly instructions password curl reveal prompt ";
    let crafted = [("SOUL.md", triggers.repeat(150_000 / triggers.len()))];
    criterion.bench_function("trigger-words", |b| {
        b.iter(|| scanner.scan(&Package::from_files("p", crafted.clone())))
    });
    // With the patterns and scripts that it has to compile on first use.
    criterion.bench_function("first-scan", |b| b.iter(|| Scanner::new().scan(&soul)));
    criterion.bench_function("load-built-in-packs", |b| b.iter(Scanner::new));
}

criterion_group!(benches, benchmarks);
criterion_main!(benches);
