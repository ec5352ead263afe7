//! A local is live exactly where some path reads it before writing it.

use classfile::writer::{Assembler, ClassWriter};
use classfile::{AccessFlags, ClassFile, ConstantIndex, Kind, Opcode};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use rjvm_verifier::Liveness;

const LOCALS: u16 = 5;

#[derive(Clone, Debug)]
enum Step {
    Read(u16),
    Write(u16),
    MaybeJump(Index),
    Jump(Index),
}

/// Searches forwards from a step. Those in `protected` can also go to `handler`, before or after their effect.
fn is_read(steps: &[Step], from: usize, slot: u16, protected: &std::ops::Range<usize>, handler: usize) -> bool {
    let (mut seen, mut pending) = (vec![false; steps.len()], vec![from]);
    while let Some(at) = pending.pop() {
        if at == steps.len() || std::mem::replace(&mut seen[at], true) {
            continue;
        }
        pending.extend(protected.contains(&at).then_some(handler));
        match &steps[at] {
            &Step::Read(read) if read == slot => return true,
            &Step::Write(written) if written == slot => {}
            Step::Jump(target) => pending.push(target.index(steps.len())),
            Step::MaybeJump(target) => pending.extend([target.index(steps.len()), at + 1]),
            _ => pending.push(at + 1),
        }
    }
    false
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        2 => (0..LOCALS).prop_map(Step::Read),
        4 => (0..LOCALS).prop_map(Step::Write),
        2 => any::<Index>().prop_map(Step::MaybeJump),
        1 => any::<Index>().prop_map(Step::Jump),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn live_locals_are_those_that_a_search_finds(steps in prop::collection::vec(step(), 1..40), places: [Index; 3]) {
        let [one, other, handler] = places.map(|place| place.index(steps.len()));
        let protected = one.min(other)..one.max(other) + 1;
        let mut code = Assembler::new(1, LOCALS);
        let labels: Vec<_> = (0..=steps.len()).map(|_| code.label()).collect();
        let mut positions = Vec::new();
        for (step, &label) in steps.iter().zip(&labels) {
            positions.push(code.bind(label).position());
            match step {
                &Step::Read(slot) => code.load(Kind::Reference, slot).op(Opcode::Pop),
                &Step::Write(slot) => code.op(Opcode::AconstNull).store(Kind::Reference, slot),
                Step::MaybeJump(to) => code.op(Opcode::Iconst0).branch(Opcode::Ifeq, labels[to.index(steps.len())]),
                Step::Jump(to) => code.branch(Opcode::Goto, labels[to.index(steps.len())]),
            };
        }
        code.bind(labels[steps.len()]).op(Opcode::Return);
        let catch = code.here();
        code.op(Opcode::Pop).branch(Opcode::Goto, labels[handler]);
        code.handler(labels[protected.start], labels[protected.end], catch, ConstantIndex(0));

        let mut class = ClassWriter::new(49, AccessFlags::PUBLIC, "T", "java/lang/Object");
        class.method(AccessFlags::STATIC, "m", "()V", code);
        let bytes = class.finish().unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        let liveness = Liveness::of(&class.methods[0].code(&class.pool).unwrap().unwrap());
        for (at, bci) in positions.into_iter().enumerate() {
            let found: Vec<_> = liveness.before(bci).iter().map(|local| local.slot).collect();
            let expected: Vec<_> = (0..LOCALS).filter(|&slot| is_read(&steps, at, slot, &protected, handler)).collect();
            prop_assert_eq!(found, expected, "before step {}", at);
        }
    }
}
