// The third phase, and the matrix product: a block adds the product of the panels to one tile.
//
// Its threads form a square, and each keeps SPAN by SPAN sums in registers. The panels pass through
// shared memory in stages, the next arriving while one is used. Both are read along the pivots, 16
// bytes at a time, so two u16 of neighbouring pivots share a register and are added up at the end.

constexpr int SIDE = 16, THREADS = SIDE * SIDE, TILE = SIDE * SPAN;
constexpr int WORDS = 16 / sizeof(Word);
typedef Run<Word, WORDS> Quad;
constexpr int STAGE_QUADS = 4, STAGES = sizeof(Line<T>) / (16 * STAGE_QUADS);

// A thread's columns come in runs, so that it reads and writes the matrix 16 bytes at a time.
constexpr int RUN = 16 / sizeof(T) < SPAN ? 16 / sizeof(T) : SPAN;
DEVICE int column_of(int x, int j) { return (j / RUN * SIDE + x) * RUN + j % RUN; }

// The padding puts the four quads of a line, which are written together, in different banks.
struct Stage {
  Quad left[STAGE_QUADS][TILE + 2], right[STAGE_QUADS][TILE + 2];
};

DEVICE void start_copy(Quad *shared, const Quad *global) {
#if ARCHITECTURE >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(u32(__cvta_generic_to_shared(shared))), "l"(global)
               : "memory");
#else
  *shared = *global;
#endif
}

DEVICE void finish_copies() {
#if ARCHITECTURE >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

// sum + a[0] * b[0] + a[1] * b[1], in the fewest instructions.
DEVICE Word fold(Word sum, const Word *a, const Word *b) {
#if defined(MIN_PLUS) && VALUE_BYTES == 2 && ARCHITECTURE >= 900
  return {__viaddmin_u16x2(a[1].bits, b[1].bits, __viaddmin_u16x2(a[0].bits, b[0].bits, sum.bits))};
#elif defined(MIN_PLUS) && VALUE_BYTES == 4 && !VALUE_IS_FLOAT && ARCHITECTURE >= 900
  return __viaddmin_s32(a[1], b[1], __viaddmin_s32(a[0], b[0], sum));
#elif defined(MIN_PLUS) && VALUE_BYTES == 4 && ARCHITECTURE >= 900
  // Floats that are not negative order as their bits do, and integers have a three-way minimum.
  return as<T>(__vimin3_s32(as<i32>(sum), as<i32>(a[0] + b[0]), as<i32>(a[1] + b[1])));
#elif defined(ELIMINATION)
  return fma(a[1], b[1], fma(a[0], b[0], sum));
#else
  return add(add(sum, mul(a[0], b[0])), mul(a[1], b[1]));
#endif
}

DEVICE T total(Word sum) {
#if VALUE_BYTES == 2
  return add(sum.low(), sum.high());
#else
  return sum;
#endif
}

KERNEL void __launch_bounds__(THREADS, sizeof(T) == 8 && SPAN == 8 ? 1 : 2) update(Round round) {
  __shared__ Stage stages[2];
  const u64 top = u64(blockIdx.y) * TILE, first_column = u64(blockIdx.x) * TILE;
  if (round.is_pivot(top) && round.is_pivot(top + TILE - 1)) return;

  const auto start_stage = [&](int stage) {
    const int quad = threadIdx.x % STAGE_QUADS;
    UNROLL for (int part = 0; part < TILE * STAGE_QUADS / THREADS; part++) {
      const int place = (part * THREADS + threadIdx.x) / STAGE_QUADS;
      const u64 panel = round.slot * round.lines;
      const Line<T> *left = &round.left[panel + top + place];
      const Line<T> *right = &round.right[panel + first_column + column_of(place % SIDE, place / SIDE)];
      start_copy(&stages[stage % 2].left[quad][place], (const Quad *)left + stage * STAGE_QUADS + quad);
      start_copy(&stages[stage % 2].right[quad][place], (const Quad *)right + stage * STAGE_QUADS + quad);
    }
  };
  start_stage(0);

  // A warp is 8 threads across and 4 down, which reads the least from shared memory.
  const int x = threadIdx.x % 8 + threadIdx.x / WARP % 2 * 8, y = threadIdx.x / 8 % 4 + threadIdx.x / 64 * 4;
  Word sums[SPAN][SPAN];
  UNROLL for (int i = 0; i < SPAN; i++) {
    UNROLL for (int j = 0; j < SPAN; j++) sums[i][j] = constant<Word>(ZERO_BITS);
  }

  _Pragma("unroll 1") for (int stage = 0; stage < STAGES; stage++) {
    finish_copies();
    if (stage + 1 < STAGES) start_stage(stage + 1);
    const Stage &ready = stages[stage % 2];
    UNROLL for (int quad = 0; quad < STAGE_QUADS; quad++) {
      Quad left[SPAN];
      UNROLL for (int i = 0; i < SPAN; i++) left[i] = ready.left[quad][i * SIDE + y];
      UNROLL for (int j = 0; j < SPAN; j++) {
        const Quad right = ready.right[quad][j * SIDE + x];
        UNROLL for (int word = 0; word < WORDS; word += 2) {
          UNROLL for (int i = 0; i < SPAN; i++) sums[i][j] = fold(sums[i][j], &left[i].at[word], &right.at[word]);
        }
      }
    }
  }

  // All loads of a batch are under way before its first store, which they might otherwise depend on.
  constexpr int RUNS = SPAN / RUN, BATCH = SPAN * RUNS <= 8 ? SPAN : 8 / RUNS;
  const auto is_ours = [&](u64 row, u64 column) {
    return row < round.rows && column < round.columns && !round.is_pivot(row);
  };
  UNROLL for (int batch = 0; batch < SPAN; batch += BATCH) {
    Run<T, RUN> old[BATCH][RUNS];
    UNROLL for (int i = 0; i < BATCH; i++) {
      UNROLL for (int run = 0; run < RUNS; run++) {
        const u64 row = top + (batch + i) * SIDE + y, column = first_column + column_of(x, run * RUN);
        if (is_ours(row, column)) old[i][run] = *(const Run<T, RUN> *)&round.entries[row * round.stride + column];
      }
    }
    UNROLL for (int i = 0; i < BATCH; i++) {
      UNROLL for (int run = 0; run < RUNS; run++) {
        const u64 row = top + (batch + i) * SIDE + y, column = first_column + column_of(x, run * RUN);
        if (!is_ours(row, column)) continue;
        Run<T, RUN> values;
        UNROLL for (int j = 0; j < RUN; j++) {
          values.at[j] = add(old[i][run].at[j], total(sums[batch + i][run * RUN + j]));
          if (TRACED && values.at[j] != old[i][run].at[j]) {
            round.before[row * round.before_stride + column + j] = PENDING | u32(round.slot);
          }
        }
        *(Run<T, RUN> *)&round.entries[row * round.stride + column] = values;
      }
    }
  }
}
