//! Each rule, broken by a few instructions.

use super::Flaw::{self, *};
use super::verify;
use crate::code::Instruction::{self, *};
use crate::code::{Code, Kinds, Offset, PredicateId, REGISTERS, Reg, Register, SafePoint, Slot};
use crate::term::names::atom;
use crate::term::{Cell, Functor};

const X0: Reg = Reg(0);
const X1: Reg = Reg(1);
const Y0: Reg = Reg(!0);
const CALL: Instruction = Call { predicate: PredicateId(0), arity: 1 };
const KEEP: Instruction = Allocate1 { size: 1, from: [Register(0)] };
const PUT: Instruction = PutVar { to: Register(1) };
const GET: Instruction = GetConst { term: Register(0), value: Cell::NIL };

fn test(or: i32) -> Instruction {
    IsKind { kinds: Kinds::VAR, a: X0, or: Offset(or) }
}

fn read(term: Reg) -> Instruction {
    Share { term }
}

/// The flaw in a predicate of one argument. A safe point is a position, whether it has a frame, and what is live.
fn flaw(instructions: &[Instruction], points: &[(u32, bool, &[Reg])]) -> Option<(usize, Flaw)> {
    let mut live = Vec::new();
    let safe_points = points.iter().map(|&(offset, has_frame, own)| {
        live.extend(own);
        SafePoint {
            offset,
            has_frame,
            frame_size: 0,
            live: (live.len() - own.len()) as u32..live.len() as u32,
        }
    });
    let stub = Code::stub(atom::USER, Functor::new(atom::TRUE, 1), instructions.to_vec());
    verify(&Code { safe_points: safe_points.collect(), live: live.into(), ..stub }).err()
}

#[test]
fn paths_stay_in_the_block() {
    assert_eq!(flaw(&[test(1), Proceed], &[]), None);
    assert_eq!(flaw(&[test(2), Proceed], &[]), Some((0, TargetOutOfRange)));
    assert_eq!(flaw(&[test(-1), Proceed], &[]), Some((0, TargetOutOfRange)));
    assert_eq!(flaw(&[Jump { target: Offset::FAIL }], &[]), Some((0, TargetOutOfRange)));
    assert_eq!(flaw(&[test(0)], &[]), Some((0, RunsOffTheEnd)));
    assert_eq!(flaw(&[], &[]), Some((0, RunsOffTheEnd)));
    assert_eq!(flaw(&[Answer], &[]), Some((0, NotToBeRun)));
}

#[test]
fn an_instruction_has_the_partner_that_it_relies_on() {
    let fused = GetConstProceed { term: Register(0), value: Cell::NIL };
    assert_eq!(flaw(&[fused, Fail], &[(1, false, &[])]), Some((0, WrongPartner)));

    let args = [Register(1), Register(0)];
    let walk = |entry, read| {
        let recur = RecurOnList { arg: 0, arity: 1, entry: Offset(entry), read: Offset(read), args };
        flaw(&[GetListVarVar { term: Register(0), args }, recur], &[(1, false, &[X0])])
    };
    assert_eq!(walk(-1, -1), None);
    assert_eq!(walk(-1, 0), Some((1, WrongPartner)));
    assert_eq!(walk(-2, -1), Some((1, TargetOutOfRange)));

    let (to, array, saved) = (Register(1), Register(0), 2);
    let scan = |value| {
        let code = [Scan { to, array, saved, value }, ScanOn { to, array, saved, value }, Proceed];
        flaw(&code, &[(1, false, &[X0, X1]), (2, false, &[])])
    };
    assert_eq!(scan(Instruction::NO_KEY), None);
    assert_eq!(scan(Cell::NIL), Some((1, WrongPartner)));
}

#[test]
fn a_table_of_cases_ends() {
    let switch = |mask, key, target| {
        let switch = Switch { arg: 0, mask, var: Offset(3), list: Offset::FAIL, other: Offset::FAIL };
        let cases = [Case { key: Cell::NIL, target: Offset(target) }, Case { key, target: Offset(3) }];
        flaw(&[&[switch], &cases[..], &[Proceed]].concat(), &[])
    };
    assert_eq!(switch(1, Instruction::NO_KEY, 3), None);
    assert_eq!(switch(3, Instruction::NO_KEY, 3), Some((0, EndlessTable)));
    assert_eq!(switch(0, Cell::int(1), 3), Some((0, EndlessTable)));
    assert_eq!(switch(0, Instruction::NO_KEY, 4), Some((0, TargetOutOfRange)));
    assert_eq!(switch(0, Instruction::NO_KEY, 2), Some((2, NotToBeRun)));
}

