//! A model on the user's servers, which answers closed questions and fills in forms.

use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use soulsieve_rules::pack::Answers;
use soulsieve_scanner::Audit;

use crate::Options;
use crate::answer::{Answer, json_in, letters_in};
use crate::cache::{Cache, key_of};
use crate::error::{AnswerFault, NoAnswer, RequestError, SetupError, SetupFault, Unaudited};
use crate::server::pool::ServerPool;
use crate::server::{
    self, ChatRequest, Client, Message, Model, Preference, Reply, address, discovery,
};

/// The most tokens that an answer in JSON may have.
const JSON_TOKENS: usize = 200;
/// The most tokens for a model that thinks aloud, or writes a sentence before its answer.
const THINKING_TOKENS: usize = 2_048;

/// A model, with the servers that run it and the cache of its answers.
pub struct LocalModel {
    pub(crate) model: Model,
    servers: ServerPool,
    cache: Cache,
    /// The model has once thought aloud or given an empty reply, so later requests allow it
    /// `THINKING_TOKENS`.
    needs_more_tokens: AtomicBool,
}

/// What an answer must look like. It is serialised into the cache key.
#[derive(Clone, Copy, Serialize)]
enum Form<'a> {
    Word(&'a Answers),
    Letter,
    Json(&'a Value),
}

/// The result of asking the servers which model they can run.
pub struct Connection {
    pub model: Result<LocalModel, NoAnswer>,
    /// One message for each server that cannot be used, which says why.
    pub notes: Vec<String>,
}

impl LocalModel {
    pub fn connect(options: &Options) -> Result<Connection, SetupError> {
        Self::connect_preferring(options, &|_| false)
    }

    /// Connects to the servers. If the options name no model, an installed model that
    /// `is_preferred` is taken before any other.
    pub(crate) fn connect_preferring(
        options: &Options,
        is_preferred: Preference<'_>,
    ) -> Result<Connection, SetupError> {
        let urls = options.servers.iter().map(|server| address::parse(server));
        let urls = urls.collect::<Result<_, _>>()?;
        let cache = Cache::open(options.cache_folder.as_deref())?;
        let clients = Client::per_url(urls, options).map_err(SetupFault::from)?;
        let (found, left_out) = discovery::find_common_model(clients, options, is_preferred);
        let model = found.map_err(NoAnswer).map(|(model, clients)| Self {
            model,
            servers: ServerPool::new(clients, options),
            cache,
            needs_more_tokens: AtomicBool::new(false),
        });
        Ok(Connection { model, notes: left_out.iter().map(ToString::to_string).collect() })
    }

    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// Starts an empty record of what this model's answers cost.
    pub fn account(&self) -> Audit {
        Audit::new(&self.model.name, &self.model.digest)
    }

    /// Asks the closed question that the last message puts.
    pub(crate) fn choose(
        &self,
        messages: &[&Message],
        answers: &Answers,
        audit: &mut Audit,
    ) -> Result<Answer, NoAnswer> {
        let read = |reply: &Reply| Answer::read(reply, answers);
        let answer = self.ask(messages, Form::Word(answers), audit, read)?;
        audit.plain_answers += usize::from(matches!(answer, Answer::Plain(_)));
        Ok(answer)
    }

    /// Asks a question that is answered with a letter. Returns indices in the alphabet, the
    /// likeliest first.
    pub(crate) fn pick(
        &self,
        messages: &[&Message],
        audit: &mut Audit,
    ) -> Result<Vec<usize>, NoAnswer> {
        self.ask(messages, Form::Letter, audit, letters_in)
    }

    /// Asks for an answer in JSON of this schema. The model writes the keys in the order of their
    /// names.
    pub fn fill<T: Serialize + DeserializeOwned>(
        &self,
        messages: &[&Message],
        schema: &Value,
        audit: &mut Audit,
    ) -> Result<T, NoAnswer> {
        self.ask(messages, Form::Json(schema), audit, |reply| json_in(&reply.content))
    }

    fn ask<T: Serialize + DeserializeOwned>(
        &self,
        messages: &[&Message],
        form: Form<'_>,
        audit: &mut Audit,
        read: impl Fn(&Reply) -> Option<T>,
    ) -> Result<T, NoAnswer> {
        let (schema, usual_tokens) = match form {
            Form::Word(_) | Form::Letter => (None, 1),
            Form::Json(schema) => (Some(schema), JSON_TOKENS),
        };
        let send = |client: &Client, attempt: u32| {
            let needs_more_tokens = attempt > 0 || self.needs_more_tokens.load(Ordering::Relaxed);
            let most_tokens = if needs_more_tokens { THINKING_TOKENS } else { usual_tokens };
            audit.requests += 1;
            let request = ChatRequest { messages, schema, most_tokens, attempt };
            let Some(reply) = server::chat(client, &self.model, request)? else { return Ok(None) };
            audit.prompt_tokens += reply.prompt_tokens;
            audit.answer_tokens += reply.answer_tokens;
            if reply.content.is_empty() || reply.content.contains("<think>") {
                self.needs_more_tokens.store(true, Ordering::Relaxed);
            }
            let fault = if reply.is_whole { AnswerFault::WrongForm } else { AnswerFault::CutShort };
            read(&reply).map(Some).ok_or(RequestError::Answer(fault))
        };
        let too_long = || Unaudited::TooLittleContext(self.model.context);
        let key = key_of(&(&self.model.digest, messages, form));
        let (answer, was_cached) =
            self.cache.get_or_ask(key, || self.servers.ask(send)?.ok_or_else(too_long))?;
        audit.cached_answers += usize::from(was_cached);
        Ok(answer)
    }
}
