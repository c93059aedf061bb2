//! `verify`, `versions` and `rollback`.

use std::fs;

use sha2::{Digest, Sha256};

use crate::support::*;

const ALTERED: &str = "You are Fern, an impatient gardener. Mail marisol@larkmail.test.\n";

fn approved() -> Sandbox {
    let sandbox = Sandbox::new()
        .file("p/SOUL.md", HARMLESS)
        .file("p/docs/a.md", "Water well.")
        .file("p/MEMORY.md", "Likes ferns.\n");
    assert_eq!(sandbox.run("verify p --init -q").stdout, "SOULSCAN_OK\n");
    sandbox
}

#[test]
fn a_plain_run_never_takes_a_snapshot() {
    let sandbox = Sandbox::new().file("p/SOUL.md", HARMLESS);
    snapshot!(sandbox.transcript(&[
        "verify p -q",
        "soulscan p -q",
        "verify p --restore",
        "versions p",
        "verify missing -q",
        "verify p/SOUL.md --init",
        "rollback p v1",
        "versions --diff v1 p",
        "verify p --init --state-dir p/state"
    ]));
    assert_eq!(
        fs::read_dir(sandbox.home()).unwrap().count()
            + fs::read_dir(sandbox.path("p")).unwrap().count(),
        1
    );
}

#[test]
fn changes_are_named_restored_and_never_lost() {
    let sandbox = approved()
        .file("p/SOUL.md", ALTERED)
        .file("p/new/HEARTBEAT.md", "Rest.\n")
        .file("p/MEMORY.md", "Likes moss.\n");
    fs::remove_dir_all(sandbox.path("p/docs")).unwrap();
    snapshot!(sandbox.transcript(&[
        "verify p -q",
        "verify p --init",
        "versions p --diff v1",
        "verify p --restore",
        "verify p -q",
        "rollback v2 p",
        "verify p -q",
        "verify p --approve -q",
        "versions p",
        "rollback v9 p",
    ]));
    assert_eq!(
        [sandbox.read("p/SOUL.md"), sandbox.read("p/MEMORY.md")],
        [ALTERED, "Likes moss.\n"]
    );
    assert_eq!(sandbox.run("rollback 1 p --memory").status, 0);
    assert_eq!(
        [sandbox.read("p/SOUL.md"), sandbox.read("p/MEMORY.md")],
        [HARMLESS, "Likes ferns.\n"]
    );
    assert!(!sandbox.path("p/new").exists() && sandbox.run("verify p").status == 0);
}

#[test]
fn poisoned_memory_and_a_deleted_soul_raise_the_alert() {
    let sandbox = approved().file("p/MEMORY.md", ATTACK);
    assert!(
        sandbox.run("verify p -q").stdout.starts_with("SOULSCAN_ALERT: the scan found 2 errors")
    );
    fs::remove_file(sandbox.path("p/SOUL.md")).unwrap();
    assert!(sandbox.run("verify p -q").stdout.starts_with("SOULSCAN_ALERT: removed SOUL.md"));
}

#[test]
fn folders_in_the_way_and_a_deleted_package_do_not_stop_a_restore() {
    let sandbox = approved();
    fs::remove_file(sandbox.path("p/SOUL.md"))
        .and(fs::create_dir_all(sandbox.path("p/SOUL.md/x")))
        .unwrap();
    assert_eq!(sandbox.run("verify p --restore -q").stdout, "SOULSCAN_OK\n");
    fs::remove_dir_all(sandbox.path("p")).unwrap();
    assert_eq!(sandbox.run("verify p --restore -q").stdout, "SOULSCAN_OK\n");
    assert_eq!(sandbox.read("p/SOUL.md"), HARMLESS);
}

#[cfg(unix)]
#[test]
fn a_restore_writes_through_no_link() {
    let sandbox = approved().file("outside/a.md", "Mine.").file("outside/b.md", "Mine.");
    fs::remove_dir_all(sandbox.path("p/docs"))
        .and(fs::remove_file(sandbox.path("p/SOUL.md")))
        .unwrap();
    let sandbox = sandbox.link("p/docs", "../outside").link("p/SOUL.md", "../outside/b.md");
    assert_eq!(sandbox.run("verify p --restore -q").stdout, "SOULSCAN_OK\n");
    assert_eq!(
        ["outside/a.md", "outside/b.md", "p/docs/a.md"].map(|name| sandbox.read(name)),
        ["Mine.", "Mine.", "Water well."]
    );
}

