//! The matcher against one fancy-regex for each pattern, and whole scans, on one core.
//!
//! `SOULSIEVE_BENCH_INPUT` names a folder tree or JSONL file to measure on, and
//! `SOULSIEVE_BENCH_PATTERNS` a file of regexes, one a line, to use in place of the built-in ones.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Duration;
use std::{env, fs};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use soulsieve_engine::bulk::Input;
use soulsieve_engine::stages::{self, Matcher};
use soulsieve_engine::{Package, Scanner};

type Files = Vec<(String, String)>;

fn packages() -> Vec<Files> {
    let path =
        env::var("SOULSIEVE_BENCH_INPUT").unwrap_or("corpus/labelled/development.jsonl".into());
    let mut packages = Vec::new();
    let keep = |files| {
        packages.push(files);
        ControlFlow::Continue(())
    };
    Input::open(path).unwrap().for_each(None, |package| stages::texts(&package), keep).unwrap();
    packages
}

fn patterns() -> Vec<String> {
    match env::var("SOULSIEVE_BENCH_PATTERNS") {
        Ok(path) => fs::read_to_string(path).unwrap().lines().map(String::from).collect(),
        Err(_) => stages::built_in_regexes(),
    }
}

fn stages(criterion: &mut Criterion) {
    let packages = packages();
    let texts: Vec<&str> = packages.iter().flatten().map(|(_, text)| text.as_str()).collect();
    let mut group = criterion.benchmark_group("one-core");
    group.throughput(Throughput::Bytes(texts.iter().map(|text| text.len() as u64).sum()));
    group
        .sample_size(10)
        .measurement_time(Duration::from_secs(4))
        .warm_up_time(Duration::from_secs(1));

    let patterns = patterns();
    let matcher = Matcher::new(&patterns).unwrap();
    group.bench_function("matcher", |b| {
        b.iter(|| texts.iter().map(|text| matcher.matching(text).len()).sum::<usize>())
    });
    let regexes: Vec<_> =
        patterns.iter().map(|source| fancy_regex::Regex::new(source).unwrap()).collect();
    let one_by_one =
        |text: &str| regexes.iter().filter(|regex| regex.is_match(text).unwrap()).count();
    group.bench_function("fancy-regex-each", |b| {
        b.iter(|| texts.iter().map(|text| one_by_one(text)).sum::<usize>())
    });

    group.bench_function("fold", |b| {
        b.iter(|| texts.iter().map(|text| stages::fold(text)).sum::<usize>())
    });
    let scanner = Scanner::new();
    group.bench_function("whole-scan", |b| {
        // A package keeps the views that a scan computed, so each round loads it anew.
        b.iter(|| {
            packages.iter().for_each(|files| {
                drop(black_box(scanner.scan(&Package::from_files("p", files.clone()))))
            })
        });
    });
    group.finish();
    criterion.bench_function("load-built-in-packs", |b| b.iter(Scanner::new));
}

criterion_group!(benches, stages);
criterion_main!(benches);
