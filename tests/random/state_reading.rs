//! No program can see an update: random programs with state write what their readings write.
//!
//! Each reading is made here, not by the engine: every assignment names a new variable, and arrays are
//! copied with `=../2`. `SEEDS=10000 cargo test --test random state_reading` tries more programs.

use crate::common::project;
use crate::updates::search;

/// The reading of an assignment to a place with a list of subscripts.
const SET: &str = "
    set(A, [], V, V) :- nonvar(A).
    set(A, [I|Is], V, B) :- array_get(A, I, X), set(X, Is, V, Y), array_set(A, I, Y, B).
";

/// Plain goals that give `$` an array. `@` and `?` are arrays of its rank, and `#` is an element for it.
const HELPERS: &[&str] = &[
    "$ = @",
    "same(@, $)",
    "both(@, _, $)",
    "either(@, ?, $), tick",
    "first(s(@, ?), $)",
    "row(array(@, ?), 0, $)",
    "new_array(2, #, $)",
    "array_set(@, 0, #, $)",
    "put(0, #, @, $)",
    "other:put(1, #, @, $)",
    "stored_set(@, 0, #, $)",
    "put_and_old(@, #, _, $)",
    "put_and_peek(@, ?, #, $)",
    "put_and_peek(@, @, #, $)",
    "put_twice(@, ?, #, #, _, $)",
    "put_first(s(@, ?), #, s(_, $))",
    "put_wrapped(@, #, s($, _))",
    "put_and_fail(@, #, $)",
    "rotate([#, #], @, ?, $, _)",
    "foldl(put, [0, 1], [#, #], @, $)",
    "apply_to(put(0, #), @, $)",
    "maplist(put(0, #), [@, ?], [_, $])",
    "relay(@, $)",
    "relay_after(keeps, @, $)",
];

/// Plain goals that look at a value, or keep it for later.
const OBSERVERS: &[&str] = &[
    "assertz(saved(@))",
    "peek(@)",
    "b_setval(kept, @)",
    "nb_setval(copied, @)",
    "watch(@)",
    "watch_after(abolish, @)",
    "watch_after(updates, @)",
];

/// Goals with a subscript in a goal argument, which make `$` the elements of `@`.
const COLLECTORS: &[&str] = &[
    "maplist([#, ?]>>(? = @[#]), [0, 1], $)",
    "findall(@[#], between(0, 1, #), $)",
    "once(findnsols(2, ?, ( member(#, [0, 1]), ? = @[#] ), $))",
];

/// A value is an integer, or an array of two values. Its rank is how many subscripts it takes.
const TYPES: [&str; 3] = ["integer", "array(integer)", "array(array(integer))"];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    In,
    InOut,
    Out,
}

#[derive(Clone)]
struct Variable {
    name: String,
    rank: usize,
    is_assignable: bool,
    /// The value is inside a term, as in `s(Value, 0)`.
    is_wrapped: bool,
    /// The variable of the reading that has its value now.
    now: String,
}

/// A variable or an element of it, with its indices as the reading has them.
struct Place {
    text: String,
    variable: usize,
    indices: Vec<String>,
}

/// The same term or goal in the program and in its reading.
type Both = (String, String);

struct Generator {
    random: fastrand::Rng,
    names: usize,
    predicates: Vec<Vec<(Mode, usize)>>,
    scope: Vec<Variable>,
    /// The conjunction of the reading that is being written. Methods return the program's own text.
    goals: Vec<String>,
    program: String,
    reading: String,
}

