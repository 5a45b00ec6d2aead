//! Our own transform, through the calls that take borrowed memory.

use bytemuck::{cast_slice, cast_slice_mut};
use star_machine::fft::Direction::Forward;
use star_machine::fft::{Plan, RealPlan, Transform};
use star_machine::{Device, View, ViewMut};

use super::{Job, Operands, Planned, Transformer};
use crate::Result;
use crate::fft::case::Problem;
use crate::fft::noise::Real;

pub(in crate::fft) struct Ours<T> {
    kind: Kind<T>,
    problem: Problem,
}

enum Kind<T> {
    Complex(Plan<T>),
    Real(RealPlan<T>),
}

pub(super) fn plan<T: Real>(job: Job<'_>) -> Planned<T> {
    Ok(Box::new(Ours::new(job.device, job.problem)?))
}

impl<T: Real> Ours<T> {
    pub fn new(device: &Device, problem: &Problem) -> Result<Self> {
        let (shape, axes) = problem.batched_shape();
        let transform = Transform::new(&shape).axes(&axes);
        let kind = if problem.is_real {
            Kind::Real(transform.plan_real(device)?)
        } else {
            Kind::Complex(transform.plan(device)?)
        };
        Ok(Self { kind, problem: problem.clone() })
    }

    /// With a GPU's plan, this uploads, transforms and downloads.
    pub fn run_on_host(&self, input: Option<&[T]>, output: &mut [T]) -> Result<()> {
        let output = cast_slice_mut(output);
        Ok(match (&self.kind, input) {
            (Kind::Complex(plan), Some(input)) => plan.run(Forward, cast_slice(input), output),
            (Kind::Complex(plan), None) => plan.run_in_place(Forward, output),
            (Kind::Real(plan), Some(input)) => plan.forward_into(input, output),
            (Kind::Real(plan), None) => plan.run_in_place(Forward, output),
        }?)
    }
}

impl<T: Real> Transformer<T> for Ours<T> {
    unsafe fn run(&mut self, operands: &mut Operands<'_, T>) -> Result<()> {
        let (input, output) = match operands {
            Operands::Host { input, output } => return self.run_on_host(*input, output),
            Operands::Cuda { input, output } => (*input, *output),
        };
        let (input_len, bins) = (self.problem.input_len(), self.problem.output_len() / 2);
        // SAFETY: the caller vouches that the spans are lent to us, with the problem's lengths.
        Ok(unsafe {
            let output = &mut ViewMut::from_cuda(output, bins);
            match (&self.kind, input) {
                (Kind::Complex(plan), Some(x)) => {
                    plan.run(Forward, &View::from_cuda(x, bins), output)
                }
                (Kind::Complex(plan), None) => plan.run_in_place(Forward, output),
                (Kind::Real(plan), Some(x)) => {
                    plan.forward_into(&View::from_cuda(x, input_len), output)
                }
                (Kind::Real(plan), None) => plan.run_in_place(Forward, output),
            }
        }?)
    }

    /// A plan's own figure is that of a transform out of place.
    fn scratch_bytes(&self) -> Option<usize> {
        (!self.problem.in_place).then(|| match &self.kind {
            Kind::Complex(plan) => plan.scratch_bytes(),
            Kind::Real(plan) => plan.scratch_bytes(),
        })
    }
}
