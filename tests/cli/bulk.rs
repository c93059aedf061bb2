//! `bulk`: finding packages, streaming reports and summing them up.

use serde_json::json;

use crate::support::*;

fn names(run: &Run) -> Vec<String> {
    let name = |report: Report| {
        format!("{} {} {}", report.0["package"], report.0["fileCount"], report.0["status"])
    };
    run.reports().into_iter().map(|report| name(report).replace('"', "")).collect()
}

#[test]
fn the_summary_gives_grades_rules_and_the_worst() {
    snapshot!(run("bulk corpus/registry"));
}

#[test]
fn a_package_is_the_outermost_marked_folder() {
    let tree = Sandbox::new()
        .file("a/SOUL.md", HARMLESS)
        .file("a/skills/x/SKILL.md", ATTACK)
        .file("b/one.soul.md", include_str!("../../corpus/registry/good/tutors/latin.soul.md"))
        .file("b/two.soul.md", ATTACK)
        .file("b/README.md", HARMLESS)
        .file("notes.txt", ATTACK);
    assert_eq!(
        names(&tree.run("bulk . --json")),
        ["a 2 fail", "b/one.soul.md 2 pass", "b/two.soul.md 2 fail"]
    );
    assert!(tree.run("bulk .").stdout.contains("Not scanned: 1 file outside any package"));
}

#[test]
fn a_marked_input_holds_what_nothing_below_claims() {
    let tree = Sandbox::soul(HARMLESS).file("docs/x.md", ATTACK).file("a/SOUL.md", HARMLESS);
    assert_eq!(names(&tree.run("bulk . --json")), ["a 1 pass", ". 2 fail"]);
}

#[test]
fn a_broken_line_gets_its_own_report() {
    let good = json!({"id": "good", "files": {"notes.md": HARMLESS}, "other": 1});
    let input = format!(
        "{good}\n{{\"id\": \"cut\", \"files\":\n\n{{\"id\": 7, \"files\": {{\"a\": 1}}}}\r\n{good}"
    );
    let run = Run::of(Sandbox::new().command("bulk - --json").write_stdin(input));
    assert_eq!(names(&run), ["good 1 pass", "line 2 0 error", "7 0 error", "good 1 pass"]);
    assert!(run.reports()[2].unchecked().contains("line 4 is not a package: expected a string"));
    assert_eq!(run.status, 2);
}

#[test]
fn a_repeated_path_is_an_error_and_both_files_are_scanned() {
    let line = format!(
        r#"{{"id": "twice", "files": {{"SOUL.md": "{ATTACK}", "SOUL.md": "Be kind to all."}}}}"#
    );
    let report = Sandbox::new().file("in.jsonl", line).run("bulk in.jsonl --json").report();
    assert_eq!(report.codes("errors"), ["STRUCT010", "SEC001", "SEC112"]);
}

#[cfg(unix)]
#[test]
fn a_linked_package_folder_is_scanned_where_it_lies_or_listed_as_not_scanned() {
    let sandbox = Sandbox::new().file("all/a/SOUL.md", HARMLESS).file("far/SOUL.md", HARMLESS);
    let run = sandbox.link("all/b", "a").link("all/c", "../far").run("bulk all --json");
    assert_eq!((names(&run), run.status), (vec!["a 1 pass".into(), "c 0 error".into()], 2));
}

#[test]
fn an_input_without_packages_is_wrong_usage() {
    let sandbox = Sandbox::new().file("empty.jsonl", "\n").file("notes.md", HARMLESS);
    let runs = [".", "empty.jsonl", "notes.md", "missing"]
        .map(|input| sandbox.run(&format!("bulk {input}")).to_string());
    snapshot!(runs.join("\n"));
}
