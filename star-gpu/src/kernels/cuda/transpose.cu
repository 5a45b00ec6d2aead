// Transposition: of a table, and between an array and bit slices. A thread owns 32 rows, which it
// transposes in its registers.

// Transposes every square of SIZE by SIZE bits that SIZE words hold side by side, by exchanging
// ever smaller blocks across the diagonal.
template <u32 SIZE> DEVICE void transpose_squares(u32* words) {
#pragma unroll
  for (u32 step = SIZE / 2; step; step /= 2) {
    const u32 low_halves = ~0u / ((1u << step) + 1);
#pragma unroll
    for (u32 k = 0; k < SIZE; k++) {
      if (k & step) continue;
      const u32 upper = words[k], lower = words[k + step];
      if (step >= 8) {
        words[k] = __byte_perm(upper, lower, step == 16 ? 0x5410 : 0x6240);
        words[k + step] = __byte_perm(upper, lower, step == 16 ? 0x7632 : 0x7351);
      } else {
        words[k] = upper & low_halves | lower << step & ~low_halves;
        words[k + step] = upper >> step & low_halves | lower & ~low_halves;
      }
    }
  }
}

// A block owns 512 rows by 256 columns, so that both sides are accessed in whole sectors.
DEVICE void transpose(const Arguments& args) {
  static_assert(BLOCK_THREADS == 16 * 8, "a block is 16 words by 8 bands");
  const Planes &source = args.in[0].planes, &table = args.out[0];
  const u64 pitch = args.in[1].low, lines = table.count<u32>() / 16, bands = (table.columns + 255) / 256;
  const u64 source_words = (source.columns - 1) * (source.stride / 4) + source.count<u32>();
  for (u64 tile = blockIdx.x; tile < lines * bands; tile += gridDim.x) {
    const u64 word = tile / bands * 16 + threadIdx.x / 8, first = tile % bands * 256 + threadIdx.x % 8 * 32;
    if (first >= table.columns) continue;
    u32 words[32];
#pragma unroll
    for (u32 k = 0; k < 32; k++) {
      const u64 row = word * 32 + k;
      words[k] = row < table.rows ? window(source.plane<u32>(0), source_words, row * pitch + first) : 0;
    }
    transpose_squares<32>(words);
#pragma unroll
    for (u32 k = 0; k < 32; k++)
      if (first + k < table.columns) table.plane<u32>(first + k)[word] = words[k];
  }
}

