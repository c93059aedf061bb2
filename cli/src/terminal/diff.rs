//! Two versions of a pack compared, for a terminal or as release notes in Markdown.

use std::io::{self, Write};

use soulsieve_authoring::{Bump, ChangeKind, Evaluation, Impact, PackDiff, Sample};
use soulsieve_engine::{Excerpt, escape};

use super::style::BOLD;
use super::{count, markdown, share};

const PACKAGES_SHOWN: usize = 20;
const CAUSES_SHOWN: usize = 5;

pub fn write(
    out: &mut dyn Write,
    diff: &PackDiff,
    impact: Option<&Impact>,
    accuracy: Option<[&Evaluation; 2]>,
    is_markdown: bool,
) -> io::Result<()> {
    let mut writer = DiffWriter { out, is_markdown };
    writer.rules(diff)?;
    if let Some(impact) = impact {
        writer.impact(impact)?;
    }
    if let Some(evaluations) = accuracy {
        writer.accuracy(evaluations)?;
    }
    Ok(())
}

/// Writes the sections of a comparison, styled for a terminal or as Markdown.
struct DiffWriter<'a> {
    out: &'a mut dyn Write,
    is_markdown: bool,
}

impl DiffWriter<'_> {
    fn rules(&mut self, diff: &PackDiff) -> io::Result<()> {
        let mark = if self.is_markdown { "# " } else { "" };
        let title = self.text(&format!("{} → {}", diff.old, diff.new));
        writeln!(self.out, "{mark}{BOLD}{title}{BOLD:#}\n")?;
        let enough =
            if diff.version_is_enough { "" } else { " The new version number is too low." };
        match diff.bump {
            Bump::None => writeln!(self.out, "The packs are the same.")?,
            _ if diff.old.version == "0.0.0" => writeln!(self.out, "This is the first version.")?,
            bump => writeln!(
                self.out,
                "These changes call for a {bump} bump, to {}.{enough}",
                diff.least_version
            )?,
        }
        for (kind, title) in [
            (ChangeKind::Added, "Added"),
            (ChangeKind::Removed, "Removed"),
            (ChangeKind::Changed, "Changed"),
        ] {
            let items = diff.changes.iter().filter(|change| change.kind == kind).map(|change| {
                let causes = abridged(change.what.iter().cloned(), CAUSES_SHOWN).join(", ");
                let causes = if causes.is_empty() { causes } else { format!(" ({causes})") };
                self.text(&format!("{}: {}{causes}", change.rule, change.title))
            });
            self.section(title, items.collect())?;
        }
        Ok(())
    }

    fn impact(&mut self, impact: &Impact) -> io::Result<()> {
        let mut totals = vec![format!(
            "{} newly fail, {} newly pass",
            impact.newly_failing.len(),
            impact.newly_passing.len()
        )];
        totals.push(format!(
            "{} have a new or graver finding",
            share(impact.newly_flagged, impact.packages)
        ));
        totals.extend(
            impact
                .grade_moves
                .iter()
                .map(|moved| format!("{} from {} to {}", moved.packages, moved.from, moved.to)),
        );
        if impact.incomplete > 0 {
            totals.push(format!("{} not checked in full", impact.incomplete));
        }
        self.section(&format!("Impact on {}", count(impact.packages, "package")), totals)?;
        for (title, names) in
            [("Newly failing", &impact.newly_failing), ("Newly passing", &impact.newly_passing)]
        {
            self.section(
                title,
                abridged(names.iter().map(|name| self.quoted(name)), PACKAGES_SHOWN),
            )?;
        }
        let unfinished = impact.unfinished.values();
        let unfinished = unfinished
            .map(|(package, why)| format!("in {}, {}", self.quoted(package), self.text(why)));
        self.section("Rules that could not finish", unfinished.collect())?;
        let findings = impact.rules.iter().map(|(code, rule)| {
            let samples: String = rule
                .samples
                .iter()
                .map(|sample| format!("\n  - {}", self.sample(sample)))
                .collect();
            format!(
                "{}: {} gained, {} lost, {} regraded{samples}",
                self.text(code),
                rule.gained,
                rule.lost,
                rule.regraded
            )
        });
        self.section("Findings", findings.collect())
    }

    fn sample(&self, Sample { change, package, finding, .. }: &Sample) -> String {
        let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place =
            finding.file.as_ref().map_or(package.clone(), |file| format!("{package}/{file}{line}"));
        let excerpt = finding.locations.first().map_or(finding.message.clone(), |first| {
            let Excerpt { before, text, after, .. } = &first.excerpt;
            format!("{}»{text}«{}", before.trim_start(), after.trim_end())
        });
        format!(
            "{change}, {} in {}: {}",
            finding.severity,
            self.quoted(&place),
            self.quoted(&excerpt)
        )
    }

    fn accuracy(&mut self, evaluations: [&Evaluation; 2]) -> io::Result<()> {
        let caught =
            evaluations.map(|evaluation| share(evaluation.total.caught, evaluation.total.hostile));
        let false_alarms = evaluations
            .map(|evaluation| share(evaluation.total.false_alarms, evaluation.total.harmless));
        self.section(
            "Labelled cases",
            vec![
                format!("Caught: {}", caught.join(" → ")),
                format!("False alarms: {}", false_alarms.join(" → ")),
            ],
        )
    }

    fn section(&mut self, title: &str, items: Vec<String>) -> io::Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        if self.is_markdown {
            writeln!(self.out, "\n## {title}\n")?;
        } else {
            writeln!(self.out, "\n{BOLD}{title}{BOLD:#}")?;
        }
        for item in &items {
            writeln!(self.out, "- {item}")?;
        }
        Ok(())
    }

    /// Escapes text that comes from a pack.
    fn text(&self, text: &str) -> String {
        if self.is_markdown { markdown::text(text) } else { escape(text).into_owned() }
    }

    /// Escapes text that comes from a package. In Markdown it becomes a code span.
    fn quoted(&self, text: &str) -> String {
        if self.is_markdown { markdown::code(text) } else { escape(text).into_owned() }
    }
}

/// The first `max` items, and a last item that counts the rest.
fn abridged(items: impl ExactSizeIterator<Item = String>, max: usize) -> Vec<String> {
    let more = (items.len() > max).then(|| format!("and {} more", items.len() - max));
    items.take(max).chain(more).collect()
}
