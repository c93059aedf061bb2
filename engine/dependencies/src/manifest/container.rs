//! The images that a container is built from or started with.

use rustc_hash::FxHashSet;
use soulsieve_text::format::{Document, Field};

use super::ManifestReader;
use crate::Spec;

impl ManifestReader<'_, '_> {
    pub(super) fn dockerfile(&mut self) {
        let mut stages = FxHashSet::from_iter(["scratch"]);
        for line in self.text.lines().map(str::trim) {
            let mut words = line.split_whitespace().filter(|word| !word.starts_with("--"));
            let is_a_stage = words.next().is_some_and(|verb| verb.eq_ignore_ascii_case("from"));
            // `COPY --from` takes an image too, or a stage by its name or number.
            let copied_from = || {
                let source = line.split_whitespace().nth(1)?.strip_prefix("--from=")?;
                source.contains(['/', ':']).then_some(source)
            };
            let image = if is_a_stage { words.next() } else { copied_from() };
            if let Some(image) = image
                && !stages.contains(image)
                && let Some(spec) = Spec::of_image(image)
            {
                self.declare(Some(spec), self.span_of(line), false);
            }
            // The name of a stage follows `AS`.
            if is_a_stage && let Some(name) = words.nth(1) {
                stages.insert(name);
            }
        }
    }

    /// Reads a Compose file. Such a file is often a template, so an image that is not understood is
    /// no fault.
    pub(super) fn compose(&mut self) {
        let root = Field::root(&Document::of_file("yaml", self.text));
        for image in root.settings("services.*.image") {
            let name = image.text().split(":$").next().unwrap_or_default();
            if let Some(spec) = Spec::of_image(name) {
                self.declare(Some(spec), image.span.clone(), false);
            }
        }
    }
}
