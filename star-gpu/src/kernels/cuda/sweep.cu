// The loops around a row-wise procedure P, which is generated from its definition in Rust.
//
// A thread owns 128 rows, so a warp reads 512 consecutive bytes of a plane. It loads a batch of
// planes before it steps through them, which keeps those loads in flight together.

// COUNT planes of one operand, from `lowest` up. A key needs only a register for all of them.
template <bool IS_TABLE, u32 COUNT> struct Batch {
  Bits planes[COUNT];
  u32 key;

  DEVICE Batch(const Operand& operand, u32 lowest, u32 count, u64 i) {
    if (IS_TABLE) {
#pragma unroll
      for (u32 k = 0; k < COUNT; k++)
        if (k < count) planes[k] = table_bits(operand, lowest + k, i);
    } else {
      key = key_bits(operand, lowest);
    }
  }

  DEVICE Bits operator[](u32 k) const { return IS_TABLE ? planes[k] : splat(key >> k & 1); }
};

// One thread's sweep over vector `i`.
template <class P> struct Sweeper {
  const Operand &a, &b, &c;
  const Planes& target;
  const Steps& steps;
  const u64 i;
  const Bits selected, real;
  Bits state[P::STATE + 1];  // One spare, since an array cannot be empty.

  // Takes up to COUNT of the steps from `step` to `end`, and returns the next.
  template <u32 COUNT> DEVICE u32 batch(u32 step, u32 end) {
    const u32 count = min(COUNT, end - step);
    const u32 lowest = P::DOWNWARDS ? steps.width - step - count : step;
    const Batch<P::A_IS_TABLE, COUNT> as(a, lowest, count, i);
    const Batch<P::B_IS_TABLE, COUNT> bs(b, lowest, count, i);
    const Batch<P::C_IS_TABLE, COUNT> cs(c, lowest, count, i);
#pragma unroll
    for (u32 n = 0; n < COUNT; n++) {
      const u32 k = P::DOWNWARDS ? COUNT - 1 - n : n;
      if (k >= count) continue;
      const Bits sign = splat(lowest + k == steps.sign_plane);
      const Bits result = P::step(state, as[k], bs[k], cs[k], selected, sign);
      if (P::WRITES) store(target.plane<Bits>(lowest + k) + i, result & real);
    }
    return step + count;
  }

  // Leaves the procedure's flags in `state`.
  DEVICE void run(u32 step, u32 end) {
    P::start(state, selected);
    while (step < end && any_row(P::undecided(state))) {
      const bool wary = P::STOPS_EARLY && P::BATCH > 2 && SURE_PLANES <= step && step < WARY_PLANES;
      step = wary ? batch<2>(step, end) : batch<P::BATCH>(step, end);
    }
    P::flags(state, selected);
  }
};

template <class P> DEVICE void sweep(const Arguments& args) {
  const Planes &target = args.out[0], &flags = args.out[P::WRITES];
  const Steps& steps = args.steps;
  const u64 vectors = target.count<Bits>();
  // With few rows, threads share out the planes too, if those are independent.
  const bool banded = P::STATE == 0 && steps.per_thread < steps.width;
  const u64 bands = banded ? (steps.width - 1) / steps.per_thread + 1 : 1;

  for (u64 work = thread_index(); work < vectors * bands; work += thread_count()) {
    const u64 band = banded ? work / vectors : 0, i = work - band * vectors;
    const Bits real = real_rows(target.rows, i);
    const Bits selected = selected_rows(args.in[3], P::MASKED, i) & real;
    if (P::KEEPS_UNSELECTED && steps.in_place && !any_row(selected)) continue;

    Sweeper<P> sweeper{args.in[0], args.in[1], args.in[2], target, steps, i, selected, real};
    const u32 first = band * steps.per_thread;
    sweeper.run(first, min(steps.width, first + steps.per_thread));
#pragma unroll
    for (int column = 0; column < (int)P::STATE; column++)
      if (column < flags.columns) store(flags.plane<Bits>(column) + i, sweeper.state[column] & real);
  }
}
