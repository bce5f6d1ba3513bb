//! The way round a shortcut, which outdated code is patched to take.
//!
//! It calls the goal from the middle of the clause, as a woken goal is called, and then puts each variable where the
//! shortcut would have left it. So it asks nothing of the shortcut, which runs as if there were no other way.

use super::Generator;
use super::places::Places;
use crate::code::Instruction;
use crate::compile::bytecode::assembler::Label;
use crate::compile::ir::{Point, Term};
use crate::term::Atom;
use crate::term::names::atom;

pub struct Bypass {
    label: Label,
    /// The operation that starts the shortcut, and where things are there.
    at: usize,
    places: Places,
    goal: Term,
    module: Atom,
    verdict: Option<(Term, Label)>,
    end: Point,
}

impl Generator<'_> {
    pub(super) fn start_shortcut(
        &mut self,
        goal: Term,
        module: Atom,
        verdict: Option<(Term, Point)>,
        end: Point,
    ) {
        let (label, verdict) =
            (self.assembler.new_label(), verdict.map(|(var, or)| (var, self.points[&or].0)));
        self.safe_point();
        self.assembler.patch_to(label);
        self.open.push(Bypass {
            label,
            at: self.at,
            places: self.places.clone(),
            goal,
            module,
            verdict,
            end,
        });
    }

    pub(super) fn end_shortcut(&mut self, end: Point) {
        self.assembler.step_past_patch();
        self.bring_needed(end);
        let label = self.hand_over(end);
        self.assembler.bind(label);
        self.deferred.extend(self.open.pop());
    }

    /// Goes on from a shortcut that never reaches its end.
    pub(super) fn bypass_in_place(&mut self, end: Point) {
        if let Some(bypass) = self.open.pop_if(|bypass| bypass.end == end) {
            self.bypass(bypass);
            self.is_reachable = true;
        }
    }

    /// Emits the other ways round after the clause, where they do not stand in its way.
    pub(super) fn deferred_bypasses(&mut self) {
        while let Some(bypass) = self.deferred.pop() {
            let (end, (target, agreed)) = (bypass.end, self.points[&bypass.end].clone());
            self.bypass(bypass);
            let needed = self.bring_needed(end);
            if agreed.has_frame {
                self.allocate_frame();
            }
            self.meet(target, &agreed, &needed);
        }
    }

    fn bypass(&mut self, Bypass { label, at, places, goal, module, verdict, .. }: Bypass) {
        self.assembler.bind(label);
        (self.at, self.places, self.next_call) = (at, places, &[]);
        self.assembler.site = self.clause.steps[at].site;
        self.with_uses(|this| {
            this.with_operand(goal, |goal| Instruction::CallOut { goal, module });
            this.safe_point();
            if let Some((verdict, or)) = verdict {
                this.with_operand(verdict, |a| Instruction::IsConst {
                    wanted: true,
                    a,
                    value: atom::TRUE.cell(),
                    or,
                });
            }
        });
    }
}
