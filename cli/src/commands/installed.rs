//! `soulsieve installed`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use soulsieve_engine::bulk::Input;
use soulsieve_engine::hosts::{Machine, Survey};

use super::bulk::{self, ScanOptions};
use crate::outcome::Outcome;
use crate::resolved::ResolvedInput;
use crate::{output, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Chat logs and credential stores are not scanned. For a project's own agent files use `soulsieve bulk`."
)]
pub struct Args {
    #[command(flatten)]
    machine: MachineOption,
    #[command(flatten)]
    options: ScanOptions,
}

#[derive(clap::Args)]
pub struct MachineOption {
    /// Look for managed settings below this folder in place of / or C:\, as on a mounted disk
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl MachineOption {
    pub fn machine(&self) -> anyhow::Result<Machine> {
        let user = std::env::home_dir().context("the home folder is not known; set HOME")?;
        if let Some(root) = &self.root {
            ensure!(root.is_dir(), "{} is no folder", root.display());
        }
        Ok(Machine { user, root: self.root.as_ref().map(std::path::absolute).transpose()? })
    }
}

pub fn run(Args { machine, options }: Args) -> anyhow::Result<Outcome> {
    let machine = machine.machine()?;
    let home = ResolvedInput::on_disk(&machine.user);
    output::redirected(options.scope.output_file.as_deref(), || {
        bulk::scan_all(&options, |_| open(&machine), &home, home.origin_of_tree(), true)
    })
}

/// Opens what the agents on `machine` load, and prints where it has looked.
pub fn open(machine: &Machine) -> anyhow::Result<Input> {
    let (input, survey) = Input::installed(machine);
    print_survey(&survey);
    ensure!(!survey.found.is_empty(), "no agent was found");
    Ok(input)
}

fn print_survey(Survey { found, absent, unknown_folders, .. }: &Survey) {
    for home in found {
        terminal::print_note(&format!(
            "{}: found at {}",
            home.hosts.join(", "),
            home.path.display()
        ));
    }
    terminal::print_note(&format!(
        "nothing at {absent} other places, which `soulsieve rules list agents` names"
    ));
    for folder in unknown_folders {
        terminal::print_note(&format!(
            "{} looks like the folder of an agent that is not known, and was not scanned; give it to `soulsieve bulk`",
            folder.display()
        ));
    }
}
