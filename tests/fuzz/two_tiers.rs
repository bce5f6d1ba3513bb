//! Makes a program from any bytes, and checks that it does the same in native code as in the interpreter.
//!
//! Its numbers lie at the edges of small integers, and its indices at the edges of arrays. The fuzz target and a seeded
//! search share this.

use std::fmt::Write;

use pegboard::{Engine, Limits, Native};

const INTEGERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "4",
    "(-1)",
    "7",
    "(-8)",
    "16",
    "58",
    "59",
    "63",
    "64",
    "1000003",
    "4294967296",
    "9007199254740993",
    "288230376151711744",
    "576460752303423486",
    "576460752303423487",
    "576460752303423488",
    "(-576460752303423487)",
    "(-576460752303423488)",
    "(-576460752303423489)",
];
const FLOATS: &[&str] =
    &["0.0", "(-0.0)", "1.5", "(-2.0)", "3.0", "1.0e308", "5.0e-324", "9007199254740992.0"];
const OTHERS: &[&str] =
    &["a", "[]", "\"text\"", "f(a,1)", "[1,2,3]", "[a|_]", "g(_)", "1+2", "array(0,1,0,1)", "_"];
const BINARY: &[&str] = &[
    "+", "-", "*", "+", "-", "*", "//", "mod", "rem", "div", "/", "/\\", "\\/", "xor", ">>", "min", "max",
    "copysign",
];
const UNARY: &[&str] = &["-", "+", "abs", "\\", "sqrt", "float", "truncate", "sign"];
const COMPARISONS: &[&str] = &["<", "=<", ">", ">=", "=:=", "=\\="];
const RELATIONS: &[&str] = &["=", "=", "\\=", "==", "\\==", "@<", "@>="];
const KINDS: &[&str] =
    &["var", "nonvar", "integer", "float", "number", "atom", "atomic", "compound", "callable", "string"];
const PREDICATES: usize = 4;

const DRIVER: &str = "
    :- style_check(-singleton), style_check(-no_effect).
    app([], L, L).
    app([X|Xs], L, [X|Ys]) :- app(Xs, L, Ys).
    pick([X|Xs], Xs, X).
    pick([X|Xs], [X|Ys], Y) :- pick(Xs, Ys, Y).
    has(X, [X|_]).
    has(X, [_|Xs]) :- has(X, Xs).
    total([], 0).
    total([X|Xs], Sum) :- total(Xs, Rest), Sum is Rest + X.
    row(0, a). row(1, f(b, 2)). row(2, [1, 2]). row(3, 2.5). row(4, g(_)). row(a, 0). row(f(_, 1), 1).

    solution(Goal, Shown) :-
        call_cleanup(Goal, Last = last),
        copy_term(Goal-Last, Copy, Constraints),
        Shown = Copy-Constraints.
    outcome(Goal, Text) :-
        statistics(inferences, Before),
        catch(findall(Shown, limit(6, solution(Goal, Shown)), Outcome), Ball, copy_term(Ball, Outcome, _)),
        statistics(inferences, After),
        Count is After - Before,
        numbervars(Outcome, 0, _),
        format(string(Text), '~W in ~d', [Outcome, [quoted(true), numbervars(true), max_depth(12), cycles(true)], Count]).
    warm_up(Goal) :- forall(between(1, 60, _), catch(forall(limit(6, Goal), true), _, true)).
    :- catch(outcome((freeze(X, true), dif(X, Y), member(Y, [_]), new_array(1, 0, _)), _), _, true).
";

struct Generator<'a> {
    bytes: std::slice::Iter<'a, u8>,
    /// The variables of the clause that should hold numbers, any terms, and arrays.
    numbers: Vec<String>,
    terms: Vec<String>,
    arrays: Vec<String>,
    made: usize,
    predicate: usize,
}

