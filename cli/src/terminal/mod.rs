//! Everything that is printed. Styles are stripped unless the output is a terminal that wants them.

pub mod behaviour;
pub mod diff;
pub mod labels;
pub mod markdown;
pub mod outline;
pub mod patch;
mod progress;
pub mod report;
pub mod snippet;
pub mod summary;
pub mod trace;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use annotate_snippets::Level;
use anyhow::Context;
pub use progress::{Progress, with_model_progress};
use soulsieve_engine::{PackError, Waiver, Waivers, escape, printable_json};

use crate::outcome::Outcome;

pub mod style {
    use anstyle::{AnsiColor, Style};

    pub const BOLD: Style = Style::new().bold();
    pub const DIM: Style = Style::new().dimmed();
    pub const GUTTER: Style = AnsiColor::BrightBlue.on_default().bold();
    pub const GOOD: Style = AnsiColor::Green.on_default().bold();
    pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
    pub const BAD: Style = AnsiColor::Red.on_default().bold();
}

/// Writes the command's output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(crate::output::styled());
    ignore_broken_pipe(write(&mut out).and_then(|()| out.flush()))
}

/// Prints the closing message of a command that has done its work, and returns its outcome.
pub fn done(text: &str) -> anyhow::Result<Outcome> {
    print(|out| writeln!(out, "{text}")).map(|()| Outcome::Passed)
}

/// Ignores the error of a closed pipe, since a reader such as `head` may simply have seen enough.
pub fn ignore_broken_pipe(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}

pub fn json(out: &mut dyn Write, value: &impl serde::Serialize, pretty: bool) -> io::Result<()> {
    let text =
        if pretty { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) }?;
    writeln!(out, "{}", printable_json(text))
}

pub fn print_error(error: &anyhow::Error) {
    let text = match error.downcast_ref::<PackError>() {
        Some(broken) => broken
            .problems
            .iter()
            .map(|problem| snippet::problem(problem, Level::ERROR))
            .collect::<Vec<_>>()
            .join("\n\n"),
        None => format!("{0}error{0:#}: {1}", style::BAD, escape(&format!("{error:#}"))),
    };
    // If standard error is closed too, only the exit status reports the error.
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn print_note(note: &str) {
    let _ = writeln!(anstream::stderr(), "{0}note{0:#}: {1}", style::BOLD, escape(note));
}

pub fn print_warning(warning: &str) {
    let _ = writeln!(anstream::stderr(), "{0}warning{0:#}: {1}", style::DOUBTFUL, escape(warning));
}

pub fn print_unused_waivers<'a>(waivers: impl IntoIterator<Item = &'a Waiver>) {
    for waiver in waivers {
        let place = [&waiver.package, &waiver.path]
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>()
            .join("/");
        let why = if waiver.has_expired() {
            "has expired"
        } else {
            "is unused: no package of that name has the finding, or its text has changed"
        };
        print_note(&format!("the waiver of {} in {place} {why}", waiver.rule));
    }
}

pub fn print_waivers_without_basis(waivers: &Waivers) {
    let number = waivers.without_basis().count();
    if number > 0 {
        print_note(&format!(
            "{} would still hold if the data of its finding came from elsewhere; `soulsieve waive` adds the missing `basis`",
            count(number, "waiver")
        ));
    }
}

/// Asks a question on the terminal. Any answer but yes counts as no.
pub fn confirm(question: &str) -> io::Result<bool> {
    write!(io::stderr(), "\n{question} [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(&*answer.trim().to_ascii_lowercase(), "y" | "yes"))
}

/// A number with its noun, such as "1 error" or "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A path that is safe to print.
pub fn path(path: &Path) -> String {
    escape(&path.to_string_lossy()).into_owned()
}

/// A path that is quoted for a shell, for a command that the user may copy.
pub fn argument(given: &Path) -> String {
    let text = path(given);
    shlex::try_quote(&text).map_or(text.clone(), Into::into)
}

pub fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// A fraction with its percentage, such as "1/4 (25.0%)".
pub fn share(part: usize, whole: usize) -> String {
    format!("{part}/{whole} ({:.1}%)", percent(part, whole))
}
