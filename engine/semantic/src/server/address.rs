//! Server addresses, in every form that `OLLAMA_HOST` takes.

use reqwest::Url;

use crate::error::SetupFault;

const DEFAULT_PORT: u16 = 11434;

pub(crate) fn parse(given: &str) -> Result<Url, SetupFault> {
    let given = given.trim().trim_matches(['"', '\'']);
    let spelled_out = if given.contains("://") {
        given.to_owned()
    } else {
        let (authority, path) = given.split_once('/').unwrap_or((given, ""));
        let (host, port) = match authority.rsplit_once(':') {
            _ if authority.parse::<std::net::Ipv6Addr>().is_ok() => {
                (format!("[{authority}]"), None)
            }
            Some((host, port)) if !port.ends_with(']') => (host.to_owned(), Some(port.to_owned())),
            _ => (authority.to_owned(), None),
        };
        let host = if host.is_empty() { "127.0.0.1" } else { &host };
        format!("http://{host}:{}/{path}", port.unwrap_or(DEFAULT_PORT.to_string()))
    };
    let wrong = |why: &dyn std::fmt::Display| SetupFault::Address {
        given: given.to_owned(),
        cause: why.to_string(),
    };
    let mut url = Url::parse(&spelled_out).map_err(|error| wrong(&error))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(wrong(&"it must use http or https"));
    }
    // The variable is also where the server listens, so "every interface" means this machine.
    let loopback = match url.host_str() {
        Some("0.0.0.0") => Some("127.0.0.1"),
        Some("[::]") => Some("[::1]"),
        _ => None,
    };
    if loopback.is_some() {
        url.set_host(loopback).map_err(|error| wrong(&error))?;
    }
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Ok(url)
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
