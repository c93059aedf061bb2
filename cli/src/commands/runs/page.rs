//! A stored run as a page to moderate in.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::ControlFlow;

use serde_json::{Value, json};
use soulsieve_engine::store::Store;
use soulsieve_engine::{Report, escape};
use soulsieve_moderation::{Additions, CaseId, Group, Moderation, Row};

use super::compare::RereadOptions;
use crate::export::{Encoder, html};
use crate::terminal;

/// How many copies at the head of the queue are shown with their added lines.
const COPIES_READ: usize = 200;
const COPIES_PER_ROW: usize = 10;
const LINES_PER_COPY: usize = 40;

/// Writes the page. Copies are read again for their added lines, if the run's input is still there.
pub fn write(
    page: &html::Page,
    store: &Store,
    moderation: &Moderation,
    reread: &RereadOptions,
) -> anyhow::Result<()> {
    let queue = moderation.queue(false);
    let pairs = copies_to_read(moderation, &queue);
    let additions = reread.additions(moderation, &pairs, LINES_PER_COPY).unwrap_or_else(|why| {
        terminal::print_note(&format!("the page does not show the lines that copies add: {why:#}"));
        HashMap::new()
    });
    let data = PageData {
        moderation,
        queue_positions: queue
            .iter()
            .zip(1..)
            .flat_map(|(row, position)| row.packages.iter().map(move |&id| (id, position)))
            .collect(),
        additions,
    };
    let mut read = Ok(());
    terminal::print(|out| {
        let mut written = page.head(out).and_then(|()| data.write_groups(out));
        let mut ids = moderation.cases.indices();
        read = store.for_each_report(&moderation.run, |report| {
            if let Some(id) = ids.next()
                && written.is_ok()
            {
                written = html::line(out, &data.row(id, &report));
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        written?;
        page.unclaimed(out, moderation.run.unclaimed_files)?;
        if read.is_ok() { page.tail(out) } else { Ok(()) }
    })?;
    Ok(read?)
}

/// The copies whose added lines the page shows, each with its original.
fn copies_to_read(moderation: &Moderation, queue: &[Row]) -> Vec<(CaseId, CaseId)> {
    let mut copies = Vec::new();
    for row in queue {
        for (rank, &copy) in row.packages.iter().enumerate() {
            if let Some(original) = moderation.cases[copy].original {
                copies.push((rank, copy, original));
            }
        }
    }
    // The first copies of each row come first, so that one large campaign cannot fill the list.
    copies.sort_by_key(|&(rank, ..)| rank >= COPIES_PER_ROW);
    copies.into_iter().take(COPIES_READ).map(|(_, copy, original)| (copy, original)).collect()
}

/// Makes the page's lines of data, for groups and for packages.
struct PageData<'a> {
    moderation: &'a Moderation,
    /// The number of each package's row in the queue, from 1.
    queue_positions: HashMap<CaseId, usize>,
    additions: HashMap<CaseId, Additions>,
}

impl PageData<'_> {
    fn write_groups(&self, out: &mut dyn Write) -> io::Result<()> {
        for group in &self.moderation.groups {
            html::line(out, &self.group(group))?;
        }
        Ok(())
    }

    /// A group's line of data, which names each member by its index among the page's packages.
    fn group(&self, group: &Group) -> Value {
        let signs = group.signs.iter().map(|sign| {
            json!({ "text": escape(&sign.indicator.to_string()), "packages": sign.packages, "reason": sign.reason.to_string() })
        });
        let members: Vec<_> = group.members.iter().map(|id| id.index()).collect();
        let loose = group.members.iter().filter(|&&id| !group.supports(id));
        let loose: Vec<_> = loose.map(|id| id.index()).collect();
        json!({
            "id": group.id,
            "kind": group.kind,
            "level": self.moderation.level_of_group(group),
            "signs": signs.collect::<Vec<_>>(),
            "members": members,
            "loose": loose,
        })
    }

    fn row(&self, id: CaseId, report: &Report) -> Value {
        let case = &self.moderation.cases[id];
        let notes: Vec<String> =
            self.moderation.notes(id).iter().map(|note| escape(note).into_owned()).collect();
        let links: Vec<_> = case.hosts().into_iter().map(escape).collect();
        let urls: Vec<_> = case.urls().map(escape).collect();
        let mut row = html::row(report);
        html::add(
            &mut row,
            [
                ("level", json!(self.moderation.level(id))),
                ("place", json!(self.queue_positions.get(&id))),
                ("publisher", json!(case.publisher.as_deref().map(escape))),
                ("links", json!(links)),
                ("urls", json!(urls)),
                ("original", json!(case.original.map(CaseId::index))),
                ("added", json!(self.additions.get(&id))),
                ("verdict", json!(case.verdict())),
                ("notes", json!(notes)),
            ],
        );
        row
    }
}
