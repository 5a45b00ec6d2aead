//! Plans alone, also for sizes and instruction sets that the machine lacks.

use rand::prelude::*;

use super::{kinds, packed};
use crate::cpu::plan::{Plan, Registers, Step, plan};
use crate::cpu::tuning::FAR_TILE_BYTES;
use crate::engine::Kind;

const AVX2: Registers = Registers { element: 16, lanes: 2, count: 16, largest_radix: 16 };
const AVX512: Registers = Registers { element: 8, lanes: 8, count: 32, largest_radix: 16 };

fn largest_tile(plan: &Plan, element: usize) -> usize {
    let tile = |step: &Step| match step {
        Step::Pass(pass) => pass.len * pass.width * element,
        Step::Map(_) => 0,
        Step::Blocks(blocks) => largest_tile(&blocks.body, element),
    };
    plan.steps.iter().map(tile).max().unwrap_or(0)
}

#[test]
fn smooth_lengths_keep_scratch_and_tiles_within_their_bounds() {
    let rng = &mut StdRng::seed_from_u64(7);
    for _ in 0..1500 {
        let mut shape = vec![1; rng.random_range(1..=3)];
        for _ in 0..rng.random_range(0..12) {
            *shape.choose_mut(rng).unwrap() *= [2, 2, 3, 4, 5, 7, 8, 13, 47].choose(rng).unwrap();
        }
        let last = rng.random_range(0..shape.len());
        let axes: Vec<_> = (0..shape.len()).filter(|&axis| axis == last || rng.random()).collect();
        let job = packed(*kinds(last).choose(rng).unwrap(), &shape, &axes, rng.random());
        let points: usize = shape.iter().product();
        let bins = points / shape[last] * (shape[last] / 2 + 1);
        // An odd real line is transformed as a complex one, and after a copy if other axes come first.
        let most = match job.kind {
            Kind::Complex => points,
            _ if shape[last].is_multiple_of(2) => bins,
            Kind::RealToComplex { .. } => points,
            Kind::ComplexToReal { .. } => points + bins,
        };
        for registers in [AVX2, AVX512] {
            let plan = plan(&job, registers, 16);
            assert!(plan.scratch_bytes <= most * registers.element, "{job:?}: {plan:#?}");
            assert!(largest_tile(&plan, registers.element) <= FAR_TILE_BYTES, "{job:?}: {plan:#?}");
        }
    }
}

#[test]
fn a_large_job_out_of_place_takes_three_passes_and_little_scratch() {
    for (shape, axes) in [(&[1 << 25][..], &[0][..]), (&[16384, 8192], &[0, 1])] {
        let plan = plan(&packed(Kind::Complex, shape, axes, false), AVX512, 16);
        assert_eq!(plan.describe().len(), 3, "{plan:#?}");
        assert!(plan.scratch_bytes <= 1 << 20, "{plan:#?}");
    }
}
