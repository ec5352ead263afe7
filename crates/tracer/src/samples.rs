//! Events and steps for the unit tests: `Sum.printSth`, which adds 95 and 27.

use crate::event::{Action, Event, Frame, Instruction, Method, Place, Thread, Variable};
use crate::step::Step;
use crate::value::{Reference, Summary, Text, Value};
use proptest::test_runner::{Config, RngSeed};
use std::sync::{Arc, LazyLock};

pub fn property_config() -> Config {
    Config { rng_seed: RngSeed::Fixed(122), failure_persistence: None, ..Config::default() }
}

pub fn object(id: u64, class: &'static str, summary: Summary) -> Value {
    Value::Object(Reference { id, class, summary })
}

pub fn string(units: &[u16]) -> Value {
    object(1, "java.lang.String", Summary::String(Text::new(units.into(), units.len()).into()))
}

pub fn variable(name: &'static str, value: i32) -> Variable {
    Variable { name, value: Value::Int(value) }
}

static PRINT_STH: LazyLock<Arc<Method>> = LazyLock::new(|| {
    let code = [
        (0, "bipush", "95", 3),
        (2, "istore_1", "", 3),
        (3, "bipush", "27", 4),
        (5, "istore_2", "", 4),
        (6, "iload_1", "", 5),
        (7, "iload_2", "", 5),
        (8, "iadd", "", 5),
        (9, "ireturn", "", 5),
    ];
    let instructions = code.map(|(pc, op, operands, line)| Instruction {
        pc,
        op,
        operands: operands.to_owned(),
        line: Some(line),
        ..Instruction::default()
    });
    Arc::new(Method {
        class: "Sum".to_owned(),
        name: "printSth".to_owned(),
        descriptor: "()I".to_owned(),
        source_file: Some("Sum.java".to_owned()),
        instructions: instructions.into(),
        ..Method::default()
    })
});

/// The step before the instruction with this index, from 0 to 7.
pub fn step(index: usize) -> Step {
    let stacks: [&[i32]; 8] = [&[], &[95], &[], &[27], &[], &[95], &[95, 27], &[122]];
    let frame = Frame {
        place: Place { method: PRINT_STH.clone(), index },
        stack: stacks[index].iter().copied().map(Value::Int).collect(),
        locals: [variable("a", 95), variable("b", 27)].into_iter().take(index / 2).collect(),
    };
    Step {
        thread: Thread { id: 1, name: "main".into() },
        frame,
        depth: 1,
        calls: vec!["Sum.printSth (Sum.java)".into()],
        monitors: Vec::new(),
        statics: Vec::new(),
        objects: Default::default(),
        notes: Vec::new(),
        output_length: 0,
    }
}

/// The event of the `iadd`.
pub fn addition() -> Event {
    let Step { thread, frame, depth, .. } = step(6);
    Event { thread, depth, action: Action::Instruction(frame) }
}
