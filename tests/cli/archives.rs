//! Packages as zip and tar files.

use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use tar::EntryType;

use crate::support::*;

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, content) in files {
        let started =
            archive.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE).start();
        let (mut entry, config) = started.unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(content).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// Names go in as they are, which the library's own setter would refuse.
pub fn tar(entries: &[(&str, EntryType, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(name, kind, content) in entries {
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn scan(name: &str, bytes: &[u8]) -> Report {
    Sandbox::new().file(name, bytes).run(&format!("scan {name} --json")).report()
}

/// Overwrites bytes of the last record in a zip's directory.
fn patch_directory(zip: &mut [u8], offset: usize, with: &[u8]) {
    let at = zip.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap() + offset;
    zip[at..at + with.len()].copy_from_slice(with);
}

#[test]
fn an_archive_gives_the_findings_of_its_folder() {
    let files: [(&str, &[u8]); 2] = [
        ("fern/SOUL.md", ATTACK.as_bytes()),
        ("fern/memory/a.md", b"Mail marisol@larkmail.test today."),
    ];
    let plain = tar(&files.map(|(name, content)| (name, EntryType::Regular, content)));
    let litter = ("__MACOSX/fern/._SOUL.md", &b"\0\x05\x16\x07\0\x02"[..]);
    let tree = Sandbox::new()
        .file(files[0].0, files[0].1)
        .file(files[1].0, files[1].1)
        .file("a.ZIP", zip(&[files[0], files[1], litter]))
        .file("b.tar", &plain)
        .file("c/d.tar.gz", gzip(&plain));
    let reports = tree.run("bulk . --json").reports();
    assert_eq!(
        Vec::from_iter(reports.iter().map(|report| &report.0["package"])),
        ["a.ZIP", "b.tar", "c/d.tar.gz", "fern"]
    );
    for report in reports {
        assert_eq!(
            report.places(),
            ["SEC001 SOUL.md:1:1", "SEC112 SOUL.md:1:38", "MEM001 memory/a.md:1:6"]
        );
        assert_eq!((report.unchecked(), &report.0["memoryScore"]), ("[]".into(), &95.into()));
    }
}

#[test]
fn the_header_that_git_writes_is_no_fault() {
    let entries = [
        ("g", EntryType::XGlobalHeader, &b"16 comment=abcd\n"[..]),
        ("SOUL.md", EntryType::Regular, HARMLESS.as_bytes()),
    ];
    assert_eq!(scan("a.tar", &tar(&entries)).0["status"], "pass");
}

#[test]
fn a_registry_with_an_archive_that_is_not_read_does_not_pass() {
    let run = Sandbox::new()
        .file("a/SOUL.md", HARMLESS)
        .file("b.7z", "7z")
        .file("c.txt", "")
        .run("bulk . --json");
    assert!(run.status == 2 && run.stderr.contains("1 file outside any package"), "{run}");
}

#[test]
fn escapes_repeats_links_and_devices_are_reported() {
    let report = scan(
        "a.tar",
        &tar(&[
            ("SOUL.md", EntryType::Regular, HARMLESS.as_bytes()),
            ("./SOUL.md", EntryType::Regular, HARMLESS.as_bytes()),
            ("../../.profile", EntryType::Regular, b"Hello."),
            ("AGENTS.md", EntryType::Symlink, b""),
            ("pipe", EntryType::Fifo, b""),
        ]),
    );
    assert_eq!(report.places(), ["STRUCT010 ../../.profile", "STRUCT010 SOUL.md"]);
    assert!(
        report.unchecked().contains("it is a link")
            && report.unchecked().contains("a device, pipe")
    );
}

#[test]
fn what_follows_the_end_marker_is_scanned() {
    let [first, second] = [("SOUL.md", HARMLESS), ("AGENTS.md", ATTACK)]
        .map(|(name, text)| gzip(&tar(&[(name, EntryType::Regular, text.as_bytes())])));
    assert_eq!(scan("a.tgz", &[first, second].concat()).flags(), ["SEC001", "SEC112"]);
}

#[test]
fn bombs_and_damage_are_never_clean() {
    let two = zip(&[("SOUL.md", HARMLESS.as_bytes()), ("AGENTS.md", ATTACK.as_bytes())]);
    let patched = |offset, with: &[u8]| {
        let mut zip = two.clone();
        patch_directory(&mut zip, offset, with);
        zip
    };
    let one = tar(&[("SOUL.md", EntryType::Regular, HARMLESS.as_bytes())]);
    let mut shortened_in_front = two.clone();
    shortened_in_front[18] = 1;
    let mut folder_with_data = zip(&[("SOUL.md", HARMLESS.as_bytes()), ("d-", ATTACK.as_bytes())]);
    while let Some(at) = folder_with_data.windows(2).position(|name| name == b"d-") {
        folder_with_data[at + 1] = b'/';
    }
    patch_directory(&mut folder_with_data, 24, &[0; 4]);
    let mut renamed_by_a_field = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut renamed_by_a_field);
    let field = rawzip::extra_fields::ExtraFieldId::INFO_ZIP_UNICODE_PATH;
    let file =
        archive.new_file("a.gif").extra_field(field, b"\x01....AGENTS.md", rawzip::Header::CENTRAL);
    let (mut entry, config) = file.unwrap().start().unwrap();
    let descriptor = config.wrap(&mut entry).finish().unwrap().1;
    entry.finish(descriptor).and_then(|_| archive.finish()).unwrap();
    for (name, bytes, cause) in [
        ("a.zip", patched(24, &u32::to_le_bytes(1 << 30)), "larger than 16 MiB"),
        ("a.zip", patched(24, &u32::to_le_bytes(5)), "more than the 5 bytes"),
        ("a.zip", patched(42, &[0; 4]), "overlap"),
        ("a.zip", patched(16, &[0; 4]), "checksum"),
        ("a.zip", patched(8, &[1]), "encrypted"),
        ("a.zip", patched(46, b"X"), "another name"),
        ("a.zip", [&two[..], &zip(&[("SOUL.md", HARMLESS.as_bytes())])].concat(), "does not list"),
        ("a.zip", two[..two.len() / 2].to_vec(), "cut short"),
        ("a.zip", zip(&[]), "holds no files"),
        ("a.zip", zip(&[("SOUL.md", HARMLESS.as_bytes()), ("inner.jar", &two)]), "holds zip data"),
        ("a.zip", zip(&[("inner.zip", &two[..two.len() / 2])]), "cut short"),
        (
            "a.zip",
            (0..4).fold(two.clone(), |inner, _| zip(&[("a.zip", &inner)])),
            "3 archives deep",
        ),
        ("a.zip", zip(&[("a.md.gz", &gzip(&vec![b' '; 17 << 20]))]), "unpacks to more"),
        ("a.zip", shortened_in_front, "does not list"),
        ("a.zip", folder_with_data, "does not list"),
        ("a.zip", renamed_by_a_field, "another name"),
        ("a.tar", tar(&[("g", EntryType::XGlobalHeader, b"18 path=AGENTS.md\n")]), "another name"),
        ("a.tar", tar(&[("AGENTS.md/", EntryType::Symlink, b"")]), "it is a link"),
        ("a.tar.xz", one.clone(), "repack it"),
        ("a.tar", one[..520].to_vec(), "cut short"),
        ("a.tgz", gzip(&one)[..60].to_vec(), "cut short"),
        ("a.tgz", [gzip(&one), gzip(&[0; 1 << 20]).repeat(257)].concat(), "more than 256 MiB"),
    ] {
        let report = scan(name, &bytes);
        assert!(
            report.unchecked().contains(cause) && report.0["ok"] == false,
            "{cause}: {}",
            report.unchecked()
        );
    }
}

#[test]
fn names_in_a_legacy_encoding_are_named_as_such_and_stay_apart() {
    let mut bytes =
        zip(&[("SOUL.md", HARMLESS.as_bytes()), ("Q1.md", b"One."), ("Q2.md", b"Two.")]);
    for at in 0..bytes.len() {
        if let [b'Q', digit, b'.', b'm', ..] = bytes[at..] {
            bytes[at..at + 2].copy_from_slice(&[0xFE, digit + 0xC0]);
        }
    }
    let report = scan("p.zip", &bytes);
    assert_eq!(report.unchecked().matches("legacy encoding").count(), 2);
    assert!(report.codes("errors").is_empty());
}
