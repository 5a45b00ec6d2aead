//! Tiles live on the stack, where they cost no allocation and belong to one thread.

use std::mem::MaybeUninit;

use crate::cpu::tuning::{FAR_TILE_BYTES, MOST_STACK_SCRATCH_BYTES};

/// A tile with its padding and the factors of its rows.
const MOST_BYTES: usize = FAR_TILE_BYTES * 3 / 2;

#[repr(align(64))]
struct Aligned<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

/// Gives `work` the address of that many bytes, aligned to a cache line.
#[inline(always)]
pub fn on_stack(bytes: usize, work: impl FnOnce(usize)) {
    // A function touches every page of its frame on entry, so little work gets a small frame.
    const SMALL: usize = 3 << 10;
    const MEDIUM: usize = 2 * MOST_STACK_SCRATCH_BYTES;
    if bytes == 0 {
        work(0)
    } else if bytes <= SMALL {
        in_frame::<SMALL>(work)
    } else if bytes <= MOST_STACK_SCRATCH_BYTES {
        in_frame::<MOST_STACK_SCRATCH_BYTES>(work)
    } else if bytes <= MEDIUM {
        in_frame::<MEDIUM>(work)
    } else {
        assert!(bytes <= MOST_BYTES, "a tile of {bytes} bytes was planned");
        in_frame::<MOST_BYTES>(work)
    }
}

#[inline(never)]
fn in_frame<const BYTES: usize>(work: impl FnOnce(usize)) {
    let mut frame = Aligned::<BYTES>(MaybeUninit::uninit());
    work(frame.0.as_mut_ptr() as usize);
}
