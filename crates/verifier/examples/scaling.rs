//! Shows that cost is linear: times each shape of class at one size and at ten times that size.
//!
//! `cargo run --release -p rjvm-verifier --example scaling`

use std::time::{Duration, Instant};

use classfile::writer::{Assembler, ClassWriter};
use classfile::{AccessFlags, ClassFile, ConstantIndex, FormatOptions, Kind, Opcode};
use rjvm_verifier::{OfflineClasses, slot_kinds, verify};

/// Adds the `n`th piece of a class, to the class itself or to its one long method.
type Shape = fn(&mut ClassWriter, &mut Assembler, u16);

const SHAPES: [(&str, Shape); 6] = [
    ("straight code", |_, code, _| _ = code.op(Opcode::Iconst0).op(Opcode::Istore0)),
    ("branches, a new local each", |_, code, n| {
        let next = code.label();
        code.op(Opcode::Iconst0).op(Opcode::Dup).store(Kind::Int, n).branch(Opcode::Ifeq, next).bind(next);
        code.max_locals = n + 1;
    }),
    ("branches, a deeper stack each", |_, code, n| {
        let next = code.label();
        code.op(Opcode::Iconst0).op(Opcode::Dup).branch(Opcode::Ifeq, next).bind(next);
        code.max_stack = n + 2;
    }),
    ("handlers", |_, code, _| {
        let (start, handler) = (code.here(), code.op(Opcode::AconstNull).op(Opcode::Athrow).here());
        code.op(Opcode::Pop).handler(start, handler, handler, ConstantIndex(0));
    }),
    ("methods", |class, _, n| {
        let mut code = Assembler::new(0, 0);
        code.op(Opcode::Return);
        class.method(AccessFlags::STATIC, format!("m{n}"), "()V", code);
    }),
    ("fields, each used", |class, code, n| {
        let descriptor = format!("LClass{n};");
        class.field(AccessFlags::STATIC, "f", &descriptor);
        code.with_constant(Opcode::Getstatic, class.pool.field_ref("T", "f", &descriptor)).op(Opcode::Pop);
    }),
];

fn object_class(_: &[u8]) -> Option<Vec<u8>> {
    let mut class = ClassWriter::new(49, AccessFlags::PUBLIC, "java/lang/Object", "");
    class.super_class = ConstantIndex(0);
    class.finish().ok()
}

/// The best time to check, verify and find the slot kinds of a class with so many pieces.
fn cost(shape: Shape, pieces: u16) -> Duration {
    let (mut class, mut code) =
        (ClassWriter::new(49, AccessFlags::PUBLIC, "T", "java/lang/Object"), Assembler::new(2, 1));
    (0..pieces).for_each(|n| shape(&mut class, &mut code, n));
    code.op(Opcode::Return);
    class.method(AccessFlags::STATIC, "long", "()V", code);
    let bytes = class.finish().expect("the class fits the format");
    let once = |_| {
        let start = Instant::now();
        let class = ClassFile::parse_checked(&bytes, &FormatOptions::for_release(17)).expect("it is well formed");
        verify(&class, &mut OfflineClasses::new(object_class).around(&class).expect("it extends Object"))
            .expect("it verifies");
        slot_kinds(&class, &class.methods[class.methods.len() - 1]).expect("it has slot kinds");
        start.elapsed()
    };
    (0..50).map(once).min().unwrap_or_default()
}

fn main() {
    println!("{:30} {:>9} {:>9}  ratio", "pieces", 600, 6000);
    for (name, shape) in SHAPES {
        let (small, large) = (cost(shape, 600), cost(shape, 6000));
        println!("{name:30} {small:>9.0?} {large:>9.0?}  {:5.1}", large.div_duration_f64(small));
    }
}
