// The third phase, and the matrix product: a block adds the product of the panels to one tile.
//
// Its threads form a square, and each keeps SPAN by SPAN sums in registers. The panels pass through
// shared memory in stages, the next arriving while one is used. Both are read along the pivots, so two
// u16 of neighbouring pivots share a register, and are added up at the end.

#ifdef DEEP
constexpr bool IS_DEEP = true;
#else
constexpr bool IS_DEEP = false;
#endif

constexpr int SIDE = 16, THREADS = SIDE * SIDE, TILE = SIDE * SPAN;

// Two words of a line, and the 16 bytes of it that one copy moves.
typedef Run<Word, 2> Duo;
typedef Run<Duo, 16 / sizeof(Duo)> Quad;
constexpr int STAGE_QUADS = 4, STAGES = sizeof(Line) / (STAGE_QUADS * sizeof(Quad));

// The padding puts the four quads of a line, which are written together, in different banks.
struct Stage {
  Quad left[STAGE_QUADS][TILE + 2], right[STAGE_QUADS][TILE + 2];
};

// A thread's columns come in runs, so that it reads and writes the matrix 16 bytes at a time.
constexpr int RUN = 16 / sizeof(T) < SPAN ? 16 / sizeof(T) : SPAN;
typedef Run<Word, RUN / PER_WORD> Entries;
DEVICE int column_of(int x, int j) { return (j / RUN * SIDE + x) * RUN + j % RUN; }

// A warp is 8 threads across and 4 down, which reads the least from shared memory.
DEVICE int x_of(u32 thread) { return thread % 8 + thread / WARP % 2 * 8; }
DEVICE int y_of(u32 thread) { return thread / 8 % 4 + thread / (2 * WARP) * 4; }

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

// Left to itself the compiler joins two of these reads, and runs out of registers.
DEVICE Duo read(const Duo &shared) {
  if constexpr (sizeof(Duo) == 8) return as<Duo>(*(const volatile u64 *)&shared);
  else return shared;
}

// sum + a[0] * b[0] + a[1] * b[1], in the fewest instructions.
DEVICE Word fold(Word sum, const Word (&a)[2], const Word (&b)[2]) {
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

// The word of the matrix that the sums of its columns make.
DEVICE Word total(const Word *sums) {
#if VALUE_BYTES == 2
  const u32 a = sums[0].bits, b = sums[1].bits;
  return add(Word{__byte_perm(a, b, 0x5410)}, Word{__byte_perm(a, b, 0x7632)});
#else
  return sums[0];
#endif
}

DEVICE void add_to_matrix(const Round &round, const Word (&sums)[SPAN][SPAN], u64 top, u64 first_column) {
  // Reading the thread's number anew keeps the addresses below out of the registers until now.
  u32 thread;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
  const u64 row = top + y_of(thread), column = first_column + column_of(x_of(thread), 0);
  const int rows_left = min(i64(round.rows - row), i64(TILE)), columns_left = min(i64(round.columns - column), i64(TILE));
  const auto is_ours = [&](int i, int j) {
    const bool is_pivot = u32(row - round.first) + i * SIDE < u32(round.count);
    return i * SIDE < rows_left && column_of(0, j) < columns_left && !is_pivot;
  };
  T *corner = &round.entries[row * round.stride + column];
  const auto place = [&](int i, int j) { return (Entries *)&corner[i * SIDE * round.stride + column_of(0, j)]; };

  // All reads of a batch of rows are under way before its first write.
  UNROLL for (int batch = 0; batch < SPAN; batch += RUN) {
    Entries old[RUN][SPAN / RUN] = {};
    UNROLL for (int i = batch; i < batch + RUN; i++) {
      UNROLL for (int j = 0; j < SPAN; j += RUN) {
        if (is_ours(i, j)) old[i - batch][j / RUN] = *place(i, j);
      }
    }
    UNROLL for (int i = batch; i < batch + RUN; i++) {
      UNROLL for (int j = 0; j < SPAN; j += RUN) {
        if (!is_ours(i, j)) continue;
        const Entries was = old[i - batch][j / RUN];
        Entries is;
        UNROLL for (int k = 0; k < RUN / PER_WORD; k++) is.at[k] = add(was.at[k], total(&sums[i][j + k * PER_WORD]));
        write(place(i, j), is);
        if (!TRACED) continue;
        u32 *before = &round.before[(row + i * SIDE) * round.before_stride + column + column_of(0, j)];
        UNROLL for (int k = 0; k < RUN; k++) {
          if (as<Run<T, RUN>>(is).at[k] != as<Run<T, RUN>>(was).at[k]) before[k] = PENDING | u32(round.slot);
        }
      }
    }
  }
}

// At least two blocks share a multiprocessor, so that one works while another waits.
KERNEL void __launch_bounds__(THREADS, 2) update(Round round) {
  await_turn();
  __shared__ Stage stages[2];
  const u64 top = round.top + u64(blockIdx.y) * TILE, across = round.from + u64(blockIdx.x) * TILE;
  const u64 first_column = across < round.lines ? across : across - round.lines;
  if (round.is_pivot(top) && round.is_pivot(top + TILE - 1)) return;

  // Each four threads copy a stage of one line in each part of the tile.
  const int line = threadIdx.x / STAGE_QUADS, own_quad = threadIdx.x % STAGE_QUADS;
  const Line *left = &round.left[round.slot * round.lines + top + line];
  const Line *right = &round.right[round.slot * round.lines + first_column + column_of(line % SIDE, line / SIDE)];
  const auto start_stage = [&](int stage) {
    Stage &next = stages[stage % 2];
    if (IS_DEEP && stage > 0 && stage % STAGES == 0) left += round.left_lines, right += round.lines;
    const int quad = (IS_DEEP ? stage % STAGES : stage) * STAGE_QUADS + own_quad;
    UNROLL for (int part = 0; part < TILE; part += THREADS / STAGE_QUADS) {
      start_copy(&next.left[own_quad][line + part], (const Quad *)&left[part] + quad);
      start_copy(&next.right[own_quad][line + part], (const Quad *)&right[column_of(0, part / SIDE)] + quad);
    }
  };
  start_stage(0);

  Word sums[SPAN][SPAN];
  UNROLL for (int i = 0; i < SPAN; i++) {
    UNROLL for (int j = 0; j < SPAN; j++) sums[i][j] = constant<Word>(ZERO_BITS);
  }
  const int stage_count = IS_DEEP ? STAGES * int(round.rounds) : STAGES;
  ROLLED for (int stage = 0; stage < stage_count; stage++) {
    finish_copies();
    if (stage + 1 < stage_count) start_stage(stage + 1);
    const Quad *rows = &stages[stage % 2].left[0][y_of(threadIdx.x)];
    const Quad *columns = &stages[stage % 2].right[0][x_of(threadIdx.x)];
    ROLLED for (int quad = 0; quad < STAGE_QUADS; quad++, rows += TILE + 2, columns += TILE + 2) {
      UNROLL for (int duo = 0; duo < sizeof(Quad) / sizeof(Duo); duo++) {
        Duo to_pivots[SPAN];
        UNROLL for (int i = 0; i < SPAN; i++) to_pivots[i] = read(rows[i * SIDE].at[duo]);
        UNROLL for (int j = 0; j < SPAN; j++) {
          const Duo onward = read(columns[j * SIDE].at[duo]);
          UNROLL for (int i = 0; i < SPAN; i++) sums[i][j] = fold(sums[i][j], to_pivots[i].at, onward.at);
        }
      }
    }
  }
  add_to_matrix(round, sums, top, first_column);
}
