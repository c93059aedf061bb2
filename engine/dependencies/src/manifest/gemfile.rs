//! Bundler's `Gemfile`. It is Ruby, of which only the lines that name a gem are read.

use super::ManifestReader;
use crate::Ecosystem::Gem;
use crate::{Source, Spec};

impl ManifestReader<'_, '_> {
    pub(super) fn gemfile(&mut self) {
        for line in self.text.lines().map(str::trim) {
            let Some(arguments) =
                line.strip_prefix("gem").filter(|rest| rest.starts_with([' ', '(']))
            else {
                continue;
            };
            self.declare(spec_of(arguments), self.span_of(line), false);
        }
    }
}

/// Reads the arguments of a call of `gem`.
fn spec_of(arguments: &str) -> Option<Spec> {
    // Each pair is the code before a string, and the string.
    let pieces: Vec<&str> = arguments.split(['"', '\'']).collect();
    let mut strings = pieces.chunks_exact(2).map(|pair| (pair[0].trim(), pair[1]));
    let (_, name) = strings.next()?;
    let mut spec = Spec::named(Gem, name)?;
    for (before, text) in strings.take_while(|(before, _)| !before.contains('#')) {
        let key = before.rsplit(',').next().unwrap_or_default().trim_matches([' ', ':', '=', '>']);
        spec = match key {
            "" if spec.version.is_none() && spec.range.is_none() => spec.with_version(text),
            "git" => spec.with_source(Source::Git(text.to_owned())),
            "github" => spec.with_source(Source::Git(format!("https://github.com/{text}"))),
            "path" => spec.with_source(Source::Path(text.to_owned())),
            "source" => spec.with_source(Source::OtherRegistry(text.to_owned())),
            _ => spec,
        };
    }
    Some(spec)
}
