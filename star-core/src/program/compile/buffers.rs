//! Decides which variables need memory, and lets those that are never needed together share it.

use std::collections::{BTreeMap, HashMap};

use super::liveness::{Point, walk};
use crate::program::plan::{FUSED_COLUMNS, Home, Kind, Plan, Var, Variable, Vars, for_each_step};

pub(super) fn assign(plan: &mut Plan) {
    find_indexed(plan);
    annotate(plan);
    find_unstored(plan);
    share(plan);
    renumber(plan);
    annotate(plan);
}

fn find_indexed(plan: &mut Plan) {
    for_each_step(&plan.body, &mut |step| {
        for window in step.windows() {
            let variable = &mut plan.variables[window.var.0];
            if window.offset.is_some() || variable.columns > FUSED_COLUMNS {
                variable.home = Home::Indexed;
            }
        }
    });
}

/// Tells each statement which registers are live, and each pass what it must store.
fn annotate(plan: &mut Plan) {
    let homes: Vec<Home> = plan.variables.iter().map(|variable| variable.home).collect();
    let registers =
        |live: &Vars| live.iter().copied().filter(|var| homes[var.0] == Home::Register).collect();
    walk(plan, |Point { statement, before, after, .. }| {
        (statement.live_before, statement.live_after) = (registers(before), registers(after));
        if let Kind::Pass(pass) = &mut statement.kind {
            let written = pass.steps.iter().flat_map(|step| step.writes());
            let tables = written.filter(|var| homes[var.0] != Home::Register);
            let (stored, others): (Vars, Vars) =
                tables.partition(|var| after.contains(var) || homes[var.0] == Home::Indexed);
            (pass.stored, pass.local) = (stored, &others - before);
        }
    });
}

fn find_unstored(plan: &mut Plan) {
    let mut in_memory: Vars = plan.inputs.iter().chain(&plan.outputs).copied().collect();
    walk(plan, |Point { statement, .. }| {
        let used = statement.kind.steps().iter().flat_map(|step| step.reads().chain(step.writes()));
        match &statement.kind {
            Kind::Pass(pass) => in_memory.extend(used.filter(|var| !pass.local.contains(var))),
            _ => in_memory.extend(used),
        }
    });
    for (number, variable) in plan.variables.iter_mut().enumerate() {
        if variable.home == Home::Buffer && !in_memory.contains(&Var(number)) {
            variable.home = Home::Pass;
        }
    }
}

fn share(plan: &mut Plan) {
    // The first and the last statement at which each variable matters, counted from the end.
    let mut spans: BTreeMap<Var, [usize; 2]> = plan.outputs.iter().map(|&x| (x, [0; 2])).collect();
    let mut now = 0;
    let mut touch = |var: Var, now: usize| spans.entry(var).or_insert([now; 2])[1] = now;
    walk(plan, |Point { statement, before, after, .. }| {
        now += 1;
        let used = statement.kind.steps().iter().flat_map(|step| step.reads().chain(step.writes()));
        // A construct comes after the statements in it, and what is live after it is live in them.
        let is_construct = statement.kind.blocks().next().is_some();
        let live = before.iter().chain(after.iter().filter(|_| !is_construct));
        used.chain(live.copied()).for_each(|var| touch(var, now));
    });
    plan.inputs.iter().for_each(|&var| touch(var, usize::MAX));

    let mut spans: Vec<_> = spans.into_iter().filter(|&(var, _)| plan[var].has_buffer()).collect();
    spans.sort_by_key(|&(_, span)| span);
    let mut buffers: HashMap<Variable, Vec<(Var, usize)>> = HashMap::new();
    let mut names = HashMap::new();
    for (var, [start, end]) in spans {
        let buffers = buffers.entry(plan[var]).or_default();
        match buffers.iter_mut().find(|(_, busy_until)| *busy_until < start) {
            Some((buffer, busy_until)) => {
                names.insert(var, *buffer);
                *busy_until = end;
            }
            None => buffers.push((var, end)),
        }
    }
    plan.rename(|var| names.get(&var).copied().unwrap_or(var));
}

/// Drops the variables that are no longer used, and numbers the others as they appear.
fn renumber(plan: &mut Plan) {
    let old = std::mem::take(&mut plan.variables);
    let (mut numbers, mut variables) = (HashMap::new(), Vec::new());
    plan.rename(|var| {
        *numbers.entry(var).or_insert_with(|| {
            variables.push(old[var.0]);
            Var(variables.len() - 1)
        })
    });
    plan.variables = variables;
}
