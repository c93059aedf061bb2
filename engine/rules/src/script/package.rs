//! The package, its files and its fields, as scripts see them.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, Map};
use soulsieve_matcher::Match;
use soulsieve_package::{Content, File, PathFault, normalise};
use soulsieve_text::format::{Document, Fault, Field, Value};

use super::Fallible;
use super::handles::{FieldHandle, FileHandle, HitHandle, PackageHandle, file_handle};
use super::strings::{find_regex, or_unit};
use crate::hit::{Hit, Passage};
use crate::terms::Terms;

pub(super) fn register(engine: &mut Engine, terms: &Terms) {
    register_package(engine);
    register_file(engine, terms.clone());
    register_field(engine);
}

fn register_package(engine: &mut Engine) {
    engine
        .register_type_with_name::<PackageHandle>("Package")
        .register_get("kind", |pkg: &mut PackageHandle| pkg.0.context.subject.package.kind.as_str())
        .register_get("whole", |pkg: &mut PackageHandle| pkg.0.context.subject.package.whole)
        .register_get("files", |pkg: &mut PackageHandle| -> Array {
            pkg.0
                .context
                .subject
                .package
                .files
                .indices()
                .map(|index| file_handle(&pkg.0, Some(index)))
                .collect()
        })
        .register_get("manifest", |pkg: &mut PackageHandle| {
            file_handle(&pkg.0, pkg.0.context.subject.manifest)
        })
        .register_fn("file", |pkg: &mut PackageHandle, path: &str| {
            file_handle(&pkg.0, pkg.0.context.subject.package.find(&normalise(path).0))
        })
        .register_fn("disclosed", |pkg: &mut PackageHandle, level: i64| -> Array {
            let files = pkg.0.context.subject.disclosed(level.clamp(1, 3) as u8);
            files.into_iter().map(|index| file_handle(&pkg.0, Some(index))).collect()
        })
        .register_fn("field", |pkg: &mut PackageHandle, path: &str| {
            let subject = &pkg.0.context.subject;
            FieldHandle {
                run: pkg.0.clone(),
                file: subject.manifest,
                field: subject.manifest_root().get(path),
            }
        })
        .register_fn("report", |pkg: &mut PackageHandle, detail: &str| {
            pkg.0.report(Hit::default(), detail)
        });
}

fn register_file(engine: &mut Engine, terms: Terms) {
    let mut property = |name: &str, get: fn(&File) -> Dynamic| {
        engine.register_get(name, move |file: &mut FileHandle| get(file.get()));
    };
    property("path", |file| file.path.as_str().into());
    property("name", |file| file.name().into());
    property("extension", |file| file.extension().to_ascii_lowercase().into());
    property("role", |file| file.role.name().into());
    property("size", |file| (file.size as i64).into());
    property("content", |file| file.content.name().into());
    property("text", |file| file.raw().into());
    property("tokens", |file| (file.tokens() as i64).into());
    property("chars", |file| {
        let text = file.raw();
        ((text.chars().count() - memchr::memchr_iter(b'\r', text.as_bytes()).count()) as i64).into()
    });
    property("format", |file| match &file.content {
        Content::Text { encoding, .. } => encoding.as_str().into(),
        Content::Binary { format } => or_unit(format.as_deref()),
        Content::Document { format: what } | Content::PassedOver { what, .. } => {
            what.as_str().into()
        }
        Content::Unread => Dynamic::UNIT,
    });
    property("pixels", |file| match file.content {
        Content::PassedOver { pixels: Some((width, height)), .. } => {
            vec![Dynamic::from_int(width as i64), Dynamic::from_int(height as i64)].into()
        }
        _ => Dynamic::UNIT,
    });
    property("path_fault", |file| {
        or_unit(file.fault.map(|fault| match fault {
            PathFault::Repeats => "repeats",
            PathFault::DiffersInCase => "differs-in-case",
            PathFault::LeavesPackage => "leaves-package",
        }))
    });
    engine
        .register_type_with_name::<FileHandle>("File")
        .register_get("folder", |file: &mut FileHandle| {
            or_unit(file.run.context.subject.package.folder_of(file.index))
        })
        .register_get("reach", |file: &mut FileHandle| {
            file.run.context.subject.reach(file.index).name()
        })
        .register_get("fields", |file: &mut FileHandle| {
            file.root(file.run.context.subject.document(file.index))
        })
        .register_get("is_settings", |file: &mut FileHandle| {
            file.run.context.subject.is_settings(file.index)
        })
        .register_fn("settings", |file: &mut FileHandle, kind: &str| -> Fallible<Array> {
            let kind = serde_json::from_value(kind.into()).map_err(|error| error.to_string())?;
            let fields = file.run.context.subject.settings(file.index, kind).into_iter();
            Ok(fields.map(|field| Dynamic::from(file.field(field))).collect())
        })
        .register_get("syntax_faults", |file: &mut FileHandle| {
            file.faults(file.run.context.subject.document(file.index))
        })
        .register_fn("fenced_fields", |file: &mut FileHandle, name: &str| {
            file.root(&file.run.context.subject.fenced(file.index, name))
        })
        .register_fn("fenced_faults", |file: &mut FileHandle, name: &str| {
            file.faults(&file.run.context.subject.fenced(file.index, name))
        })
        .register_fn("find", |file: &mut FileHandle, regex: &str| -> Fallible<Array> {
            let Some(text) = &file.get().text else { return Ok(Array::new()) };
            Ok(file.hits(find_regex(regex, text.raw())?, false))
        })
        .register_fn("find_terms", move |file: &mut FileHandle, list: &str| -> Fallible<Array> {
            let Some(folded) = file.get().text.as_ref().map(|text| text.folded()) else {
                return Ok(Array::new());
            };
            let spans = terms
                .find(list, &folded.text)?
                .into_iter()
                .map(|span| folded.map.to_original(&span));
            Ok(file.hits(spans.map(|span| Match { focus: span.clone(), span }).collect(), true))
        })
        .register_fn("report", |file: &mut FileHandle, detail: &str| {
            file.run.report(Hit { file: Some(file.index), ..Hit::default() }, detail);
        });
}

