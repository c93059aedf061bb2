//! Calls of the package's own functions: works out a summary, and applies it.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::frame::Frame;
use super::graph::Target;
use super::heap::{Kind, ObjectId, Place, Slot};
use super::invocation::Invocation;
use super::label::{Label, Labels};
use super::summary::{ClosureId, Outcome, Subject, SummaryId};
use super::value::{Marks, Shape, Value};
use super::{Interpreter, MOST_CALLS_DEEP};
use crate::syntax::{Binding, Expr, Function};
use crate::{Hop, HopKind};

/// What a summary counts for toward its function's share, however small the function is.
const STEPS_PER_SUMMARY: u64 = 750;
/// Past these, a caller shares the objects that a function returns with its other callers.
const MOST_COPIES: usize = 32;
const MOST_GENERATIONS: u8 = 3;
/// A summary's inputs begin with the receiver and the standard input.
const FIRST_PARAMETER: usize = 2;

/// One call of a summary.
struct Application<'a> {
    summary: SummaryId,
    arguments: &'a [Value],
    place: Place,
    copies: FxHashMap<ObjectId, ObjectId>,
}

impl Interpreter<'_> {
    pub(super) fn call_function(
        &mut self,
        closure: ClosureId,
        receiver: &Value,
        call: &Invocation,
    ) -> Value {
        let code = self.summaries.code_of(closure).clone();
        let arguments = self.arguments_for(&code, receiver, call);
        let summary = self.summary_for(closure, &arguments, call.place);
        for (index, argument) in
            arguments.iter().enumerate().filter(|(_, it)| !it.labels.is_empty())
        {
            let node = *self.summaries.all[summary].nodes[index]
                .get_or_insert_with(|| self.graph.add_node());
            let hop =
                Hop { kind: HopKind::Passed, name: code.name.clone(), site: call.site.clone() };
            let passed = self.graph.through(&argument.labels, hop);
            self.graph.connect(&passed, Target::Node(node));
        }
        let state = &self.summaries.all[summary];
        let is_general = state.is_general;
        // A general summary waits for its next turn, so that a thousand calls do not have it run a thousand times.
        let waits = is_general && !state.callers.is_empty();
        if state.is_stale && !state.is_running && !waits && self.calls_deep < MOST_CALLS_DEEP {
            self.work_out(summary);
        } else if state.is_stale {
            self.summaries.put_off(summary);
        }
        self.summaries.note_call(self.frame.summary, summary);

        let Outcome { returned, thrown, filled } = self.summaries.all[summary].outcome.clone();
        let filled = filled.into_iter().map(|(index, value)| (code.clone(), index, value));
        self.filled.extend(filled);
        if is_general {
            // Its objects, and what they hold, are those of all its calls.
            self.share(&returned);
            self.share(&thrown);
            arguments.iter().for_each(|argument| self.share(argument));
        }
        let place = self.heap.below(call.place, summary.index());
        let mut application =
            Application { summary, arguments: &arguments, place, copies: FxHashMap::default() };
        let thrown = self.for_caller(&thrown, &mut application);
        self.frame.outcome.thrown.add(&thrown);
        self.for_caller(&returned, &mut application)
    }

    /// The receiver, the standard input, and what each parameter is given.
    fn arguments_for(
        &mut self,
        code: &Function,
        receiver: &Value,
        call: &Invocation,
    ) -> Vec<Value> {
        let receiver = code.receiver.as_ref().map(|_| receiver.clone()).unwrap_or_default();
        let mut arguments = vec![receiver, call.piped.clone()];
        let is_named = |target: &Expr, keyword: &SmolStr| matches!(target, Expr::Name(name, _) if name == keyword);
        for (index, (target, _)) in code.parameters.iter().enumerate() {
            let place = self.heap.below(call.place, std::ptr::from_ref(target).addr());
            let by_keyword = call.named.iter().find(|(keyword, _)| is_named(target, keyword));
            arguments.push(
                match (target, by_keyword.map(|(_, value)| value).or(call.operands.get(index))) {
                    (Expr::Spread(_), _)
                        if code.takes_keywords && index + 1 == code.parameters.len() =>
                    {
                        let record = self.make(Kind::Record, place);
                        for (keyword, value) in &call.named {
                            if !code.parameters.iter().any(|(target, _)| is_named(target, keyword))
                            {
                                self.store_field(record, keyword, value);
                            }
                        }
                        self.store(record, Slot::Rest, &call.rest);
                        record.into()
                    }
                    (Expr::Spread(_), _) => {
                        let list = self.make(Kind::List, place);
                        self.fill(list, call.operands.get(index..).unwrap_or_default(), place);
                        self.store(list, Slot::Rest, &call.rest);
                        list.into()
                    }
                    (_, Some(value)) => value.clone(),
                    (_, None) => Value::marked(Marks::UNSET).or(&call.rest),
                },
            );
        }
        arguments
    }

    fn summary_for(&mut self, closure: ClosureId, arguments: &[Value], place: Place) -> SummaryId {
        let as_input = |argument: &Value| {
            let mut input = argument.without_labels();
            input.marks.set(Marks::LABELLED, !argument.labels.is_empty());
            input
        };
        let inputs: Rc<[Value]> = arguments.iter().map(as_input).collect();
        self.spend(4 + inputs.iter().map(Value::weight).sum::<usize>());
        let it = &mut self.summaries.closures[closure];
        it.was_called = true;
        let (recurs, code) = (it.running > 0, Rc::as_ptr(&it.code));
        let key = (closure, self.frame.is_detached, inputs.clone());
        if let Some(&known) = self.summaries.by_inputs.get(&key).filter(|_| !recurs) {
            return known;
        }
        let steps_taken = self.summaries.steps.get(&code).copied().unwrap_or(0);
        let gist = match steps_taken {
            _ if recurs || steps_taken >= self.detail.steps_per_function => Some(Vec::new()),
            _ if steps_taken >= self.detail.steps_for_any_call => Some(self.gist_of(&inputs)),
            _ => None,
        };
        let general = gist.map(|gist| (closure, gist));
        // A call whose arguments grow, as in a loop, has one summary for all but the first.
        let of_place = self.summaries.by_place.get(&(closure, place)).copied().filter(|_| !recurs);
        let known =
            of_place.flatten().or_else(|| self.summaries.general.get(general.as_ref()?).copied());
        let summary = known.unwrap_or_else(|| {
            *self.summaries.steps.entry(code).or_default() += STEPS_PER_SUMMARY;
            let place = self.place_for(self.summaries.all.next_idx());
            self.summaries.add(Subject::Function(closure), place, inputs.clone())
        });
        match (of_place, general) {
            (Some(Some(_)), _) => {}
            (_, Some(general)) => {
                self.summaries.all[summary].is_general = true;
                self.summaries.general.insert(general, summary);
            }
            (Some(None), None) => {
                _ = self.summaries.by_place.insert((closure, place), Some(summary))
            }
            (None, None) => {
                self.summaries.by_place.insert((closure, place), None);
                self.summaries.by_inputs.insert(key, summary);
            }
        }
        let state = &mut self.summaries.all[summary];
        let mut has_grown = !state.is_detached && self.frame.is_detached;
        state.is_detached |= self.frame.is_detached;
        if known.is_none() {
            return summary;
        }
        let (mut known, place) = (state.inputs.to_vec(), state.place);
        for (index, (known, input)) in known.iter_mut().zip(&*inputs).enumerate() {
            has_grown |= self.grow(known, input, place, usize::MAX - FIRST_PARAMETER - index);
        }
        self.summaries.all[summary].inputs = known.into();
        if has_grown {
            self.summaries.queue(summary);
        }
        summary
    }

    /// The inputs that say where data goes, such as an address or a client, by their positions.
    fn gist_of(&self, inputs: &[Value]) -> Vec<(usize, Value)> {
        let is_telling =
            |(_, input): &(usize, &Value)| self.holds_telling(std::slice::from_ref(*input));
        inputs
            .iter()
            .enumerate()
            .filter(is_telling)
            .map(|(at, input)| (at, input.clone()))
            .collect()
    }

    pub(super) fn run_function(&mut self, summary: SummaryId, closure: ClosureId) -> Outcome {
        let (it, state) = (&mut self.summaries.closures[closure], &self.summaries.all[summary]);
        it.running += 1;
        let code = it.code.clone();
        let as_value = |(input, node): (&Value, &Option<_>)| Value {
            labels: node.iter().map(|&node| Label { is_open: true, ..Label::of(node) }).collect(),
            marks: input.marks - Marks::LABELLED,
            shapes: input.shapes.clone(),
        };
        let mut inputs = Vec::from_iter(state.inputs.iter().zip(&state.nodes).map(as_value));
        let frame = Frame {
            function: Some(code.clone()),
            outer: Some(it.scope),
            input: std::mem::take(&mut inputs[1]),
            is_detached: state.is_detached,
            ..Frame::new(it.origin.clone(), summary, state.place)
        };
        let (start, of_callees) = (self.steps, self.steps_in_functions);
        let outcome = self.within(frame, |this| {
            if let Some(name) = &code.receiver {
                this.assign_local(name, std::mem::take(&mut inputs[0]));
            }
            for ((target, default), value) in
                code.parameters.iter().zip(inputs.drain(FIRST_PARAMETER..))
            {
                this.take_parameter(target, default.as_ref(), value);
            }
            code.body.iter().for_each(|statement| drop(this.eval(statement)));
            std::mem::take(&mut this.frame.outcome)
        });
        let own_steps = self.steps - start - (self.steps_in_functions - of_callees);
        self.steps_in_functions += own_steps;
        *self.summaries.steps.entry(Rc::as_ptr(&code)).or_default() += own_steps;
        self.summaries.closures[closure].running -= 1;
        outcome
    }

    fn take_parameter(&mut self, target: &Expr, default: Option<&Expr>, mut value: Value) {
        if let Some(default) = default.filter(|_| value.marks.contains(Marks::UNSET)) {
            value.add(&self.eval(default));
        }
        value.marks.remove(Marks::UNSET);
        match target {
            Expr::Name(name, _) => self.assign_local(name, value),
            pattern => self.bind(pattern, value, Binding::Local, &(0..0)),
        }
    }

    /// A value of a summary, with this call's data in place of the parameters, and with the caller's own
    /// copy of each object that the call makes.
    fn for_caller(&mut self, value: &Value, call: &mut Application<'_>) -> Value {
        let mut result = value.clone();
        if value.labels.iter().any(|label| label.is_open) {
            let mut labels = Vec::new();
            for label in value.labels.iter() {
                let nodes = &self.summaries.all[call.summary].nodes;
                let index =
                    nodes.iter().position(|node| label.is_open && *node == Some(label.node));
                let Some(index) = index else {
                    labels.push(*label);
                    continue;
                };
                labels.extend(call.arguments[index].labels.iter().map(|given| Label {
                    passage: given.passage.then(label.passage),
                    trail: self.graph.chain(given.trail, label.trail),
                    ..*given
                }));
            }
            result.labels = Labels::from_iter(labels);
        }
        if value.objects().next().is_some() {
            let own = |shape: &Shape| match *shape {
                Shape::Object(object) => Shape::Object(self.copy_for_caller(object, call)),
                _ => shape.clone(),
            };
            result.shapes = value.shapes.iter().map(own).collect();
        }
        self.spend(result.weight());
        result
    }

    fn copy_for_caller(&mut self, original: ObjectId, call: &mut Application<'_>) -> ObjectId {
        let it = &self.heap.objects[original];
        if it.is_shared || it.owner != call.summary {
            return original;
        } else if let Some(&copy) = call.copies.get(&original) {
            return copy;
        } else if it.generation >= MOST_GENERATIONS || call.copies.len() >= MOST_COPIES {
            self.share(&original.into());
            return original;
        }
        let (kind, generation, is_exact, count) =
            (it.kind, it.generation, it.is_exact, it.items.len());
        let place = self.heap.below(call.place, original.index());
        let copy = self.make(kind, place);
        call.copies.insert(original, copy);
        self.summaries.copied.insert(original);
        for (name, value) in self.fields(original) {
            let value = self.for_caller(&value, call);
            self.store_field(copy, &name, &value);
        }
        let it = &mut self.heap.objects[copy];
        it.items.resize(count.max(it.items.len()), Value::default());
        (it.generation, it.is_exact) = (generation + 1, it.is_exact && is_exact);
        for slot in (0..count).map(Slot::Item).chain([Slot::Rest, Slot::Bases]) {
            let value = self.load(original, slot);
            let value = self.for_caller(&value, call);
            self.store(copy, slot, &value);
        }
        copy
    }
}
