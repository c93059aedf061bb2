//! Many packages at once: finds them, scans them in parallel, and keeps the runs in SQLite. It knows
//! nothing of the terminal, or of the formats that reports are exported in.

#![warn(unreachable_pub)]

pub mod bulk;
#[cfg(feature = "store")]
pub mod moderation;
#[cfg(feature = "store")]
pub mod store;
