//! Upgrades a manifest, leaving every other byte of it as it is.

use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use soulsieve_package::{Content, Package, Subject};
use soulsieve_text::format::{Field, Value};

/// The versions that a manifest can be brought to.
pub const SPEC_VERSIONS: [&str; 4] = ["0.3", "0.4", "0.5", "0.6"];

/// The manifest's `files`, each with its usual name.
const FILES: [(&str, &str); 6] = [
    ("soul", "SOUL.md"),
    ("identity", "IDENTITY.md"),
    ("agents", "AGENTS.md"),
    ("heartbeat", "HEARTBEAT.md"),
    ("style", "STYLE.md"),
    ("userTemplate", "USER_TEMPLATE.md"),
];

/// A manifest's path and text, before and after an upgrade.
#[derive(Debug)]
pub struct Migration {
    /// The manifest's name in the package.
    pub old_path: String,
    pub new_path: String,
    pub old_text: String,
    pub new_text: String,
}

/// Why a manifest cannot be migrated.
#[derive(Debug, thiserror::Error)]
pub enum MigrationError {
    #[error("the package has no soul.json or clawsoul.json")]
    NoManifest,
    #[error("{path} cannot be migrated: {cause}")]
    Unparsed { path: String, cause: String },
    #[error("{0} cannot be migrated: it is not a text file in UTF-8")]
    NotText(String),
    #[error(transparent)]
    Syntax(#[from] jsonc_parser::errors::ParseError),
    #[error("{0} is not a JSON object")]
    NotAnObject(String),
    #[error("the manifest is at {major}.{minor} already, and is never taken back to {to}")]
    Downgrade { major: u32, minor: u32, to: String },
    #[error("`skills` is not a list of names; turn it into `recommendedSkills` by hand")]
    OddSkills,
    #[error("`recommendedSkills` is not a list")]
    OddRecommendedSkills,
}

/// Upgrades the package's manifest to the version `to`, which is one of [`SPEC_VERSIONS`]. Nothing
/// is written.
pub fn migrate(package: &Package, to: &str) -> Result<Migration, MigrationError> {
    let subject = Subject::new(package);
    let index = subject.manifest.ok_or(MigrationError::NoManifest)?;
    let file = subject.file(index);
    let document = subject.document(index);
    let fault = document.faults.first().map(|fault| fault.message.clone());
    if let Some(cause) = fault.or(document.refusal.map(|refusal| refusal.to_string())) {
        return Err(MigrationError::Unparsed { path: file.path.clone(), cause });
    }
    if !matches!(file.content, Content::Text { garbled: 0, .. }) {
        return Err(MigrationError::NotText(file.path.clone()));
    }
    let root = CstRootNode::parse(file.raw(), &Default::default())?;
    let object =
        root.object_value().ok_or_else(|| MigrationError::NotAnObject(file.path.clone()))?;
    let editor = Editor { object, manifest: subject.manifest_root() };
    editor.raise_version(to)?;
    editor.spell_out_author();
    editor.list_files(package);
    if to != "0.3" {
        editor.convert_skills()?;
        for key in ["modes", "interpolation"] {
            if let Some(obsolete) = editor.object.get(key) {
                obsolete.remove();
            }
        }
    }
    let has_old_name = file.path.eq_ignore_ascii_case("clawsoul.json");
    Ok(Migration {
        old_path: file.path.clone(),
        new_path: if has_old_name { "soul.json".into() } else { file.path.clone() },
        old_text: file.raw().to_owned(),
        new_text: root.to_string(),
    })
}

/// Edits a manifest's syntax tree, which keeps its layout and comments.
struct Editor {
    object: CstObject,
    /// The manifest as it was before any edit.
    manifest: Field,
}

impl Editor {
    fn raise_version(&self, to: &str) -> Result<(), MigrationError> {
        let numbers = |version: &str| {
            let mut parts = version.split('.').map(str::parse::<u32>);
            Some((parts.next()?.ok()?, parts.next()?.ok()?))
        };
        let from = numbers(self.manifest.get("specVersion").text());
        if let Some((major, minor)) = from
            && from > numbers(to)
        {
            return Err(MigrationError::Downgrade { major, minor, to: to.to_owned() });
        }
        if from == numbers(to) {
            return Ok(());
        }
        match self.object.get("specVersion") {
            Some(version) => version.set_value(to.into()),
            None => {
                self.object.insert(0, "specVersion", to.into());
            }
        }
        Ok(())
    }

    fn spell_out_author(&self) {
        if let (Some(author), Some(Value::String(name))) =
            (self.object.get("author"), self.manifest.get("author").value())
        {
            author.set_value(object_with_name(name));
        }
    }

    fn list_files(&self, package: &Package) {
        let is_new = self.object.get("files").is_none();
        // If the author has begun the list, only the required entry is added.
        for (key, name) in FILES.into_iter().take(if is_new { FILES.len() } else { 1 }) {
            let found = package.find(name).map(|index| &*package.files[index].path);
            // A manifest that is given alone has no files beside it, so the usual name is assumed.
            if let Some(path) = found.or((!package.whole && key == "soul").then_some(name))
                && let Some(files) = self.object.object_value_or_create("files")
                && files.get(key).is_none()
            {
                files.append(key, path.into());
            }
        }
    }

    fn convert_skills(&self) -> Result<(), MigrationError> {
        let Some(old) = self.object.get("skills") else { return Ok(()) };
        let skills = self.manifest.get("skills");
        let is_name = |skill: &Field| !skill.text().is_empty();
        if !matches!(skills.value(), Some(Value::Array(_)))
            || !skills.children().iter().all(is_name)
        {
            return Err(MigrationError::OddSkills);
        }
        let known = self.manifest.select("recommendedSkills.*.name");
        let mut new = skills.children();
        new.retain(|skill| !known.iter().any(|name| name.text() == skill.text()));
        let new = new.iter().map(|skill| object_with_name(skill.text()));
        if self.object.get("recommendedSkills").is_none() {
            self.object.insert(
                old.property_index(),
                "recommendedSkills",
                CstInputValue::Array(new.collect()),
            );
        } else {
            let list = self
                .object
                .array_value("recommendedSkills")
                .ok_or(MigrationError::OddRecommendedSkills)?;
            for skill in new {
                list.append(skill);
            }
        }
        old.remove();
        Ok(())
    }
}

fn object_with_name(name: &str) -> CstInputValue {
    CstInputValue::Object(vec![("name".into(), name.into())])
}
