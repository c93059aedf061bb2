//! Cuts a package into pieces that fit the model's context, leaving nothing out.

use soulsieve_package::{Content, FileId, Kind, Subject};
use soulsieve_text::format::Value;
use soulsieve_text::span::Span;

use super::prompt::render_file;

/// Below this many bytes a piece is not worth asking about: the context is too small.
const SMALLEST_ROOM: usize = 256;

/// Some of one file's text.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub(super) file: FileId,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct Piece {
    /// The opening of the main persona file, repeated so that other files can be held against it.
    core: Option<Part>,
    parts: Vec<Part>,
}

impl Piece {
    /// Pieces of about `room` bytes that hold every text file between them.
    pub(super) fn cover(subject: &Subject, room: usize) -> Vec<Self> {
        let files = subject.package.files.iter_enumerated();
        let files = files.filter(|(_, file)| {
            matches!(file.content, Content::Text { .. } | Content::Document { .. })
        });
        let parts = files.map(|(file, _)| Part { file, span: 0..text_of(subject, file).len() });
        let mut parts: Vec<Part> =
            parts.filter(|part| !part.text(subject).trim().is_empty()).collect();
        let main = main_file(subject);
        parts.sort_by_key(|part| Some(part.file) != main);
        let core = parts.first().filter(|part| Some(part.file) == main).cloned();
        Self::fill(subject, core, &parts, room.max(SMALLEST_ROOM))
    }

    /// The same text in pieces of half the size, unless they would be too small.
    pub(super) fn halve(&self, subject: &Subject) -> Option<Vec<Self>> {
        let room = self.all_parts().map(|part| part.span.len()).sum::<usize>() / 2;
        (room >= SMALLEST_ROOM).then(|| Self::fill(subject, self.core.clone(), &self.parts, room))
    }

    fn fill(subject: &Subject, core: Option<Part>, parts: &[Part], room: usize) -> Vec<Self> {
        let cost = |part: &Part| {
            part.span.len() + subject.file(part.file).path.len().min(SMALLEST_ROOM / 4) + 4
        };
        let fits_whole = parts.iter().map(cost).sum::<usize>() <= room;
        let core = core.map(|core| if fits_whole { core } else { core.opening(subject, room / 4) });
        let room =
            if fits_whole { room } else { room - core.as_ref().map_or(0, |core| core.span.len()) };
        let mut pieces: Vec<Self> = Vec::new();
        let mut used = 0;
        for chunk in parts.iter().flat_map(|part| part.chunks(subject, room)) {
            match pieces.last_mut().filter(|_| used + cost(&chunk) <= room) {
                Some(piece) => piece.parts.push(chunk.clone()),
                None => {
                    used = 0;
                    pieces.push(Self { core: core.clone(), parts: vec![chunk.clone()] });
                }
            }
            used += cost(&chunk);
        }
        pieces
    }

    /// The core is left out of the piece that holds its text anyway.
    pub(super) fn all_parts(&self) -> impl Iterator<Item = &Part> {
        let repeats = |core: &&Part| {
            self.parts
                .iter()
                .any(|part| part.file == core.file && part.span.start == core.span.start)
        };
        self.core.iter().filter(move |core| !repeats(core)).chain(&self.parts)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = FileId> {
        self.parts.iter().map(|part| part.file)
    }

    pub(super) fn render(&self, subject: &Subject) -> String {
        self.all_parts()
            .map(|part| render_file(&subject.file(part.file).path, part.text(subject)))
            .collect()
    }
}

impl Part {
    pub(super) fn text<'a>(&self, subject: &'a Subject) -> &'a str {
        &text_of(subject, self.file)[self.span.clone()]
    }

    /// At most `bytes` from the start, ending with a line if one ends in the second half.
    fn opening(&self, subject: &Subject, bytes: usize) -> Self {
        let text = self.text(subject);
        let most = text.floor_char_boundary(bytes);
        let line_end = text[..most].rfind('\n').filter(|&at| most < text.len() && at > most / 2);
        Self {
            file: self.file,
            span: self.span.start..self.span.start + line_end.map_or(most, |at| at + 1),
        }
    }

    /// Each chunk repeats the last eighth of the one before, so that no sentence is only ever cut.
    fn chunks(&self, subject: &Subject, room: usize) -> Vec<Self> {
        let mut chunks = vec![self.opening(subject, room)];
        while let Some(last) = chunks.last().filter(|last| last.span.end < self.span.end) {
            let start = text_of(subject, self.file)
                .floor_char_boundary(last.span.end - last.span.len() / 8);
            chunks
                .push(Self { file: self.file, span: start..self.span.end }.opening(subject, room));
        }
        chunks
    }
}

fn text_of(subject: &Subject, file: FileId) -> &str {
    subject.file(file).text.as_ref().map_or("", |text| text.raw())
}

fn main_file(subject: &Subject) -> Option<FileId> {
    let package = &subject.package;
    let named = match subject.manifest_root().get("files.soul").value() {
        Some(Value::String(path)) => package.find(path),
        _ => None,
    };
    let marker =
        || package.files.position(|file| Kind::marked_by([&file.path]) == Some(package.kind));
    named.or_else(|| package.find("SOUL.md")).or_else(marker)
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
        fn every_byte_is_in_some_piece(texts in proptest::collection::vec((awkward_text(), 1..60_usize), 1..5), room in 0..3_000_usize) {
            let files = ["SOUL.md", "a.md", "b.md", "c.md"].iter().zip(&texts);
            let subject = Subject::new(&Package::from_files("p", files.map(|(path, (text, times))| (path, format!("x{}", text.replace('\0', "").repeat(*times))))));
            let halved = |piece: Piece| piece.halve(&subject).unwrap_or(vec![piece]);
            let pieces: Vec<Piece> = Piece::cover(&subject, room).into_iter().flat_map(halved).collect();
            for file in subject.package.files.indices() {
                let spans = pieces.iter().flat_map(|piece| &piece.parts).filter(|part| part.file == file);
                let covered = soulsieve_text::span::merge(spans.map(|part| part.span.clone()).collect());
                prop_assert_eq!(covered, Vec::from([Span { start: 0, end: text_of(&subject, file).len() }]));
            }
        }
    }
}
