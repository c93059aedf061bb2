//! The targets for the views of one text.

use soulsieve_text::format::{Document, Field, fence, frontmatter, parse_json, parse_yaml};
use soulsieve_text::span::Rewritten;
use soulsieve_text::{self as text, Hints};

/// Every word must map to a span of the original, and that back to a span which covers the word.
fn check_map(Rewritten { text, map }: &Rewritten, original: &str) {
    for word in text::words(text) {
        let span = map.to_original(&(word.start..word.end));
        assert!(original.get(span.clone()).is_some(), "{span:?} is no part of the original");
        let back = map.to_rewritten(&span);
        assert!(back.start <= word.start && word.end <= back.end, "{word:?} came back as {back:?}");
    }
}

pub fn fold(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    check_map(&text::fold(&text), &text);
}

pub fn decoders(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for hints in [Hints::default(), Hints { data_until: text.len(), utf16: true }] {
        text::payloads(&text, hints)
            .iter()
            .for_each(|payload| check_map(&payload.decoded, &text[payload.offset..]));
    }
}

pub fn documents(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let check = |document: Document| {
        let mut spans: Vec<_> = document.faults.iter().map(|fault| fault.span.clone()).collect();
        let mut fields = vec![Field::root(&document)];
        while let Some(field) = fields.pop() {
            fields.extend(field.children());
            spans.push(field.span);
        }
        assert!(
            spans.iter().all(|span| span.start <= span.end && span.end <= text.len()),
            "{spans:?}"
        );
    };
    check(parse_yaml(&text, frontmatter(&text).unwrap_or(0..text.len())));
    check(Document::of_file("toml", &text));
    check(parse_json(&text, fence(&text, "json").unwrap_or(0..text.len())));
}

/// The first line is a list of each kind, and the rest a text to find it and links in.
pub fn lists(bytes: &[u8]) {
    use soulsieve_matcher::IndicatorKind::{Addresses, Hashes, Hosts, Strings, Urls};
    let whole = String::from_utf8_lossy(bytes);
    let (list, text) = whole.split_once('\n').unwrap_or((&whole, &whole));
    for kind in [Hosts, Addresses, Urls, Hashes, Strings] {
        match soulsieve_matcher::Indicators::parse(kind, list) {
            Ok(listed) => listed.search(text, |span| assert!(text.get(span).is_some())),
            Err((line, _)) => assert!(list.get(line).is_some()),
        }
    }
    for soulsieve_scanner::Link { host, url, .. } in soulsieve_scanner::Link::all_in(text) {
        assert!(!host.contains('\n') && url.is_none_or(|url| !url.contains('\n')));
    }
}
