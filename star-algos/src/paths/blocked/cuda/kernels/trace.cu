// Predecessors. To find each improvement's pivot at once would double the inner loop, and most are
// improved on again. So `update` only marks the round, and the panels of past rounds are kept.
//
// A block takes consecutive entries of one row, from row `first` on.

// The predecessors on paths of one arc.
KERNEL void seed(Round round) {
  await_turn();
  const u64 row = blockIdx.x, column = u64(blockIdx.y) * blockDim.x + threadIdx.x;
  if (column >= round.columns) return;
  const bool is_arc = round.entries[row * round.stride + column] != ZERO;
  round.before[row * round.before_stride + column] = is_arc ? row : NO_VERTEX;
}

// Finds the predecessors that are pending. For each, a warp compares all pivots of its round at once.
KERNEL void resolve(Round round) {
  await_turn();
  const u64 row = round.first + blockIdx.x, column = u64(blockIdx.y) * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % WARP;
  u32 *before = &round.before[row * round.before_stride + column];
  const u32 mark = column < round.columns ? *before : NO_VERTEX;
  const bool is_pending = mark != NO_VERTEX && mark >= PENDING;
  const T value = is_pending ? round.entries[row * round.stride + column] : ZERO;
  const u32 slot = is_pending ? mark - PENDING : 0;

  // Several entries at a time, so that their reads overlap.
  constexpr int BATCH = 4;
  int pivot = 0;
  for (u32 pending = __ballot_sync(ALL_LANES, is_pending); pending;) {
    int owners[BATCH];
    Share left[BATCH], right[BATCH];
    UNROLL for (int i = 0; i < BATCH; i++) {
      owners[i] = pending ? __ffs(pending) - 1 : owners[0];
      pending &= pending - 1;
      const u64 panel = from_lane(slot, owners[i]) * round.lines;
      left[i] = round.left[panel + row].of[lane];
      right[i] = round.right[panel + column - lane + owners[i]].of[lane];
    }
    UNROLL for (int i = 0; i < BATCH; i++) {
      const T wanted = from_lane(value, owners[i]);
      int first = DEPTH;
      UNROLL for (int k = SHARE - 1; k >= 0; k--) {
        if (mul(left[i][k], right[i][k]) == wanted) first = lane * SHARE + k;
      }
      const u32 finders = __ballot_sync(ALL_LANES, first < DEPTH);
      // Only a semiring that is not selective, though it claims to be, can leave no finder.
      first = from_lane(first, __ffs(finders | 1u << 31) - 1) % DEPTH;
      if (lane == owners[i]) pivot = first;
    }
  }
  if (is_pending) *before = ((const u32 *)&round.right_before[slot * round.lines + column])[pivot];
}
