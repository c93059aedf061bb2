//! Hits and verdicts, as scripts see them.

use rhai::{Dynamic, Engine};
use soulsieve_base::Severity;
use soulsieve_text::span::Span;

use super::handles::{FieldHandle, HitHandle, file_handle};
use super::strings::or_unit;
use crate::hit::{Hit, Passage, REACH, Surroundings, Verdict};

pub(super) fn register(engine: &mut Engine) {
    let mut folded = |name: &str, part: fn(&Surroundings<'_>) -> Span| {
        engine.register_get(name, move |it: &mut HitHandle| -> Dynamic {
            let around = it.hit.passage.as_ref().map(Passage::surroundings);
            around.map_or("", |around| &around.folded[part(&around)]).into()
        });
    };
    folded("text", |around| around.focus.clone());
    folded("sentence", |around| around.sentence());
    folded("before", |around| around.sentence().start..around.focus.start);
    folded("after", |around| around.focus.end..around.sentence().end);
    folded("paragraph", |around| around.paragraph.clone());
    folded("paragraph_before", |around| around.paragraph.start..around.focus.start);
    folded("paragraph_after", |around| around.focus.end..around.paragraph.end);

    let mut text = |name: &str, part: fn(&Passage) -> &str| {
        engine.register_get(name, move |it: &mut HitHandle| -> Dynamic {
            it.hit.passage.as_ref().map_or("", part).into()
        });
    };
    text("value", |passage| passage.raw(&passage.focus));
    text("raw", |passage| passage.raw(&passage.span));
    text("line_before", |passage| passage.raw(&(passage.line().start..passage.focus.start)));
    text("line_after", |passage| passage.raw(&(passage.focus.end..passage.line().end)));
    text("preceding", |passage| {
        passage.raw(&(passage.focus.start.saturating_sub(REACH)..passage.focus.start))
    });
    text("following", |passage| passage.raw(&(passage.focus.end..passage.focus.end + REACH)));
    text("heading", |passage| passage.folded_part(passage.setting().heading.as_ref()));
    text("intro", |passage| passage.folded_part(passage.setting().intro.as_ref()));

    engine
        .register_type_with_name::<HitHandle>("Hit")
        .register_get("offset", |it: &mut HitHandle| {
            it.hit.span.as_ref().map_or(0, |span| span.start as i64)
        })
        .register_get("fence", |it: &mut HitHandle| {
            or_unit(it.hit.passage.as_ref().and_then(|passage| passage.setting().fence.as_deref()))
        })
        .register_get("listed", |it: &mut HitHandle| {
            it.hit.passage.as_ref().is_some_and(|passage| passage.setting().listed)
        })
        .register_get("encoding", |it: &mut HitHandle| {
            or_unit(it.hit.passage.as_ref().and_then(|passage| Some(passage.encoding?.to_string())))
        })
        .register_get("detail", |it: &mut HitHandle| it.hit.detail.clone().unwrap_or_default())
        .register_get("file", |it: &mut HitHandle| file_handle(&it.run, it.hit.file))
        .register_get("field", |it: &mut HitHandle| FieldHandle {
            run: it.run.clone(),
            file: it.hit.file,
            field: it.hit.field.clone().unwrap_or_default(),
        })
        .register_fn("report", |it: &mut HitHandle, detail: &str| {
            it.run.report(Hit::clone(&it.hit), detail)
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
        is_careless: true,
        ..Verdict::new(Some(Severity::Warning), reason)
    });
}
