//! A comment for a pull request.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use soulsieve_engine::{Finding, Report, Severity, Status};

use super::Encoder;
use super::alert::quotation;
use crate::terminal::behaviour::does_more;
use crate::terminal::count;
use crate::terminal::labels::{describe_unchecked, status_label, threat_label};
use crate::terminal::markdown::{code, text};
use crate::terminal::report::lock_notice;

const EXCERPTS_SHOWN: usize = 3;

/// Writes a section for each package that has something to report. Any text that a package chose
/// goes into a code span, where it can neither link nor mention anyone.
#[derive(Default)]
pub struct Comment {
    packages: AtomicUsize,
    not_ok: AtomicUsize,
}

impl Encoder for Comment {
    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "## soulsieve\n")
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        self.packages.fetch_add(1, Ordering::Relaxed);
        self.not_ok.fetch_add(usize::from(!report.ok), Ordering::Relaxed);
        let has_changed = lock_notice(report).is_some() || does_more(report);
        if report.status == Status::Pass && report.excluded.is_empty() && !has_changed {
            return Ok(());
        }
        let (_, status) = status_label(report.status);
        writeln!(
            out,
            "### {}: {}, threat {}\n",
            code(&report.package),
            status,
            threat_label(report.threat).name
        )?;
        for finding in report.errors.iter().chain(&report.warnings).chain(lock_notice(report)) {
            write_finding(out, finding)?;
        }
        if does_more(report) {
            for (capability, action) in &report.behaviour.capabilities_with_places() {
                writeln!(
                    out,
                    "- **new** in {}: {}",
                    code(&format!("{}:{}", action.file, action.line)),
                    code(&capability.to_string())
                )?;
            }
        }
        for part in &report.incomplete {
            writeln!(out, "- **not checked**: {}", code(&describe_unchecked(part)))?;
        }
        for left_out in &report.excluded {
            writeln!(
                out,
                "- **not checked**: {}",
                code(&format!("{}: {}", left_out.file, left_out.reason))
            )?;
        }
        writeln!(out)
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        let packages = count(self.packages.load(Ordering::Relaxed), "package");
        writeln!(
            out,
            "{packages} scanned, {} failed or not checked in full.",
            self.not_ok.load(Ordering::Relaxed)
        )
    }
}

fn write_finding(out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let place = finding.file.as_ref().map(|file| format!(" in {}", code(&format!("{file}{line}"))));
    writeln!(
        out,
        "- **{}** {}{}: {}",
        finding.severity,
        finding.rule(),
        place.unwrap_or_default(),
        code(&finding.message)
    )?;
    for location in finding.locations.iter().take(EXCERPTS_SHOWN) {
        let quoted =
            quotation(&location.excerpt).lines().map(str::trim).collect::<Vec<_>>().join(" ");
        if !quoted.is_empty() {
            writeln!(out, "  - line {}: {}", location.line, code(&quoted))?;
        }
    }
    if let Some(fix) = &finding.fix
        && finding.severity > Severity::Info
    {
        writeln!(out, "  - fix: {}", text(fix))?;
    }
    Ok(())
}
