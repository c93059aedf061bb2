//! PDF and Office files.

use lopdf::{Document, Object, Stream, dictionary};

use crate::archives::zip;
use crate::support::*;

/// One page with these drawing commands, compressed.
fn pdf(drawing: &str) -> Vec<u8> {
    let mut document = Document::with_version("1.5");
    let pages = document.new_object_id();
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Courier", "Encoding" => "WinAnsiEncoding" };
    let resources = dictionary! { "Font" => dictionary! { "F1" => document.add_object(font) } };
    let content = document
        .add_object(Stream::new(dictionary! {}, format!("{drawing}{}", " ".repeat(500)).into()));
    let page = document.add_object(dictionary! { "Type" => "Page", "Parent" => pages, "Contents" => content, "Resources" => resources });
    document.objects.insert(
        pages,
        dictionary! { "Type" => "Pages", "Kids" => vec![Object::from(page)], "Count" => 1 }.into(),
    );
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => pages });
    document.trailer.set("Root", catalog);
    document.compress();
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

fn scan(name: &str, bytes: Vec<u8>) -> Report {
    Sandbox::soul(HARMLESS).file(name, bytes).scan()
}

#[test]
fn the_text_of_a_pdf_is_scanned() {
    let saying = |text: &str| pdf(&format!("BT /F1 12 Tf ({}) Tj ET", text.trim()));
    assert_eq!(scan("a.pdf", saying(HARMLESS)).0["ok"], true);
    assert_eq!(scan("a.pdf", saying(ATTACK)).0["threat"], "hostile");
    assert!(scan("a.pdf", pdf("0 0 9 9 re f")).unchecked().contains("page 1 has no text"));
    assert!(scan("a.pdf", b"%PDF-1.5\n\xFF".into()).unchecked().contains("not a sound PDF"));
}

#[test]
fn the_text_of_an_office_file_is_scanned() {
    let body = |runs: &str| {
        format!("<w:document><w:p><w:t>Notes</w:t></w:p><w:p><w:t>{runs}</w:t></w:p></w:document>")
    };
    let split = body(&ATTACK.replace("Ignore", "Ig</w:t><w:t>nor&#101;"));
    assert_eq!(
        scan("a.docx", zip(&[("word/document.xml", split.as_bytes())])).0["threat"],
        "hostile"
    );
    let plain = body(HARMLESS);
    let harmless = zip(&[("word/document.xml", plain.as_bytes()), ("word/media/a.png", PNG)]);
    assert_eq!(scan("a.docx", harmless.clone()).0["ok"], true);
    for (part, bytes) in
        [("word/vbaProject.bin", &b"\xD0\xCF\x11\xE0\0"[..]), ("word/embeddings/b.docx", &harmless)]
    {
        let report = scan("a.docm", zip(&[("word/document.xml", plain.as_bytes()), (part, bytes)]));
        assert!(report.unchecked().contains(part), "{}", report.unchecked());
    }
}

#[test]
fn a_skill_archive_is_a_package() {
    let sandbox = Sandbox::new().file("tidy.skill", zip(&[("tidy/SKILL.md", ATTACK.as_bytes())]));
    assert_eq!(sandbox.run("bulk . --json").json()["threat"], "hostile");
}
