// Which tile a block takes.

constexpr u32 MOST_FUSED = 3;

struct Arguments {
  const Real* from[MOST_FUSED];
  Real* to[MOST_FUSED];
  u64 lines[MOST_FUSED];
  const Complex* tables;
  // For each fused pass and unit, the tiles that are done.
  u32* counters;
  u64 units;
  double sign, scale;

  // The tile of pass I that starts at `first`, and does not reach `end`.
  template <class P, u32 I> DEVICE Tile tile(Index first, Index end) const {
    const u32 count = end - first < P::WIDTH ? end - first : P::WIDTH;
    return {from[I], to[I], tables, first, end, count, Real(sign), Real(scale)};
  }
};

template <class P> DEVICE void run_alone(const Arguments& arguments) {
  transform<P>(arguments.tile<P, 0>(Index(blockIdx.x) * P::WIDTH, arguments.lines[0]));
}

// Fused passes hand their data on through the second cache, one unit of lines at a time.
//
// The grid is a sequence of steps. Step s holds the tiles of pass 0 for unit s, those of pass 1 for
// unit s - LAG, and so on. Blocks start in order, so those that a block waits for have all started,
// and after LAG steps they have nearly always ended.
template <u32 LAG, u32 RING, u32 I, u32 AWAITED_TILES, class P, class... Later>
DEVICE void run_step(const Arguments& arguments, u32 step, u32 number) {
  constexpr bool IS_LAST = sizeof...(Later) == 0;
  if constexpr (!IS_LAST) {
    if (number >= P::UNIT_TILES) {
      return run_step<LAG, RING, I + 1, P::UNIT_TILES, Later...>(arguments, step, number - P::UNIT_TILES);
    }
  }
  // Before the pass's first step this wraps around.
  const u32 unit = step - I * LAG, units = arguments.units;
  if (unit >= units) return;
  if constexpr (I > 0) {
    await_blocks(arguments.counters + (I - 1) * units + unit, AWAITED_TILES);
  } else if constexpr (RING > 0) {
    // The scratch holds RING units, so the last pass must have read the one that was in this place.
    if (unit >= RING) await_blocks(arguments.counters + sizeof...(Later) * units + unit - RING, AWAITED_TILES);
  }
  const Index start = Index(unit) * P::UNIT_LINES, first = start + number * P::WIDTH;
  const Index end = unit + 1 < units ? start + P::UNIT_LINES : arguments.lines[I];
  if (first < end) transform<P>(arguments.tile<P, I>(first, end));
  if constexpr (!IS_LAST || RING > 0) count_block(arguments.counters + I * units + unit);
}

template <u32 LAG, u32 RING, class... Passes> DEVICE void run_fused(const Arguments& arguments) {
  constexpr u32 STEP_TILES = (Passes::UNIT_TILES + ...), TILES[] = {Passes::UNIT_TILES...};
  run_step<LAG, RING, 0, TILES[sizeof...(Passes) - 1], Passes...>(arguments, blockIdx.x / STEP_TILES, blockIdx.x % STEP_TILES);
}

// Runs ahead of fused passes, as one block.
DEVICE void clear_counters(const Arguments& arguments) {
  for (u64 i = threadIdx.x; i < MOST_FUSED * arguments.units; i += THREADS) arguments.counters[i] = 0;
}
