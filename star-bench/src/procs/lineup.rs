//! Preparing each library for each case, in the order that shares the most data.

use star_machine::{Device, DeviceKind};

use super::case::{Case, Procedure};
use super::generate::Value;
use super::inputs::{Inputs, Workspace, check_memory};
use super::ours;
use super::peer::{self, PeerLibrary};
use crate::{Contender, Error, OURS, Result, Settings};

/// A contender, or why there is none.
pub type Entrant<'a> = Result<Box<dyn Contender + 'a>>;

type Visit<'v> = dyn FnMut(Case, &'static str, Entrant<'_>) + 'v;

/// The libraries that run on one device.
pub struct Lineup {
    device: Device,
    peers: Result<PeerLibrary>,
    memory_limit: Option<usize>,
}

impl std::fmt::Debug for Lineup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lineup").field("device", &self.device).finish_non_exhaustive()
    }
}

impl Lineup {
    /// Loads the device's peers, and builds them first if need be.
    pub fn new(device: &Device, settings: &Settings) -> Self {
        let peers = PeerLibrary::load(device, settings);
        Self { device: device.clone(), peers, memory_limit: settings.memory_limit }
    }

    /// What the peers were built with, or why they are absent.
    pub fn peers(&self) -> std::result::Result<&str, &Error> {
        self.peers.as_ref().map(|library| library.version.as_str())
    }

    /// Calls `visit` with each case, library name and contender, ours first. A case that cannot
    /// run at all is visited once, under our name.
    pub fn for_each(&self, cases: &[Case], mut visit: impl FnMut(Case, &'static str, Entrant<'_>)) {
        for cases in cases.chunk_by(|a, b| (a.rows, a.value_bytes()) == (b.rows, b.value_bytes())) {
            // The last size's buffers are of no use now, and would count as memory in use.
            let trimmed = self.device.trim().map_err(Error::from);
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
        if case.procedure.is_transfer() && self.device.info().kind == DeviceKind::Cpu {
            return Err(Error::Unavailable("a transfer needs a GPU".to_owned()));
        }
        check_memory(&self.device, case, self.memory_limit)
    }

    fn visit_type<T: Value>(&self, cases: &[Case], visit: &mut Visit<'_>) {
        let refuse = |cases: &[Case], error: Error, visit: &mut Visit<'_>| {
            cases.iter().for_each(|&case| visit(case, OURS, Err(error.clone())));
        };
        let mut workspace = match Workspace::<T>::new(&self.device, cases) {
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
        for variant in peer::variants(case.procedure, self.device.info().kind) {
            let library = self.peers.as_ref().map_err(Error::clone);
            visit(case, variant.name, library.and_then(|peers| peers.contender(variant, inputs)));
        }
    }
}
