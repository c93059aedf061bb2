//! Files that released versions wrote, which every later one must open. They are never rewritten:
//! a new format gets a new folder beside them.

use std::fs;
use std::path::Path;

use crate::support::*;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target)
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

fn version(number: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(number),
        &sandbox.path(""),
    );
    sandbox
}

#[test]
fn a_pack_and_a_signed_pack_still_scan() {
    let sandbox = version("0.1.0");
    for pack in ["acme", "acme-1.0.0.soulpack --trusted-key acme.pub"] {
        let report = sandbox
            .run(&format!("scan souls/teller --json --no-default-rules --rules {pack}"))
            .report();
        assert_eq!(report.places(), ["ACME002 SOUL.md:3:1"]);
    }
    assert_eq!(sandbox.run("rules test acme").status, 0);
}

/// The signature's comment has the digest that the release worked out.
#[test]
fn a_pin_of_a_released_digest_still_holds() {
    for (number, pack) in [("0.1.0", "acme"), ("0.2.0", "mole")] {
        let sandbox = version(number);
        let signature = sandbox.read(&format!("{pack}-1.0.0.soulpack.minisig"));
        let digest = signature.split_whitespace().find(|word| word.starts_with("blake3:")).unwrap();
        for rules in [pack.to_owned(), format!("{pack}-1.0.0.soulpack --trusted-key {pack}.pub")] {
            let run = sandbox.run(&format!("bulk souls --rules {rules} --pin {pack}@{digest}"));
            assert_eq!(run.status, 1, "{run}");
        }
        assert_eq!(sandbox.run(&format!("rules test {pack}")).status, 0);
    }
}

/// Only the copy is scanned anew, so its sketch must agree with the stored ones.
#[test]
fn a_database_keeps_its_groups_and_verdicts() {
    let sandbox = version("0.2.0");
    let ask = |command: &str| sandbox.run(&format!("runs {command} --json --db runs.db")).json();
    let stored =
        |name: &str| serde_json::from_str::<serde_json::Value>(&sandbox.read(name)).unwrap();
    assert_eq!(ask("campaigns")[0]["id"], stored("evidence.json")["packages"][0]["campaign"]);
    assert_eq!(
        ask("export")["packages"][0]["indicators"],
        stored("evidence.json")["packages"][0]["indicators"]
    );

    sandbox.write("souls/vole/fern/SOUL.md", sandbox.read("souls/mole/fern-pro/SOUL.md") + "More.");
    sandbox.run("bulk souls --db runs.db");
    let queue = ask("queue --all");
    let row =
        |name: &str| queue.as_array().unwrap().iter().find(|row| row["package"] == name).unwrap();
    assert_eq!(
        [&row("drills/drill")["verdict"], &row("vole/fern")["original"]],
        ["cleared", "good/fern"]
    );
}

#[test]
fn what_evolve_has_learned_still_gives_its_proposal() {
    let sandbox = version("0.2.0");
    sandbox.run("init helper --kind skill --profile balanced");
    let run = sandbox.run("evolve evolve-proposals --user ada --package helper --state-dir state");
    assert!(run.status == 0 && run.stdout.contains("directness"), "{run}");
}

#[test]
fn a_database_gives_its_reports_and_takes_new_runs() {
    let sandbox = version("0.1.0");
    let written = Run { status: 0, stdout: sandbox.read("reports.jsonl"), stderr: String::new() }
        .sorted_reports();
    let read = sandbox.run("runs show 2 --json --db runs.db").sorted_reports();
    assert_eq!(
        Vec::from_iter(read.iter().map(Report::places)),
        Vec::from_iter(written.iter().map(Report::places))
    );
    assert_eq!(read.len(), 2);
    assert!(
        sandbox.run("runs diff --db runs.db").stdout.contains("gained ACME002; the rules changed")
    );
    assert!(sandbox.run("bulk souls --db runs.db").stdout.contains("Recorded as run 3"));
}

#[test]
fn a_database_is_read_untouched_and_migrated_by_its_first_verdict() {
    let sandbox = version("0.1.0");
    let bytes = || fs::read(sandbox.path("runs.db")).unwrap();
    let reports =
        || [1, 2].map(|run| sandbox.run(&format!("runs show {run} --json --db runs.db")).stdout);
    let (as_released, before) = (bytes(), reports());
    assert_eq!(sandbox.run("runs queue --all --db runs.db").status, 0);
    assert_eq!(bytes(), as_released);
    assert_eq!(
        sandbox.run("runs mark malicious teller --by ops --reason pays --db runs.db").status,
        0
    );
    assert_eq!(
        sandbox.run("runs export --db runs.db").json()["packages"][0]["findings"][0]["code"],
        "ACME002"
    );
    assert_eq!(reports(), before);
}

