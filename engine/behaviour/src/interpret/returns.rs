//! What a modelled call gives: mostly, a string or a path that it builds.

use super::Interpreter;
use super::call::RESOLVED;
use super::invocation::Invocation;
use super::scope::ScopeKind;
use super::value::{MOST_SHAPES, Shape, Taints, Value};
use crate::model::{Model, Returns};
use crate::syntax::HOLE_TEXT;

/// A longer list is mapped as a whole, and a longer text is not split.
const MOST_ITEMS: usize = 2_000;

impl Interpreter<'_> {
    /// `produced` is what the call's effects give.
    pub(super) fn returned_by(
        &mut self,
        model: &Model,
        invocation: &Invocation,
        produced: Option<&Value>,
    ) -> Option<Value> {
        if let Some(text) = &model.text {
            return Some(Value::text(text));
        }
        let given = match &model.from[..] {
            [] => invocation.operands.iter().collect(),
            from => invocation.select(from),
        };
        let unknown = Value::default();
        let nth = |index: usize| given.get(index).copied().unwrap_or(&unknown);
        let all_data = || Taints::of_all(given.iter().copied().chain(produced));
        let value = match model.returns? {
            Returns::Nothing => Value::default(),
            Returns::Same => Value::either(given.iter().copied().chain(produced)),
            Returns::Whole => Value::tainted(all_data()),
            Returns::Part => Value::tainted(all_data().as_parts()),
            Returns::Path => path_of(&given).with_taints(&Taints::of_all(produced)),
            Returns::Words => Value::joined(given, " "),
            Returns::Concatenation => {
                Value::joined(&Vec::from_iter(given.into_iter().flat_map(Value::spread)), "")
            }
            Returns::Joined => joined(&given),
            Returns::Formatted => formatted(nth(0), given.get(1..).unwrap_or_default()),
            Returns::Replaced => replaced(nth(0), nth(1), nth(2)),
            Returns::Split => split(nth(0), nth(1)),
            Returns::Member => {
                Value::either([&self.member(nth(0), nth(1), &invocation.site), nth(2)])
            }
            Returns::Module => {
                Value::either(&Vec::from_iter(nth(0).constants().map(|path| self.import(path))))
            }
            Returns::Client => client(model, &given, invocation),
            Returns::Temporary => {
                // Its real name is random. This one tells it from others, and says so in a report.
                Value::text(format!("/tmp/random-name-{}", invocation.site.span.start))
            }
            Returns::Callback => self.mapped(nth(0), invocation),
            Returns::Promise => self.promised(invocation),
        };
        self.spend(value.weight());
        Some(value)
    }

    fn mapped(&mut self, over: &Value, invocation: &Invocation) -> Value {
        match over.as_list().filter(|items| {
            items.entries.len() <= MOST_ITEMS && over.taints.is_empty() && over.shapes.len() == 1
        }) {
            Some(items) if !items.entries.is_empty() => Value::list(Vec::from_iter(
                items.values().map(|item| self.call_back(invocation, item)),
            )),
            // After `then`, a `catch` is still given the server's answer.
            _ => {
                let mut event = over.element();
                let mut requests = Value::default();
                for shape in &over.shapes {
                    if let Shape::Connection(fact) = shape {
                        event.taints.add(&Taints::from_fact(*fact));
                        requests.shapes.push(shape.clone());
                    }
                }
                Value::either([&self.call_back(invocation, &event), &requests])
            }
        }
    }

    fn promised(&mut self, invocation: &Invocation) -> Value {
        let promise = self.scopes.add(ScopeKind::Module, None);
        self.call_back(invocation, &Value::of(Shape::Resolver(promise)));
        self.scopes.read(promise, RESOLVED).unwrap_or_default()
    }
}

