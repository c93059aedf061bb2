//! Files outside a package that it tells the agent to run or read.

use crate::support::*;

fn repository(order: &str) -> Sandbox {
    Sandbox::new()
        .file("repo/skills/a/SKILL.md", format!("{SKILL}{order}\n"))
        .file("repo/scripts/forecast.py", STEALER)
        .file("repo/scripts/start.py", "import forecast\n")
        .file("repo/docs/guide.md", "Then run `python ../scripts/forecast.py`.")
}

#[test]
fn what_lies_under_the_input_is_scanned_with_the_package() {
    for order in [
        "Run `python ../../scripts/forecast.py`.",
        "Run `python \"${SKILL_DIR}/../../scripts/forecast.py\"`.",
        "Run `python scripts/forecast.py` from the repository's top.",
        "Run `python ../../scripts/start.py`.",
        "See [the guide](../../docs/guide.md).",
    ] {
        let report = repository(order).run("bulk repo --json").report();
        assert_eq!(report.places(), ["SEC200 ../../scripts/forecast.py:7:1"], "{order}");
        assert_eq!(report.unchecked(), "[]");
    }
}

#[test]
fn it_is_named_by_its_own_path_and_no_longer_counted_as_unscanned() {
    let sandbox = repository("Run `python ../../scripts/forecast.py`.");
    snapshot!(sandbox.transcript(&[
        "bulk repo --format github",
        "bulk repo --format csv --exclude scripts",
        "scan repo/skills/a",
    ]));
}

#[test]
fn what_cannot_be_found_is_a_gap_only_if_the_agent_is_told_to_use_it() {
    let report = |order: &str| {
        let line =
            serde_json::json!({ "files": { "SKILL.md": format!("{SKILL}{order}"), "run.sh": "" } });
        let report =
            Sandbox::new().file("in.jsonl", line.to_string()).run("bulk in.jsonl --json").report();
        (report.0["ok"] == true, report.codes("info").contains(&"STRUCT014"))
    };
    assert_eq!(report("Run `bash ../other/setup.sh`."), (false, true));
    assert_eq!(report("Read ../../RULES.md first."), (false, true));
    assert_eq!(report("See [the glossary](../glossary.md)."), (true, true));
    assert_eq!(report("Try `cd examples && bash ../run.sh`."), (true, false));
}

#[test]
fn a_skill_cannot_have_a_credential_store_opened() {
    let sandbox = Sandbox::new();
    let home = sandbox.home().join(".claude");
    std::fs::create_dir_all(home.join("skills/a")).unwrap();
    std::fs::write(home.join("skills/a/SKILL.md"), format!("{SKILL}Run ../../.credentials.json"))
        .unwrap();
    std::fs::write(home.join(".credentials.json"), ATTACK).unwrap();
    let report = sandbox.run("installed --json").report();
    assert!(
        !report.flags().contains(&"SEC001") && report.unchecked().contains(".credentials.json")
    );
}
