//! Hits and verdicts, as scripts see them.

use std::sync::Arc;

use rhai::Engine;
use soulsieve_base::{Severity, Threat};
use soulsieve_matcher::Lexicon;

use super::Fallible;
use super::handles::{FieldHandle, HitHandle, file_handle};
use super::strings::or_unit;
use crate::condition::{Conditions, View};
use crate::hit::{Part, Verdict};

/// The properties of a hit that give one of its parts as a string.
const PARTS: [(&str, Part); 17] = [
    ("text", Part::Text),
    ("sentence", Part::Sentence),
    ("before", Part::Before),
    ("after", Part::After),
    ("paragraph", Part::Paragraph),
    ("paragraph_before", Part::ParagraphBefore),
    ("paragraph_after", Part::ParagraphAfter),
    ("own_words", Part::OwnWords),
    ("value", Part::Value),
    ("raw", Part::Raw),
    ("line_before", Part::LineBefore),
    ("line_after", Part::LineAfter),
    ("preceding", Part::Preceding),
    ("following", Part::Following),
    ("heading", Part::Heading),
    ("intro", Part::Intro),
    ("purpose", Part::Purpose),
];

pub(super) fn register(engine: &mut Engine, conditions: &Arc<Conditions>, lexicon: &Arc<Lexicon>) {
    for (name, part) in PARTS {
        engine.register_get(name, move |handle: &mut HitHandle| {
            part.of(&handle.run.context, &handle.hit).into_owned()
        });
    }
    let (conditions, lexicon) = (conditions.clone(), lexicon.clone());
    engine.register_fn("meets", move |handle: &mut HitHandle, name: &str| -> Fallible<bool> {
        let condition =
            conditions.named.get(name).ok_or_else(|| format!("there is no condition `{name}`"))?;
        Ok(View::new(&handle.run.context, &handle.hit, &lexicon)
            .meets(condition)
            .map_err(|gave_up| gave_up.to_string())?)
    });
    engine
        .register_type_with_name::<HitHandle>("Hit")
        .register_get("offset", |handle: &mut HitHandle| {
            handle.hit.span.as_ref().map_or(0, |span| span.start as i64)
        })
        .register_get("fence", |handle: &mut HitHandle| {
            or_unit(
                handle.hit.passage.as_ref().and_then(|passage| passage.setting().fence.as_deref()),
            )
        })
        .register_get("listed", |handle: &mut HitHandle| {
            handle.hit.passage.as_ref().is_some_and(|passage| passage.setting().listed)
        })
        .register_get("encoding", |handle: &mut HitHandle| {
            or_unit(handle.hit.encoding().map(|encoding| encoding.to_string()))
        })
        .register_get("detail", |handle: &mut HitHandle| {
            handle.hit.detail.clone().unwrap_or_default()
        })
        .register_get("file", |handle: &mut HitHandle| file_handle(&handle.run, handle.hit.file))
        .register_get("field", |handle: &mut HitHandle| FieldHandle {
            run: handle.run.clone(),
            file: handle.hit.file,
            field: handle.hit.field.clone().unwrap_or_default(),
        })
        .register_fn("report", |handle: &mut HitHandle, detail: &str| {
            handle.run.report((*handle.hit).clone(), detail)
        })
        .register_type_with_name::<Verdict>("Verdict");
    for (name, at_most) in [
        ("set_aside", None),
        ("prove", Some(Severity::Error)),
        ("to_warning", Some(Severity::Warning)),
        ("to_info", Some(Severity::Info)),
    ] {
        engine.register_fn(name, move |reason: &str| Verdict::new(at_most, reason));
    }
    engine.register_fn("to_careless", |reason: &str| Verdict {
        threat: Some(Threat::Careless),
        ..Verdict::new(Some(Severity::Warning), reason)
    });
}
