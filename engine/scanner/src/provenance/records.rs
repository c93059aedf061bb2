//! What hosts and installers note of each package that they install.

use std::path::Path;

use soulsieve_text::format::{Document, Field};

use super::{InstallRecord, read, text_of};

/// A host keeps its records at most this many folders above a package.
const LEVELS: usize = 5;

pub(super) fn record_of(folder: &Path) -> Option<InstallRecord> {
    let ancestors = || folder.ancestors().skip(1).take(LEVELS);
    ancestors()
        .find_map(|ancestor| of_claude_code(ancestor, folder))
        .or_else(|| ancestors().find_map(|ancestor| of_skills(ancestor, folder)))
        .or_else(|| of_clawhub(folder))
        .or_else(|| of_gemini(folder))
}

fn read_json(path: &Path) -> Option<Field> {
    Some(Field::root(&Document::of_file("json", &read(path)?)))
}

fn member(object: &Field, key: &str) -> Option<Field> {
    object.children().into_iter().find(|member| member.key() == key)
}

fn of_claude_code(ancestor: &Path, folder: &Path) -> Option<InstallRecord> {
    let name = "installed_plugins.json";
    let is_here = |install: &Field| {
        Path::new(install.get("installPath").text())
            .canonicalize()
            .is_ok_and(|path| folder.starts_with(path))
    };
    // Version 1 has one install for each plugin, and version 2 a list.
    let with_install = |plugin: Field| {
        let install = plugin.children().into_iter().chain([plugin.clone()]).find(is_here)?;
        Some((plugin, install))
    };
    let plugins = read_json(&ancestor.join(name))?.get("plugins").children();
    let (plugin, install) = plugins.into_iter().find_map(with_install)?;
    Some(InstallRecord {
        name,
        origin: marketplace_url(ancestor, &plugin).or_else(|| Some(plugin.key().to_owned())),
        commit: text_of(&install.get("gitCommitSha")),
        version: text_of(&install.get("version")),
    })
}

/// A plugin's key is `NAME@MARKETPLACE`.
fn marketplace_url(ancestor: &Path, plugin: &Field) -> Option<String> {
    let name = plugin.key().rsplit('@').next()?;
    let marketplace = member(&read_json(&ancestor.join("known_marketplaces.json"))?, name)?;
    text_of(&marketplace.get("source.url")).or_else(|| {
        let repository = text_of(&marketplace.get("source.repo"))?;
        Some(format!("https://github.com/{repository}"))
    })
}

/// The `skills` command keeps one file for the user, and one in each project.
fn of_skills(ancestor: &Path, folder: &Path) -> Option<InstallRecord> {
    let (name, lock) = [".skill-lock.json", "skills-lock.json"]
        .into_iter()
        .find_map(|name| Some((name, read_json(&ancestor.join(name))?)))?;
    let skill = member(&lock.get("skills"), folder.file_name()?.to_str()?)?;
    Some(InstallRecord {
        name,
        origin: text_of(&skill.get("sourceUrl")).or_else(|| text_of(&skill.get("source"))),
        ..InstallRecord::default()
    })
}

fn of_clawhub(folder: &Path) -> Option<InstallRecord> {
    let (name, record) = [".clawhub/origin.json", ".clawdhub/origin.json"]
        .into_iter()
        .find_map(|name| Some((name, read_json(&folder.join(name))?)))?;
    let origin = format!(
        "{}/{}",
        record.get("registry").text().trim_end_matches('/'),
        record.get("slug").text()
    );
    Some(InstallRecord {
        name,
        origin: Some(origin),
        commit: None,
        version: text_of(&record.get("installedVersion")),
    })
}

fn of_gemini(folder: &Path) -> Option<InstallRecord> {
    let name = ".gemini-extension-install.json";
    Some(InstallRecord {
        name,
        origin: text_of(&read_json(&folder.join(name))?.get("source")),
        ..InstallRecord::default()
    })
}
