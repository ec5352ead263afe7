//! Generates Java methods at random, and compares their results on rjvm and HotSpot.
//!
//! The methods mix every numeric type with branches, loops, arrays, fields, calls and exceptions, and assign in the
//! middle of expressions, which is where fused instructions go wrong. Their *cells* are objects that rarely escape.
//! Each method is called often enough to become hot.
//! `RJVM_PROGRAMS=100 RJVM_SEED=7` runs it at length.

use std::time::Duration;

use testkit::{Jdk, Run};

use crate::random::Random;
use crate::{Vm, setting};

const METHODS: usize = 40;
const CELL_STATEMENTS: &str = "cell0=cell(long1); cell1=cell(int0); cell0=cell1; cell1.link=cell0; \
    if(cell1.link!=null)cell0=cell1.link; if(int1==64)kept=cell0; note(cell0==cell1?2:3);";
const TYPES: [&str; 7] = ["int", "long", "float", "double", "byte", "char", "short"];

#[test]
fn random_methods_give_the_same_results_as_on_hotspot() {
    let (jdk, first) = (Jdk::newest(), 1000 * setting("RJVM_SEED", 1));
    let name = |seed| format!("Program{seed}");
    let seeds = first..first + setting("RJVM_PROGRAMS", 2);
    let sources: Vec<_> = seeds.clone().map(|seed| (name(seed) + ".java", program(&name(seed), seed))).collect();
    let classes = jdk.compile(&sources.iter().map(|(file, text)| (&**file, &**text)).collect::<Vec<_>>(), &["-nowarn"]);
    for (seed, (_, source)) in seeds.zip(&sources) {
        let run = |vm: Vm| {
            vm.command(jdk).arg("-cp").arg(classes.path()).arg(name(seed)).run_with(b"", Duration::from_secs(120))
        };
        let expected = run(Vm::HotSpot).stdout;
        assert_eq!(expected.lines().count(), METHODS);
        for vm in [Vm::Rjvm, Vm::Stressed] {
            let actual = run(vm);
            let mut results = actual.stdout.lines();
            if let Some(wrong) = expected.lines().position(|line| results.next() != Some(line)) {
                let method = source.split("\n\n").find(|method| method.starts_with(&format!("static long m{wrong}(")));
                panic!("{}.m{wrong} differs on {vm:?}:\n{}\n{}", name(seed), method.unwrap(), actual.stderr);
            }
            assert_eq!(actual.status, 0, "{}", actual.stderr);
        }
    }
}

fn program(name: &str, seed: u64) -> String {
    let mut generator = Generator { random: Random::new(seed), loops: Vec::new(), names: 0, locals_only: false };
    let each_type = |text: &str| TYPES.map(|it| text.replace('@', it)).join("\n");
    let members = each_type(
        "static @ @Static; @ @Field; @ @Getter() { return @Field; } void @Setter(@ value) { @Field = value; }
         static @[] @Values(long x) { return new @[] {(@) x, (@) (x >> 7), (@) -x, 1, 0, (@) (x * x), 7, (@) ~x}; }",
    );
    let small: String = TYPES.iter().map(|it| generator.small_method(it)).collect();
    let methods: String = (0..METHODS).map(|n| generator.method(name, n)).collect();
    let calls: String = (0..METHODS).map(|n| format!("case {n}: return m{n}(x, y);\n")).collect();
    let reset = each_type("@Static = 0;");
    format!(
        "public class {name} {{
         static long hash;
         {members}
         static {name} kept; {name} link;
         static {name} cell(long value) {{ var cell = new {name}(); cell.longField = value; return cell; }}
         static void note(long value) {{ hash = hash * 31 + value; }}
         static void note(double value) {{ note(Double.doubleToLongBits(value)); }}
         static void note(float value) {{ note(Float.floatToIntBits(value)); }}
         long pick(long a, long b) {{ return a; }}
         static class Other extends {name} {{ long pick(long a, long b) {{ return b; }} }}
         {small}\n\n{methods}
         static long call(int method, long x, long y) {{ switch (method) {{ {calls} default: throw new Error(); }} }}
         public static void main(String[] arguments) {{
             long[] edges = {{0, 1, -1, 2, 7, 31, 32, 64, 255, -128, 65535, 1L << 31, (1L << 31) - 1, 1L << 63, ~(1L << 63)}};
             for (int method = 0; method < {METHODS}; method++) {{
                 hash = 0; kept = cell(0); {reset}
                 for (int round = 0; round < 1500; round++) {{
                     long x = round < 900 ? edges[round % 15] : round * 0x9E3779B97F4A7C15L >> round;
                     long y = round < 450 ? edges[round / 15 % 15] : round * 0xC2B2AE3D27D4EB4FL >> round / 7;
                     try {{ note(call(method, x, y)); }} catch (RuntimeException e) {{ note(e.getClass().getName().length()); }}
                 }}
                 System.out.println(hash);
             }}
         }}
         }}"
    )
}

