//! The things that packages can share, and by which they are found again.

/// Something that a package has, and may share with other packages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark<'a> {
    /// A public host, address or registrable domain.
    Host(&'a str),
    /// A URL, as a list of indicators spells it. On a shared host that is an account or a
    /// repository.
    Url(&'a str),
    /// A file's SHA-256.
    File(&'a [u8; 32]),
    /// A flagged line's fingerprint.
    Passage(&'a str),
    /// The hash of a line of the main document.
    Line(u32),
    /// A publisher that republishes others' packages.
    Account(&'a str),
}

impl<'a> Mark<'a> {
    /// The mark of a host or a URL, as a report gives it.
    pub fn of_address(address: &'a str) -> Self {
        if address.contains('/') { Self::Url(address) } else { Self::Host(address) }
    }

    /// The host of a URL. Other marks have none.
    pub fn host(self) -> Option<Self> {
        let Self::Url(url) = self else { return None };
        url.split('/').next().map(Self::Host)
    }

    pub fn is_link(self) -> bool {
        matches!(self, Self::Host(_) | Self::Url(_))
    }

    pub fn is_host_name(self) -> bool {
        matches!(self, Self::Host(host) if !is_address(host))
    }

    /// The next wider mark: a host's registrable domain, or the account that a URL lies in.
    pub fn wider(self) -> Option<Self> {
        match self {
            Self::Host(host) if !is_address(host) => soulsieve_base::registrable_domain(host)
                .filter(|domain| *domain != host)
                .map(Self::Host),
            Self::Url(url) => url
                .rsplit_once('/')
                .map(|(start, _)| start)
                .filter(|start| start.contains('/'))
                .map(Self::Url),
            _ => None,
        }
    }

    /// This mark, followed by its [wider](Self::wider) mark if it has one.
    pub fn with_wider(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.wider())
    }
}

/// Whether the host is an IP address.
pub fn is_address(host: &str) -> bool {
    host.parse::<std::net::IpAddr>().is_ok()
}
