//! Sends HTTP requests to one server, and turns its failures into errors.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use reqwest::{RequestBuilder, StatusCode, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;
use soulsieve_http::{Http, StartError, root_cause};

use crate::error::{ServerError, ServerFault};
use crate::{Options, Protocol};

/// A lookup runs no model, so its timeout is short.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(15);

/// What a server does with a prompt that does not fit. The protocol cannot forbid cutting it.
#[derive(Debug, Clone, Copy)]
pub(super) enum Overflow {
    IsRefused,
    /// The server keeps about this many tokens, and reports no error.
    IsCutTo(u64),
}

/// The HTTP connection to one server.
#[derive(Clone)]
pub(crate) struct Client {
    pub(super) protocol: Protocol,
    pub(super) base: Url,
    api_key: Option<String>,
    http: Http,
    timeout: Duration,
    /// What an OpenAI-compatible server does with a long prompt, once that is known.
    pub(super) overflow: Arc<OnceLock<Overflow>>,
}

impl Client {
    pub(crate) fn per_url(urls: Vec<Url>, options: &Options) -> Result<Vec<Self>, StartError> {
        let http = Http::new(&urls)?;
        let client = |base| Self {
            protocol: options.protocol,
            base,
            api_key: options.api_key.clone(),
            http: http.clone(),
            timeout: options.timeout,
            overflow: Arc::default(),
        };
        Ok(urls.into_iter().map(client).collect())
    }

    /// Sends a request that runs no model. With a body it is a POST, and otherwise a GET.
    pub(super) fn look_up<T: DeserializeOwned>(
        &self,
        url: &str,
        body: Option<Value>,
    ) -> Result<T, ServerError> {
        let request = match body {
            Some(body) => self.http.client.post(url).json(&body),
            None => self.http.client.get(url),
        };
        let (status, body) = self.exchange(request, LOOKUP_TIMEOUT.min(self.timeout))?;
        self.check_status(status, &body)?;
        serde_json::from_slice(&body).map_err(|_| self.error(ServerFault::OtherProtocol))
    }

    /// The body of the answer, or `None` if the server calls the prompt too long.
    pub(super) fn post_chat(
        &self,
        url: &str,
        body: &Value,
    ) -> Result<Option<Vec<u8>>, ServerError> {
        let (status, body) = self.exchange(self.http.client.post(url).json(body), self.timeout)?;
        if status == StatusCode::BAD_REQUEST
            && error_in(&body).is_some_and(|error| error.to_lowercase().contains("context"))
        {
            return Ok(None);
        }
        self.check_status(status, &body)?;
        Ok(Some(body))
    }

    fn exchange(
        &self,
        request: RequestBuilder,
        timeout: Duration,
    ) -> Result<(StatusCode, Vec<u8>), ServerError> {
        let request = match &self.api_key {
            Some(key) => request.bearer_auth(key.trim()),
            None => request,
        };
        self.http.exchange(request.timeout(timeout)).map_err(|error| {
            if error.is_timeout() && !error.is_connect() {
                self.error(ServerFault::TimedOut(timeout))
            } else {
                self.error(ServerFault::Unreachable { cause: root_cause(&error) })
            }
        })
    }

    fn check_status(&self, status: StatusCode, body: &[u8]) -> Result<(), ServerError> {
        if status.is_success() {
            Ok(())
        } else if status.is_redirection() {
            Err(self.error(ServerFault::Redirected))
        } else if status == StatusCode::SERVICE_UNAVAILABLE {
            Err(self.error(ServerFault::Busy))
        } else {
            Err(self.error(ServerFault::Refused { status, said: error_in(body) }))
        }
    }

    /// Makes an error that names the server, without any password that its address holds.
    pub(super) fn error(&self, fault: ServerFault) -> ServerError {
        let origin = self.base.origin().ascii_serialization();
        ServerError { protocol: self.protocol, origin, fault }
    }
}

/// The error message in a body. Servers give it as a string, as an object with a message, or at the
/// top level.
pub(super) fn error_in(body: &[u8]) -> Option<String> {
    let body: Value = serde_json::from_slice(body).ok()?;
    let said = [&body["error"], &body["error"]["message"], &body["message"]];
    said.into_iter().find_map(Value::as_str).map(str::to_owned)
}
