//! Improving instructions by what stands beside them, or where they lead.

use crate::code::{Instruction, Offset, Patch, PredicateId, Register, Slot};

/// An array with one more item.
fn and<T: Copy, const N: usize, const M: usize>(items: [T; N], last: T) -> [T; M] {
    std::array::from_fn(|n| items.get(n).copied().unwrap_or(last))
}

fn low(register: Register) -> Option<u8> {
    register.0.try_into().ok()
}

/// One instruction to replace two.
pub fn fuse(first: &Instruction, second: &Instruction) -> Option<Instruction> {
    use Instruction::*;
    Some(match (first, second) {
        (&Move { to: a, from: x }, &Move { to, from }) => Move2 { to: [a, to], from: [x, from] },
        (&Move2 { to: [a, b], from: [x, y] }, &Move { to, from }) => {
            Move3 { to: [a, b, to], from: [x, y, from] }
        }
        (&Move3 { to: [a, b, c], from: all }, &Move { to, from }) => {
            Move4 { to: [low(a)?, low(b)?, low(c)?, low(to)?], from: and(all, from) }
        }
        (&Move4 { to: each, from: all }, &Move { to, from }) => {
            Move5 { to: and(each, low(to)?), from: and(all, from) }
        }
        (&Save { to: a, from: x }, &Save { to, from }) => Save2 { to: [a, to], from: [x, from] },
        (&SetVal { from: x }, &SetVal { from }) => SetVal2 { from: [x, from] },
        (&Allocate { size }, &Save { to: Slot(0), from }) => Allocate1 { size, from: [from] },
        (&Allocate1 { size, from: all }, &Save { to: Slot(1), from }) => {
            Allocate2 { size, from: and(all, from) }
        }
        (&Allocate2 { size, from: all }, &Save { to: Slot(2), from }) => {
            Allocate3 { size, from: and(all, from) }
        }
        (&Allocate3 { size, from: all }, &Save { to: Slot(3), from }) => {
            Allocate4 { size, from: and(all, from) }
        }
        (&Allocate4 { size, from: all }, &Save { to: Slot(4), from }) => {
            Allocate5 { size, from: and(all, from) }
        }
        (&Allocate5 { size, from: all }, &Save { to: Slot(5), from }) => {
            Allocate6 { size, from: and(all, from) }
        }
        (&OpenStruct { to, functor }, &SetVal { from }) => {
            OpenStruct1 { to: low(to)?, functor, from: [from] }
        }
        (&OpenStruct1 { to, functor, from: all }, &SetVal { from }) => {
            OpenStruct2 { to, functor, from: and(all, from) }
        }
        (&OpenStruct2 { to, functor, from: all }, &SetVal { from }) => {
            OpenStruct3 { to, functor, from: and(all, from) }
        }
        (&SetVar { to: a }, &SetVar { to }) => SetVar2 { to: [a, to] },
        (&Move { to, from }, &Call { predicate, arity }) => {
            MoveCall { predicate, arity, to: [to], from: [from] }
        }
        (&Move2 { to, from }, &Call { predicate, arity }) => Move2Call { predicate, arity, to, from },
        (&Move { to, from }, &Execute { predicate, arity }) => {
            MoveExecute { predicate, arity, to: [to], from: [from] }
        }
        (&Move2 { to, from }, &Execute { predicate, arity }) => Move2Execute { predicate, arity, to, from },
        (&Move { to, from }, &DeallocateExecute { predicate, arity }) => {
            MoveDeallocateExecute { predicate, arity, to: [to], from: [from] }
        }
        (&Move2 { to, from }, &DeallocateExecute { predicate, arity }) => {
            Move2DeallocateExecute { predicate, arity, to, from }
        }
        (&PutSavedVar { to: a, slot: x }, &PutSavedVar { to, slot }) => {
            PutSavedVar2 { to: [a, to], slots: [x, slot] }
        }
        (&PutSavedVar2 { to, slots }, &Call { predicate, arity }) => {
            SavedVar2Call { predicate, arity, to, slots }
        }
        (&PutSavedVar { to, slot }, &Call { predicate, arity }) => {
            SavedVarCall { predicate, arity, to, slot }
        }

        (&GetList { term }, &UnifyVarVar { args, .. }) => GetListVarVar { term, args },
        (&GetList { term }, &UnifyVarVal { args, .. }) => GetListVarVal { term, args },
        (&GetList { term }, &UnifyValVar { args, .. }) => GetListValVar { term, args },
        (&GetList { term }, &UnifyValVal { args, .. }) => GetListValVal { term, args },
        (&GetStruct { term, functor }, &UnifyVar { arg, .. }) => GetStructVar { term, functor, arg },
        (&GetStruct { term, functor }, &UnifyVal { arg, .. }) => GetStructVal { term, functor, arg },
        (&GetStruct { term, functor }, &UnifyVarVar { args, .. }) => GetStructVarVar { term, functor, args },
        (&GetStruct { term, functor }, &UnifyVarVal { args, .. }) => GetStructVarVal { term, functor, args },
        (&GetStruct { term, functor }, &UnifyValVar { args, .. }) => GetStructValVar { term, functor, args },
        (&GetStruct { term, functor }, &UnifyValVal { args, .. }) => GetStructValVal { term, functor, args },
        _ => return None,
    })
}

/// An instruction that also does the `Proceed` after it. That stays, for jumps to it and for woken goals.
pub fn with_proceed(instruction: &Instruction) -> Option<Instruction> {
    match *instruction {
        Instruction::GetConst { term, value } => Some(Instruction::GetConstProceed { term, value }),
        Instruction::GetValue { term, other } => Some(Instruction::GetValueProceed { term, other }),
        _ => None,
    }
}

/// Lets each case of a switch enter its clause after the test that it has made, and after a cut that has nothing
/// to do, since no choice point comes before a switch.
pub fn shorten_cases(instructions: &mut [Instruction]) {
    use Instruction::*;
    let mut switch = (0, 0);
    for position in 0..instructions.len() {
        match instructions[position] {
            Switch { arg, .. } => switch = (position as i32, arg),
            Case { key, target: Offset(mut distance) } if key != Instruction::NO_KEY => {
                let at = |distance: i32| &instructions[(switch.0 + distance) as usize];
                if let GetConst { term, value } | GetConstProceed { term, value } = *at(distance)
                    && (term.0, value) == (switch.1.into(), key)
                {
                    distance += 1 + i32::from(matches!(at(distance + 1), NeckCut));
                    instructions[position] = Case { key, target: Offset(distance) };
                }
            }
            _ => {}
        }
    }
}

/// Lets a clause whose only call is a last one to its own predicate go straight there. Gives the patches that
/// undo this.
pub fn shorten_recursion(instructions: &mut [Instruction], own: PredicateId) -> Vec<Patch> {
    use Instruction::*;
    let mut patches = Vec::new();
    let on_list = match instructions[0] {
        Switch { arg, list: Offset(read), .. } => match instructions[read as usize] {
            GetListVarVar { term, args } if term.0 == u16::from(arg) => Some((arg, read, args)),
            _ => None,
        },
        _ => None,
    };
    for (instruction, position) in instructions.iter_mut().zip(0..) {
        if let Execute { predicate, arity } = *instruction
            && predicate == own
        {
            patches.push(Patch { offset: position as u32, instruction: instruction.clone() });
            let entry = Offset(-position);
            *instruction = on_list.map_or(ExecuteLocal { target: entry, arity }, |(arg, read, args)| {
                RecurOnList { arg, arity, entry, read: Offset(read - position), args }
            });
        }
    }
    patches
}
