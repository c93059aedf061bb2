//! Keeps track of what a scan could not check, for the report's `incomplete`.

use soulsieve_base::Incomplete;
use soulsieve_matcher::RuleId;
use soulsieve_package::{Excluded, FileId};
use soulsieve_rules::hit::file_of;

use super::Scan;

/// Something that was not checked. It is put into words last, when the package's secrets are known.
#[derive(PartialEq)]
pub(super) struct Gap {
    rule: Option<RuleId>,
    file: Option<FileId>,
    why: String,
    /// Hosts that `why` may name unmasked.
    spared: Vec<String>,
}

impl Scan<'_> {
    /// Notes that a rule, a file, or a rule in one file could not be checked.
    pub(super) fn give_up(&mut self, rule: Option<RuleId>, file: Option<FileId>, why: &str) {
        self.add_gap(Gap { rule, file, why: why.to_owned(), spared: Vec::new() });
    }

    /// `servers` stay unmasked, because they are the user's own and no personal data of the
    /// package.
    pub(super) fn give_up_on_audit(&mut self, file: Option<FileId>, why: &str, servers: &[String]) {
        let mut spared = servers.to_vec();
        spared.sort();
        self.add_gap(Gap { rule: None, file, why: format!("not audited: {why}"), spared });
    }

    fn add_gap(&mut self, gap: Gap) {
        if self.gaps.last() != Some(&gap) {
            self.gaps.push(gap);
        }
    }

    /// Adds what the analysis, the inventory, the parsers and the quota on hits have left out.
    pub(super) fn collect_gaps(&mut self) {
        let context = self.context.clone();
        for gap in &context.analysis.gaps {
            self.give_up(None, Some(file_of(gap.file)), &gap.limit.to_string());
        }
        for (file, why) in &context.inventory.gaps {
            self.give_up(None, Some(*file), why);
        }
        for (file, why) in context.subject.refusals() {
            self.give_up(None, Some(file), &why.to_string());
        }
        for (rule, file) in std::mem::take(&mut self.quota.exceeded) {
            self.give_up(Some(rule), file, "it has too many hits, and the rest were dropped");
        }
    }

    /// Lists all that was not checked. A file that the operator has accepted goes to `excluded`
    /// instead, whose paths are masked here too.
    pub(super) fn write_gaps(&self, excluded: &mut Vec<Excluded>) -> Vec<Incomplete> {
        let package = &self.context.subject.package;
        let of_loading = package.unread.iter().map(|part| self.masks().incomplete(part));
        let mut parts: Vec<_> =
            self.gaps.iter().map(|gap| self.write_gap(gap)).chain(of_loading).collect();
        for accepted in &package.accepted {
            let count_before = parts.len();
            let file = Some(self.masks().path(&accepted.file));
            // A rule that was dropped from the whole package has missed the other files too.
            parts.retain(|part| part.file != file || part.rule.is_some());
            if parts.len() < count_before {
                excluded.push(accepted.clone());
            }
        }
        for exclusion in excluded {
            exclusion.file = self.masks().path(&exclusion.file);
        }
        parts
    }

    fn write_gap(&self, gap: &Gap) -> Incomplete {
        let spared = if gap.spared.is_empty() { &self.contacted } else { &gap.spared };
        let why = self.masks().quoter(&gap.why, Vec::new()).sparing(spared).one_line();
        let file = gap.file.map(|file| self.safe_path(file));
        let rule = gap.rule.map(|rule| self.rules[rule].definition.id.clone());
        let mut part = match &rule {
            Some(id) => Incomplete::new(file, format!("rule {id} could not finish: {why}")),
            None => Incomplete::new(file, why),
        };
        part.rule = rule;
        part
    }
}
