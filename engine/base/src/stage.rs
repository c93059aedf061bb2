//! The stages of SoulScan, which a rule's id names by its prefix.

/// The part of a scan that a rule belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The fields of a manifest or of frontmatter.
    Manifest,
    /// Which files there are, and their sizes.
    Structure,
    Security,
    /// Personal data and credentials. In a memory file it counts toward the memory score.
    Memory,
    Quality,
    Consistency,
    /// An id of a pack author's own choosing.
    Custom,
}

const PREFIXES: [(&str, Stage); 8] = [
    ("SCHEMA", Stage::Manifest),
    ("SOULMD", Stage::Manifest),
    ("SKILL", Stage::Manifest),
    ("STRUCT", Stage::Structure),
    ("SEC", Stage::Security),
    ("MEM", Stage::Memory),
    ("QUALITY", Stage::Quality),
    ("CONSIST", Stage::Consistency),
];

impl Stage {
    /// The stage of a rule's id, or of a finding's code.
    pub fn of(id: &str) -> Self {
        let known = PREFIXES.iter().find(|(prefix, _)| id.starts_with(prefix));
        known.map_or(Self::Custom, |&(_, stage)| stage)
    }

    /// Whether the stage's findings are about harm, as opposed to form or quality.
    pub fn is_about_security(self) -> bool {
        matches!(self, Self::Security | Self::Memory)
    }

    /// Whether the `validate` command runs the stage.
    pub fn is_about_format(self) -> bool {
        matches!(self, Self::Manifest | Self::Structure)
    }
}