impl FileHandle {
    fn get(&self) -> &File {
        self.run.context.subject.file(self.index)
    }

    fn root(&self, document: &Document) -> FieldHandle {
        self.field(Field::root(document))
    }

    fn field(&self, field: Field) -> FieldHandle {
        FieldHandle { run: self.run.clone(), file: Some(self.index), field }
    }

    fn faults(&self, document: &Document) -> Array {
        let hit = |Fault { span, message }| Hit {
            span: Some(span),
            detail: Some(message),
            ..Hit::default()
        };
        document.faults.iter().cloned().map(|fault| self.hit(hit(fault))).collect()
    }

    fn hit(&self, hit: Hit) -> Dynamic {
        Dynamic::from(HitHandle {
            run: self.run.clone(),
            hit: Arc::new(Hit { file: Some(self.index), ..hit }),
        })
    }

    fn hits(&self, found: Vec<Match>, folded: bool) -> Array {
        let hits = found.into_iter().map(|Match { span, focus }| {
            let passage = self.get().text.clone().map(|text| Passage {
                text,
                encoding: None,
                span: span.clone(),
                focus,
                folded,
            });
            self.hit(Hit { span: Some(span), passage, ..Hit::default() })
        });
        hits.collect()
    }
}

fn register_field(engine: &mut Engine) {
    engine
        .register_type_with_name::<FieldHandle>("Field")
        .register_get("path", |handle: &mut FieldHandle| handle.field.path.clone())
        .register_get("exists", |handle: &mut FieldHandle| handle.field.node.is_some())
        .register_get("type", |handle: &mut FieldHandle| {
            handle.field.value().map_or("absent", Value::type_name)
        })
        .register_get("value", |handle: &mut FieldHandle| {
            handle.field.value().map_or(Dynamic::UNIT, to_dynamic)
        })
        .register_get("text", |handle: &mut FieldHandle| handle.field.text().to_owned())
        .register_get("key", |handle: &mut FieldHandle| handle.field.key().to_owned())
        .register_get("children", |handle: &mut FieldHandle| -> Array {
            handle
                .field
                .children()
                .into_iter()
                .map(|field| Dynamic::from(FieldHandle { field, ..handle.clone() }))
                .collect()
        })
        .register_fn("field", |handle: &mut FieldHandle, path: &str| FieldHandle {
            field: handle.field.get(path),
            ..handle.clone()
        })
        .register_fn("report", |handle: &mut FieldHandle, detail: &str| {
            handle.run.report(Hit::at_field(handle.file, handle.field.clone()), detail);
        });
}

fn to_dynamic(value: &Value) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Boolean(boolean) => (*boolean).into(),
        Value::Number(number) if number.fract() == 0.0 => (*number as i64).into(),
        Value::Number(number) => (*number).into(),
        Value::String(text) => text.into(),
        Value::Array(items) => {
            items.iter().map(|item| to_dynamic(&item.value)).collect::<Array>().into()
        }
        Value::Object(entries) => entries
            .iter()
            .map(|(key, node)| (key.into(), to_dynamic(&node.value)))
            .collect::<Map>()
            .into(),
    }
}
