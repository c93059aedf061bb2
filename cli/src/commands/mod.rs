//! One file for each command.

pub mod bulk;
pub mod rules;
pub mod scan;
