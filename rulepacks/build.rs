//! Embeds every file of every built-in pack. Watching the folders picks up new files too.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// In load order, which settles ties between rules that report the same text.
const PACKS: [&str; 6] = ["security", "memory", "learned", "schema", "consistency", "semantic"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut table = String::from("&[");
    for pack in PACKS {
        println!("cargo::rerun-if-changed={pack}");
        let folder = root.join(pack);
        let name_of = |file: PathBuf| {
            Some((file.strip_prefix(&folder).ok()?.to_string_lossy().replace('\\', "/"), file))
        };
        let files: BTreeMap<_, _> = files_below(&folder)?.into_iter().filter_map(name_of).collect();
        write!(table, "Pack {{ name: {pack:?}, digest: {:?}, files: &[", digest_of(&files)?)?;
        for (name, file) in &files {
            let json = name.ends_with(".yaml").then(|| to_json(file)).transpose();
            let json = json.map_err(|error| format!("{pack}/{name}: {error}"))?;
            write!(
                table,
                "File {{ name: {name:?}, bytes: include_bytes!({file:?}), json: {json:?} }},"
            )?;
        }
        table.push_str("] },");
    }
    table.push(']');
    fs::write(Path::new(&env::var("OUT_DIR")?).join("packs.rs"), table)?;
    Ok(())
}

/// As the engine works it out for any other pack. One of its tests compares the two.
fn digest_of(files: &BTreeMap<String, PathBuf>) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    for (name, file) in files {
        for part in [name.as_bytes(), &fs::read(file)?] {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
    }
    Ok(format!("blake3:{}", hasher.finalize()))
}

fn to_json(file: &Path) -> Result<String, Box<dyn std::error::Error>> {
    Ok(soulsieve_base::yaml::without_aliases::<serde_json::Value>(&fs::read_to_string(file)?)?
        .to_string())
}

fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_below(&path)?);
        } else {
            files.push(path);
        }
    }
    Ok(files)
}
