//! Random programs must do the same when compiled as under a small interpreter: the same answers, output,
//! exceptions and changes to the database. `SEEDS=5000 cargo test --test random programs` tries more.

use std::env;

use crate::common::Capture;
use fastrand::Rng;
use pegboard::Engine;

const DRIVER: &str = include_str!("programs/driver.pl");
const PREDICATES: usize = 6;

const VARIABLES: &[&str] = &["A", "B", "C", "D", "E", "F"];
const COMMON: &[&str] = &["0", "1", "2", "a", "[]"];
const RARE: &[&str] = &["b", "1.5", "\"s\"", "100000000000000000000", "1152921504606846975", "[1,2,f(a)]"];
const COMPARISONS: &[&str] = &["<", ">=", ">", "=<", "=:=", "=\\="];
const TYPES: &[&str] = &["var", "nonvar", "atom", "integer", "number", "atomic", "compound", "float"];

struct Program {
    arities: Vec<usize>,
    clauses: Vec<String>,
    queries: Vec<String>,
}

/// A predicate calls only those before it, so every program ends.
struct Generator {
    rng: Rng,
    arities: Vec<usize>,
    callable: usize,
    /// The module that the goal being made runs in.
    module: &'static str,
}

impl Generator {
    fn program(seed: u64) -> Program {
        let mut rng = Rng::with_seed(seed);
        let arities = (0..PREDICATES).map(|_| rng.usize(1..=4)).collect();
        let mut this = Generator { rng, arities, callable: 0, module: "user" };
        let (mut clauses, mut queries) = (this.search(), Vec::new());
        clauses.extend(this.table());
        for n in 0..PREDICATES {
            this.callable = n;
            clauses.extend(this.predicate(n));
            queries.extend((0..6).map(|_| this.query(n)));
        }
        Program { arities: this.arities, clauses, queries }
    }

    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].into()
    }

    fn var(&mut self) -> String {
        self.pick(VARIABLES)
    }

    fn constant(&mut self) -> String {
        let choices = if self.rng.u8(..5) == 0 { RARE } else { COMMON };
        self.pick(choices)
    }

    fn term(&mut self, depth: u8) -> String {
        match self.rng.u8(..if depth == 0 { 8 } else { 12 }) {
            0..=4 => self.var(),
            5..=7 => self.constant(),
            8 => format!("f({})", self.term(depth - 1)),
            9 => format!("g({})", self.terms(3, depth - 1).join(",")),
            _ => format!("[{}]", self.terms(2, depth - 1).join("|")),
        }
    }

    fn terms(&mut self, count: usize, depth: u8) -> Vec<String> {
        (0..count).map(|_| self.term(depth)).collect()
    }

    fn expression(&mut self, depth: u8) -> String {
        match self.rng.u8(..if depth == 0 { 4 } else { 6 }) {
            0 | 1 => self.pick(&VARIABLES[..3]),
            2 | 3 => self.pick(&["0", "1", "2", "3", "1", "2", "1.5", "1152921504606846975"]),
            _ => {
                let op = self.pick(&["+", "-", "*", "//", "mod"]);
                format!("({} {op} {})", self.expression(depth - 1), self.expression(depth - 1))
            }
        }
    }

    fn test(&mut self) -> String {
        match self.rng.u8(..8) {
            0 => format!("{} {} {}", self.expression(1), self.pick(COMPARISONS), self.expression(0)),
            1..=3 => format!("{}({})", self.pick(TYPES), self.var()),
            4 => format!("{} {} {}", self.var(), self.pick(&["@<", "@>="]), self.pick(&["1", "a"])),
            _ => format!("{} {} {}", self.var(), self.pick(&["==", "\\==", "\\=", "=", "="]), self.term(1)),
        }
    }

    fn call(&mut self) -> String {
        let n = self.rng.usize(..self.callable);
        let args = self.terms(self.arities[n], 1);
        match args.split_last() {
            Some((last, rest @ [_, ..])) if self.rng.u8(..5) == 0 => {
                format!("call(p{n}({}), {last})", rest.join(","))
            }
            _ => format!("p{n}({})", args.join(",")),
        }
    }

    fn simple_goal(&mut self) -> String {
        match self.rng.u8(..35) {
            0..=4 | 27 if self.callable > 0 => self.call(),
            0..=6 => format!("say({})", self.term(1)),
            7..=9 => self.test(),
            10..=12 => format!("{} = {}", self.term(1), self.term(2)),
            13 | 14 => "!".into(),
            15 => format!("{} is {}", self.var(), self.expression(2)),
            16 => format!("arg({}, g({}), {})", self.var(), self.terms(3, 0).join(","), self.term(0)),
            17 => format!("fact({})", self.terms(2, 0).join(",")),
            18 => format!("retract(user:fact({}))", self.terms(2, 0).join(",")),
            19 => format!("add({}, {})", self.pick(&["a", "z"]), self.terms(2, 1).join(",")),
            20 => format!("watch({}, {})", self.var(), self.var()),
            21 => format!("member({}, [{}])", self.var(), self.terms(2, 1).join(",")),
            22 if self.rng.bool() => format!("throw(ball({}))", self.term(1)),
            23 => format!("is_in({})", self.module),
            24 => format!(
                "add({}, {}, ({}))",
                self.pick(&["a", "z"]),
                self.terms(2, 0).join(","),
                self.rule_body()
            ),
            25 if self.rng.bool() => format!("retractall(user:fact({}))", self.terms(2, 0).join(",")),
            25 => format!("retract(user:(fact({}) :- _))", self.terms(2, 0).join(",")),
            26 => format!("functor({}, {}, {})", self.term(1), self.var(), self.pick(&["_", "1"])),
            28 => format!(
                "functor({}, {}, {})",
                self.var(),
                self.pick(&["f", "A"]),
                self.pick(&["0", "1", "_"])
            ),
            29 => format!(
                "between({}, {}, {})",
                self.pick(&["0", "1", "3"]),
                self.pick(&["1", "2", "a"]),
                self.var()
            ),
            30 => format!(
                "member({}, [{}|{}])",
                self.term(1),
                self.terms(2, 1).join(","),
                self.pick(&["[]", "a"])
            ),
            31 => format!("pick({}, [{}], {})", self.term(1), self.terms(4, 1).join(","), self.term(0)),
            32 | 33 => {
                let new = self.rng.u32(..);
                format!("prow({}, V{new}, W{new}), say(V{new}), W{new} = {}", self.term(1), self.term(1))
            }
            _ => self.pick(&["true", "true", "fail"]),
        }
    }

    /// The body of a rule that is asserted as the program runs. It may erase itself.
    fn rule_body(&mut self) -> String {
        let middle = self.pick(&["!", "true", "(true ; !)", "retractall(fact(_,_))"]);
        format!("{} = {}, {middle}, say({})", self.var(), self.term(0), self.var())
    }

    fn goal_in(&mut self, module: &'static str, depth: u8) -> String {
        let outer = std::mem::replace(&mut self.module, module);
        let body = self.body(depth, 2);
        self.module = outer;
        format!("{module}:({body})")
    }

    fn goal(&mut self, depth: u8) -> String {
        if depth == 0 || self.rng.u8(..5) < 3 {
            return self.simple_goal();
        }
        if self.rng.u8(..8) == 0 {
            return self.goal_in(if self.module == "user" { "other" } else { "user" }, depth - 1);
        }
        let [a, b, c] = [(); 3].map(|()| self.body(depth - 1, 2));
        match self.rng.u8(..15) {
            0 | 1 => format!("({} -> {a} ; {b})", self.test()),
            2 => format!("({}, {} -> {a} ; {b})", self.test(), self.test()),
            3 => format!("({a} -> {b} ; {c})"),
            4 => format!("({a} *-> {b} ; {c})"),
            5 => format!("({a} {} {b})", self.pick(&["->", "*->"])),
            6 | 7 => format!("({a} ; {b})"),
            8 => format!("{}(({a}))", self.pick(&["\\+", "once", "call", "ignore"])),
            9 => format!("findall({}, ({a}), {})", self.term(1), self.var()),
            10 => format!("catch(({a}), ball({}), ({b}))", self.term(0)),
            11 | 12 => format!("catch(({a}), error(_,_), ({b}))"),
            13 => format!("forall(({a}), ({b}))"),
            _ => format!("G{0} = ({a} ; {b}), call(G{0})", self.rng.u32(..)),
        }
    }

    fn body(&mut self, depth: u8, most: usize) -> String {
        (0..self.rng.usize(1..=most)).map(|_| self.goal(depth)).collect::<Vec<_>>().join(", ")
    }

    /// A predicate that goes along a list.
    fn search(&mut self) -> Vec<String> {
        let element = self.pick(&["A", "f(A)", "g(B,A,_)", "g(_,1,A)", "[A|B]"]);
        let body = self.pick(&["!", "true", "say(B)"]);
        let first = self.pick(&["pick(_, [], a) :- true", "pick(_, [1|_], _) :- !", "pick(1, _, 2) :- true"]);
        vec![
            first,
            format!("pick(A, [{element}|_], B) :- {body}"),
            "pick(A, [_|T], B) :- pick(A, T, B)".into(),
        ]
    }

    /// Ground facts, whose keys are mostly distinct.
    fn table(&mut self) -> Vec<String> {
        let keys = ["0", "1", "[]", &self.constant(), &self.constant()].map(String::from);
        let count = self.rng.usize(2..=5);
        let row = |key: &String| format!("prow({key}, {}, {}) :- true", self.constant(), self.constant());
        keys[..count].iter().map(row).collect()
    }

    /// Clauses often share most of a head and compare the same terms, as they do in real programs.
    fn predicate(&mut self, n: usize) -> Vec<String> {
        let usual = ["A", "B", "C", "D"].map(|var| match self.rng.u8(..6) {
            0 => format!("[{var}|E]"),
            1 => format!("f({var})"),
            2 if self.rng.bool() => "A".into(),
            _ => var.into(),
        });
        let (left, right) = (self.pick(&["A", "B"]), self.pick(&["A", "B", "1"]));
        let (compares, first) = (self.rng.u8(..3) == 0, self.rng.usize(..3) * 2);
        // A predicate of one small clause is inlined.
        let count = [1, 2, 1, 3, 1, 4][n];
        let clause = |position: usize| {
            let args = usual[..self.arities[n]].iter();
            let args: Vec<_> =
                args.map(|arg| if self.rng.u8(..3) == 0 { self.term(2) } else { arg.clone() }).collect();
            let guard = match self.rng.u8(..6) {
                1.. if compares => format!("{left} {} {right}, ", COMPARISONS[(first + position) % 6]),
                0 | 1 => format!("{}, ", self.test()),
                _ => String::new(),
            };
            let cut = self.pick(&["!, ", "", ""]);
            let body = if count == 1 { self.body(1, 2) } else { self.body(2, 4) };
            format!("p{n}({}) :- {guard}{cut}{body}", args.join(","))
        };
        (0..count).map(clause).collect()
    }

    fn query(&mut self, n: usize) -> String {
        let args: Vec<_> = (0..self.arities[n])
            .map(|_| match self.rng.u8(..8) {
                0..=2 => self.pick(&["0", "1", "2"]),
                3 => self.pick(&["[1|F]", "f(1)", "[2]", "f(0)"]),
                _ => self.term(1),
            })
            .collect();
        format!("{}p{n}({})", self.pick(&["watch(A,B), ", "", ""]), args.join(","))
    }
}

