//! `soulsieve runs mark`.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, bail, ensure};
use soulsieve_engine::escape;
use soulsieve_moderation::{CaseId, Decision, Group, Moderation, Ruling, Selection, Verdict};

use super::{moderation, table};
use crate::outcome::Outcome;
use crate::terminal::style::{BOLD, DIM};
use crate::terminal::{self, count};

/// What usage lines and templates have where a reason or a name goes, in letters alone.
const PLACEHOLDERS: [&str; 12] = [
    "",
    "why",
    "reason",
    "text",
    "todo",
    "tbd",
    "xxx",
    "na",
    "yourreason",
    "yourreasonhere",
    "who",
    "name",
];

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum)]
    verdict: Choice,
    /// Packages' names, or the ids that `runs campaigns` gives
    #[arg(required = true, value_name = "PACKAGE|CAMPAIGN")]
    subjects: Vec<String>,
    /// Why, for whoever reads this later
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// Who decides [default: $USER]
    #[arg(long, value_name = "NAME", env = "SOULSIEVE_MODERATOR")]
    by: Option<String>,
    /// Show which packages would be marked, and mark none
    #[arg(long)]
    dry_run: bool,
    /// Mark a group without asking, which otherwise happens on a terminal
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    moderation: moderation::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// Holds for the name, whatever becomes of the package
    Malicious,
    /// Holds until the package gains a finding, behaviour, a linked host or a download
    Cleared,
    /// Takes a verdict back
    Undecided,
}

/// What the subjects of one command come to.
#[derive(Default)]
struct Plan<'a> {
    groups: Vec<(&'a Group, Selection)>,
    named: BTreeSet<CaseId>,
    /// These are in the run no more, and their verdict is taken back.
    absent: Vec<&'a str>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    ensure!(
        !is_a_placeholder(&args.reason),
        "--reason must say why, for whoever reads the verdict later"
    );
    let user = || ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok());
    let who = args
        .by
        .or_else(user)
        .filter(|who| !is_a_placeholder(who))
        .context("say who decides, with --by")?;
    let verdict = match args.verdict {
        Choice::Malicious => Verdict::Malicious,
        Choice::Cleared => Verdict::Cleared,
        Choice::Undecided => Verdict::Undecided,
    };
    let (store, moderation) = if args.dry_run {
        args.moderation.open()?
    } else {
        let store = args.moderation.db.open_to_change()?;
        let moderation = args.moderation.read(&store)?;
        (store, moderation)
    };
    let plan = Plan::new(&moderation, &args.subjects, verdict, &Decision::all(&store)?)?;
    terminal::print(|out| plan.write(out, &moderation))?;

    let packages = plan.packages();
    let total = count(packages.len() + plan.absent.len(), "package");
    ensure!(
        packages.len() + plan.absent.len() > 0,
        "nothing was marked; to mark a package all the same, name it"
    );
    if args.dry_run {
        return terminal::done(&format!("Would mark {total} as {verdict}"));
    }
    if !plan.groups.is_empty() && !args.yes && io::stdin().is_terminal() {
        ensure!(terminal::agrees(&format!("Mark {total} as {verdict}?"))?, "nothing was marked");
    }
    let ruling = Ruling { verdict, who: &who, why: args.reason.trim() };
    moderation.decide(&store, &packages, ruling)?;
    plan.absent.iter().try_for_each(|package| ruling.record_for_absent(&store, package))?;
    terminal::done(&format!("Marked {total} as {verdict}"))
}

fn is_a_placeholder(text: &str) -> bool {
    let letters = String::from_iter(text.chars().filter(|c| c.is_alphanumeric()));
    PLACEHOLDERS.contains(&&*letters.to_lowercase())
}

impl<'a> Plan<'a> {
    fn new(
        moderation: &'a Moderation,
        subjects: &'a [String],
        verdict: Verdict,
        earlier: &[Decision],
    ) -> anyhow::Result<Self> {
        let mut plan = Self::default();
        for subject in subjects {
            let was_judged = || earlier.iter().any(|decision| decision.package == *subject);
            // Ids come first, since anyone can name a package after one.
            match (moderation.group(subject), moderation::find(moderation, subject)) {
                (Some(group), _) => plan.groups.push((group, moderation.select(group, verdict))),
                (None, Ok(package)) => plan.named.extend([package]),
                (None, Err(_)) if verdict == Verdict::Undecided && was_judged() => {
                    plan.absent.push(subject)
                }
                (None, Err(why)) => bail!("{why}, and no group of that id"),
            }
        }
        Ok(plan)
    }

    fn packages(&self) -> Vec<CaseId> {
        let of_groups = self.groups.iter().flat_map(|(_, selection)| &selection.taken);
        Vec::from_iter(BTreeSet::from_iter(of_groups.chain(&self.named).copied()))
    }

    fn write(&self, out: &mut dyn Write, moderation: &Moderation) -> io::Result<()> {
        let line = |id: CaseId| {
            format!(
                "  {} {}",
                table::level(moderation.level(id)),
                escape(&moderation.cases[id].package)
            )
        };
        for (group, Selection { taken, left }) in &self.groups {
            writeln!(
                out,
                "{BOLD}Of {}, this takes {}{BOLD:#}",
                group.id,
                table::size(moderation, taken)
            )?;
            taken.iter().try_for_each(|&id| writeln!(out, "{}", line(id)))?;
            let left = Vec::from_iter(left.iter().filter(|(id, _)| !self.named.contains(id)));
            if !left.is_empty() {
                writeln!(out, "{BOLD}It leaves {}{BOLD:#}", count(left.len(), "package"))?;
            }
            left.iter()
                .try_for_each(|(id, why)| writeln!(out, "{}  {DIM}{why}{DIM:#}", line(*id)))?;
        }
        Ok(())
    }
}
