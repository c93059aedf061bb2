//! Server addresses, in every form that `OLLAMA_HOST` takes.

use reqwest::Url;

use crate::error::SetupFault;

const DEFAULT_PORT: u16 = 11434;

pub(crate) fn parse(given: &str) -> Result<Url, SetupFault> {
    let given = given.trim().trim_matches(['"', '\'']);
    let spelled_out = if given.contains("://") { given.to_owned() } else { with_defaults(given) };
    let invalid = |why: &dyn std::fmt::Display| SetupFault::Address {
        given: given.to_owned(),
        cause: why.to_string(),
    };
    let mut url = Url::parse(&spelled_out).map_err(|error| invalid(&error))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(invalid(&"it must use http or https"));
    }
    // `OLLAMA_HOST` also says where the server listens, so "every interface" means this machine.
    let loopback = match url.host_str() {
        Some("0.0.0.0") => Some("127.0.0.1"),
        Some("[::]") => Some("[::1]"),
        _ => None,
    };
    if loopback.is_some() {
        url.set_host(loopback).map_err(|error| invalid(&error))?;
    }
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Ok(url)
}

/// Makes a URL of an address without a scheme, with the default host and port where it has none.
fn with_defaults(address: &str) -> String {
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let (host, port) = if authority.parse::<std::net::Ipv6Addr>().is_ok() {
        (format!("[{authority}]"), None)
    } else if let Some((host, port)) = authority.rsplit_once(':')
        && !port.ends_with(']')
    {
        (host.to_owned(), Some(port.to_owned()))
    } else {
        (authority.to_owned(), None)
    };
    let host = if host.is_empty() { "127.0.0.1" } else { &host };
    format!("http://{host}:{}/{path}", port.unwrap_or(DEFAULT_PORT.to_string()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn takes_every_form_of_ollama_host() {
        for (given, expected) in [
            ("gpu.test", "http://gpu.test:11434/"),
            (":8080", "http://127.0.0.1:8080/"),
            ("gpu.test:80", "http://gpu.test/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            ("::", "http://[::1]:11434/"),
            ("[::1]", "http://[::1]:11434/"),
            (" https://gpu.test/ollama ", "https://gpu.test/ollama/"),
        ] {
            assert_eq!(super::parse(given).unwrap().as_str(), expected);
        }
        assert!(super::parse("gpu.test:port").is_err() && super::parse("ftp://gpu.test").is_err());
    }
}
