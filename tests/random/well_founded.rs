//! Tabled programs with negation have their well-founded model, through changes and forks.
//! `SEEDS=10000 cargo test --test random well_founded` tries more.

use std::collections::BTreeSet;

use fastrand::Rng;
use pegboard::Engine;

use crate::updates::seeds;

const VALUES: usize = 3;
/// Every relation has two arguments. The plain ones call only the others, and only the last two have facts alone.
const NAMES: [&str; 8] = ["p", "q", "r", "s", "plain", "other", "e", "f"];
const TABLED: usize = 4;
const FIRST_OF_FACTS: usize = 6;

/// A value, or from `VALUES` on one of three variables.
type Argument = usize;
type Atom = (usize, [Argument; 2]);

#[derive(Clone, PartialEq)]
struct Rule {
    head: Atom,
    /// Each goal, and whether it is negated.
    body: Vec<(Atom, bool)>,
}

fn text_of((name, args): Atom) -> String {
    let [first, second] = args.map(|arg| ["0", "1", "2", "_X", "_Y", "_Z"][arg]);
    format!("{}({first}, {second})", NAMES[name])
}

impl Rule {
    fn random(random: &mut Rng, name: usize, negations: usize) -> Rule {
        let atom = |random: &mut Rng, name| {
            (name, [(); 2].map(|()| random.usize(..VALUES + 3).max(random.usize(..VALUES + 3))))
        };
        let length = if name >= FIRST_OF_FACTS { 0 } else { random.usize(..4) };
        let goal = |_| {
            let is_negated = random.usize(..100) < negations;
            let is_allowed =
                |&it: &usize| !(TABLED..FIRST_OF_FACTS).contains(&it) || name < TABLED && !is_negated;
            let callee = std::iter::repeat_with(|| random.usize(..NAMES.len())).find(is_allowed).unwrap();
            (atom(random, callee), is_negated)
        };
        Rule { body: (0..length).map(goal).collect(), head: atom(random, name) }
    }

    /// Only a fact of a relation that has no rules may keep its variables.
    fn text(&self) -> String {
        let values = |(_, args): Atom| {
            args.map(|arg| format!("value({})", ["0", "1", "2", "_X", "_Y", "_Z"][arg])).join(", ")
        };
        let goal = |&(atom, is_negated): &(Atom, bool)| match (is_negated, atom.0 < TABLED) {
            (false, _) => text_of(atom),
            (true, true) => format!("{}, tnot({})", values(atom), text_of(atom)),
            (true, false) => format!("{}, \\+ {}", values(atom), text_of(atom)),
        };
        let goals: Vec<String> = self.body.iter().map(goal).chain([values(self.head)]).collect();
        let head = text_of(self.head);
        if self.head.0 >= FIRST_OF_FACTS { head } else { format!("{head} :- {}", goals.join(", ")) }
    }
}

/// The least model, if a negated atom holds just when it is not among some.
fn consequences(rules: &[Rule], assumed: &BTreeSet<Atom>) -> BTreeSet<Atom> {
    let mut known = BTreeSet::new();
    loop {
        let size = known.len();
        for (rule, values) in rules.iter().flat_map(|rule| (0..VALUES.pow(3)).map(move |it| (rule, it))) {
            let value = |arg: usize| {
                arg.checked_sub(VALUES).map_or(arg, |var| values / VALUES.pow(var as u32) % VALUES)
            };
            let ground = |(name, args): Atom| (name, args.map(value));
            let holds = |&(atom, is_negated): &(Atom, bool)| {
                if is_negated { !assumed.contains(&ground(atom)) } else { known.contains(&ground(atom)) }
            };
            if rule.body.iter().all(holds) {
                known.insert(ground(rule.head));
            }
        }
        if known.len() == size {
            return known;
        }
    }
}

/// What is true, and what is not false.
fn model(rules: &[Rule]) -> [BTreeSet<Atom>; 2] {
    let mut certain = BTreeSet::new();
    loop {
        let possible = consequences(rules, &certain);
        let next = consequences(rules, &possible);
        if next == certain {
            return [certain, possible];
        }
        certain = next;
    }
}

/// An engine, with the rules that it should have and what has been done to it.
struct Subject {
    engine: Engine,
    rules: Vec<Rule>,
    story: String,
}

impl Subject {
    fn run(&mut self, goal: &str) {
        self.story += &format!("?- {goal}.\n");
        assert!(self.engine.query(goal).succeeds().unwrap(), "{}", self.story);
    }

    /// Loads the plain relations, which stand in a file of their own.
    fn load_plain(&mut self) {
        let plain = self.rules.iter().filter(|rule| (TABLED..FIRST_OF_FACTS).contains(&rule.head.0));
        let text: String = plain.map(|rule| rule.text() + ".\n").collect();
        let text = format!(":- discontiguous plain/2, other/2.\n{text}");
        self.story += &format!("% plain.pl\n{text}");
        self.engine.consult_str("plain.pl", &text).unwrap();
    }

