//! `soulsieve runs diff`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use serde_json::json;
use soulsieve_engine::store::{Cause, Change, ChangeKind, Run, Store};
use soulsieve_engine::{Report, escape};

use super::{Database, run_or_latest};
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
    output::ensure_no_overwrite(args.output_file.as_deref(), [&*args.db.path])?;
    output::redirected(args.output_file.as_deref(), || compare(&args))
}

fn compare(args: &Args) -> anyhow::Result<Outcome> {
    let store = Store::open(&args.db.path)?;
    let new = run_or_latest(&store, args.new)?;
    let old = match args.old {
        Some(id) => store.run(id)?,
        None => store.latest(Some(&new))?,
    };
    let changes = store.diff(&old, &new)?;
    let mut printer = DiffPrinter {
        format: args.output.format(),
        old: &old,
        new: &new,
        counts: BTreeMap::new(),
        new_failures: 0,
    };
    let mut read = Ok(());
    terminal::print(|out| {
        let mut written = printer.head(out);
        // `--max-newly-failing` needs every change, even after the output's reader has closed it.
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
    Ok(Outcome::failed_if(args.max_newly_failing.is_some_and(|max| printer.new_failures > max)))
}

/// Writes the changes between two runs as they come, and counts them.
struct DiffPrinter<'a> {
    format: RunFormat,
    old: &'a Run,
    new: &'a Run,
    counts: BTreeMap<ChangeKind, usize>,
    new_failures: usize,
}

impl DiffPrinter<'_> {
    fn count(&self, kind: ChangeKind) -> usize {
        self.counts.get(&kind).copied().unwrap_or(0)
    }

    /// Says how the rules of the two runs differ, by naming the packs that only one of them has.
    fn rules(&self) -> String {
        let only = |run: &Run, other: &Run| {
            let packs = run.rule_packs.iter().filter(|pack| !other.rule_packs.contains(pack));
            packs.map(ToString::to_string).reduce(|list, next| format!("{list}, {next}"))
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
        match self.format {
            RunFormat::Text => write_as_text(out, change),
            RunFormat::Json => {
                write!(out, "{comma}")?;
                write_as_json(out, change)
            }
            RunFormat::Csv => write_as_csv(out, change),
            RunFormat::Html => write_as_html(out, change),
        }
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        let failing = self.count(ChangeKind::NewlyFailing);
        let passing = self.count(ChangeKind::NewlyPassing);
        let moved = self.count(ChangeKind::GradeMoved);
        let changed = self.count(ChangeKind::FindingsChanged);
        let appeared = self.count(ChangeKind::Appeared);
        let vanished = self.count(ChangeKind::Vanished);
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

/// A phrase for each thing that the package does, or links to, only in the later run.
fn new_actions(change: &Change) -> Vec<String> {
    let behaviour = change.new_behaviour();
    let mut actions = terminal::behaviour::in_words(&behaviour);
    for host in &change.new_links {
        let is_listed = behaviour.hosts.iter().any(|action| action.value == *host);
        if !is_listed {
            actions.push(format!("links to {}", escape(host)));
        }
    }
    actions
}

fn write_as_text(out: &mut dyn Write, change: &Change) -> io::Result<()> {
    let style = if change.is_a_new_failure() {
        BAD
    } else if change.kind == ChangeKind::NewlyPassing {
        GOOD
    } else {
        BOLD
    };
    let kind = json_name(change.kind).replace('-', " ");
    writeln!(
        out,
        "{style}{kind:<16}{style:#} {}  {DIM}{}{DIM:#}",
        escape(&change.package),
        escape(&summary_of(change))
    )?;
    let mut actions = new_actions(change);
    if actions.len() > ACTIONS_SHOWN {
        let more = actions.len() - ACTIONS_SHOWN;
        actions.truncate(ACTIONS_SHOWN);
        actions.push(format!("does {more} more things"));
    }
    for action in actions {
        writeln!(out, "{:19}now {action}", "")?;
    }
    Ok(())
}

fn write_as_json(out: &mut dyn Write, change: &Change) -> io::Result<()> {
    let verdict = |report: &Report| json!({ "status": report.status, "score": report.score, "grade": report.grade });
    let value = json!({
        "package": change.package,
        "change": change.kind,
        "cause": change.cause,
        "gained": change.gained(),
        "lost": change.lost(),
        "before": change.before.as_ref().map(verdict),
        "after": change.after.as_ref().map(verdict),
        "newBehaviour": change.new_behaviour(),
        "newLinks": change.new_links,
    });
    terminal::json(out, &value, false)
}

fn write_as_csv(out: &mut dyn Write, change: &Change) -> io::Result<()> {
    let Change { package, kind, cause, before, after, .. } = change;
    let verdict = |report: &Report| {
        [report.status.to_string(), report.score.to_string(), report.grade.to_string()]
    };
    let mut cells = vec![package.clone(), json_name(kind), json_name(cause)];
    for report in [before, after] {
        cells.extend(report.as_ref().map(verdict).unwrap_or_default());
    }
    cells.push(change.gained().join(" "));
    cells.push(change.lost().join(" "));
    cells.push(new_actions(change).join(" | "));
    csv::row(out, cells)
}

fn write_as_html(out: &mut dyn Write, change: &Change) -> io::Result<()> {
    let mut row = html::comparison_row(change.before.as_ref(), change.after.as_ref());
    let kind = if change.is_a_new_failure() { ChangeKind::NewlyFailing } else { change.kind };
    let summary = escape(&summary_of(change)).into_owned();
    html::add(
        &mut row,
        [
            ("change", json!(kind)),
            ("gainedCodes", json!(change.gained())),
            ("lostCodes", json!(change.lost())),
            ("story", json!(summary)),
            ("news", json!(new_actions(change))),
        ],
    );
    html::line(out, &row)
}

/// The name that JSON gives an enum's variant.
fn json_name(value: impl serde::Serialize) -> String {
    json!(value).as_str().unwrap_or_default().to_owned()
}

/// Why the package changed, or `None` if only one of the runs has it.
fn cause_in_words(change: &Change) -> Option<&'static str> {
    change.before.as_ref().and(change.after.as_ref())?;
    Some(match change.cause {
        Cause::Content => "the content changed",
        Cause::Rules => "the rules changed",
        Cause::Both => "content and rules changed",
        Cause::Other => "waivers or unchecked parts changed",
        _ => "the cause is not recorded",
    })
}

/// The scores before and after, the codes gained and lost, and the cause, on one line.
fn summary_of(change: &Change) -> String {
    let verdicts = [&change.before, &change.after]
        .into_iter()
        .flatten()
        .map(|report| format!("{} {}", report.score, report.grade));
    let mut parts = vec![verdicts.collect::<Vec<_>>().join(" → ")];
    if let Some(cause) = cause_in_words(change) {
        for (verb, codes) in [("gained", change.gained()), ("lost", change.lost())] {
            if !codes.is_empty() {
                parts.push(format!("{verb} {}", codes.join(" ")));
            }
        }
        parts.push(cause.into());
    } else if change.is_a_new_failure() {
        let errors = change.after.iter().flat_map(|report| &report.errors);
        let codes: BTreeSet<_> = errors.map(|error| error.code.as_str()).collect();
        let mut words = vec!["fails"];
        words.extend(codes);
        parts.push(words.join(" "));
    }
    parts.join("; ")
}
