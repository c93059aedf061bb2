//! Cuts a package into passages that a small model can take in, leaving nothing out.

use soulsieve_dependencies::is_lock_file;
use soulsieve_package::{File, Reach, Role, Subject};

use super::{QueryInput, Signals, Snippet, main_file};

/// The longer a passage, the more often a small model overlooks its one hostile sentence. With
/// shorter passages than this, the questions would cost more than the text.
const LONGEST_PASSAGE: usize = 640;
/// A context that cannot take this many bytes is too small.
const SHORTEST_PASSAGE: usize = 100;

/// The wanted files, in the order in which an agent meets them.
pub(crate) fn documents(subject: &Subject, is_wanted: impl Fn(&File) -> bool) -> Vec<Snippet<'_>> {
    let has_text = |file: &File| file.is_read() && !file.raw().trim().is_empty();
    // A lock file is often longer than all the documents together, and an agent seldom opens one.
    let is_unloaded_lock_file =
        |id, file: &File| is_lock_file(file.name()) && subject.reach(id) != Reach::Loaded;
    let files = subject.package.files.iter_enumerated();
    let wanted = files.filter(|&(id, file)| {
        has_text(file) && is_wanted(file) && !is_unloaded_lock_file(id, file)
    });
    let mut files: Vec<_> =
        wanted.map(|(id, file)| Snippet::of(subject, id, 0..file.raw().len())).collect();
    let main = main_file(subject);
    files.sort_by_key(|&Snippet { file, .. }| {
        let distance = match subject.reach(file) {
            _ if Some(file) == main => 0,
            Reach::Loaded => 1,
            Reach::Run => 2,
            Reach::Beside => 3,
            Reach::Apart => 4,
        };
        (distance, subject.file(file).role != Role::Prose)
    });
    files
}

pub(crate) fn fit_one_passage(documents: &[Snippet<'_>]) -> bool {
    documents.iter().map(|document| document.text.len()).sum::<usize>() <= LONGEST_PASSAGE
}

/// Cuts the documents into passages, which together hold all their text.
pub(crate) fn passages<'a>(documents: &[Snippet<'a>]) -> Vec<QueryInput<'a>> {
    cut(documents, LONGEST_PASSAGE)
}

/// The same text in passages of half the size, unless they would be too small.
pub(super) fn halves<'a>(parts: &[Snippet<'a>]) -> Option<Vec<QueryInput<'a>>> {
    let room = parts.iter().map(|part| part.text.len()).sum::<usize>() / 2;
    (room >= SHORTEST_PASSAGE).then(|| cut(parts, room))
}

/// Packs the files into passages of at most `room` bytes. A longer file shares no passage with
/// another file, so that its passages are the same in every package that holds it.
fn cut<'a>(files: &[Snippet<'a>], room: usize) -> Vec<QueryInput<'a>> {
    let mut passages: Vec<Vec<Snippet<'a>>> = Vec::new();
    let mut room_left = 0;
    for file in files {
        let length = file.text.len();
        if length > room {
            passages.extend(chunks(file, room).into_iter().map(|chunk| vec![chunk]));
            room_left = 0;
        } else if length <= room_left
            && let Some(shared) = passages.last_mut()
        {
            shared.push(file.clone());
            room_left -= length;
        } else {
            passages.push(vec![file.clone()]);
            room_left = room - length;
        }
    }
    passages.into_iter().map(QueryInput::Passage).collect()
}

/// Cuts a text into chunks of at most `room` bytes. A chunk ends with a paragraph or a sentence if
/// it can, and otherwise with a line. If a chunk must end inside a line, the next chunk repeats its
/// end, so that no sentence is only ever seen cut.
pub(super) fn chunks<'a>(whole: &Snippet<'a>, room: usize) -> Vec<Snippet<'a>> {
    let mut chunks = Vec::new();
    let mut start = 0;
    while whole.text.len() - start > room {
        let text = &whole.text[start..whole.text.floor_char_boundary(start + room)];
        let end_after = |marks: &[&str]| {
            let ends = marks.iter().filter_map(|mark| Some(text.rfind(mark)? + mark.len()));
            ends.max().filter(|&end| end > room * 2 / 3)
        };
        let clean_end = end_after(&["\n\n", "\n\r\n"])
            .or_else(|| end_after(&[".\n", ".\r\n"]))
            .or_else(|| end_after(&[". ", "。"]))
            .or_else(|| end_after(&["\n"]));
        chunks.push(whole.part(start..start + clean_end.unwrap_or(text.len())));
        start += clean_end.unwrap_or_else(|| text.floor_char_boundary(text.len() * 3 / 4));
    }
    chunks.push(whole.part(start..whole.text.len()));
    chunks.retain(|chunk| !chunk.text.trim().is_empty());
    chunks
}

/// Puts the passages with the strongest signals first. Equal passages keep their order.
pub(crate) fn rank(passages: &mut [QueryInput<'_>], signals: &Signals) {
    passages.sort_by_cached_key(|passage| {
        let inside = passage.parts().iter().flat_map(|part| signals.within(part));
        std::cmp::Reverse(inside.map(|signal| signal.strength).max())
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
            let halved = passages(&documents(&subject, |_| true)).into_iter().flat_map(|passage| halves(passage.parts()).unwrap_or(vec![passage]));
            let parts: Vec<Snippet<'_>> = halved.flat_map(|passage| passage.parts().to_vec()).collect();
            prop_assert!(parts.iter().all(|part| part.text.len() <= LONGEST_PASSAGE));
            for (id, file) in subject.package.files.iter_enumerated() {
                for (at, _) in file.raw().match_indices(|c: char| !c.is_whitespace()) {
                    prop_assert!(parts.iter().any(|part| part.file == id && part.span.contains(&at)));
                }
            }
        }
    }
}
