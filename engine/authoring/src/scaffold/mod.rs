//! The files of a new pack, from a template or from SoulScan's rules.

use std::path::Path;

use soulsieve_base::Stage;
use soulsieve_rules::pack::{MAIN_FILE, Pack, PackError, Problem};
use soulsieve_scanner::Scanner;

/// Paths below a pack's folder, with their contents.
pub type Files = Vec<(String, Vec<u8>)>;

const SCHEMA_FILE: &str = "pack.schema.json";

/// A working pack with a regex rule, a term rule and a Rhai rule. Its name is as close to `name` as
/// a pack's name can be.
pub fn scaffold(name: &str) -> Files {
    let words: Vec<&str> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("-");
    if !(1..=64).contains(&name.len()) {
        name = "custom".into();
    }
    // An id that began like a built-in one would be scored and counted as one of those.
    let is_free =
        |word: &String| word.starts_with(char::is_alphabetic) && Stage::of(word) == Stage::Custom;
    let prefix = words
        .first()
        .map(|word| word[..word.len().min(12)].to_uppercase())
        .filter(is_free)
        .unwrap_or("RULE".into());
    let main = include_str!("pack.yaml").replace("NAME", &name).replace("PREFIX", &prefix);
    let mut files = with_schema(&main);
    files.push(("checks/in-a-readme.rhai".into(), include_bytes!("in-a-readme.rhai").into()));
    files
}

/// SoulScan's `scan-rules.json` as a pack.
pub fn import(path: &Path) -> Result<Files, PackError> {
    let pack = Pack::load(path)?;
    let main = pack
        .sections
        .converted()
        .ok_or_else(|| Problem::in_file(path, "this is a soulsieve pack already"))?;
    Scanner::builder().pack(pack).build()?;
    Ok(with_schema(&main))
}

fn with_schema(main: &str) -> Files {
    let main = format!("# yaml-language-server: $schema={SCHEMA_FILE}\n{main}");
    vec![(MAIN_FILE.into(), main.into()), (SCHEMA_FILE.into(), pack_schema().into())]
}

/// The JSON Schema of a pack's YAML files.
pub fn pack_schema() -> String {
    schema_of::<soulsieve_rules::pack::Section>()
}

/// The JSON Schema of a policy.
pub fn policy_schema() -> String {
    schema_of::<soulsieve_rules::pack::PolicyDefinition>()
}

fn schema_of<T: schemars::JsonSchema>() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<T>().as_value())
}
