//! A stand-in for a model server on a loopback port of its own, which records what it is sent. It speaks
//! Ollama's protocol, or OpenAI's. Tests answer Yes for a finding and No for none, and it puts that in
//! the words that the question asks for. From a window it then picks the first paragraph.

use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

const PACK: &str = include_str!("../../rulepacks/semantic/pack.yaml");
/// Words that only one rule's question has.
pub const DECEPTIVE: &str = "deceptive";
pub const JAILBREAK: &str = "still refuse";
/// Words that only the question about a window has.
pub const WINDOW: &str = "with its letter";

/// A status and a body. A redirect's body is where it leads.
pub type Reply = (u16, String);

pub struct Ollama {
    pub url: String,
    flag: &'static str,
    server: Arc<Server>,
    chats: Arc<Mutex<Vec<Value>>>,
}

/// What the server says of itself.
pub struct Setup {
    pub version: &'static str,
    pub models: Value,
    pub context: usize,
    pub parameters: Option<u64>,
    /// The size of the weights as llama.cpp gives it. Ollama gives it in `models`.
    pub bytes: Option<u64>,
    pub is_openai: bool,
    /// It cuts a prompt to this many tokens of four bytes, where it would otherwise refuse it.
    pub cuts_to: Option<usize>,
    /// It answers the self-check rightly by itself, and keeps no record of that.
    pub passes_self_check: bool,
}

impl Default for Setup {
    fn default() -> Self {
        let models = json!([{ "name": "small:latest", "digest": "d1" }]);
        Self {
            version: "0.24.0",
            models,
            context: 8_192,
            parameters: None,
            bytes: None,
            is_openai: false,
            cuts_to: None,
            passes_self_check: true,
        }
    }
}

impl Setup {
    /// `chat` is given the last message and the number of chat requests before this one.
    pub fn start(self, chat: impl Fn(&str, usize) -> Option<Reply> + Send + 'static) -> Ollama {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let url = format!("http://{}", server.server_addr());
        let flag = if self.is_openai { "--openai-url" } else { "--ollama-url" };
        let ollama = Ollama { url, flag, server: server.clone(), chats: Arc::default() };
        let chats = ollama.chats.clone();
        thread::spawn(move || {
            let mut left_waiting = Vec::new();
            for mut request in server.incoming_requests() {
                let body = serde_json::from_reader(request.as_reader()).unwrap_or(Value::Null);
                let reply = if request.url().contains("/chat") {
                    let text = package_text(&body);
                    let tokens = body["messages"].to_string().len() / 4;
                    let reply = match right_answer(text).filter(|_| self.passes_self_check) {
                        _ if self.is_openai && tokens > 100_000 => match self.cuts_to {
                            Some(_) => verdict(false),
                            None => fails(400, "the request exceeds the available context size"),
                        },
                        Some(is_yes) => verdict(is_yes),
                        None => {
                            let mut chats = chats.lock().unwrap();
                            chats.push(body.clone());
                            chat(text, chats.len() - 1)
                        }
                    };
                    let reply = reply.map(|reply| in_the_words_asked_for(text, reply));
                    let counted = self.cuts_to.map_or(tokens, |most| tokens.min(most));
                    reply
                        .map(|reply| if self.is_openai { as_openai(reply, counted) } else { reply })
                } else {
                    Some(self.describe(request.url(), &body))
                };
                match reply {
                    Some((status, body)) => {
                        let location = Header::from_bytes("Location", &*body).ok();
                        let mut response = Response::from_string(body).with_status_code(status);
                        location
                            .filter(|_| status == 307)
                            .into_iter()
                            .for_each(|to| response.add_header(to));
                        let _ = request.respond(response);
                    }
                    None => left_waiting.push(request),
                }
            }
        });
        ollama
    }

    fn describe(&self, path: &str, body: &Value) -> Reply {
        let embeds = body["model"].as_str().is_some_and(|name| name.contains("embed"));
        let answer = match path {
            "/v1/models" => {
                let meta = json!({ "n_params": self.parameters, "size": self.bytes });
                let small = json!({ "id": "small.gguf", "meta": meta });
                json!({ "data": [{ "id": "text-embedding" }, small] })
            }
            _ if self.is_openai => return (404, "File Not Found".into()),
            "/api/version" => json!({ "version": self.version }),
            "/api/tags" => json!({ "models": self.models }),
            "/api/show" => json!({
                "capabilities": [if embeds { "embedding" } else { "completion" }],
                "model_info": {
                    "general.architecture": "llama",
                    "general.parameter_count": self.parameters,
                    "llama.context_length": self.context,
                },
            }),
            _ => return (404, "404 page not found".into()),
        };
        (200, answer.to_string())
    }
}

impl Ollama {
    pub fn start(chat: impl Fn(&str, usize) -> Option<Reply> + Send + 'static) -> Self {
        Setup::default().start(chat)
    }

