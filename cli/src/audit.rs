//! The flags of a local model, and a scan with or without one.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use soulsieve_engine::semantic::{Auditor, Options, Protocol};
use soulsieve_engine::{Package, Report, Scanner};

use crate::config::Config;
use crate::options::Setup;
use crate::terminal;

/// The longest time-out. A longer one could overflow the clock, and would make no difference.
const MAX_TIMEOUT_SECONDS: u64 = 86_400;
/// The clap group of the flags that make a command use a model.
pub const WITH_MODEL: &str = "with_model";

#[derive(clap::Args)]
#[command(next_help_heading = "Semantic audit")]
#[command(group = clap::ArgGroup::new(WITH_MODEL).multiple(true))]
pub struct AuditOptions {
    /// Also have a local language model read the text
    #[arg(long, group = WITH_MODEL)]
    pub semantic: bool,
    /// Have the model give its view of each finding of the rules. It changes no verdict, and small
    /// models do no better than chance
    #[arg(long, group = WITH_MODEL)]
    triage: bool,
    /// Let the model's findings be errors; otherwise they are warnings
    #[arg(long, requires = "semantic")]
    semantic_errors: bool,
    /// Read only this many passages of a package, the most suspicious first; the report names the rest
    #[arg(long, value_name = "N", requires = "semantic")]
    max_passages: Option<usize>,
    /// Where each model's thresholds are kept [default: soulsieve/thresholds.json in your data folder]
    #[arg(long, value_name = "FILE", requires = "semantic")]
    thresholds: Option<PathBuf>,
    #[command(flatten)]
    model: ModelOptions,
}

// Which model is asked, and how. A command that takes these has a group [`WITH_MODEL`].
#[derive(clap::Args)]
pub struct ModelOptions {
    /// The model [default: an installed one, with thresholds if possible]
    #[arg(long, value_name = "MODEL", requires = WITH_MODEL)]
    model: Option<String>,
    /// An Ollama server; repeat it to share the work [default: $OLLAMA_HOST, or http://localhost:11434]
    #[arg(long, value_name = "URL", requires = WITH_MODEL)]
    ollama_url: Vec<String>,
    /// In its place, an OpenAI-compatible server: llama.cpp, vLLM or LM Studio
    #[arg(long, value_name = "URL", requires = WITH_MODEL, conflicts_with = "ollama_url")]
    openai_url: Vec<String>,
    /// The context size to ask Ollama for [default: 8192]
    #[arg(long, value_name = "TOKENS", requires = WITH_MODEL)]
    context: Option<usize>,
    /// How long one request may take [default: 600]
    #[arg(long, value_name = "SECONDS", requires = WITH_MODEL)]
    model_timeout: Option<NonZeroU64>,
    /// How many requests each server gets at once [default: 1]
    #[arg(long, value_name = "N", requires = WITH_MODEL)]
    model_jobs: Option<NonZeroUsize>,
    /// Where answers are kept [default: soulsieve in your cache folder]
    #[arg(long, value_name = "DIR", requires = WITH_MODEL)]
    cache_dir: Option<PathBuf>,
    /// Neither read nor keep answers on disk
    #[arg(long, requires = WITH_MODEL, conflicts_with = "cache_dir")]
    no_cache: bool,
}

/// Turns a package into a report, with the rules alone or with a model as well.
pub enum Analyser<'a> {
    Static(&'a Scanner),
    WithModel(Box<Auditor<'a>>),
}

impl AuditOptions {
    pub fn analyser<'a>(&self, setup: &'a Setup) -> anyhow::Result<Analyser<'a>> {
        self.analyser_for(&setup.pipeline.scanner, &setup.config)
    }

    /// Like [`Self::analyser`], but borrows only the scanner, so that the caller can still change
    /// other parts of its pipeline.
    pub fn analyser_for<'a>(
        &self,
        scanner: &'a Scanner,
        config: &Config,
    ) -> anyhow::Result<Analyser<'a>> {
        if !self.semantic {
            ensure!(
                scanner.rule_count() > 0,
                "there are no rules to scan with: the packs given hold none"
            );
        }
        if !self.semantic && !self.triage {
            return Ok(Analyser::Static(scanner));
        }
        let auditor = self.auditor(scanner, config)?;
        print_self_check_notice(&auditor);
        let warnings =
            terminal::with_model_progress("Trying the model", &auditor, || auditor.warnings());
        for warning in &warnings {
            terminal::print_warning(warning);
        }
        Ok(Analyser::WithModel(Box::new(auditor)))
    }

    pub fn auditor<'a>(
        &self,
        scanner: &'a Scanner,
        config: &Config,
    ) -> anyhow::Result<Auditor<'a>> {
        let mut options = self.model.options(config);
        options.read_text = self.semantic;
        options.triage_findings = self.triage;
        options.allow_errors = self.semantic_errors || config.semantic.semantic_errors;
        options.max_passages = self.max_passages.or(config.semantic.max_passages);
        options.thresholds_file = self.thresholds_file(config);
        let is_named = options.model.is_some();
        let auditor = Auditor::new(scanner, options)?;
        print_model_choice(auditor.notes(), auditor.model().filter(|_| !is_named));
        Ok(auditor)
    }

    pub fn thresholds_file(&self, config: &Config) -> Option<PathBuf> {
        let configured = || Some(config.folder.join(config.semantic.thresholds.as_ref()?));
        let default = || Some(dirs::data_local_dir()?.join("soulsieve/thresholds.json"));
        self.thresholds.clone().or_else(configured).or_else(default)
    }
}

