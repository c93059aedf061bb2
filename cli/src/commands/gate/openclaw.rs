//! The requests of OpenClaw's `security.installPolicy.exec`.

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::Deserialize;
use soulsieve_engine::Origin;

pub const PROTOCOL_VERSION: u32 = 1;
/// OpenClaw's own limit on the size of a request.
const MAX_REQUEST_BYTES: u64 = 256 << 10;
/// Earlier releases of OpenClaw take `warn` for a broken answer.
const FIRST_RELEASE_WITH_WARN: [u32; 2] = [2026, 8];

/// OpenClaw's question whether it may install the package at `source_path`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    protocol_version: u32,
    #[serde(default)]
    openclaw_version: String,
    pub source_path: PathBuf,
    target_name: Option<String>,
    /// The keys of this object depend on where the package comes from.
    #[serde(default)]
    origin: serde_json::Value,
}

impl Request {
    pub fn read() -> anyhow::Result<Self> {
        let request: Self = serde_json::from_reader(io::stdin().lock().take(MAX_REQUEST_BYTES))
            .context("the request is not understood")?;
        ensure!(
            request.protocol_version == PROTOCOL_VERSION,
            "protocol version {} is not supported",
            request.protocol_version
        );
        ensure!(request.source_path.is_absolute(), "the request's sourcePath is not absolute");
        Ok(request)
    }

    pub fn origin(&self) -> Origin {
        let publisher = self.origin["ownerHandle"].as_str().map(str::to_owned);
        Origin::of_package(&self.source_path).told_by_host(self.target_name.clone(), publisher)
    }

    /// Whether this host can put a warning to its user.
    pub fn can_ask(&self) -> bool {
        let numbers = self.openclaw_version.split('.').take(2);
        let release: Vec<u32> = numbers.map_while(|part| part.parse().ok()).collect();
        release.as_slice() >= FIRST_RELEASE_WITH_WARN.as_slice()
    }
}
