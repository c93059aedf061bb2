//! `soulsieve advisories`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::builder::PossibleValuesParser;
use soulsieve_dependencies::Ecosystem;
use soulsieve_engine::advisories::count_records;
use soulsieve_http::download::{self, Fetched, Url};

use crate::advisories;
use crate::config::ConfigOptions;
use crate::outcome::Outcome;
use crate::terminal::{self, Progress};

const OSV: &str = "https://osv-vulnerabilities.storage.googleapis.com";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Download or refresh OSV's advisories, and index them
    Update {
        /// The ecosystems, by OSV's names [default: all of these]
        #[arg(value_name = "ECOSYSTEM", ignore_case = true, value_parser = PossibleValuesParser::new(Ecosystem::IN_OSV.map(|(_, name)| name)))]
        ecosystems: Vec<String>,
        /// Keep them in this folder [default: soulsieve/advisories in your data folder, which scans then use]
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
        /// A mirror that serves ECOSYSTEM/all.zip
        #[arg(long, value_name = "URL", default_value = OSV)]
        from: Url,
    },
    /// Index advisories anew, and say how old they are
    Index {
        /// A folder of OSV records, or a zip [default: those that scans use]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        config: ConfigOptions,
    },
}

pub fn run(command: Command) -> anyhow::Result<Outcome> {
    let paths = match command {
        Command::Update { ecosystems, to, from } => {
            let folder = to
                .or_else(advisories::default_folder)
                .context("the data folder is not known; give --to")?;
            fs::create_dir_all(&folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            let is_wanted = |name: &&str| {
                ecosystems.is_empty()
                    || ecosystems.iter().any(|wanted| wanted.eq_ignore_ascii_case(name))
            };
            for name in Ecosystem::IN_OSV.into_iter().map(|(_, name)| name).filter(is_wanted) {
                update(name, &from, &folder)
                    .with_context(|| format!("cannot update the advisories for {name}"))?;
            }
            vec![folder]
        }
        Command::Index { paths, config } if paths.is_empty() => {
            advisories::paths_to_use(&config.load()?, &[], config.path().is_some())
        }
        Command::Index { paths, .. } => paths,
    };
    ensure!(
        !paths.is_empty(),
        "there are no advisories; `soulsieve advisories update` downloads them"
    );
    let mut collections = Vec::new();
    for path in &paths {
        collections.push(advisories::build_index(path)?.collection().clone());
    }
    terminal::done(&terminal::report::advisories(&collections))
}

/// Downloads one ecosystem's zip. The old file stays until the new one has been read in full.
fn update(ecosystem: &str, mirror: &Url, folder: &Path) -> anyhow::Result<()> {
    let url: Url =
        format!("{}/{ecosystem}/all.zip", mirror.as_str().trim_end_matches('/')).parse()?;
    let zip = folder.join(format!("{ecosystem}.zip"));
    let tag_file = folder.join(format!(".{ecosystem}.etag"));
    let known_tag =
        fs::read_to_string(&tag_file).ok().filter(|tag| !tag.is_empty() && zip.exists());
    // The temporary folder has a hidden name, so no scan takes its content for advisories.
    let partial = tempfile::tempdir_in(folder)?;
    let downloaded = partial.path().join("all.zip");
    let progress = Progress::of_bytes(ecosystem);
    let fetched = download::fetch(
        &url,
        known_tag.as_deref(),
        &mut fs::File::create(&downloaded)?,
        |done, total| progress.set_position(done, total),
    )?;
    drop(progress);
    let Fetched::New(tag) = fetched else {
        terminal::print_note(&format!("{ecosystem} is up to date"));
        return Ok(());
    };
    let records = count_records(&downloaded)?;
    fs::rename(&downloaded, &zip)?;
    fs::write(&tag_file, tag.unwrap_or_default())?;
    terminal::print_note(&format!(
        "{ecosystem}: downloaded {}",
        terminal::count(records, "record")
    ));
    Ok(())
}
