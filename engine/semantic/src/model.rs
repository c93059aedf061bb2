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
use crate::error::{AnswerFault, Fault, NoAnswer, SetupError, SetupFault, Unaudited};
use crate::server::pool::Servers;
use crate::server::{Client, Message, Model, Preference, Reply, Request, address, choice};

const FORM_TOKENS: usize = 200;
/// For a model that thinks aloud, or writes a sentence before its answer.
const THINKING_TOKENS: usize = 2_048;

pub struct LocalModel {
    pub(crate) model: Model,
    servers: Servers,
    cache: Cache,
    /// Its first token has once not been its answer.
    needs_room: AtomicBool,
}

/// What an answer must look like.
#[derive(Clone, Copy, Serialize)]
enum Form<'a> {
    Word(&'a Answers),
    Letter,
    Json(&'a Value),
}

/// What came of asking the servers which model they can run.
pub struct Connection {
    pub model: Result<LocalModel, NoAnswer>,
    /// Why each server that was left out was left out.
    pub notes: Vec<String>,
}

impl LocalModel {
    pub fn connect(options: &Options) -> Result<Connection, SetupError> {
        Self::connect_preferring(options, &|_| false)
    }

    /// If the options name no model, an installed one that `is_preferred` is taken before any other.
    pub(crate) fn connect_preferring(
        options: &Options,
        is_preferred: Preference<'_>,
    ) -> Result<Connection, SetupError> {
        let urls = options.servers.iter().map(|server| address::parse(server));
        let urls = urls.collect::<Result<_, _>>()?;
        let cache = Cache::open(options.cache_folder.as_deref())?;
        let clients = Client::for_each(urls, options).map_err(SetupFault::from)?;
        let (agreed, left_out) = choice::agree(clients, options, is_preferred);
        let model = agreed.map_err(NoAnswer).map(|(model, clients)| Self {
            model,
            servers: Servers::new(clients, options),
            cache,
            needs_room: AtomicBool::new(false),
        });
        Ok(Connection { model, notes: left_out.iter().map(ToString::to_string).collect() })
    }

    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// A record of what its answers cost.
    pub fn account(&self) -> Audit {
        Audit::new(&self.model.name, &self.model.digest)
    }

    /// Its answer to the closed question that the last message puts.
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

    /// Its answer to a question that asks for a letter, as places in the alphabet, the likeliest first.
    pub(crate) fn pick(
        &self,
        messages: &[&Message],
        audit: &mut Audit,
    ) -> Result<Vec<usize>, NoAnswer> {
        self.ask(messages, Form::Letter, audit, letters_in)
    }

    /// Its answer as JSON of this schema. It writes the keys in the order of their names.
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
            Form::Json(schema) => (Some(schema), FORM_TOKENS),
        };
        let attempt = |client: &Client, attempt: u32| {
            let needs_room = attempt > 0 || self.needs_room.load(Ordering::Relaxed);
            let most_tokens = if needs_room { THINKING_TOKENS } else { usual_tokens };
            audit.requests += 1;
            let request = Request { messages, schema, most_tokens, attempt };
            let Some(reply) = client.chat(&self.model, request)? else { return Ok(None) };
            audit.prompt_tokens += reply.prompt_tokens;
            audit.answer_tokens += reply.answer_tokens;
            if reply.content.is_empty() || reply.content.contains("<think>") {
                self.needs_room.store(true, Ordering::Relaxed);
            }
            let fault = if reply.is_whole { AnswerFault::WrongForm } else { AnswerFault::CutShort };
            read(&reply).map(Some).ok_or(Fault::Answer(fault))
        };
        let too_long = || Unaudited::TooLittleContext(self.model.context);
        let key = key_of(&(&self.model.digest, messages, form));
        let (answer, was_known) =
            self.cache.known_or(key, || self.servers.ask(attempt)?.ok_or_else(too_long))?;
        audit.cached_answers += usize::from(was_known);
        Ok(answer)
    }
}
