//! The emitter for x86-64, and all else that knows the processor.
//!
//! `rbx` holds the machine, `r15` the heap and `r14` the fuel. `rax`, `rdx`, `xmm14` and `xmm15` are scratch. Native
//! code keeps nothing on the processor's stack, and leaves by returning with an instruction in `rdx`.

#![allow(clippy::useless_conversion, reason = "dynasm! converts the number of each register")]

use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler, dynasm};

use crate::machine::native::context::{Layout, PASSED_REGISTERS, Passed};
use crate::machine::native::ir::{Integer, Real, Relation, Test, Word};
use crate::term::raw::{TAG_BITS, TAG_MASK, TRAIL_ENTRY_BYTES};

/// The general registers have their own numbers, and those for floats follow.
pub const REGISTERS: usize = 32;
const FIRST_REAL: u8 = 16;
const RAX: u8 = 0;
const RCX: u8 = 1;
const RDX: u8 = 2;
const MACHINE: u8 = 3;
const HEAP: u8 = 15;
const SCRATCH_REAL: u8 = 31;

/// In the order in which they are handed out.
pub const GENERAL: &[u8] = &[10, 11, RCX, 5, 9, 8, 7, 6, 13, 12];
pub const REAL: &[u8] = &[16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29];
/// Those that a call keeps.
pub const KEPT: [u8; 3] = [5, 12, 13];
/// Those of [`Layout::passed`], as [`enter`] has them.
pub const PASSED: [u8; 2 + PASSED_REGISTERS] = [12, 13, 6, 7, 8, 9];
/// Where the instruction to go to is put, and where a cycle of moves holds a value. No move disturbs either.
pub const PC: Location = Location::Register(RDX);
pub const HELD: Location = Location::Register(30);

pub type Label = DynamicLabel;
pub type Executable = ExecutableBuffer;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    Register(u8),
    Word(Word),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Constant(i64),
    /// What is there, plus a constant.
    At(Location, i64),
}

#[derive(Clone, Copy)]
pub struct Memory {
    base: u8,
    index: Option<u8>,
    words: i64,
}

impl Memory {
    pub fn of(word: Word) -> Memory {
        Memory { base: MACHINE, index: None, words: word.0.into() }
    }

    pub fn in_heap(index: Option<u8>, words: i64) -> Memory {
        Memory { base: HEAP, index, words }
    }

    pub fn indexed(base: Option<u8>, index: Option<u8>, words: i64) -> Memory {
        Memory { base: base.unwrap_or(MACHINE), index, words }
    }
}

/// The second operand of an instruction.
#[derive(Clone, Copy)]
enum Source {
    Register(u8),
    Immediate(i32),
    Memory(Memory),
}

macro_rules! emit {
    ($asm:ident; $($code:tt)*) => { dynasm!($asm.code; .arch x64; $($code)*) };
}

/// Emits an instruction with a memory operand between two runs of tokens, in the shortest form.
macro_rules! with_memory {
    ($asm:ident, $memory:expr, [$($before:tt)*] [$($after:tt)*]) => {{
        let Memory { base, index, words } = $memory;
        let bytes = $asm.displacement(words);
        match (base, index, i8::try_from(bytes)) {
            (MACHINE, None, Ok(bytes)) => emit!($asm; $($before)* [BYTE rbx + bytes] $($after)*),
            (MACHINE, None, _) => emit!($asm; $($before)* [rbx + bytes] $($after)*),
            (_, None, _) => emit!($asm; $($before)* [Rq(base) + bytes] $($after)*),
            (_, Some(index), Ok(bytes)) => emit!($asm; $($before)* [BYTE Rq(base) + Rq(index) * 8 + bytes] $($after)*),
            (_, Some(index), _) => emit!($asm; $($before)* [Rq(base) + Rq(index) * 8 + bytes] $($after)*),
        }
    }};
}

/// Emits one of the instructions that take a register and any source.
macro_rules! with_source {
    ($asm:ident, $name:ident, $to:expr, $source:expr) => {
        match $source {
            Source::Register(from) => emit!($asm; $name Rq($to), Rq(from)),
            Source::Immediate(from) if let Ok(from) = i8::try_from(from) => emit!($asm; $name Rq($to), BYTE from as _),
            Source::Immediate(from) => emit!($asm; $name Rq($to), from),
            Source::Memory(from) => with_memory!($asm, from, [$name Rq($to),] []),
        }
    };
}

