//! Fetches a large public file. The request carries nothing of a package, so it may use the user's
//! proxy and follow redirects.

use std::io::{self, Write};
use std::time::Duration;

use reqwest::StatusCode;
pub use reqwest::Url;
use reqwest::header::{ETAG, IF_NONE_MATCH};

use crate::{Http, root_cause};

const READ_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_FILE_BYTES: u64 = 4 << 30;

/// What a download brought.
pub enum Fetched {
    /// The server still has the version of the known tag, and nothing was written.
    Unchanged,
    /// The file was written. This holds its `ETag`, if the server gave one.
    New(Option<String>),
}

/// Downloads `url` into `to`, unless the file still has the `ETag` `known_tag`. `progress` is
/// called with how many bytes have come, and how many are expected.
pub fn fetch(
    url: &Url,
    known_tag: Option<&str>,
    to: &mut dyn Write,
    progress: impl Fn(u64, Option<u64>),
) -> io::Result<Fetched> {
    let to_io_error = |error: reqwest::Error| io::Error::other(root_cause(&error));
    let http =
        Http::configured(std::slice::from_ref(url), |client| client.read_timeout(READ_TIMEOUT))
            .map_err(io::Error::other)?;
    let mut request = http.client.get(url.clone());
    if let Some(tag) = known_tag {
        request = request.header(IF_NONE_MATCH, tag);
    }
    http.runtime.block_on(async {
        let mut response = request.send().await.map_err(to_io_error)?;
        let is_downgraded = url.scheme() != "http" && response.url().scheme() != url.scheme();
        match response.status() {
            StatusCode::OK if is_downgraded => {
                return Err(io::Error::other("it redirects to plain HTTP"));
            }
            StatusCode::OK => {}
            StatusCode::NOT_MODIFIED if known_tag.is_some() => return Ok(Fetched::Unchanged),
            status => return Err(io::Error::other(format!("the server answers {status}"))),
        }
        let tag = response.headers().get(ETAG).and_then(|tag| Some(tag.to_str().ok()?.to_owned()));
        let expected = response.content_length();
        let mut received = 0;
        while let Some(chunk) = response.chunk().await.map_err(to_io_error)? {
            received += chunk.len() as u64;
            if received > MAX_FILE_BYTES {
                return Err(io::Error::other(format!(
                    "it is larger than {} GiB",
                    MAX_FILE_BYTES >> 30
                )));
            }
            to.write_all(&chunk)?;
            progress(received, expected);
        }
        Ok(Fetched::New(tag))
    })
}
