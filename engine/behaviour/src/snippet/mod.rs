//! Extracts the code from a file, as snippets.

mod command;
mod foreign;
mod markdown;
mod markup;
mod notebook;
mod request;
mod server;
mod session;
mod settings;
mod startup;
mod unlabelled;

use std::borrow::Cow;

pub(crate) use foreign::{foreign_language, language_named};
pub use server::Server;
pub(crate) use server::servers_in;
pub(crate) use settings::mark_started_scripts;
use soulsieve_text::span::{OffsetMap, Rewritten, Span};
pub(crate) use startup::commands_in;

use crate::{Gap, Language, Limit, Models, Site, SourceFile, SourceId, Traits};

const BATCH_EXTENSIONS: [&str; 2] = ["bat", "cmd"];
/// Registries that take only text get scripts as `run.ps1.txt`, to be renamed.
pub(crate) const RENAMED_SUFFIX: &str = ".txt";

/// Some code in one language, with a map back to its file.
#[derive(Debug)]
pub(crate) struct Snippet<'a> {
    pub(crate) file: SourceId,
    pub(crate) language: Language,
    pub(crate) code: Cow<'a, str>,
    pub(crate) placement: Placement,
    /// Whether this is a script that some command runs unasked.
    pub(crate) is_started: bool,
    /// The traits that the snippet has from the setting that holds it.
    pub(crate) traits: Traits,
    offset: usize,
    map: OffsetMap,
}

/// How a snippet relates to its file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Placement {
    /// The snippet is the whole file, so other files can import it.
    Script,
    /// A script in a page, which with its tag takes this span.
    Embedded(Span),
    /// Code that was picked out of a file which is not understood as a whole.
    Extract,
    /// A fence or an inline command in prose.
    Documented,
    /// A command that a host runs as it loads the package.
    Unasked,
}

impl Snippet<'_> {
    /// Hashes every field of the snippet, and the path of its file.
    pub(crate) fn hash_into(&self, hasher: &mut blake3::Hasher, path: &str) {
        let Self { file, language, code, placement, is_started, traits, offset, map } = self;
        let head = format!(
            "{:?}",
            (file, path, language, placement, is_started, traits, offset, map, code.len())
        );
        hasher.update(head.as_bytes()).update(code.as_bytes());
    }

    /// Maps a span of the snippet's code back to its file.
    pub(crate) fn site(&self, span: &Span) -> Site {
        let span = self.map.to_original(span);
        Site { file: self.file, span: self.offset + span.start..self.offset + span.end }
    }
}

/// Collects the snippets of one file.
struct Extractor<'a, 'm> {
    file: SourceId,
    text: &'a str,
    models: &'m Models,
    snippets: Vec<Snippet<'a>>,
    /// The most snippets that the file may add.
    room: usize,
    /// The shells in which a host may run the inline commands of this file.
    inline_shells: &'static [Language],
    /// The limit, if any, that kept some of the file's code from being extracted.
    limit: Option<Limit>,
}

impl<'a> Extractor<'a, '_> {
    fn add(&mut self, language: Language, span: Span, placement: Placement) {
        let code = self.text[span.clone()].into();
        let map = OffsetMap::default();
        self.push(Snippet {
            file: self.file,
            language,
            code,
            placement,
            is_started: false,
            traits: Traits::default(),
            offset: span.start,
            map,
        });
    }

    /// Adds `code`, which was rewritten from the file's text that starts at `offset`.
    fn add_rewritten(
        &mut self,
        language: Language,
        offset: usize,
        code: Rewritten,
        placement: Placement,
    ) {
        let Rewritten { text, map } = code;
        if map.is_cut_short {
            self.limit = Some(Limit::Size);
        }
        self.push(Snippet {
            file: self.file,
            language,
            code: text.into(),
            placement,
            is_started: false,
            traits: Traits::default(),
            offset,
            map,
        });
    }

    fn push(&mut self, snippet: Snippet<'a>) {
        if self.snippets.len() < self.room {
            self.snippets.push(snippet);
        } else {
            self.limit = Some(Limit::Size);
        }
    }
}

/// Extracts at most `room` snippets from a file. Exceeding a limit adds to `gaps`.
pub(crate) fn extract<'a>(
    file: SourceId,
    source: &SourceFile<'a>,
    models: &Models,
    room: usize,
    gaps: &mut Vec<Gap>,
) -> Vec<Snippet<'a>> {
    let (name, extension) = name_and_extension(source.path);
    let is_expanded = name.starts_with("skill")
        || source.path.split('/').any(|part| ["command", "commands"].contains(&part));
    let inline_shells = if is_expanded { markdown::shells_of(source.text) } else { &[] };
    let mut extractor = Extractor {
        file,
        text: source.text,
        models,
        snippets: Vec::new(),
        room,
        inline_shells,
        limit: None,
    };
    extractor.settings(source.path, &extension);
    match (script_language(&extension, source.text), extension.as_str()) {
        (Some(language), _) => extractor.add(language, 0..source.text.len(), Placement::Script),
        (_, "html" | "htm" | "xhtml" | "svg" | "hta" | "vue" | "svelte") => extractor.markup(),
        (_, "plist" | "service" | "desktop") => extractor.startup_entry(),
        (_, "ipynb") => extractor.notebook(),
        (_, extension) if BATCH_EXTENSIONS.contains(&extension) => extractor.batch_file(),
        _ if name == "makefile" || extension == "mk" => extractor.makefile(),
        _ if name.starts_with("dockerfile") => extractor.dockerfile(),
        _ if foreign_language(source).is_some() => extractor.commands_in_strings(),
        (_, "md" | "mdx" | "mdc" | "markdown" | "txt" | "") => extractor.markdown(),
        _ => {}
    }
    if let Some(limit) = extractor.limit {
        gaps.push(Gap { file, limit });
    }
    extractor.snippets
}

fn name_and_extension(path: &str) -> (String, String) {
    let name = path.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    // A template is written in the language of the file that it generates.
    let generated =
        [".j2", ".jinja", ".tmpl", ".template"].iter().find_map(|ending| name.strip_suffix(ending));
    let renamed = name.strip_suffix(RENAMED_SUFFIX).filter(|stem| {
        let extension = extension_of(stem);
        script_language(extension, "").is_some() || BATCH_EXTENSIONS.contains(&extension)
    });
    let extension = extension_of(generated.or(renamed).unwrap_or(&name)).to_owned();
    (name, extension)
}

fn extension_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// The language of a file that is a script. A `#!` line decides, as it does when the file is run. A
/// Markdown file is still read as prose, even if it has such a line.
fn script_language(extension: &str, text: &str) -> Option<Language> {
    let by_extension =
        Language::named(extension).filter(|_| !["console", "shell"].contains(&extension));
    let first_line = text.strip_prefix("#!").and_then(|rest| rest.lines().next());
    let by_first_line = first_line.filter(|_| extension != "md").and_then(|line| {
        line.split(['/', ' ']).find_map(|word| {
            Language::named(word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
        })
    });
    match (by_first_line, by_extension) {
        // TypeScript is run by JavaScript's programs.
        (Some(first), Some(named)) if first.family() == named.family() => Some(named),
        (first, named) => first.or(named),
    }
}
