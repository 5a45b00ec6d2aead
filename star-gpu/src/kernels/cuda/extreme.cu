// The minimum or maximum in one pass that stops early.
//
// A warp compares its 4096 rows with the best value that it knows of, by the procedure P, which
// reads few planes and usually rules out all of them. Only when some row is better does it work
// out the new value, and exchange it for the best of the whole grid.

// The extreme of a warp's candidates: from the top, each plane keeps those that have the bit that
// `ideal` has, if any does.
DEVICE u64 narrow(const Operand& values, u64 ideal, Bits candidates, u64 i) {
  constexpr u32 COUNT = 8;
  u64 value = 0;
  for (u32 end = values.planes.columns; end;) {
    const u32 count = min(COUNT, end), lowest = end - count;
    Bits planes[COUNT];
#pragma unroll
    for (u32 k = 0; k < COUNT; k++)
      planes[k] = k < count && any_row(candidates) ? table_bits(values, lowest + k, i) : splat(false);
#pragma unroll
    for (u32 k = COUNT; k--;) {
      if (k >= count) continue;
      const bool better = ideal >> (lowest + k) & 1;
      const Bits kept = candidates & ~(planes[k] ^ splat(better));
      const bool found = __any_sync(ALL_LANES, any_row(kept));
      if (found) candidates = kept;
      value |= (u64)(found == better) << (lowest + k);
    }
    end = lowest;
  }
  return value;
}

template <class P, bool LARGEST> DEVICE void extreme(const Arguments& args) {
  const Operand& values = args.in[0];
  const u64 vectors = values.planes.count<Bits>();
  const u64 sign = values.is_signed ? 1ull << args.steps.sign_plane : 0;
  // `value ^ worst` grows as a value gets better, from zero, which suits the scratch.
  const u64 worst = (LARGEST ? 0 : rows_below<u64>(args.steps.width, 0)) ^ sign;
  Operand best = {};
  bool has_best = false;

  for (u64 i = thread_index(); i - lane() < vectors; i += thread_count()) {
    Bits better = splat(false);
    if (i < vectors) better = selected_rows(args.in[1], P::MASKED, i) & real_rows(values.planes.rows, i);
    if (has_best) {
      Sweeper<P> sweeper{values, best, best, args.out[0], args.steps, i, better, better};
      sweeper.run(0, args.steps.width);
      better = sweeper.state[0];
    }
    if (!__any_sync(ALL_LANES, any_row(better))) continue;

    u64 merit = narrow(values, ~worst, better, i) ^ worst;
    if (lane() == 0) merit = max(merit, atomicMax(&args.scratch->low, merit));
    best.low = __shfl_sync(ALL_LANES, merit, 0) ^ worst;
    has_best = true;
  }

  if (__syncthreads_or(has_best) && threadIdx.x == 0) atomicOr(&args.scratch->found, 1);
  Totals totals;
  if (collect(args.scratch, totals))
    write_number(args.out[0], totals.found ? totals.low ^ worst : 0, totals.found);
}
