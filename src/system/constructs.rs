//! The declarations of the goals that compile to instructions, and so have no function.

pub struct Construct {
    pub topic: &'static str,
    /// The name and the modes, where `:` marks a goal.
    pub head: &'static str,
    pub help: &'static str,
    pub is_standard: bool,
}

const fn standard(topic: &'static str, head: &'static str, help: &'static str) -> Construct {
    Construct { topic, head, help, is_standard: true }
}

const fn common(topic: &'static str, head: &'static str, help: &'static str) -> Construct {
    Construct { topic, head, help, is_standard: false }
}

#[rustfmt::skip]
pub const CONSTRUCTS: &[Construct] = &[
    standard("control", "true", "Succeeds."),
    standard("control", "fail", "Fails."),
    standard("control", "false", "The same as fail/0."),
    standard("control", "!", "Drops the choices made since the predicate was called."),
    common("control", "$", "Cuts, and raises an error unless the rest of the clause succeeds without a choice."),
    standard("control", ",(:First, :Second)", "Runs First, and then Second."),
    standard("control", ";(:Either, :Or)", "Gives the solutions of Either, and then those of Or."),
    standard("control", "->(:If, :Then)", "Runs Then for the first solution of If. An else part follows `;`."),
    common("control", "*->(:If, :Then)", "Runs Then for each solution of If. An else part follows `;`."),
    standard("control", "\\+(:Goal)", "Goal has no solution."),
    common("control", "not(:Goal)", "Goal has no solution."),
    standard("control", "call(:Goal)", "Runs Goal, whose cuts stay inside it. Any further arguments are added to its own."),
    common("control", ":(+Module, :Goal)", "Runs Goal in Module."),
    standard("control", "once(:Goal)", "Gives the first solution of Goal."),
    common("control", "ignore(:Goal)", "Runs Goal once, and succeeds even if it fails."),
    common("control", "forall(:Condition, :Action)", "Action succeeds for each solution of Condition."),
    standard("control", "catch(:Goal, ?Ball, :Recovery)", "Runs Goal, and Recovery if Goal raises Ball."),
    standard("bags", "findall(?Template, :Goal, -List)", "List has a copy of Template for each solution of Goal."),
    common("bags", "findall(?Template, :Goal, -List, ?Tail)", "As findall/3, but List ends in Tail."),
    standard("terms", "=(?A, ?B)", "Unifies A with B."),
    standard("terms", "\\=(@A, @B)", "A and B do not unify."),
    standard("terms", "==(@A, @B)", "A and B are identical."),
    standard("terms", "\\==(@A, @B)", "A and B are not identical."),
    standard("terms", "@<(@A, @B)", "A precedes B in the standard order."),
    standard("terms", "@>(@A, @B)", "A follows B in the standard order."),
    standard("terms", "@=<(@A, @B)", "A does not follow B in the standard order."),
    standard("terms", "@>=(@A, @B)", "A does not precede B in the standard order."),
    standard("terms", "arg(?N, +Term, ?Argument)", "Argument is argument N of Term, counting from 1."),
    standard("terms", "var(@Term)", "Term is an unbound variable."),
    standard("terms", "nonvar(@Term)", "Term is not an unbound variable."),
    standard("terms", "atom(@Term)", "Term is an atom."),
    standard("terms", "number(@Term)", "Term is an integer or a float."),
    standard("terms", "integer(@Term)", "Term is an integer."),
    standard("terms", "float(@Term)", "Term is a float."),
    common("terms", "string(@Term)", "Term is a string."),
    standard("terms", "atomic(@Term)", "Term is an atom, a number or a string."),
    standard("terms", "compound(@Term)", "Term has arguments."),
    standard("terms", "callable(@Term)", "Term is an atom or a compound term."),
    standard("numbers", "is(?Value, +Expression)", "Value is what Expression evaluates to."),
    standard("numbers", "=:=(+A, +B)", "The expressions have equal values."),
    standard("numbers", "=\\=(+A, +B)", "The expressions have different values."),
    standard("numbers", "<(+A, +B)", "The value of A is less than that of B."),
    standard("numbers", ">(+A, +B)", "The value of A is greater than that of B."),
    standard("numbers", "=<(+A, +B)", "The value of A is at most that of B."),
    standard("numbers", ">=(+A, +B)", "The value of A is at least that of B."),
];

impl Construct {
    pub fn find(name: &str, arity: usize) -> Option<&'static Construct> {
        let arity = if name == "call" { arity.min(1) } else { arity };
        CONSTRUCTS.iter().find(|construct| {
            let rest = construct.head.strip_prefix(name);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
                && construct.modes().count() == arity
        })
    }

    pub fn name_and_arity(&self) -> (&'static str, usize) {
        (self.head.split('(').next().unwrap_or_default(), self.modes().count())
    }

    /// The first character of each parameter.
    pub fn modes(&self) -> impl Iterator<Item = &'static str> {
        let parameters = self.head.split_once('(').into_iter().flat_map(|(_, rest)| rest.split(", "));
        parameters.map(|parameter| &parameter[..1])
    }
}
