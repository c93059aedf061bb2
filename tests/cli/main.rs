//! The real binary, run as a user would run it.

mod bulk;
mod faults;
mod limits;
mod packs;
mod reading;
mod scan;
mod secrets;
mod support;