#[test]
fn a_waiver_still_covers_its_finding() {
    let report = version("0.1.0").run("scan souls/teller --json --config config.yaml").report();
    assert_eq!(
        (report.places().len(), &report.0["suppressed"][0]["reason"]),
        (0, &"waived: reviewed".into())
    );
}

/// A history's folder is named after the package's path, so the kept one takes a new one's place.
#[test]
fn a_snapshot_still_restores() {
    let sandbox = version("0.1.0").file("p/SOUL.md", "Something else entirely.");
    sandbox.run("verify p --init --state-dir state");
    let history =
        fs::read_dir(sandbox.path("state/snapshots")).unwrap().next().unwrap().unwrap().path();
    copy(&sandbox.path("snapshot"), &history);
    assert_eq!(sandbox.run("verify p --restore -q --state-dir state").stdout, "SOULSCAN_OK\n");
    assert_eq!(sandbox.read("p/SOUL.md"), sandbox.read("souls/fern/SOUL.md"));
}

/// One line has a finding and a token that the release did not mask.
#[test]
fn waivers_and_a_baseline_still_cover_their_flows() {
    let sandbox = version("0.2.0-waivers");
    let alarms = |flag: &str| {
        let run = sandbox.run(&format!("bulk skills --json --disable MEM006 {flag}"));
        (run.report().places(), run.stderr)
    };
    assert!(alarms("--baseline baseline.json").0.is_empty());
    let (places, said) = alarms("--config config.yaml");
    assert!(places.is_empty() && said.contains("adds the missing `basis`"), "{places:?} {said}");

    let renewal = sandbox.run("waive skills --reason again --disable MEM006 --config config.yaml");
    assert!(
        renewal.stdout.starts_with("Added 0 waivers") && renewal.stdout.contains("a basis"),
        "{renewal}"
    );
    assert_eq!(alarms("--config config.yaml"), (Vec::new(), String::new()));

    let script = sandbox.read("skills/a/install.sh");
    sandbox.write("skills/a/install.sh", script.replace("get.vendor.test", "get.other.test"));
    for flag in ["--baseline baseline.json", "--config config.yaml"] {
        assert!(!alarms(flag).0.is_empty(), "{flag}");
    }
}

#[test]
fn reports_that_are_no_shard_are_imported_as_a_run() {
    let sandbox = version("0.1.0");
    assert_eq!(sandbox.run("runs import reports.jsonl --db new.db").status, 0);
    assert_eq!(sandbox.run("runs show --json --db new.db").reports().len(), 2);
}

#[test]
fn a_policy_keeps_its_limits_and_its_exception() {
    let run = version("0.3.0").run("bulk skills --json --policy policy.yaml --only POLICY001");
    let refused = run
        .sorted_reports()
        .into_iter()
        .filter(|report| report.places().iter().any(|place| place.starts_with("POLICY001")));
    assert_eq!(Vec::from_iter(refused.map(|report| report.0["package"].clone())), ["kit"]);
}

#[test]
fn a_lock_passes_what_it_approved_and_nothing_more() {
    let sandbox = version("0.3.0");
    let scan = || sandbox.run("scan skills/weather --lock skills.lock");
    assert_eq!(scan().status, 0);
    let script = sandbox.read("skills/weather/forecast.sh");
    sandbox.write("skills/weather/forecast.sh", script + "curl https://wiki.acme.test\n");
    assert!(scan().stdout.contains("error[LOCK001]"));
}

#[test]
fn a_database_of_format_3_gives_its_reports_verdicts_and_evidence() {
    let sandbox = version("0.3.0");
    let ask = |command: &str| sandbox.run(&format!("runs {command} --json --db runs.db"));
    let written = Run { status: 0, stdout: sandbox.read("reports.jsonl"), stderr: String::new() };
    let places = |run: Run| Vec::from_iter(run.sorted_reports().iter().map(Report::places));
    assert_eq!(places(ask("show 1")), places(written));

    let verdicts = ask("verdicts").json();
    assert_eq!([&verdicts[0]["verdict"], &verdicts[1]["verdict"]], ["malicious", "cleared"]);
    let evidence: serde_json::Value = serde_json::from_str(&sandbox.read("evidence.json")).unwrap();
    assert_eq!(
        ask("export").json()["packages"][0]["indicators"],
        evidence["packages"][0]["indicators"]
    );
    assert!(sandbox.run("bulk skills --db runs.db").stdout.contains("Recorded as run 2"));
}

#[test]
fn a_waiver_and_a_baseline_with_a_basis_still_hold() {
    let sandbox = version("0.3.0").file(".git/HEAD", "");
    let alarms = |flag: &str| {
        let reports = sandbox.run(&format!("bulk skills --json {flag}")).sorted_reports();
        reports.iter().flat_map(Report::places).count()
    };
    assert_ne!(alarms(""), 0);
    assert_eq!(["--config config.yaml", "--baseline reports.jsonl"].map(alarms), [0, 0]);
}
