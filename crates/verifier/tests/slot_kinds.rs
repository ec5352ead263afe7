//! The collector's view of a frame: never a reference where there may be none, and every one that can be used.

use classfile::writer::{Assembler, ClassWriter};
use classfile::{AccessFlags, Bci, ClassFile, ConstantIndex, Kind, Opcode};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rjvm_verifier::SlotKind::{self, *};
use rjvm_verifier::{SlotKinds, VerifyError, slot_kinds};

fn kinds_of(descriptor: &str, code: Assembler) -> Result<SlotKinds, VerifyError> {
    let mut class = ClassWriter::new(49, AccessFlags::PUBLIC, "T", "java/lang/Object");
    class.method(AccessFlags::STATIC, "m", descriptor, code);
    let bytes = class.finish().unwrap();
    let class = ClassFile::parse(&bytes).unwrap();
    slot_kinds(&class, &class.methods[0])
}

/// Stores a constant of some kind.
fn set(code: &mut Assembler, kind: Kind, slot: u16) {
    use Opcode::*;
    code.op([Iconst0, Lconst0, Fconst0, Dconst0, AconstNull][kind as usize]).store(kind, slot);
}

#[test]
fn parameters_fill_the_first_frame() {
    let mut code = Assembler::new(2, 8);
    code.op(Opcode::Lload1).op(Opcode::Lreturn).op(Opcode::Nop);
    let kinds = kinds_of("(ZJ[DFD)J", code).unwrap();
    let frame = kinds.at(Bci(1)).unwrap();
    assert_eq!(frame.locals, [Int, Long, SecondHalf, Reference, Float, Double, SecondHalf, Unusable]);
    assert_eq!(frame.stack, [Long, SecondHalf]);
    assert_eq!([kinds.at(Bci(2)), kinds.at(Bci(999))], [None, None]);
}

#[test]
fn a_handler_sees_only_what_holds_throughout_its_range() {
    let mut code = Assembler::new(1, 2);
    let start = code.here();
    set(&mut code, Kind::Int, 0);
    code.op(Opcode::Return);
    let (handler, at) = (code.here(), code.position());
    code.op(Opcode::Athrow).handler(start, handler, handler, ConstantIndex(0));
    let frame = kinds_of("(LA;LB;)V", code).unwrap().at(at).unwrap();
    assert_eq!((frame.locals, frame.stack), (vec![Unusable, Reference], vec![Reference]));
}

#[test]
fn inside_a_subroutine_the_caller_decides() {
    let mut code = Assembler::new(1, 2);
    let subroutine = code.label();
    let [after_reference, after_int] = [Kind::Reference, Kind::Int].map(|kind| {
        set(&mut code, kind, 0);
        code.branch(Opcode::Jsr, subroutine).position()
    });
    let inside = code.op(Opcode::Return).bind(subroutine).op(Opcode::Astore1).position();
    code.ret(1);
    let kinds = kinds_of("()V", code).unwrap();
    let called_from = |next| kinds.in_frame(inside, |slot| (slot == 1).then_some(next)).unwrap().locals;
    assert_eq!(kinds.at(inside).unwrap().locals, [Unusable, ReturnAddress]);
    assert_eq!(
        [called_from(after_reference), called_from(after_int)],
        [[Reference, ReturnAddress], [Int, ReturnAddress]]
    );
    assert_eq!([after_reference, after_int].map(|bci| kinds.at(bci).unwrap().locals[0]), [Reference, Int]);
}

#[test]
fn unverified_code_cannot_make_an_int_a_reference() {
    let mut code = Assembler::new(1, 2);
    code.op(Opcode::Aload0).op(Opcode::Astore1).op(Opcode::Return);
    assert_eq!(kinds_of("(I)V", code).unwrap().at(Bci(2)).unwrap().locals, [Int, Unusable]);
}

#[test]
fn thousands_of_branches_over_all_the_locals_stay_within_the_limit() {
    let mut code = Assembler::new(1, 65535);
    for slot in (0..65535).step_by(10) {
        set(&mut code, Kind::Reference, slot);
        let next = code.label();
        code.op(Opcode::Iconst0).branch(Opcode::Ifeq, next).bind(next);
    }
    let end = code.position();
    code.op(Opcode::Return);
    let locals = kinds_of("()V", code).unwrap().at(end).unwrap().locals;
    assert_eq!(locals.iter().filter(|&&kind| kind == Reference).count(), 6554);
}

#[test]
fn handlers_nested_past_the_limit_are_refused() {
    let mut code = Assembler::new(1, 0);
    let starts: Vec<_> = (0..60_000).map(|_| code.op(Opcode::Nop).here()).collect();
    let end = code.op(Opcode::Return).here();
    starts.into_iter().fold(code.op(Opcode::Athrow), |code, start| code.handler(start, end, end, ConstantIndex(0)));
    assert!(kinds_of("()V", code).err().unwrap().cause.contains("limit"));
}

/// One step of a program that only sets locals and jumps.
#[derive(Clone, Debug)]
enum Step {
    Set(Kind, u16),
    MaybeJump(prop::sample::Index),
}

/// The kinds before each step, by plain iteration over whole frames.
fn model(steps: &[Step], locals: usize) -> Vec<Vec<SlotKind>> {
    let mut frames = vec![None::<Vec<SlotKind>>; steps.len() + 1];
    let mut pending = vec![(0, vec![Unusable; locals])];
    while let Some((at, mut frame)) = pending.pop() {
        if let Some(known) = &frames[at] {
            frame = known.iter().zip(frame).map(|(&old, new)| if old == new { old } else { Unusable }).collect();
        }
        if frames[at].replace(frame.clone()).as_ref() == Some(&frame) {
            continue;
        }
        match steps.get(at) {
            Some(&Step::Set(kind, slot)) => frame[usize::from(slot)] = if kind == Kind::Int { Int } else { Reference },
            Some(Step::MaybeJump(target)) => pending.push((target.index(steps.len()), frame.clone())),
            None => continue,
        }
        pending.push((at + 1, frame));
    }
    frames.into_iter().flatten().collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn shared_frames_give_what_whole_frames_give(steps in prop::collection::vec(prop_oneof![
        3 => (prop_oneof![Just(Kind::Int), Just(Kind::Reference)], 0..9_u16).prop_map(|(kind, n)| Step::Set(kind, 7 * n)),
        1 => any::<prop::sample::Index>().prop_map(Step::MaybeJump),
    ], 1..60)) {
        let mut code = Assembler::new(1, 60);
        let labels: Vec<_> = steps.iter().map(|_| code.label()).collect();
        let mut positions = Vec::new();
        for (step, &label) in steps.iter().zip(&labels) {
            positions.push(code.bind(label).position());
            match step {
                &Step::Set(kind, slot) => set(&mut code, kind, slot),
                Step::MaybeJump(target) => _ = code.op(Opcode::Iconst0).branch(Opcode::Ifeq, *target.get(&labels)),
            }
        }
        code.op(Opcode::Return);
        let kinds = kinds_of("()V", code).unwrap();
        for (bci, expected) in positions.into_iter().zip(model(&steps, 60)) {
            prop_assert_eq!(kinds.at(bci).unwrap().locals, expected);
        }
    }
}
