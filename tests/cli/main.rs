//! The real binary, run as a user would run it.

mod archives;
mod arena;
mod authoring;
mod bulk;
mod classifier;
mod config;
mod diff;
mod faults;
mod formats;
mod integrity;
mod limits;
mod mcp;
mod ollama;
mod packs;
mod persona;
mod reading;
mod runs;
mod scan;
mod secrets;
mod semantic;
mod semantic_faults;
mod serve;
mod shards;
mod signing;
mod support;
mod waivers;
