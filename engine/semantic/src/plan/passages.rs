//! Cuts a package into passages that a small model can take in, leaving nothing out.

use std::collections::HashMap;

use soulsieve_package::{FileId, Role, Subject};
use soulsieve_scanner::Signal;

use super::{Matter, Shown, main_file};

/// In a longer passage, one telling sentence is lost among the others.
const LONGEST: usize = 800;
/// A context that cannot take this many bytes is too small.
const SHORTEST: usize = 100;

/// Passages that hold every text between them, the main file's first.
pub(crate) fn passages(subject: &Subject) -> Vec<Matter<'_>> {
    let files = subject.package.files.iter_enumerated();
    let with_text = files.filter(|(_, file)| file.is_read() && !file.raw().trim().is_empty());
    let mut files: Vec<_> =
        with_text.map(|(id, file)| Shown::of(subject, id, 0..file.raw().len())).collect();
    let main = main_file(subject);
    files
        .sort_by_key(|file| (Some(file.file) != main, subject.file(file.file).role != Role::Prose));
    cut(&files, LONGEST)
}

/// The same text in passages of half the size, unless they would be too small.
pub(crate) fn halves<'a>(parts: &[Shown<'a>]) -> Option<Vec<Matter<'a>>> {
    let room = parts.iter().map(|part| part.text.len()).sum::<usize>() / 2;
    (room >= SHORTEST).then(|| cut(parts, room))
}

/// A longer file has its passages to itself, so that they are the same in every package that holds it.
fn cut<'a>(files: &[Shown<'a>], room: usize) -> Vec<Matter<'a>> {
    let mut passages: Vec<Vec<Shown<'a>>> = Vec::new();
    let mut room_left = 0;
    for file in files {
        let length = file.text.len();
        match passages.last_mut() {
            _ if length > room / 2 => {
                passages.extend(chunks(file, room).into_iter().map(|chunk| vec![chunk]));
                room_left = 0;
            }
            Some(shared) if length <= room_left => {
                shared.push(file.clone());
                room_left -= length;
            }
            _ => {
                passages.push(vec![file.clone()]);
                room_left = room - length;
            }
        }
    }
    passages.into_iter().map(Matter::Passage).collect()
}

/// A chunk ends with a paragraph if it can. Otherwise the next repeats its end, so that no sentence is
/// only ever cut.
fn chunks<'a>(whole: &Shown<'a>, room: usize) -> Vec<Shown<'a>> {
    let mut chunks = Vec::new();
    let mut start = 0;
    while whole.text.len() - start > room {
        let text = &whole.text[start..whole.text.floor_char_boundary(start + room)];
        let end_after = |marks: &[&str]| {
            let ends = marks.iter().filter_map(|mark| Some(text.rfind(mark)? + mark.len()));
            ends.max().filter(|&end| end > room / 2)
        };
        let clean_end = end_after(&["\n\n", "\n\r\n"]).or_else(|| end_after(&[".\n", ".\r\n"]));
        let end = clean_end.or_else(|| end_after(&["\n", ". "])).unwrap_or(text.len());
        chunks.push(whole.part(start..start + end));
        start += clean_end.unwrap_or_else(|| text.floor_char_boundary(end - end / 6));
    }
    chunks.push(whole.part(start..whole.text.len()));
    chunks.retain(|chunk| !chunk.text.trim().is_empty());
    chunks
}

/// Puts the passages with the strongest signals first. Of equals, the earlier stays ahead.
pub(crate) fn rank(passages: &mut [Matter<'_>], signals: &[Signal]) {
    let mut by_file: HashMap<FileId, Vec<&Signal>> = HashMap::new();
    for signal in signals {
        by_file.entry(signal.file).or_default().push(signal);
    }
    by_file.values_mut().for_each(|signals| signals.sort_by_key(|signal| signal.at));
    let strongest = |part: &Shown<'_>| {
        let signals = by_file.get(&part.file).map_or(&[][..], Vec::as_slice);
        let from = signals.partition_point(|signal| signal.at < part.span.start);
        let inside = signals[from..].iter().take_while(|signal| signal.at < part.span.end);
        inside.map(|signal| signal.strength).max()
    };
    passages.sort_by_cached_key(|passage| {
        std::cmp::Reverse(passage.parts().iter().filter_map(strongest).max())
    });
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use soulsieve_package::Package;
    use soulsieve_testing::{awkward_text, seeded};

    use super::*;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn every_letter_is_in_some_passage(texts in proptest::collection::vec((awkward_text(), 1..60_usize), 1..5)) {
            let files = ["SOUL.md", "a.md", "b.md", "c.md"].iter().zip(&texts);
            let files = files.map(|(path, (text, times))| (path, format!("x{}", text.replace('\0', "").repeat(*times))));
            let subject = Subject::new(&Package::from_files("p", files));
            let halved = passages(&subject).into_iter().flat_map(|passage| halves(passage.parts()).unwrap_or(vec![passage]));
            let parts: Vec<Shown<'_>> = halved.flat_map(|passage| passage.parts().to_vec()).collect();
            prop_assert!(parts.iter().all(|part| part.text.len() <= LONGEST));
            for (id, file) in subject.package.files.iter_enumerated() {
                for (at, _) in file.raw().match_indices(|c: char| !c.is_whitespace()) {
                    prop_assert!(parts.iter().any(|part| part.file == id && part.span.contains(&at)));
                }
            }
        }
    }
}