#[test]
fn backtracking_and_alternatives_go_together() {
    let (first, last) =
        (|saved| Try { saved, target: Offset(2) }, |saved| Trust { saved, target: Offset(1) });
    assert_eq!(flaw(&[first(1), last(1), Proceed], &[]), None);
    assert_eq!(flaw(&[first(1), last(0), Proceed], &[]), Some((0, WrongAlternative)));
    assert_eq!(flaw(&[first(1), Fail, Proceed], &[]), Some((0, WrongAlternative)));
    assert_eq!(flaw(&[PUT, last(1), Proceed], &[]), Some((0, WrongAlternative)));
    assert_eq!(flaw(&[first(2), last(2), Proceed], &[]), Some((0, Undefined(X1))));
    assert_eq!(flaw(&[first(0), last(0), read(X0), Proceed], &[]), Some((2, Undefined(X0))));
    assert_eq!(flaw(&[KEEP, first(1), last(1), DeallocateProceed], &[]), Some((1, WrongFrame)));

    let branch = TryElse { saved: 2, alternative: Offset(2), level: Register(1) };
    let code = [branch, Proceed, Else { saved: 2 }, Proceed];
    assert_eq!(flaw(&code, &[(2, false, &[X0]), (3, false, &[])]), None);
    assert_eq!(flaw(&code, &[(2, false, &[X1]), (3, false, &[])]), Some((2, Undefined(X1))));
}

#[test]
fn what_is_read_was_written_on_every_path() {
    assert_eq!(flaw(&[PUT, test(1), read(X1), Proceed], &[]), None);
    assert_eq!(flaw(&[test(2), PUT, read(X1), Proceed], &[]), Some((2, Undefined(X1))));
    assert_eq!(flaw(&[Execute { predicate: PredicateId(0), arity: 2 }], &[]), Some((0, Undefined(X1))));
    assert_eq!(flaw(&[CallTransparent { module: atom::USER }], &[]), Some((0, Undefined(X1))));
    assert_eq!(flaw(&[KEEP, Deallocate, read(Y0), Proceed], &[]), Some((2, Undefined(Y0))));

    let moves = |to: [u16; 2], from| flaw(&[Move2 { to: to.map(Register), from }, Proceed], &[]);
    assert_eq!(moves([1, 2], [X0, X1]), None);
    assert_eq!(moves([2, 1], [X1, X0]), Some((0, Undefined(X1))));
}

#[test]
fn registers_and_slots_exist() {
    let to = Register(REGISTERS as u16);
    assert_eq!(flaw(&[PutVar { to }, Proceed], &[]), Some((0, NoSuchPlace(to.into()))));
    let save = |slot| Save { to: Slot(slot), from: Register(0) };
    assert_eq!(flaw(&[save(0), Proceed], &[]), Some((0, NoSuchPlace(Y0))));
    assert_eq!(flaw(&[KEEP, save(1), DeallocateProceed], &[]), Some((1, NoSuchPlace(Slot(1).into()))));
}

#[test]
fn frames_are_balanced() {
    assert_eq!(flaw(&[KEEP, Proceed], &[]), Some((1, WrongFrame)));
    assert_eq!(flaw(&[DeallocateProceed], &[]), Some((0, WrongFrame)));
    assert_eq!(flaw(&[KEEP, KEEP, Fail], &[]), Some((1, WrongFrame)));
    assert_eq!(flaw(&[test(2), KEEP, Fail], &[]), Some((1, WrongFrame)));
    assert_eq!(flaw(&[CALL, Proceed], &[(1, false, &[])]), Some((0, WrongFrame)));
}

#[test]
fn a_clause_waits_only_at_safe_points() {
    assert_eq!(flaw(&[KEEP, CALL, DeallocateProceed], &[]), Some((1, NoSafePoint)));
    assert_eq!(flaw(&[Differs { a: X0, b: X0, or: Offset::FAIL }, Proceed], &[]), Some((0, NoSafePoint)));
    assert_eq!(flaw(&[GET, Proceed], &[]), Some((0, NoSafePoint)));
    assert_eq!(flaw(&[GET, PUT, Proceed], &[(2, false, &[])]), None);
    assert_eq!(flaw(&[GET, Proceed, Proceed], &[(2, false, &[])]), Some((0, NoSafePoint)));
    assert_eq!(flaw(&[GET, test(2), Proceed, Proceed], &[(2, false, &[])]), Some((0, NoSafePoint)));
    assert_eq!(flaw(&[Proceed], &[(1, false, &[])]), Some((1, MisplacedSafePoint)));
    assert_eq!(flaw(&[PUT, Proceed], &[(1, false, &[]), (0, false, &[])]), Some((1, MisplacedSafePoint)));
}

#[test]
fn a_safe_point_says_what_is_live() {
    let after_call =
        |has_frame, live| flaw(&[KEEP, CALL, read(Y0), DeallocateProceed], &[(2, has_frame, live)]);
    assert_eq!(after_call(true, &[Y0]), None);
    assert_eq!(after_call(false, &[Y0]), Some((1, WrongFrame)));
    assert_eq!(after_call(true, &[Y0, X0]), Some((1, Undefined(X0))));
    assert_eq!(after_call(true, &[]), Some((2, Undefined(Y0))));

    let joined = |then| flaw(&[test(3), PUT, GET, then, Proceed], &[(3, false, &[X0, X1])]);
    assert_eq!(joined(read(X0)), None);
    assert_eq!(joined(Differs { a: X0, b: X0, or: Offset::FAIL }), Some((3, Undefined(X1))));
}
