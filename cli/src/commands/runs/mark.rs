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

/// The words that usage lines and templates have in place of a reason or a name, without their
/// punctuation.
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
    verdict: VerdictArgument,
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
    moderation: moderation::ModerationOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum VerdictArgument {
    /// Holds for the name, whatever becomes of the package
    Malicious,
    /// Holds until the package gains a finding, behaviour, a linked host or a download
    Cleared,
    /// Takes a verdict back
    Undecided,
}

/// The packages that one `runs mark` applies to.
#[derive(Default)]
struct MarkPlan<'a> {
    groups: Vec<(&'a Group, Selection)>,
    /// The packages that were named directly, and not through a group.
    named: BTreeSet<CaseId>,
    /// The packages that the run does not hold, but whose earlier verdict is taken back.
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
        VerdictArgument::Malicious => Verdict::Malicious,
        VerdictArgument::Cleared => Verdict::Cleared,
        VerdictArgument::Undecided => Verdict::Undecided,
    };
    let (store, moderation) = if args.dry_run {
        args.moderation.open()?
    } else {
        let store = args.moderation.db.open_to_change()?;
        let moderation = args.moderation.read(&store)?;
        (store, moderation)
    };
    let plan = MarkPlan::new(&moderation, &args.subjects, verdict, &Decision::all(&store)?)?;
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
        ensure!(terminal::confirm(&format!("Mark {total} as {verdict}?"))?, "nothing was marked");
    }
    let ruling = Ruling { verdict, who: &who, why: args.reason.trim() };
    moderation.decide(&store, &packages, ruling)?;
    for package in &plan.absent {
        ruling.record_for_absent(&store, package)?;
    }
    terminal::done(&format!("Marked {total} as {verdict}"))
}

fn is_a_placeholder(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    PLACEHOLDERS.contains(&&*letters.to_lowercase())
}

impl<'a> MarkPlan<'a> {
    fn new(
        moderation: &'a Moderation,
        subjects: &'a [String],
        verdict: Verdict,
        earlier: &[Decision],
    ) -> anyhow::Result<Self> {
        let mut plan = Self::default();
        for subject in subjects {
            let was_judged = || earlier.iter().any(|decision| decision.package == *subject);
            // A group's id wins over a package's name, since anyone can name a package after an id.
            match (moderation.group(subject), moderation::find(moderation, subject)) {
                (Some(group), _) => plan.groups.push((group, moderation.select(group, verdict))),
                (None, Ok(package)) => {
                    plan.named.insert(package);
                }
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
        let distinct: BTreeSet<_> = of_groups.chain(&self.named).copied().collect();
        distinct.into_iter().collect()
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
            for &id in taken {
                writeln!(out, "{}", line(id))?;
            }
            let left: Vec<_> = left.iter().filter(|(id, _)| !self.named.contains(id)).collect();
            if !left.is_empty() {
                writeln!(out, "{BOLD}It leaves {}{BOLD:#}", count(left.len(), "package"))?;
            }
            for (id, why) in &left {
                writeln!(out, "{}  {DIM}{why}{DIM:#}", line(*id))?;
            }
        }
        Ok(())
    }
}
