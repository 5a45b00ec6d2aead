// The loops around a row-wise procedure P, which is generated from its definition in Rust.
//
// A thread owns 128 rows, so a warp reads 512 consecutive bytes of a plane. It loads a batch of
// planes before it steps through them, which keeps those loads in flight together.

// COUNT planes of one operand, from `lowest` up. A key needs only a register for all of them.
// A table has either all of them or none, so the loads need no test each.
template <bool IS_TABLE, u32 COUNT> struct Batch {
  Bits planes[COUNT];
  u32 key;

  DEVICE Batch(const Operand& operand, u32 lowest, u64 i) {
    const u32 columns = operand.planes.columns;
    if (!IS_TABLE) {
      key = key_bits(operand, lowest);
    } else if (lowest < columns || operand.is_signed) {
      const char* address = (const char*)(operand.planes.plane<Bits>(min(lowest, columns - 1)) + i);
      const u64 stride = lowest < columns ? operand.planes.stride : 0;
#pragma unroll
      for (u32 k = 0; k < COUNT; k++, address += stride) planes[k] = load((const Bits*)address);
    } else {
#pragma unroll
      for (u32 k = 0; k < COUNT; k++) planes[k] = splat(false);
    }
  }

  DEVICE Bits operator[](u32 k) const { return IS_TABLE ? planes[k] : splat_bit(key, k); }
};

// One thread's sweep over vector `i`.
template <class P> struct Sweeper {
  const Operand &a, &b, &c;
  const Planes& target;
  const Steps& steps;
  const u64 i;
  const Bits selected, real;
  Bits state[P::STATE + 1];  // One spare, since an array cannot be empty.

  // Takes COUNT steps from `step` on, and returns the next.
  template <u32 COUNT> DEVICE u32 batch(u32 step) {
    const u32 lowest = P::DOWNWARDS ? steps.width - step - COUNT : step;
    const Batch<P::A_IS_TABLE, COUNT> as(a, lowest, i);
    const Batch<P::B_IS_TABLE, COUNT> bs(b, lowest, i);
    const Batch<P::C_IS_TABLE, COUNT> cs(c, lowest, i);
    Bits* const results = target.plane<Bits>(lowest) + i;
#pragma unroll
    for (u32 n = 0; n < COUNT; n++) {
      const u32 k = P::DOWNWARDS ? COUNT - 1 - n : n;
      // Only the top plane of a batch can be the top of all.
      const Bits sign = splat(k + 1 == COUNT && lowest + k == steps.sign_plane);
      const Bits result = P::step(state, as[k], bs[k], cs[k], selected, sign);
      if (P::WRITES) store((Bits*)((char*)results + k * target.stride), result & real);
    }
    return step + COUNT;
  }

  // `end`, or the step before it at which the sweep crosses the top of a table.
  DEVICE u32 until_top(const Operand& table, u32 step, u32 end) const {
    const u32 columns = table.planes.columns;
    const u32 crossing = P::DOWNWARDS ? steps.width - min(columns, steps.width) : columns;
    return step < crossing ? min(crossing, end) : end;
  }

  // Leaves the procedure's flags in `state`.
  DEVICE void run(u32 step, u32 end) {
    P::start(state, selected);
    while (step < end && any_row(P::undecided(state))) {
      u32 stop = end;
      if (P::A_IS_TABLE) stop = until_top(a, step, stop);
      if (P::B_IS_TABLE) stop = until_top(b, step, stop);
      if (P::C_IS_TABLE) stop = until_top(c, step, stop);
      const bool wary = P::STOPS_EARLY && SURE_PLANES <= step && step < WARY_PLANES;
      const u32 most = min(stop - step, wary ? WARY_BATCH : P::BATCH);
      if (most >= P::BATCH) step = batch<P::BATCH>(step);
      else if (P::BATCH > 4 && most >= 4) step = batch<4>(step);
      else if (P::BATCH > 2 && most >= 2) step = batch<2>(step);
      else step = batch<1>(step);
    }
    P::flags(state, selected);
  }
};

// The grid must have a thread for each vector of each band.
template <class P> DEVICE void sweep(const Arguments& args) {
  const Planes &target = args.out[0], &flags = args.out[P::WRITES];
  const Steps& steps = args.steps;
  const u64 vectors = target.count<Bits>();
  // With few rows, threads share out the planes too, if those are independent.
  const bool banded = P::STATE == 0 && steps.per_thread < steps.width;
  const u32 band = banded ? (u32)thread_index() / (u32)vectors : 0;
  const u64 i = thread_index() - band * vectors, first = (u64)band * steps.per_thread;
  if (i >= vectors || banded && first >= steps.width) return;

  const Bits real = real_rows(target.rows, i);
  const Bits selected = selected_rows(args.in[3], P::MASKED, i) & real;
  if (P::KEEPS_UNSELECTED && steps.in_place && !any_row(selected)) return;

  Sweeper<P> sweeper{args.in[0], args.in[1], args.in[2], target, steps, i, selected, real};
  sweeper.run(first, min((u64)steps.width, first + steps.per_thread));
#pragma unroll
  for (int column = 0; column < (int)P::STATE; column++)
    if (column < flags.columns) store(flags.plane<Bits>(column) + i, sweeper.state[column] & real);
}