impl Generator<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.bytes.next().map_or(0, |&byte| usize::from(byte) % bound)
    }

    fn one_of(&mut self, all: &[impl ToString]) -> String {
        all[self.below(all.len())].to_string()
    }

    fn fresh(&mut self) -> String {
        self.made += 1;
        format!("V{}", self.made)
    }

    fn new_number(&mut self) -> String {
        let name = self.fresh();
        self.numbers.push(name.clone());
        name
    }

    fn new_term(&mut self) -> String {
        let name = self.fresh();
        self.terms.push(name.clone());
        name
    }

    fn number(&mut self) -> String {
        match self.below(8) {
            0 => self.one_of(&INTEGERS[..6]),
            1 => self.one_of(INTEGERS),
            2 if self.below(2) == 0 => self.one_of(FLOATS),
            _ => self.one_of(&self.numbers.clone()),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        match if depth == 0 { 0 } else { self.below(10) } {
            0..3 => self.number(),
            3 => format!("{}({})", self.one_of(UNARY), self.expression(depth - 1)),
            4 => format!("({} << ({} mod 70))", self.expression(depth - 1), self.number()),
            _ => format!(
                "{}({}, {})",
                self.one_of(BINARY),
                self.expression(depth - 1),
                self.expression(depth - 1)
            ),
        }
    }

    fn term(&mut self, depth: usize) -> String {
        match if depth == 0 { self.below(6) } else { self.below(10) } {
            0..3 => self.one_of(&self.terms.clone()),
            3 => self.number(),
            4 => self.one_of(OTHERS),
            5 => self.new_term(),
            6 => format!("[{}|{}]", self.term(depth - 1), self.term(depth - 1)),
            7 => format!("[{}, {}]", self.term(depth - 1), self.term(depth - 1)),
            8 => format!("f({}, {})", self.term(depth - 1), self.term(depth - 1)),
            _ => format!("h({}, {}, {})", self.term(depth - 1), self.term(0), self.term(0)),
        }
    }

    /// Arrays have four elements.
    fn index(&mut self) -> String {
        if self.below(2) == 0 {
            self.one_of(&["0", "1", "2", "3", "3", "4", "(-1)"])
        } else {
            self.one_of(&self.numbers.clone())
        }
    }

    fn array_goal(&mut self) -> String {
        let name = self.fresh();
        let goal = match if self.arrays.is_empty() { 0 } else { self.below(7) } {
            0 => format!("new_array(4, {}, {name})", self.number()),
            1 | 2 => format!(
                "array_set({}, {}, {}, {name})",
                self.arrays.last().unwrap().clone(),
                self.index(),
                self.term(0)
            ),
            3 => format!(
                "array_set({}, {}, {}, {name})",
                self.one_of(&self.arrays.clone()),
                self.index(),
                self.number()
            ),
            choice => {
                let array = self.arrays.last().unwrap().clone();
                return match choice {
                    4 => format!("array_get({array}, {}, {})", self.index(), self.new_number()),
                    5 => {
                        format!("array_get({array}, {}, {})", self.new_number(), self.one_of(&INTEGERS[..3]))
                    }
                    _ => format!("array_get({array}, {}, {})", self.index(), self.term(0)),
                };
            }
        };
        self.arrays.push(name);
        goal
    }

    /// The variables that it brings in are not used after it.
    fn inner(&mut self, depth: usize) -> String {
        let counts = (self.numbers.len(), self.arrays.len());
        let goals = self.goals(depth - 1, 3);
        self.numbers.truncate(counts.0);
        self.arrays.truncate(counts.1);
        goals
    }

    fn goals(&mut self, depth: usize, most: usize) -> String {
        Vec::from_iter((0..=self.below(most)).map(|_| self.goal(depth))).join(", ")
    }

    fn goal(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 24 } else { 32 }) {
            0..4 => {
                let value = self.expression(2);
                format!("{} is {value}", self.new_number())
            }
            4 | 5 => format!("{} {} {}", self.expression(1), self.one_of(COMPARISONS), self.expression(1)),
            6..9 => format!("{} {} {}", self.term(1), self.one_of(RELATIONS), self.term(2)),
            9 => format!("{}({})", self.one_of(KINDS), self.term(0)),
            10 => {
                let low = self.number();
                format!("{0} is {low} + 2, between({low}, {0}, {1})", self.fresh(), self.new_number())
            }
            11 => format!("member({}, {})", self.term(1), self.list()),
            12 => format!("has({}, {})", self.term(1), self.list()),
            13 => format!("pick({}, {}, {})", self.list(), self.term(0), self.term(0)),
            14 => format!("app({}, {}, {})", self.list(), self.term(0), self.new_term()),
            15 => format!("row({}, {})", self.term(0), self.term(0)),
            16..19 if self.predicate > 0 => {
                let (callee, first, second) = (self.below(self.predicate), self.number(), self.term(1));
                format!("p{callee}({first}, {second}, {}, {})", self.new_number(), self.new_term())
            }
            16..21 => self.array_goal(),
            21 => "!".into(),
            22 => match self.below(4) {
                0 => format!("arg({}, {}, {})", self.index(), self.term(1), self.new_term()),
                1 => format!("functor({}, {}, {})", self.term(1), self.new_term(), self.new_number()),
                2 => {
                    format!("functor({1}, f, {0})", self.one_of(&["0", "1", "2", "4", "5"]), self.new_term())
                }
                _ => format!("total([{}, {}], {})", self.number(), self.number(), self.new_number()),
            },
            23 => match self.below(4) {
                0 => format!("freeze({}, {} = {})", self.term(0), self.term(0), self.term(0)),
                1 => format!("dif({}, {})", self.term(0), self.term(1)),
                2 => format!("setarg(1, {}, {})", self.term(1), self.number()),
                _ => format!("atom_length(abc, {})", self.term(0)),
            },
            24..27 => format!("({} -> {} ; {})", self.inner(depth), self.inner(depth), self.inner(depth)),
            27 => format!("({} ; {})", self.inner(depth), self.inner(depth)),
            28 => format!("\\+ ({})", self.inner(depth)),
            29 => format!("findall({}, ({}), {})", self.term(0), self.inner(depth), self.new_term()),
            30 => format!("catch(({}), error({}, _), true)", self.inner(depth), self.new_term()),
            _ => format!("({} *-> {} ; true)", self.inner(depth), self.inner(depth)),
        }
    }

    fn list(&mut self) -> String {
        let tail = if self.below(8) == 0 { self.one_of(&["a", "[1|2]"]) } else { "[]".into() };
        format!("[{}, {}, {}|{tail}]", self.term(1), self.term(0), self.term(1))
    }

    fn start_clause(&mut self) {
        (self.numbers, self.terms, self.arrays) =
            (vec!["A".into()], vec!["B".into(), "D".into()], Vec::new());
    }

    fn plain_clause(&mut self) -> String {
        self.start_clause();
        let second = if self.below(3) == 0 { self.term(1) } else { "B".into() };
        let body = self.goals(2, 5);
        let kept = self.arrays.last().cloned().unwrap_or_else(|| self.term(1));
        let result = self.number();
        format!(
            "p{}(A, {second}, C, D) :- {body}, C = {result}, (D = {kept} -> true ; true).\n",
            self.predicate
        )
    }

    /// It has loops that assign to a variable, an array and the rows of another.
    fn clause_with_state(&mut self) -> String {
        self.start_clause();
        let (start, low, high) =
            (self.number(), self.one_of(&["0", "0", "1", "(-1)"]), self.one_of(&["3", "3", "2", "4"]));
        self.numbers
            .extend(["S", "I", "Row[I]", "Row[3-I]", "Grid[I mod 2][I]", "Grid[1][0]"].map(String::from));
        let statement = |this: &mut Self| {
            let target =
                this.one_of(&["S", "Row[I]", "Row[(I+1) mod 4]", "Grid[I mod 2][I]", "Grid[1][3-I]"]);
            format!("{target} := {}", this.expression(2))
        };
        let [first, second, third] = [(); 3].map(|()| statement(self));
        let test = format!("{} {} {}", self.expression(1), self.one_of(COMPARISONS), self.expression(1));
        let choice = self.one_of(&["true", "true", "member(_, [a, b])", "(Row[_] = 1 ; true)"]);
        format!(
            "p{}(A, _, C, D) :- new_array(4, 1, Row), new_array([2, 4], A, Grid), S := {start}, {choice},
                 for(I, {low}, {high}, ({first}, ({test} -> {second} ; {third}))), C = S, D = Row-Grid.\n",
            self.predicate
        )
    }

    /// The first goals for each predicate are of one kind, for it to be compiled for, and the later ones of any.
    fn queries(&mut self) -> Vec<String> {
        let mut queries = Vec::new();
        for predicate in 0..PREDICATES {
            let usual = if self.below(4) == 0 { FLOATS } else { &INTEGERS[..5] };
            let second = self.one_of(OTHERS);
            for turn in 0..12 {
                let first = self.one_of([usual, usual, INTEGERS, INTEGERS, FLOATS, OTHERS][turn / 2]);
                let second = if turn < 6 {
                    second.clone()
                } else {
                    self.one_of(if turn % 2 == 0 { OTHERS } else { INTEGERS })
                };
                let goal = format!("p{predicate}({first}, {second}, _, _)");
                queries.extend((turn % 4 == 0).then(|| format!("warm_up({goal})")));
                queries.push(if turn % 6 == 5 { goal } else { format!("outcome({goal}, Text)") });
            }
        }
        queries
    }
}

