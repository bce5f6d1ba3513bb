//! An answer as a REPL shows it.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::grid::grid_text;
use crate::syntax::{ARGUMENT_PRIORITY, Syntax, WriteOptions, write_term};
use crate::system::Prolog;
use crate::term::{Cell, Exhausted, Store, View};

/// The highest priority of the right side of `=`.
const VALUE_PRIORITY: u16 = 699;

/// A value whose text has more bytes than this is shortened to so many characters.
const ENORMOUS: usize = 1_000_000;
const SHORTENED: usize = 500;

/// A value, and the variables of the query that have it. A goal that is left over has none.
struct Group {
    names: Vec<String>,
    value: Cell,
}

impl Group {
    fn last_name(&self) -> String {
        self.names.last().cloned().unwrap_or_default()
    }
}

/// The text of an answer: a template with an argument for each name, and the goals that are left.
pub(super) fn answer_text(
    m: &mut Prolog,
    names: &[String],
    template: Cell,
    goals: Vec<Cell>,
) -> Result<String, Exhausted> {
    let syntax = &m.program.syntax;
    let taken: HashSet<&String> = names.iter().collect();
    m.store.tentatively(|store| {
        let mut groups = groups(store, names, template);
        groups.extend(goals.into_iter().map(|goal| Group { names: Vec::new(), value: store.deref(goal) }));
        let unbound = groups.iter().filter(|group| group.value.is_var() && !group.names.is_empty());
        let mut variable_names: Vec<_> = unbound.map(|group| (group.last_name(), group.value)).collect();
        let spare = (1..).map(|n| format!("_S{n}")).filter(|name| !taken.contains(name));
        variable_names.extend(cut_cycles(store, &mut groups, spare));
        let spare = (0..).map(letter_name).filter(|name| !taken.contains(name));
        variable_names.extend(name_the_rest(store, &groups, &variable_names, spare));

        let mut options = WriteOptions {
            quoted: true,
            spacing: true,
            enough: ENORMOUS,
            variable_names,
            ..WriteOptions::default()
        };
        let mut lines = Vec::new();
        for group in groups.iter().filter(|group| !group.value.is_var() || group.names.len() > 1) {
            options.priority = if group.names.is_empty() { ARGUMENT_PRIORITY } else { VALUE_PRIORITY };
            lines.push(group_text(store, syntax, group, &options)?);
        }
        Ok(if lines.is_empty() { "true".into() } else { lines.join(",\n") })
    })
}

fn group_text(
    store: &Store,
    syntax: &Syntax,
    group: &Group,
    options: &WriteOptions,
) -> Result<String, Exhausted> {
    let mut equations: Vec<String> = group.names.windows(2).map(|pair| pair.join(" = ")).collect();
    if group.value.is_var() {
        return Ok(equations.join(", "));
    }
    equations.extend(group.names.last().map(|name| format!("{name} = ")));
    let mut text = equations.join(", ");
    if let Some(grid) = grid_text(store, syntax, group.value, text.chars().count(), ENORMOUS)? {
        return Ok(text + &grid);
    }
    write_term(&mut text, store, syntax, group.value, options)?;
    if text.len() <= ENORMOUS {
        return Ok(text);
    }
    let note = match group.names.last() {
        Some(name) => format!(
            "{name} is enormous, so it is shortened. To see it whole, add `, print({name})` to the query."
        ),
        None => {
            "This goal is enormous, so it is shortened. To see it whole, print what get_attr/3 gives.".into()
        }
    };
    Ok(format!("% {note}\n{text:.SHORTENED$} ..."))
}

fn groups(store: &Store, names: &[String], template: Cell) -> Vec<Group> {
    let values = store.callable(template).map_or(&[][..], |(_, values)| values);
    let mut groups: Vec<Group> = Vec::new();
    for (name, &value) in names.iter().zip(values) {
        match groups.iter_mut().find(|group| store.identical(group.value, value)) {
            Some(group) => group.names.push(name.clone()),
            None => groups.push(Group { names: vec![name.clone()], value: store.deref(value) }),
        }
    }
    groups
}

/// Puts a variable wherever a term comes back to itself, and gives the names of those variables. A cycle
/// that is no variable's value gets a group of its own.
fn cut_cycles(
    store: &mut Store,
    groups: &mut Vec<Group>,
    mut spare: impl Iterator<Item = String>,
) -> Vec<(String, Cell)> {
    let all = store.list_with_tail(groups.iter().map(|group| group.value), Cell::NIL);
    let own: HashMap<Cell, String> =
        groups.iter().filter_map(|group| Some((group.value, group.names.last()?.clone()))).collect();
    let (mut names, mut stand_ins) = (Vec::new(), HashMap::default());
    for value in store.cycles(all) {
        let name = own.get(&value).cloned().unwrap_or_else(|| {
            let name = spare.next().unwrap_or_default();
            groups.push(Group { names: vec![name.clone()], value });
            name
        });
        names.push((name, *stand_ins.entry(value).or_insert(store.new_var())));
    }
    let mut cuts = Vec::new();
    store.walk::<()>(all, |term| {
        let stand_in = |slot| Some((slot, *stand_ins.get(&store.deref(store.get(slot)))?));
        cuts.extend(store.places(term).iter().filter_map(stand_in));
        ControlFlow::Continue(())
    });
    cuts.into_iter().for_each(|(slot, var)| store.assign(slot, var));
    names
}

/// Names the variables that have no name yet: `_` if one is shown once, and otherwise a spare name.
fn name_the_rest(
    store: &Store,
    groups: &[Group],
    named: &[(String, Cell)],
    mut spare: impl Iterator<Item = String>,
) -> Vec<(String, Cell)> {
    let (mut visits, mut variables) = (HashMap::<Cell, u8>::default(), Vec::new());
    let mut work: Vec<Cell> = groups.iter().rev().map(|group| group.value).collect();
    while let Some(term) = work.pop().map(|term| store.deref(term)) {
        // A second visit shows that every variable below is repeated, so a third adds nothing.
        let count = visits.entry(term).and_modify(|count| *count = count.saturating_add(1)).or_insert(1);
        match store.view(term) {
            View::Var(var) if *count == 1 => variables.push(var),
            View::Compound(_, args) if *count <= 2 => work.extend(args.iter().rev()),
            _ => {}
        }
    }
    named.iter().for_each(|(_, var)| _ = visits.remove(var));
    let name = |var| Some((if *visits.get(&var)? == 1 { "_".into() } else { spare.next()? }, var));
    variables.into_iter().filter_map(name).collect()
}

/// `_A` to `_Z`, then `_AA` and so on.
fn letter_name(number: usize) -> String {
    let digits = std::iter::successors(Some(number), |rest| (rest / 26).checked_sub(1));
    let letters: Vec<char> = digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    ['_'].iter().chain(letters.iter().rev()).collect()
}