    fn change(&mut self, random: &mut Rng, names: &[usize], negations: usize) {
        let name = *random.choice(names).unwrap();
        let own: Vec<usize> = (0..self.rules.len()).filter(|&at| self.rules[at].head.0 == name).collect();
        let goal = if let Some(nth) = random.choice(0..own.len()).filter(|_| random.bool()) {
            self.rules.remove(own[nth]);
            format!("nth_clause({}(_, _), {}, Clause), erase(Clause)", NAMES[name], nth + 1)
        } else {
            self.rules.push(Rule::random(random, name, negations));
            format!("assertz(({}))", self.rules.last().unwrap().text())
        };
        if (TABLED..FIRST_OF_FACTS).contains(&name) { self.load_plain() } else { self.run(&goal) }
    }

    /// Gives how many answers were undefined.
    fn check(&mut self, (name, args): Atom) -> usize {
        let query = format!(
            "[A, B] = [{}], {}",
            &text_of((name, args))[2..].trim_end_matches(')'),
            text_of((name, args))
        );
        self.story += &format!("?- {query}.\n");
        let answers = self.engine.query(&query).answers().map(Result::unwrap);
        let mut found: Vec<_> = answers
            .map(|it| (["A", "B"].map(|var| it.get::<usize>(var).unwrap()), it.goals().is_empty()))
            .collect();
        found.sort();
        let [certain, possible] = model(&self.rules);
        let fits = |own: &[usize; 2]| {
            (0..2).all(|n| args[n] >= VALUES || args[n] == own[n]) && (args[0] != args[1] || own[0] == own[1])
        };
        let expected = possible.iter().filter(|(own, values)| *own == name && fits(values));
        assert_eq!(
            found,
            Vec::from_iter(expected.map(|atom| (atom.1, certain.contains(atom)))),
            "{}",
            self.story
        );
        found.iter().filter(|(_, is_true)| !is_true).count()
    }
}

fn try_program(base: &Engine, seed: u64, collects: bool) -> usize {
    let mut random = Rng::with_seed(seed);
    let (negations, is_dynamic) = (*random.choice(&[0, 20, 40, 60]).unwrap(), random.bool());
    let mut rule = |name: usize| Rule::random(&mut random, name % NAMES.len(), negations);
    let rules: Vec<Rule> = (0..NAMES.len()).chain([0, 1, 2, 3, 0, 1, 6, 7]).map(&mut rule).collect();
    let mut text =
        format!(":- table (p/2, q/2, r/2, s/2) as {}.\n", if is_dynamic { "dynamic" } else { "variant" });
    text += ":- discontiguous p/2, q/2, r/2, s/2.\n:- dynamic e/2, f/2.\nvalue(0). value(1). value(2).\n";
    text.extend(
        rules.iter().filter(|it| !(TABLED..FIRST_OF_FACTS).contains(&it.head.0)).map(|it| it.text() + ".\n"),
    );
    let mut subjects = vec![Subject { engine: base.fork(), rules, story: format!("seed {seed}:\n{text}") }];
    subjects[0].engine.consult_str("tabled.pl", &text).unwrap();
    subjects[0].load_plain();
    subjects[0].run(if collects { "set_prolog_flag(gc, always)" } else { "true" });
    let (changing, mut undefined) =
        (Vec::from_iter((if is_dynamic { 0 } else { TABLED }..8).chain([6, 7])), 0);
    for _ in 0..if collects { 8 } else { 24 } {
        let at = random.usize(..subjects.len());
        let subject = &mut subjects[at];
        match random.usize(..10) {
            0..3 => subject.change(&mut random, &changing, negations),
            3 => {
                let fork = Subject {
                    engine: subject.engine.fork(),
                    rules: subject.rules.clone(),
                    story: subject.story.clone() + "% forked\n",
                };
                subjects.push(fork);
            }
            _ => {
                undefined +=
                    subject.check((random.usize(..TABLED), [(); 2].map(|()| random.usize(..VALUES + 3))))
            }
        }
    }
    undefined
}

#[test]
fn tabled_programs_have_their_well_founded_model() {
    let mut base = crate::common::builder().error_output(std::io::sink()).build();
    base.consult_str(
        "base.pl",
        ":- table ready/0. ready :- nth_clause(ready, _, _). :- tnot(ready) -> fail ; true.",
    )
    .unwrap();
    let undefined: usize = seeds(400).map(|seed| try_program(&base, seed, seed % 8 == 0)).sum();
    assert!(undefined > seeds(400).count() / 4, "only {undefined} answers were undefined");
}
