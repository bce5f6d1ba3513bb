//! No program can see an update: random programs on `array_set/4`, with no declarations, write what they write
//! with array predicates that always copy. `SEEDS=10000 cargo test --test random plain_arrays` tries more.

use std::collections::HashMap;
use std::mem::{replace, take};
use std::str::Chars;

use crate::updates::search;
use fastrand::Rng;

/// The statements, and the notation for them and for types.
const FORMS: &str = include_str!("plain_arrays/forms.txt");

const TYPES: &[&str] =
    &["a", "a", "a", "a", "aa", "aa", "aa", "aaa", "sa", "ta", "la", "taa", "sta", "asa", "ata", "tsta"];
const DEEPEST_TYPE: usize = 5;

#[derive(Clone, PartialEq)]
struct Variable {
    name: String,
    kind: String,
}

/// The types of a predicate's arguments, after one that bounds its recursion.
#[derive(Clone)]
struct Signature {
    inputs: Vec<String>,
    outputs: Vec<String>,
}

/// One use of a form: the type that `T` stands for, and the variable for each other capital.
struct Instance {
    rest: String,
    names: HashMap<char, String>,
}

#[derive(Default)]
struct Generator {
    random: Rng,
    /// A program uses only a few forms, so that they meet each other often.
    forms: Vec<(&'static str, &'static str)>,
    /// How often in a hundred a use of a variable is its last.
    last_uses: usize,
    predicates: Vec<Signature>,
    numbers: usize,
    /// The first argument of the calls in this clause, if it may make any.
    fuel: Option<&'static str>,
    depth: usize,
    scope: Vec<Variable>,
    /// The variables that the goal being written gives values.
    results: Vec<Variable>,
    goals: Vec<String>,
}

