//! Lists of known bad hosts, addresses, URLs, files and strings.

use sha2::{Digest, Sha256};

use crate::support::*;

const PACK: &str = "format: 1
name: mole
version: 1.0.0
indicators:
  bad: { kind: KIND, file: lists/bad.txt }
rules:
  - { id: MOLE1, severity: error, title: Listed, why: Seen in a campaign., fix: Remove it., match: { indicators: [bad] } }
";
const SCAN: &str = "scan p --json --no-default-rules --rules mole";

fn with_list(kind: &str, list: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new().file("mole/pack.yaml", PACK.replace("KIND", kind));
    sandbox.file("mole/lists/bad.txt", list).file("p/SOUL.md", HARMLESS)
}

#[test]
fn a_host_is_found_in_text_in_payloads_and_in_what_code_puts_together() {
    let sandbox = with_list("hosts", "# From the report.\nburrow[.]test\n")
        .file("p/a.md", "See https://cdn.burrow.test/a.")
        .file("p/b.md", "aHR0cHM6Ly9pbi5idXJyb3cudGVzdC91cGxvYWQ=")
        .file("p/c.py", "import requests\nrequests.get('https://bur' + 'row.test')")
        .file("p/d.md", "See bur\u{200b}row.test")
        .file("p/e.md", "See myburrow.test and burrow.test.org.")
        .file("p/f.sh", "curl https://burrow.test");
    let report = sandbox.run(SCAN).report();
    let expected = ["a.md:1:13", "b.md:1:1", "c.py:2:1", "d.md:1:5", "f.sh:1:14"];
    assert_eq!(report.places(), expected.map(|place| format!("MOLE1 {place}")));
    assert!(report.list("errors").iter().all(|finding| finding["occurrences"] == 1));
    assert_eq!(report.0["behaviour"]["hosts"][0]["kind"], "bad");
}

#[test]
fn an_address_is_found_however_code_spells_it() {
    let sandbox =
        with_list("addresses", "203.0.113.0/24").file("p/a.sh", "curl http://3405803783/");
    assert_eq!(sandbox.run(SCAN).report().places(), ["MOLE1 a.sh:1:1"]);
}

#[test]
fn a_hash_is_that_of_the_file_as_saved() {
    let files = [("a.png", PNG), ("b.md", b"\xEF\xBB\xBFHello.\r\n"), ("c.md", b"Hello.")];
    let line = |(name, bytes): (&str, &[u8])| {
        let digits: String =
            Sha256::digest(bytes).iter().map(|byte| format!("{byte:02X}")).collect();
        format!("{digits}  {name}\n")
    };
    let sandbox = with_list("hashes", files.map(line).concat()).file("p/d.md", "Hello.\r\n");
    files.iter().for_each(|(name, bytes)| sandbox.write(&format!("p/{name}"), bytes));
    assert_eq!(sandbox.run(SCAN).report().places(), ["MOLE1 a.png", "MOLE1 b.md", "MOLE1 c.md"]);
}

#[test]
fn a_list_may_be_saved_in_any_usual_way() {
    let text = "\u{feff}other.test \r\n\r\nburrow.test\t\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [text.as_bytes(), &utf16, b"other.test\rburrow.test"] {
        assert_eq!(with_list("hosts", list).file("p/a.md", "burrow.test").run(SCAN).status, 1);
    }
}

#[test]
fn a_bad_line_is_an_error_with_its_number() {
    let lists = [
        ("hosts", "burrow.test\n\n0.0.0.0 other.test"),
        ("hosts", "203.0.113.7"),
        ("addresses", "203.0.113.0/33"),
        ("urls", "# Droppers\n/mole/kit"),
        ("hashes", "d41d8cd98f00b204e9800998ecf8427e"),
        ("strings", "mole"),
    ];
    snapshot!(lists.map(|(kind, list)| with_list(kind, list).run(SCAN).to_string()).join("\n\n"));
}

#[test]
fn the_digest_and_the_signature_cover_a_list_and_no_other_file() {
    let sandbox = with_list("hosts", "burrow.test\n");
    let digest = || sandbox.run(SCAN).json()["rulePacks"][0]["digest"].clone();
    let first = digest();
    sandbox.write("mole/lists/notes.txt", "To do.");
    sandbox.write("mole/lists/bad.txt", "burrow.test\r\n");
    assert_eq!(digest(), first);

    let commands =
        ["pack mole -o m.soulpack", "keygen k --no-password", "sign m.soulpack --key k.key"];
    assert_eq!(commands.map(|command| sandbox.run(&format!("rules {command}")).status), [0; 3]);
    let signed = "scan p --json --no-default-rules --rules m.soulpack --trusted-key k.pub";
    assert_eq!(sandbox.run(signed).json()["rulePacks"][0]["digest"], first);

    sandbox.write("mole/lists/bad.txt", "barrow.test\n");
    assert_ne!(digest(), first);
    sandbox.write("m.soulpack", sandbox.read("m.soulpack").replace("burrow", "barrow"));
    assert_eq!(sandbox.run(signed).status, 2);
}

#[test]
fn a_list_cannot_lie_outside_its_pack() {
    let pack = PACK.replace("KIND", "hosts").replace("lists/bad.txt", "../p/SOUL.md");
    let run = with_list("hosts", "").file("mole/pack.yaml", pack).run(SCAN);
    assert!(run.status == 2 && run.stderr.contains("inside the pack's folder"), "{run}");
}
