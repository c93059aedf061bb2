//! The results of the usual methods on texts and paths.

use super::Interpreter;
use super::files::is_private;
use super::heap::{ObjectKind, ProgramPoint};
use super::invocation::Invocation;
use super::text::LONGEST_TEXT;
use super::value::{Value, ValueFlags};
use crate::syntax::{HOLE, HOLE_TEXT};

/// A point that is given ever new texts, as in a loop, transforms them this often. After that, its
/// result may be any of them, or anything else.
const MOST_CHANGES: usize = 3;
/// A longer text is not cut into a list.
const LONGEST_SPLIT: usize = 8 << 10;

impl Interpreter<'_> {
    /// The expanded value, or `None` if its texts are to be left as they are.
    fn changeable(&mut self, value: &Value, point: ProgramPoint) -> Option<Value> {
        let is_settled = value.only_text().is_some() || self.heap.visit(point) <= MOST_CHANGES;
        if is_settled { self.expanded_if_few(value) } else { None }
    }

    /// Applies `change` to each of the value's texts.
    fn change_texts(
        &mut self,
        value: &Value,
        point: ProgramPoint,
        change: impl Fn(&str) -> String,
    ) -> Value {
        let taint = self.taint_of(value);
        let Some(texts) = self.changeable(value, point) else {
            return Value { taint, ..value.clone() }.or(&Value::unknown());
        };
        let changed = texts.map_texts(change);
        self.spend(changed.texts().map(|text| 1 + text.len() / 16).sum());
        Value { taint, ..changed }
    }

    /// Joins the parts of a path. A part that is a URL discards the parts before it.
    pub(super) fn path_of(&mut self, parts: &[Value], point: ProgramPoint) -> Value {
        let mut parts = parts.to_vec();
        let is_a_url = |part: &Value| part.texts().any(|text| text.contains("://"));
        // In `new URL(path, base)` the base comes last.
        if parts.len() == 2 && is_a_url(&parts[1]) && !is_a_url(&parts[0]) && parts[0].is_text() {
            parts.swap(0, 1);
        }
        let start = parts.iter().rposition(is_a_url).unwrap_or(0);
        if let [only] = &parts[start..] {
            let flags = if only.is_text() { ValueFlags::empty() } else { ValueFlags::UNKNOWN };
            return only.clone().or(&Value::from_flags(flags));
        }
        let path = self.concatenate(&parts[start..], "/", point);
        match path.only_text() {
            Some(text) if text.contains("//") && !text.contains("://") => {
                path.map_texts(|text| text.replace("//", "/"))
            }
            _ => path,
        }
    }

    pub(super) fn folder_of(&mut self, path: &Value, point: ProgramPoint) -> Value {
        let folder = |path: &str| {
            path.trim_end_matches('/')
                .rsplit_once('/')
                .map_or(HOLE_TEXT, |(folder, _)| folder)
                .to_owned()
        };
        self.change_texts(path, point, folder)
    }

    /// Joins the items of the list among `given`, with the text among `given` as the separator.
    pub(super) fn joined(&mut self, given: &[Value], point: ProgramPoint) -> Value {
        let Some(list) = given.iter().find(|value| self.is_a(value, ObjectKind::List)) else {
            // A text stands for its own lines or words.
            let texts =
                given.iter().filter(|value| value.texts().any(|text| text.trim().len() > 2));
            return Value::join_all(texts).or(&self.derived(given));
        };
        let separator =
            given.iter().filter(|value| *value != list).find_map(|value| value.texts().next());
        let items = self.spread(list);
        self.concatenate(&items, separator.unwrap_or_default(), point)
    }

    /// Formats a template. Each `{…}`, `%s` or `%d` takes the value of that name or number, or else
    /// the next value.
    pub(super) fn formatted(
        &mut self,
        template: &Value,
        values: &[Value],
        call: &Invocation,
    ) -> Value {
        let mut result = self.derived(values.iter().chain([template]));
        if template.is_text() && !template.flags.intersects(ValueFlags::OPEN) {
            result.flags.remove(ValueFlags::UNKNOWN);
        }
        let Some(templates) = self.changeable(template, call.point) else {
            return result.or(template).or(&Value::unknown());
        };
        for (index, text) in templates.texts().enumerate() {
            // The shell's `printf` reads its own escapes.
            let parts =
                fill_template(&text.replace("\\n", "\n").replace("\\0", "\n"), values, call);
            let point = self.heap.child_point(call.point, index);
            result.join(&self.concatenate(&parts, "", point));
        }
        result
    }

    pub(super) fn replaced(
        &mut self,
        text: &Value,
        old: &Value,
        new: &Value,
        point: ProgramPoint,
    ) -> Value {
        let mut result = self.derived([text, new]);
        if !text.is_text() {
            return result;
        }
        result.flags.remove(ValueFlags::UNKNOWN);
        let Some(replacements) = self.expanded_if_few(new) else {
            return self.concatenate(&[text.clone(), new.clone()], "", point);
        };
        for new in replacements.texts_or_hole() {
            let mut changed = self.change_texts(text, point, |text| replace_in(text, old, new));
            if changed.texts().any(|text| text.len() > LONGEST_TEXT) {
                changed = Value {
                    flags: ValueFlags::TRUNCATED | ValueFlags::UNKNOWN,
                    ..Value::default()
                };
            }
            result.join(&changed);
        }
        result
    }

    /// Splits a text into a list. A text without a separator is a command line, and is left whole.
    pub(super) fn split(&mut self, text: &Value, separator: &Value, point: ProgramPoint) -> Value {
        let constant =
            text.only_text().filter(|text| text.len() <= LONGEST_SPLIT && !text.contains(HOLE));
        let piece = |piece: &str| Value { shapes: Value::text(piece).shapes, ..text.clone() };
        let pieces = match (constant, separator.constants().next()) {
            (Some(whole), Some("")) => Vec::from_iter(whole.matches(|_| true).map(piece)),
            (Some(whole), Some(separator)) if separator != " " => {
                whole.split(separator).map(piece).collect()
            }
            (_, None | Some(" " | "\n")) => return text.clone(),
            _ => return self.derived([text]),
        };
        self.list(&pieces, point)
    }
}

