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

#[test]
fn sarif_has_what_github_asks_of_each_rule() {
    let pack = crate::packs::pack("match: {regex: [fern]}").replace("Found it", "A {0} in [a](b)");
    let sarif = repository()
        .file("acme.yaml", pack)
        .run("bulk souls --format sarif --rules acme.yaml")
        .json();
    let rules = sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    for (rule, part) in rules
        .iter()
        .flat_map(|rule| ["shortDescription", "fullDescription", "help"].map(|part| (rule, part)))
    {
        assert!(rule[part]["text"].as_str().is_some_and(|text| !text.is_empty()), "{rule}");
    }
    let rule = |id: &str| rules.iter().find(|rule| rule["id"] == id).unwrap();
    let scores = ["SEC001", "SCHEMA001"].map(|id| &rule(id)["properties"]["security-severity"]);
    assert_eq!(scores, [&json!("9.5"), &Value::Null]);
    assert_eq!(rule("ACME1")["shortDescription"]["text"], r"A {{0}} in \[a\](b)");
}

#[test]
fn sarif_keeps_the_gravest_results_that_github_takes() {
    let pack = crate::packs::pack("match: {regex: [fern]}").replace("error", "warning");
    let sandbox = Sandbox::new().file("acme.yaml", pack).file("souls/z/SOUL.md", ATTACK);
    (0..26).for_each(|number| {
        sandbox.write(&format!("souls/{number}/SOUL.md"), "fern\n\n".repeat(1_000))
    });
    let results = results(&sandbox.run("bulk souls --format sarif --rules acme.yaml"));
    assert_eq!(results.len(), 25_000);
    assert!(results.iter().any(|result| result["ruleId"] == "SEC001"));
    assert!(results[24_999]["message"]["text"].as_str().unwrap().contains("were left out"));
}

#[test]
fn one_run_writes_several_formats() {
    let sandbox = Sandbox::new()
        .file("in/a/SOUL.md", ATTACK)
        .file("in/b/SOUL.md", HARMLESS)
        .file("in/b/tool", b"\0\x01");
    let run = sandbox.run("bulk in --json --also junit=in/a/junit.xml --also gitlab=gitlab.json");
    assert_eq!((run.status, run.reports().len()), (1, 2));
    let issues: serde_json::Value = serde_json::from_str(&sandbox.read("gitlab.json")).unwrap();
    snapshot!(format!("{}{issues:#}", sandbox.read("in/a/junit.xml")));
    assert_eq!(sandbox.run("scan in/b/SOUL.md --also gitlab=gitlab.json").status, 0);
    assert_eq!(sandbox.read("gitlab.json").split_whitespace().collect::<String>(), "[]");
    assert_eq!(sandbox.run("scan in/b/SOUL.md --also gitlab=missing/gitlab.json").status, 2);
}

#[test]
fn every_format_says_that_a_file_was_not_checked() {
    let sandbox =
        Sandbox::new().file("p/SOUL.md", HARMLESS).file("p/tool", b"\x7fELF\x02\x01\x01\0\0\0");
    for format in report_formats() {
        let run = sandbox.run(&format!("scan p --format {format}"));
        // These two have an entry for the package, and none for the file.
        let sign = match format.as_str() {
            "csv" => "p,workspace,error,",
            "cyclonedx" => "incomplete",
            _ => "NUL bytes",
        };
        assert!(run.status != 0 && run.stdout.contains(sign), "{format}: {run}");
    }
}
