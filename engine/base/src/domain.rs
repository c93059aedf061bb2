//! Splits host names by the public suffix list.
//!
//! The list adds 700 KB of code to each crate that calls it, so only this crate does.

/// The part of a host's name that an owner registers, such as `burrow.test` for `get.burrow.test`.
#[inline(never)]
pub fn registrable_domain(host: &str) -> Option<&str> {
    psl::domain_str(host)
}

/// The suffix under which names are registered, such as `github.io` for `fern.github.io`.
#[inline(never)]
pub fn public_suffix(host: &str) -> Option<&str> {
    psl::suffix_str(host)
}
