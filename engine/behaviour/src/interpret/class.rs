//! Classes and their instances.

use std::rc::Rc;

use smol_str::SmolStr;

use super::Interpreter;
use super::frame::Frame;
use super::heap::{Kind, ObjectId, Place, Realm, Slot};
use super::invocation::Invocation;
use super::summary::ClosureId;
use super::value::{Marks, Shape, Value};
use crate::FactKind;
use crate::syntax::Function;

const CONSTRUCTORS: [SmolStr; 2] =
    [SmolStr::new_static("__init__"), SmolStr::new_static("constructor")];
const CONVERSIONS: [SmolStr; 4] = [
    SmolStr::new_static("__str__"),
    SmolStr::new_static("__repr__"),
    SmolStr::new_static("toString"),
    SmolStr::new_static("toJSON"),
];
const AS_TEXT: SmolStr = SmolStr::new_static("<text>");
/// The member of a class that holds its instances. No script can spell it.
const INSTANCES: SmolStr = SmolStr::new_static("<instances>");

impl Interpreter<'_> {
    pub(super) fn define_class(&mut self, code: &Rc<Function>) -> Value {
        let outer = self.open_scope();
        let class = self.make(Kind::Class, self.frame.place.at(&**code));
        self.heap.objects[class].parent = Some(outer);
        let frame = Frame::new(self.frame.origin.clone(), self.frame.summary, self.frame.place);
        let frame = Frame { outer: Some(outer), scope: Some(class), ..frame };
        self.within(frame, |this| {
            code.body.iter().for_each(|statement| drop(this.eval(statement)))
        });
        class.into()
    }

    /// What was set on a function, or on its prototype.
    pub(super) fn properties_of(&mut self, closure: ClosureId) -> ObjectId {
        let place = Place::of(Realm::Functions, closure.index());
        self.make(Kind::Class, place)
    }

    pub(super) fn construct(&mut self, class: ObjectId, call: &Invocation) -> Value {
        let instance = self.instance_of(class.into(), call.place);
        self.initialise(instance, &class.into(), call);
        // Only a class with methods needs to know, and sharing costs precision.
        if self
            .fields(class)
            .iter()
            .any(|(name, it)| it.has(Shape::is_own_callable) && !CONSTRUCTORS.contains(name))
        {
            let known = self.instances_of(class);
            self.store_field(known, &INSTANCES, &instance.into());
        }
        self.keep_as_text(instance, call);
        instance.into()
    }

    /// An object that is printed or serialised gives what these methods return, though no call is written.
    pub(super) fn keep_as_text(&mut self, object: ObjectId, call: &Invocation) {
        for name in &CONVERSIONS {
            let classes = self.load(object, Slot::Bases).or(&object.into());
            let Some(method) = self.inherited(&classes, name) else { continue };
            let call = Invocation { receiver: object.into(), ..call.beside(call.place) };
            if let Some(text) = self.call_own(&method, &call) {
                let data = self.derived([&text]);
                self.store_field(object, &AS_TEXT, &data);
            }
        }
    }

    fn instances_of(&mut self, class: ObjectId) -> ObjectId {
        let place = Place::of(Realm::Classes, class.index());
        self.make(Kind::Store, place)
    }

    pub(super) fn instance_of(&mut self, class: Value, place: Place) -> ObjectId {
        let instance = self.make(Kind::Instance, place);
        self.store(instance, Slot::Bases, &class);
        instance
    }

    /// Calls the nearest constructor of these classes.
    pub(super) fn initialise(&mut self, instance: ObjectId, classes: &Value, call: &Invocation) {
        let call = Invocation { receiver: instance.into(), ..call.clone() };
        let constructor = CONSTRUCTORS.iter().find_map(|name| self.inherited(classes, name));
        if constructor.and_then(|constructor| self.call_own(&constructor, &call)).is_some() {
            return;
        }
        // A class of plain data takes its fields as arguments.
        let mut fields = classes.objects().flat_map(|class| self.fields(class)).collect::<Vec<_>>();
        fields.retain(|(_, value)| !value.has(Shape::is_own_callable));
        for (name, default) in fields.iter().skip(call.operands.len()) {
            if call.values_named(name).next().is_none() && !default.labels.is_empty() {
                self.store_field(instance, name, default);
            }
        }
        for (index, operand) in call.operands.iter().enumerate() {
            match fields.get(index) {
                Some((name, _)) => self.store_field(instance, name, operand),
                None => self.store(instance, Slot::Rest, operand),
            };
        }
        call.named.iter().for_each(|(name, value)| _ = self.store_field(instance, name, value));
        self.store(instance, Slot::Rest, &call.rest);
        // A library's class, such as a thread, may call what it is given.
        self.call_back(&call, &Value::unknown());
    }

    /// The base classes of the class whose method is being followed, and the method's object.
    pub(super) fn parent_classes(&mut self) -> (Value, Value) {
        let scopes = std::iter::successors(self.frame.outer, |&it| self.heap.objects[it].parent);
        let class = { scopes }.find(|&scope| self.heap.kind(scope) == Kind::Class);
        let own_name = self.frame.function.as_ref().and_then(|function| function.receiver.clone());
        let object = self.variable(&own_name.unwrap_or(SmolStr::new_static("this")));
        (
            class.map(|class| self.load(class, Slot::Bases)).unwrap_or_default(),
            object.unwrap_or_default(),
        )
    }

    /// A method is called on each object that the package makes, or else on one with any arguments.
    pub(super) fn call_from_outside(&mut self, closure: ClosureId) {
        let scope = self.summaries.closures[closure].scope;
        let call = Invocation::new(self.site(&(0..0)), self.frame.place);
        let call = Invocation { rest: Value::marked(Marks::SETTING), ..call };
        if self.heap.kind(scope) != Kind::Class {
            self.call_function(closure, &Value::unknown(), &call);
            return;
        }
        // A framework calls the methods of its classes' heirs with what others send.
        let bases = self.load(scope, Slot::Bases);
        let input = bases.shapes.iter().find_map(|base| match base {
            Shape::Library(name) => self.names[*name].library?.receives.as_deref(),
            _ => None,
        });
        let at = self.site(&self.summaries.code_of(closure).first_parameter());
        let input =
            input.map(|input| Value::data(self.record_source(FactKind::Receives, input, &at)));
        let known = self.instances_of(scope);
        let instances = self.load_field(known, &INSTANCES).unwrap_or_else(|| {
            let place = Place::of(Realm::Classes, scope.index());
            let instance = self.instance_of(scope.into(), place);
            self.share(&instance.into());
            self.initialise(instance, &scope.into(), &Invocation { place, ..call.clone() });
            instance.into()
        });
        let call = Invocation { rest: input.unwrap_or(call.rest), ..call };
        for instance in instances.objects() {
            self.call_function(closure, &instance.into(), &call);
        }
    }
}
