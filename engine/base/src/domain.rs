//! Who owns a host's name, by the public suffix list.
//!
//! The list is 700 KB of code in each crate that calls it, so only this one does.

/// Such as `burrow.test` for `get.burrow.test`.
#[inline(never)]
pub fn registrable_domain(host: &str) -> Option<&str> {
    psl::domain_str(host)
}

/// Such as `github.io` for `fern.github.io`.
#[inline(never)]
pub fn public_suffix(host: &str) -> Option<&str> {
    psl::suffix_str(host)
}
