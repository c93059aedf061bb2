//! The built-in rule packs of soulsieve, as data. `soulsieve-engine` compiles them.

/// The files of one pack: each path below the pack's folder, with its content.
pub type Files = &'static [(&'static str, &'static [u8])];

/// Each pack's name and files, in load order.
pub static PACKS: &[(&str, Files)] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));
