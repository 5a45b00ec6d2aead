//! Preparing each library for each case, in the order that shares the most data.

use super::case::{Case, Procedure};
use super::generate::Value;
use super::inputs::{Inputs, Workspace, check_memory};
use super::{ours, peer};
use crate::{Bench, Entrant, Error, OURS, Result};

type Visit<'v> = dyn FnMut(Case, &'static str, Entrant<'_>) + 'v;

pub(super) struct Lineup<'a> {
    pub bench: &'a Bench,
}

impl Lineup<'_> {
    pub fn for_each(&self, cases: &[Case], mut visit: impl FnMut(Case, &'static str, Entrant<'_>)) {
        for cases in cases.chunk_by(|a, b| (a.rows, a.value_bytes()) == (b.rows, b.value_bytes())) {
            // The last size's buffers are of no use now, and would count as memory in use.
            let trimmed = self.bench.device.trim().map_err(Error::from);
            let mut admitted = Vec::new();
            for &case in cases {
                match trimmed.clone().and_then(|()| self.admit(&case)) {
                    Ok(()) => admitted.push(case),
                    Err(error) => visit(case, OURS, Err(error)),
                }
            }
            match admitted.first().map(Case::value_bytes) {
                None => {}
                Some(1) => self.visit_type::<u8>(&admitted, &mut visit),
                Some(2) => self.visit_type::<u16>(&admitted, &mut visit),
                Some(4) => self.visit_type::<u32>(&admitted, &mut visit),
                Some(_) => self.visit_type::<u64>(&admitted, &mut visit),
            }
        }
    }

    fn admit(&self, case: &Case) -> Result<()> {
        if case.procedure.is_transfer() && self.bench.is_on_cpu() {
            return Err(Error::Unavailable("a transfer needs a GPU".to_owned()));
        }
        check_memory(self.bench, case)
    }

    fn visit_type<T: Value>(&self, cases: &[Case], visit: &mut Visit<'_>) {
        let refuse = |cases: &[Case], error: Error, visit: &mut Visit<'_>| {
            cases.iter().for_each(|&case| visit(case, OURS, Err(error.clone())));
        };
        let mut workspace = match Workspace::<T>::new(&self.bench.device, cases) {
            Ok(workspace) => workspace,
            Err(error) => return refuse(cases, error, visit),
        };
        for cases in cases.chunk_by(|a, b| (a.bits, a.data) == (b.bits, b.data)) {
            match workspace.fill(cases) {
                Ok(data) => {
                    cases.iter().for_each(|&case| self.visit_case(data.inputs(case), visit))
                }
                Err(error) => refuse(cases, error, visit),
            }
        }
    }

    fn visit_case<T: Value>(&self, inputs: Inputs<'_, T>, visit: &mut Visit<'_>) {
        let case = inputs.case;
        visit(case, OURS, ours::contender(inputs));
        if matches!(case.procedure, Procedure::ToField | Procedure::ToArray) {
            visit(case, "star-copy", ours::copy(inputs));
        }
        for variant in peer::variants(case.procedure, self.bench.device.info().kind) {
            let entrant =
                self.bench.peers().and_then(|peers| peer::contender(peers, variant, inputs));
            visit(case, variant.name, entrant);
        }
    }
}
