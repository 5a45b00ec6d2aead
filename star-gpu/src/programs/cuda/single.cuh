// Steps that are not part of a pass. Most are the kernel of their instruction, called in place.

DEVICE Operand table(Planes planes, bool is_signed) { return {planes, 0, 0, TABLE, is_signed}; }
DEVICE Operand number(i128 number) { return {{}, (u64)number, (u64)(number >> 64), NUMBER, false}; }
DEVICE Operand word(u64 address, u64 first, u64 width, bool is_signed) {
  return {{address, 0, first, width}, 0, 0, WORD, is_signed};
}

DEVICE Steps all_steps(u32 width, bool is_signed, bool in_place) {
  return {width, width, is_signed ? width - 1 : ~0u, in_place};
}

// A row of a table, or a word, in a register of W bits. Each warp reads it for itself.
template <u32 W> DEVICE u128 read_number(const Operand& source, u64 row) {
  u128 number = 0;
#pragma unroll
  for (int first = 0; first < (int)W; first += WARP) {
    const u32 column = first + lane();
    const u32 bits = source.kind == TABLE ? __ballot_sync(ALL_LANES, column < W && bit_at(source.planes, column, row))
                                          : key_bits(source, first);
    number |= (u128)bits << first;
  }
  return cut<W>(number);
}

// One copy of a step's code for all its uses. That costs each call a trip through local memory.
template <void STEP(const Arguments&)> __device__ __noinline__ void shared(const Arguments& args) { STEP(args); }

// Planes `first` to `first + WIDE_BATCH` of an operand, for vector `i`.
template <bool IS_TABLE> struct WideBatch {
  Bits planes[WIDE_BATCH];

  DEVICE WideBatch(const Operand& operand, u32 first, u64 i, u32 wanted) {
    const u32 key = IS_TABLE ? 0 : key_bits(operand, first);
#pragma unroll
    for (u32 k = 0; k < WIDE_BATCH; k++)
      planes[k] = IS_TABLE && wanted >> k & 1 ? table_bits(operand, first + k, i) : splat_bit(key, k);
  }
};

// A procedure with state, on a table too wide for a pass. A thread owns 128 rows.
template <class P> DEVICE void wide_sweep(const Arguments& args) {
  const Planes &target = args.out[0], &flags = args.out[P::WRITES];
  const u32 width = args.steps.width, batches = (width + WIDE_BATCH - 1) / WIDE_BATCH;
#pragma unroll 1
  for (u64 i = thread_index(); i < target.count<Bits>(); i += thread_count()) {
    const Bits real = real_rows(target.rows, i), selected = selected_rows(args.in[3], P::MASKED, i) & real;
    Bits state[P::STATE];
    P::start(state, selected);
#pragma unroll 1
    for (u32 batch = 0; batch < batches && any_row(P::undecided(state)); batch++) {
      const u32 first = (P::DOWNWARDS ? batches - 1 - batch : batch) * WIDE_BATCH, wanted = rows_below<u32>(width, first);
      const WideBatch<P::A_IS_TABLE> a(args.in[0], first, i, wanted);
      const WideBatch<P::B_IS_TABLE> b(args.in[1], first, i, wanted);
      const WideBatch<P::C_IS_TABLE> c(args.in[2], first, i, wanted);
#pragma unroll
      for (u32 n = 0; n < WIDE_BATCH; n++) {
        const u32 k = P::DOWNWARDS ? WIDE_BATCH - 1 - n : n;
        if (first + k >= width) continue;
        const Bits sign = splat(first + k == args.steps.sign_plane);
        const Bits result = P::step(state, a.planes[k], b.planes[k], c.planes[k], selected, sign);
        if (P::WRITES) store(target.plane<Bits>(first + k) + i, result & real);
      }
    }
    P::flags(state, selected);
#pragma unroll
    for (u32 column = 0; column < P::STATE; column++)
      if (column < flags.columns) store(flags.plane<Bits>(column) + i, state[column] & real);
  }
}

