// Movement between rows. In most kernels a thread owns one 64-bit word of the output, and says
// where its bits come from.

// Writes `count` words from `first` on in every plane. `bits_from` takes a column and a first row.
template <class F> DEVICE void fill_words(const Planes& table, u64 first, u64 count, F bits_from) {
  for (u64 work = thread_index(); work < count * table.columns; work += thread_count()) {
    const u64 column = work < count ? 0 : work / count, word = first + work - column * count;
    const u64 real = rows_below<u64>(table.rows, word * 64);
    table.plane<u64>(column)[word] = real ? bits_from(column, word * 64) & real : 0;
  }
}

template <class F> DEVICE void fill_words(const Planes& table, F bits_from) {
  fill_words(table, 0, table.count<u64>(), bits_from);
}

DEVICE u64 bits_at(const Planes& table, u64 column, u64 row) {
  return window(table.plane<u64>(column), table.count<u64>(), row);
}

DEVICE bool bit_at(const Planes& table, u64 column, u64 row) {
  return table.plane<u32>(column)[row / 32] >> row % 32 & 1;
}

// The masks of alternate runs of 2^level bits, from 0x5555... up.
DEVICE u64 alternate_runs(u32 level) { return ~0ull / ((1ull << (1 << level)) + 1); }

DEVICE void row_numbers(const Arguments& args) {
  fill_words(args.out[0], [&](u64 column, u64 row) {
    const u32 bit = args.in[0].low + column;
    return bit < 6 ? ~alternate_runs(bit) : -(row >> bit & 1);
  });
}

// A thread owns one bit.
DEVICE void read_row(const Arguments& args) {
  const Operand& source = args.in[0];
  const Planes& word = args.out[0];
  for (u64 j = thread_index(); j < word.count<u32>() * 32; j += thread_count()) {
    const bool bit = j < word.rows && (source.kind == TABLE ? bit_at(source.planes, j, args.in[1].low)
                                                            : key_bits(source, j) & 1);
    const u32 bits = __ballot_sync(ALL_LANES, bit);
    if (lane() == 0) word.plane<u32>(0)[j / 32] = bits;
  }
}

// A thread owns one column.
DEVICE void write_row(const Arguments& args) {
  const Planes& table = args.out[0];
  const u64 row = key_bits(args.in[1], 0) | (u64)key_bits(args.in[1], 32) << 32;
  if (row >= table.rows) return;
  for (u64 j = thread_index(); j < table.columns; j += thread_count()) {
    u32& word = table.plane<u32>(j)[row / 32];
    word = word & ~(1u << row % 32) | (key_bits(args.in[0], j) & 1) << row % 32;
  }
}

template <bool KEEP_OTHERS> DEVICE void copy_rows(const Arguments& args) {
  const Operand& source = args.in[0];
  const Planes& table = args.out[0];
  const u64 from = args.in[1].low, to = args.in[2].low, end = to + args.in[3].low;
  const u64 first = KEEP_OTHERS ? to / 64 : 0, last = KEEP_OTHERS ? (end + 63) / 64 : table.count<u64>();
  fill_words(table, first, last - first, [&](u64 column, u64 row) {
    const u64 inside = rows_below<u64>(end, row) & ~rows_below<u64>(to, row);
    u64 moved = -(source.low & 1);
    if (source.kind == TABLE && inside)
      moved = row < to ? bits_at(source.planes, column, from) << (to - row)
                       : bits_at(source.planes, column, from + row - to);
    return moved & inside | (KEEP_OTHERS ? table.plane<u64>(column)[row / 64] & ~inside : 0);
  });
}

struct Run {
  u64 bits, len;
};

