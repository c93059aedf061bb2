//! Classes and their instances.

use std::rc::Rc;

use smol_str::SmolStr;

use super::Interpreter;
use super::frame::Frame;
use super::heap::{Namespace, ObjectKind, ProgramPoint, Slot};
use super::ids::{ClosureId, ObjectId};
use super::invocation::Invocation;
use super::value::{Shape, Value, ValueFlags};
use crate::FactKind;
use crate::syntax::Function;

const CONSTRUCTORS: [SmolStr; 2] =
    [SmolStr::new_static("__init__"), SmolStr::new_static("constructor")];
/// The methods that turn an object into text.
const CONVERSIONS: [SmolStr; 4] = [
    SmolStr::new_static("__str__"),
    SmolStr::new_static("__repr__"),
    SmolStr::new_static("toString"),
    SmolStr::new_static("toJSON"),
];
/// The member of an object that holds the taint of its conversion to text.
const AS_TEXT: SmolStr = SmolStr::new_static("<text>");
/// The member of a class that holds its instances. No script can spell it.
const INSTANCES: SmolStr = SmolStr::new_static("<instances>");

impl Interpreter<'_> {
    pub(super) fn define_class(&mut self, code: &Rc<Function>) -> Value {
        let outer = self.open_scope();
        let class = self.allocate(ObjectKind::Class, self.frame.point.at(&**code));
        self.heap.objects[class].parent = Some(outer);
        let frame = Frame::new(self.frame.origin.clone(), self.frame.summary, self.frame.point);
        let frame = Frame { outer: Some(outer), scope: Some(class), ..frame };
        self.in_frame(frame, |interpreter| {
            for statement in &code.body {
                interpreter.eval(statement);
            }
        });
        class.into()
    }

    /// The object that holds what was set on a function, or on its prototype.
    pub(super) fn properties_of(&mut self, closure: ClosureId) -> ObjectId {
        let point = ProgramPoint::synthetic(Namespace::Functions, closure.index());
        self.allocate(ObjectKind::Class, point)
    }

    pub(super) fn construct(&mut self, class: ObjectId, call: &Invocation) -> Value {
        let instance = self.instance_of(class.into(), call.point);
        self.initialise(instance, &class.into(), call);
        // Only a class with methods needs to know its instances, and sharing them costs precision.
        let has_methods = self.fields(class).iter().any(|(name, member)| {
            member.has(Shape::is_own_callable) && !CONSTRUCTORS.contains(name)
        });
        if has_methods {
            let known = self.instances_of(class);
            self.store_field(known, &INSTANCES, &instance.into());
        }
        self.run_conversions(instance, call);
        instance.into()
    }

    /// Calls the object's conversions and keeps their taint. Printing or serialising an object runs
    /// them, though no call is written.
    pub(super) fn run_conversions(&mut self, object: ObjectId, call: &Invocation) {
        for name in &CONVERSIONS {
            let classes = self.load(object, Slot::Bases).or(&object.into());
            let Some(method) = self.inherited(&classes, name) else { continue };
            let call = Invocation { receiver: object.into(), ..call.at_same_site(call.point) };
            if let Some(text) = self.call_own(&method, &call) {
                let data = self.derived([&text]);
                self.store_field(object, &AS_TEXT, &data);
            }
        }
    }

    fn instances_of(&mut self, class: ObjectId) -> ObjectId {
        let point = ProgramPoint::synthetic(Namespace::Classes, class.index());
        self.allocate(ObjectKind::Store, point)
    }

    pub(super) fn instance_of(&mut self, class: Value, point: ProgramPoint) -> ObjectId {
        let instance = self.allocate(ObjectKind::Instance, point);
        self.store(instance, Slot::Bases, &class);
        instance
    }

    /// Calls the nearest constructor of these classes.
    pub(super) fn initialise(&mut self, instance: ObjectId, classes: &Value, call: &Invocation) {
        let call = Invocation { receiver: instance.into(), ..call.clone() };
        let constructor = CONSTRUCTORS.iter().find_map(|name| self.inherited(classes, name));
        if let Some(constructor) = constructor
            && self.call_own(&constructor, &call).is_some()
        {
            return;
        }
        // A class of plain data takes its fields as arguments.
        let mut fields = classes.objects().flat_map(|class| self.fields(class)).collect::<Vec<_>>();
        fields.retain(|(_, value)| !value.has(Shape::is_own_callable));
        for (name, default) in fields.iter().skip(call.operands.len()) {
            if call.values_named(name).next().is_none() && !default.taint.is_empty() {
                self.store_field(instance, name, default);
            }
        }
        for (index, operand) in call.operands.iter().enumerate() {
            match fields.get(index) {
                Some((name, _)) => self.store_field(instance, name, operand),
                None => self.store(instance, Slot::Rest, operand),
            };
        }
        self.store_fields(instance, &call.named);
        self.store(instance, Slot::Rest, &call.rest);
        // A library's class, such as a thread, may call what it is given.
        self.call_back(&call, &Value::unknown());
    }

    /// The base classes of the class whose method is being analysed, and the method's object.
    pub(super) fn parent_classes(&mut self) -> (Value, Value) {
        let mut scopes =
            std::iter::successors(self.frame.outer, |&scope| self.heap.objects[scope].parent);
        let class = scopes.find(|&scope| self.heap.kind(scope) == ObjectKind::Class);
        let own_name = self.frame.function.as_ref().and_then(|function| function.receiver.clone());
        let object = self.variable(&own_name.unwrap_or(SmolStr::new_static("this")));
        let bases = class.map(|class| self.load(class, Slot::Bases)).unwrap_or_default();
        (bases, object.unwrap_or_default())
    }

    /// Calls a function that the package itself never calls. A method is called on each instance
    /// that the package makes, or else on one that is made with unknown arguments.
    pub(super) fn call_entry_point(&mut self, closure: ClosureId) {
        let scope = self.summaries.closures[closure].scope;
        let call = Invocation::new(self.site(&(0..0)), self.frame.point);
        let call = Invocation { rest: Value::from_flags(ValueFlags::CONFIGURABLE), ..call };
        if self.heap.kind(scope) != ObjectKind::Class {
            self.call_function(closure, &Value::unknown(), &call);
            return;
        }
        // A framework calls the methods of its classes' subclasses with input from outside.
        let bases = self.load(scope, Slot::Bases);
        let input = bases.shapes.iter().find_map(|base| match base {
            Shape::Library(name) => self.names[*name].library?.receives.as_deref(),
            _ => None,
        });
        let at = self.site(&self.summaries.code_of(closure).first_parameter());
        let input =
            input.map(|input| Value::tainted(self.record_source(FactKind::Receives, input, &at)));
        let known = self.instances_of(scope);
        let instances = self.load_field(known, &INSTANCES).unwrap_or_else(|| {
            let point = ProgramPoint::synthetic(Namespace::Classes, scope.index());
            let instance = self.instance_of(scope.into(), point);
            self.share(&instance.into());
            self.initialise(instance, &scope.into(), &Invocation { point, ..call.clone() });
            instance.into()
        });
        let call = Invocation { rest: input.unwrap_or(call.rest), ..call };
        for instance in instances.objects() {
            self.call_function(closure, &instance.into(), &call);
        }
    }
}
