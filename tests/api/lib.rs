//! One module for each release.

pub mod v0_1_0;
pub mod v0_2_0;
pub mod v0_3_0;
