//! What the verifier knows at one instruction, and what it can find wrong.

use crate::code::{REGISTERS, Reg, Register};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    TargetOutOfRange,
    RunsOffTheEnd,
    WrongPartner,
    EndlessTable,
    NotToBeRun,
    WrongAlternative,
    NoSuchPlace(Reg),
    /// It was never written, or has been lost since.
    Undefined(Reg),
    WrongFrame,
    MisplacedSafePoint,
    NoSafePoint,
}

#[derive(Clone, Default)]
pub struct State {
    /// The size of the clause's own frame.
    frame: Option<u16>,
    /// The registers and slots that hold a term, in order.
    defined: Vec<Reg>,
}

impl State {
    pub fn on_entry(arguments: u16) -> State {
        State { frame: None, defined: (0..arguments).map(|n| Register(n).into()).collect() }
    }

    pub fn has_frame(&self) -> bool {
        self.frame.is_some()
    }

    fn find(&self, reg: Reg) -> Result<usize, usize> {
        self.defined.binary_search_by_key(&reg.0, |own| own.0)
    }

    pub fn read(&self, reg: Reg) -> Result<(), Flaw> {
        self.find(reg).map(drop).map_err(|_| Flaw::Undefined(reg))
    }

    pub fn write(&mut self, reg: Reg) -> Result<(), Flaw> {
        let exists = reg.slot().map_or((reg.0 as usize) < REGISTERS, |slot| Some(slot.0) < self.frame);
        if !exists {
            return Err(Flaw::NoSuchPlace(reg));
        } else if let Err(at) = self.find(reg) {
            self.defined.insert(at, reg);
        }
        Ok(())
    }

    pub fn push_frame(&mut self, size: u16) -> Result<(), Flaw> {
        self.frame.replace(size).map_or(Ok(()), |_| Err(Flaw::WrongFrame))
    }

    pub fn pop_frame(&mut self) -> Result<(), Flaw> {
        self.defined.retain(|reg| reg.slot().is_none());
        self.frame.take().map(drop).ok_or(Flaw::WrongFrame)
    }

    /// Loses all registers but the first ones.
    pub fn with_registers(mut self, count: u16) -> State {
        self.defined.retain(|reg| reg.register().is_none_or(|register| register.0 < count));
        self
    }

    pub fn pass_safe_point(&mut self, has_frame: bool, live: &[Reg]) -> Result<(), Flaw> {
        live.iter().try_for_each(|&reg| self.read(reg))?;
        self.defined = live.to_vec();
        self.defined.sort_by_key(|reg| reg.0);
        if has_frame == self.has_frame() { Ok(()) } else { Err(Flaw::WrongFrame) }
    }

    /// Keeps what also holds on another path, and says whether that lost anything.
    pub fn meet(&mut self, other: &State) -> Result<bool, Flaw> {
        let before = self.defined.len();
        self.defined.retain(|&reg| other.find(reg).is_ok());
        if self.frame == other.frame { Ok(self.defined.len() < before) } else { Err(Flaw::WrongFrame) }
    }
}