// A thread's part of a table whose planes are independent. Threads beyond one for each vector of a
// plane form further bands, which take planes by turns.
struct Share {
  u64 vectors, first_vector;
  u32 bands, band;

  DEVICE Share(const Planes& table) : vectors(table.count<Bits>()) {
    const bool is_banded = 0 < vectors && vectors < thread_count();
    bands = is_banded ? (u32)thread_count() / (u32)vectors : 1;
    band = is_banded ? (u32)thread_index() / (u32)vectors : 0;
    first_vector = band < bands ? thread_index() - band * vectors : vectors;
  }
};

// A gate on a table too wide for a pass. A thread owns 128 rows of a few planes at a time. In place,
// it loads only what the gate can change, and stores only what it did.
template <class P> DEVICE void wide_gate(const Arguments& args) {
  const Planes& target = args.out[0];
  const Share share(target);
  const u32 width = args.steps.width;
  const bool in_place = args.steps.in_place;
#pragma unroll 1
  for (u64 i = share.first_vector; i < share.vectors; i += thread_count()) {
    const Bits real = real_rows(target.rows, i), selected = selected_rows(args.in[3], P::MASKED, i) & real;
    const auto gate = [&](Bits a, Bits b) { return P::step((Bits*)nullptr, a, b, Bits{}, selected, Bits{}); };
#pragma unroll 1
    for (u32 first = share.band * WIDE_BATCH; first < width; first += share.bands * WIDE_BATCH) {
      u32 wanted = rows_below<u32>(width, first);
      if (P::B_IS_TABLE && in_place && !any_row(selected)) break;
      const WideBatch<P::B_IS_TABLE> b(args.in[1], first, i, wanted);
#pragma unroll
      for (u32 k = 0; k < WIDE_BATCH; k++)
        if (in_place && !any_row(gate(Bits{}, b.planes[k]) | ~gate(~Bits{}, b.planes[k]))) wanted &= ~(1 << k);
      const WideBatch<P::A_IS_TABLE> a(args.in[0], first, i, wanted);
#pragma unroll
      for (u32 k = 0; k < WIDE_BATCH; k++) {
        const Bits result = gate(a.planes[k], b.planes[k]) & real;
        if (wanted >> k & 1 && (!in_place || any_row(result ^ a.planes[k]))) store(target.plane<Bits>(first + k) + i, result);
      }
    }
  }
}

// A match of words with a table too wide for a pass: the product of a bit matrix and a vector. Its
// planes do not depend on each other, so threads share them out, and skip those of no concern. The
// result starts as the selection, and a barrier must come between that and the rest.
DEVICE void start_match(const Arguments& args) {
  const Planes& result = args.out[0];
  for (u64 i = thread_index(); i < result.count<Bits>(); i += thread_count())
    store(result.plane<Bits>(0) + i, selected_rows(args.in[3], args.in[3].kind == TABLE, i) & real_rows(result.rows, i));
}

template <class P> DEVICE void wide_match(const Arguments& args) {
  const Share share(args.out[0]);
#pragma unroll 1
  for (u64 i = share.first_vector; i < share.vectors; i += thread_count()) {
    Bits agree[P::STATE];
    P::start(agree, ~Bits{});
    for (u32 first = share.band * 32; first < args.steps.width; first += share.bands * 32) {
      const u32 pattern = key_bits(args.in[1], first);
      for (u32 cared = key_bits(args.in[2], first) & rows_below<u32>(args.steps.width, first); cared; cared &= cared - 1) {
        const u32 k = lowest_row(cared);
        P::step(agree, table_bits(args.in[0], first + k, i), splat_bit(pattern, k), ~Bits{}, ~Bits{}, Bits{});
      }
    }
    u32* const words = args.out[0].plane<u32>(0) + 4 * i;
    const u32 bits[] = {agree[0].x, agree[0].y, agree[0].z, agree[0].w};
#pragma unroll
    for (u32 j = 0; j < 4; j++)
      if (~bits[j]) atomicAnd(words + j, bits[j]);
  }
}
