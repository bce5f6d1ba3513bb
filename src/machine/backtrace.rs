//! Where an exception came from.
//!
//! A throw notes the return addresses of the frames that it discards, so it costs little beside having
//! built them. The addresses are looked up only if somebody asks.

use foldhash::HashMap;

use super::{Machine, Pc, Services};
use crate::code::{Origin, Site};
use crate::goals::Mention;
use crate::term::names::atom;
use crate::term::{Atom, Functor};

const MOST_FRAMES: usize = 8;
/// More than the frames, since some turn out to be hidden or to lie in one clause.
const MOST_ADDRESSES: usize = 48;
/// How many of the newest frames show which predicate is recursing.
const SAMPLE: usize = 256;

/// A clause that was running.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Activation {
    pub module: Atom,
    pub functor: Functor,
    pub origin: Option<Origin>,
    /// The goal that it was at.
    pub goal: Option<Mention>,
}

/// Where a clause has got to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub pc: Pc,
    /// Whether a call returns here, and so is what the clause is at.
    is_return: bool,
}

#[derive(Default)]
pub(super) struct Trace {
    /// Of the latest ball, innermost first and without repeats.
    addresses: Vec<Address>,
    /// Of the balls that wait for a cleanup handler, which may throw and catch others.
    waiting: Vec<Vec<Address>>,
    /// Whether the next throw passes the latest ball on.
    is_continued: bool,
}

impl Trace {
    pub fn wait_for_cleanup(&mut self) {
        self.waiting.push(std::mem::take(&mut self.addresses));
    }

    /// The instructions whose code has to be kept.
    pub fn addresses(&self) -> impl Iterator<Item = Pc> {
        self.waiting.iter().flatten().chain(&self.addresses).map(|address| address.pc)
    }
}

impl<S: Services> Machine<S> {
    /// Makes the next throw add to the backtrace of the latest ball.
    pub fn continue_backtrace(&mut self) {
        self.trace.is_continued = true;
    }

    /// The same, for the ball whose cleanup handler has just run.
    pub fn resume_backtrace(&mut self) {
        self.trace.addresses = self.trace.waiting.pop().unwrap_or_default();
        self.continue_backtrace();
    }

    /// Notes the instruction that raised, and its callers as far as the choice point `level`.
    pub(super) fn note_backtrace(&mut self, site: Option<Pc>, level: usize) {
        let mut addresses = std::mem::take(&mut self.trace.addresses);
        if !std::mem::take(&mut self.trace.is_continued) {
            addresses.clear();
        }
        for address in self.addresses(site, level) {
            if addresses.len() == MOST_ADDRESSES {
                break;
            } else if !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        self.trace.addresses = addresses;
    }

    pub(super) fn addresses(&self, site: Option<Pc>, level: usize) -> impl Iterator<Item = Address> {
        let returns = self.returns(self.caller(), level).map(|at| Address { pc: at.pc, is_return: true });
        site.map(|pc| Address { pc, is_return: false }).into_iter().chain(returns)
    }

    /// The clauses that the latest ball has left, innermost first and each of them once.
    pub fn backtrace(&self) -> Vec<Activation> {
        let mut found = Vec::new();
        for activation in self.trace.addresses.iter().flat_map(|&address| self.activations(address)) {
            if found.len() < MOST_FRAMES
                && !found.iter().any(|&it| Activation { goal: activation.goal, ..it } == activation)
            {
                found.push(activation);
            }
        }
        found
    }

    /// The predicate that fills the stack, or else the innermost one.
    pub(super) fn recursing(&self, site: Option<Pc>) -> Option<Functor> {
        let running = self.addresses(site, 0).take(SAMPLE).flat_map(|address| self.activations(address));
        let running: Vec<Functor> = running.map(|activation| activation.functor).collect();
        let mut counts = HashMap::<Functor, usize>::default();
        running.iter().for_each(|&functor| *counts.entry(functor).or_default() += 1);
        let commonest = running.iter().rev().max_by_key(|functor| counts[functor]);
        let hidden = || {
            self.returns(self.caller(), 0)
                .take(SAMPLE)
                .find_map(|at| Some(self.links.locate(at.pc)?.0.functor))
        };
        commonest.filter(|functor| counts[functor] > SAMPLE / 16).or(running.first()).copied().or_else(hidden)
    }

    /// The clause at an address, after those that are inlined there. Nothing shows of the code that the machine
    /// makes for itself.
    pub(super) fn activations(&self, Address { pc, is_return }: Address) -> Vec<Activation> {
        let Some((code, offset)) = self.links.locate(pc) else { return Vec::new() };
        let is_after_call =
            is_return && code.instructions[..offset].last().is_some_and(|last| last.is_call());
        let sites = code.sites_at(offset - usize::from(is_after_call));
        sites.filter_map(|site| self.activation(code.module, site)).collect()
    }

    /// Of the library, only exports show, and under the names that `user` calls them by.
    fn activation(&self, module: Atom, &Site { functor, origin, goal, .. }: &Site) -> Option<Activation> {
        let functor =
            self.db.declarations().pair_form(module, functor).map_or(functor, |(_, it)| it.declared);
        if self.db.is_library(module) {
            let is_public = self.db.modules().get(module)?.exports.contains(&functor)
                && !self.store.text(functor.name()).starts_with('$');
            return is_public.then_some(Activation { module: atom::USER, functor, origin: None, goal: None });
        }
        Some(Activation { module, functor, origin, goal })
    }
}