/// An engine for each way of running, with the interpreter's first.
pub struct Tiers([(Native, Engine); 4]);

impl Default for Tiers {
    fn default() -> Tiers {
        Tiers([Native::Off, Native::Hot, Native::Always, Native::Erratic].map(|native| {
            let builder =
                Engine::builder().native(native).error_output(std::io::sink()).stack_limit(64 << 20);
            let mut engine = builder.build();
            engine.consult_str("driver.pl", DRIVER).unwrap();
            engine.set_limits(Limits::default().inferences(100_000));
            (native, engine)
        }))
    }
}

/// The first answer or the error with its backtrace, and the count of inferences.
fn outcome(engine: &mut Engine, query: &str) -> String {
    let mut answers = engine.query(query).answers();
    let first = answers.next();
    let text = format!("{first:?} after {}", answers.inferences());
    // A message names a variable by its address.
    Vec::from_iter(text.split('_').map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())))
        .join("_")
}

impl Tiers {
    /// Panics if they differ. Gives how many units they have compiled.
    pub fn compare(&self, bytes: &[u8]) -> u64 {
        let (numbers, terms, arrays) = Default::default();
        let mut generator = Generator { bytes: bytes.iter(), numbers, terms, arrays, made: 0, predicate: 0 };
        let mut program = String::new();
        match generator.below(16) {
            0 => program += ":- set_prolog_flag(occurs_check, true).\n",
            1 => {
                program +=
                    ":- set_prolog_flag(float_overflow, infinity), set_prolog_flag(float_undefined, nan).\n"
            }
            _ => {}
        }
        let collects = generator.below(8) == 0;
        for predicate in 0..PREDICATES {
            generator.predicate = predicate;
            for _ in 0..=generator.below(3) {
                let clause = if generator.below(5) == 0 {
                    generator.clause_with_state()
                } else {
                    generator.plain_clause()
                };
                write!(program, "{clause}").unwrap();
            }
        }
        let mut queries = generator.queries();
        if collects {
            queries.retain(|query| !query.starts_with("warm_up"));
            queries.insert(0, "set_prolog_flag(gc, always)".into());
        }
        let (mut expected, mut units) = (Vec::new(), 0);
        for (native, base) in &self.0 {
            let mut engine = base.fork();
            let loaded = format!("{:?}", engine.consult_str("random.pl", &program).is_ok());
            for (number, query) in queries.iter().enumerate() {
                let outcome = format!("{loaded}: {}", outcome(&mut engine, query));
                expected.extend((*native == Native::Off).then(|| outcome.clone()));
                assert_eq!(
                    expected[number],
                    outcome,
                    "\n{program}\n?- {query}.\nin {native:?}, after {:?}",
                    &queries[..number]
                );
            }
            units += engine
                .query("statistics(native_units, N)")
                .first()
                .unwrap()
                .unwrap()
                .get::<u64>("N")
                .unwrap();
        }
        units
    }
}
