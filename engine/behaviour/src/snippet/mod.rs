//! Finds the code in a file.

mod command;
mod foreign;
mod markdown;
mod markup;
mod notebook;
mod request;
mod server;
mod settings;

use std::borrow::Cow;

pub(crate) use foreign::{foreign_language, language_named};
pub use server::Server;
pub(crate) use server::servers_in;
pub(crate) use settings::mark_their_scripts;
use soulsieve_text::span::{OffsetMap, Rewritten, Span};

use crate::{Gap, Language, Limit, Models, Site, SourceFile, SourceId, Traits};

/// Some code in one language, and the way back to its file.
#[derive(Debug)]
pub(crate) struct Snippet<'a> {
    pub(crate) file: SourceId,
    pub(crate) language: Language,
    pub(crate) code: Cow<'a, str>,
    pub(crate) placement: Placement,
    /// It is a script that a command runs unasked.
    pub(crate) is_started: bool,
    /// What its setting says of it.
    pub(crate) traits: Traits,
    offset: usize,
    map: OffsetMap,
}

/// What a snippet is to its file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Placement {
    /// All of it, so that other files can import it.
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
    /// Hashes all that it is.
    pub(crate) fn add_to(&self, hasher: &mut blake3::Hasher, path: &str) {
        let Self { file, language, code, placement, is_started, traits, offset, map } = self;
        let head = format!(
            "{:?}",
            (file, path, language, placement, is_started, traits, offset, map, code.len())
        );
        hasher.update(head.as_bytes()).update(code.as_bytes());
    }

    pub(crate) fn site(&self, span: &Span) -> Site {
        let span = self.map.to_original(span);
        Site { file: self.file, span: self.offset + span.start..self.offset + span.end }
    }
}

/// Collects the snippets of one file.
struct Finder<'a, 'm> {
    file: SourceId,
    text: &'a str,
    models: &'m Models,
    found: Vec<Snippet<'a>>,
    /// How many snippets it may find.
    room: usize,
    /// The shells in which a host may run the inline commands of this file.
    inline_shells: &'static [Language],
    /// What kept some of its code from being found.
    limit: Option<Limit>,
}

impl<'a> Finder<'a, '_> {
    fn add(&mut self, language: Language, span: Span, placement: Placement) {
        let code = self.text[span.clone()].into();
        let map = OffsetMap::default();
        self.keep(Snippet {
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

    /// `code` was made from the file's text from `offset` on.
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
        self.keep(Snippet {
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

    fn keep(&mut self, snippet: Snippet<'a>) {
        if self.found.len() < self.room {
            self.found.push(snippet);
        } else {
            self.limit = Some(Limit::Size);
        }
    }

    /// Whether a line opens with a program that the models know.
    fn opens_with_command(&self, line: &str) -> bool {
        let mut words = line.trim_start_matches(['$', ' ', '\t', '(']).split_ascii_whitespace();
        let program = crate::syntax::program_name(words.next().unwrap_or_default());
        words.next().is_some() && !self.models.of_command(&program).is_empty()
    }
}

pub(crate) fn all_in<'a>(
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
    let mut finder = Finder {
        file,
        text: source.text,
        models,
        found: Vec::new(),
        room,
        inline_shells,
        limit: None,
    };
    finder.settings(source.path, &extension);
    match (script_language(&extension, source.text), extension.as_str()) {
        (Some(language), _) => finder.add(language, 0..source.text.len(), Placement::Script),
        (_, "html" | "htm" | "xhtml" | "svg" | "hta" | "vue" | "svelte") => finder.markup(),
        (_, "plist" | "service" | "desktop") => finder.startup_entry(),
        (_, "ipynb") => finder.notebook(),
        (_, "bat" | "cmd") => finder.batch_file(),
        _ if name == "makefile" || extension == "mk" => finder.makefile(),
        _ if name.starts_with("dockerfile") => finder.dockerfile(),
        _ if foreign_language(source).is_some() => finder.commands_in_strings(),
        (_, "md" | "mdx" | "mdc" | "markdown" | "txt" | "") => finder.markdown(),
        _ => {}
    }
    gaps.extend(finder.limit.map(|limit| Gap { file, limit }));
    finder.found
}

fn name_and_extension(path: &str) -> (String, String) {
    let name = path.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    // A template is written in the language of what it makes.
    let made =
        [".j2", ".jinja", ".tmpl", ".template"].iter().find_map(|ending| name.strip_suffix(ending));
    let extension =
        made.unwrap_or(&name).rsplit_once('.').map_or("", |(_, extension)| extension).to_owned();
    (name, extension)
}

/// A `#!` line decides, as it does when the file is run. Prose is not let off by having one.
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
