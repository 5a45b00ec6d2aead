// What the kernels of a round share. The host defines DEPTH, TRACED, and the semiring: ZERO, ONE, add,
// mul and star.

// A row of the left panel, or a column of the right one or of the history: an entry for each pivot.
// A warp holds it with SHARE consecutive entries in each lane.
constexpr int SHARE = DEPTH / WARP;
template <class E> struct Line {
  Run<E, SHARE> of[WARP];
};

constexpr u32 NO_VERTEX = ~0u;
// Marks a predecessor that is yet to be found, in the panels whose number the low bits give.
constexpr u32 PENDING = 1u << 31;

struct Round {
  T *entries;
  u64 stride, rows, columns;
  // The pivots. A product has none.
  u64 first, count;
  // A traced solve keeps several rounds' panels, each `lines` after the last, and fills number `slot`.
  Line<T> *left, *right;
  u64 lines, slot;
  Line<T> *history;
  T *cycles;
  u32 *before;
  u64 before_stride;
  Line<u32> *right_before;

  DEVICE bool is_pivot(u64 vertex) const { return vertex - first < count; }
};

// The shuffle shows the compiler that a whole warp branches alike on this, which makes later ones cheap.
DEVICE int warp_in_block() { return from_lane(threadIdx.x / WARP, 0); }

// The pivot rows in a few columns, as one warp holds them.
template <int WIDTH> struct Strip {
  Run<T, SHARE> column[WIDTH];
  Run<u32, SHARE> before[WIDTH];

  // Rows and columns beyond the pivots and the matrix are ZERO.
  DEVICE void load(const Round &round, u64 first_column) {
    UNROLL for (int i = 0; i < SHARE; i++) {
      const u32 row = threadIdx.x % WARP * SHARE + i;
      const bool exists = row < round.count && first_column < round.columns;
      Run<T, WIDTH> run;
      if (exists) run = *(const Run<T, WIDTH> *)&round.entries[(round.first + row) * round.stride + first_column];
      UNROLL for (int j = 0; j < WIDTH; j++) column[j].at[i] = exists ? run.at[j] : ZERO;
    }
  }

  // The step of the pivot in place `place` of lane `owner`, whose line of the history is `to_pivot`.
  template <bool TRACES> DEVICE void eliminate(const Run<T, SHARE> &to_pivot, int owner, int place) {
    const bool owns = threadIdx.x % WARP == owner;
    UNROLL for (int j = 0; j < WIDTH; j++) {
      T onward = column[j].at[place];
      if (!STAR_IS_ONE) onward = mul(to_pivot.at[place], onward);
      onward = from_lane(onward, owner);
      const u32 onward_before = TRACES ? from_lane(before[j].at[place], owner) : 0;
      UNROLL for (int i = 0; i < SHARE; i++) {
        const T old = column[j].at[i];
        column[j].at[i] = add(old, mul(to_pivot.at[i], onward));
        if (TRACES && column[j].at[i] != old) before[j].at[i] = onward_before;
      }
      if (!STAR_IS_ONE && owns) column[j].at[place] = onward;
    }
  }
};
