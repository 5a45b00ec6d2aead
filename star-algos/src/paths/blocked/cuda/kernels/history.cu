// The first phase: one block runs Warshall-Floyd on the diagonal block, which it holds in registers.
// Warp w has the columns whose rows lane w has, and rests once those have been pivots.

KERNEL void __launch_bounds__(WARP * WARP) history(Round round) {
  // Steps use the two by turns, so that one barrier a step is enough.
  __shared__ Line<T> published[2];
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  Strip<SHARE> strip;
  strip.load(round, round.first + warp * SHARE);
  for (int owner = 0; owner < WARP; owner++) {
    UNROLL for (int place = 0; place < SHARE; place++) {
      const int pivot = owner * SHARE + place;
      if (pivot >= int(round.count)) return;
      if (warp == owner) {
        Run<T, SHARE> line = strip.column[place];
        if (lane == owner) {
          round.cycles[round.first + pivot] = line.at[place];
          line.at[place] = star(line.at[place]);
        }
        published[place % 2].of[lane] = line;
        round.history[pivot].of[lane] = line;
      }
      __syncthreads();
      if (warp >= owner) {
        const Run<T, SHARE> line = published[place % 2].of[lane];
        strip.eliminate<false>(line, owner, place);
      }
    }
  }
}
