//! Rule packs as they are written and as they are compiled, which of them an operator trusts, and
//! the sandbox that their scripts run in. The crate knows nothing of reports or scores, and holds
//! no rule: the built-in rules are data in `soulsieve-rulepacks`.
//!
//! The modules form layers. `definition` has packs as written, and `hit` has the place where a rule
//! fired. `knowledge` and `terms` hold the lists that a pack can name. `condition` and then
//! `script` judge hits with those lists. `pack` loads and compiles packs, and re-exports what other
//! crates need of the private layers.

#![warn(unreachable_pub)]

mod condition;
mod definition;
pub mod hit;
mod knowledge;
pub mod pack;
mod regex_parser;
pub mod script;
mod terms;
