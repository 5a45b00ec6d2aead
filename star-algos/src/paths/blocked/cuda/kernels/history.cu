// The first phase: one block runs Warshall-Floyd on the diagonal block, which it holds in registers.
//
// Each warp has WIDTH columns. In its turn it takes their steps alone and publishes them, the later
// warps catch up, and it rests. Steps beyond the last pivot change nothing.

constexpr int WIDTH = STRIP_WIDTH, WARPS = DEPTH / WIDTH;

KERNEL void __launch_bounds__(WARPS * WARP) history(Round round) {
  await_turn();
  // Turns use the two by turns, so that one barrier is enough for each.
  __shared__ Line published[2][WIDTH];
  const int lane = threadIdx.x % WARP, warp = warp_in_block();
  Strip<WIDTH> strip;
  strip.load(round, round.first + warp * WIDTH);
  for (int turn = 0; turn < WARPS; turn++) {
    const int first_owner = turn * (WIDTH / SHARE);
    Share lines[WIDTH];
    T cycles[WIDTH];
    if (warp == turn) {
      UNROLL for (int step = 0; step < WIDTH; step++) {
        const bool is_pivot = turn * WIDTH + step < int(round.count);
        lines[step] = is_pivot ? strip.column[step] : Share::zeros();
        cycles[step] = lines[step][step % SHARE];
        if (lane == first_owner + step / SHARE) lines[step].set(step % SHARE, is_pivot ? star(cycles[step]) : ONE);
        published[turn % 2][step].of[lane] = lines[step];
        strip.eliminate<false>(lines[step], first_owner + step / SHARE, step % SHARE);
      }
    }
    __syncthreads();
    UNROLL for (int step = 0; step < WIDTH; step++) {
      const int pivot = turn * WIDTH + step, owner = first_owner + step / SHARE;
      if (warp == turn) {
        round.history[pivot].of[lane] = lines[step];
        if (lane == owner && pivot < int(round.count)) round.cycles[round.first + pivot] = cycles[step];
      }
    }
    if (warp <= turn) continue;
    UNROLL for (int step = 0; step < WIDTH; step++) lines[step] = published[turn % 2][step].of[lane];
    UNROLL for (int step = 0; step < WIDTH; step++) {
      strip.eliminate<false>(lines[step], first_owner + step / SHARE, step % SHARE);
    }
  }
}
