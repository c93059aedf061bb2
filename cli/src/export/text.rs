//! The findings of the worst packages, for a person. The summary of a bulk scan follows them.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use annotate_snippets::Level;
use soulsieve_engine::{Report, Status, Threat, escape};

use super::Encoder;
use super::top_ranked::TopRanked;
use crate::terminal::labels::{describe_unchecked, status_label};
use crate::terminal::report::lock_notice;
use crate::terminal::style::{BAD, BOLD, DIM};
use crate::terminal::{behaviour, count, snippet};

const PACKAGES_SHOWN: usize = 10;
const FINDINGS_SHOWN: usize = 5;
const RANKS: usize = 5;

pub struct WorstFindings(Mutex<TopRanked<RANKS>>);

impl Default for WorstFindings {
    fn default() -> Self {
        Self(Mutex::new(TopRanked::new(PACKAGES_SHOWN)))
    }
}

impl WorstFindings {
    fn top_ranked(&self) -> MutexGuard<'_, TopRanked<RANKS>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How grave a report is, where 0 is the gravest. Returns `None` if there is nothing to show.
fn rank(report: &Report) -> Option<u8> {
    if report.threat == Some(Threat::Hostile) {
        return Some(0);
    }
    match report.status {
        Status::Fail => Some(1),
        Status::Warn => Some(3),
        Status::Pass => {
            (lock_notice(report).is_some() || behaviour::does_more(report)).then_some(4)
        }
        _ => Some(2),
    }
}

impl Encoder for WorstFindings {
    fn is_styled(&self) -> bool {
        true
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        let Some(rank) = rank(report) else { return Ok(()) };
        out.push(rank);
        let (style, verdict) = status_label(report.status);
        writeln!(out, "{style}{verdict}{style:#} {BOLD}{}{BOLD:#}\n", escape(&report.package))?;
        let errors = report.errors.iter().map(|finding| (finding, Level::ERROR));
        let mut findings =
            errors.chain(report.warnings.iter().map(|finding| (finding, Level::WARNING)));
        for (finding, level) in findings.by_ref().take(FINDINGS_SHOWN) {
            writeln!(out, "{}\n", snippet::finding(finding, level))?;
        }
        for part in report.incomplete.iter().take(FINDINGS_SHOWN) {
            writeln!(out, "{BAD}not checked{BAD:#}: {}\n", describe_unchecked(part))?;
        }
        let left_out = findings.count() + report.incomplete.len().saturating_sub(FINDINGS_SHOWN);
        if left_out > 0 {
            writeln!(out, "{DIM}and {left_out} more, which `soulsieve scan` shows{DIM:#}\n")?;
        }
        if let Some(notice) = lock_notice(report) {
            writeln!(out, "info[{}]: {}\n", notice.code, notice.message)?;
        }
        behaviour::since_base(out, report)
    }

    /// An entry opens with its rank.
    fn defer_entry(&self, entry: &[u8]) -> bool {
        if let Some((rank, text)) = entry.split_first() {
            self.top_ranked().offer(usize::from(*rank), text);
        }
        true
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        let top_ranked = self.top_ranked();
        for text in top_ranked.kept() {
            out.write_all(text)?;
        }
        match top_ranked.left_out() {
            0 => Ok(()),
            more => writeln!(
                out,
                "{DIM}Not shown: {}. --format markdown lists all.{DIM:#}\n",
                count(more, "further package")
            ),
        }
    }
}
