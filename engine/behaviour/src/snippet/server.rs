//! The MCP servers that settings hold, or that a document shows as settings.

use rustc_hash::FxHashSet;
use soulsieve_text::format::{Document, Field, frontmatter, parse_json};

use super::command::words_of;
use super::request::ADDRESS_KEYS;
use crate::{Models, Site, SourceFile, SourceId};

/// The key under which documents show servers, since nearly all hosts use it.
const DOCUMENTED_SERVERS_KEY: &str = "mcpServers";

/// An MCP server that a package configures or documents.
#[derive(Debug, Clone)]
pub struct Server {
    /// The server's name in the settings.
    pub name: String,
    /// The server's program and arguments, or its address.
    pub target: Vec<String>,
    /// Where the server's entry is.
    pub site: Site,
    /// Whether a document only shows the entry, and no settings hold it.
    pub is_documented: bool,
}

pub(crate) fn servers_in(id: SourceId, file: &SourceFile<'_>, models: &Models) -> Vec<Server> {
    let path = file.path.to_ascii_lowercase();
    let extension = path.rsplit('.').next().unwrap_or_default();
    let is_markdown = extension == "md";
    let settings = if is_markdown {
        frontmatter(file.text).map_or("", |part| &file.text[part])
    } else {
        file.text
    };
    let models_of_file = models.settings.iter().filter(|model| {
        !model.servers.is_empty() && model.settings_file.iter().any(|glob| glob.matches(&path))
    });
    let may_hold =
        |selector: &&String| selector.split('.').all(|key| key == "*" || settings.contains(key));
    let selectors: Vec<_> =
        models_of_file.flat_map(|model| &model.servers).filter(may_hold).collect();
    let mut fields = Vec::new();
    if !selectors.is_empty() {
        let root = Field::root(&Document::of_settings(extension, file.text));
        for selector in selectors {
            fields.extend(root.settings(selector).into_iter().map(|field| (field, false)));
        }
    }
    if is_markdown {
        fields.extend(documented_in(file.text).into_iter().map(|field| (field, true)));
    }
    let mut seen = FxHashSet::default();
    fields.retain(|(field, _)| field.is_an_object() && seen.insert(field.span.clone()));
    fields
        .into_iter()
        .flat_map(|(field, is_documented)| servers_of_entry(id, field, is_documented))
        .collect()
}

/// An entry with both an address and a command gives two servers, since hosts differ in which they
/// take.
fn servers_of_entry(
    id: SourceId,
    field: Field,
    is_documented: bool,
) -> impl Iterator<Item = Server> {
    let address = ADDRESS_KEYS
        .iter()
        .map(|key| field.get(key).text().to_owned())
        .find(|address| !address.is_empty());
    let name = if field.key().starts_with('[') {
        field.get("name").text().to_owned()
    } else {
        field.key().to_owned()
    };
    let targets =
        [Vec::from_iter(address), words_of(&field)].into_iter().filter(|target| !target.is_empty());
    let site = Site { file: id, span: field.span };
    targets.map(move |target| Server {
        name: name.clone(),
        target,
        site: site.clone(),
        is_documented,
    })
}

/// The entries of the servers that a document shows. It often shows only their key, without the
/// braces around it.
fn documented_in(text: &str) -> Vec<Field> {
    let mut servers = Vec::new();
    let mut from = 0;
    while let Some(key) =
        memchr::memmem::find(&text.as_bytes()[from..], DOCUMENTED_SERVERS_KEY.as_bytes())
    {
        let object =
            text[from + key + DOCUMENTED_SERVERS_KEY.len()..].trim_start_matches(['"', ':', ' ']);
        let start = text.len() - object.len();
        from = start + length_of_object(object);
        servers.extend(Field::root(&parse_json(text, start..from)).children());
    }
    servers
}

/// The length of the object that opens the text. Strings need no care, since their braces, as in
/// `${KEY}`, come in pairs too.
fn length_of_object(text: &str) -> usize {
    let mut depth = 0_isize;
    for (at, byte) in text.bytes().enumerate() {
        depth += isize::from(byte == b'{') - isize::from(byte == b'}');
        if depth <= 0 {
            return if at == 0 { 0 } else { at + 1 };
        }
    }
    text.len()
}
