//! The client of the scan API, which asks a server to scan a folder.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use reqwest::Url;
use serde_json::{Map, Value, json};
use soulsieve_base::Incomplete;
use soulsieve_http::{Http, root_cause};
use soulsieve_scanner::Report;
use soulsieve_snapshot::State;
use soulsieve_text::{escape, escape_within_lines};

use super::SCAN_ROUTE;

const TIMEOUT: Duration = Duration::from_secs(120);

/// Why a server gave no report.
#[derive(Debug, thiserror::Error)]
pub enum RemoteError {
    #[error("`{0}` is not an http or https address")]
    Address(String),
    #[error(transparent)]
    Http(#[from] soulsieve_http::StartError),
    #[error("cannot reach {origin}: {}", root_cause(cause))]
    Unreachable { origin: String, cause: reqwest::Error },
    #[error("{origin} answered {status}{}", said.as_ref().map(|said| format!(": {said}")).unwrap_or_default())]
    Refused { origin: String, status: reqwest::StatusCode, said: Option<String> },
    #[error("{origin} did not answer with a soulsieve report")]
    NoReport { origin: String },
}

/// Sends the files of `state` to a server, and returns its report. `server` is the server's
/// address, with or without the API's path.
pub fn scan_remotely(
    server: &str,
    api_key: Option<&str>,
    name: &str,
    state: &State,
) -> Result<Report, RemoteError> {
    let url = scan_url(server).ok_or_else(|| RemoteError::Address(server.to_owned()))?;
    let origin = url.origin().ascii_serialization();
    let (files, unsent) = encode_files(state);
    let http = Http::new(std::slice::from_ref(&url))?;
    let mut request =
        http.client.post(url).timeout(TIMEOUT).json(&json!({ "id": name, "files": files }));
    if let Some(key) = api_key {
        request = request.header("x-api-key", key.trim());
    }
    let (status, body) = http
        .exchange(request)
        .map_err(|cause| RemoteError::Unreachable { origin: origin.clone(), cause })?;
    let mut answer: Value = serde_json::from_slice(&body).unwrap_or_default();
    if !status.is_success() {
        let said = answer["error"].as_str().map(str::to_owned);
        return Err(RemoteError::Refused { origin, status, said });
    }
    make_printable(&mut answer);
    let mut report: Report =
        serde_json::from_value(answer).map_err(|_| RemoteError::NoReport { origin })?;
    report.extend(Vec::new(), unsent);
    Ok(report)
}

/// Returns the files as a request holds them, and a note for each entry that cannot be sent.
fn encode_files(state: &State) -> (Map<String, Value>, Vec<Incomplete>) {
    let mut files = Map::new();
    let mut unsent = Vec::new();
    for (path, bytes) in state.contents() {
        let Some(bytes) = bytes else {
            let file = escape(path).into_owned();
            unsent.push(Incomplete::new(Some(file), "a link, device or pipe, which was not sent"));
            continue;
        };
        let content = match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => json!({ "base64": BASE64_STANDARD.encode(bytes) }),
        };
        files.insert(path.to_owned(), content);
    }
    (files, unsent)
}

fn scan_url(server: &str) -> Option<Url> {
    let mut url =
        Url::parse(server.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let path = url.path().trim_end_matches('/');
    let prefix = path.trim_end_matches(SCAN_ROUTE).trim_end_matches("/api/v1");
    url.set_path(&format!("{prefix}{SCAN_ROUTE}"));
    Some(url)
}

/// Escapes every string. The rest of the program takes a report's text to be safe to print, and a
/// server is not trusted to have made it so.
fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = escape_within_lines(text).into_owned(),
        Value::Array(items) => {
            for item in items {
                make_printable(item);
            }
        }
        Value::Object(members) => {
            for member in members.values_mut() {
                make_printable(member);
            }
        }
        _ => {}
    }
}
