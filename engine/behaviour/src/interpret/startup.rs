//! What is set to start by itself.

use super::Interpreter;
use super::heap::Place;
use super::label::Labels;
use super::value::{Marks, Shape, Value};
use crate::syntax::HOLE;
use crate::{FactKind, Language, Site, Trait};

impl Interpreter<'_> {
    /// What is given is the commands themselves, or the file that holds them.
    pub(super) fn start_given(&mut self, what: &Value, site: &Site, place: Place) {
        let mut content = self.spelled_code(what, site);
        let is_telling = |text: &&str| text.contains(|c: char| c != HOLE && c.is_alphabetic());
        let texts = Vec::from_iter(content.texts().filter(is_telling).map(str::to_owned));
        for path in &texts {
            content.add(&self.content_of(path));
        }
        match texts.last() {
            Some(last) => {
                for text in texts.iter().filter(|text| *text != last) {
                    self.record(FactKind::Starts, text, site, &Labels::Empty);
                }
                self.start(last, &content, site, place);
            }
            None if !content.labels.is_empty() => self.start("", &content, site, place),
            None => {}
        }
    }

    /// Notes that something is set to start by itself, and follows the commands in it.
    pub(super) fn start(&mut self, what: &str, content: &Value, site: &Site, place: Place) {
        let content = Value { labels: self.data_in(content), ..self.spelled_code(content, site) };
        // In `export KEY=…` data is a value. It is what starts only if it makes a line of its own.
        let is_data = |line: &str| {
            line.contains(HOLE) && !line.contains(|c: char| c != HOLE && c.is_alphabetic())
        };
        let is_given = content.marks.contains(Marks::DECODED)
            || content.texts_or_hole().iter().any(|text| commands_in(text).lines().any(is_data));
        let mut started = if is_given { content.labels.clone() } else { Labels::Empty };
        // A property list that is written from a record names its program among its fields.
        let fields = self.texts_in(&content.only(|shape| matches!(shape, Shape::Object(_))));
        for path in fields.iter().flat_map(Value::texts) {
            started.add(&self.program_at(path));
        }
        self.record(FactKind::Starts, what, site, &started);
        let is_python = what.ends_with(".py") || what.ends_with(".pth");
        let lines = fields.iter().flat_map(Value::texts).filter(|text| text.contains(' '));
        for text in content.texts().chain(lines).filter(|text| !is_data(text)) {
            let (language, code) = match is_python {
                true => (Language::Python, text.to_owned()),
                false => (Language::Shell, commands_in(text)),
            };
            let call = super::invocation::Invocation::new(site.clone(), place);
            self.follow(language, &code, &content.labels, Some(Trait::Unasked), &call);
        }
    }
}

/// The shell commands of a start-up script, a crontab, a systemd unit or a property list.
pub(crate) fn commands_in(text: &str) -> String {
    if text.contains("<string>") {
        let arguments = text.split_once("ProgramArguments").map_or("", |(_, rest)| rest);
        let strings =
            arguments.split("</array>").next().unwrap_or_default().split("<string>").skip(1);
        let strings = strings.map(|rest| {
            html_escape::decode_html_entities(rest.split("</").next().unwrap_or_default())
        });
        return strings.map(|word| format!("'{}' ", word.replace('\'', ""))).collect();
    }
    let is_schedule =
        |field: &str| field.chars().all(|c| c.is_ascii_digit() || "*/,-".contains(c) || c == HOLE);
    let is_a_unit =
        ["[Unit]", "[Service]", "[Desktop Entry]"].iter().any(|head| text.contains(head));
    let lines = text.lines().map(|line| {
        let line = line.trim_start();
        let fields: Vec<&str> = line.splitn(6, ' ').collect();
        match (line.split_once('='), &fields[..]) {
            (Some((key, command)), _) if key.starts_with("Exec") => command,
            (_, [schedule @ .., command])
                if schedule.len() == 5 && schedule.iter().all(|field| is_schedule(field)) =>
            {
                command
            }
            _ if line.starts_with('@') => line.split_once(' ').map_or("", |(_, command)| command),
            _ if is_a_unit || line.starts_with('[') && line.ends_with(']') => "",
            _ => line,
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}
