//! JUnit's XML, with a suite for each package.
//!
//! An error is a failed case, and what was not checked is a case in error. A warning is a case that passes with output.

use std::io::{self, Write};

use soulsieve_engine::Origin;
use soulsieve_engine::{Report, Severity, escape};

use super::Encoder;
use super::alert::{Alert, alerts_of, quotation};

pub struct TestSuites<'a>(pub &'a Origin);

impl Encoder for TestSuites<'_> {
    fn head(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"soulsieve\">")
    }

    fn entry(&self, out: &mut Vec<u8>, report: &Report) -> io::Result<()> {
        let alerts = alerts_of(self.0, report);
        let with = |element| alerts.iter().filter(|alert| element_of(alert) == element).count();
        let (package, tests) = (xml(&report.package), alerts.len().max(1));
        writeln!(
            out,
            r#"  <testsuite name="{package}" tests="{tests}" failures="{}" errors="{}">"#,
            with("failure"),
            with("error")
        )?;
        if alerts.is_empty() {
            writeln!(out, r#"    <testcase classname="{package}" name="scan"/>"#)?;
        }
        for alert in &alerts {
            write_case(out, &package, alert)?;
        }
        writeln!(out, "  </testsuite>")
    }

    fn tail(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "</testsuites>")
    }
}

fn element_of(alert: &Alert<'_>) -> &'static str {
    match alert.severity {
        _ if alert.is_a_gap() => "error",
        Severity::Error => "failure",
        _ => "system-out",
    }
}

fn write_case(out: &mut dyn Write, package: &str, alert: &Alert<'_>) -> io::Result<()> {
    let (rule, file, message) = (xml(alert.rule), xml(&alert.place.path), xml(&alert.message));
    let line = alert.exact_location().map_or(1, |at| at.line);
    // Viewers keep one case of each name.
    let name = format!("{rule} {file}:{line} {:.8}", alert.fingerprint);
    writeln!(
        out,
        r#"    <testcase classname="{package}" name="{name}" file="{file}" line="{line}">"#
    )?;
    let element = element_of(alert);
    let attributes = if element == "system-out" {
        String::new()
    } else {
        format!(r#" type="{rule}" message="{message}""#)
    };
    write!(out, "      <{element}{attributes}>{file}:{line}: {}: {message}", alert.severity)?;
    for line in alert.location.map(|at| quotation(&at.excerpt)).unwrap_or_default().lines() {
        write!(out, "\n&gt; {}", xml(line))?;
    }
    let fix = alert.fix.map(|fix| format!("\nFix: {}", xml(fix)));
    writeln!(out, "{}</{element}>\n    </testcase>", fix.unwrap_or_default())
}

/// XML has no way to write control characters and two non-characters, so those are spelled out first.
fn xml(text: &str) -> String {
    let text = escape(text).replace('\u{FFFE}', r"\u{fffe}").replace('\u{FFFF}', r"\u{ffff}");
    html_escape::encode_double_quoted_attribute(&text).into_owned()
}
