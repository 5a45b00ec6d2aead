//! Drops repeated work, and reads views, constants and inverted slices from their sources.
//!
//! Each of these keeps an older value alive for longer. None is done once an update has taken that
//! value's place, since the update could then no longer work in place.

use std::collections::HashMap;

use crate::isa::{Gate, Op, Procedure};
use crate::program::plan::{
    ALL_ROWS, Action, Block, Effect, Home, Kind, Plan, Step, Term, Var, Variable, Window,
};

/// What is known of a variable from the step that made it.
#[derive(Clone, Copy)]
enum Origin {
    View(Window),
    /// The same in all rows.
    Uniform(Term),
    /// The inverse of a slice.
    Inverse(Term),
}

/// All that a step's result depends on.
type Work = (Action, Vec<Term>, Vec<Variable>);

#[derive(Default)]
struct Simplifier {
    /// Counts the steps.
    now: usize,
    origins: HashMap<Var, (Origin, usize)>,
    /// When an update or a copy last took each variable's place.
    succeeded: HashMap<Var, usize>,
    /// The results that each open block has.
    done: Vec<HashMap<Work, Vec<Var>>>,
    same_as: HashMap<Var, Var>,
}

pub(super) fn simplify(plan: &mut Plan) {
    let mut simplifier = Simplifier::default();
    simplifier.block(&mut plan.body, &plan.variables);
    plan.outputs.iter_mut().for_each(|var| simplifier.resolve(var));
}

impl Simplifier {
    fn block(&mut self, block: &mut Block, variables: &[Variable]) {
        self.done.push(HashMap::new());
        block.retain_mut(|statement| {
            if let Kind::If { condition, .. } = &mut statement.kind {
                condition.vars_mut().for_each(|var| self.resolve(var));
            }
            statement.kind.blocks_mut().for_each(|block| self.block(block, variables));
            statement.kind.steps_mut().iter_mut().all(|step| self.step(step, variables))
        });
        self.done.pop();
    }

    fn resolve(&self, var: &mut Var) {
        *var = self.same_as.get(var).copied().unwrap_or(*var);
    }

    /// Whether the step is still needed.
    fn step(&mut self, step: &mut Step, variables: &[Variable]) -> bool {
        self.now += 1;
        step.inputs.iter_mut().flat_map(Term::vars_mut).for_each(|var| self.resolve(var));
        step.outputs.iter_mut().flat_map(|output| &mut output.offset).for_each(|x| self.resolve(x));
        self.read_from_sources(step);
        if step.action == Action::Copy || step.effect == Effect::Updates {
            return true;
        }
        self.absorb_inverse(step);

        let outputs: Vec<Var> = step.writes().collect();
        let shapes = outputs.iter().map(|var| variables[var.0]).collect();
        let work = (step.action, step.inputs.clone(), shapes);
        let earlier = self.done.iter().rev().find_map(|done| done.get(&work));
        let is_overwritten =
            |var: &Var| variables[var.0].home != Home::Register && self.succeeded.contains_key(var);
        if let Some(earlier) = earlier.filter(|earlier| !earlier.iter().any(is_overwritten)) {
            self.same_as.extend(outputs.into_iter().zip(earlier.iter().copied()));
            return false;
        }
        if let Some(origin) = origin_of(step) {
            self.origins.insert(outputs[0], (origin, self.now));
        }
        // Filling a table again is cheaper than copying it.
        if step.reads().next().is_some() {
            self.done.last_mut().expect("a block is open").insert(work, outputs);
        }
        true
    }

    /// Where a table comes from, if that source is still as it was.
    fn origin(&self, term: Term) -> Option<Origin> {
        let &(origin, made) = self.origins.get(&term.window()?.var)?;
        let source = match origin {
            Origin::View(window) => Some(window.var),
            Origin::Inverse(slice) => slice.vars().next(),
            Origin::Uniform(_) => None,
        };
        let succeeded = source.and_then(|source| self.succeeded.get(&source));
        succeeded.is_none_or(|&when| when < made).then_some(origin)
    }

    fn read_from_sources(&mut self, step: &mut Step) {
        for i in 0..step.inputs.len() {
            let takes_numbers = match step.action {
                Action::Run(Op::Sweep { .. }) => true,
                Action::Run(Op::Sum | Op::Extreme { .. }) => i == 1,
                _ => false,
            };
            let source = match (step.inputs[i], self.origin(step.inputs[i])) {
                _ if step.action == Action::Copy => None,
                (Term::Table { window, signed }, Some(Origin::View(view))) => {
                    within(view, window).map(|window| Term::Table { window, signed })
                }
                (Term::Table { window, signed }, Some(Origin::Uniform(number)))
                    if takes_numbers =>
                {
                    (window.columns > 0).then(|| lowest_bit(number, signed))
                }
                _ => None,
            };
            step.inputs[i] = source.unwrap_or(step.inputs[i]);
            if i == 0 {
                if source.is_some() && step.effect == Effect::Replaces {
                    step.effect = Effect::Creates;
                }
                self.succeeded.extend(step.predecessor().map(|var| (var, self.now)));
            }
        }
    }

    /// Turns `a & !b` into one gate.
    fn absorb_inverse(&self, step: &mut Step) {
        let Some((Gate::And, a, b)) = step.as_gate() else { return };
        let operands = match (self.origin(a), self.origin(b)) {
            (_, Some(Origin::Inverse(b))) => [a, b],
            (Some(Origin::Inverse(a)), _) => {
                step.effect = Effect::Creates;
                [b, a]
            }
            _ => return,
        };
        let procedure = Procedure::Logic(Gate::AndNot);
        step.action = Action::Run(Op::Sweep { procedure, width: 1, signed: false });
        step.inputs[..2].copy_from_slice(&operands);
    }
}

fn origin_of(step: &Step) -> Option<Origin> {
    const ZERO: Term = Term::Number(0);
    match (step.action, step.as_gate()) {
        (Action::Columns, _) => step.inputs[0].window().map(Origin::View),
        (_, Some((Gate::Or, bit @ (Term::Number(_) | Term::Word { width: 1.., .. }), ZERO))) => {
            Some(Origin::Uniform(bit))
        }
        (_, Some((Gate::Xor, slice, ALL_ROWS))) => Some(Origin::Inverse(slice)),
        (Action::Run(Op::Sweep { procedure: Procedure::Logic(_), .. }), _) => {
            (step.inputs[..2] == [ZERO; 2]).then_some(Origin::Uniform(ZERO))
        }
        _ => None,
    }
}

/// The columns `part` of `view`, in the table that it views. A window has room for one offset.
fn within(view: Window, part: Window) -> Option<Window> {
    let (first, offset) = (view.first + part.first, view.offset.or(part.offset));
    view.offset.and(part.offset).is_none().then_some(Window {
        var: view.var,
        first,
        offset,
        ..part
    })
}

fn lowest_bit(number: Term, signed: bool) -> Term {
    match number {
        Term::Word { var, first, .. } => Term::Word { var, first, width: 1, signed },
        Term::Number(number) if signed => Term::Number(-(number & 1)),
        Term::Number(number) => Term::Number(number & 1),
        Term::Table { .. } => unreachable!("a table is not uniform"),
    }
}
