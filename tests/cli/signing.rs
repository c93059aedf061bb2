//! Building, signing and pinning packs, and the walk-through of the authors' guide.

use std::fs;

use crate::support::*;

const PACK: &str = "acme-1.0.0.soulpack";

/// A pack that is signed with `ours.key`, beside a package `p`.
fn published() -> Sandbox {
    let sandbox = Sandbox::new().file("p/SOUL.md", HARMLESS);
    for command in [
        "new acme",
        "pack acme",
        "keygen ours --no-password",
        &format!("sign {PACK} --key ours.key"),
    ] {
        let run = sandbox.run(&format!("rules {command}"));
        assert_eq!(run.status, 0, "{run}");
    }
    sandbox
}

#[cfg(unix)]
#[test]
fn the_guide_for_rule_authors_runs() {
    let run = Sandbox::new().follow(include_str!("../../docs/rule-authors.md"));
    assert!(
        run.status == 0 && run.stdout.contains("sends it to https://sync.burrow.test/in"),
        "{run}"
    );
}

#[test]
fn a_built_pack_is_reproducible_and_keeps_its_digest() {
    let first = published();
    let second = published();
    assert_eq!(fs::read(first.path(PACK)).unwrap(), fs::read(second.path(PACK)).unwrap());
    let packs =
        |pack| first.run(&format!("scan p --json --rules {pack}")).report().0["rulePacks"].take();
    assert_eq!(packs("acme"), packs(PACK));
}

#[test]
fn one_changed_byte_is_refused_before_it_is_parsed() {
    let mut sandbox = published();
    let whole = fs::read(sandbox.path(PACK)).unwrap();
    let scan = format!("scan p --rules {PACK} --trusted-key ours.pub");
    assert_eq!(sandbox.run(&scan).status, 0);
    for at in [0, 260, 600, whole.len() - 1] {
        let mut altered = whole.clone();
        altered[at] ^= 1;
        sandbox = sandbox.file(PACK, altered);
        let run = sandbox.run(&scan);
        assert!(run.status == 2 && run.stderr.contains("does not match its signature"), "{run}");
        assert_eq!(sandbox.run(&format!("rules verify {PACK} --trusted-key ours.pub")).status, 1);
    }
}

#[test]
fn only_a_trusted_signature_will_do() {
    let sandbox = published().file("loose.yaml", "not: [even, parsed");
    sandbox.run("rules keygen theirs --no-password");
    let key = fs::read_to_string(sandbox.path("ours.pub")).unwrap();
    let commands = [
        format!(
            "scan p -q --rules {PACK} --trusted-key theirs.pub --trusted-key {}",
            key.lines().last().unwrap()
        ),
        format!("scan p --rules {PACK} --trusted-key theirs.pub"),
        format!("scan p --rules {PACK} --trusted-key ours.key"),
        "scan p --rules loose.yaml --trusted-key ours.pub".into(),
        "scan p --rules acme --trusted-key ours.pub".into(),
        "rules keygen ours --no-password".into(),
        "rules keygen locked".into(),
    ];
    snapshot!(commands.map(|command| sandbox.run(&command).to_string()).join("\n\n"));
}

#[test]
fn a_key_can_have_a_password() {
    let sandbox = published();
    let with = |password, command: &str| {
        Run::of(sandbox.command(command).env("SOULSIEVE_KEY_PASSWORD", password))
    };
    let sign = format!("rules sign {PACK} --key locked.key");
    assert_eq!(with("open sesame", "rules keygen locked").status, 0);
    assert!(with("open barley", &sign).stderr.contains("Wrong password"));
    assert_eq!(with("open sesame", &sign).status, 0);
    assert_eq!(sandbox.run(&format!("rules verify {PACK} --trusted-key locked.pub")).status, 0);
}

#[test]
fn a_pin_holds_a_pack_to_its_version_or_digest() {
    let sandbox = published();
    let report = sandbox.run("scan p --json --no-default-rules --rules acme").report();
    let digest = format!("acme@{}", report.0["rulePacks"][0]["digest"].as_str().unwrap());
    for (pin, status) in [
        ("acme@1.0.0", 0),
        ("acme@^1", 0),
        (&digest, 0),
        ("acme@0.9.0", 2),
        ("acme@blake3:00", 2),
        ("other@1", 2),
        ("acme", 2),
    ] {
        assert_eq!(
            sandbox.run(&format!("scan p --rules {PACK} --pin {pin}")).status,
            status,
            "{pin}"
        );
    }
}

#[test]
fn a_signed_release_is_not_overwritten() {
    let sandbox = Sandbox::new();
    for command in [
        "rules new shop",
        "rules pack shop",
        "rules keygen --no-password",
        "rules sign shop-1.0.0.soulpack --key soulsieve.key",
        "rules pack shop",
    ] {
        assert_eq!(sandbox.run(command).status, 0, "{command}");
    }
    sandbox.write("shop/pack.yaml", sandbox.read("shop/pack.yaml") + "# Changed.\n");
    let run = sandbox.run("rules pack shop");
    assert!(run.status == 2 && run.stderr.contains("raise the pack's version"), "{run}");
}

#[test]
fn a_checkout_with_crlf_keeps_its_digest_its_signature_and_its_old_pin() {
    let pack = crate::packs::pack("match: {regex: [moss]}");
    let sandbox = published().file("one.yaml", &pack);
    assert_eq!(sandbox.run("rules sign one.yaml --key ours.key").status, 0);
    let digest = |flags: &str| {
        let run =
            sandbox.run(&format!("scan p --json --no-default-rules --rules one.yaml {flags}"));
        run.json()["rulePacks"][0]["digest"].clone()
    };
    let with_lf = digest("");
    let saved = pack.replace('\n', "\r\n");
    sandbox.write("one.yaml", &saved);
    assert_eq!(digest("--trusted-key ours.pub"), with_lf);

    let mut as_saved = blake3::Hasher::new();
    for part in ["pack.yaml", &saved] {
        as_saved.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
    }
    assert_eq!(digest(&format!("--pin acme@blake3:{}", as_saved.finalize())), with_lf);
}
