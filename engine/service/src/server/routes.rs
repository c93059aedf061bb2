//! The routes and their answers. Every refusal is JSON with an `error`.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;
use soulsieve_base::limits::{self, mebibytes};
use soulsieve_package::{JsonlLine, Kind, Package};
use soulsieve_scanner::{Origin, Pipeline, Report};
use tokio::time::timeout;

use super::access::{Access, OverLimit};
use super::scheduler::{ScheduleError, Scheduler};
use super::{Options, SCAN_ROUTE};

/// A client that is cut off while it sends never sees the refusal, so up to this much of a refused
/// body is read and dropped.
const MAX_DISCARDED_BYTES: usize = 32 << 20;

/// The state that all requests share.
struct Service {
    pipeline: Pipeline,
    access: Access,
    scheduler: Scheduler,
    timeout: Duration,
    kind: Option<Kind>,
    trusts_ids: bool,
}

pub(super) fn router(pipeline: Pipeline, options: &Options) -> Router {
    let service = Service {
        pipeline,
        access: Access::new(options),
        scheduler: Scheduler::new(options.jobs),
        timeout: options.timeout,
        kind: options.kind,
        trusts_ids: options.trust_ids,
    };
    Router::new()
        .route(SCAN_ROUTE, post(scan))
        .route("/api/v1/soulscan/rules", get(rules))
        .route("/health", get(health))
        .fallback(async || {
            error_response(StatusCode::NOT_FOUND, &format!("No such route; POST to {SCAN_ROUTE}"))
        })
        .method_not_allowed_fallback(async || {
            error_response(StatusCode::METHOD_NOT_ALLOWED, "Method not allowed")
        })
        .with_state(Arc::new(service))
}

async fn health() -> Response {
    Json(json!({ "status": "ok", "scannerVersion": env!("CARGO_PKG_VERSION") })).into_response()
}

async fn rules(State(service): State<Arc<Service>>, headers: HeaderMap) -> Response {
    if service.access.account(&headers).is_none() {
        return unknown_key();
    }
    Json(json!({ "rulePacks": service.pipeline.scanner.packs(), "rules": service.pipeline.scanner.rules() }))
        .into_response()
}

async fn scan(State(service): State<Arc<Service>>, headers: HeaderMap, body: Body) -> Response {
    let account = service.access.account(&headers);
    let max_bytes = if account.is_some() { limits::REQUEST_BYTES as usize } else { 0 };
    let body = timeout(service.timeout, read_body(body, max_bytes)).await;
    let Some(account) = account else { return unknown_key() };
    let body = match body {
        Ok(Ok(Some(body))) => body,
        Ok(Ok(None)) => {
            let why =
                format!("Request too large: the limit is {}", mebibytes(limits::REQUEST_BYTES));
            return error_response(StatusCode::PAYLOAD_TOO_LARGE, &why);
        }
        Ok(Err(_)) => {
            return error_response(StatusCode::BAD_REQUEST, "Bad request: the body is cut short");
        }
        Err(_) => {
            return error_response(StatusCode::REQUEST_TIMEOUT, "The body took too long to arrive");
        }
    };
    if let Err(OverLimit { limit, wait }) = account.spend() {
        let body = Json(json!({ "error": "Usage limit exceeded", "limit": limit, "used": limit }));
        let retry = [(header::RETRY_AFTER, (wait.as_secs() + 1).to_string())];
        return (StatusCode::TOO_MANY_REQUESTS, retry, body).into_response();
    }
    let worker = service.clone();
    let answer = service.scheduler.run(service.timeout, move || worker.answer(&body));
    match timeout(service.timeout, answer).await {
        Ok(Ok(response)) => response,
        Ok(Err(ScheduleError::SlowPoolIsFull)) => {
            let busy = error_response(
                StatusCode::SERVICE_UNAVAILABLE,
                "The server is busy with slow packages",
            );
            ([(header::RETRY_AFTER, "5")], busy).into_response()
        }
        Ok(Err(ScheduleError::Panicked)) => error_response(
            StatusCode::INTERNAL_SERVER_ERROR,
            "The scanner failed on this package; please report this",
        ),
        Err(_) => {
            error_response(StatusCode::SERVICE_UNAVAILABLE, "The scan did not finish in time")
        }
    }
}

impl Service {
    fn report_on(&self, mut package: Package) -> Report {
        package.kind = self.kind.unwrap_or(package.kind);
        if self.trusts_ids {
            return self.pipeline.scan(&mut package, &Origin::default());
        }
        // The package is scanned without its name, so that it gets nothing that was granted to
        // another package.
        let id = std::mem::take(&mut package.name);
        let mut report = self.pipeline.scan(&mut package, &Origin::default());
        report.package = id;
        report
    }

    fn answer(&self, body: &[u8]) -> Response {
        let (text, _, has_invalid_bytes) = encoding_rs::UTF_8.decode(body);
        // Invalid bytes are kept, so that the parser can say where they are.
        let bytes =
            Ok(if has_invalid_bytes { body.to_vec() } else { text.into_owned().into_bytes() });
        match (JsonlLine { number: 0, bytes, is_followed: false }).to_package() {
            Ok(package) => {
                let json = self.report_on(package).into_json_within(limits::ANSWER_BYTES);
                ([(header::CONTENT_TYPE, "application/json")], json).into_response()
            }
            Err(cause) => error_response(StatusCode::BAD_REQUEST, &format!("Bad request: {cause}")),
        }
    }
}

/// Reads the body, and returns `None` if it holds more than `max_bytes`.
async fn read_body(mut body: Body, max_bytes: usize) -> Result<Option<Vec<u8>>, axum::Error> {
    let mut bytes = Vec::new();
    let mut length = 0;
    while length <= MAX_DISCARDED_BYTES
        && let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
    {
        let data = frame?.into_data().unwrap_or_default();
        length += data.len();
        if length <= max_bytes {
            bytes.extend_from_slice(&data);
        }
    }
    Ok((length <= max_bytes).then_some(bytes))
}

fn unknown_key() -> Response {
    error_response(StatusCode::UNAUTHORIZED, "Invalid or missing API key: send it as X-API-Key")
}

fn error_response(status: StatusCode, error: &str) -> Response {
    (status, Json(json!({ "error": error }))).into_response()
}
