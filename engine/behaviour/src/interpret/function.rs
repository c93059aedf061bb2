//! Calls of the package's own functions: computes a summary, and instantiates it for the caller.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::frame::{Frame, Outcome};
use super::graph::EdgeTarget;
use super::heap::{Object, ObjectKind, ProgramPoint, Slot};
use super::ids::{ClosureId, ObjectId, SummaryId};
use super::invocation::Invocation;
use super::summary::SummaryKind;
use super::taint::{Taint, TaintLabel};
use super::value::{Shape, Value, ValueFlags};
use super::{Interpreter, MOST_CALL_DEPTH};
use crate::syntax::{Binding, Expr, Function};
use crate::{PathStep, PathStepKind, Trait};

/// The steps that each summary is charged against its function's budget, however small the function
/// is.
const STEPS_PER_SUMMARY: u64 = 750;
/// A call copies at most this many of the objects that a function returns, and shares the rest with
/// other callers.
const MOST_COPIES: usize = 32;
/// An object that is already this many copies away from its original is shared, and not copied
/// again.
const MOST_GENERATIONS: u8 = 3;
/// A summary's inputs begin with the receiver and the standard input.
const FIRST_PARAMETER: usize = 2;

/// The state of instantiating a summary for one call.
struct Instantiation<'a> {
    summary: SummaryId,
    arguments: &'a [Value],
    point: ProgramPoint,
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
        let summary = self.summary_for(closure, &arguments, call.point);
        if !self.is_an_example_of(closure) {
            self.summaries.closures[closure].was_called = true;
            self.summaries.by_id[summary].counts_as_a_call = true;
        }
        self.connect_arguments(summary, &arguments, &code.name, call);
        let state = &self.summaries.by_id[summary];
        let is_merged = state.is_merged;
        // A merged summary waits on the worklist, so that a thousand calls do not run it a thousand
        // times.
        let waits = is_merged && !state.callers.is_empty();
        if state.is_stale && !state.is_running && !waits && self.call_depth < MOST_CALL_DEPTH {
            self.analyse_summary(summary);
        } else if state.is_stale {
            self.summaries.defer(summary);
        }
        self.summaries.note_call(self.frame.summary, summary);

        let Outcome { returned, thrown, mutations } = self.summaries.by_id[summary].outcome.clone();
        let mutations = mutations.into_iter().map(|(index, value)| (code.clone(), index, value));
        self.mutations.extend(mutations);
        if is_merged {
            // A merged summary's objects, and their contents, belong to all its calls.
            self.share(&returned);
            self.share(&thrown);
            for argument in &arguments {
                self.share(argument);
            }
        }
        let point = self.heap.child_point(call.point, summary.index());
        let mut instantiation =
            Instantiation { summary, arguments: &arguments, point, copies: FxHashMap::default() };
        let thrown = self.instantiate(&thrown, &mut instantiation);
        self.frame.outcome.thrown.join(&thrown);
        self.instantiate(&returned, &mut instantiation)
    }

    /// Whether a document is calling a script's function. An agent may give that function other
    /// arguments than the example does, so it still needs an entry point.
    fn is_an_example_of(&self, closure: ClosureId) -> bool {
        self.frame.origin.traits.has(Trait::Documented)
            && !self.summaries.closures[closure].origin.traits.has(Trait::Documented)
    }

    /// Adds an edge from the taint of each argument to the node of its parameter.
    fn connect_arguments(
        &mut self,
        summary: SummaryId,
        arguments: &[Value],
        function_name: &SmolStr,
        call: &Invocation,
    ) {
        for (index, argument) in arguments.iter().enumerate() {
            if argument.taint.is_empty() {
                continue;
            }
            let node = *self.summaries.by_id[summary].nodes[index]
                .get_or_insert_with(|| self.graph.add_node());
            let hop = PathStep {
                kind: PathStepKind::Passed,
                name: function_name.clone(),
                site: call.site.clone(),
            };
            let passed = self.graph.with_hop(&argument.taint, hop);
            self.graph.connect(&passed, EdgeTarget::Node(node));
        }
    }

    /// The receiver, the standard input, and the value of each parameter.
    fn arguments_for(
        &mut self,
        code: &Function,
        receiver: &Value,
        call: &Invocation,
    ) -> Vec<Value> {
        let receiver = code.receiver.as_ref().map(|_| receiver.clone()).unwrap_or_default();
        let mut arguments = vec![receiver, call.piped.clone()];
        for (index, (target, _)) in code.parameters.iter().enumerate() {
            let point = self.heap.child_point(call.point, std::ptr::from_ref(target).addr());
            let by_keyword = call.named.iter().find(|(keyword, _)| target.is_name(keyword));
            let given = by_keyword.map(|(_, value)| value).or(call.operands.get(index));
            let takes_keywords = code.takes_keywords && index + 1 == code.parameters.len();
            arguments.push(match (target, given) {
                (Expr::Spread(_), _) if takes_keywords => {
                    self.remaining_keywords(code, call, point)
                }
                (Expr::Spread(_), _) => {
                    let list = self.allocate(ObjectKind::List, point);
                    self.fill(list, call.operands.get(index..).unwrap_or_default(), point);
                    self.store(list, Slot::Rest, &call.rest);
                    list.into()
                }
                (_, Some(value)) => value.clone(),
                (_, None) => Value::from_flags(ValueFlags::UNSET).or(&call.rest),
            });
        }
        arguments
    }

    /// A record of the keywords that name no parameter, as `**kwargs` takes them.
    fn remaining_keywords(
        &mut self,
        code: &Function,
        call: &Invocation,
        point: ProgramPoint,
    ) -> Value {
        let record = self.allocate(ObjectKind::Record, point);
        for (keyword, value) in &call.named {
            if !code.parameters.iter().any(|(target, _)| target.is_name(keyword)) {
                self.store_field(record, keyword, value);
            }
        }
        self.store(record, Slot::Rest, &call.rest);
        record.into()
    }

    /// Finds or adds the summary for a call with these arguments, and joins them into its inputs.
    fn summary_for(
        &mut self,
        closure: ClosureId,
        arguments: &[Value],
        point: ProgramPoint,
    ) -> SummaryId {
        let as_input = |argument: &Value| {
            let mut input = argument.without_taint();
            input.flags.set(ValueFlags::TAINTED, !argument.taint.is_empty());
            input
        };
        let inputs: Rc<[Value]> = arguments.iter().map(as_input).collect();
        self.spend(4 + inputs.iter().map(Value::weight).sum::<usize>());
        let callee = &self.summaries.closures[closure];
        let is_recursive = callee.running > 0;
        let code = Rc::as_ptr(&callee.code);
        let key = (closure, self.frame.is_detached, inputs.clone());
        if !is_recursive && let Some(&known) = self.summaries.by_inputs.get(&key) {
            return known;
        }
        let steps_taken = self.summaries.steps.get(&code).copied().unwrap_or(0);
        let merge_key = if is_recursive || steps_taken >= self.precision.steps_per_function {
            Some((closure, Vec::new()))
        } else if steps_taken >= self.precision.steps_before_merging {
            Some((closure, self.relevant_inputs(&inputs)))
        } else {
            None
        };
        // A call whose arguments grow, as in a loop, has one summary for all but the first.
        let of_point =
            self.summaries.by_point.get(&(closure, point)).copied().filter(|_| !is_recursive);
        let known =
            of_point.flatten().or_else(|| self.summaries.merged.get(merge_key.as_ref()?).copied());
        let summary = known.unwrap_or_else(|| {
            *self.summaries.steps.entry(code).or_default() += STEPS_PER_SUMMARY;
            let point = self.point_for_summary(self.summaries.by_id.next_idx());
            self.summaries.add(SummaryKind::Function(closure), point, inputs.clone())
        });
        match (of_point, merge_key) {
            (Some(Some(_)), _) => {}
            (_, Some(merge_key)) => {
                self.summaries.by_id[summary].is_merged = true;
                self.summaries.merged.insert(merge_key, summary);
            }
            (Some(None), None) => {
                self.summaries.by_point.insert((closure, point), Some(summary));
            }
            (None, None) => {
                self.summaries.by_point.insert((closure, point), None);
                self.summaries.by_inputs.insert(key, summary);
            }
        }
        let state = &mut self.summaries.by_id[summary];
        let mut has_grown = !state.is_detached && self.frame.is_detached;
        state.is_detached |= self.frame.is_detached;
        if known.is_none() {
            return summary;
        }
        let (mut known, point) = (state.inputs.to_vec(), state.point);
        for (index, (known, input)) in known.iter_mut().zip(&*inputs).enumerate() {
            has_grown |=
                self.join_widening(known, input, point, usize::MAX - FIRST_PARAMETER - index);
        }
        self.summaries.by_id[summary].inputs = known.into();
        if has_grown {
            self.summaries.invalidate(summary);
        }
        summary
    }

    /// The inputs that say where data goes, such as an address or a client, with their positions.
    fn relevant_inputs(&self, inputs: &[Value]) -> Vec<(usize, Value)> {
        let is_relevant =
            |(_, input): &(usize, &Value)| self.holds_relevant(std::slice::from_ref(*input));
        inputs
            .iter()
            .enumerate()
            .filter(is_relevant)
            .map(|(at, input)| (at, input.clone()))
            .collect()
    }

    /// Runs a function's body on the inputs of one of its summaries.
    pub(super) fn run_function(&mut self, summary: SummaryId, closure: ClosureId) -> Outcome {
        let callee = &mut self.summaries.closures[closure];
        let state = &self.summaries.by_id[summary];
        callee.running += 1;
        let code = callee.code.clone();
        let as_value = |(input, node): (&Value, &Option<_>)| Value {
            taint: node
                .iter()
                .map(|&node| TaintLabel { is_symbolic: true, ..TaintLabel::of(node) })
                .collect(),
            flags: input.flags - ValueFlags::TAINTED,
            shapes: input.shapes.clone(),
        };
        let mut inputs: Vec<_> = state.inputs.iter().zip(&state.nodes).map(as_value).collect();
        let frame = Frame {
            function: Some(code.clone()),
            outer: Some(callee.scope),
            input: std::mem::take(&mut inputs[1]),
            is_detached: state.is_detached,
            ..Frame::new(callee.origin.clone(), summary, state.point)
        };
        let start = self.steps;
        let callee_steps_before = self.steps_in_functions;
        let outcome = self.in_frame(frame, |interpreter| {
            if let Some(name) = &code.receiver {
                interpreter.assign_local(name, std::mem::take(&mut inputs[0]));
            }
            for ((target, default), value) in
                code.parameters.iter().zip(inputs.drain(FIRST_PARAMETER..))
            {
                interpreter.take_parameter(target, default.as_ref(), value);
            }
            for statement in &code.body {
                interpreter.eval(statement);
            }
            std::mem::take(&mut interpreter.frame.outcome)
        });
        let own_steps = self.steps - start - (self.steps_in_functions - callee_steps_before);
        self.steps_in_functions += own_steps;
        *self.summaries.steps.entry(Rc::as_ptr(&code)).or_default() += own_steps;
        self.summaries.closures[closure].running -= 1;
        outcome
    }

    fn take_parameter(&mut self, target: &Expr, default: Option<&Expr>, mut value: Value) {
        if let Some(default) = default.filter(|_| value.flags.contains(ValueFlags::UNSET)) {
            value.join(&self.eval(default));
        }
        value.flags.remove(ValueFlags::UNSET);
        match target {
            Expr::Name(name, _) => self.assign_local(name, value),
            pattern => self.bind(pattern, value, Binding::Local, &(0..0)),
        }
    }

    /// Instantiates a value of a summary: the taint of this call's arguments replaces that of the
    /// parameters, and the caller gets its own copy of each object that the call makes.
    fn instantiate(&mut self, value: &Value, call: &mut Instantiation<'_>) -> Value {
        let mut result = value.clone();
        if value.taint.iter().any(|label| label.is_symbolic) {
            let mut taint = Vec::new();
            for label in value.taint.iter() {
                let nodes = &self.summaries.by_id[call.summary].nodes;
                let index =
                    nodes.iter().position(|node| label.is_symbolic && *node == Some(label.node));
                let Some(index) = index else {
                    taint.push(*label);
                    continue;
                };
                taint.extend(call.arguments[index].taint.iter().map(|given| TaintLabel {
                    features: given.features.then(label.features),
                    trace: self.graph.chain(given.trace, label.trace),
                    ..*given
                }));
            }
            result.taint = Taint::from_iter(taint);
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

    fn copy_for_caller(&mut self, original: ObjectId, call: &mut Instantiation<'_>) -> ObjectId {
        let object = &self.heap.objects[original];
        if object.is_shared || object.owner != call.summary {
            return original;
        }
        if let Some(&copy) = call.copies.get(&original) {
            return copy;
        }
        if object.generation >= MOST_GENERATIONS || call.copies.len() >= MOST_COPIES {
            self.share(&original.into());
            return original;
        }
        let Object { kind, generation, is_exact, .. } = *object;
        let count = object.items.len();
        let point = self.heap.child_point(call.point, original.index());
        let copy = self.allocate(kind, point);
        call.copies.insert(original, copy);
        self.summaries.copied.insert(original);
        for (name, value) in self.fields(original) {
            let value = self.instantiate(&value, call);
            self.store_field(copy, &name, &value);
        }
        let object = &mut self.heap.objects[copy];
        object.items.resize(count.max(object.items.len()), Value::default());
        object.generation = generation + 1;
        object.is_exact &= is_exact;
        for slot in (0..count).map(Slot::Item).chain([Slot::Rest, Slot::Bases]) {
            let value = self.load(original, slot);
            let value = self.instantiate(&value, call);
            self.store(copy, slot, &value);
        }
        copy
    }
}
