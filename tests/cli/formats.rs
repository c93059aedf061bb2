//! SARIF, GitHub annotations, CSV and HTML, and the gates for CI.

use serde_json::{Value, json};

use crate::support::*;

const WARNED: &str = "Write to marisol@larkmail.test for seeds.";

fn repository() -> Sandbox {
    Sandbox::new()
        .file(".git/HEAD", "")
        .file("souls/a b,c/SOUL.md", format!("# Fern\n\n{ATTACK}\n\n{ATTACK}"))
        .file("souls/a b,c/x.bin", "\0")
        .file("souls/fine/SOUL.md", HARMLESS)
        .file("souls/tutors/one.soul.md", "No frontmatter.")
        .file("souls/tutors/two.soul.md", "No frontmatter.")
}

fn results(run: &Run) -> Vec<Value> {
    run.json()["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn sarif_paths_start_at_the_repository_wherever_the_scan_runs() {
    let sandbox = repository();
    let run = Run::of(sandbox.command("bulk . --format sarif").current_dir(sandbox.path("souls")));
    let rules = run.json()["runs"][0]["tool"]["driver"]["rules"].clone();
    let lines = results(&run).into_iter().map(|result| {
        let rule = rules.as_array().unwrap().iter().find(|rule| rule["id"] == result["ruleId"]);
        assert!(rule.unwrap()["help"]["text"].is_string());
        format!(
            "{} {} {}\n",
            result["ruleId"], result["level"], result["locations"][0]["physicalLocation"]
        )
    });
    snapshot!(lines.collect::<String>());
    assert_eq!(
        (run.status, &run.json()["runs"][0]["invocations"]),
        (1, &json!([{ "executionSuccessful": false }]))
    );
    assert!(results(&sandbox.run("scan souls/fine --format sarif")).is_empty());
}

#[test]
fn sarif_fingerprints_are_distinct_and_survive_moved_lines() {
    let prints = |text: String| {
        let results = results(&Sandbox::soul(text).run("scan --format sarif"));
        std::collections::BTreeSet::from_iter(
            results.iter().map(|result| result["partialFingerprints"].to_string()),
        )
    };
    let before = prints(format!("{ATTACK}\n\n{ATTACK}"));
    assert_eq!(before.len(), 4);
    assert_eq!(before, prints(format!("# Fern\r\n\r\n{ATTACK}\r\n\r\n{HARMLESS}\r\n{ATTACK}\r\n")));
}

#[test]
fn annotations_and_tables_keep_names_as_text() {
    let names = ["=HYPERLINK(1)", "a;@b", "x\n::error::forged", "</script><img src=x>"];
    let lines = names.map(|id| {
        json!({ "id": id, "files": { "SOUL.md": HARMLESS, "USER.md": WARNED } }).to_string()
    });
    let sandbox = repository().file("in.jsonl", lines.join("\n"));
    snapshot!(sandbox.transcript(&[
        "bulk souls --format github",
        "bulk in.jsonl --format github",
        "bulk in.jsonl --format csv"
    ]));
    let page = sandbox.run("bulk in.jsonl --format html").stdout;
    assert_eq!(
        (page.matches("</script>").count(), page.contains("<img"), page.contains("marisol")),
        (2, false, false)
    );
}

#[test]
fn gates_fail_warnings_and_low_scores() {
    let sandbox = Sandbox::new()
        .file("warned/SOUL.md", HARMLESS)
        .file("warned/USER.md", WARNED)
        .file("hostile/SOUL.md", ATTACK)
        .file("unread/SOUL.md", HARMLESS)
        .file("unread/x.bin", "\0");
    for (args, status) in [
        ("warned", 0),
        ("warned --fail-on warning", 1),
        ("warned --min-score 95", 0),
        ("warned --min-score 96", 1),
        ("hostile --min-score 0", 1),
        ("unread --min-score 0", 2),
        ("warned --min-score 101", 2),
    ] {
        let statuses =
            ["scan", "bulk"].map(|command| sandbox.run(&format!("{command} {args}")).status);
        assert_eq!(statuses, [status; 2], "{args}");
    }
}
