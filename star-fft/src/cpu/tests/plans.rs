//! Plans alone, also for sizes and instruction sets that the machine lacks.

use rand::prelude::*;

use super::{kinds, packed};
use crate::cpu::plan::{Plan, Registers, Step, plan};
use crate::cpu::tuning::{BLOCK_BYTES, FAR_TILE_BYTES};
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
        let len = shape[last];
        for registers in [AVX2, AVX512] {
            let spectrum = bins * registers.element;
            let most = match job.kind {
                Kind::Complex => points * registers.element,
                // Its output has room for no bin.
                Kind::ComplexToReal { .. } if len == 1 => 2 * spectrum,
                _ if len.is_multiple_of(2) => spectrum,
                // A block of short lines is transformed as a complex one.
                _ => (spectrum + spectrum / len.isqrt().min(100)).max(2 * BLOCK_BYTES),
            };
            let plan = plan(&job, registers, 16);
            assert!(plan.scratch_bytes <= most, "{job:?}: {plan:#?}");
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

#[test]
fn odd_real_lengths_take_little_more_scratch_than_their_spectrum() {
    for len in [3usize.pow(9), 3usize.pow(11), 3usize.pow(17), 5usize.pow(9), 15015, 127 * 127] {
        for (rows, axes) in [(1, &[1][..]), (3, &[0, 1])] {
            for (&kind, registers) in kinds(1)[1..].iter().flat_map(|k| [(k, AVX2), (k, AVX512)]) {
                let plan = plan(&packed(kind, &[rows, len], axes, false), registers, 16);
                let spectrum = rows * (len / 2 + 1) * registers.element;
                assert!(plan.scratch_bytes <= spectrum + spectrum / 100, "{len}: {plan:#?}");
            }
        }
    }
}
