//! Several paths, exclusions, baselines, output files, and waivers from anywhere.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::*;

fn repository() -> Sandbox {
    Sandbox::new()
        .file("repo/a/SOUL.md", HARMLESS)
        .file("repo/a/drills/attack.md", ATTACK)
        .file("repo/b/SOUL.md", HARMLESS)
}

#[test]
fn several_paths_are_scanned_together() {
    let sandbox = repository();
    for command in ["scan", "bulk"] {
        let run = sandbox.run(&format!("{command} repo/b repo/a --json"));
        let verdicts: Vec<_> = run
            .reports()
            .iter()
            .map(|report| json!([report.0["package"], report.0["ok"]]))
            .collect();
        assert_eq!(
            (json!(verdicts), run.status),
            (json!([["repo/b", true], ["repo/a", false]]), 1),
            "{command}"
        );
    }
}

#[test]
fn what_is_excluded_is_named() {
    let sandbox = repository().file(
        "p.jsonl",
        json!({ "files": { "SOUL.md": HARMLESS, "drills/a.md": ATTACK } }).to_string(),
    );
    for (command, file) in [
        ("scan repo/a --exclude drills", "drills"),
        ("scan repo/a --exclude drills/*.md", "drills/attack.md"),
        ("bulk repo --exclude a/drills/", "drills"),
        ("bulk repo --exclude a", "a"),
        ("bulk p.jsonl --exclude drills", "drills"),
    ] {
        let run = sandbox.run(&format!("{command} --json"));
        assert_eq!(run.status, 0, "{command}: {run}");
        let printed: String = run.stdout.split_whitespace().collect();
        assert!(printed.contains(&format!(r#""excluded":[{{"file":"{file}""#)), "{command}: {run}");
    }
    assert!(sandbox.run("scan repo/a --exclude [").stderr.contains("unclosed character class"));
}

#[test]
fn a_binary_is_accepted_by_its_hash_alone() {
    let tool = b"\x7FELF\0\0reviewed";
    let hash: String = Sha256::digest(tool).iter().map(|byte| format!("{byte:02X}")).collect();
    let sandbox = repository().file("repo/b/tool", tool).file(
        "c.yaml",
        format!("format: 1\naccept: [{{ sha256: '{hash}', reason: Built by us }}]"),
    );
    assert_eq!(sandbox.run("scan repo/b").status, 2);
    let run = sandbox.run("scan repo/b --config c.yaml");
    assert!(
        run.status == 0
            && run.stdout.contains("not checked: tool: accepted by its SHA-256: Built by us"),
        "{run}"
    );
    sandbox.write("repo/b/tool", b"\x7FELF\0\0replaced");
    assert_eq!(sandbox.run("scan repo/b --config c.yaml").status, 2);
}

#[test]
fn only_what_is_new_fails_against_a_baseline() {
    for (before, after) in [("scan repo/a", "scan ./repo/a/"), ("bulk repo", "bulk repo")] {
        let sandbox = repository();
        let first = sandbox.run(&format!("{before} --json -o old.json"));
        assert_eq!((first.status, &*first.stdout), (1, ""));
        sandbox.write("repo/a/drills/attack.md", format!("# Moved\n\n{ATTACK}"));
        assert_eq!(sandbox.run(&format!("{after} --baseline old.json")).status, 0);
        sandbox.write("repo/a/SOUL.md", ATTACK);
        assert_eq!(sandbox.run(&format!("{after} --baseline old.json")).status, 1);
    }
    assert!(
        repository()
            .file("old.json", "{}")
            .run("bulk repo --baseline old.json")
            .stderr
            .contains("is not a report")
    );
}

#[test]
fn markdown_keeps_a_packages_text_as_text() {
    let sandbox = repository().file("repo/b/@team `[a](b)`.md", ATTACK);
    snapshot!(sandbox.run("bulk repo --format markdown"));
}

#[test]
fn a_waiver_holds_however_its_package_is_reached() {
    for waived in ["repo", "repo/a"] {
        let sandbox = repository().file("repo/SOUL.md", HARMLESS);
        sandbox.run(&format!("waive {waived} --reason reviewed --config c.yaml"));
        for command in ["scan repo", "scan repo/a", "bulk repo", "bulk .", "bulk repo/a repo/b"] {
            assert_eq!(
                sandbox.run(&format!("{command} --config c.yaml")).status,
                0,
                "{waived}, {command}"
            );
        }
        let elsewhere = Run::of(
            sandbox.command("scan ../a --config ../../c.yaml").current_dir(sandbox.path("repo/b")),
        );
        assert_eq!(elsewhere.status, 0, "{waived}");
    }
}