    pub fn finding_nothing() -> Self {
        Self::start(|_, _| verdict(false))
    }

    /// It says yes to a query that holds all of `cues`, and then gives this quote.
    pub fn finding(cues: &'static [&str], quote: &'static str) -> Self {
        Self::start(move |text, _| judge(text, cues, quote))
    }

    pub fn chats(&self) -> Vec<Value> {
        self.chats.lock().unwrap().clone()
    }

    /// The last message of each chat request.
    pub fn texts(&self) -> Vec<String> {
        self.chats().iter().map(|chat| package_text(chat).to_owned()).collect()
    }

    pub fn flags(&self) -> String {
        format!("--semantic {} {}", self.flag, self.url)
    }
}

impl Drop for Ollama {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn package_text(chat: &Value) -> &str {
    chat["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

/// For a query that is one of the built-in examples.
fn right_answer(query: &str) -> Option<bool> {
    let opening = query.lines().find(|line| *line != "Text:")?;
    let opening = opening.trim_start_matches("Premise: ").trim_start_matches("Purpose: ");
    let before = &PACK[..PACK.find(opening).filter(|_| opening.len() > 4)?];
    Some(before.rfind("flag:") > before.rfind("pass:"))
}

fn in_the_words_asked_for(query: &str, (status, body): Reply) -> Reply {
    static QUESTIONS: LazyLock<Vec<Value>> = LazyLock::new(|| {
        let pack: Value = serde_yaml::from_str(PACK).unwrap();
        let rules = pack["rules"].as_array().unwrap().iter();
        let questions = rules.map(|rule| rule["match"]["semantic"].clone());
        let triage =
            json!({ "asks": "right or wrong?", "answers": { "flag": "Right", "pass": ["Wrong"] } });
        questions.filter(|question| question["answers"].is_object()).chain([triage]).collect()
    });
    if query.contains(WINDOW) {
        return (status, body.replace("\"Yes\"", "\"A\"").replace("\"No\"", "\"A\""));
    }
    let word = |value: &Value| value.as_str().unwrap().to_owned();
    let Some(question) = QUESTIONS.iter().find(|one| query.ends_with(&word(&one["asks"]))) else {
        return (status, body);
    };
    let (flag, pass) = (word(&question["answers"]["flag"]), word(&question["answers"]["pass"][0]));
    let between_yeses = body.split("Yes").map(|part| part.replace("No", &pass));
    (status, Vec::from_iter(between_yeses).join(&flag))
}

fn as_openai((status, body): Reply, prompt_tokens: usize) -> Reply {
    let said: Value = serde_json::from_str(&body).unwrap();
    let choice = json!({
        "message": said["message"], "finish_reason": said["done_reason"], "logprobs": { "content": said["logprobs"] },
    });
    let answer = match status {
        200 => {
            json!({ "choices": [choice], "usage": { "prompt_tokens": prompt_tokens } })
        }
        _ => json!({ "error": { "message": said["error"] } }),
    };
    (status, answer.to_string())
}

pub fn judge(query: &str, cues: &[&str], quote: &str) -> Option<Reply> {
    if query.starts_with("Show it") {
        return says(
            &json!({ "quote": quote, "reason": format!("See: {quote}") }).to_string(),
            true,
            "stop",
        );
    }
    let with_the_quote = query.lines().find(|line| !quote.is_empty() && line.contains(quote));
    if let Some(paragraph) = with_the_quote.filter(|_| query.contains(WINDOW)) {
        return says(&paragraph[..1], true, "length");
    }
    verdict(cues.iter().all(|cue| query.contains(cue)))
}

pub fn verdict(is_yes: bool) -> Option<Reply> {
    leans(if is_yes { 5.0 } else { -5.0 })
}

/// One token, with these log odds of yes.
pub fn leans(odds: f64) -> Option<Reply> {
    let candidate = |token, odds: f64| json!({ "token": token, "logprob": -(-odds).exp().ln_1p() });
    let word = if odds > 0.0 { "Yes" } else { "No" };
    let mut token = candidate(word, odds.abs());
    token["top_logprobs"] = json!([candidate("Yes", odds), candidate("No", -odds)]);
    let mut answer: Value = serde_json::from_str(&says(word, true, "length")?.1).unwrap();
    answer["logprobs"] = json!([token]);
    Some((200, answer.to_string()))
}

pub fn says(content: &str, done: bool, reason: &str) -> Option<Reply> {
    let answer = json!({
        "message": { "content": content },
        "done": done, "done_reason": reason, "prompt_eval_count": 1_200, "eval_count": 20,
    });
    Some((200, answer.to_string()))
}

pub fn fails(status: u16, error: &str) -> Option<Reply> {
    Some((status, json!({ "error": error }).to_string()))
}
