//! An event as a JSON object. `docs/tracing.md` describes the format.

use crate::event::{Action, Event, Method, Place, Variable};
use crate::value::{Summary, Value};
use serde::ser::{Serialize, SerializeMap, Serializer};

/// The `v` of every event. It grows when a member is removed or changes its meaning.
pub const FORMAT_VERSION: u32 = 1;

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("v", &FORMAT_VERSION)?;
        object.serialize_entry("event", event_name(&self.action))?;
        object.serialize_entry("thread", &self.thread.name)?;
        object.serialize_entry("threadId", &self.thread.id)?;
        object.serialize_entry("depth", &self.depth)?;
        match &self.action {
            Action::Instruction(frame) => {
                add_place(&mut object, &frame.place)?;
                object.serialize_entry("op", frame.place.instruction().op)?;
                object.serialize_entry("operands", &frame.place.instruction().operands)?;
                object.serialize_entry("stack", &frame.stack)?;
                object.serialize_entry("locals", &ByName(&frame.locals))?;
            }
            Action::Call(method, arguments) => {
                add_method(&mut object, method)?;
                object.serialize_entry("arguments", &ByName(arguments))?;
            }
            Action::Return(method, value) => {
                add_method(&mut object, method)?;
                value.iter().try_for_each(|value| object.serialize_entry("value", value))?;
            }
            Action::Throw(place, exception) | Action::Catch(place, exception) => {
                add_method(&mut object, &place.method)?;
                object.serialize_entry("at", &place.instruction().pc)?;
                object.serialize_entry("exception", exception)?;
            }
            Action::Unwind(method, exception) => {
                add_method(&mut object, method)?;
                object.serialize_entry("exception", exception)?;
            }
            Action::Initialize(class) => object.serialize_entry("class", class)?,
            Action::Lock(monitor) | Action::Unlock(monitor) => object.serialize_entry("monitor", monitor)?,
        }
        object.end()
    }
}

fn event_name(action: &Action) -> &'static str {
    match action {
        Action::Instruction(_) => "instruction",
        Action::Call(..) => "call",
        Action::Return(..) => "return",
        Action::Throw(..) => "throw",
        Action::Catch(..) => "catch",
        Action::Unwind(..) => "unwind",
        Action::Initialize(_) => "initialize",
        Action::Lock(_) => "lock",
        Action::Unlock(_) => "unlock",
    }
}

fn add_method<M: SerializeMap>(object: &mut M, method: &Method) -> Result<(), M::Error> {
    object.serialize_entry("class", &method.class)?;
    object.serialize_entry("method", &method.name)?;
    object.serialize_entry("descriptor", &method.descriptor)
}

fn add_place<M: SerializeMap>(object: &mut M, place: &Place) -> Result<(), M::Error> {
    add_method(object, &place.method)?;
    object.serialize_entry("line", &place.instruction().line)?;
    object.serialize_entry("pc", &place.instruction().pc)
}

struct ByName<'a>(&'a [Variable]);

impl Serialize for ByName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|variable| (&variable.name, &variable.value)))
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = match self {
            Value::Int(value) => return value.serialize(serializer),
            Value::Boolean(value) => return value.serialize(serializer),
            Value::Null => return serializer.serialize_none(),
            _ => serializer.serialize_map(None)?,
        };
        object.serialize_entry("type", self.type_name())?;
        match self {
            Value::Char(unit) => object.serialize_entry("value", &String::from_utf16_lossy(&[*unit]))?,
            // Many JSON readers would round a number beyond 2^53.
            Value::Long(value) => object.serialize_entry("value", &value.to_string())?,
            Value::Float(bits) => add_real(&mut object, f32::from_bits(*bits))?,
            Value::Double(bits) => add_real(&mut object, f64::from_bits(*bits))?,
            Value::Object(reference) => {
                object.serialize_entry("class", &reference.class)?;
                object.serialize_entry("id", &reference.id)?;
                add_summary(&mut object, &reference.summary)?;
            }
            Value::Int(_) | Value::Boolean(_) | Value::Null | Value::ReturnAddress => {}
        }
        object.end()
    }
}

fn add_real<M: SerializeMap>(object: &mut M, value: impl Serialize + Into<f64> + Copy) -> Result<(), M::Error> {
    match value.into().is_finite() {
        true => object.serialize_entry("value", &value),
        false => object.serialize_entry("value", &spelling::java_decimal(value.into())),
    }
}

fn add_summary<M: SerializeMap>(object: &mut M, summary: &Summary) -> Result<(), M::Error> {
    match summary {
        Summary::Plain => Ok(()),
        Summary::Array(length) => object.serialize_entry("length", length),
        Summary::String(text) => {
            object.serialize_entry("length", &text.length)?;
            object.serialize_entry("value", &String::from_utf16_lossy(&text.start))
        }
        Summary::Labelled(label) => object.serialize_entry("label", label),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::{addition, string};
    use serde_json::{json, to_value};

    #[test]
    fn an_instruction_has_the_documented_members() {
        let expected = json!({
            "v": 1, "event": "instruction", "thread": "main", "threadId": 1, "depth": 1,
            "class": "Sum", "method": "printSth", "descriptor": "()I", "line": 5, "pc": 8,
            "op": "iadd", "operands": "", "stack": [95, 27], "locals": {"a": 95, "b": 27},
        });
        assert_eq!(to_value(addition()).unwrap(), expected);
    }

    #[test]
    fn values_that_json_lacks_survive() {
        let values = [Value::Long(i64::MAX), Value::Float(f32::NAN.to_bits()), string(&[0xd800, 0x1b])];
        let expected = json!([
            {"type": "long", "value": "9223372036854775807"},
            {"type": "float", "value": "NaN"},
            {"type": "object", "class": "java.lang.String", "id": 1, "length": 2, "value": "\u{fffd}\u{1b}"},
        ]);
        assert_eq!(to_value(values).unwrap(), expected);
    }
}
