//! Offers a scanner to other programs, over HTTP and over the Model Context Protocol. It decides
//! who may ask and what an answer may hold, and knows nothing of how a package is judged.

#![warn(unreachable_pub)]

#[cfg(feature = "mcp")]
pub mod mcp;
#[cfg(feature = "server")]
pub mod server;