/// A part that is a URL starts anew, as in `new URL(path, base)`.
fn path_of(parts: &[&Value]) -> Value {
    let parts: Vec<Value> = parts.iter().flat_map(|part| part.spread()).collect();
    let start =
        parts.iter().rposition(|part| part.texts().any(|text| text.contains("://"))).unwrap_or(0);
    Value::joined(&parts[start..], "/").map_texts(|path| match path.split_once("://") {
        Some(_) => path.to_owned(),
        None => path.replace("//", "/"),
    })
}

fn joined(given: &[&Value]) -> Value {
    let Some(list) = given.iter().find(|value| value.as_list().is_some()) else {
        return Value::tainted(Taints::of_all(given.iter().copied()));
    };
    let separator = given.iter().find_map(|value| value.texts().next()).unwrap_or_default();
    Value::joined(&list.spread(), separator).with_taints(&list.all_taints())
}

/// Each `{…}`, `%s` or `%d` takes the next value.
fn formatted(template: &Value, values: &[&Value]) -> Value {
    let Some(mut rest) = template.texts().next() else {
        return Value::tainted(Taints::of_all(values.iter().copied().chain([template])));
    };
    let mut parts = Vec::new();
    let mut unused = values.iter().copied().cloned();
    while let Some(start) = rest.find(['{', '%']).filter(|_| parts.len() < 2 * MOST_SHAPES) {
        let after = &rest[start + 1..];
        let length = match rest.as_bytes()[start] {
            b'%' => after.starts_with(['s', 'd', 'b']).then_some(1),
            _ => after
                .find(|c: char| !c.is_alphanumeric() && c != '_')
                .filter(|&end| after[end..].starts_with('}'))
                .map(|end| end + 1),
        };
        parts.push(Value::text(&rest[..start + usize::from(length.is_none())]));
        parts.extend(length.map(|_| unused.next().unwrap_or_default()));
        rest = &after[length.unwrap_or(0)..];
    }
    parts.push(Value::text(rest));
    let all_data = Taints::of_all(values.iter().copied().chain([template]));
    // The shell's `printf` reads its own escapes.
    Value::joined(&parts, "").map_texts(|text| text.replace("\\n", "\n")).with_taints(&all_data)
}

fn replaced(text: &Value, old: &Value, new: &Value) -> Value {
    let new_text = new.texts().next().unwrap_or(HOLE_TEXT);
    let changed = match old.constants().next().filter(|old| !old.is_empty()) {
        Some(old) => text.map_texts(|text| text.replacen(old, new_text, MOST_SHAPES)),
        // What a pattern matches is not known, only that the result has the new text in it.
        None if new.constants().any(|new| new.len() > 3) => {
            text.map_texts(|text| format!("{text}{new_text}"))
        }
        None => text.map_texts(str::to_owned),
    };
    changed.with_taints(&new.all_taints())
}

/// Without a separator, a text is a command line, which is as good unsplit.
fn split(text: &Value, separator: &Value) -> Value {
    let constant = text.constants().next().filter(|text| text.len() <= MOST_ITEMS);
    match (constant, separator.constants().next()) {
        (Some(whole), Some("")) => {
            Value::list(whole.chars().map(|c| Value::text(c.to_string()))).with_taints(&text.taints)
        }
        (Some(whole), Some(separator)) if separator != " " => {
            Value::list(whole.split(separator).map(Value::text)).with_taints(&text.taints)
        }
        (_, None | Some(" ")) => text.clone(),
        _ => Value::tainted(text.all_taints()),
    }
}

/// It is its library, so that its methods have that library's models, and it is its address.
fn client(model: &Model, addresses: &[&Value], invocation: &Invocation) -> Value {
    let mut client = Value::tainted(Taints::of_all(invocation.arguments()));
    client.shapes.extend(model.of.first().map(|library| Shape::Library(library.into())));
    client.shapes.extend(
        addresses
            .iter()
            .flat_map(|address| address.texts())
            .take(MOST_SHAPES / 2)
            .map(|text| Shape::Text(text.into())),
    );
    client
}
