//! `soulsieve installed`.

use anyhow::{Context, ensure};
use soulsieve_engine::bulk::Input;

use super::bulk::{self, ScanOptions};
use crate::outcome::Outcome;
use crate::{output, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Chat logs and credential stores are not scanned. For a project's own agent files use `soulsieve bulk`."
)]
pub struct Args {
    #[command(flatten)]
    options: ScanOptions,
}

pub fn run(Args { options }: Args) -> anyhow::Result<Outcome> {
    let home = std::env::home_dir().context("the home folder is not known; set HOME")?;
    let (input, places) = Input::installed(&home);
    for place in &places {
        let found = if place.is_there { "found" } else { "nothing" };
        terminal::print_note(&format!("{}: {found} at {}", place.host, place.path.display()));
    }
    ensure!(places.iter().any(|place| place.is_there), "no agent was found");
    output::redirected(options.scope.output_file.as_deref(), || {
        bulk::scan_all(&options, input, &home)
    })
}
