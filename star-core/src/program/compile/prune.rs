//! Drops work whose result is not used: whole steps, and the rows of a search that an `and` clears.

use std::collections::HashMap;

use crate::isa::{Gate, Op, Procedure};
use crate::program::plan::{
    ALL_ROWS, Action, Block, Effect, Kind, Plan, Statement, Step, Term, Var, for_each_statement,
    for_each_step,
};

pub(super) fn drop_dead_steps(plan: &mut Plan) {
    let mut writers: Vec<Vec<&Step>> = vec![Vec::new(); plan.variables.len()];
    let mut wanted = roots(plan);
    for_each_step(&plan.body, &mut |step| {
        step.writes().for_each(|var| writers[var.0].push(step));
        wanted.extend(step.writes().filter(|_| step.is_checked()));
    });
    let mut is_needed = vec![false; plan.variables.len()];
    while let Some(var) = wanted.pop() {
        if !std::mem::replace(&mut is_needed[var.0], true) {
            wanted.extend(writers[var.0].iter().flat_map(|step| step.reads()));
        }
    }
    plan.retain_steps(|step| step.writes().any(|var| is_needed[var.0]));
}

/// The variables that something other than a step reads.
fn roots(plan: &Plan) -> Vec<Var> {
    let mut roots = plan.outputs.clone();
    for_each_statement(&plan.body, &mut |statement| {
        if let Kind::If { condition, .. } = statement.kind {
            roots.extend(condition.vars());
        }
    });
    roots
}

/// Turns `rows & search(..)` into a search of those rows, which has fewer to decide, and so stops
/// sooner.
pub(super) fn narrow_searches(plan: &mut Plan) {
    let mut uses = vec![0; plan.variables.len()];
    roots(plan).into_iter().for_each(|var| uses[var.0] += 1);
    for_each_step(&plan.body, &mut |step| step.reads().for_each(|var| uses[var.0] += 1));
    let mut body = std::mem::take(&mut plan.body);
    narrow_in(&mut body, &uses, plan);
    plan.body = body;
    drop_dead_steps(plan);
}

fn narrow_in(block: &mut Block, uses: &[usize], plan: &mut Plan) {
    // The searches that may move down to here, by their results.
    let mut movable: HashMap<Var, Step> = HashMap::new();
    for mut statement in std::mem::take(block) {
        let Kind::Step(step) = &mut statement.kind else {
            movable.clear();
            statement.kind.blocks_mut().for_each(|block| narrow_in(block, uses, plan));
            block.push(statement);
            continue;
        };
        if let Some((Gate::And, a, b)) = step.as_gate() {
            let mut take = |found: Term, rows| Some((movable.remove(&found.window()?.var)?, rows));
            if let Some((search, rows)) = take(b, a).or_else(|| take(a, b)) {
                block.extend(narrow(step, search, rows, plan));
            }
        }
        if let Some(replaced) = step.predecessor() {
            movable.retain(|_, search| search.reads().all(|var| var != replaced));
        }
        if is_search(step) && uses[step.outputs[0].var.0] == 1 {
            movable.insert(step.outputs[0].var, step.clone());
        }
        block.push(statement);
    }
}

/// Makes `and` the search of `rows`. If the search selects rows itself, a step must join the two.
fn narrow(and: &mut Step, mut search: Step, rows: Term, plan: &mut Plan) -> Option<Statement> {
    let selected = std::mem::replace(&mut search.inputs[3], rows);
    let join = (selected != ALL_ROWS).then(|| {
        let both = plan.add(plan[and.outputs[0].var]);
        search.inputs[3] = plan.term(both);
        let inputs = vec![rows, selected, Term::Number(0), ALL_ROWS];
        Step { inputs, outputs: vec![plan.whole(both)], effect: Effect::Creates, ..and.clone() }
    });
    *and = Step { outputs: and.outputs.clone(), ..search };
    join.map(Statement::from)
}

/// Whether the step gives one slice, which marks only rows that it selects.
fn is_search(step: &Step) -> bool {
    use Procedure::{Between, Compare, Match};
    matches!(step.action, Action::Run(Op::Sweep { procedure: Compare(_) | Between | Match, .. }))
        && step.outputs[0].columns == 1
}
