//! A blocking HTTP client that uses no proxy and follows no redirect, so that a package's text goes
//! only where it is sent. It knows nothing of what it carries.

#![warn(unreachable_pub)]

pub mod download;

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use reqwest::{ClientBuilder, RequestBuilder, StatusCode, Url};
use tokio::runtime::Runtime;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_RESPONSE_BYTES: usize = 16 << 20;

/// Why no client could be made.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("{}", root_cause(.0))]
    Client(#[from] reqwest::Error),
    #[error(transparent)]
    Runtime(#[from] std::io::Error),
}

/// An HTTP client, with the runtime that lets blocking code use it.
#[derive(Clone)]
pub struct Http {
    pub client: reqwest::Client,
    runtime: Arc<Runtime>,
}

impl Http {
    /// A client for `servers`. It loads no certificates if all of them use plain HTTP.
    pub fn new(servers: &[Url]) -> Result<Self, StartError> {
        Self::configured(servers, |client| {
            client.no_proxy().redirect(reqwest::redirect::Policy::none())
        })
    }

    fn configured(
        servers: &[Url],
        configure: fn(ClientBuilder) -> ClientBuilder,
    ) -> Result<Self, StartError> {
        // An error here means that the program has chosen a provider already.
        #[allow(
            deprecated,
            reason = "the provider with post-quantum ciphers needs a C toolchain of its own"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut client = configure(reqwest::Client::builder());
        if servers.iter().all(|url| url.scheme() == "http") {
            // An offline machine may have no certificates to load.
            client = client.tls_certs_only([]);
        }
        let client = client.connect_timeout(CONNECT_TIMEOUT).build()?;
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        Ok(Self { client, runtime: Arc::new(runtime?) })
    }

    /// Sends `request`, and returns the status and the body. A body that is too large is cut off,
    /// so the caller fails to parse it.
    pub fn exchange(&self, request: RequestBuilder) -> reqwest::Result<(StatusCode, Vec<u8>)> {
        self.runtime.block_on(async {
            let mut response = request.send().await?;
            let mut body = Vec::new();
            while body.len() < MAX_RESPONSE_BYTES
                && let Some(chunk) = response.chunk().await?
            {
                body.extend_from_slice(&chunk);
            }
            Ok((response.status(), body))
        })
    }
}

/// The message of the innermost source of `error`.
pub fn root_cause(error: &dyn Error) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
