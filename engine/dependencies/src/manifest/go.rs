//! `go.mod`.

use super::ManifestReader;
use crate::Ecosystem::Golang;
use crate::{Declared, Dependency, Source, Spec};

impl ManifestReader<'_, '_> {
    pub(super) fn go_mod(&mut self) {
        let mut block = None;
        let mut required = Vec::new();
        let mut replaced = rustc_hash::FxHashMap::default();
        for line in self.text.lines() {
            let (code, comment) = line.split_once("//").unwrap_or((line, ""));
            let own_words = code.split_whitespace().map(|word| word.trim_matches('"'));
            // Inside a block such as `require (`, each line is read as if it began with the block's
            // verb.
            let words: Vec<&str> = block.into_iter().chain(own_words).collect();
            match words[..] {
                [verb, "("] => block = Some(verb),
                [_, ")"] => block = None,
                ["require", path, version] => {
                    required.push((path, version, code.trim(), comment.trim() == "indirect"))
                }
                ["replace", path, "=>", new] | ["replace", path, _, "=>", new] => {
                    replaced.insert(path, (new, ""));
                }
                ["replace", path, "=>", new, version]
                | ["replace", path, _, "=>", new, version] => {
                    replaced.insert(path, (new, version));
                }
                ["require", _, ..] => self.declare(None, self.span_of(code.trim()), false),
                _ => {}
            }
        }
        for (path, version, line, is_indirect) in required {
            let spec = match replaced.get(path) {
                None => Spec::named(Golang, path).map(|spec| spec.with_version(version)),
                Some((folder, "")) => Spec::named(Golang, path)
                    .map(|spec| spec.with_source(Source::Path(folder.to_string()))),
                Some((new, version)) => Spec::named(Golang, new).map(|spec| Spec {
                    alias: (*new != path).then(|| path.to_owned()),
                    ..spec.with_version(version)
                }),
            };
            if let Some(spec) = spec {
                let place = self.place(self.span_of(line));
                let dependency = Dependency::new(spec, place, Declared::Manifest);
                self.collector.add(Dependency { is_indirect, ..dependency });
            }
        }
    }
}
