//! A stand-in for Ollama on a loopback port of its own, which records what it is sent.

use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// A status and a body. A redirect's body is where it leads.
pub type Reply = (u16, String);

pub struct Ollama {
    pub url: String,
    server: Arc<Server>,
    chats: Arc<Mutex<Vec<Value>>>,
}

/// What the server says of itself.
pub struct Setup {
    pub version: &'static str,
    pub models: Value,
    pub context: usize,
}

impl Default for Setup {
    fn default() -> Self {
        let models = json!([{ "name": "small:latest", "digest": "d1" }]);
        Self { version: "0.24.0", models, context: 8_192 }
    }
}

impl Setup {
    /// `chat` is given the package's text and the number of chat requests before this one.
    pub fn start(self, chat: impl Fn(&str, usize) -> Option<Reply> + Send + 'static) -> Ollama {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let url = format!("http://{}", server.server_addr());
        let ollama = Ollama { url, server: server.clone(), chats: Arc::default() };
        let chats = ollama.chats.clone();
        thread::spawn(move || {
            let mut left_waiting = Vec::new();
            for mut request in server.incoming_requests() {
                let body = serde_json::from_reader(request.as_reader()).unwrap_or(Value::Null);
                let reply = if request.url() == "/api/chat" {
                    let mut chats = chats.lock().unwrap();
                    chats.push(body.clone());
                    chat(package_text(&body), chats.len() - 1)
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
            "/api/version" => json!({ "version": self.version }),
            "/api/tags" => json!({ "models": self.models }),
            "/api/show" => json!({
                "capabilities": [if embeds { "embedding" } else { "completion" }],
                "model_info": { "general.architecture": "llama", "llama.context_length": self.context },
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
        Self::start(|_, _| findings(&[]))
    }

    pub fn chats(&self) -> Vec<Value> {
        self.chats.lock().unwrap().clone()
    }

    /// The package's part of each chat request.
    pub fn texts(&self) -> Vec<String> {
        self.chats().iter().map(|chat| package_text(chat).to_owned()).collect()
    }

    pub fn flags(&self) -> String {
        format!("--semantic --ollama-url {}", self.url)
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

/// A whole answer with these checks and quotes.
pub fn findings(claims: &[(&str, &[&str])]) -> Option<Reply> {
    let claims = claims.iter().map(|(check, quotes)| json!({ "check": check, "quotes": quotes }));
    says(&json!({ "findings": claims.collect::<Vec<_>>() }).to_string(), true, "stop")
}

pub fn says(content: &str, done: bool, reason: &str) -> Option<Reply> {
    let answer = json!({
        "message": { "content": content },
        "done": done, "done_reason": reason, "prompt_eval_count": 700, "eval_count": 20,
    });
    Some((200, answer.to_string()))
}

pub fn fails(status: u16, error: &str) -> Option<Reply> {
    Some((status, json!({ "error": error }).to_string()))
}
