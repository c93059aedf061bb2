//! The files of a new persona.

use schemars::JsonSchema;
use serde::Deserialize;
use soulsieve_package::{Kind, Package};
use soulsieve_text::fold;

use crate::profile::{self, Profile};

const DESCRIPTION: &str =
    "A careful assistant that explains its reasoning and asks before it acts.";
const PERSONALITY: &str = "You are patient and curious. You say plainly what you know and what you do not, and you would rather ask one good question than guess.";

const WORKSPACE: [(&str, &str); 5] = [
    ("SOUL.md", include_str!("soul.md.in")),
    ("IDENTITY.md", include_str!("identity.md.in")),
    ("AGENTS.md", include_str!("agents.md.in")),
    ("TOOLS.md", include_str!("tools.md.in")),
    ("USER.md", include_str!("user.md.in")),
];

/// What a new persona is to be.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Draft {
    /// The agent's name, as people read it.
    pub name: String,
    /// What it does, in one sentence.
    pub description: Option<String>,
    /// Who it is, in a few sentences.
    pub personality: Option<String>,
    /// Who publishes it.
    pub author: Option<String>,
    /// The format to write.
    pub kind: Option<Kind>,
    /// Whether it has a body. Only for the kind `soul-spec`.
    #[serde(default)]
    pub embodied: bool,
    /// A built-in profile to start from: balanced, creative, strict or talkative.
    pub profile: Option<String>,
    /// The name of the folder that it is for, which a skill must have as its own.
    #[serde(skip)]
    pub folder: Option<String>,
}

/// Why a draft makes no valid persona.
#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    #[error("only the kind soul-spec can be embodied")]
    CannotBeEmbodied,
    #[error("there is no template for the kind {0}")]
    NoTemplate(Kind),
    #[error("the built-in profiles are {}", profile::BUILT_IN.map(|(name, _)| name).join(", "))]
    NoSuchProfile,
    #[error("{}", .0.message)]
    Invalid(Box<soulsieve_scanner::Finding>),
}

impl Draft {
    /// The new persona's files, each as a path and a text. This fails if the given values break the
    /// format's rules.
    pub fn files(&self) -> Result<Vec<(String, String)>, DraftError> {
        let kind = self.kind.unwrap_or(Kind::SoulSpec);
        if self.embodied && kind != Kind::SoulSpec {
            return Err(DraftError::CannotBeEmbodied);
        }
        let soul_md = format!("{}.soul.md", self.slug());
        let templates = match kind {
            Kind::SoulSpec => {
                [&[("soul.json", include_str!("soul.json.in"))], &WORKSPACE[..]].concat()
            }
            Kind::Workspace => WORKSPACE.to_vec(),
            Kind::Skill => vec![("SKILL.md", include_str!("skill.md.in"))],
            Kind::SoulMd => vec![(&*soul_md, include_str!("single.md.in"))],
            other => return Err(DraftError::NoTemplate(other)),
        };
        let mut files: Vec<_> =
            templates.into_iter().map(|(path, text)| (path.to_owned(), self.fill(text))).collect();
        if let Some(name) = &self.profile {
            add_profile(&mut files, name, kind)?;
        }
        let report = super::validator().scan(&Package::from_files("draft", files.clone()));
        match report.errors.iter().chain(&report.warnings).next() {
            Some(finding) => Err(DraftError::Invalid(finding.clone().into())),
            None => Ok(files),
        }
    }

    fn slug(&self) -> String {
        let folder = self.folder.as_ref().filter(|_| self.kind == Some(Kind::Skill));
        let folded = fold(folder.unwrap_or(&self.name)).text;
        let words =
            folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let slug = words.collect::<Vec<_>>().join("-");
        if slug.is_empty() { "my-soul".into() } else { slug }
    }

    /// Fills in a template. `{{key}}` stands for a value, and `{{"key"}}` for the value as a JSON
    /// string, which YAML reads too.
    fn fill(&self, template: &str) -> String {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let if_embodied =
            |text: &str| if self.embodied { text.trim_end().to_owned() } else { String::new() };
        let value = |key: &str| match key {
            "name" => one_line(&self.name),
            "description" => one_line(self.description.as_deref().unwrap_or(DESCRIPTION)),
            "personality" => one_line(self.personality.as_deref().unwrap_or(PERSONALITY)),
            "author" => one_line(self.author.as_deref().unwrap_or("Your name")),
            "body" => if_embodied(include_str!("body.md.in")),
            "body-fields" => if_embodied(include_str!("body.json.in")),
            _ => self.slug(),
        };
        let pieces = template.split("{{").map(|piece| match piece.split_once("}}") {
            Some((key, rest)) if key.starts_with('"') => {
                serde_json::Value::from(value(key.trim_matches('"'))).to_string() + rest
            }
            Some((key, rest)) => value(key) + rest,
            None => piece.to_owned(),
        });
        pieces.collect()
    }
}

/// Adds a built-in profile. A skill gets the profile as a file of its own, and a persona as further
/// sections of its main file.
fn add_profile(
    files: &mut Vec<(String, String)>,
    name: &str,
    kind: Kind,
) -> Result<(), DraftError> {
    let text = profile::built_in(name).ok_or(DraftError::NoSuchProfile)?;
    let path = format!("profiles/{}.md", name.to_ascii_lowercase());
    let more = match kind {
        Kind::Skill => format!("Read `{path}`, and work in its manner.\n"),
        _ => Profile::parse(text).body(),
    };
    if let Some((_, main)) = files.iter_mut().find(|(path, _)| path.ends_with(".md")) {
        // The template's section on voice is removed, since the profile describes a voice of its
        // own.
        if let Some((before, rest)) = main.split_once("## Voice") {
            *main = format!("{before}{}", rest.find("## ").map_or("", |next| &rest[next..]));
        }
        *main = format!("{}\n\n{more}", main.trim_end());
    }
    if kind == Kind::Skill {
        files.push((path, text.to_owned()));
    }
    Ok(())
}
