//! Facts, flows and addresses, as scripts see them.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine};
use soulsieve_behaviour::{Address, Analysis, Fact, FactId, Flow, FlowId, HostKind, Trait};

use super::Fallible;
use super::handles::{HitHandle, PackageHandle, Run, file_handle};
use super::strings::or_unit;
use crate::hit::{Evidence, Hit, file_of};
use crate::knowledge::Knowledge;

#[derive(Clone)]
pub(super) struct FactHandle(Arc<Run>, FactId);

#[derive(Clone)]
pub(super) struct FlowHandle(Arc<Run>, FlowId);

impl FactHandle {
    fn get(&self) -> &Fact {
        &self.0.context.analysis.facts[self.1]
    }
}

impl FlowHandle {
    fn get(&self) -> &Flow {
        &self.0.context.analysis.flows[self.1]
    }

    fn source(&mut self) -> FactHandle {
        FactHandle(self.0.clone(), self.get().from)
    }

    fn sink(&mut self) -> FactHandle {
        FactHandle(self.0.clone(), self.get().to)
    }
}

impl PackageHandle {
    /// The flows whose source and sink are wanted.
    fn flows(&self, is_wanted: impl Fn(&Fact, &Fact) -> bool) -> Array {
        let Analysis { facts, flows, .. } = &self.0.context.analysis;
        let flows = flows.iter_enumerated();
        let wanted = flows.filter(|(_, flow)| is_wanted(&facts[flow.from], &facts[flow.to]));
        wanted.map(|(id, _)| Dynamic::from(FlowHandle(self.0.clone(), id))).collect()
    }
}

pub(super) fn register(engine: &mut Engine, knowledge: &Arc<Knowledge>) {
    register_entry_points(engine);
    register_fact(engine, knowledge.clone());
    register_flow(engine, knowledge.clone());
    register_strings(engine, knowledge);
}

/// The properties and functions through which a script can read behaviour, even if its rule matches
/// no fact or flow.
pub(super) const ENTRY_POINTS: [&str; 6] =
    ["facts", "flows", "flows_from", "flows_to", "unparsed", "parsed"];

fn register_entry_points(engine: &mut Engine) {
    fn flow_of(hit: &HitHandle) -> Option<FlowHandle> {
        Some(FlowHandle(hit.run.clone(), hit.hit.evidence?.flow?))
    }
    engine
        .register_get("facts", |PackageHandle(run): &mut PackageHandle| -> Array {
            run.context
                .analysis
                .facts
                .indices()
                .map(|id| Dynamic::from(FactHandle(run.clone(), id)))
                .collect()
        })
        .register_get("flows", |pkg: &mut PackageHandle| pkg.flows(|_, _| true))
        .register_fn("flows_from", |pkg: &mut PackageHandle, value: &str| {
            pkg.flows(|source, _| source.value == value)
        })
        .register_fn("flows_to", |pkg: &mut PackageHandle, host: &str| {
            pkg.flows(|_, sink| sink.address.as_ref().is_some_and(|address| address.host == host))
        })
        .register_get("unparsed", |PackageHandle(run): &mut PackageHandle| -> Array {
            let faults = run
                .context
                .analysis
                .coverage
                .iter()
                .filter_map(|code| Some((code.file, code.unparsed.first()?)));
            let hits = faults.map(|(file, span)| {
                Hit::at_text(&run.context.subject, file_of(file), span.start..span.start)
            });
            hits.map(|hit| Dynamic::from(HitHandle { run: run.clone(), hit: Arc::new(hit) }))
                .collect()
        })
        .register_get("fact", |handle: &mut HitHandle| {
            or_unit(
                handle
                    .hit
                    .evidence
                    .map(|evidence| Dynamic::from(FactHandle(handle.run.clone(), evidence.fact))),
            )
        })
        .register_get("flow", |handle: &mut HitHandle| or_unit(flow_of(handle).map(Dynamic::from)))
        .register_get("source", |handle: &mut HitHandle| {
            or_unit(flow_of(handle).map(|mut flow| Dynamic::from(flow.source())))
        })
        .register_get("is_run", |handle: &mut HitHandle| handle.hit.is_run(&handle.run.context))
        .register_get("by_terms", |handle: &mut HitHandle| handle.hit.is_by_terms())
        .register_get("parsed", |handle: &mut HitHandle| handle.hit.is_parsed(&handle.run.context));
}

