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

// A procedure with state, on a table too wide for a pass.
template <class P> DEVICE void wide_sweep(const Arguments& args) {
  for (u64 i = thread_index(); i < args.out[0].count<Bits>(); i += thread_count()) sweep_part<P>(args, i);
}

// A gate on a table too wide for a pass. A thread owns 128 rows of a few planes at a time. In place,
// it loads only what the gate can change, and stores only what it did.
template <class P> DEVICE void wide_gate(const Arguments& args) {
  constexpr u32 BATCH = 4;
  const Planes& target = args.out[0];
  const Operand &a = args.in[0], &b = args.in[1];
  const u64 vectors = target.count<Bits>();
  const u32 width = args.steps.width, threads = thread_count();
  const bool in_place = args.steps.in_place, banded = vectors < threads;
  if (vectors == 0) return;
  const u32 bands = banded ? threads / (u32)vectors : 1, band = banded ? (u32)thread_index() / (u32)vectors : 0;
  if (band >= bands) return;

  for (u64 i = thread_index() - band * vectors; i < vectors; i += threads) {
    const Bits real = real_rows(target.rows, i), selected = selected_rows(args.in[3], P::MASKED, i) & real;
    const auto gate = [&](Bits a, Bits b) { return P::step((Bits*)nullptr, a, b, Bits{}, selected, Bits{}); };
    for (u32 first = band * BATCH; first < width; first += bands * BATCH) {
      const u32 a_key = P::A_IS_TABLE ? 0 : key_bits(a, first), b_key = P::B_IS_TABLE ? 0 : key_bits(b, first);
      if (in_place && !any_row(selected)) break;
      Bits as[BATCH], bs[BATCH];
      bool wanted[BATCH];
#pragma unroll
      for (u32 k = 0; k < BATCH; k++) {
        wanted[k] = first + k < width;
        bs[k] = P::B_IS_TABLE && wanted[k] ? table_bits(b, first + k, i) : splat_bit(b_key, k);
        if (in_place && !P::B_IS_TABLE) wanted[k] &= any_row(gate(Bits{}, bs[k]) | ~gate(~Bits{}, bs[k]));
        as[k] = P::A_IS_TABLE && wanted[k] ? table_bits(a, first + k, i) : splat_bit(a_key, k);
      }
#pragma unroll
      for (u32 k = 0; k < BATCH; k++) {
        const Bits result = gate(as[k], bs[k]) & real;
        if (wanted[k] && (!in_place || any_row(result ^ as[k]))) store(target.plane<Bits>(first + k) + i, result);
      }
    }
  }
}