/// Replaces `old` by `new` in the text, or approximates that if `old` is not constant.
fn replace_in(text: &str, old: &Value, new: &str) -> String {
    match old.only_text() {
        Some(old) if !old.contains(HOLE) && !old.is_empty() => {
            let growth = text.matches(old).count().saturating_mul(new.len());
            if growth > LONGEST_TEXT { format!("{text}{HOLE}") } else { text.replace(old, new) }
        }
        // What a pattern matches is not known, only that the result has the new text in it.
        _ if new.contains(HOLE) || new.contains(['/', '|']) && !new.contains('<') => {
            format!("{text}{new}")
        }
        // Another extension makes another file. A pattern that never matches must not hide the path
        // of a key.
        _ if has_extension(new) && !is_private(text) => format!("{text}{new}"),
        _ => text.to_owned(),
    }
}

/// The parts of a template, with values in place of its placeholders.
fn fill_template(template: &str, values: &[Value], call: &Invocation) -> Vec<Value> {
    let (mut parts, mut rest) = (Vec::new(), template);
    let mut unused = values.iter();
    while let Some(start) = rest.find(['{', '%']) {
        let Some((name, length)) = placeholder(&rest[start..]) else {
            parts.push(Value::text(&rest[..=start]));
            rest = &rest[start + 1..];
            continue;
        };
        let by_number = name.parse().ok().and_then(|index: usize| values.get(index));
        let value = by_number.or_else(|| call.values_named(name).next()).or_else(|| unused.next());
        parts.extend([Value::text(&rest[..start]), value.cloned().unwrap_or_default()]);
        rest = &rest[start + length..];
    }
    parts.push(Value::text(rest));
    // The shell's `printf` begins again for further values.
    if !call.name.is_empty() && call.name != "format" {
        parts.extend(unused.flat_map(|value| [Value::text(" "), value.clone()]));
    }
    parts
}

/// The name in a `{name:>8}` or a `%(name)-8s` that begins the text, and the length of that
/// placeholder.
fn placeholder(text: &str) -> Option<(&str, usize)> {
    const LONGEST: usize = 64;
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let is_in_a_name = |c: char| c.is_alphanumeric() || c == '_';
    if let Some(inside) = text.strip_prefix('{') {
        let field = &inside[..inside.find('}')?];
        let name = field.split(|c| !is_in_a_name(c)).next()?;
        return (!field.contains([' ', '"', '\'', '{'])).then_some((name, field.len() + 2));
    }
    let name =
        text.strip_prefix("%(").and_then(|rest| rest.split_once(')')).map_or("", |(name, _)| name);
    let after_name = &text[if name.is_empty() { 1 } else { name.len() + 3 }..];
    let kind = after_name.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    kind.starts_with(['s', 'd', 'b', 'q', 'r', 'f']).then_some((name, text.len() - kind.len() + 1))
}

fn has_extension(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| extension.starts_with(|c: char| c.is_ascii_alphabetic()))
}
