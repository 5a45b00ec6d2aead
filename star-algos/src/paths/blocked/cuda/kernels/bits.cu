// Blocked Warshall on rows of bits. A round has the 512 pivots whose columns fill a row's cache line.

constexpr int DEPTH = 512, WORDS = DEPTH / 32, QUADS = DEPTH / 128;

// A bit for each pivot.
union Line {
  uint4 quads[QUADS];
  u32 words[WORDS];
};

struct Round {
  u32 *bits;
  u64 stride, n, first;
  // The closure of the diagonal block, and the pivot rows, transposed.
  Line *reach, *right;
};

KERNEL void add_loops(Round round) {
  await_turn();
  const u64 vertex = u64(blockIdx.x) * blockDim.x + threadIdx.x;
  if (vertex < round.n) round.bits[vertex * round.stride + vertex / 32] |= 1u << vertex % 32;
}

// Zeros for a row beyond the matrix.
DEVICE Line line_of(const Round &round, u64 row, u64 first_column) {
  if (row >= round.n) return {};
  return *(const Line *)&round.bits[row * round.stride + first_column / 32];
}

// Each thread keeps a row in registers.
DEVICE void close_diagonal_block(const Round &round) {
  // Steps use the two by turns, so that one barrier a step is enough.
  __shared__ Line published[2];
  Line row = line_of(round, round.first + threadIdx.x, round.first);
  UNROLL for (int word = 0; word < WORDS; word++) {
    _Pragma("unroll 2") for (int bit = 0; bit < 32; bit++) {
      if (threadIdx.x == word * 32 + bit) published[bit % 2] = row;
      __syncthreads();
      if (row.words[word] >> bit & 1) {
        const Line onward = published[bit % 2];
        UNROLL for (int i = 0; i < WORDS; i++) row.words[i] |= onward.words[i];
      }
    }
  }
  round.reach[threadIdx.x] = row;
}

// The first block closes the diagonal block. Each other transposes 512 columns of the pivot rows.
KERNEL void __launch_bounds__(DEPTH) prepare(Round round) {
  await_turn();
  if (blockIdx.x == 0) return close_diagonal_block(round);
  const u64 start = u64(blockIdx.x - 1) * DEPTH;
  __shared__ u32 turned[DEPTH][WORDS + 1];
  const Line row = line_of(round, round.first + threadIdx.x, start);
  const int lane = threadIdx.x % WARP;
  UNROLL for (int word = 0; word < WORDS; word++) {
    u32 column = 0;
    for (int bit = 0; bit < 32; bit++) {
      const u32 votes = __ballot_sync(ALL_LANES, row.words[word] >> bit & 1);
      if (lane == bit) column = votes;
    }
    turned[word * 32 + lane][threadIdx.x / WARP] = column;
  }
  __syncthreads();
  Line column;
  UNROLL for (int word = 0; word < WORDS; word++) column.words[word] = turned[threadIdx.x][word];
  round.right[start + threadIdx.x] = column;
}

// Bit j of row i of the target is set if right[j] shares a bit with the line of that row that starts
// at word `left`. A block takes `rows_in_block` rows of 512 columns.
//
// Other blocks may meanwhile add to that line. But they add only pivots that its own reach, and the
// right panel is closed, so the result is the same.
struct Product {
  u32 *target;
  u64 stride, rows, rows_in_block, left;
  const Line *right;
};

// A warp keeps the lines of its 128 columns in registers while it goes down the rows.
constexpr int WARP_COLUMNS = 128, PRODUCT_THREADS = DEPTH / WARP_COLUMNS * WARP;

#if ARCHITECTURE >= 800

// Counts the shared bits of 16 by 8 pairs of lines, in 256 of their places.
DEVICE void count_shared(int (&counts)[4], u32 a0, u32 a1, u32 a2, u32 a3, u32 b0, u32 b1) {
  asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(counts[0]), "+r"(counts[1]), "+r"(counts[2]), "+r"(counts[3])
      : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
}

// The matrix unit gives a thread two columns of every eight, in rows `group` and `group + 8`. The
// columns are dealt out so that those of one thread make one word of the target.
KERNEL void __launch_bounds__(PRODUCT_THREADS, 4) multiply(Product product) {
  await_turn();
  const int group = threadIdx.x % WARP / 4, quad = threadIdx.x % 4;
  const u64 first_column = u64(blockIdx.x) * DEPTH + threadIdx.x / WARP * WARP_COLUMNS;
  uint4 right[16];
  UNROLL for (int pair = 0; pair < 16; pair++) {
    right[pair] = product.right[first_column + group / 2 * 32 + pair * 2 + group % 2].quads[quad];
  }

  const u64 top = blockIdx.y * product.rows_in_block;
  const int rows = min(product.rows_in_block, product.rows - top);
  u32 *start = &product.target[(top + group) * product.stride];
  const auto left = [&](int row) {
    return row + group < rows ? ((const uint4 *)&start[row * product.stride + product.left])[quad] : uint4{};
  };
  uint4 next_upper = left(0), next_lower = left(8);
  u32 *target = &start[first_column / 32 + quad];
  for (int row = 0; row < rows; row += 16, target += 16 * product.stride) {
    const uint4 upper = next_upper, lower = next_lower;
    next_upper = left(row + 16), next_lower = left(row + 24);
    u32 new_upper = 0, new_lower = 0;
    UNROLL for (int pair = 15; pair >= 0; pair--) {
      // From here, any count but 0 carries into the top bit, which one shift then collects.
      int counts[4] = {0x7fffffff, 0x7fffffff, 0x7fffffff, 0x7fffffff};
      count_shared(counts, upper.x, lower.x, upper.y, lower.y, right[pair].x, right[pair].y);
      count_shared(counts, upper.z, lower.z, upper.w, lower.w, right[pair].z, right[pair].w);
      new_upper = __funnelshift_l(counts[0], __funnelshift_l(counts[1], new_upper, 1), 1);
      new_lower = __funnelshift_l(counts[2], __funnelshift_l(counts[3], new_lower, 1), 1);
    }
    // Unlike a read and a write, these leave nothing to wait for.
    if (row + group < rows) atomicOr(&target[0], new_upper);
    if (row + group + 8 < rows) atomicOr(&target[8 * product.stride], new_lower);
  }
}

#else

// Each lane has one column of each word, and a vote makes the word.
KERNEL void __launch_bounds__(PRODUCT_THREADS) multiply(Product product) {
  await_turn();
  const int lane = threadIdx.x % WARP;
  const u64 first_column = u64(blockIdx.x) * DEPTH + threadIdx.x / WARP * WARP_COLUMNS;
  Line right[WARP_COLUMNS / 32];
  UNROLL for (int word = 0; word < WARP_COLUMNS / 32; word++) right[word] = product.right[first_column + word * 32 + lane];

  const u64 top = blockIdx.y * product.rows_in_block;
  for (u64 row = top; row < min(top + product.rows_in_block, product.rows); row++) {
    const Line left = *(const Line *)&product.target[row * product.stride + product.left];
    u32 found = 0;
    UNROLL for (int word = 0; word < WARP_COLUMNS / 32; word++) {
      u32 shared = 0;
      UNROLL for (int i = 0; i < WORDS; i++) shared |= left.words[i] & right[word].words[i];
      const u32 votes = __ballot_sync(ALL_LANES, shared != 0);
      if (lane == word) found = votes;
    }
    if (found) atomicOr(&product.target[row * product.stride + first_column / 32 + lane], found);
  }
}

#endif
