//! Takes a package's inventory from its manifests, its code and its documents.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use soulsieve_base::is_in_a_dependency;
use soulsieve_behaviour::{Analysis, FactId, FactKind, Site, Trait};
use soulsieve_package::{FileId, Role, Subject};
use soulsieve_text::span::{Span, merge};

use crate::collector::Collector;
use crate::{Installer, Inventory, Place, Server, hints, manifest};

impl Inventory {
    /// Takes the inventory of a package. `analysis` holds the facts of its code.
    pub fn of(subject: &Subject, analysis: &Analysis, installers: &[Arc<Installer>]) -> Self {
        let mut collector = Collector::new(installers);
        for file in subject.package.files.indices() {
            manifest::read(&mut collector, subject, file);
        }
        collector.read_facts(analysis);
        collector.read_servers(analysis);
        collector.read_hints(subject, analysis);
        manifest::read_requirement_files(&mut collector, subject);
        let mut inventory = collector.finish();
        inventory.reconcile(subject);
        inventory
    }
}

impl Collector<'_> {
    /// Reads the commands that the code runs, and the settings that it writes.
    fn read_facts(&mut self, analysis: &Analysis) {
        for (id, fact) in analysis.facts.iter_enumerated() {
            let place = place_of(&fact.site, Some(id), fact.traits.has(Trait::Documented));
            if self.read_already.contains(&(place.file, place.span.start)) {
                continue;
            }
            match fact.kind {
                FactKind::Runs => self.command(&fact.words(), &place),
                FactKind::Writes => manifest::read_written(self, &fact.value, &fact.parts, &place),
                _ => {}
            }
        }
    }

    fn read_servers(&mut self, analysis: &Analysis) {
        for server in &analysis.servers {
            let place = place_of(&server.site, None, server.is_documented);
            let target: Vec<&str> = server.target.iter().map(String::as_str).collect();
            // The command of a server in real settings was followed as code, and is among the
            // facts.
            if server.is_documented {
                self.command(&target, &place);
            }
            self.server(Server::new(&server.name, &target, place));
        }
    }

    /// Reads the commands that scripts and documents ask for, unless they were parsed as code.
    fn read_hints(&mut self, subject: &Subject, analysis: &Analysis) {
        let mut parsed_by_file: FxHashMap<u32, Vec<Span>> = FxHashMap::default();
        for fact in analysis.facts.iter().filter(|fact| fact.kind == FactKind::Runs) {
            parsed_by_file.entry(fact.site.file.raw()).or_default().push(fact.site.span.clone());
        }
        for (id, file) in subject.package.files.iter_enumerated() {
            let may_hold_hints = file.role == Role::Script || file.is("md");
            if !may_hold_hints || is_in_a_dependency(&file.path) {
                continue;
            }
            let parsed = merge(parsed_by_file.remove(&id.raw()).unwrap_or_default());
            for span in hints::commands_in(file.raw()) {
                let next = parsed.get(parsed.partition_point(|code| code.end <= span.start));
                if next.is_none_or(|code| code.start >= span.end) {
                    let words: Vec<&str> = file.raw()[span.clone()].split_whitespace().collect();
                    let place = Place { file: id, span, fact: None, is_documented: true };
                    self.command(&words, &place);
                }
            }
        }
    }
}

fn place_of(site: &Site, fact: Option<FactId>, is_documented: bool) -> Place {
    Place { file: FileId::from_raw(site.file.raw()), span: site.span.clone(), fact, is_documented }
}