// Puts each word together from runs that lie within a segment. `run_at` takes a column, the start
// of a segment and an offset in it.
template <class F> DEVICE void fill_by_runs(const Arguments& args, F run_at) {
  const u64 segment = args.in[2].low, rows = args.out[0].rows;
  fill_words(args.out[0], [&](u64 column, u64 first) {
    u64 bits = 0, offset = first < segment ? first : first % segment;
    for (u64 row = first; row < min(rows, first + 64);) {
      const Run run = run_at(column, row - offset, offset);
      const u64 len = min(run.len, segment - offset);
      bits |= (run.bits & rows_below<u64>(len, 0)) << (row - first);
      row += len;
      offset = offset + len == segment ? 0 : offset + len;
    }
    return bits;
  });
}

DEVICE void mirror(const Arguments& args) {
  fill_by_runs(args, [&](u64 column, u64 start, u64 offset) {
    const u64 left = args.in[2].low - offset, len = min(left, 64ull);
    return Run{__brevll(bits_at(args.in[0].planes, column, start + left - len)) >> (64 - len), len};
  });
}

DEVICE u64 spread_to_even(u64 bits) {
  bits &= alternate_runs(5);
#pragma unroll
  for (u32 level = 5; level--;) bits = (bits | bits << (1 << level)) & alternate_runs(level);
  return bits;
}

DEVICE u64 gather_even(u64 bits) {
  bits &= alternate_runs(0);
#pragma unroll
  for (u32 level = 0; level < 5; level++) bits = (bits | bits >> (1 << level)) & alternate_runs(level + 1);
  return bits;
}

template <bool A_UPPER, bool B_UPPER> DEVICE void zip(const Arguments& args) {
  const u64 half = (args.in[2].low + 1) / 2;
  fill_by_runs(args, [&](u64 column, u64 start, u64 offset) {
    const u64 a = bits_at(args.in[0].planes, column, start + A_UPPER * half + offset / 2);
    const u64 b = bits_at(args.in[1].planes, column, start + B_UPPER * half + offset / 2);
    return Run{(spread_to_even(a) | spread_to_even(b) << 1) >> offset % 2, 64 - offset % 2};
  });
}

DEVICE void unzip(const Arguments& args) {
  const u64 segment = args.in[2].low, half = (segment + 1) / 2;
  fill_by_runs(args, [&](u64 column, u64 start, u64 offset) {
    const u64 from = offset < half ? 2 * offset : 2 * (offset - half) + 1;
    const u64 left = (offset < half ? half : segment) - offset;
    return Run{gather_even(bits_at(args.in[0].planes, column, start + from)), min(left, 32ull)};
  });
}

DEVICE void bit_reverse(const Arguments& args) {
  const u64 segment = args.in[2].low, rows = args.out[0].rows;
  fill_words(args.out[0], [&](u64 column, u64 first) {
    u64 bits = 0;
#pragma unroll 8
    for (u64 row = first; row < min(rows, first + 64); row++) {
      const u64 offset = row & (segment - 1), reversed = __brevll(offset) >> 1 >> __clzll(segment);
      bits |= (u64)bit_at(args.in[0].planes, column, row - offset + reversed) << (row - first);
    }
    return bits;
  });
}

// A warp owns 32 rows of 32 columns. A lane reads one of the rows, and writes one of the columns.
DEVICE void gather(const Arguments& args) {
  const Planes &source = args.in[0].planes, &table = args.out[0];
  const u64 words = table.count<u32>(), bands = (table.columns + WARP - 1) / WARP;
  for (u64 work = thread_index() / WARP; work < words * bands; work += thread_count() / WARP) {
    const u64 word = work % words, first = work / words * WARP, row = word * WARP + lane();
    const u32 columns = min((u64)WARP, table.columns - first);
    u32 own_row = 0, own_column = 0;
    if (row < table.rows) {
      const u64 index = args.in[1].planes.plane<u64>(0)[row];
#pragma unroll 8
      for (u32 k = 0; k < columns; k++) own_row |= (u32)bit_at(source, first + k, index) << k;
    }
    for (u32 k = 0; k < columns; k++) {
      const u32 bits = __ballot_sync(ALL_LANES, own_row >> k & 1);
      if (lane() == k) own_column = bits;
    }
    if (lane() < columns) table.plane<u32>(first + lane())[word] = own_column;
  }
}
