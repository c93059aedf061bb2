//! A stored run as a page to moderate in.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::ControlFlow;

use serde_json::{Value, json};
use soulsieve_engine::store::Store;
use soulsieve_engine::{Report, escape};
use soulsieve_moderation::{Additions, CaseId, Group, Moderation};

use super::compare::RereadOptions;
use crate::export::{Encoder, html};
use crate::terminal;

/// So many copies at the head of the queue come with their added lines.
const COPIES_READ: usize = 200;
const COPIES_OF_EACH_ROW: usize = 10;
const LINES_OF_EACH: usize = 40;

/// Copies are read again, where that can be done.
pub fn write(
    page: &html::Page,
    store: &Store,
    moderation: &Moderation,
    reread: &RereadOptions,
) -> anyhow::Result<()> {
    let queue = moderation.queue(false);
    // The first copies of each row come first, so that one large campaign does not take all the room.
    let packages = queue.iter().flat_map(|row| row.packages.iter().enumerate());
    let mut copies = Vec::from_iter(
        packages.filter_map(|(rank, &id)| Some((rank, id, moderation.cases[id].original?))),
    );
    copies.sort_by_key(|&(rank, ..)| rank >= COPIES_OF_EACH_ROW);
    let pairs = Vec::from_iter(
        copies.into_iter().take(COPIES_READ).map(|(_, copy, original)| (copy, original)),
    );
    let additions = reread.additions(moderation, &pairs, LINES_OF_EACH).unwrap_or_else(|why| {
        terminal::print_note(&format!("the page does not show the lines that copies add: {why:#}"));
        HashMap::new()
    });
    let rows = Rows {
        moderation,
        places: queue
            .iter()
            .zip(1..)
            .flat_map(|(row, place)| row.packages.iter().map(move |&id| (id, place)))
            .collect(),
        additions,
    };
    let mut read = Ok(());
    terminal::print(|out| {
        let mut written = page.head(out).and_then(|()| rows.groups(out));
        let mut ids = moderation.cases.indices();
        read = store.for_each_report(&moderation.run, |report| {
            if let Some(id) = ids.next().filter(|_| written.is_ok()) {
                written = html::line(out, &rows.row(id, &report));
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written?;
        page.unclaimed(out, moderation.run.unclaimed_files)?;
        if read.is_ok() { page.tail(out) } else { Ok(()) }
    })?;
    Ok(read?)
}

struct Rows<'a> {
    moderation: &'a Moderation,
    /// The number of its row in the queue, from 1.
    places: HashMap<CaseId, usize>,
    additions: HashMap<CaseId, Additions>,
}

impl Rows<'_> {
    fn groups(&self, out: &mut dyn Write) -> io::Result<()> {
        self.moderation.groups.iter().try_for_each(|group| html::line(out, &self.group(group)))
    }

    /// Packages are named by their place among the rows.
    fn group(&self, group: &Group) -> Value {
        let signs = group.signs.iter().map(|sign| {
            json!({ "text": escape(&sign.indicator.to_string()), "packages": sign.packages, "reason": sign.reason.to_string() })
        });
        let members = group.members.iter().copied();
        json!({
            "id": group.id, "kind": group.kind, "level": self.moderation.level_of_group(group), "signs": Vec::from_iter(signs),
            "members": Vec::from_iter(members.clone().map(CaseId::index)),
            "loose": Vec::from_iter(members.filter(|&id| !group.supports(id)).map(CaseId::index)),
        })
    }

    fn row(&self, id: CaseId, report: &Report) -> Value {
        let case = &self.moderation.cases[id];
        let notes: Vec<String> =
            self.moderation.notes(id).iter().map(|note| escape(note).into_owned()).collect();
        let mut row = html::row(report);
        html::add(
            &mut row,
            [
                ("level", json!(self.moderation.level(id))),
                ("place", json!(self.places.get(&id))),
                ("publisher", json!(case.publisher.as_deref().map(escape))),
                ("links", json!(Vec::from_iter(case.hosts().into_iter().map(escape)))),
                ("urls", json!(Vec::from_iter(case.urls().map(escape)))),
                ("original", json!(case.original.map(CaseId::index))),
                ("added", json!(self.additions.get(&id))),
                ("verdict", json!(case.verdict())),
                ("notes", json!(notes)),
            ],
        );
        row
    }
}
