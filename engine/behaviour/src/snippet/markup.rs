//! Scripts and event handlers in HTML and SVG.

use std::sync::LazyLock;

use regex_automata::meta::Regex;
use soulsieve_text::span::{Rewriter, Span};

use super::{Finder, Standing};
use crate::Language;

const SCRIPT: usize = 0;

/// In each, group 1 is the code.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"(?is-u)<(?:\w+:)?script\b(?u:[^>])*>(?:\s*<!\[CDATA\[)?((?u:.)*?)(?:\]\]>\s*)?(?:</(?:\w+:)?script|\z)",
        r#"(?i-u)[\s/](?:on[a-z]+\s*=\s*"|href\s*=\s*"javascript:)((?u:[^"])*)""#,
        r"(?i-u)[\s/](?:on[a-z]+\s*=\s*'|href\s*=\s*'javascript:)((?u:[^'])*)'",
    ];
    Regex::new_many(&patterns).expect("the patterns are valid")
});

impl Finder<'_, '_> {
    pub(super) fn markup(&mut self) {
        for found in CODE.captures_iter(self.text) {
            let (Some(whole), Some(code)) = (found.get_match(), found.get_group(1)) else {
                continue;
            };
            let standing = Standing::Embedded(whole.range());
            let tag = self.text[whole.start()..code.start].to_ascii_lowercase();
            if whole.pattern().as_usize() != SCRIPT {
                self.without_entities(code.range(), standing);
            } else if ["json", "template", "importmap"]
                .iter()
                .any(|data| type_of(&tag).contains(data))
            {
                self.add(Language::JavaScript, code.start..code.start, standing);
            } else if self.text[code.range()].contains("&amp;&amp;")
                || self.text[code.range()].contains(" &lt; ")
            {
                // In SVG, a script's own `&` and `<` are written as entities.
                self.without_entities(code.range(), standing);
            } else {
                self.add(Language::JavaScript, code.range(), standing);
            }
        }
    }

    fn without_entities(&mut self, span: Span, standing: Standing) {
        let code = &self.text[span.clone()];
        let mut rewriter = Rewriter::new(code);
        if code.contains('&') {
            rewriter.replace(0..code.len(), &html_escape::decode_html_entities(code));
        }
        self.add_rewritten(Language::JavaScript, span.start, rewriter.finish(), standing);
    }
}

fn type_of(tag: &str) -> &str {
    tag.split_once(" type=").and_then(|(_, rest)| rest.split([' ', '>']).next()).unwrap_or_default()
}