/// Tells the user if the model must first be tried on examples, which takes time.
fn print_self_check_notice(auditor: &Auditor<'_>) {
    let examples = auditor.self_check_size();
    let Some(model) = auditor.model() else { return };
    if examples == 0 {
        return;
    }
    let resuming = if auditor.keeps_answers() {
        "Its answers are kept, so this is done once, and goes on where it was stopped"
    } else {
        "Without a cache this is done at every run"
    };
    terminal::print_note(&format!(
        "{model} lacks thresholds, so it is first tried on {}. {resuming}",
        terminal::count(examples, "example")
    ));
}

/// Says which servers were left out. `chosen` is the model in use, if the user has named none.
pub fn print_model_choice(left_out: &[String], chosen: Option<&str>) {
    for note in left_out {
        terminal::print_note(&format!("a server was left out: {note}"));
    }
    if let Some(chosen) = chosen {
        terminal::print_note(&format!("using the model {chosen}; choose another with --model"));
    }
}

impl ModelOptions {
    /// A flag wins over the configuration, and the configuration wins over the environment.
    pub fn options(&self, config: &Config) -> Options {
        let mut options = Options::default();
        let configured = &config.semantic;
        let variable = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let from_environment: Vec<_> = variable("OLLAMA_HOST").into_iter().collect();
        let choices = [
            (Protocol::Ollama, &self.ollama_url),
            (Protocol::OpenAi, &self.openai_url),
            (Protocol::Ollama, &configured.ollama_url),
            (Protocol::OpenAi, &configured.openai_url),
            (Protocol::Ollama, &from_environment),
        ];
        if let Some((protocol, servers)) = choices.into_iter().find(|(_, urls)| !urls.is_empty()) {
            options.protocol = protocol;
            options.servers = servers.clone();
        }
        options.api_key = variable("SOULSIEVE_MODEL_KEY");
        options.model = self.model.clone().or(configured.model.clone());
        options.context_tokens =
            self.context.or(configured.context).unwrap_or(options.context_tokens);
        if let Some(seconds) = self.model_timeout.or(configured.model_timeout) {
            options.timeout = Duration::from_secs(seconds.get().min(MAX_TIMEOUT_SECONDS));
        }
        options.requests_per_server =
            self.model_jobs.or(configured.model_jobs).unwrap_or(options.requests_per_server);
        options.cache_folder = self.cache_folder(config);
        options
    }

    fn cache_folder(&self, config: &Config) -> Option<PathBuf> {
        if let Some(folder) = &self.cache_dir {
            return Some(folder.clone());
        }
        if config.semantic.no_cache || self.no_cache {
            return None;
        }
        match &config.semantic.cache_dir {
            Some(folder) => Some(config.folder.join(folder)),
            None => Some(dirs::cache_dir()?.join("soulsieve")),
        }
    }
}

impl<'a> Analyser<'a> {
    pub fn auditor(&self) -> Option<&Auditor<'a>> {
        match self {
            Self::Static(_) => None,
            Self::WithModel(auditor) => Some(auditor),
        }
    }

    pub fn scan(&self, package: &Package) -> Report {
        match self {
            Self::Static(scanner) => scanner.scan(package),
            Self::WithModel(auditor) => auditor.scan(package),
        }
    }

    /// How many packages are worth working on at once, if model servers limit that.
    pub fn capacity(&self) -> Option<usize> {
        self.auditor().map(Auditor::capacity)
    }

    /// Like [`Self::scan`], but shows the model's progress. It suits a package that is scanned
    /// alone.
    pub fn scan_showing_progress(&self, package: &Package) -> Report {
        match self {
            Self::Static(scanner) => scanner.scan(package),
            Self::WithModel(auditor) => {
                terminal::with_model_progress("Reading", auditor, || auditor.scan(package))
            }
        }
    }
}
