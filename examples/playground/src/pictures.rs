//! Finding the values that can be drawn. They are known by their shape, so a visitor's own program gets the same pictures.

use pegboard::{Array, Kind, Term};
use serde_json::{Value, json};

const HOLES: usize = 15;
const MOST_DISCS: usize = 12;
const MOST_CELLS: usize = 2500;
const WIDEST_CELL: usize = 60;

pub fn of(name: &str, value: &Term) -> Option<Value> {
    let items = items(value).filter(|items| !items.is_empty())?;
    let mut picture = triangle(&items).or_else(|| towers(&items)).or_else(|| table(&items))?;
    picture["name"] = name.into();
    Some(picture)
}

/// Those of a list or an array.
fn items(term: &Term) -> Option<Vec<Term>> {
    term.get().or_else(|_| term.get().map(|Array(items)| items)).ok()
}

/// Jumps `(From, Over, To)` that can be made on a board with one empty hole.
fn triangle(items: &[Term]) -> Option<Value> {
    let jump = |item: &Term| item.get::<(usize, usize, usize)>().ok().filter(|_| item.name() == Some(","));
    let jumps: Vec<_> = items.iter().map(jump).collect::<Option<_>>()?;
    let mut pegs: [bool; HOLES] = std::array::from_fn(|hole| hole != jumps[0].2);
    for &(from, over, to) in &jumps {
        let holes = pegs.get_disjoint_mut([from, over, to]).ok().filter(|it| *it[0] && *it[1] && !*it[2])?;
        is_line([from, over, to]).then(|| holes.into_iter().for_each(|hole| *hole = !*hole))?;
    }
    Some(json!({ "kind": "triangle", "jumps": jumps }))
}

/// Whether three holes are neighbours in a straight line.
fn is_line(holes: [usize; 3]) -> bool {
    let [from, over, to] = holes.map(|hole| {
        let row = ((8 * hole + 1).isqrt() - 1) / 2;
        [row, hole - row * (row + 1) / 2].map(usize::cast_signed)
    });
    let step = |a: [isize; 2], b: [isize; 2]| (b[0] - a[0], b[1] - a[1]);
    let (down, right) = step(from, over);
    step(over, to) == (down, right) && [down, right, down - right].iter().all(|it| it.abs() <= 1)
}

/// The tower of each disc, from the smallest disc up.
type Places = Vec<usize>;

/// A plan of legal moves, as a list of `move(Disc, From, To)` or of the states that they lead to.
fn towers(items: &[Term]) -> Option<Value> {
    let states = states_of_moves(items).or_else(|| listed_states(items))?;
    let moves: Vec<_> = states.windows(2).map(|pair| only_move(&pair[0], &pair[1])).collect::<Option<_>>()?;
    (!moves.is_empty()).then(|| json!({ "kind": "towers", "start": states[0], "moves": moves }))
}

/// The disc and the tower of the legal move that leads from one state to the next.
fn only_move(before: &Places, after: &Places) -> Option<(usize, usize)> {
    let disc = before.iter().zip(after).position(|(old, new)| old != new)?;
    let is_free = before[..disc].iter().all(|tower| ![before[disc], after[disc]].contains(tower));
    (is_free && before[disc + 1..] == after[disc + 1..]).then_some((disc, after[disc]))
}

fn states_of_moves(items: &[Term]) -> Option<Vec<Places>> {
    let tower = |term: Term| match term.name()? {
        "left" => Some(0),
        "center" | "middle" => Some(1),
        "right" => Some(2),
        _ => None,
    };
    let parts = |item: &Term| {
        let disc = item.arg(0)?.get::<usize>().ok().filter(|disc| (1..=MOST_DISCS).contains(disc))?;
        let is_move = item.name() == Some("move") && item.args().len() == 3;
        is_move.then_some((disc - 1, tower(item.arg(1)?)?, tower(item.arg(2)?)?))
    };
    let moves: Vec<_> = items.iter().map(parts).collect::<Option<_>>()?;
    let first_tower = |disc| moves.iter().find(|it| it.0 == disc).map(|it| it.1);
    let mut places: Places =
        (0..=moves.iter().map(|it| it.0).max()?).map(first_tower).collect::<Option<_>>()?;
    let mut states = vec![places.clone()];
    for (disc, from, to) in moves {
        (std::mem::replace(&mut places[disc], to) == from).then(|| states.push(places.clone()))?;
    }
    Some(states)
}

/// Each state has three towers, which list their discs from the bottom up.
fn listed_states(items: &[Term]) -> Option<Vec<Places>> {
    let places = |item: &Term| {
        let towers = item.get::<[Vec<usize>; 3]>().ok()?;
        let count = Some(towers.iter().map(Vec::len).sum()).filter(|&count| count <= MOST_DISCS)?;
        (1..=count)
            .map(|disc| towers.iter().position(|tower| tower.contains(&disc)))
            .collect::<Option<Places>>()
    };
    let mut states: Vec<Places> = items.iter().map(places).collect::<Option<_>>()?;
    // A plan may leave out its start.
    let start = vec![0; states[0].len()];
    if only_move(&start, &states[0]).is_some() {
        states.insert(0, start);
    }
    Some(states)
}

/// Several rows of one length.
fn table(rows: &[Term]) -> Option<Value> {
    let width = items(&rows[0])?.len();
    if rows.len() < 2 || width == 0 || rows.len().saturating_mul(width) > MOST_CELLS {
        return None;
    }
    let text = |cell: &Term| match format!("{cell:.WIDEST_CELL$}") {
        _ if cell.kind() == Kind::Variable => "_".into(),
        start if start.chars().count() == WIDEST_CELL => start + "…",
        text => text,
    };
    let row = |row| Some(Vec::from_iter(items(row).filter(|cells| cells.len() == width)?.iter().map(text)));
    Some(json!({ "kind": "table", "rows": rows.iter().map(row).collect::<Option<Vec<_>>>()? }))
}
