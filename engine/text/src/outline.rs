//! The Markdown structure around a place in a text.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::span::Span;

/// Only this much of a text is outlined, since the parser's tree can take fifty times its text.
/// Further on, every place has the default setting, which excuses nothing.
const LONGEST_OUTLINED: usize = 1 << 20;

/// The Markdown context of a block. Spans point into the raw text.
#[derive(Debug, Clone, Default)]
pub struct Setting {
    /// The nearest heading above.
    pub heading: Option<Span>,
    /// The heading that `heading` stands under, unless that is the title.
    pub outer_heading: Option<Span>,
    /// What leads in to a list item, table row, quotation or fence: the paragraph before it, the
    /// enclosing item or the table's head.
    pub intro: Option<Span>,
    /// The language of the enclosing code block, empty if it names none.
    pub fence: Option<Box<str>>,
    /// Whether this is in a list or a table.
    pub listed: bool,
    pub is_in_a_table: bool,
    pub is_in_a_block_quote: bool,
}

/// The settings of a whole text. Each setting holds from its offset until the next.
#[derive(Debug)]
pub struct Outline(Vec<(usize, Setting)>);

impl Outline {
    pub(super) fn parse(text: &str) -> Self {
        let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        let text = &text[..text.floor_char_boundary(LONGEST_OUTLINED)];
        let mut settings = vec![(0, Setting::default())];
        let mut enclosing = Vec::new();
        let mut headings: Vec<(HeadingLevel, Span)> = Vec::new();
        let mut current = Setting::default();
        let mut last_prose: Option<Span> = None;
        for (event, span) in Parser::new_ext(text, options).into_offset_iter() {
            let from = match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    headings.retain(|(outer, _)| *outer < level && *outer != HeadingLevel::H1);
                    current.outer_heading = headings.last().map(|(_, outer)| outer.clone());
                    headings.push((level, span.clone()));
                    current.heading = Some(span.clone());
                    span.end
                }
                Event::End(TagEnd::Heading(_)) | Event::Start(Tag::Item | Tag::Paragraph) => {
                    last_prose = None;
                    continue;
                }
                Event::Text(_) | Event::Code(_) => {
                    last_prose = Some(last_prose.map_or(span.start, |prose| prose.start)..span.end);
                    continue;
                }
                Event::Start(
                    tag @ (Tag::List(_) | Tag::Table(_) | Tag::BlockQuote(_) | Tag::CodeBlock(_)),
                ) => {
                    enclosing.push(current.clone());
                    current.intro = last_prose.take().or(current.intro);
                    match tag {
                        Tag::CodeBlock(kind) => current.fence = Some(language(&kind).into()),
                        Tag::BlockQuote(_) => current.is_in_a_block_quote = true,
                        Tag::Table(_) => {
                            current.listed = true;
                            current.is_in_a_table = true;
                        }
                        _ => current.listed = true,
                    }
                    span.start
                }
                Event::End(TagEnd::TableHead) => {
                    current.intro = Some(span.clone());
                    span.end
                }
                Event::End(
                    TagEnd::List(_) | TagEnd::Table | TagEnd::BlockQuote(_) | TagEnd::CodeBlock,
                ) => {
                    let outer = enclosing.pop().unwrap_or_default();
                    current = Setting {
                        heading: current.heading,
                        outer_heading: current.outer_heading,
                        ..outer
                    };
                    last_prose = None;
                    span.end
                }
                _ => continue,
            };
            settings.push((from, current.clone()));
        }
        settings.push((text.len(), Setting::default()));
        settings.sort_by_key(|(from, _)| *from);
        Self(settings)
    }

    pub fn at(&self, offset: usize) -> &Setting {
        &self.0[self.0.partition_point(|(from, _)| *from <= offset) - 1].1
    }
}

fn language<'a>(kind: &'a CodeBlockKind<'_>) -> &'a str {
    let CodeBlockKind::Fenced(info) = kind else { return "" };
    let name = info.split([' ', ',']).next().unwrap_or_default();
    &name[..name.floor_char_boundary(32)]
}
