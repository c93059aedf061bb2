//! Compiles the built-in packs, so that a broken one fails the build and no scan waits for their
//! matchers.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use soulsieve_rules::pack::{Image, Pack, Packs, RuleSet};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut packs = Packs::from_vec(Pack::built_in());
    // Here each is checked as closely as a user's pack, so that no start has to.
    packs.iter_mut().for_each(|pack| pack.is_built_in = false);
    let mut image = Vec::new();
    RuleSet::compile(&packs, &BTreeMap::new(), Image::Wanted(&mut image))
        .map_err(|broken| broken.to_string())?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("matchers"), image)?)
}
