//! Messages on a pipe: the length as eight bytes, and then the value in postcard's format.
//!
//! That format does not name fields, so a type that leaves some out when they are empty cannot be
//! sent.

use std::io::{self, Read, Write};

use postcard::ser_flavors::Size;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Writes one message. The message is measured first and then streamed, so that a large package is
/// never copied.
pub(crate) fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let length =
        postcard::serialize_with_flavor(message, Size::default()).map_err(io::Error::other)?;
    pipe.write_all(&(length as u64).to_le_bytes())?;
    postcard::to_io(message, pipe).map_err(io::Error::other)?.flush()
}

pub(crate) fn receive<T: DeserializeOwned>(pipe: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 8];
    pipe.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize)?;
    pipe.take(length).read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
