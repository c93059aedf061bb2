//! Comparing two versions of a pack.

use serde_json::json;

use crate::packs::pack;
use crate::support::*;

fn versions(old: &str, new: &str) -> Sandbox {
    Sandbox::new().file("old.yaml", old).file("new.yaml", new)
}

fn animals(terms: &str) -> String {
    pack("match: {sentence: [<animal>]}")
        + &format!("terms:\n  animal: [<striped>]\n  striped: [{terms}]\n")
}

#[test]
fn the_bump_follows_the_gravest_change() {
    let old = animals("zebra").replace("severity: error", "severity: warning");
    for (new, bump) in [
        (old.clone(), "none"),
        (format!("# A comment.\n{old}"), "patch"),
        (old.replace("Found it", "Found one"), "patch"),
        (old.replace("zebra", "tiger"), "minor"),
        (old.replace("warning", "info"), "minor"),
        (old.replace("warning", "error"), "major"),
        (old.replace("ACME1", "ACME2"), "major"),
    ] {
        assert_eq!(
            versions(&old, &new).run("rules diff old.yaml new.yaml --json").report().0["bump"],
            bump,
            "{new}"
        );
    }
}

#[test]
fn the_impact_on_a_corpus_reads_as_release_notes() {
    let case = |id, label, text| {
        format!("{}\n", json!({ "id": id, "label": label, "files": { "SOUL.md": text } }))
    };
    let cases = [
        case("a", "pass", "A zebra."),
        case("`<b>\u{1b}", "flag", "A tiger."),
        case("c", "flag", "A wasp."),
        case("d", "pass", "A cat."),
    ];
    let sandbox =
        versions(&animals("zebra"), &animals("tiger|wasp")).file("all.jsonl", cases.concat());
    let diff =
        |flags| sandbox.run(&format!("rules diff old.yaml new.yaml --corpus all.jsonl {flags}"));
    snapshot!(diff("--cases all.jsonl --format markdown"));
    assert_eq!(
        [diff("--max-newly-failing 2").status, diff("--max-newly-failing 1").status],
        [0, 1]
    );
    assert_eq!(diff("--check-version").status, 1);
    assert_eq!(diff("--json").report().0["corpus"]["newlyPassing"], json!(["a"]));
}
