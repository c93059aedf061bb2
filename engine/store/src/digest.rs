//! The short hashes by which the database knows contents, results and features.

/// 128 bits of BLAKE3, which keep the indexes small.
pub type Digest = [u8; 16];

/// Cuts a hash down to a [`Digest`].
pub fn shorten(hash: blake3::Hash) -> Digest {
    std::array::from_fn(|at| hash.as_bytes()[at])
}
