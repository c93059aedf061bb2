//! `bulk --shard` and `runs import`.

use crate::support::*;

fn sharded(packages: usize) -> Sandbox {
    let sandbox = Sandbox::new().file("in.jsonl", many_packages(packages));
    for index in 1..=3 {
        let run = sandbox.run(&format!("bulk in.jsonl --json --shard {index}/3 --db {index}.db"));
        assert!(run.status < 2, "{run}");
        sandbox.write(&format!("{index}.jsonl"), run.stdout);
    }
    sandbox
}

#[test]
fn shards_add_up_to_a_plain_run() {
    for packages in [2, 90] {
        let sandbox = sharded(packages);
        let plain = sandbox.run("bulk in.jsonl --json").sorted_reports();
        for files in ["3.db 1.db 2.db", "1.jsonl 2.jsonl 3.jsonl", "1.db 2.jsonl 3.db"] {
            let run = sandbox.run(&format!("runs import {files} --db all.db"));
            assert_eq!(run.status, 0, "{run}");
            assert_eq!(sandbox.run("runs show --json --db all.db").sorted_reports(), plain);
        }
    }
}

#[test]
fn the_split_never_changes() {
    let names = sharded(12).run("runs show --db 1.db --format csv").stdout;
    snapshot!(names);
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_refused() {
    let sandbox = sharded(90).file("empty.jsonl", "");
    sandbox.run("bulk in.jsonl --shard 3/3 --db other.db --disable SEC001");
    sandbox.write("cut.jsonl", &sandbox.read("3.jsonl")[..200]);
    snapshot!(sandbox.transcript(&[
        "runs import --db all.db 1.db 3.db",
        "runs import --db all.db 1.jsonl 3.jsonl",
        "runs import --db all.db 2.jsonl",
        "runs import --db all.db 1.jsonl 2.jsonl empty.jsonl",
        "runs import --db all.db 1.jsonl 2.jsonl 2.db",
        "runs import --db all.db 1.jsonl 2.jsonl 3.jsonl 1.jsonl",
        "runs import --db all.db 1.db 2.db 3.db --shards 4",
        "runs import --db all.db 1.db 2.db other.db",
        "runs import --db all.db 1.db 2.db cut.jsonl",
        "runs list --db all.db",
        "bulk in.jsonl --shard 0/3",
    ]));
}