struct Generator {
    random: Random,
    /// The numbers of the enclosing loops, which name their labels and counters.
    loops: Vec<usize>,
    names: usize,
    /// In a small method there are only the parameters.
    locals_only: bool,
}

impl Generator {
    fn choose(&mut self, words: &'static str) -> &'static str {
        self.random.pick::<&str>(&words.split(' ').collect::<Vec<_>>())
    }

    fn any_type(&mut self) -> &'static str {
        self.choose("int int int int long long float double byte char short")
    }

    fn fresh_name(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    /// A method that is small enough to be inlined.
    fn small_method(&mut self, it: &str) -> String {
        self.locals_only = true;
        let result = self.expression(it, 2);
        self.locals_only = false;
        format!("static {it} {it}Small({it} {it}0, {it} {it}1) {{ return {result}; }}\n")
    }

    fn method(&mut self, class: &str, number: usize) -> String {
        let each_type = |text: &str| TYPES.map(|it| text.replace('@', it)).join("\n");
        let locals = each_type("@ @0 = (@) x, @1 = (@) y; @[] @Array = @Values(x ^ y);");
        let body: String = (0..4)
            .map(|_| format!("try {{ {} }} catch (RuntimeException e) {{ note(1); }}\n", self.block(3)))
            .collect();
        let notes = each_type("note(@0); note(@1); note(@Static); note(object.@Field); for (@ e : @Array) note(e);");
        format!(
            "static long m{number}(long x, long y) {{ {locals}
             {class} object = (x & 2) == 0 ? new {class}() : new Other(), other = (y & 15) == 3 ? null : new {class}();
             {class} cell0 = cell(x), cell1 = cell(y);
             {body} {notes} note(cell0.longField + cell1.intField + kept.longField); return long0; }}\n\n"
        )
    }

    fn block(&mut self, depth: usize) -> String {
        (0..1 + self.random.below(3)).map(|_| self.statement(depth) + "\n").collect()
    }

    /// Jumps are always under an `if`, so javac finds no statement unreachable.
    fn statement(&mut self, depth: usize) -> String {
        let (it, inner) = (self.any_type(), depth.saturating_sub(1));
        match self.random.below(if depth == 0 { 8 } else { 20 }) {
            0..=4 => self.assignment(it, 3) + ";",
            5 => format!("note({});", self.expression(it, 3)),
            6 => format!("{}.{it}Setter({});", self.object(), self.expression(it, 2)),
            7 => {
                let jump = match self.random.below(4) {
                    0 => format!("return {}", self.expression("long", 1)),
                    _ if self.loops.is_empty() => "throw new IllegalStateException()".into(),
                    _ => format!("{} loop{}", self.choose("break continue"), self.random.pick(&self.loops)),
                };
                format!("if ({} && {}) {jump};", self.condition(1), self.condition(1))
            }
            8 => format!("if ({}) {{ {} }}", self.condition(2), self.block(inner)),
            9 => format!("if ({}) {{ {} }} else {{ {} }}", self.condition(2), self.block(inner), self.block(inner)),
            10..=12 => self.repetition(inner),
            13 => {
                let (selector, step) = (self.expression("int", 2), *self.random.pick(&[1, 1, 37]));
                let case =
                    |n: i32| format!("case {}: {} {}", n * step, self.block(inner), self.choose("break; break; ;"));
                let cases: String = (-1..3).map(case).collect();
                format!("switch ({selector} % 4 * {step}) {{ {cases} default: {} }}", self.block(0))
            }
            14 => {
                let caught =
                    self.choose("ArithmeticException IndexOutOfBoundsException NullPointerException RuntimeException");
                let name = self.fresh_name();
                format!("try {{ {} }} catch ({caught} e{name}) {{ {} }}", self.block(inner), self.block(inner))
            }
            15 => format!("try {{ {} }} finally {{ {} }}", self.block(inner), self.block(0)),
            16 => self.choose(CELL_STATEMENTS).into(),
            17 | 18 => self.short_lived_cell(it, inner),
            _ => format!("synchronized ({}) {{ {} }}", self.object(), self.block(inner)),
        }
    }

    fn short_lived_cell(&mut self, it: &str, depth: usize) -> String {
        let (cell, first) = (format!("own{}", self.fresh_name()), self.expression("long", 1));
        let (condition, added, block) = (self.condition(0), self.expression(it, 1), self.block(depth));
        let escape = self.choose("; ; if(int0==7)kept=@; @.link=@; @.link=cell(int1);note(@.link.longField);");
        format!(
            "var {cell} = cell({first}); if ({condition}) {cell}.{it}Field += {added}; {} {block}
             note({cell}.longField); note({cell}.{it}Getter());",
            escape.replace('@', &cell)
        )
    }

    fn repetition(&mut self, depth: usize) -> String {
        let (n, bound) = (self.fresh_name(), format!("({} & 3)", self.expression("int", 1)));
        self.loops.push(n);
        let body = self.block(depth);
        self.loops.pop();
        match self.random.below(5) {
            0 => format!("loop{n}: for (int i{n} = 0; i{n} < {bound}; i{n}++) {{ {body} }}"),
            1 => format!("loop{n}: for (int i{n} = {bound}; i{n} >= 0; i{n}--) {{ {body} }}"),
            2 => format!("loop{n}: for (int i{n} = 1; i{n} < intArray.length; i{n} += 3) {{ {body} }}"),
            3 => format!("int i{n} = {bound}; loop{n}: while (i{n}-- > 0) {{ {body} }}"),
            _ => format!("int i{n} = 0; loop{n}: do {{ {body} }} while (++i{n} < 2);"),
        }
    }

    fn object(&mut self) -> &'static str {
        self.choose("object object other cell0 cell1")
    }

    fn variable(&mut self, it: &str, depth: usize) -> String {
        match self.random.below(if self.locals_only { 4 } else { 8 }) {
            0..=3 => format!("{it}{}", self.random.below(2)),
            4 => format!("{it}Static"),
            5 => format!("{}.{it}Field", self.object()),
            _ => format!("{it}Array[{}{}]", self.expression("int", depth / 2), self.choose("&7 &7 &7 &7 &7 %9 &7 &7")),
        }
    }

    fn assignment(&mut self, it: &str, depth: usize) -> String {
        let variable = self.variable(it, depth);
        match self.random.below(6) {
            0 => format!("{variable}{}", self.choose("++ --")),
            1 => format!("{}{variable}", self.choose("++ --")),
            2 | 3 => format!("{variable} = {}", self.expression(it, depth)),
            _ => format!("{variable} {}= {}", self.operator(it), self.expression(it, depth)),
        }
    }

    fn operator(&mut self, it: &str) -> &'static str {
        self.choose(if ["float", "double"].contains(&it) { "+ - * / %" } else { "+ + - - * * / % & | ^ << >> >>>" })
    }

    fn constant(&mut self, it: &str) -> String {
        let value = match it {
            "float" | "double" if self.random.below(2) == 0 => {
                self.choose("0.0 -0.0 0.5 1e30 -1e-40 0.0/0 1.0/0 -2.5").into()
            }
            "long" if self.random.below(3) == 0 => format!("{}L", self.random.bits() as i64 >> self.random.below(40)),
            _ => self
                .choose("0 1 1 -1 2 3 5 8 31 32 33 63 64 127 -128 255 1000 32768 -32769 0x7fffffff 0x80000000")
                .to_owned(),
        };
        format!("(({it}) ({value}))")
    }

    fn expression(&mut self, it: &str, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        let text = match self.random.below(if depth == 0 {
            4
        } else if self.locals_only {
            11
        } else {
            18
        }) {
            0 => return self.constant(it),
            1 if !self.loops.is_empty() => format!("i{}", self.random.pick(&self.loops)),
            1..=3 => return self.variable(it, inner),
            4..=8 => format!("{} {} {}", self.expression(it, inner), self.operator(it), self.expression(it, inner)),
            9 => format!(
                "{}{}",
                self.choose(if ["float", "double"].contains(&it) { "-" } else { "- ~" }),
                self.expression(it, inner)
            ),
            10 | 11 => self.assignment(it, inner),
            12 | 13 => {
                let other = self.any_type();
                self.expression(other, inner)
            }
            14 => {
                format!("{} ? {} : {}", self.condition(inner), self.expression(it, inner), self.expression(it, inner))
            }
            15 => format!("{}.{it}Getter()", self.object()),
            16 => format!("{it}Small({}, {})", self.expression(it, inner), self.expression(it, inner)),
            _ => match self.choose("Math.min Math.max object.pick other.pick box") {
                "box" => format!("Long.valueOf({}).longValue()", self.expression("long", inner)),
                method if method.ends_with("pick") => {
                    format!("{method}({}, {})", self.expression("long", inner), self.expression("int", inner))
                }
                method => format!("{method}({}, {})", self.expression(it, inner), self.expression(it, inner)),
            },
        };
        format!("(({it}) ({text}))")
    }

    fn condition(&mut self, depth: usize) -> String {
        let (it, inner) = (self.any_type(), depth.saturating_sub(1));
        match self.random.below(if depth == 0 { 5 } else { 8 }) {
            0 => self.choose("(other==null) (other!=null) (object!=other) (object.getClass()==Other.class)").into(),
            1..=4 => format!(
                "({} {} {})",
                self.expression(it, depth),
                self.choose("< <= == != > >="),
                self.expression(it, inner)
            ),
            5 => format!("!{}", self.condition(inner)),
            _ => format!("({} {} {})", self.condition(inner), self.choose("&& || ^"), self.condition(inner)),
        }
    }
}
