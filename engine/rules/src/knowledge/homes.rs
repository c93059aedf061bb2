//! Compares URLs and names with the real homes of agent hosts and common tools.

use soulsieve_behaviour::Address;

use crate::definition::Home;

/// Each mirror, with the site whose files it serves. A mirror's paths begin with the site's
/// account.
const MIRRORS: [(&str, &str); 1] = [("raw.githubusercontent.com", "github.com")];

/// An HTTPS URL, in the form in which it is compared with homes.
pub(super) struct HttpsUrl {
    address: Address,
    /// The path in lower case, without its first `/`.
    path: String,
}

impl HttpsUrl {
    pub(super) fn parse(url: &str) -> Option<Self> {
        // Vendors leave the scheme out of an installer's line, and redirect to HTTPS.
        let url = if url.contains("://") { url.to_owned() } else { format!("https://{url}") };
        let address = Address::parse(&url, None).filter(|address| address.scheme == "https")?;
        Some(Self {
            address,
            path: url.splitn(4, '/').nth(3).unwrap_or_default().to_ascii_lowercase(),
        })
    }

    fn is_in_account(&self, site: &str, account: &str) -> bool {
        let Self { address, path } = self;
        let host = match MIRRORS.iter().find(|(mirror, _)| address.host == *mirror) {
            Some((_, mirrored_site)) => *mirrored_site,
            None => &*address.host,
        };
        if host != site {
            return false;
        }
        let is_below_account =
            path.strip_prefix(account).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        // A client resolves dot segments before it sends a request, so they can leave the account.
        is_below_account && !path.contains("..") && !path.contains("%2e")
    }
}

impl Home {
    pub(super) fn contains(&self, url: &HttpsUrl) -> bool {
        self.at.iter().any(|place| match place.split_once('/') {
            Some((site, account)) => url.is_in_account(site, account),
            None => url.address.belongs_to(place),
        })
    }

    /// The first of the home's names that occurs in `letters`, which is a text in lower case and
    /// without hyphens.
    pub(super) fn name_in(&self, letters: &str) -> Option<&str> {
        self.names.iter().map(String::as_str).find(|name| letters.contains(name))
    }
}
