//! Code as text, for `vm_list/1`. Registers are `x0`, `x1` and so on, and slots are `y0`, `y1` and so on.

use std::collections::{BTreeMap, BTreeSet};

use super::table::Operand;
use super::{BuiltinId, Code, Instruction, Offset, Patch, PredicateId};
use crate::term::{Atom, Cell, Functor, Stored, Tag};

/// What a listing cannot tell from the code alone.
pub trait Names {
    fn constant(&mut self, value: Cell) -> String;
    fn literal(&mut self, term: &Stored) -> String;
    fn functor(&mut self, functor: Functor) -> String;
    fn predicate(&mut self, id: PredicateId) -> String;
    fn builtin(&mut self, id: BuiltinId) -> String;
}

/// One line for each instruction. A safe point says in a comment what is live as the instruction starts.
pub fn listing(code: &Code, names: &mut impl Names) -> String {
    // The offsets of a case count from its switch.
    let (mut rows, mut origin) = (Vec::new(), 0);
    for (at, instruction) in code.instructions.iter().enumerate() {
        match instruction {
            Instruction::Case { key: Instruction::NO_KEY, .. } => continue,
            Instruction::Case { .. } => {}
            _ => origin = at,
        }
        rows.push((at, origin, instruction));
    }
    // The order of a table of cases is that of their hashes, which would tell a reader nothing.
    rows.sort_by_key(|&(at, origin, it)| (origin, at != origin, destinations(origin, it)));
    let jump = |patch: &Patch| {
        Some((patch.offset as usize, *destinations(patch.offset as usize, &patch.instruction).first()?))
    };
    let bypasses: BTreeMap<usize, usize> = code.patches.iter().filter_map(jump).collect();
    let labels: BTreeSet<_> = rows
        .iter()
        .flat_map(|&(_, origin, it)| destinations(origin, it))
        .chain(bypasses.values().copied())
        .collect();
    let labels = Vec::from_iter(labels);
    let label = |at: usize| labels.binary_search(&at).map(|n| format!("L{}", n + 1)).unwrap_or_default();

    let mut text = String::new();
    for (at, origin, instruction) in rows {
        let mut line = format!("{:<5} {}", label(at), instruction.name());
        let mut operands = Vec::new();
        instruction
            .for_each_operand(|field, index, operand| operands.extend(field.map(|it| (it, index, operand))));
        operands.sort_by_key(|&(_, index, operand)| match operand {
            Operand::Predicate(_) | Operand::Builtin(_) => 0,
            Operand::Or(_) | Operand::Target(_) => 3,
            _ => 1 + u8::from(index.is_some()),
        });
        for (field, index, operand) in operands {
            let value =
                destination(origin, operand).map_or_else(|| value(operand, code.module, names), label);
            match index {
                _ if value.is_empty() => {}
                Some(1..) => line.extend([",", &value]),
                _ => line.extend([" ", field, "=", &value]),
            }
        }
        if let Some(point) = code.safe_point_at(at) {
            line.push_str("  % safe");
            line.extend(code.live_at(point).iter().map(|reg| format!(" {reg}")));
        }
        if let Some(&bypass) = bypasses.get(&at) {
            line.extend(["; if outdated, ", &label(bypass)]);
        }
        text.extend([&line, "\n"]);
    }
    text
}

fn destination(origin: usize, operand: Operand) -> Option<usize> {
    origin.checked_add_signed(operand.offset()?.0 as isize)
}

fn destinations(origin: usize, instruction: &Instruction) -> Vec<usize> {
    let mut all = Vec::new();
    instruction.for_each_operand(|_, _, operand| all.extend(destination(origin, operand)));
    all
}

/// Empty for what goes without saying: the code's own module, and a key that admits anything.
fn value(operand: Operand, own: Atom, names: &mut impl Names) -> String {
    use Operand::*;
    match operand {
        Read(reg) | Write(reg) | WriteLast(reg) | Keep(reg) => reg.to_string(),
        Arguments(count) | Saved(count) | FrameSize(count) => count.to_string(),
        Or(Offset::FAIL) => "fail".into(),
        Target(offset) | Or(offset) | Alternative(offset) | Start(offset) => format!("{:+}", offset.0),
        Constant(Instruction::NO_KEY) => String::new(),
        Constant(key) if key.tag() == Tag::Header => names.functor(crate::term::Functor::from_header(key)),
        Constant(key) if !key.is_immediate() => "<hash>".into(),
        Constant(value) => names.constant(value),
        Float(value) => format!("{value:?}"),
        Functor(functor) => names.functor(functor),
        Literal(term) => names.literal(term),
        Predicate(id) => names.predicate(id),
        Builtin(id) => names.builtin(id),
        Module(module) if module == own => String::new(),
        Module(module) => names.constant(module.cell()),
        Detail(detail) => format!("{detail:?}"),
    }
}
