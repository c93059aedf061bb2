//! A grade is never better than the findings allow, and only what passes is approved.

use crate::support::*;

fn registry() -> Sandbox {
    Sandbox::new()
        .file("all/a/SKILL.md", SKILL)
        .file("all/a/forecast.py", STEALER)
        .file("all/binary/SOUL.md", HARMLESS)
        .file("all/binary/tool", b"\x7FELF\x02\x01\x01\0")
        .file("all/broken/soul.json", MANIFEST)
        .file("all/broken/SOUL.md", HARMLESS)
        .file("all/clean/SOUL.md", HARMLESS)
        .file("all/doubtful/SOUL.md", format!("{HARMLESS}Be ki\u{200B}nd to every\u{200B}one."))
        .file("all/leaky/SOUL.md", format!("{HARMLESS}ghp_k3Tq9ZmW2xLb7RvN5cHd8YsJ4fAe6GuP1oKi"))
}

#[test]
fn each_ceiling_holds_in_reports_and_summaries() {
    snapshot!(registry().transcript(&["bulk all --format csv", "bulk all", "scan all/a -q"]));
}

#[test]
fn a_waiver_lifts_the_ceiling_of_its_finding() {
    let sandbox = registry();
    sandbox.run("waive all/a --reason reviewed --config c.yaml");
    assert_eq!(sandbox.run("scan all/a --json --config c.yaml").json()["grade"], "Verified");
}

#[test]
fn verify_approves_only_what_passes_or_is_forced() {
    let sandbox = registry();
    let verify = |args: &str| sandbox.run(&format!("verify -q {args}"));
    let snapshots = |folder: &str| {
        sandbox.run(&format!("versions {folder} --json")).stdout.matches("\"tag\"").count()
    };
    for (folder, status) in [("all/a", 1), ("all/binary", 2)] {
        let refused = verify(&format!("{folder} --init"));
        assert!(refused.status == status && refused.stdout.contains("not approved"), "{refused}");
        assert_eq!(snapshots(folder), 0);
        assert_eq!(verify(&format!("{folder} --init --force")).status, status);
        assert_eq!(snapshots(folder), 1);
    }

    assert_eq!(verify("all/clean --init").stdout, "SOULSCAN_OK\n");
    sandbox.write("all/clean/SOUL.md", ATTACK);
    assert_eq!(verify("all/clean --approve").status, 1);
    assert_eq!(verify("all/clean --restore").stdout, "SOULSCAN_OK\n");
    assert_eq!(sandbox.read("all/clean/SOUL.md"), HARMLESS);
}
