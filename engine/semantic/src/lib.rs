//! Stage 6: has a local language model read a package, and keeps what it can prove with a quote.
//! It knows nothing of where packages come from, or of where reports go.

#![warn(unreachable_pub)]

mod address;
mod budget;
mod cache;
mod error;
mod evidence;
mod model;
mod ollama;
mod pieces;
mod prompt;
mod servers;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use budget::{Budget, Suspect};
use cache::Cache;
pub use error::SetupError;
use error::{SetupFault, Unaudited};
use model::Model;
use ollama::{Client, Reply};
use pieces::Piece;
use prompt::{Answer, Prompt};
use servers::Servers;
use soulsieve_base::Severity;
use soulsieve_matcher::RuleId;
use soulsieve_package::{Package, Subject};
use soulsieve_scanner::{Audit, Opinion, Report, Scanner};

/// How an audit is run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The Ollama servers, in any form that `OLLAMA_HOST` takes. Text goes nowhere else.
    pub servers: Vec<String>,
    /// The model. Without one, an installed local chat model is chosen.
    pub model: Option<String>,
    /// The context size to ask for, in tokens. The model's own limit caps it.
    pub context_tokens: usize,
    /// How long one request may take.
    pub timeout: Duration,
    /// How many requests each server gets at once.
    pub requests_per_server: NonZeroUsize,
    /// Whether findings may be errors. Otherwise they are warnings at most.
    pub allow_errors: bool,
    /// Where answers are kept, if they are.
    pub cache_folder: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            servers: vec!["localhost".into()],
            model: None,
            context_tokens: 8_192,
            timeout: Duration::from_secs(600),
            requests_per_server: NonZeroUsize::MIN,
            allow_errors: false,
            cache_folder: None,
        }
    }
}

/// A scanner with a model behind it. It is `Send` and `Sync`. Its calls block, so an async program
/// makes them from a blocking thread.
pub struct Auditor<'a> {
    #[doc(hidden)]
    pub scanner: &'a Scanner,
    options: Options,
    cache: Cache,
    /// Or why no model can be used, which every report then says.
    backend: Result<(Model, Servers), Unaudited>,
    notes: Vec<String>,
}

impl<'a> Auditor<'a> {
    /// Asks the servers which model they can run. If none can, that is no error here: every scan
    /// then keeps its static findings, and is incomplete with the reason.
    pub fn new(scanner: &'a Scanner, options: Options) -> Result<Self, SetupError> {
        if scanner.questions().next().is_none() {
            return Err(SetupFault::NoQuestions.into());
        }
        let urls = options.servers.iter().map(|server| address::parse(server));
        let urls = urls.collect::<Result<_, _>>()?;
        let cache = Cache::open(options.cache_folder.as_deref())?;
        let clients = Client::for_each(urls, options.timeout).map_err(SetupFault::from)?;
        let (backend, left_out) = model::agree(clients, &options);
        let notes = left_out.iter().map(ToString::to_string).collect();
        let backend = backend.map(|(model, clients)| (model, Servers::new(clients, &options)));
        Ok(Self { scanner, options, cache, backend, notes })
    }

    /// The model's name, if one can be used.
    pub fn model(&self) -> Option<&str> {
        self.backend.as_ref().ok().map(|(model, _)| model.name.as_str())
    }

    /// Everything but the package that a report depends on.
    #[doc(hidden)]
    pub fn setup(&self) -> String {
        let model = self.backend.as_ref().ok().map(|(model, _)| model);
        serde_json::json!([self.scanner.setup, model, self.options.allow_errors]).to_string()
    }

    /// Why each server that was left out was left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// How many requests can run at once, over all servers.
    pub fn capacity(&self) -> usize {
        self.options.servers.len() * self.options.requests_per_server.get()
    }

    /// Scans a package with the static rules and with the model.
    pub fn scan(&self, package: &Package) -> Report {
        let at_most = if self.options.allow_errors { Severity::Error } else { Severity::Warning };
        self.scanner.scan_with(package, |subject, rules| {
            let mut opinion =
                Opinion { at_most, hits: Vec::new(), unread: Vec::new(), audit: None };
            match &self.backend {
                Ok((model, servers)) => self.audit(subject, rules, model, servers, &mut opinion),
                Err(why) => opinion.unread.push((None, why.to_string())),
            }
            Some(opinion)
        })
    }

    fn audit(
        &self,
        subject: &Subject,
        rules: &[RuleId],
        model: &Model,
        servers: &Servers,
        opinion: &mut Opinion,
    ) {
        let started = Instant::now();
        let mut audit = Audit::new(&model.name, &model.digest);
        let prompt = Prompt::new(
            self.scanner.questions().filter(|(rule, ..)| rules.contains(rule)).collect(),
        );
        let mut pending =
            if rules.is_empty() { Vec::new() } else { Piece::cover(subject, prompt.room(model)) };
        pending.reverse();
        while let Some(piece) = pending.pop() {
            let failure =
                match self.ask(&prompt, &piece.render(subject), model, servers, &mut audit) {
                    Ok(Some(answer)) => {
                        let (hits, dropped) = evidence::verify(answer, &prompt, &piece, subject);
                        opinion.hits.extend(hits);
                        audit.dropped_findings += dropped;
                        continue;
                    }
                    Ok(None) => match piece.halve(subject) {
                        Some(smaller) => {
                            pending.extend(smaller.into_iter().rev());
                            continue;
                        }
                        None => Unaudited::TooLittleContext(model.context),
                    },
                    Err(failure) => failure,
                };
            opinion.unread.extend(piece.files().map(|file| (Some(file), failure.to_string())));
        }
        audit.duration_ms = started.elapsed().as_millis() as u64;
        opinion.audit = Some(audit);
    }

    /// The model's answer about one piece, or `None` if the piece is too long for it.
    fn ask(
        &self,
        prompt: &Prompt<'_>,
        text: &str,
        model: &Model,
        servers: &Servers,
        audit: &mut Audit,
    ) -> Result<Option<Answer>, Unaudited> {
        let key = Cache::key(&model.digest, &prompt.request(text, model, 0));
        if let Some(known) = self.cache.get(&key) {
            audit.cached_answers += 1;
            return Ok(known);
        }
        let answer = servers.ask(|client, attempt| {
            audit.requests += 1;
            let Reply { content, prompt_tokens, answer_tokens } =
                match client.chat(&prompt.request(text, model, attempt))? {
                    Some(reply) => reply,
                    None => return Ok(None),
                };
            audit.prompt_tokens += prompt_tokens;
            audit.answer_tokens += answer_tokens;
            Answer::parse(&content?).map(Some)
        })?;
        self.cache.put(&key, &answer);
        Ok(answer)
    }
}