// The 32 elements of a thread, as they lie in an array or as one word of each plane.
template <u32 BYTES> struct Elements {
  static constexpr u32 PLANES = 8 * BYTES, VECTORS = 2 * BYTES;
  static constexpr u32 SQUARE = BYTES < 4 ? PLANES : 32;
  u32 words[PLANES];

  // Moves the pieces of the elements so that word r of each square is row r, or moves them back.
  template <bool BACK> DEVICE void arrange() {
    constexpr u32 PIECE = SQUARE == 32 ? ~0u : (1u << SQUARE % 32) - 1;
    u32 moved[PLANES] = {};
#pragma unroll
    for (u32 row = 0; row < 32; row++)
#pragma unroll
      for (u32 half = 0; half < PLANES / SQUARE; half++) {
        const u32 in_array = row * PLANES + half * 32;
        const u32 in_square = (half * 32 + row % SQUARE) * 32 + row / SQUARE * SQUARE;
        const u32 from = BACK ? in_square : in_array, to = BACK ? in_array : in_square;
        moved[to / 32] |= (words[from / 32] >> from % 32 & PIECE) << to % 32;
      }
#pragma unroll
    for (u32 k = 0; k < PLANES; k++) words[k] = moved[k];
  }

  DEVICE void transpose() {
#pragma unroll
    for (u32 first = 0; first < PLANES; first += SQUARE) transpose_squares<SQUARE>(words + first);
  }

  // Inverts the magnitudes of the negative rows, which turns floats into keys and back.
  DEVICE void recode() {
#pragma unroll
    for (u32 k = 0; k + 1 < PLANES; k++) words[k] ^= words[PLANES - 1];
  }

  // A warp's elements pass through shared memory, so that the array is accessed in runs of 512
  // bytes. The odd pitch keeps the lanes in different banks.
  static DEVICE Bits& staged(u32 vector) {
    __shared__ Bits stage[BLOCK_THREADS][VECTORS + 1];
    return stage[threadIdx.x - lane() + vector / VECTORS][vector % VECTORS];
  }

  // `word` is the thread's place in each plane.
  DEVICE void read(const Planes& array, u64 word) {
    const u64 first = (word - lane()) * VECTORS + lane();
    Bits loaded[VECTORS];
#pragma unroll
    for (u32 k = 0; k < VECTORS; k++) {
      const u64 i = first + k * WARP;
      loaded[k] = i < array.count<Bits>() ? load(array.plane<Bits>(0) + i) : splat(false);
    }
#pragma unroll
    for (u32 k = 0; k < VECTORS; k++) staged(k * WARP + lane()) = loaded[k];
    __syncwarp();
#pragma unroll
    for (u32 k = 0; k < VECTORS; k++) {
      const Bits bits = staged(lane() * VECTORS + k);
      words[4 * k] = bits.x, words[4 * k + 1] = bits.y, words[4 * k + 2] = bits.z, words[4 * k + 3] = bits.w;
    }
    __syncwarp();
  }

  DEVICE void write(const Planes& array, u64 word) const {
#pragma unroll
    for (u32 k = 0; k < VECTORS; k++)
      staged(lane() * VECTORS + k) = {words[4 * k], words[4 * k + 1], words[4 * k + 2], words[4 * k + 3]};
    __syncwarp();
#pragma unroll
    for (u32 k = 0; k < VECTORS; k++) {
      const u64 i = (word - lane()) * VECTORS + k * WARP + lane();
      if (i < array.count<Bits>()) store(array.plane<Bits>(0) + i, staged(k * WARP + lane()));
    }
    __syncwarp();
  }
};

template <u32 BYTES, bool HAS_SIGN, bool IS_FLOAT> DEVICE void pack(const Arguments& args) {
  constexpr u32 PLANES = 8 * BYTES;
  const Planes& table = args.out[0];
  const u64 words = table.count<u32>();
  u64 magnitudes = 0;
  for (u64 word = thread_index(); word - lane() < words; word += thread_count()) {
    Elements<BYTES> elements;
    elements.read(args.in[0].planes, word);
    elements.template arrange<false>();
    elements.transpose();
    if (IS_FLOAT) elements.recode();
    const u32 real = rows_below<u32>(table.rows, word * 32);
    const u32 negative = HAS_SIGN ? elements.words[PLANES - 1] : 0;
    const u32 columns = word < words ? table.columns : 0;
#pragma unroll
    for (u32 k = 0; k < PLANES; k++) {
      if ((elements.words[k] ^ negative) & real) magnitudes |= 1ull << k;
      if (k < columns) table.plane<u32>(k)[word] = elements.words[k] & real;
    }
  }

  magnitudes = block_reduce(magnitudes, Or());
  if (threadIdx.x == 0) atomicOr(&args.scratch->low, magnitudes);
  Totals totals;
  if (collect(args.scratch, totals)) write_number(args.out[1], totals.low);
}

template <u32 BYTES, bool HAS_SIGN, bool IS_FLOAT> DEVICE void unpack(const Arguments& args) {
  const Planes& table = args.in[0].planes;
  const u64 words = table.count<u32>();
  const u32 width = table.columns;
  for (u64 word = thread_index(); word - lane() < words; word += thread_count()) {
    Elements<BYTES> elements;
    const u32 columns = word < words ? width : 0;
#pragma unroll
    for (u32 k = 0; k < 8 * BYTES; k++) elements.words[k] = k < columns ? table.plane<u32>(k)[word] : 0;
#pragma unroll
    for (u32 k = 1; k < 8 * BYTES; k++)
      if (HAS_SIGN && k >= width) elements.words[k] = elements.words[k - 1];
    if (IS_FLOAT) elements.recode();
    elements.transpose();
    elements.template arrange<true>();
    elements.write(args.out[0], word);
  }
}
