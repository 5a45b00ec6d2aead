// The second phase. In the last row of the grid, each warp moves WIDTH rows to the left panel. In the
// one before, if any, it replays the history on WIDTH columns of the pivot rows, which needs no barrier.

constexpr int WIDTH = STRIP_WIDTH;

DEVICE void close_pivot_rows(const Round &round, u64 first_column, int lane) {
  Strip<WIDTH> strip;
  strip.load(round, first_column);
  UNROLL for (int i = 0; i < SHARE; i++) {
    const u64 row = round.first + lane * SHARE + i;
    UNROLL for (int j = 0; j < WIDTH; j++) {
      const u64 column = first_column + j;
      const bool is_diagonal = row == column && round.is_pivot(row);
      // A selective semiring gives the same values from the old entries, whose predecessors must stay.
      if (!TRACED && round.is_pivot(column)) strip.column[j].set(i, ZERO);
      if (is_diagonal) strip.column[j].set(i, ONE);
      if (TRACED) {
        const bool has_one = round.is_pivot(row) && !is_diagonal;
        strip.before[j].at[i] = has_one ? round.before[row * round.before_stride + column] : NO_VERTEX;
      }
    }
  }

  // The history is read a batch ahead, or each step would wait for memory.
  constexpr int BATCH = 8;
  typedef Run<Share, BATCH> Batch;
  const auto fetch = [&](int first) {
    Batch lines;
    UNROLL for (int step = 0; step < BATCH; step++) lines.at[step] = round.history[first + step].of[lane];
    return lines;
  };
  Batch next = fetch(0);
  ROLLED for (int first = 0; first < int(round.count); first += BATCH) {
    const Batch lines = next;
    if (first + BATCH < DEPTH) next = fetch(first + BATCH);
    UNROLL for (int step = 0; step < BATCH; step++) {
      strip.eliminate<TRACED>(lines.at[step], first / SHARE + step / SHARE, step % SHARE);
    }
  }

  UNROLL for (int i = 0; i < SHARE; i++) {
    const u64 row = round.first + lane * SHARE + i;
    Run<T, WIDTH> values;
    Run<u32, WIDTH> before;
    UNROLL for (int j = 0; j < WIDTH; j++) {
      values.at[j] = strip.column[j][i];
      if (TRACED) before.at[j] = strip.before[j].at[i];
      if (!round.is_pivot(row)) strip.column[j].set(i, ZERO);
    }
    if (!round.is_pivot(row)) continue;
    write((Run<T, WIDTH> *)&round.entries[row * round.stride + first_column], values);
    if (TRACED) write((Run<u32, WIDTH> *)&round.before[row * round.before_stride + first_column], before);
  }
  UNROLL for (int j = 0; j < WIDTH; j++) {
    const u64 line = round.slot * round.lines + first_column + j;
    round.right[line].of[lane] = strip.column[j];
    if (TRACED) round.right_before[line].of[lane] = strip.before[j];
  }
}

DEVICE void take_pivot_columns(const Round &round, u64 first_row, int lane) {
  const auto is_taken = [&](u64 row) { return row < round.rows && !round.is_pivot(row); };
  const auto place = [&](u64 row) { return (Share *)&round.entries[row * round.stride + round.first] + lane; };
  const int pivots = int(round.count) - lane * SHARE;
  Share lines[WIDTH] = {};
  UNROLL for (int i = 0; i < WIDTH; i++) {
    if (is_taken(first_row + i) && pivots > 0) lines[i] = *place(first_row + i);
  }
  UNROLL for (int i = 0; i < WIDTH; i++) {
    if (!is_taken(first_row + i)) continue;
    UNROLL for (int k = 0; k < SHARE; k++) {
      if (k >= pivots) lines[i].set(k, ZERO);
    }
    if (!TRACED && pivots > 0) *place(first_row + i) = Share::zeros();
    round.left[round.slot * round.lines + first_row + i].of[lane] = lines[i];
  }
}

KERNEL void __launch_bounds__(PANEL_THREADS) panels(Round round) {
  await_turn();
  const u64 first = (u64(blockIdx.x) * (PANEL_THREADS / WARP) + warp_in_block()) * WIDTH;
  if (first >= round.columns) return;
  if (blockIdx.y + 1 < gridDim.y) close_pivot_rows(round, first, threadIdx.x % WARP);
  else take_pivot_columns(round, round.top + first, threadIdx.x % WARP);
}
