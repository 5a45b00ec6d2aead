//! Which variables have a value that is still needed, at each point of a program.

use crate::program::plan::{Block, Kind, Plan, Statement, Step, Vars};

/// A statement, and what is live around it.
pub(super) struct Point<'a> {
    pub statement: &'a mut Statement,
    pub before: &'a Vars,
    pub after: &'a Vars,
    /// How many loops it is in.
    pub depth: u32,
}

/// Visits each statement once, the last one first, and a construct after those in it.
pub(super) fn walk(plan: &mut Plan, mut visit: impl FnMut(Point<'_>)) {
    // The caller keeps its arguments, even if a loop never ends.
    let kept = plan.inputs[plan.writable_inputs..].iter().copied();
    let kept: Vars = kept.filter(|&var| !plan.is_register(var)).collect();
    let at_end = plan.outputs.iter().chain(&kept).copied().collect();
    let mut walker = Walker { kept: &kept, visit: Some(&mut visit), depth: 0 };
    walker.block(&mut plan.body, at_end, &kept);
}

struct Walker<'a> {
    kept: &'a Vars,
    /// `None` while a loop's body is searched for what it needs at its start.
    visit: Option<&'a mut dyn FnMut(Point<'_>)>,
    depth: u32,
}

impl Walker<'_> {
    /// What is live before a block, given what is after it, and after the loop around it.
    fn block(&mut self, block: &mut Block, mut live: Vars, after_loop: &Vars) -> Vars {
        for statement in block.iter_mut().rev() {
            let before = match &mut statement.kind {
                Kind::If { condition, then, otherwise } => {
                    let mut either = self.block(then, live.clone(), after_loop);
                    either.extend(self.block(otherwise, live.clone(), after_loop));
                    either.into_iter().chain(condition.vars()).collect()
                }
                Kind::Loop { body, .. } => {
                    let visit = self.visit.take();
                    let at_start = self.block(body, self.kept.clone(), &live);
                    if visit.is_some() {
                        (self.visit, self.depth) = (visit, self.depth + 1);
                        self.block(body, at_start.clone(), &live);
                        self.depth -= 1;
                    }
                    at_start
                }
                Kind::Break => after_loop.clone(),
                kind => kind.steps().iter().rev().fold(live.clone(), before_step),
            };
            if let Some(visit) = &mut self.visit {
                visit(Point { statement, before: &before, after: &live, depth: self.depth });
            }
            live = before;
        }
        live
    }
}

fn before_step(mut live: Vars, step: &Step) -> Vars {
    step.writes().for_each(|var| _ = live.remove(&var));
    live.extend(step.reads());
    live
}