impl Generator {
    fn chance(&mut self, percent: usize) -> bool {
        self.random.usize(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn number(&mut self) -> String {
        self.numbers += 1;
        self.numbers.to_string()
    }

    fn fresh(&mut self) -> String {
        format!("_V{}", self.number())
    }

    fn emit(&mut self, goal: String) {
        self.goals.push(goal);
    }

    /// Ends a goal, whose results can be used from now on.
    fn finish(&mut self, goal: String) {
        self.emit(goal);
        self.admit_results();
    }

    fn admit_results(&mut self) {
        for result in take(&mut self.results).into_iter().filter(|result| !result.kind.is_empty()) {
            self.scope.retain(|variable| *variable != result);
            self.scope.push(result);
        }
    }

    fn result(&mut self, name: &str, kind: &str) -> String {
        self.results.push(Variable { name: name.into(), kind: kind.into() });
        name.into()
    }

    fn index(&mut self) -> String {
        if self.chance(80) {
            return self.pick(&["0", "0", "0", "1"]).into();
        }
        let index = self.fresh();
        self.emit(format!("coin({index})"));
        index
    }

    /// One of the variables that fit, and most often the newest.
    fn choose(&mut self, fits: impl Fn(&str) -> bool) -> Option<Variable> {
        let mut fitting: Vec<_> =
            self.scope.iter().filter(|variable| fits(&variable.kind)).cloned().collect();
        if self.chance(40) { fitting.pop() } else { self.random.choice(fitting) }
    }

    fn spend(&mut self, used: &Variable) -> String {
        if self.chance(self.last_uses) {
            self.scope.retain(|variable| variable != used);
        }
        used.name.clone()
    }

    /// A term of a type that is no number, with the parts that `part` makes.
    fn compound(&mut self, kind: &str, part: fn(&mut Self, &str) -> String) -> String {
        let (outer, inner) = kind.split_at(1);
        let parts = [part(self, inner), part(self, if outer == "t" { "" } else { inner })];
        construct(outer, &parts)
    }

    fn value(&mut self, kind: &str) -> String {
        if kind.is_empty() {
            return if self.chance(4) { self.fresh() } else { self.number() };
        } else if let Some(variable) = self.choose(|own| own == kind).filter(|_| self.chance(90)) {
            return self.spend(&variable);
        } else if !kind.starts_with('a') || self.chance(15) {
            return self.compound(kind, Self::value);
        }
        let (array, inner) = (self.fresh(), kind.trim_start_matches('a'));
        let (sizes, element) = (vec!["2"; kind.len() - inner.len()].join(", "), self.value(inner));
        self.emit(format!("new_array([{sizes}], {element}, {array})").replace("[2]", "2"));
        array
    }

    fn pattern(&mut self, kind: &str) -> String {
        if !kind.is_empty() && self.chance(if kind.starts_with('a') { 5 } else { 50 }) {
            return self.compound(kind, Self::pattern);
        }
        let name = self.fresh();
        self.result(&name, kind)
    }

    /// A place for a result, which is sometimes known elsewhere before it has its value.
    fn output(&mut self, kind: &str) -> String {
        let (place, other) = (self.pattern(kind), self.fresh());
        let goal = match self.random.usize(..40) {
            0 => format!("{} = {place}", self.result(&other, kind)),
            1 => format!("same({place}, {})", self.result(&other, kind)),
            2 => format!("{} = t({place}, 0)", self.result(&other, &format!("t{kind}"))),
            3 if place.starts_with('_') => format!("freeze({place}, b_setval(kept, {place}))"),
            _ => return place,
        };
        self.emit(goal);
        place
    }

    /// Updates a number deep inside a value, and builds each level around it again.
    fn updated(&mut self, old: &str, kind: &str) -> String {
        let Some((outer, inner)) = kind.split_at_checked(1) else { return self.number() };
        let (part, other, new) = (self.fresh(), self.fresh(), self.fresh());
        if outer == "a" {
            let index = self.index();
            if !inner.is_empty() {
                self.emit(format!("array_get({old}, {index}, {part})"));
            }
            let part = self.updated(&part, inner);
            self.emit(format!("array_set({old}, {index}, {part}, {new})"));
        } else {
            let (mut parts, at) = ([part, other], usize::from(outer != "t" && self.chance(30)));
            self.emit(format!("{old} = {}", construct(outer, &parts)));
            parts[at] = self.updated(&parts[at], inner);
            self.emit(format!("{new} = {}", construct(outer, &parts)));
        }
        new
    }

    fn update(&mut self) {
        let Some(variable) = self.choose(|_| true) else { return };
        let old = self.spend(&variable);
        let name = self.updated(&old, &variable.kind);
        self.scope.push(Variable { name, ..variable });
    }

    fn print(&mut self, variable: &Variable) {
        let printer = self.pick(&["peek", "peek", "show"]);
        self.emit(format!("{printer}({})", variable.name));
    }

    fn call(&mut self, fuel: &str) {
        let number = self.random.usize(..self.predicates.len());
        let Signature { inputs, outputs } = self.predicates[number].clone();
        let mut args: Vec<_> = inputs.iter().map(|kind| self.value(kind)).collect();
        if matches!(&inputs[..], [first, second, ..] if first == second) && self.chance(25) {
            args[1] = args[0].clone();
        }
        let is_closure = inputs.len() == 1 && inputs == outputs && self.chance(30);
        let goal = if self.chance(8) {
            // The results are bound already, or are one variable, so the call may well fail.
            let (result, is_bound) = (self.fresh(), self.chance(50));
            for kind in &outputs {
                args.push(if is_bound || *kind != outputs[0] { self.value(kind) } else { result.clone() });
            }
            format!("( p{number}({fuel}, {}) -> show({result}) ; true )", args.join(", "))
        } else if is_closure {
            let goal =
                self.pick(&["p{}", "[_F, _A, _B]>>p{}(_F, _A, _B)"]).replace("{}", &number.to_string());
            format!("foldl({goal}, [{fuel}, 0], {}, {})", args[0], self.output(&outputs[0]))
        } else {
            args.extend(outputs.iter().map(|kind| self.output(kind)));
            format!("p{number}({fuel}, {})", args.join(", "))
        };
        self.finish(goal);
    }

    /// Writes the goals of a form, up to its end or a `»`.
    fn expand(&mut self, form: &mut Chars, instance: &mut Instance) {
        let (mut goal, mut spent) = (String::new(), Vec::new());
        loop {
            match form.next() {
                end @ (None | Some('&' | '»')) => {
                    self.scope.retain(|variable| !spent.contains(variable));
                    if !goal.trim().is_empty() {
                        self.finish(take(&mut goal).trim().into());
                    }
                    if end != Some('&') {
                        return;
                    }
                }
                Some('«') => {
                    let (scope, results, goals) =
                        (self.scope.clone(), take(&mut self.results), take(&mut self.goals));
                    self.emit("true".into());
                    self.expand(form, instance);
                    spent.extend(scope.iter().filter(|variable| !self.scope.contains(variable)).cloned());
                    (self.scope, self.results) = (scope, results);
                    goal += &format!("( {} )", replace(&mut self.goals, goals).join(", "));
                }
                Some('{') => {
                    let hole: String = form.take_while(|&c| c != '}').collect();
                    let hole = hole.replace('T', &instance.rest);
                    goal += &match (hole.strip_prefix('>'), hole.split_once(':')) {
                        (Some(kind), _) => self.output(kind),
                        (_, Some((letter, kind))) => {
                            let name = self.name(letter.parse().unwrap(), instance);
                            self.result(&name, kind)
                        }
                        _ => self.value(&hole),
                    };
                }
                Some('~') => self.block(2),
                Some('#') => goal += &self.index(),
                Some('@') => goal += &self.number(),
                Some(letter @ 'A'..='Z') => goal += &self.name(letter, instance),
                Some(other) => goal.push(other),
            }
        }
    }

    fn name(&mut self, letter: char, instance: &mut Instance) -> String {
        instance.names.entry(letter).or_insert_with(|| self.fresh()).clone()
    }

    fn form(&mut self) {
        let at = self.random.usize(..self.forms.len());
        let (outer, form) = self.forms[at];
        let subject = self.choose(|kind| kind.starts_with(outer) && kind.len() < DEEPEST_TYPE);
        let Some(subject) = subject.filter(|_| self.depth < 3 || !form.contains('~')) else { return };
        if form.contains('X') {
            self.spend(&subject);
        }
        let (rest, names) = (subject.kind[outer.len()..].into(), [('X', subject.name)].into());
        self.expand(&mut form.chars(), &mut Instance { rest, names });
    }

    fn create(&mut self, kind: &str) {
        let (value, name) = (self.value(kind), self.fresh());
        self.result(&name, kind);
        self.finish(format!("{name} = {value}"));
    }

    fn block(&mut self, most: usize) {
        self.depth += 1;
        for _ in 0..self.random.usize(most / 2..=most) {
            match (self.random.usize(..10), self.fuel) {
                (0..=1, Some(fuel)) => self.call(fuel),
                (2, _) => self.choose(|_| true).iter().for_each(|variable| self.print(variable)),
                _ => self.form(),
            }
            if self.chance(50) {
                self.update();
            }
        }
        self.depth -= 1;
    }

    fn print_some(&mut self, percent: usize) {
        for variable in self.scope.clone() {
            if self.chance(percent) {
                self.print(&variable);
            }
        }
    }

    fn end_clause(&mut self, head: &str) -> String {
        self.scope.clear();
        format!("{head} :-\n    {}.\n", take(&mut self.goals).join(",\n    "))
    }

    /// A clause whose first argument is 0 and that calls no `p`, or one that counts it down.
    fn clause(&mut self, number: usize, recurs: bool) -> String {
        let Signature { inputs, outputs } = self.predicates[number].clone();
        let mut args: Vec<_> = inputs.iter().map(|kind| self.pattern(kind)).collect();
        self.fuel = recurs.then_some("_M");
        self.finish(if recurs { "_N > 0, _M is _N - 1, tick" } else { "true" }.into());
        let size = self.random.usize(..4);
        self.block(size);
        for kind in &outputs {
            let (value, result) = (self.value(kind), self.fresh());
            match self.random.usize(..4) {
                0 => self.emit(format!("{result} = {value}")),
                1 => self.goals.insert(0, format!("{result} = {value}")),
                _ => {
                    args.push(value);
                    continue;
                }
            }
            args.push(result);
        }
        self.print_some(20);
        self.end_clause(&format!("p{number}({}, {})", if recurs { "_N" } else { "0" }, args.join(", ")))
    }

    fn program(seed: u64) -> String {
        let mut this = Generator { random: Rng::with_seed(seed), ..Generator::default() };
        let sections: Vec<_> = FORMS.split("\n\n").map(forms).filter(|forms| !forms.is_empty()).collect();
        let all = sections.concat();
        this.forms = (0..this.random.usize(3..20)).map(|_| this.pick(&all)).collect();
        if this.chance(40) {
            this.forms.truncate(2);
            this.forms.extend(&sections[0]);
        }
        this.last_uses = this.pick(&[50, 75, 90, 100]);
        let kinds = [this.pick(TYPES), this.pick(TYPES)];
        let kinds = [kinds[0], kinds[0], kinds[1], &kinds[0][kinds[0].len().min(2) - 1..]];
        for _ in 0..this.random.usize(1..=3) {
            let inputs: Vec<String> =
                (0..this.pick(&[1, 1, 2, 2, 3])).map(|_| this.pick(&kinds).into()).collect();
            let mut outputs: Vec<_> = inputs.iter().filter(|_| this.chance(80)).cloned().collect();
            outputs.extend(this.chance(30).then(|| this.pick(&kinds).into()));
            this.predicates.push(Signature { inputs, outputs });
        }
        let mut text = String::new();
        for number in 0..this.predicates.len() {
            if this.chance(8) {
                let Signature { inputs, outputs } = &this.predicates[number];
                text += &format!(":- dynamic p{number}/{}.\n", 1 + inputs.len() + outputs.len());
            }
            for &recurs in
                this.pick(&[&[false, true][..], &[true, false], &[false, true, true], &[false, false, true]])
            {
                text += &this.clause(number, recurs);
            }
        }
        this.fuel = Some(this.pick(&["0", "1", "1", "2"]));
        for kind in &kinds[1..3] {
            this.create(kind);
            this.update();
        }
        this.block(8);
        this.print_some(90);
        text + &this.end_clause("main")
    }
}

/// The levels that each subject must start with, and the goals.
fn forms(section: &str) -> Vec<(&str, &str)> {
    let lines = section.lines().filter(|line| !line.starts_with('%')).filter_map(|line| line.split_once(' '));
    lines.map(|(kind, form)| (kind.trim_end_matches('T'), form)).collect()
}

fn construct(outer: &str, [first, second]: &[String; 2]) -> String {
    match outer {
        "a" => format!("array({first}, {second})"),
        "l" => format!("[{first}, {second}]"),
        name => format!("{name}({first}, {second})"),
    }
}

#[test]
fn plain_programs_write_what_they_would_by_copying() {
    let tally = search(150, |seed| [seed; 2].map(Generator::program));
    assert!(tally.lines > 5 * tally.programs && tally.updates > 5 * tally.programs, "{tally:?}");
}
