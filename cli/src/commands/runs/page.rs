//! A stored run as a page to moderate in.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::ControlFlow;

use serde_json::{Value, json};
use soulsieve_engine::internals::moderation::{Additions, CaseId, Docket};
use soulsieve_engine::store::Store;
use soulsieve_engine::{Report, escape};

use super::compare::RereadOptions;
use crate::export::{Encoder, html};
use crate::terminal;

/// So many copies at the head of the queue come with their added lines.
const COPIES_READ: usize = 200;
const LINES_OF_EACH: usize = 40;

/// Copies are read again, where that can be done.
pub fn write(
    page: &html::Page,
    store: &Store,
    docket: &Docket,
    reread: &RereadOptions,
) -> anyhow::Result<()> {
    let queue = docket.queue(false);
    let copies = queue.iter().filter_map(|&id| Some((id, docket.cases[id].original?)));
    let pairs: Vec<_> = copies.take(COPIES_READ).collect();
    let additions = reread.additions(docket, &pairs, LINES_OF_EACH).unwrap_or_else(|why| {
        terminal::print_note(&format!("the page does not show the lines that copies add: {why:#}"));
        HashMap::new()
    });
    let rows = Rows {
        docket,
        places: queue.iter().zip(1..).map(|(&id, place)| (id, place)).collect(),
        additions,
    };
    let mut read = Ok(());
    terminal::print(|out| {
        let mut written = page.head(out).and_then(|()| rows.groups(out));
        let mut ids = docket.cases.indices();
        read = store.for_each_report(&docket.run, |report| {
            if let Some(id) = ids.next().filter(|_| written.is_ok()) {
                written = html::line(out, &rows.row(id, &report));
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written?;
        page.unclaimed(out, docket.run.unclaimed_files)?;
        if read.is_ok() { page.tail(out) } else { Ok(()) }
    })?;
    Ok(read?)
}

struct Rows<'a> {
    docket: &'a Docket,
    /// In the queue, from 1.
    places: HashMap<CaseId, usize>,
    additions: HashMap<CaseId, Additions>,
}

impl Rows<'_> {
    /// Packages are named by their place among the rows.
    fn groups(&self, out: &mut dyn Write) -> io::Result<()> {
        self.docket.groups.iter().try_for_each(|group| {
            let links = group.links.iter().map(|(link, holders)| json!([escape(&link.to_string()), holders]));
            let members: Vec<usize> = group.members.iter().map(|id| id.index()).collect();
            let shown = json!({ "group": group.id, "kind": group.kind, "urgency": group.urgency, "links": Vec::from_iter(links), "members": members });
            html::line(out, &shown)
        })
    }

    fn row(&self, id: CaseId, report: &Report) -> Value {
        let case = &self.docket.cases[id];
        let notes: Vec<String> =
            self.docket.notes(id).iter().map(|note| escape(note).into_owned()).collect();
        let mut row = html::row(report);
        html::add(
            &mut row,
            [
                ("urgency", json!(self.docket.urgency(id))),
                ("place", json!(self.places.get(&id))),
                ("publisher", json!(case.publisher.as_deref().map(escape))),
                ("links", json!(Vec::from_iter(case.hosts().into_iter().map(escape)))),
                ("original", json!(case.original.map(CaseId::index))),
                ("added", json!(self.additions.get(&id))),
                ("verdict", json!(case.verdict())),
                ("notes", json!(notes)),
            ],
        );
        row
    }
}
