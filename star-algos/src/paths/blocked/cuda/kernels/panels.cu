// The second phase. In the first row of the grid, each warp replays the history on WIDTH columns of
// the pivot rows, which needs no barrier. In the second, it moves WIDTH rows to the left panel.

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
      if (!TRACED && round.is_pivot(column)) strip.column[j].at[i] = ZERO;
      if (is_diagonal) strip.column[j].at[i] = ONE;
      if (TRACED) {
        const bool has_one = round.is_pivot(row) && !is_diagonal;
        strip.before[j].at[i] = has_one ? round.before[row * round.before_stride + column] : NO_VERTEX;
      }
    }
  }

  // The history is read some steps ahead, or each step would wait for memory.
  constexpr int AHEAD = 8;
  Run<T, SHARE> lines[AHEAD];
  UNROLL for (int step = 0; step < AHEAD; step++) lines[step] = round.history[step].of[lane];
  for (int first = 0; first < int(round.count); first += AHEAD) {
    const Line<T> *next = &round.history[(first + AHEAD) % DEPTH];
    UNROLL for (int step = 0; step < AHEAD; step++) {
      strip.eliminate<TRACED>(lines[step], first / SHARE + step / SHARE, step % SHARE);
      lines[step] = next[step].of[lane];
    }
  }

  UNROLL for (int i = 0; i < SHARE; i++) {
    const u64 row = round.first + lane * SHARE + i;
    Run<T, WIDTH> values;
    Run<u32, WIDTH> before;
    UNROLL for (int j = 0; j < WIDTH; j++) {
      values.at[j] = strip.column[j].at[i];
      if (TRACED) before.at[j] = strip.before[j].at[i];
      if (!round.is_pivot(row)) strip.column[j].at[i] = ZERO;
    }
    if (!round.is_pivot(row)) continue;
    *(Run<T, WIDTH> *)&round.entries[row * round.stride + first_column] = values;
    if (TRACED) *(Run<u32, WIDTH> *)&round.before[row * round.before_stride + first_column] = before;
  }
  UNROLL for (int j = 0; j < WIDTH; j++) {
    const u64 line = round.slot * round.lines + first_column + j;
    round.right[line].of[lane] = strip.column[j];
    if (TRACED) round.right_before[line].of[lane] = strip.before[j];
  }
}

DEVICE void take_pivot_columns(const Round &round, u64 first_row, int lane) {
  UNROLL for (int i = 0; i < WIDTH; i++) {
    const u64 row = first_row + i;
    if (row >= round.rows || round.is_pivot(row)) continue;
    Run<T, SHARE> line, zeros;
    UNROLL for (int k = 0; k < SHARE; k++) line.at[k] = zeros.at[k] = ZERO;
    if (lane * SHARE < round.count) {
      auto *place = (Run<T, SHARE> *)&round.entries[row * round.stride + round.first] + lane;
      line = *place;
      if (!TRACED) *place = zeros;
    }
    UNROLL for (int k = 0; k < SHARE; k++) {
      if (lane * SHARE + k >= round.count) line.at[k] = ZERO;
    }
    round.left[round.slot * round.lines + row].of[lane] = line;
  }
}

KERNEL void __launch_bounds__(PANEL_THREADS) panels(Round round) {
  const u64 first = (u64(blockIdx.x) * (PANEL_THREADS / WARP) + warp_in_block()) * WIDTH;
  if (first >= round.rows) return;
  if (blockIdx.y == 0) close_pivot_rows(round, first, threadIdx.x % WARP);
  else take_pivot_columns(round, first, threadIdx.x % WARP);
}
