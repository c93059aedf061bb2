//! Behavioural profiles: Markdown files of six sections, and the four that are built in.

/// The name and the text of each built-in profile.
pub const BUILT_IN: [(&str, &str); 4] = [
    ("balanced", include_str!("balanced.md")),
    ("creative", include_str!("creative.md")),
    ("strict", include_str!("strict.md")),
    ("talkative", include_str!("talkative.md")),
];

/// The text of the built-in profile of this name, in any case.
pub fn built_in(name: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, text)| *text)
}

/// One of the six sections of a profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Identity,
    Heuristics,
    Communication,
    Quality,
    Tools,
    AntiPatterns,
}

impl Section {
    const ALL: [Self; 6] = [
        Self::Identity,
        Self::Heuristics,
        Self::Communication,
        Self::Quality,
        Self::Tools,
        Self::AntiPatterns,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Identity => "Identity",
            Self::Heuristics => "Decision Heuristics",
            Self::Communication => "Communication Style",
            Self::Quality => "Quality Bar",
            Self::Tools => "Tool Preferences",
            Self::AntiPatterns => "Anti-Patterns",
        }
    }

    fn is_opened_by(self, line: &str) -> bool {
        let letters =
            |text: &str| text.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
        line.starts_with(['#', '*'])
            && !line.starts_with("* ")
            && letters(line).starts_with(&letters(self.title()))
    }
}

/// A profile that is being edited. Lines that are not touched stay as they are.
#[derive(Debug, Clone)]
pub struct Profile {
    /// The frontmatter with its two `---` lines, or an empty string.
    frontmatter: String,
    lines: Vec<String>,
}

impl Profile {
    pub fn parse(text: &str) -> Self {
        let end_of_line =
            |from: usize| text[from..].find('\n').map_or(text.len(), |length| from + length + 1);
        let fields = soulsieve_text::format::frontmatter(text);
        let end =
            fields.and_then(|yaml| Some(end_of_line(yaml.end + text[yaml.end..].find("---")?)));
        let (frontmatter, rest) = text.split_at(end.unwrap_or(0));
        Self {
            frontmatter: frontmatter.replace("\r\n", "\n"),
            lines: rest.trim().lines().map(str::to_owned).collect(),
        }
    }

    /// The profile's text without its frontmatter and title.
    pub fn body(&self) -> String {
        let is_title =
            |line: &String| line.starts_with("# ") && !Section::Identity.is_opened_by(line);
        let body = &self.lines[usize::from(self.lines.first().is_some_and(is_title))..];
        format!("{}\n", body.join("\n").trim())
    }

    /// A copy whose title has this name, and to which every missing section is added.
    pub fn named(&self, name: &str) -> Self {
        let mut named =
            Self::parse(&format!("{}# Soul: {name}\n\n{}", self.frontmatter, self.body()));
        for section in Section::ALL {
            if !named.lines.iter().any(|line| section.is_opened_by(line)) {
                named.lines.extend([String::new(), format!("## {}", section.title())]);
            }
        }
        named
    }

    pub fn has_item(&self, text: &str) -> bool {
        self.lines.iter().any(|line| is_item(line, text))
    }

    pub fn remove_item(&mut self, text: &str) {
        self.lines.retain(|line| !is_item(line, text));
    }

    /// Adds an item at the end of the section's own text, before any further heading.
    pub fn add_item(&mut self, section: Section, text: &str) {
        let start = self.lines.iter().position(|line| section.is_opened_by(line));
        let start = start.map_or(self.lines.len(), |heading| heading + 1);
        let mut is_in_fence = false;
        let mut end = start;
        for (index, line) in self.lines.iter().enumerate().skip(start) {
            is_in_fence ^= line.starts_with("```");
            let is_heading =
                line.starts_with('#') || Section::ALL.iter().any(|other| other.is_opened_by(line));
            if is_heading && !is_in_fence {
                break;
            }
            if !line.trim().is_empty() {
                end = index + 1;
            }
        }
        let follows_an_item = self.lines[..end].last().is_some_and(|line| line.starts_with("- "));
        self.lines.insert(end, format!("- {text}"));
        if !follows_an_item {
            self.lines.insert(end, String::new());
        }
    }

    pub fn text(&self) -> String {
        format!("{}{}\n", self.frontmatter, self.lines.join("\n"))
    }
}

fn is_item(line: &str, text: &str) -> bool {
    line.trim().trim_start_matches(['-', '*', ' ']) == text
}
