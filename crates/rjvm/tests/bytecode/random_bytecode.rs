//! Generates valid bytecode of shapes that no compiler emits, and compares its results on rjvm and HotSpot.
//!
//! Values stay on the stack across branches, loops, subroutines and collections; locals change type and overlap;
//! blocks are out of order. `RJVM_METHODS=5000 RJVM_SEED=7` runs it at length.

use classfile::Shuffle;
use testkit::Jdk;

use crate::assembly::assemble;
use crate::linker::reports;
use crate::random::Random;
use crate::{Vm, setting};

/// Locals 0 to 6 keep these kinds, named by the letters of their instructions. A reference is an `int[]`.
const FIXED: [(usize, char); 5] = [(0, 'i'), (1, 'l'), (3, 'd'), (5, 'f'), (6, 'a')];
/// The next locals take any kind; after them come loop counters and return addresses.
const FREE: std::ops::Range<usize> = 7..12;
const KINDS: [char; 8] = ['i', 'i', 'i', 'l', 'l', 'f', 'd', 'a'];

/// `test` calls `m` until it is hot. `collect` sometimes moves every object.
const SUPPORT: &str = "
    field static hash J field static round I field static shared I
    test J
      loop: s: getstatic T.round:I invokestatic T.m:(I)V e: next: getstatic T.round:I iconst_1 iadd dup
      putstatic T.round:I sipush 700 if_icmplt loop
      getstatic T.hash:J lconst_0 putstatic T.hash:J iconst_0 dup putstatic T.round:I putstatic T.shared:I lreturn
      h: pop lconst_1 invokestatic T.note:(J)V goto next catch s e h java/lang/RuntimeException
    method static note (J)V getstatic T.hash:J ldc2_w 31L lmul lload_0 ladd putstatic T.hash:J return
    method static mix (IJ)J iload_0 ifeq zero lload_1 iinc 0 3 iload_0 i2l lxor lreturn zero: lload_1 lreturn
    method static fresh (I)[I iconst_2 newarray int dup iconst_1 iload_0 iastore areturn
    method static collect ()V getstatic T.round:I sipush 699 if_icmpne no invokestatic java/lang/System.gc:()V no: return
    method static m (I)V limits 60 30
      iload_0 i2l ldc2_w -7046029254386353131L lmul lstore_1 iload_0 i2d dstore_3 iload_0 i2f fstore 5
      iload_0 invokestatic T.fresh:(I)[I astore 6";

#[test]
fn random_bytecode_gives_the_same_results_as_on_hotspot() {
    let (jdk, first) = (Jdk::newest(), 1_000_000 * setting("RJVM_SEED", 1));
    let sources: Vec<_> = (first..first + setting("RJVM_METHODS", 80)).map(method).collect();
    for sources in sources.chunks(200) {
        let groups: Vec<_> = sources.iter().map(|source| assemble(&format!("{SUPPORT} {source}"))).collect();
        let hotspot = reports(jdk, Vm::HotSpot, 2, &groups, &[]);
        assert!(hotspot.iter().all(|it| it.outcome.parse::<i64>().is_ok()), "the generator is wrong: {hotspot:?}");
        for vm in [Vm::Rjvm, Vm::Stressed] {
            let rjvm = reports(jdk, vm, 2, &groups, &[]);
            let wrong = (0..sources.len()).filter(|&n| hotspot[n].outcome != rjvm[n].outcome);
            if let Some(n) = wrong.min_by_key(|&n| sources[n].len()) {
                panic!("the shortest that differs:\n{}\nHotSpot: {:?}\n{vm:?}: {:?}", sources[n], hotspot[n], rjvm[n]);
            }
        }
    }
}

fn method(seed: u64) -> String {
    let (stack, free, code, elsewhere) = Default::default();
    let mut generator = Generator { random: Random::new(seed), stack, free, code, elsewhere, labels: 0 };
    generator.block(1 + seed as usize % 3, &[]);
    for (slot, kind) in FIXED {
        generator.apply(format!("{kind}load {slot}"), 0, &[kind]);
        generator.consume();
    }
    format!("{} return {}", generator.code, generator.elsewhere)
}

fn slots(kind: char) -> usize {
    if "ld".contains(kind) { 2 } else { 1 }
}

struct Generator {
    random: Random,
    stack: Vec<char>,
    /// The free locals that are known to hold a value.
    free: Vec<(usize, char)>,
    code: String,
    /// Blocks that go after the method's end.
    elsewhere: String,
    labels: usize,
}

impl Generator {
    fn choose(&mut self, words: &'static str) -> &'static str {
        self.random.pick::<&str>(&words.split(' ').collect::<Vec<_>>())
    }

    fn emit(&mut self, text: impl AsRef<str>) {
        self.apply(text, 0, &[]);
    }

    fn apply(&mut self, text: impl AsRef<str>, pops: usize, pushes: &[char]) {
        self.code += &format!("{}\n", text.as_ref());
        self.stack.truncate(self.stack.len() - pops);
        self.stack.extend(pushes);
    }

    fn push(&mut self, kind: char) {
        let locals: Vec<_> =
            FIXED.iter().chain(&self.free).filter(|local| local.1 == kind).map(|local| local.0).collect();
        let value = self.choose("0 1 -1 2 5 33 -100 70000");
        let text = match kind {
            _ if self.random.below(3) > 0 => format!("{kind}load {}", self.random.pick(&locals)),
            'i' => [format!("sipush {}", &value[..value.len().min(4)]), "getstatic T.shared:I".into()]
                [self.random.below(2)]
            .clone(),
            'l' => format!("ldc2_w {value}L"),
            'f' => format!("ldc_w {value}f"),
            'd' => format!("ldc2_w {value}d"),
            _ if self.random.below(12) == 0 => "aconst_null".into(),
            _ => "iload_0 invokestatic T.fresh:(I)[I".into(),
        };
        self.apply(text, 0, &[kind]);
    }

    /// Adds the top value to the hash.
    fn consume(&mut self) {
        let to_long = match self.stack[self.stack.len() - 1] {
            'i' => "i2l",
            'l' => "",
            'f' => "invokestatic java/lang/Float.floatToIntBits:(F)I i2l",
            'd' => "invokestatic java/lang/Double.doubleToLongBits:(D)J",
            _ => "invokestatic java/util/Arrays.hashCode:([I)I i2l",
        };
        self.apply(format!("{to_long} invokestatic T.note:(J)V"), 1, &[]);
    }

    /// Puts a value of some kind on top, unless one is there already.
    fn provide(&mut self, kind: char) {
        if self.stack.last() != Some(&kind) {
            self.push(kind);
        }
    }

    /// Random code that ends with a stack of the given shape.
    fn block(&mut self, depth: usize, shape: &[char]) {
        for _ in 0..self.random.below(8 + 4 * depth) {
            if depth > 0 && self.random.below(5) == 0 { self.control(depth) } else { self.step() }
        }
        while !shape.starts_with(&self.stack) {
            self.consume();
        }
        shape[self.stack.len()..].iter().for_each(|&kind| self.push(kind));
    }

    fn step(&mut self) {
        let any = *self.random.pick(&KINDS);
        let Some(&top) = self.stack.last() else { return self.push(any) };
        match self.random.below(if self.stack.len() > 7 { 1 } else { 16 }) {
            0 => self.consume(),
            1..=3 => self.push(any),
            4..=6 => self.shuffle(),
            7 => {
                let slot = FIXED.iter().find(|local| local.1 == top).unwrap().0;
                self.apply(format!("{top}store {slot}"), 1, &[]);
            }
            8 => {
                let slot = FREE.start + self.random.below(FREE.len() - 1);
                self.free.retain(|&(other, kind)| other + slots(kind) <= slot || slot + slots(top) <= other);
                self.free.push((slot, top));
                self.apply(format!("{top}store {slot}"), 1, &[]);
            }
            9 => self.emit("iinc 0 7"),
            10 if self.random.below(4) == 0 => self.emit("invokestatic T.collect:()V"),
            10 | 11 if top == 'i' => self.apply("putstatic T.shared:I", 1, &[]),
            10..=12 if self.stack.ends_with(&['i', 'l']) => self.apply("invokestatic T.mix:(IJ)J", 2, &['l']),
            _ if top == 'a' && any == 'i' => self.apply("iconst_1 iaload", 1, &['i']),
            _ if top == 'a' => self.emit("dup iconst_1 iload_0 iastore"),
            10..=12 if any != 'a' && any != top => self.apply(format!("{top}2{any}"), 1, &[any]),
            _ => {
                if !self.stack.ends_with(&[top, top]) {
                    self.push(top);
                }
                match self.choose(if "il".contains(top) {
                    "add sub mul xor and or add rem cmp"
                } else {
                    "add sub mul div cmp"
                }) {
                    "cmp" if top == 'i' => self.apply("ishl", 2, &['i']),
                    "cmp" => self.apply(format!("{top}cmp{}", if top == 'l' { "" } else { "g" }), 2, &['i']),
                    operator => self.apply(format!("{top}{operator}"), 2, &[top]),
                }
            }
        }
    }

    /// A stack instruction, if the one chosen fits the values on top.
    fn shuffle(&mut self) {
        use Shuffle::*;
        let all = [(Pop, "pop"), (Pop2, "pop2"), (Dup, "dup"), (DupX1, "dup_x1"), (DupX2, "dup_x2"), (Dup2, "dup2")];
        let (shuffle, name) =
            *self.random.pick(&[&all[..], &[(Dup2X1, "dup2_x1"), (Dup2X2, "dup2_x2"), (Swap, "swap")]].concat());
        let (count, pushes) = shuffle.effect();
        let mut halves: Vec<_> =
            self.stack.iter().flat_map(|&kind| [kind, '-'].into_iter().take(slots(kind))).collect();
        let Some(first) = halves.len().checked_sub(count) else { return };
        let popped = halves.split_off(first);
        if popped[0] != '-' && pushes.first().is_none_or(|&position| popped[position] != '-') {
            self.stack =
                halves.into_iter().chain(pushes.iter().map(|&it| popped[it])).filter(|&it| it != '-').collect();
            self.emit(name);
        }
    }

    /// Generates a block that starts with `entry`, and is entered knowing nothing of the free locals.
    fn arm(&mut self, depth: usize, entry: &[char], exit: &[char]) {
        self.stack = entry.into();
        self.free.clear();
        self.block(depth - 1, exit);
        self.free.clear();
    }

    /// Moves the code generated since `start` to after the method's end.
    fn move_away(&mut self, start: usize) {
        self.elsewhere += &self.code.split_off(start);
    }

    fn control(&mut self, depth: usize) {
        self.labels += 1;
        let (n, choice) = (self.labels, self.random.below(8));
        // No other construct that is open at the same time has this depth.
        let own = FREE.end + depth;
        if choice < 4 {
            self.provide('i');
            self.stack.pop();
        }
        let (shape, start) = (self.stack.clone(), self.code.len());
        match choice {
            0 | 1 => {
                let test = self.choose("ifeq ifne iflt ifge ifgt ifle");
                self.emit(format!("{} {test} a{n}", if choice == 0 { "" } else { "iconst_3 irem" }));
                self.arm(depth, &shape, &shape);
                self.emit(format!("a{n}:"));
            }
            2 | 3 => {
                let exit = [&shape[..shape.len().saturating_sub(choice - 2)], &[*self.random.pick(&KINDS)]].concat();
                let test = if choice == 2 {
                    format!("iload_0 if_icmplt a{n}")
                } else {
                    format!("iconst_3 iand tableswitch 1 a{n},b{n} a{n} b{n}:")
                };
                self.emit(test);
                self.arm(depth, &shape, &exit);
                let is_inline = self.random.below(2) == 0;
                self.emit(if is_inline { format!("goto z{n}") } else { String::new() });
                let start = self.code.len();
                self.emit(format!("a{n}:"));
                self.arm(depth, &shape, &exit);
                if !is_inline {
                    self.emit(format!("goto z{n}"));
                    self.move_away(start);
                }
                self.emit(format!("z{n}:"));
            }
            4 | 5 => {
                let second_entry = if choice == 4 { String::new() } else { format!("iload_0 iconst_1 iand ifeq b{n}") };
                self.emit(format!("iconst_2 istore {own} {second_entry} a{n}:"));
                self.arm(depth, &shape, &shape);
                self.emit(format!("b{n}: iinc {own} -1 iload {own} ifgt a{n}"));
            }
            6 => {
                // The handler covers only straight code, so it never leaves a subroutine.
                self.emit(format!("a{n}: nop"));
                self.arm(1, &shape, &shape);
                self.emit(format!("b{n}: goto z{n} h{n}: pop catch a{n} b{n} h{n} any"));
                self.arm(depth, &[], &shape);
                self.emit(format!("z{n}:"));
            }
            _ => {
                self.emit(format!("a{n}: astore {own}"));
                self.arm(depth, &shape, &shape);
                self.emit(format!("ret {own}"));
                self.move_away(start);
                // Across the calls, a local that the subroutine does not use holds first one kind and then another.
                let kept = own + 8;
                for kind in ['a', 'i'] {
                    self.push(kind);
                    self.apply(format!("{kind}store {kept} jsr a{n} {kind}load {kept}"), 1, &[kind]);
                    self.consume();
                }
            }
        }
    }
}
