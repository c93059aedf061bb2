//! `soulsieve runs diff`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use serde_json::json;
use soulsieve_engine::store::{Cause, Change, ChangeKind, Run, Store};
use soulsieve_engine::{Report, escape};

use super::Database;
use crate::export::{Encoder, csv, html};
use crate::options::{OutputOptions, RunFormat};
use crate::outcome::Outcome;
use crate::terminal::style::{BAD, BOLD, DIM, GOOD};
use crate::{output, terminal};

const COLUMNS: [&str; 12] = [
    "package",
    "change",
    "cause",
    "old_status",
    "old_score",
    "old_grade",
    "new_status",
    "new_score",
    "new_grade",
    "gained",
    "lost",
    "new_behaviour",
];
const ACTIONS_SHOWN: usize = 6;

#[derive(clap::Args)]
pub struct Args {
    /// The earlier run's id [default: the finished run before NEW]
    old: Option<i64>,
    /// The later run's id [default: the latest finished run]
    new: Option<i64>,
    #[command(flatten)]
    db: Database,
    /// Exit with 1 if more than this many packages newly fail, or appear and fail
    #[arg(long, value_name = "N")]
    max_newly_failing: Option<usize>,
    #[command(flatten)]
    output: OutputOptions<RunFormat>,
    /// Write to this file
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    output_file: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    output::ensure_apart(args.output_file.as_deref(), [&*args.db.path])?;
    output::redirected(args.output_file.as_deref(), || compare(&args))
}

fn compare(args: &Args) -> anyhow::Result<Outcome> {
    let store = Store::open(&args.db.path)?;
    let new = args.new.map_or_else(|| store.latest(None), |id| store.run(id))?;
    let old = args.old.map_or_else(|| store.latest(Some(&new)), |id| store.run(id))?;
    let changes = store.diff(&old, &new)?;
    let mut printer = Printer {
        format: args.output.format(),
        old: &old,
        new: &new,
        counts: BTreeMap::new(),
        new_failures: 0,
    };
    let mut read = Ok(());
    terminal::print(|out| {
        let mut written = printer.head(out);
        // The gate needs every change, even once the output's reader has left.
        read = changes.for_each(|change| {
            printer.new_failures += usize::from(change.is_a_new_failure());
            if written.is_ok() {
                written = printer.change(out, &change);
            }
            ControlFlow::Continue(())
        });
        if read.is_ok() { written.and_then(|()| printer.tail(out)) } else { written }
    })?;
    read?;
    if old.input != new.input {
        terminal::print_note(&format!(
            "the runs have different inputs: {} and {}",
            old.input, new.input
        ));
    }
    Ok(Outcome::failed_if(args.max_newly_failing.is_some_and(|most| printer.new_failures > most)))
}

struct Printer<'a> {
    format: RunFormat,
    old: &'a Run,
    new: &'a Run,
    counts: BTreeMap<ChangeKind, usize>,
    new_failures: usize,
}

