//! Groups the commands by job in the help, and makes completions and manual pages from their
//! definitions.

use std::path::PathBuf;

use anyhow::Context;
use clap::Command;

use crate::outcome::Outcome;
use crate::terminal;

/// Each heading of the help, with the names of the subcommands below it.
type Groups = &'static [(&'static str, &'static [&'static str])];

const TOP: Groups = &[
    (
        "Check a package or a machine",
        &["scan", "inspect", "installed", "gate", "waive", "advisories"],
    ),
    ("Allow only what was approved", &["add", "lock"]),
    ("Check a repository or a registry", &["bulk", "runs"]),
    ("Watch a package for changes", &["verify", "versions", "rollback"]),
    ("Write rules", &["rules"]),
    ("Write personas", &["init", "validate", "show", "migrate", "arena", "evolve"]),
    ("Serve other programs", &["serve", "mcp", "completions", "man"]),
];
const RULES: Groups = &[
    ("See what exists", &["list", "explain", "schema"]),
    ("Write", &["new", "import", "check", "test", "trace", "train"]),
    ("Measure", &["eval", "diff", "profile"]),
    ("Publish", &["pack", "keygen", "sign", "verify"]),
];
const RUNS: Groups = &[
    ("Read and tend runs", &["list", "show", "diff", "import", "prune"]),
    ("Moderate", &["queue", "campaigns", "compare", "pivot", "mark", "verdicts", "export"]),
];

pub fn group_by_job(command: Command) -> Command {
    let command = command.mut_subcommand("rules", |rules| grouped(rules, RULES));
    grouped(command.mut_subcommand("runs", |runs| grouped(runs, RUNS)), TOP)
}

/// clap has one heading for all subcommands, so the list is written into the template.
fn grouped(command: Command, groups: Groups) -> Command {
    let styles = command.get_styles();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let mut list = String::new();
    for (title, names) in groups {
        list += &format!("{heading}{title}:{heading:#}\n");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let about = subcommand.get_about().unwrap_or_default();
            list += &format!("  {literal}{:<12}{literal:#} {about}\n", subcommand.get_name());
        }
        list += "\n";
    }
    let options = format!("{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{list}{options}"
    ))
}

pub fn completions(mut command: Command, shell: clap_complete::Shell) -> anyhow::Result<Outcome> {
    // clap_complete panics if its writer fails, as a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "soulsieve", &mut script);
    terminal::print(|out| out.write_all(&script)).map(|()| Outcome::Passed)
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// Write a page for each command into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn man(command: Command, args: ManArgs) -> anyhow::Result<Outcome> {
    let Some(folder) = args.output else {
        return terminal::print(|out| clap_mangen::Man::new(command).render(out))
            .map(|()| Outcome::Passed);
    };
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(command, &folder))
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    terminal::done(&format!("Wrote the manual pages to {}", terminal::path(&folder)))
}