impl Program {
    /// The program with a `main/0` that gives each query to `caller`.
    fn text(&self, clause: impl Fn(&String) -> String, caller: &str) -> String {
        let clauses: String = self.clauses.iter().map(clause).collect();
        let queries: String = self.queries.iter().map(|query| format!("query(({query})).\n")).collect();
        format!("{clauses}{queries}main :- forall(query(Q), report(Q, {caller}(Q))).\n")
    }

    fn interpreted(&self) -> String {
        self.text(|clause| format!(":- assertz(rule(({clause}))).\n"), "interpret")
    }

    fn compiled(&self) -> String {
        self.text(|clause| format!("{clause}.\n"), "call")
    }

    fn dynamic(&self) -> String {
        let declare = |(n, arity)| format!(":- dynamic p{n}/{arity}.\n");
        self.arities.iter().enumerate().map(declare).chain([self.compiled()]).collect()
    }
}

struct Runner {
    base: Engine,
    output: Capture,
}

impl Runner {
    fn new() -> Runner {
        let output = Capture::default();
        let mut base = crate::common::builder().output(output.clone()).build();
        base.consult_str("driver.pl", DRIVER).unwrap();
        assert!(base.query("member(_, [a]), put_attr(_, user, _)").succeeds().unwrap());
        Runner { base, output }
    }

