//! The real binary, run as a user would run it.

mod authoring;
mod bulk;
mod classifier;
mod diff;
mod faults;
mod limits;
mod ollama;
mod packs;
mod reading;
mod scan;
mod secrets;
mod semantic;
mod semantic_faults;
mod signing;
mod support;
