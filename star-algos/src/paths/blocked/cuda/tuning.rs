//! The sizes that the kernels are compiled for.

/// The columns of the pivot rows that a warp holds. A row's part of them is one access.
pub(super) const STRIP_WIDTH: usize = 4;
/// Small blocks spread the few warps of a small matrix over all multiprocessors.
pub(super) const PANEL_THREADS: usize = 128;
/// The threads along each side of a block of `update`.
pub(super) const SIDE: usize = 16;
/// A block holds the diagonal block in registers, which leaves no room for more pivots.
pub(in crate::paths::blocked) const MOST_DEPTH: usize = 128;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// The pivots in a round. More make fewer passes over the matrix, and a longer first phase, in
    /// which one multiprocessor works alone.
    pub depth: usize,
    /// The rows and the columns of a thread's sums. More read less for each update, and make fewer
    /// blocks to fill the card with.
    pub span: usize,
}

impl Tuning {
    /// For a result of about `n` by `n`.
    pub fn for_size<T>(n: usize) -> Self {
        // Large tiles of 8-byte numbers would leave room for only one block on a multiprocessor.
        let is_wide = size_of::<T>() == 8;
        let is_deep = n >= if is_wide { 8192 } else { 4096 };
        Self {
            depth: if is_deep { MOST_DEPTH } else { 64 },
            span: if is_wide || n < 1536 { 4 } else { 8 },
        }
    }

    /// The rows and the columns of a block's tile.
    pub fn tile(self) -> usize {
        SIDE * self.span
    }
}
