//! The flags of a semantic audit, and a scan with or without one.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use soulsieve_engine::semantic::{Auditor, Options};
use soulsieve_engine::{Package, Report, Scanner};

use crate::terminal;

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
    /// The context size to ask for; longer packages are read in pieces
    #[arg(long, value_name = "TOKENS", default_value_t = Options::default().context_tokens, requires = "semantic")]
    context: usize,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().timeout.as_secs(), requires = "semantic")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    model_timeout: u64,
    /// How many requests each server gets at once
    #[arg(long, value_name = "N", default_value_t = Options::default().requests_per_server, requires = "semantic")]
    model_jobs: NonZeroUsize,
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
    pub fn examiner<'a>(&self, scanner: &'a Scanner) -> anyhow::Result<Examiner<'a>> {
        if !self.semantic {
            ensure!(
                scanner.rule_count() > 0,
                "there are no rules to scan with: the packs given hold none"
            );
            return Ok(Examiner::Static(scanner));
        }
        let auditor = Auditor::new(scanner, self.options())?;
        auditor
            .notes()
            .iter()
            .for_each(|note| terminal::print_note(&format!("a server was left out: {note}")));
        if let (Some(chosen), None) = (auditor.model(), &self.model) {
            terminal::print_note(&format!("using the model {chosen}; choose another with --model"));
        }
        Ok(Examiner::WithModel(Box::new(auditor)))
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        if !self.ollama_url.is_empty() {
            options.servers.clone_from(&self.ollama_url);
        } else if let Some(host) =
            std::env::var("OLLAMA_HOST").ok().filter(|host| !host.trim().is_empty())
        {
            options.servers = vec![host];
        }
        options.model.clone_from(&self.model);
        options.allow_errors = self.semantic_errors;
        options.context_tokens = self.context;
        options.timeout = Duration::from_secs(self.model_timeout);
        options.requests_per_server = self.model_jobs;
        let usual = || dirs::cache_dir().map(|folder| folder.join("soulsieve"));
        options.cache_folder = self.cache_dir.clone().or_else(usual).filter(|_| !self.no_cache);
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
