//! Commands that are set to start by themselves.

use super::Interpreter;
use super::heap::ProgramPoint;
use super::invocation::Invocation;
use super::taint::Taint;
use super::value::{Shape, Value, ValueFlags};
use crate::snippet::commands_in;
use crate::syntax::HOLE;
use crate::{FactKind, Language, Site, Trait};

impl Interpreter<'_> {
    /// Applies a model's `starts`. The argument is either the commands themselves or the file that
    /// holds them.
    pub(super) fn start_given(&mut self, argument: &Value, site: &Site, point: ProgramPoint) {
        let mut content = self.expanded_code(argument, site);
        let has_a_word = |text: &&str| text.contains(|c: char| c != HOLE && c.is_alphabetic());
        let texts: Vec<_> = content.texts().filter(has_a_word).map(str::to_owned).collect();
        for path in &texts {
            content.join(&self.content_of(path));
        }
        match texts.last() {
            Some(last) => {
                for text in texts.iter().filter(|text| *text != last) {
                    self.record_fact(FactKind::Starts, text, site, &Taint::Empty);
                }
                self.start(last, &content, site, point);
            }
            None if !content.taint.is_empty() => self.start("", &content, site, point),
            None => {}
        }
    }

    /// Records that `name` is set to start by itself, and analyses the commands in its `content`.
    pub(super) fn start(&mut self, name: &str, content: &Value, site: &Site, point: ProgramPoint) {
        let content = Value { taint: self.taint_of(content), ..self.expanded_code(content, site) };
        // In `export KEY=…` the tainted data is only a value. It is a command only if it makes a
        // line of its own.
        let is_data = |line: &str| {
            line.contains(HOLE) && !line.contains(|c: char| c != HOLE && c.is_alphabetic())
        };
        let is_given = content.flags.contains(ValueFlags::DECODED)
            || content.texts_or_hole().iter().any(|text| commands_in(text).lines().any(is_data));
        let mut started = if is_given { content.taint.clone() } else { Taint::Empty };
        // A property list that is written from a record names its program among its fields.
        let fields =
            self.texts_in(&content.filter_shapes(|shape| matches!(shape, Shape::Object(_))));
        for path in fields.iter().flat_map(Value::texts) {
            started.join(&self.taint_of_program(path));
        }
        self.record_fact(FactKind::Starts, name, site, &started);
        let is_python = name.ends_with(".py") || name.ends_with(".pth");
        let lines = fields.iter().flat_map(Value::texts).filter(|text| text.contains(' '));
        for text in content.texts().chain(lines).filter(|text| !is_data(text)) {
            let (language, code) = if is_python {
                (Language::Python, text.to_owned())
            } else {
                (Language::Shell, commands_in(text))
            };
            let call = Invocation::new(site.clone(), point);
            self.analyse_text(language, &code, &content.taint, Some(Trait::Unasked), &call);
        }
    }
}