    fn run(&self, program: &str, setup: &str) -> String {
        let (mut engine, start) = (self.base.fork(), self.output.text().len());
        engine.consult_str("random.pl", program).unwrap();
        assert!(engine.query(&format!("{setup}, main")).succeeds().unwrap());
        self.output.text().split_off(start)
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..env::var("SEEDS").map_or(100, |count| count.parse().unwrap())
}

/// The first query whose line of output differs.
fn difference(program: &Program, expected: &str, written: &str) -> Option<String> {
    assert_eq!(expected.lines().count(), program.queries.len());
    let mut lines = program.queries.iter().zip(expected.lines()).zip(written.lines().chain([""]));
    let ((query, expected), written) = lines.find(|((_, expected), written)| expected != written)?;
    Some(format!("{}.\n?- {query}.\nexpected {expected}\ngot      {written}", program.clauses.join(".\n")))
}

#[test]
fn compiled_programs_do_what_the_interpreter_does() {
    const PLAIN: &str = "true";
    const COLLECTING: &str = "set_prolog_flag(gc, always)";
    const OUTDATING: &str = "assertz(outdates)";
    const BOTH: &str = "assertz(outdates), set_prolog_flag(gc, always)";
    for seed in seeds() {
        let (program, runner) = (Generator::program(seed), Runner::new());
        let expected = runner.run(&program.interpreted(), PLAIN);
        for (kind, text) in [("static", program.compiled()), ("dynamic", program.dynamic())] {
            for setup in [PLAIN, COLLECTING, if seed % 4 == 0 { BOTH } else { OUTDATING }] {
                if let Some(fault) = difference(&program, &expected, &runner.run(&text, setup)) {
                    panic!("seed {seed}, {kind}, after {setup}:\n{fault}");
                }
            }
        }
    }
}
