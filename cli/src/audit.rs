//! The flags of a semantic audit, and a scan with or without one.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use soulsieve_engine::semantic::{Auditor, Options};
use soulsieve_engine::{Package, Report, Scanner};

use crate::config::Config;
use crate::options::Setup;
use crate::terminal;

/// A longer time-out would overflow the clock, and mean no more.
const DAY: u64 = 86_400;

#[derive(clap::Args)]
#[command(next_help_heading = "Semantic audit")]
pub struct AuditOptions {
    /// Also have a local Ollama model read the text
    #[arg(long)]
    semantic: bool,
    /// The model [default: an installed one, gemma3:4b or qwen3:8b if possible]
    #[arg(long, value_name = "M", requires = "semantic")]
    model: Option<String>,
    /// An Ollama server; repeat it to share the work [default: $OLLAMA_HOST, or http://localhost:11434]
    #[arg(long, value_name = "URL", requires = "semantic")]
    ollama_url: Vec<String>,
    /// Let the model's findings be errors; otherwise they are warnings
    #[arg(long, requires = "semantic")]
    semantic_errors: bool,
    /// The context size to ask for; longer packages are read in pieces [default: 8192]
    #[arg(long, value_name = "TOKENS", requires = "semantic")]
    context: Option<usize>,
    /// How long one request may take [default: 600]
    #[arg(long, value_name = "SECONDS", requires = "semantic")]
    model_timeout: Option<NonZeroU64>,
    /// How many requests each server gets at once [default: 1]
    #[arg(long, value_name = "N", requires = "semantic")]
    model_jobs: Option<NonZeroUsize>,
    /// Where answers are kept [default: soulsieve in your cache folder]
    #[arg(long, value_name = "DIR", requires = "semantic")]
    cache_dir: Option<PathBuf>,
    /// Neither read nor keep answers
    #[arg(long, requires = "semantic", conflicts_with = "cache_dir")]
    no_cache: bool,
}

/// Whatever turns a package into a report.
pub enum Examiner<'a> {
    Static(&'a Scanner),
    WithModel(Box<Auditor<'a>>),
}

impl AuditOptions {
    pub fn examiner<'a>(
        &self,
        Setup { scanner, config, .. }: &'a Setup,
    ) -> anyhow::Result<Examiner<'a>> {
        if !self.semantic {
            ensure!(
                scanner.rule_count() > 0,
                "there are no rules to scan with: the packs given hold none"
            );
            return Ok(Examiner::Static(scanner));
        }
        let options = self.options(config);
        let is_named = options.model.is_some();
        let auditor = Auditor::new(scanner, options)?;
        auditor
            .notes()
            .iter()
            .for_each(|note| terminal::print_note(&format!("a server was left out: {note}")));
        if let Some(chosen) = auditor.model().filter(|_| !is_named) {
            terminal::print_note(&format!("using the model {chosen}; choose another with --model"));
        }
        Ok(Examiner::WithModel(Box::new(auditor)))
    }

    /// A flag wins over the configuration, and that over the environment.
    fn options(&self, config: &Config) -> Options {
        let mut options = Options::default();
        let set = &config.semantic;
        let from_environment = Vec::from_iter(
            std::env::var("OLLAMA_HOST").ok().filter(|host| !host.trim().is_empty()),
        );
        let servers = [&self.ollama_url, &set.ollama_url, &from_environment]
            .into_iter()
            .find(|urls| !urls.is_empty());
        options.servers = servers.cloned().unwrap_or(options.servers);
        options.model = self.model.clone().or(set.model.clone());
        options.allow_errors = self.semantic_errors || set.semantic_errors;
        options.context_tokens = self.context.or(set.context).unwrap_or(options.context_tokens);
        let seconds = self.model_timeout.or(set.model_timeout);
        options.timeout =
            seconds.map_or(options.timeout, |seconds| Duration::from_secs(seconds.get().min(DAY)));
        options.requests_per_server =
            self.model_jobs.or(set.model_jobs).unwrap_or(options.requests_per_server);
        let usual = || match &set.cache_dir {
            _ if set.no_cache || self.no_cache => None,
            Some(folder) => Some(config.folder.join(folder)),
            None => Some(dirs::cache_dir()?.join("soulsieve")),
        };
        options.cache_folder = self.cache_dir.clone().or_else(usual);
        options
    }
}

impl Examiner<'_> {
    pub fn scan(&self, package: &Package) -> Report {
        match self {
            Self::Static(scanner) => scanner.scan(package),
            Self::WithModel(auditor) => auditor.scan(package),
        }
    }
}
