// What the kernels of a round share. The host defines DEPTH, TRACED, and the semiring: ZERO, ONE, add,
// mul and star.

// A row of the left panel, or a column of the right one or of the history: an entry for each pivot.
// A warp holds it with SHARE consecutive entries in each lane.
constexpr int SHARE = DEPTH / WARP;
struct Share {
  Run<Word, SHARE / PER_WORD> words;

  static DEVICE Share zeros() {
    Share share;
    UNROLL for (Word &word : share.words.at) word = spread(ZERO);
    return share;
  }
  DEVICE T operator[](int i) const { return lane_of(words.at[i / PER_WORD], i % PER_WORD); }
  DEVICE void set(int i, T value) { words.at[i / PER_WORD] = with_lane(words.at[i / PER_WORD], i % PER_WORD, value); }
};
struct Line {
  Share of[WARP];
};
struct LineOfVertices {
  Run<u32, SHARE> of[WARP];
};

constexpr u32 NO_VERTEX = ~0u;
// Marks a predecessor that is yet to be found, in the panels whose number the low bits give.
constexpr u32 PENDING = 1u << 31;

struct Round {
  // Only the rows from `top` to `rows` exist. This and `left` point to where row 0 would be.
  T *entries;
  u64 stride, top, rows, columns;
  // The pivots. A product has none.
  u64 first, count;
  // A traced solve keeps several rounds' panels, each `lines` after the last, and fills number `slot`.
  Line *left, *right;
  u64 lines, slot;
  // An update starts at column `from`, and after `lines` goes on at 0. A deep one takes the panels of
  // several `rounds`, whose left ones lie `left_lines` apart.
  u64 from, rounds, left_lines;
  Line *history;
  T *cycles;
  u32 *before;
  u64 before_stride;
  LineOfVertices *right_before;

  DEVICE bool is_pivot(u64 vertex) const { return vertex - first < count; }
};

// The shuffle shows the compiler that a whole warp branches alike on this, which makes later ones cheap.
DEVICE int warp_in_block() { return from_lane(threadIdx.x / WARP, 0); }

// The pivot rows in a few columns, as one warp holds them.
template <int WIDTH> struct Strip {
  Share column[WIDTH];
  Run<u32, SHARE> before[WIDTH];

  // Rows and columns beyond the pivots and the matrix are ZERO.
  DEVICE void load(const Round &round, u64 first_column) {
    UNROLL for (Share &share : column) share = Share::zeros();
    UNROLL for (int i = 0; i < SHARE; i++) {
      const u32 row = threadIdx.x % WARP * SHARE + i;
      const bool exists = row < round.count && first_column < round.columns;
      Run<T, WIDTH> run;
      if (exists) run = *(const Run<T, WIDTH> *)&round.entries[(round.first + row) * round.stride + first_column];
      UNROLL for (int j = 0; j < WIDTH; j++) column[j].set(i, exists ? run.at[j] : ZERO);
    }
  }

  // The step of the pivot in place `place` of lane `owner`, whose line of the history is `to_pivot`.
  template <bool TRACES> DEVICE void eliminate(const Share &to_pivot, int owner, int place) {
    const bool owns = threadIdx.x % WARP == owner;
    UNROLL for (int j = 0; j < WIDTH; j++) {
      const T own = STAR_IS_ONE ? column[j][place] : mul(to_pivot[place], column[j][place]);
      const Word onward = from_lane(spread(own), owner);
      const u32 onward_before = TRACES ? from_lane(before[j].at[place], owner) : 0;
      const Share old = column[j];
      UNROLL for (int i = 0; i < SHARE / PER_WORD; i++) {
        column[j].words.at[i] = add(old.words.at[i], mul(to_pivot.words.at[i], onward));
      }
      UNROLL for (int i = 0; i < SHARE; i++) {
        if (TRACES && column[j][i] != old[i]) before[j].at[i] = onward_before;
      }
      if (!STAR_IS_ONE && owns) column[j].set(place, own);
    }
  }
};