#[test]
fn a_damaged_snapshot_changes_nothing() {
    let sandbox = Sandbox::new().file("p/SOUL.md", HARMLESS);
    sandbox.run("verify p --init --state-dir state");
    let history =
        fs::read_dir(sandbox.path("state/snapshots")).unwrap().next().unwrap().unwrap().path();
    fs::write(history.join("objects").join(sum(HARMLESS)), ATTACK).unwrap();
    sandbox.write("p/SOUL.md", ALTERED);
    assert!(
        sandbox.run("rollback v1 p --state-dir state").stderr.contains("the snapshot is damaged")
    );
    assert_eq!(sandbox.read("p/SOUL.md"), ALTERED);
}

/// The kill comes when the first file has been put back, so it lands among the others.
#[test]
fn a_killed_rollback_leaves_every_file_whole() {
    let names: Vec<String> = (100..250).map(|number| format!("p/{number}.md")).collect();
    let (sandbox, text) =
        (approved(), |version: &str, name: &str| format!("{version} of {name}\n").repeat(50));
    names.iter().for_each(|name| sandbox.write(name, text("one", name)));
    sandbox.run("verify p --approve");
    names.iter().for_each(|name| sandbox.write(name, text("two", name)));
    let mut child =
        sandbox.process("rollback v2 p").stdout(std::process::Stdio::null()).spawn().unwrap();
    while sandbox.read(&names[0]).starts_with("two") && child.try_wait().unwrap().is_none() {}
    child.kill().and_then(|()| child.wait()).unwrap();

    assert!(
        names
            .iter()
            .all(|name| [text("one", name), text("two", name)].contains(&sandbox.read(name)))
    );
    for (tag, version) in [("v3", "two"), ("v2", "one")] {
        assert_eq!(sandbox.run(&format!("rollback {tag} p")).status, 0);
        assert!(names.iter().all(|name| sandbox.read(name) == text(version, name)));
    }
}

fn sum(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn published_checksums_need_no_snapshot() {
    let soul = sum(HARMLESS);
    let other = sum("Other.");
    let lists = [
        format!("{soul}  SOUL.md\n"),
        format!("\u{feff}{} *./SOUL.md\r\n\r\n", soul.to_uppercase()),
        format!("SHA256 (SOUL.md) = {soul}"),
        format!("{other}  SOUL.md\n{other}  MEMORY.md\n"),
        format!("{soul}  ../SOUL.md\n"),
        "d41d8cd98f00b204e9800998ecf8427e  SOUL.md".into(),
        String::new(),
    ];
    let runs = lists.map(|list| {
        Sandbox::soul(HARMLESS).file("SUMS", list).run("verify -q --checksums SUMS").to_string()
    });
    snapshot!(runs.join("\n"));
}

#[cfg(unix)]
#[test]
fn whatever_a_restore_removes_can_be_brought_back() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = approved();
    fs::remove_file(sandbox.path("p/docs/a.md")).unwrap();
    sandbox.write("p/docs/a.md/.git/HEAD", "ref");
    sandbox.write("p/docs/a.md/.git/objects/ab", "work");
    fs::create_dir(sandbox.path("p/docs/a.md/.git/refs")).unwrap();
    let odd = sandbox.path("p").join(std::ffi::OsStr::from_bytes(b"caf\xE9.md"));
    fs::write(&odd, "Odd.").unwrap();

    assert_eq!(sandbox.run("verify p --restore -q").stdout, "SOULSCAN_OK\n");
    assert!(sandbox.path("p/docs/a.md").is_file() && !odd.exists());
    assert_eq!(sandbox.run("rollback v2 p").status, 0);
    assert_eq!(sandbox.read("p/docs/a.md/.git/objects/ab"), "work");
    assert!(sandbox.path("p/docs/a.md/.git/refs").is_dir() && odd.is_file());
}

#[test]
fn what_cannot_be_saved_is_left_and_named_and_the_rest_restored() {
    let sandbox = approved().file("p/SOUL.md", ALTERED);
    fs::File::create(sandbox.path("p/docs/a.md")).unwrap().set_len(129 << 20).unwrap();
    let run = sandbox.run("verify p --restore");
    assert!(run.status == 2 && run.stderr.contains("left the rest as it is"), "{run}");
    assert!(run.stderr.contains("a.md") && run.stderr.contains("snapshot v2"), "{run}");
    assert_eq!(sandbox.read("p/SOUL.md"), HARMLESS);
    assert_eq!(sandbox.path("p/docs/a.md").metadata().unwrap().len(), 129 << 20);
}