/// What is emitted out of the way of the usual path. It starts at a label, and goes back to another.
enum Aside {
    Dereference(u8),
    DereferenceTo(u8, u8, Label),
    Trail(u8, i64),
    GrowTrail,
    Refuel(Label),
    Leave(Operand),
}

pub struct Assembler<'a> {
    code: VecAssembler<X64Relocation>,
    layout: &'a Layout,
    has_reals: bool,
    asides: Vec<(Label, Aside, Label)>,
    tables: Vec<(Label, Vec<Label>)>,
    leave: Label,
    /// Calls the helper in `rax` without disturbing any register but the scratch ones.
    careful_call: Label,
    is_flawed: bool,
}

fn is_in(operand: Operand, register: u8) -> bool {
    matches!(operand, Operand::At(Location::Register(own), _) if own == register)
}

impl<'a> Assembler<'a> {
    pub fn new(layout: &'a Layout, has_reals: bool) -> Assembler<'a> {
        let mut code = VecAssembler::new(0);
        let (leave, careful_call) = (code.new_dynamic_label(), code.new_dynamic_label());
        Assembler {
            code,
            layout,
            has_reals,
            asides: Vec::new(),
            tables: Vec::new(),
            leave,
            careful_call,
            is_flawed: false,
        }
    }

    pub fn label(&mut self) -> Label {
        self.code.new_dynamic_label()
    }

    pub fn bind(&mut self, label: Label) {
        emit!(self; =>label);
    }

    /// Only for a place that nothing falls into.
    pub fn align(&mut self) {
        self.code.align(16, 0xCC);
    }

    pub fn jump(&mut self, label: Label) {
        emit!(self; jmp =>label);
    }

    fn displacement(&mut self, words: i64) -> i32 {
        let bytes = words.checked_mul(8).and_then(|bytes| i32::try_from(bytes).ok());
        self.is_flawed |= bytes.is_none();
        bytes.unwrap_or_default()
    }

    pub fn load(&mut self, to: u8, from: Memory) {
        match to.checked_sub(FIRST_REAL) {
            Some(to) => with_memory!(self, from, [movsd Rx(to), QWORD] []),
            None => with_memory!(self, from, [mov Rq(to),] []),
        }
    }

    pub fn store(&mut self, to: Memory, from: Operand) {
        match from {
            Operand::Constant(value) if let Ok(value) = i32::try_from(value) => {
                with_memory!(self, to, [mov QWORD] [, value])
            }
            Operand::At(Location::Register(from @ FIRST_REAL..), 0) => {
                with_memory!(self, to, [movsd QWORD] [, Rx(from - FIRST_REAL)])
            }
            _ => {
                let from = self.in_register(from, RAX);
                with_memory!(self, to, [mov] [, Rq(from)]);
            }
        }
    }

    /// It may overwrite `rax`.
    pub fn copy(&mut self, to: Location, from: Operand) {
        match (to, from) {
            (Location::Word(to), _) => self.store(Memory::of(to), from),
            (_, Operand::At(from, 0)) if from == to => {}
            (Location::Register(to), Operand::At(Location::Word(from), 0)) => self.load(to, Memory::of(from)),
            (
                Location::Register(to @ FIRST_REAL..),
                Operand::At(Location::Register(from @ FIRST_REAL..), 0),
            ) => {
                emit!(self; movaps Rx(to - FIRST_REAL), Rx(from - FIRST_REAL))
            }
            (Location::Register(to @ FIRST_REAL..), _) => {
                let from = self.in_register(from, RAX);
                emit!(self; movq Rx(to - FIRST_REAL), Rq(from));
            }
            (Location::Register(to), Operand::Constant(value)) => self.put_constant(to, value),
            (Location::Register(to), Operand::At(from, offset)) => self.put_sum(to, from, offset),
        }
    }

    fn put_constant(&mut self, to: u8, value: i64) {
        match (u32::try_from(value), i32::try_from(value)) {
            (Ok(value), _) => emit!(self; mov Rd(to), value as i32),
            (_, Ok(value)) => emit!(self; mov Rq(to), value),
            _ => emit!(self; mov Rq(to), QWORD value),
        }
    }

    fn put_sum(&mut self, to: u8, from: Location, offset: i64) {
        let from = match from {
            Location::Register(from @ ..FIRST_REAL) => from,
            Location::Register(from) => {
                emit!(self; movq Rq(to), Rx(from - FIRST_REAL));
                to
            }
            Location::Word(from) => {
                self.load(to, Memory::of(from));
                to
            }
        };
        match (i8::try_from(offset), i32::try_from(offset)) {
            (Ok(0), _) if from == to => {}
            (Ok(0), _) => emit!(self; mov Rq(to), Rq(from)),
            (Ok(offset), _) => emit!(self; lea Rq(to), [BYTE Rq(from) + offset]),
            (_, Ok(offset)) => emit!(self; lea Rq(to), [Rq(from) + offset]),
            // No other register is sure to be free.
            _ => emit!(self; mov Rq(to), Rq(from); push rbx; mov rbx, QWORD offset; add Rq(to), rbx; pop rbx),
        }
    }

    fn in_register(&mut self, operand: Operand, scratch: u8) -> u8 {
        if let Operand::At(Location::Register(own @ ..FIRST_REAL), 0) = operand {
            return own;
        }
        self.copy(Location::Register(scratch), operand);
        scratch
    }

    fn in_real_register(&mut self, operand: Operand, scratch: u8) -> u8 {
        if let Operand::At(Location::Register(own), _) = operand {
            return own - FIRST_REAL;
        }
        self.copy(Location::Register(scratch), operand);
        scratch - FIRST_REAL
    }

    fn source(&mut self, operand: Operand) -> Source {
        match operand {
            Operand::Constant(value) if let Ok(value) = i32::try_from(value) => Source::Immediate(value),
            Operand::At(Location::Word(word), 0) => Source::Memory(Memory::of(word)),
            _ => Source::Register(self.in_register(operand, RDX)),
        }
    }

    pub fn integer(&mut self, op: Integer, to: u8, operands: [Operand; 2]) {
        use Operand::At;
        match (op, operands) {
            (Integer::Add, [At(Location::Register(a), 0), At(Location::Register(b), 0)]) => {
                emit!(self; lea Rq(to), [Rq(a) + Rq(b)])
            }
            (Integer::High | Integer::Divide | Integer::Remainder, [a, b]) => self.wide(op, to, a, b),
            (Integer::Left | Integer::Right | Integer::SignedRight, [a, b]) => self.shift(op, to, a, b),
            _ => self.combine(op, to, operands),
        }
    }

    pub fn checked(&mut self, op: Integer, to: u8, operands: [Operand; 2], exit: Label) {
        self.combine(op, to, operands);
        emit!(self; jo =>exit);
    }

    /// The instruction that sets the flags comes last.
    fn combine(&mut self, op: Integer, to: u8, [a, b]: [Operand; 2]) {
        let (a, b) = if op.commutes() && is_in(b, to) { (b, a) } else { (a, b) };
        let b = match b {
            Operand::Constant(_) if matches!(op, Integer::Min | Integer::Max) => {
                Source::Register(self.in_register(b, RDX))
            }
            _ if is_in(b, to) => {
                self.copy(Location::Register(RDX), b);
                Source::Register(RDX)
            }
            _ => self.source(b),
        };
        if let (Integer::Multiply, Source::Immediate(factor)) = (op, b) {
            let a = self.in_register(a, to);
            return emit!(self; imul Rq(to), Rq(a), factor);
        }
        self.copy(Location::Register(to), a);
        match op {
            Integer::Add => with_source!(self, add, to, b),
            Integer::Subtract => with_source!(self, sub, to, b),
            Integer::And => with_source!(self, and, to, b),
            Integer::Or => with_source!(self, or, to, b),
            Integer::Xor => with_source!(self, xor, to, b),
            _ => {
                if let Source::Memory(from) = b {
                    self.load(RDX, from);
                }
                let b = if let Source::Register(own) = b { own } else { RDX };
                match op {
                    Integer::Min => emit!(self; cmp Rq(to), Rq(b); cmovg Rq(to), Rq(b)),
                    Integer::Max => emit!(self; cmp Rq(to), Rq(b); cmovl Rq(to), Rq(b)),
                    _ => emit!(self; imul Rq(to), Rq(b)),
                }
            }
        }
    }

    /// These work in `rdx` and `rax`.
    fn wide(&mut self, op: Integer, to: u8, a: Operand, b: Operand) {
        self.copy(Location::Register(RAX), a);
        let b = self.in_register(b, to);
        match op {
            Integer::High => emit!(self; mul Rq(b); mov Rq(to), rdx),
            Integer::Divide => emit!(self; cqo; idiv Rq(b); mov Rq(to), rax),
            _ => emit!(self; cqo; idiv Rq(b); mov Rq(to), rdx),
        }
    }

    fn shift(&mut self, op: Integer, to: u8, a: Operand, count: Operand) {
        if let Operand::Constant(count) = count {
            self.copy(Location::Register(to), a);
            return match op {
                Integer::Left => emit!(self; shl Rq(to), count as i8),
                Integer::Right => emit!(self; shr Rq(to), count as i8),
                _ => emit!(self; sar Rq(to), count as i8),
            };
        }
        self.copy(Location::Register(RAX), a);
        emit!(self; mov rdx, rcx);
        self.copy(Location::Register(RCX), count);
        match op {
            Integer::Left => emit!(self; shl rax, cl),
            Integer::Right => emit!(self; shr rax, cl),
            _ => emit!(self; sar rax, cl),
        }
        emit!(self; mov rcx, rdx; mov Rq(to), rax);
    }

    pub fn real(&mut self, op: Real, to: u8, [a, b]: [Operand; 2]) {
        let (a, b) = if matches!(op, Real::Add | Real::Multiply) && is_in(b, to) { (b, a) } else { (a, b) };
        let is_in_the_way = is_in(b, to) && a != b;
        if is_in_the_way {
            self.copy(Location::Register(SCRATCH_REAL), b);
        }
        let b =
            if is_in_the_way { SCRATCH_REAL - FIRST_REAL } else { self.in_real_register(b, SCRATCH_REAL) };
        self.copy(Location::Register(to), a);
        let to = to - FIRST_REAL;
        match op {
            Real::Add => emit!(self; addsd Rx(to), Rx(b)),
            Real::Subtract => emit!(self; subsd Rx(to), Rx(b)),
            Real::Multiply => emit!(self; mulsd Rx(to), Rx(b)),
            Real::Divide => emit!(self; divsd Rx(to), Rx(b)),
            Real::Root => emit!(self; sqrtsd Rx(to), Rx(b)),
        }
    }

    pub fn convert(&mut self, to: u8, from: Operand) {
        let (to, from) = (to - FIRST_REAL, self.in_register(from, RAX));
        emit!(self; xorps Rx(to), Rx(to); cvtsi2sd Rx(to), Rq(from));
    }

    /// Jumps if a test holds.
    pub fn branch(&mut self, Test { relation, holds, .. }: Test, [a, b]: [Operand; 2], label: Label) {
        let is_swapped = matches!(a, Operand::Constant(_));
        match relation {
            Relation::Equal | Relation::Less | Relation::Below if is_swapped => self.compare(b, a),
            Relation::Equal | Relation::Less | Relation::Below => self.compare(a, b),
            Relation::Disjoint => self.test_bits(a, b),
            _ => self.compare_reals(relation, a, b),
        }
        match (relation, is_swapped, holds) {
            (Relation::Equal | Relation::Disjoint, _, true) | (Relation::RealEqual, _, false) => {
                emit!(self; je =>label)
            }
            (Relation::Equal | Relation::Disjoint | Relation::RealEqual, ..) => emit!(self; jne =>label),
            (Relation::Less, false, true) => emit!(self; jl =>label),
            (Relation::Less, false, false) => emit!(self; jge =>label),
            (Relation::Less, true, true) => emit!(self; jg =>label),
            (Relation::Less, true, false) => emit!(self; jle =>label),
            (Relation::Below, false, true) | (Relation::RealAtMost, _, false) => emit!(self; jb =>label),
            (Relation::Below, false, false) | (Relation::RealAtMost, _, true) => emit!(self; jae =>label),
            (Relation::Below | Relation::RealLess, _, true) => emit!(self; ja =>label),
            (Relation::Below | Relation::RealLess, _, false) => emit!(self; jbe =>label),
            (Relation::Finite, _, true) => emit!(self; jnp =>label),
            (Relation::Finite, _, false) => emit!(self; jp =>label),
        }
    }

    fn compare(&mut self, a: Operand, b: Operand) {
        match (a, self.source(b)) {
            (Operand::At(Location::Word(a), 0), Source::Register(b)) => {
                with_memory!(self, Memory::of(a), [cmp] [, Rq(b)])
            }
            (_, b) => {
                let a = self.in_register(a, RAX);
                with_source!(self, cmp, a, b);
            }
        }
    }

    fn test_bits(&mut self, a: Operand, mask: Operand) {
        let a = self.in_register(a, RAX);
        if let Operand::Constant(mask @ 0..128) = mask {
            return emit!(self; test Rb(a), mask as i8);
        }
        let mask = self.in_register(mask, RDX);
        emit!(self; test Rq(a), Rq(mask));
    }

    fn compare_reals(&mut self, relation: Relation, a: Operand, b: Operand) {
        let b = self.in_real_register(b, SCRATCH_REAL - 1);
        if let Relation::RealLess | Relation::RealAtMost = relation {
            let a = self.in_real_register(a, SCRATCH_REAL);
            return emit!(self; ucomisd Rx(b), Rx(a));
        }
        self.copy(Location::Register(SCRATCH_REAL), a);
        match relation {
            Relation::RealEqual => emit!(self; cmpeqsd xmm15, Rx(b); movd eax, xmm15; test eax, eax),
            // Only an infinity and NaN differ from themselves by NaN.
            _ => emit!(self; subsd xmm15, Rx(b); ucomisd xmm15, xmm15),
        }
    }

    /// Gives the labels at which an aside starts, and to which it comes back.
    fn set_aside(&mut self, aside: Aside) -> (Label, Label) {
        let (start, back) = (self.label(), self.label());
        self.asides.push((start, aside, back));
        (start, back)
    }

    pub fn dereference(&mut self, to: u8, from: Operand, is_likely: bool) {
        self.copy(Location::Register(to), from);
        if is_likely {
            let done = self.label();
            emit!(self; test Rb(to), 1; jz =>done);
            self.follow_references(to, done);
            self.bind(done);
        } else {
            let (start, back) = self.set_aside(Aside::Dereference(to));
            emit!(self; test Rb(to), 1; jnz =>start; =>back);
        }
    }

    pub fn dereference_to(&mut self, to: u8, from: Operand, tag: u8, exit: Label) {
        let (start, back) = self.set_aside(Aside::DereferenceTo(to, tag, exit));
        self.copy(Location::Register(to), from);
        self.test_tag(to, tag);
        emit!(self; jnz =>start; =>back);
    }

    fn test_tag(&mut self, cell: u8, tag: u8) {
        self.test_bits(
            Operand::At(Location::Register(cell), -i64::from(tag)),
            Operand::Constant(TAG_MASK as i64),
        );
    }

    fn follow_references(&mut self, cell: u8, done: Label) {
        let again = self.label();
        emit!(self
            ; =>again
            ; mov rax, Rq(cell)
            ; shr Rq(cell), TAG_BITS as i8
            ; mov Rq(cell), [BYTE r15 + Rq(cell) * 8 + 0]
            ; cmp Rq(cell), rax
            ; je =>done
            ; test Rb(cell), 1
            ; jnz =>again
        );
    }

    pub fn find(&mut self, to: u8, [header, size]: [u8; 2], from: Operand, wanted: i32, exit: Label) {
        let (again, done) = (self.label(), self.label());
        self.copy(Location::Register(to), from);
        emit!(self
            ; lea rdx, [BYTE r15 + Rq(header) * 8 + 8]
            ; cmp Rq(to), Rq(size)
            ; jae =>done
            ; =>again
            ; mov rax, [BYTE rdx + Rq(to) * 8 + 0]
            ; cmp rax, wanted
            ; je =>done
            ; test al, 1
            ; jnz =>exit
            ; inc Rq(to)
            ; cmp Rq(to), Rq(size)
            ; jb =>again
            ; =>done
        );
    }

    pub fn trail(&mut self, index: u8, offset: i64, is_likely: bool) {
        let own = self.in_register(Operand::At(Location::Register(index), offset), RAX);
        with_memory!(self, Memory::of(self.layout.boundary), [cmp Rq(own),] []);
        if is_likely {
            let done = self.label();
            emit!(self; jae =>done);
            self.push_entry(index, offset);
            self.bind(done);
        } else {
            let (start, back) = self.set_aside(Aside::Trail(index, offset));
            emit!(self; jb =>start; =>back);
        }
    }

    fn push_entry(&mut self, index: u8, offset: i64) {
        let ((grow, again), next) = (self.set_aside(Aside::GrowTrail), Memory::of(self.layout.trail_next));
        self.bind(again);
        self.load(RDX, next);
        with_memory!(self, Memory::of(self.layout.trail_end), [cmp rdx,] []);
        emit!(self; jae =>grow);
        let index = self.in_register(Operand::At(Location::Register(index), offset), RAX);
        emit!(self
            ; mov [rdx], Rq(index)
            ; mov rax, [BYTE r15 + Rq(index) * 8 + 0]
            ; mov [BYTE rdx + 8], rax
            ; add rdx, BYTE TRAIL_ENTRY_BYTES as i8
        );
        self.store(next, Operand::At(Location::Register(RDX), 0));
    }

    pub fn undo(&mut self, end: u8) {
        let (next, again, done) = (Memory::of(self.layout.trail_next), self.label(), self.label());
        self.load(RAX, next);
        emit!(self; cmp rax, Rq(end); jbe =>done);
        self.store(next, Operand::At(Location::Register(end), 0));
        emit!(self
            ; =>again
            ; sub rax, BYTE TRAIL_ENTRY_BYTES as i8
            ; mov rdx, [rax]
            ; movq xmm15, QWORD [BYTE rax + 8]
            ; movq QWORD [BYTE r15 + rdx * 8 + 0], xmm15
            ; cmp rax, Rq(end)
            ; ja =>again
            ; =>done
        );
    }

    pub fn burn(&mut self, exit: Label) {
        let (start, back) = self.set_aside(Aside::Refuel(exit));
        emit!(self; sub r14, BYTE 1; jl =>start; =>back);
    }

    pub fn refund(&mut self) {
        emit!(self; inc r14);
    }

    pub fn call(&mut self, to: u8, helper: usize) {
        self.put_constant(RAX, helper as i64);
        self.call_rax();
        emit!(self; mov Rq(to), rax);
    }

    fn call_rax(&mut self) {
        let fuel = Memory::of(self.layout.fuel);
        with_memory!(self, fuel, [mov] [, r14]);
        emit!(self; mov rdi, rbx; call rax);
        with_memory!(self, fuel, [mov r14,] []);
        self.load(HEAP, Memory::of(self.layout.heap));
    }

    pub fn jump_by_table(&mut self, index: Operand, labels: Vec<Label>) {
        let (index, table) = (self.in_register(index, RDX), self.label());
        emit!(self; lea rax, [=>table]; movsxd rdx, DWORD [rax + Rq(index) * 4]; add rax, rdx; jmp rax);
        self.tables.push((table, labels));
    }

    /// Goes to the instruction at [`PC`] if that may be a twin, and otherwise leaves with it or with another `instead`.
    pub fn go(&mut self, may_be_twin: bool, instead: Option<Operand>) {
        if !may_be_twin {
            return emit!(self; ret);
        }
        let leave = instead.map_or(self.leave, |instead| self.set_aside(Aside::Leave(instead)).0);
        emit!(self; cmp BYTE [rdx], 0; jne =>leave; jmp QWORD [BYTE rdx + 8]);
    }

    fn aside(&mut self, aside: Aside, back: Label) {
        match aside {
            Aside::Dereference(cell) => self.follow_references(cell, back),
            Aside::DereferenceTo(cell, tag, exit) => {
                emit!(self; test Rb(cell), 1; jz =>exit);
                self.follow_references(cell, exit);
                self.test_tag(cell, tag);
                return emit!(self; jz =>back; jmp =>exit);
            }
            Aside::Trail(index, offset) => self.push_entry(index, offset),
            Aside::GrowTrail => self.call_carefully(self.layout.helpers.grow_trail),
            Aside::Refuel(exit) => {
                self.call_carefully(self.layout.helpers.refuel);
                emit!(self; test eax, eax; jz =>exit);
            }
            Aside::Leave(instead) => {
                self.copy(PC, instead);
                return self.go(false, None);
            }
        }
        self.jump(back);
    }

    fn call_carefully(&mut self, helper: usize) {
        self.put_constant(RAX, helper as i64);
        emit!(self; call =>self.careful_call);
    }

    fn routines(&mut self) {
        let lost = || GENERAL.iter().copied().filter(|own| !KEPT.contains(own));
        let reals = Vec::from_iter((0..).step_by(8).zip(REAL).filter(|_| self.has_reals));
        // With the return address, these keep the stack aligned.
        const _: () =
            assert!((GENERAL.len() - KEPT.len() + 1).is_multiple_of(2) && REAL.len().is_multiple_of(2));
        let room = 8 * reals.len() as i32;
        emit!(self; =>self.leave; ret; =>self.careful_call);
        lost().for_each(|own| emit!(self; push Rq(own)));
        emit!(self; sub rsp, room);
        reals.iter().for_each(|&(at, own)| emit!(self; movsd QWORD [rsp + at], Rx(own - FIRST_REAL)));
        self.call_rax();
        reals.iter().for_each(|&(at, own)| emit!(self; movsd Rx(own - FIRST_REAL), QWORD [rsp + at]));
        emit!(self; add rsp, room);
        lost().rev().for_each(|own| emit!(self; pop Rq(own)));
        emit!(self; ret);
    }

    /// Maps the code, and gives the address of each label and that of code which leaves at once. The pages are written
    /// before they can be run, and never again.
    pub fn finish(
        mut self,
        labels: impl Iterator<Item = Option<Label>>,
    ) -> Option<(Executable, Vec<usize>, usize)> {
        while let Some((start, aside, back)) = self.asides.pop() {
            self.bind(start);
            self.aside(aside, back);
        }
        self.routines();
        self.align();
        let offset = |code: &VecAssembler<X64Relocation>, label| {
            code.labels().resolve_dynamic(label).ok().map(|it| it.0)
        };
        for (table, targets) in std::mem::take(&mut self.tables) {
            self.bind(table);
            let start = self.code.offset().0;
            for target in targets {
                self.code.push_i32(offset(&self.code, target)? as i32 - start as i32);
            }
        }
        let leave = offset(&self.code, self.leave)?;
        let offsets = labels.map(|label| label.map_or(Some(leave), |label| offset(&self.code, label)));
        let offsets: Vec<usize> = offsets.collect::<Option<_>>()?;
        let bytes = self.code.finalize().ok().filter(|_| !self.is_flawed)?;
        let mut pages = MutableBuffer::new(bytes.len()).ok()?;
        pages.set_len(bytes.len());
        pages.copy_from_slice(&bytes);
        let code = pages.make_exec().ok()?;
        let start = code.as_ptr().expose_provenance();
        Some((code, offsets.into_iter().map(|offset| start + offset).collect(), start + leave))
    }
}

/// Runs native code until it leaves.
///
/// # Safety
/// The instruction must be a twin of a unit that was made for this machine's layout and that the machine keeps until
/// this returns. The machine must be in a state in which the interpreter could run the twin's original, and its context
/// must be filled in.
#[inline(always)]
pub unsafe fn enter(machine: *mut (), heap: usize, passed: &mut Passed) {
    let Passed { pc, fuel, variables: [heap_top, frame, x0, x1, x2, x3] } = passed;
    // SAFETY: the code does to the machine what the interpreter would. It calls only helpers that cannot unwind, with
    // the stack aligned, and the two registers that cannot be named as operands are saved here.
    unsafe {
        std::arch::asm!(
            "push rbx", "push rbp", "push rax",
            "mov rbx, rax",
            "call [rdx + 8]",
            "pop rax", "pop rbp", "pop rbx",
            inout("rax") machine => _, inout("rdx") *pc, inout("r14") *fuel, inout("r15") heap => _,
            inout("r12") *heap_top, inout("r13") *frame,
            inout("rsi") *x0, inout("rdi") *x1, inout("r8") *x2, inout("r9") *x3,
            clobber_abi("C"),
        );
    }
}