fn register_fact(engine: &mut Engine, knowledge: Arc<Knowledge>) {
    engine
        .register_type_with_name::<FactHandle>("Fact")
        .register_get("kind", |fact: &mut FactHandle| fact.get().kind.name())
        .register_get("value", |fact: &mut FactHandle| fact.get().value.clone())
        .register_get("host", |fact: &mut FactHandle| {
            or_unit(fact.get().address.as_ref().map(|address| &*address.host))
        })
        .register_get("scheme", |fact: &mut FactHandle| {
            or_unit(fact.get().address.as_ref().map(|address| &*address.scheme))
        })
        .register_get("host_kind", |fact: &mut FactHandle| fact.get().host_kind().name())
        .register_get("file", |fact: &mut FactHandle| {
            file_handle(&fact.0, Some(file_of(fact.get().site.file)))
        })
        .register_get("disclosed", |fact: &mut FactHandle| fact.0.context.discloses(fact.get()))
        .register_fn("has_trait", |fact: &mut FactHandle, name: &str| -> Fallible<bool> {
            let known = Trait::ALL.into_iter().find(|candidate| candidate.name() == name);
            Ok(fact.get().traits.has(known.ok_or_else(|| format!("there is no trait `{name}`"))?))
        })
        .register_fn("is_in", move |fact: &mut FactHandle, list: &str| {
            value_is_in(&knowledge, &fact.get().value, list)
        })
        .register_fn("report", |fact: &mut FactHandle, detail: &str| {
            fact.0.report(
                Hit::at_evidence(&fact.0.context, Evidence { fact: fact.1, flow: None }),
                detail,
            );
        });
}

fn register_flow(engine: &mut Engine, knowledge: Arc<Knowledge>) {
    engine
        .register_type_with_name::<FlowHandle>("Flow")
        .register_get("from", FlowHandle::source)
        .register_get("to", FlowHandle::sink)
        .register_get("whole", |flow: &mut FlowHandle| flow.get().is_whole)
        .register_get("foreign", move |flow: &mut FlowHandle| {
            knowledge.is_foreign(flow.source().get(), flow.sink().get())
        })
        .register_fn("report", |flow: &mut FlowHandle, detail: &str| {
            let evidence = Evidence { fact: flow.get().to, flow: Some(flow.1) };
            flow.0.report(Hit::at_evidence(&flow.0.context, evidence), detail);
        });
}

fn register_strings(engine: &mut Engine, knowledge: &Arc<Knowledge>) {
    fn address(text: &str) -> Option<Address> {
        Address::parse(text, Some("http"))
    }
    let for_values = knowledge.clone();
    let for_hosts = knowledge.clone();
    let (for_homes, for_names) = (knowledge.clone(), knowledge.clone());
    engine
        .register_fn("is_official", move |url: &str| for_homes.is_official(url))
        .register_fn("borrowed_name", move |text: &str| or_unit(for_names.trusted_name_in(text)))
        .register_fn("host", |url: &str| or_unit(address(url).map(|address| address.host)))
        .register_fn("domain", |url: &str| {
            or_unit(address(url).map(|address| address.domain().to_owned()))
        })
        .register_fn("host_kind", |url: &str| {
            address(url).map_or(HostKind::Unknown, |address| address.kind).name()
        })
        .register_fn("is_in", move |value: &str, list: &str| value_is_in(&for_values, value, list))
        .register_fn("host_in", move |url: &str, list: &str| -> Fallible<bool> {
            let found = for_hosts.host_is_in(list, address(url).as_ref());
            Ok(found.ok_or_else(|| format!("there is no list of hosts `{list}`"))?)
        });
}

fn value_is_in(knowledge: &Knowledge, value: &str, list: &str) -> Fallible<bool> {
    Ok(knowledge
        .value_is_in(list, value)
        .ok_or_else(|| format!("there is no list of values `{list}`"))?)
}