impl Generator {
    fn new(seed: u64) -> Generator {
        let (names, predicates, scope, goals, program, reading) = Default::default();
        Generator {
            random: fastrand::Rng::with_seed(seed),
            names,
            predicates,
            scope,
            goals,
            program,
            reading,
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.usize(..limit)
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("_V{}", self.names)
    }

    fn adopt(&mut self, name: String, rank: usize, is_assignable: bool) {
        self.scope.push(Variable { now: name.clone(), name, rank, is_assignable, is_wrapped: false });
    }

    fn declare(&mut self, rank: usize, is_assignable: bool) -> String {
        let name = self.fresh();
        self.adopt(name.clone(), rank, is_assignable);
        name
    }

    fn state(&self) -> String {
        format!("[{}]", self.scope.iter().map(|variable| &*variable.now).collect::<Vec<_>>().join(", "))
    }

    /// Gives every variable a new name in the reading.
    fn next_state(&mut self) -> String {
        (0..self.scope.len()).for_each(|n| self.scope[n].now = self.fresh());
        self.state()
    }

    fn evaluate(&mut self, expression: &str) -> String {
        let value = self.fresh();
        self.goals.push(format!("{value} is {expression}"));
        value
    }

    fn index(&mut self) -> Both {
        if self.below(4) > 0 {
            let index = (self.below(4) / 3).to_string();
            return (index.clone(), index);
        }
        let (text, value) = self.value(0);
        (format!("{text} mod 2"), self.evaluate(&format!("{value} mod 2")))
    }

    fn place(&mut self, rank: usize, to_assign: bool) -> Option<Place> {
        let fits = |variable: &Variable| {
            variable.rank >= rank && !variable.is_wrapped && (variable.is_assignable || !to_assign)
        };
        let fitting: Vec<usize> = (0..self.scope.len()).filter(|&n| fits(&self.scope[n])).collect();
        // Leaks show only where one array is used again and again, so the deepest gets most of the uses.
        let deepest = fitting.iter().copied().max_by_key(|&n| self.scope[n].rank);
        let variable = if self.random.bool() { deepest } else { self.random.choice(fitting) }?;
        let mut place = Place { text: self.scope[variable].name.clone(), variable, indices: Vec::new() };
        for _ in rank..self.scope[variable].rank {
            let (text, index) = self.index();
            place.text += &format!("[{text}]");
            place.indices.push(index);
        }
        Some(place)
    }

    /// Gives a place new indices that no assignment changes, and the goals that find them.
    fn fix_indices(&mut self, place: &mut Place) -> String {
        let mut goals = vec![self.plain("true")];
        place.text = self.scope[place.variable].name.clone();
        for index in &mut place.indices {
            *index = if self.random.bool() { self.fresh() } else { (self.below(4) / 3).to_string() };
            goals.extend(index.starts_with('_').then(|| self.plain(&format!("coin({index})"))));
            place.text += &format!("[{index}]");
        }
        goals.join(", ")
    }

    fn read(&mut self, place: &Place) -> String {
        place.indices.iter().fold(self.scope[place.variable].now.clone(), |array, index| {
            let element = self.fresh();
            self.goals.push(format!("array_get({array}, {index}, {element})"));
            element
        })
    }

    fn write(&mut self, place: &Place, value: &str) {
        let (new, indices) = (self.fresh(), place.indices.join(", "));
        let old = std::mem::replace(&mut self.scope[place.variable].now, new.clone());
        self.goals.push(format!("set({old}, [{indices}], {value}, {new})"));
    }

    fn value(&mut self, rank: usize) -> Both {
        if let Some(place) = (self.below(4) > 0).then(|| self.place(rank, false)).flatten() {
            return (place.text.clone(), self.read(&place));
        } else if rank == 0 {
            let number = self.below(100).to_string();
            return (number.clone(), number);
        }
        let (a, b) = (self.value(rank - 1), self.value(rank - 1));
        (format!("array({}, {})", a.0, b.0), format!("array({}, {})", a.1, b.1))
    }

    /// A goal that is the same in the reading, but for its argument.
    fn pass(&mut self, goal: &str, rank: usize) -> String {
        let (text, value) = self.value(rank);
        self.goals.push(goal.replace('@', &value));
        goal.replace('@', &text)
    }

    fn plain(&mut self, goal: &str) -> String {
        self.goals.push(goal.into());
        goal.into()
    }

    fn assign(&mut self, rank: usize) -> String {
        let Some(place) = self.place(rank, true) else { return self.plain("true") };
        let (mut text, mut value) = self.value(rank);
        if rank == 0 {
            let step = 1 + self.below(50);
            (text, value) =
                (format!("({text} + {step}) mod 100"), self.evaluate(&format!("({value} + {step}) mod 100")));
        }
        self.write(&place, &value);
        format!("{} := {text}", place.text)
    }

    /// Calls an earlier predicate, as it is declared or in its pair form.
    fn call(&mut self) -> String {
        let Some(number) = self.random.choice(0..self.predicates.len()) else { return self.assign(0) };
        let (mut texts, mut args, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        let (mut targets, mut pair_texts) = (Vec::<(Place, String)>::new(), Vec::new());
        let mut is_pair_form = self.below(6) == 0;
        for (mode, rank) in self.predicates[number].clone() {
            let result = self.fresh();
            let target = (mode == Mode::InOut).then(|| self.place(rank, true)).flatten();
            let (text, value) = match &target {
                Some(place) => (place.text.clone(), self.read(place)),
                None if mode == Mode::Out => (result.clone(), result.clone()),
                None => self.value(rank),
            };
            let last = if mode == Mode::InOut { format!(", {result}") } else { String::new() };
            pair_texts.push(format!("{text}{last}"));
            args.push(format!("{value}{last}"));
            texts.push(text);
            shown.extend((mode == Mode::Out).then(|| result.clone()));
            let clashes = |place: &Place| {
                let is_whole = |other: &Place| other.indices.is_empty() || place.indices.is_empty();
                targets.iter().any(|(other, _)| other.variable == place.variable && is_whole(other))
            };
            is_pair_form |= mode == Mode::InOut && target.as_ref().is_none_or(clashes);
            targets.extend(target.map(|place| (place, result)));
        }
        self.goals.push(format!("p{number}({})", args.join(", ")));
        for (place, result) in targets {
            if is_pair_form { shown.push(result) } else { self.write(&place, &result) }
        }
        let call = format!("p{number}({})", if is_pair_form { pair_texts } else { texts }.join(", "));
        format!("{call}, {}, {}", self.assign(0), self.plain(&format!("show([{}])", shown.join(", "))))
    }

    /// Gives a place the value of a variable of the same rank.
    fn store(&mut self, (text, value): &Both, rank: usize) -> String {
        let Some(place) = self.place(rank, true) else { return self.plain("true") };
        self.write(&place, value);
        format!("{} := {text}", place.text)
    }

    /// A plain goal that gives `result` an array: a helper, or a fold over a pair form.
    fn help(&mut self, result: &str, rank: usize) -> String {
        let folds = |modes: &Vec<_>| matches!(modes[..], [(Mode::In, _), (Mode::InOut, own)] if own == rank);
        let (form, item_rank) = match self.predicates.iter().position(folds).filter(|_| self.random.bool()) {
            Some(number) => (format!("foldl(p{number}, [#, #], @, $)"), self.predicates[number][0].1),
            None => (HELPERS[self.below(HELPERS.len())].into(), rank - 1),
        };
        let mut goal: Both = (form.replace('$', result), form.replace('$', result));
        for (mark, rank) in [('@', rank), ('?', rank), ('#', item_rank)] {
            if form.contains(mark) {
                let (text, value) = self.value(rank);
                goal = (goal.0.replace(mark, &text), goal.1.replace(mark, &value));
            }
        }
        self.goals.push(goal.1);
        goal.0
    }

    /// Works on the newest variable for a while, and ends its scope. Gives the goals and its last value.
    fn borrow(&mut self, depth: usize) -> (String, Both) {
        let variable = self.scope.len() - 1;
        let Variable { mut name, rank, .. } = self.scope[variable].clone();
        let mut goals = vec![self.plain("true")];
        if self.random.bool() {
            name += &"[0]".repeat(rank);
            let number = self.below(100).to_string();
            self.write(&Place { text: name.clone(), variable, indices: vec!["0".into(); rank] }, &number);
            goals.push(format!("{name} := {number}"));
        }
        goals.extend(self.random.bool().then(|| self.block(depth)));
        let Variable { name, now, .. } = self.scope.remove(variable);
        (goals.join(", "), (name, now))
    }

    /// Shows a value that is about to be forgotten, now and then.
    fn forget(&mut self, (name, now): &Both) -> String {
        if self.below(3) > 0 {
            return self.plain("true");
        }
        self.goals.push(format!("peek({now})"));
        format!("peek({name})")
    }

    /// Takes an array from a helper, and then stores it somewhere.
    fn delegate(&mut self, rank: usize, depth: usize) -> String {
        let name = self.fresh();
        let start = self.help(&name, rank);
        self.adopt(name, rank, true);
        let (work, last) = self.borrow(depth);
        format!("{start}, {work}, {}, {}, {}", self.store(&last, rank), self.assign(0), self.forget(&last))
    }

    /// Takes a value out of a place, perhaps moves another in, and puts it back there or in the other's place.
    fn take_out(&mut self, rank: usize, depth: usize) -> String {
        let (Some(mut from), Some(mut other)) = (self.place(rank, true), self.place(rank, true)) else {
            return self.assign(0);
        };
        let indices = format!("{}, {}", self.fix_indices(&mut from), self.fix_indices(&mut other));
        let (value, sign) = (self.read(&from), ["=", ":="][self.below(2)]);
        let name = self.declare(rank, true);
        self.goals.push(format!("{name} = {value}"));
        let mut text = format!("{indices}, {name} {sign} {}", from.text);
        let swaps = self.random.bool();
        if swaps {
            let value = self.read(&other);
            self.write(&from, &value);
            text += &format!(", {} := {}", from.text, other.text);
        }
        let (work, last) = self.borrow(depth);
        let to = if swaps { other } else { from };
        self.write(&to, &last.1);
        format!("{text}, {work}, {} := {}, {}, {}", to.text, last.0, self.assign(0), self.forget(&last))
    }

    /// Takes apart the term in a variable, and builds it again.
    fn unwrap(&mut self, depth: usize) -> String {
        let Some(at) = self.scope.iter().position(|variable| variable.is_wrapped) else {
            return self.assign(0);
        };
        let Variable { name, rank, now, .. } = self.scope[at].clone();
        let part = self.declare(rank, true);
        self.goals.push(format!("{now} = s({part}, _)"));
        let (work, last) = self.borrow(depth);
        let (new, (text, value)) =
            (self.fresh(), if self.below(4) == 0 { self.value(rank) } else { last.clone() });
        self.goals.push(format!("{new} = s({value}, 0)"));
        self.scope[at].now = new;
        let end = if self.below(4) == 0 { self.store(&last, rank) } else { self.forget(&last) };
        format!("{name} = s({part}, _), {work}, {name} := s({text}, 0), {end}")
    }

    fn test(&mut self) -> String {
        let (a, b) = (self.value(0), self.value(0));
        self.goals.push(format!("{} =< {} + 20", a.1, b.1));
        format!("{} =< {} + 20", a.0, b.0)
    }

    fn block(&mut self, depth: usize) -> String {
        (0..1 + self.below(3)).map(|_| self.statement(depth)).collect::<Vec<_>>().join(", ")
    }

    /// What `write` gives, as one goal in each text.
    fn nested(&mut self, write: impl FnOnce(&mut Self) -> String) -> Both {
        let outer = std::mem::take(&mut self.goals);
        let text = write(self);
        (format!("({text})"), format!("({})", std::mem::replace(&mut self.goals, outer).join(", ")))
    }

    /// A block, and then perhaps a test, a ball or nothing.
    fn risky(&mut self, depth: usize, end: fn(&mut Self) -> String) -> Both {
        self.nested(|this| format!("{}, {}", this.block(depth), end(this)))
    }

    fn throw(&mut self) -> String {
        let rank = self.below(3);
        if self.random.bool() { self.pass("throw(ball(@))", rank) } else { self.plain("true") }
    }

    /// Fills `#1`, `#2` and `#3` of a construct. The second goes on from the first, the third starts
    /// from the state at entry, and what follows gets the state of either.
    fn fork(&mut self, form: &str, depth: usize, end: fn(&mut Self) -> String) -> String {
        let (entry, exit) = (self.scope.clone(), self.fresh());
        let (first, second) = (self.risky(depth, end), self.nested(|this| this.block(depth)));
        let second_reading = format!("{}, {exit} = {}", second.1, self.state());
        self.scope = entry;
        let third = self.nested(|this| this.block(depth));
        let third_reading = format!("{}, {exit} = {}", third.1, self.state());
        let fill = |a: &str, b: &str, c: &str| form.replace("#1", a).replace("#2", b).replace("#3", c);
        let state = self.next_state();
        self.goals.push(format!("{}, {exit} = {state}", fill(&first.1, &second_reading, &third_reading)));
        fill(&first.0, &second.0, &third.0)
    }

    /// Fills `#` of a construct whose state does not come out, and `@` with a variable as it is at the end.
    fn enclose(&mut self, form: &str, depth: usize) -> String {
        let (entry, goal) = (self.scope.clone(), self.nested(|this| this.block(depth)));
        let (seen, form) = (self.below(entry.len()), form.replace('$', &self.fresh()));
        let Variable { name, now, .. } = std::mem::replace(&mut self.scope, entry).swap_remove(seen);
        self.goals.push(form.replace('@', &now).replace('#', &goal.1));
        form.replace('@', &name).replace('#', &goal.0)
    }

    /// A loop over some items, which reads as a predicate that carries every variable.
    fn repeat(&mut self, rank: usize, depth: usize) -> String {
        let (items, name) = (self.fresh(), format!("loop{}", self.names));
        let (form, list) = match self.below(3) {
            0 => self.value(rank + 1),
            _ if rank > 0 => self.value(rank + 1),
            1 => ("0, 1".into(), "array(0, 1)".into()),
            _ => (String::new(), "array(0, 1)".into()),
        };
        let (start, first) = (self.state(), self.next_state());
        let item = self.declare(rank, false);
        let breaks = !form.is_empty() && self.below(4) == 0;
        let pass = self.nested(|this| {
            if breaks { this.fork("( #1 -> #2, break ; #3 )", 0, Self::test) } else { this.block(depth) }
        });
        self.scope.pop();
        let next = self.state();
        self.reading += &format!("{name}([], S, S).\n");
        self.reading += &format!(
            "{name}([{item}|Xs], {first}, S) :- call({}), ( Broke == yes -> S = {next} ; {name}(Xs, {next}, S) ).\n",
            pass.1.replace("break", "Broke = yes")
        );
        let last = self.next_state();
        self.goals.push(format!("{list} =.. [_|{items}], {name}({items}, {start}, {last})"));
        if form.is_empty() {
            format!("{item} := 0, while({item} < 2, ({}, {item} := {item} + 1))", pass.0)
        } else {
            format!("for({item}, {form}, {})", pass.0)
        }
    }

    /// Names a value, or each element of one in turn, and shows it after a block.
    fn remember(&mut self, rank: usize, depth: usize) -> String {
        let (name, index, before) = (self.fresh(), self.fresh(), self.assign(0));
        let start = match (self.below(3) > 0).then(|| self.place(rank + 1, false)).flatten() {
            Some(place) if self.random.bool() => {
                let (array, form) = (self.read(&place), COLLECTORS[self.below(COLLECTORS.len())]);
                self.goals.push(format!("{array} =.. [_|{name}]"));
                let form = form.replace('#', &index).replace('?', &self.fresh());
                form.replace('$', &name).replace('@', &place.text)
            }
            Some(place) => {
                let array = self.read(&place);
                self.goals.push(format!("array_get({array}, {index}, {name}), tick"));
                format!("{name} = {}[{index}], tick", place.text)
            }
            None => self.pass(&format!("{name} = @"), rank),
        };
        format!(
            "{before}, {start}, {}, {}, {}",
            self.assign(0),
            self.block(depth),
            self.plain(&format!("show({name})"))
        )
    }

    fn statement(&mut self, depth: usize) -> String {
        let (rank, inner) = (self.below(3), depth.saturating_sub(1));
        match self.below(if depth == 0 { 16 } else { 38 }) {
            0..=5 => self.assign(0),
            6..=7 => self.assign(rank),
            8..=11 => self.call(),
            12..=13 => self.pass("show(@)", 0),
            14 => {
                let observer = OBSERVERS[self.below(OBSERVERS.len())];
                self.pass(observer, rank)
            }
            15 if rank == 0 => self.plain("!"),
            15 => self.pass("show(@)", rank),
            16..=18 => self.remember(rank, inner),
            19..=21 => self.repeat(rank.saturating_sub(1), inner),
            22 => self.fork("( #1 -> #2 ; #3 )", inner, Self::test),
            23 => self.fork("( #1 *-> #2 ; #3 )", inner, Self::test),
            24 => self.fork("( #1, #2 ; tick, #3 )", inner, Self::test),
            25 => self.fork("once(( #1, #2 ; #3 ))", inner, Self::test),
            26 => {
                let form = "catch(( #1, #2 ), ball($), ( show($), #3 ))".replace('$', &self.fresh());
                self.fork(&form, inner, Self::throw)
            }
            27 => self.enclose(["\\+ \\+ #", "\\+ ( #, fail )", "forall(#, show(@))"][rank], inner),
            28 => self.enclose("findall(@, #, $), show($)", inner),
            29 => self.enclose("twice(#)", inner),
            30..=32 => self.delegate(rank.max(1), inner),
            33..=35 => self.take_out(rank.max(1), inner),
            _ => self.unwrap(inner),
        }
    }

    /// Gives a variable its first value, and often makes it own that value at once.
    fn initialise(&mut self, rank: usize) -> String {
        let (name, sign) = (self.fresh(), ["=", ":="][self.below(2)]);
        let start = if rank > 0 && self.below(3) == 0 {
            let (sizes, number) = (vec!["2"; rank].join(", "), self.below(100));
            self.plain(&format!("new_array([{sizes}], {number}, {name})"))
        } else {
            let (text, value) = self.value(rank);
            self.goals.push(format!("{name} = {value}"));
            format!("{name} {sign} {text}")
        };
        self.adopt(name, rank, true);
        format!("{start}, {}, {}", self.assign(0), self.assign(0))
    }

    fn initialise_wrapped(&mut self) -> String {
        let (name, rank) = (self.fresh(), 1 + self.below(2));
        let goal = self.pass(&format!("{name} = s(@, 0)"), rank);
        self.scope.push(Variable { now: name.clone(), name, rank, is_assignable: true, is_wrapped: true });
        goal
    }

    fn clause(&mut self, name: &str, parameters: &[(Mode, usize)], is_declared: bool) {
        self.scope.clear();
        let (mut body, mut slots) = (vec![self.plain("tick")], vec![0; parameters.len()]);
        for is_out in [false, true] {
            for (n, &(_, rank)) in parameters.iter().enumerate().filter(|(_, p)| (p.0 == Mode::Out) == is_out)
            {
                slots[n] = self.scope.len();
                if is_out { body.push(self.initialise(rank)) } else { _ = self.declare(rank, is_declared) }
            }
        }
        let is_main = parameters.is_empty();
        for _ in 0..if is_main { 2 } else { self.below(2) } {
            let rank = 1 + self.below(3);
            body.push(self.initialise(rank));
        }
        body.extend(self.random.bool().then(|| self.initialise_wrapped()));
        body.extend((0..if is_main { 3 } else { 1 }).map(|_| self.block(if is_main { 2 } else { 1 })));
        for Variable { name, now, .. } in self.scope.clone().into_iter().filter(|_| is_main) {
            self.goals.push(format!("show({now})"));
            body.push(format!("show({name})"));
        }
        let (mut args, mut pairs) = (Vec::new(), Vec::new());
        for (&(mode, _), slot) in parameters.iter().zip(slots) {
            let Variable { name, now, .. } = self.scope[slot].clone();
            if mode == Mode::Out && !is_declared {
                body.push(format!("_Out{slot} = {name}"));
                self.goals.push(format!("_Out{slot} = {now}"));
                args.push(format!("_Out{slot}"));
                pairs.push(format!("_Out{slot}"));
                continue;
            }
            args.push(name.clone());
            pairs.extend((mode != Mode::Out).then_some(name));
            pairs.extend((mode != Mode::In).then_some(now));
        }
        let head =
            |args: Vec<String>| if is_main { name.into() } else { format!("{name}({})", args.join(", ")) };
        self.program += &format!("{} :-\n    {}.\n", head(args), body.join(",\n    "));
        self.reading += &format!("{} :- {}.\n", head(pairs), std::mem::take(&mut self.goals).join(", "));
    }

    fn predicate(&mut self) {
        let name = format!("p{}", self.predicates.len());
        let (mut parameters, mut modes) = (Vec::new(), Vec::new());
        let (is_step, is_declared) =
            [(true, true), (false, false), (false, true), (false, true)][self.below(4)];
        for position in 0..if is_step { 2 } else { 1 + self.below(3) } {
            let choices =
                [(Mode::In, "in"), (Mode::InOut, "inout"), (Mode::InOut, "inout"), (Mode::Out, "out")];
            // A step is what `foldl/4` can call, and only a declaration makes an argument `inout`.
            let choice = if is_step {
                position
            } else if is_declared {
                self.below(4)
            } else {
                3 * self.below(2)
            };
            let ((mode, word), rank) = (choices[choice], self.below(3));
            parameters.push((mode, rank));
            modes.push(if self.below(4) == 0 { word.into() } else { format!("{word}({})", TYPES[rank]) });
        }
        if is_declared {
            self.program += &format!(":- mode {name}({}).\n", modes.join(", "));
        }
        if self.below(6) == 0 {
            self.program += &format!(":- dynamic {name}/{}.\n", modes.len());
        }
        (0..1 + self.below(4) / 3).for_each(|_| self.clause(&name, &parameters, is_declared));
        self.predicates.push(parameters);
    }
}

#[test]
fn programs_write_what_their_readings_write() {
    let tally = search(100, |seed| {
        let mut generator = Generator::new(seed);
        (0..3).for_each(|_| generator.predicate());
        generator.clause("main", &[], false);
        [generator.program, generator.reading + SET]
    });
    assert!(tally.lines > 10 * tally.programs && tally.copies < tally.updates, "{tally:?}");
}

#[test]
fn long_loops_fit_in_a_small_memory() {
    let mut engine = crate::common::builder().stack_limit(2 << 20).output(std::io::sink()).build();
    engine.consult_file(project("tests/cases/state/constant_memory.pl")).unwrap();
    assert!(engine.query("main").succeeds().unwrap());
}
