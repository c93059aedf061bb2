//! Reads one YAML file of a pack.

use soulsieve_base::version::{FormatHeader, check_format};
use soulsieve_base::yaml;

use super::contents::MAIN_FILE;
use super::problem::{Problem, Source};
use super::soulscan;
use crate::definition::{FORMAT, Section, is_plain_name};

/// The text of a `pack.yaml`, if the source is SoulScan's `scan-rules.json`.
pub(super) fn soulscan_rules(source: &Source) -> Result<Option<String>, Problem> {
    if source.name == MAIN_FILE && soulscan::is_rule_file(source) {
        soulscan::convert(source).map(Some)
    } else {
        Ok(None)
    }
}

pub(super) fn parse_section(source: &Source) -> Result<Section, Problem> {
    let parsed = yaml::without_aliases::<Section>(&source.text);
    let format = match &parsed {
        Ok(section) => section.format,
        Err(_) => yaml::without_aliases::<FormatHeader>(&source.text)
            .ok()
            .and_then(|header| header.format),
    };
    if let Some(Err(unknown)) = format.map(|format| check_format(format, FORMAT)) {
        return Err(source.problem(format!("the pack is {unknown}"), &["format"]));
    }
    parsed.map_err(|error| source.yaml_problem(&error))
}

/// The pack's name and version if `source` is its main file. No other file may give them.
pub(super) fn name_and_version(
    source: &Source,
    section: &Section,
) -> Result<Option<(String, String)>, Problem> {
    let header = (section.format, &section.name, &section.version);
    if source.name != MAIN_FILE {
        return match header {
            (None, None, None) => Ok(None),
            _ => Err(source
                .problem(format!("`format`, `name` and `version` belong in {MAIN_FILE}"), &[])),
        };
    }
    match header {
        (Some(_), Some(name), _) if !is_plain_name(name) => {
            let why = "a pack's name may hold letters, digits, `-`, `_` and `.`";
            Err(source.problem(why, &["name", name]))
        }
        (Some(_), Some(name), Some(version)) => Ok(Some((name.clone(), version.to_string()))),
        _ => Err(source.problem("a pack begins with `format: 1`, a `name` and a `version`", &[])),
    }
}