impl Printer<'_> {
    fn count(&self, kind: ChangeKind) -> usize {
        self.counts.get(&kind).copied().unwrap_or(0)
    }

    /// The packs that only one of the runs has.
    fn rules(&self) -> String {
        let only = |run: &Run, other: &Run| {
            let packs = run.rule_packs.iter().filter(|pack| !other.rule_packs.contains(pack));
            packs.map(ToString::to_string).reduce(|all, next| format!("{all}, {next}"))
        };
        match (only(self.old, self.new), only(self.new, self.old)) {
            (None, None) if self.old.is_set_up_like(self.new) => "the same packs".into(),
            (None, None) => {
                "packs of the same versions, but other rules, options or another release".into()
            }
            (old, new) => format!(
                "packs: {} → {}",
                old.unwrap_or("none".into()),
                new.unwrap_or("none".into())
            ),
        }
    }

    fn page(&self) -> html::Page {
        html::Page::new(
            &format!("Changes from run {} to run {}", self.old.id, self.new.id),
            &self.rules(),
            self.old.rules().chain(self.new.rules()),
        )
        .of_changes()
    }

    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            RunFormat::Text => writeln!(
                out,
                "{BOLD}Run {} → run {}{BOLD:#} ({})\n",
                self.old.id,
                self.new.id,
                escape(&self.rules())
            ),
            RunFormat::Json => {
                writeln!(out, r#"{{"old":{},"new":{},"changes":["#, self.old.id, self.new.id)
            }
            RunFormat::Csv => csv::row(out, COLUMNS),
            RunFormat::Html => self.page().head(out),
        }
    }

    fn change(&mut self, out: &mut dyn Write, change: &Change) -> io::Result<()> {
        let comma = if self.counts.is_empty() { "" } else { "," };
        *self.counts.entry(change.kind).or_default() += 1;
        let Change { package, kind, cause, before, after, .. } = change;
        let behaviour = change.new_behaviour();
        let mut actions = terminal::behaviour::in_words(&behaviour);
        let is_told = |link: &&String| behaviour.hosts.iter().any(|action| action.value == **link);
        let links = change.new_links.iter().filter(|link| !is_told(link));
        actions.extend(links.map(|host| format!("links to {}", escape(host))));
        match self.format {
            RunFormat::Text => {
                let style = match kind {
                    _ if change.is_a_new_failure() => BAD,
                    ChangeKind::NewlyPassing => GOOD,
                    _ => BOLD,
                };
                let kind = word(kind).replace('-', " ");
                let story = story(change);
                writeln!(
                    out,
                    "{style}{kind:<16}{style:#} {}  {DIM}{}{DIM:#}",
                    escape(package),
                    escape(&story)
                )?;
                let shown = actions.iter().take(ACTIONS_SHOWN);
                let more = actions
                    .len()
                    .checked_sub(ACTIONS_SHOWN)
                    .filter(|&more| more > 0)
                    .map(|more| format!("does {more} more things"));
                shown.chain(&more).try_for_each(|action| writeln!(out, "{:19}now {action}", ""))
            }
            RunFormat::Json => {
                let verdict = |report: &Report| json!({ "status": report.status, "score": report.score, "grade": report.grade });
                let value = json!({
                    "package": package, "change": kind, "cause": cause, "gained": change.gained(), "lost": change.lost(),
                    "before": before.as_ref().map(verdict), "after": after.as_ref().map(verdict), "newBehaviour": behaviour,
                    "newLinks": change.new_links,
                });
                write!(out, "{comma}").and_then(|()| terminal::json(out, &value, false))
            }
            RunFormat::Csv => {
                let verdict = |report: &Report| {
                    [report.status.to_string(), report.score.to_string(), report.grade.to_string()]
                };
                let verdicts =
                    [before, after].map(|report| report.as_ref().map(verdict).unwrap_or_default());
                let codes =
                    [change.gained().join(" "), change.lost().join(" "), actions.join(" | ")];
                csv::row(
                    out,
                    [package.clone(), word(kind), word(cause)]
                        .into_iter()
                        .chain(verdicts.concat())
                        .chain(codes),
                )
            }
            RunFormat::Html => {
                let mut row = html::compared(before.as_ref(), after.as_ref());
                let kind = if change.is_a_new_failure() { &ChangeKind::NewlyFailing } else { kind };
                let story = escape(&story(change)).into_owned();
                html::add(
                    &mut row,
                    [
                        ("change", json!(kind)),
                        ("gainedCodes", json!(change.gained())),
                        ("lostCodes", json!(change.lost())),
                        ("story", json!(story)),
                        ("news", json!(actions)),
                    ],
                );
                html::line(out, &row)
            }
        }
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        use ChangeKind::{
            Appeared, FindingsChanged, GradeMoved, NewlyFailing, NewlyPassing, Vanished,
        };
        let [failing, passing, moved, changed, appeared, vanished] =
            [NewlyFailing, NewlyPassing, GradeMoved, FindingsChanged, Appeared, Vanished]
                .map(|kind| self.count(kind));
        let appeared_failing = self.new_failures - failing;
        let doing_more = self.count(ChangeKind::BehaviourChanged);
        match self.format {
            RunFormat::Text => {
                let gap = if self.counts.is_empty() { "" } else { "\n" };
                writeln!(
                    out,
                    "{gap}{failing} newly fail, {passing} newly pass, {moved} moved grade, {changed} changed findings, {doing_more} changed only behaviour, {appeared} appeared ({appeared_failing} failing), {vanished} vanished"
                )
            }
            RunFormat::Json => {
                let counts = json!({ "newlyFailing": failing, "newlyPassing": passing, "gradeMoved": moved, "findingsChanged": changed, "behaviourChanged": doing_more, "appeared": appeared, "appearedFailing": appeared_failing, "vanished": vanished });
                writeln!(out, r#"],"counts":{counts}}}"#)
            }
            RunFormat::Csv => Ok(()),
            RunFormat::Html => self.page().tail(out),
        }
    }
}

/// As JSON spells it.
fn word(value: impl serde::Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

fn why(change: &Change) -> Option<&'static str> {
    change.before.as_ref().and(change.after.as_ref())?;
    Some(match change.cause {
        Cause::Content => "the content changed",
        Cause::Rules => "the rules changed",
        Cause::Both => "content and rules changed",
        Cause::Other => "waivers or unchecked parts changed",
        _ => "the cause is not recorded",
    })
}

fn story(change: &Change) -> String {
    let verdicts = [&change.before, &change.after]
        .into_iter()
        .flatten()
        .map(|report| format!("{} {}", report.score, report.grade));
    let mut parts = vec![verdicts.collect::<Vec<_>>().join(" → ")];
    if let Some(why) = why(change) {
        let codes = [("gained", change.gained()), ("lost", change.lost())]
            .into_iter()
            .filter(|(_, codes)| !codes.is_empty());
        parts.extend(
            codes.map(|(verb, codes)| format!("{verb} {}", codes.join(" "))).chain([why.into()]),
        );
    } else if change.is_a_new_failure() {
        parts.push({
            let errors = change.after.iter().flat_map(|report| &report.errors);
            let codes = BTreeSet::from_iter(errors.map(|error| error.code.as_str()));
            Vec::from_iter(["fails"].into_iter().chain(codes)).join(" ")
        });
    }
    parts.join("; ")
}
