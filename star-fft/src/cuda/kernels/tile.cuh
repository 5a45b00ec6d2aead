// One block transforms a tile: P::WIDTH lines of P::LEN points.
//
// The points live in registers. In each stage a thread takes a few butterflies, each of `radix` points
// that lie LEN / radix apart, and passes the results through shared memory in Stockham's order, so
// that the last stage ends with them sorted. The first stage reads global memory and the last one
// writes it. Either may run its threads along the lines or across them, which transposes for free.

// Where shared memory holds a point. The host chooses the steps so that no banks conflict.
struct Exchange {
  u32 group, line_step, group_step, point_step;

  DEVICE u32 at(u32 line, u32 point) const {
    return line * line_step + point / group * group_step + point % group * point_step;
  }
};

// As on the host, with the place of its table of twiddles.
struct Stage {
  u32 radix, done;
  bool is_across, filters, multiplies_twiddles, reloads;
  u64 twiddles;
  Exchange exchange;
};

// A thread's share of PER_LINE items on each line, one in each round.
template <class P, u32 PER_LINE, bool IS_ACROSS> struct Share {
  static constexpr u32 ITEMS = P::WIDTH * PER_LINE, ROUNDS = (ITEMS + THREADS - 1) / THREADS;
  u32 line, place;
  bool exists;

  DEVICE explicit Share(u32 round) {
    constexpr u32 FAST = IS_ACROSS ? P::WIDTH : PER_LINE;
    const u32 thread = threadIdx.x, first = round * THREADS;
    // Where rounds differ by constants only, the compiler must see it.
    constexpr bool IS_REGULAR = THREADS % FAST == 0 || FAST % THREADS == 0;
    const u32 fast = IS_REGULAR ? thread % FAST + first % FAST : (thread + first) % FAST;
    const u32 slow = IS_REGULAR ? thread / FAST + first / FAST : (thread + first) / FAST;
    line = IS_ACROSS ? fast : slow;
    place = IS_ACROSS ? slow : fast;
    exists = first + THREADS <= ITEMS || thread + first < ITEMS;
  }
};

template <class P, u32 S> DEVICE void apply_twiddles(const Tile& tile, u32 place, Complex* x) {
  constexpr Stage stage = P::STAGES[S];
  const Complex* const table = tile.tables + stage.twiddles + place % stage.done;
  Complex twiddles[stage.radix];
  UNROLL for (u32 j = 1; j < stage.radix; j++) {
    const bool is_product = stage.multiplies_twiddles && j > 4 && j % 4 != 0;
    const Complex* const entry = table + (j - 1) * stage.done;
    twiddles[j] = is_product ? twiddles[j - j % 4] * twiddles[j % 4] : stage.reloads ? *entry : look_up(entry);
    x[j] = x[j] * twiddles[j];
  }
}

// The middle of a convolution. The results of a last stage lie where a first stage reads its points.
template <class P, u32 RADIX> DEVICE void filter_and_turn_back(const Tile& tile, u32 line, u32 place, Complex* x) {
  const Complex* const filter = tile.tables + P::FILTER + tile.line<P>(line).filter + place;
  UNROLL for (u32 j = 0; j < RADIX; j++) x[j] = conjugate(x[j] * look_up(filter + j * (P::LEN / RADIX)));
  butterfly<RADIX>(x);
}

// Between the passes of a long transform, point k of a line is multiplied by the root k * line.turn.
// That is a root for each butterfly times a root for each of its points, which the line shares.
template <class P> struct Turns {
  static constexpr Stage LAST = P::STAGES[P::STAGE_COUNT - 1];
  static constexpr u32 RADIX = LAST.radix, SPAN = P::LEN / RADIX;
  typedef Share<P, SPAN, LAST.is_across> Butterflies;
  Complex of_butterflies[Butterflies::ROUNDS];

  static DEVICE Complex& of_point(u32 line, u32 j) { return shared[P::EXCHANGED + j * P::WIDTH + line]; }

  DEVICE void prepare(const Tile& tile) {
    if constexpr (P::TURNS && P::STAGE_COUNT > 1) {
      typedef Share<P, RADIX, true> Points;
      UNROLL for (u32 round = 0; round < Points::ROUNDS; round++) {
        const Points own(round);
        if (own.exists) of_point(own.line, own.place) = turn(tile, own.line, own.place * SPAN);
      }
      UNROLL for (u32 round = 0; round < Butterflies::ROUNDS; round++) {
        const Butterflies own(round);
        if (own.exists) of_butterflies[round] = turn(tile, own.line, own.place);
      }
    }
  }

  DEVICE Complex apply(const Tile& tile, u32 round, u32 line, u32 j, Complex value) const {
    if constexpr (!P::TURNS) return value;
    else if constexpr (P::STAGE_COUNT == 1) return j == 0 ? value : value * turn(tile, line, j);
    else return value * (j == 0 ? of_butterflies[round] : of_butterflies[round] * of_point(line, j));
  }

  static DEVICE Complex turn(const Tile& tile, u32 line, u32 point) {
    return root(tile.tables, Roots(P::TURN_ROOTS), point * tile.line<P>(line).turn);
  }
};

// The mirrors of the bins of line k, of N in a long transform, lie on line N - k. This puts each line
// beside that one, and beside each other the two that are their own.
template <Index N> DEVICE Index pair_with_mirror(Index number) {
  const Index place = number % N, pair = place / 2;
  return number - place + (place % 2 == 0 ? pair : pair == 0 ? N / 2 : N - pair);
}

// Stores the spectrum of a real signal, whose transform of half the length lies in shared memory.
template <class P> DEVICE void store_untangled(const Tile& tile) {
  constexpr Side side = P::TO;
  constexpr Stage last = P::STAGES[P::STAGE_COUNT - 1];
  constexpr Index HALF = side.len, STEP = side.index_step;
  typedef Share<P, HALF / STEP / 2 + 1, last.is_across> Pairs;
  UNROLL for (u32 round = 0; round < Pairs::ROUNDS; round++) {
    const Pairs own(round);
    if (!own.exists || !tile.has_line<P>(own.line)) continue;
    const Line line = tile.line<P>(own.line);
    const Index bin = line.to_index + own.place * STEP, mirror = HALF - bin;
    if (bin > mirror) continue;
    const auto packed = [&](u32 number, Index k) { return unchirp<P>(tile, k, shared[last.exchange.at(number, k / STEP)]); };
    const Complex opposite = packed(own.line ^ (2 * line.to_index % STEP != 0), bin == 0 ? 0 : mirror);
    const Untangled both = untangle(packed(own.line, bin), opposite, root(tile.tables, Roots(P::REAL_ROOTS), bin));
    Real* const spectrum = tile.to + (line.to - line.to_index * side.stride);
    write_complex<P>(tile, spectrum + bin * side.stride, both.bin);
    if (mirror != bin) write_complex<P>(tile, spectrum + mirror * side.stride, both.mirror);
  }
}

// Keeps memory busy while this block calculates. A convolution's padding is not in memory.
template <class P> DEVICE void fetch_later_tile(const Tile& tile) {
  constexpr u32 POINTS = P::FROM.len < P::LEN && P::FROM.is_chirped ? P::FROM.len : P::LEN;
  const Index number = tile.first_line + P::AHEAD + threadIdx.x;
  if (threadIdx.x < P::WIDTH && number < tile.end) prefetch(tile.from + P::line(number).from, POINTS * sizeof(Complex));
}

template <class P, u32 S> DEVICE void run_stages(const Tile& tile, Turns<P>& turns) {
  constexpr Stage stage = P::STAGES[S];
  constexpr u32 RADIX = stage.radix, SPAN = P::LEN / RADIX;
  constexpr bool IS_LAST = S + 1 == P::STAGE_COUNT, STORES = IS_LAST && P::TO.form != UNTANGLED;
  // A copy of flat memory has one address for all its rounds, which leaves the registers to the points.
  constexpr bool COPIES = RADIX == 1 && !stage.is_across;
  typedef Share<P, SPAN, stage.is_across> Butterflies;

  Complex x[Butterflies::ROUNDS][RADIX];
  UNROLL for (u32 round = 0; round < Butterflies::ROUNDS; round++) {
    const Butterflies own(round);
    if (!own.exists) continue;
    if constexpr (S == 0 && COPIES && P::FROM.is_flat) {
      x[round][0] = {};
      if (!tile.has_point<P>(round * THREADS + threadIdx.x)) continue;
      x[round][0] = load_point<P>(tile, P::line(tile.first_line), round * THREADS, threadIdx.x, THREADS);
    } else if constexpr (S == 0) {
      const Line line = tile.line<P>(own.line);
      UNROLL for (u32 j = 0; j < RADIX; j++) x[round][j] = load_point<P>(tile, line, j * SPAN, own.place, SPAN);
    } else {
      constexpr Exchange exchange = P::STAGES[S - 1].exchange;
      const Complex* const first = shared + exchange.at(own.line, own.place);
      UNROLL for (u32 j = 0; j < RADIX; j++) x[round][j] = first[exchange.at(0, j * SPAN)];
    }
  }
  if constexpr (S == 0) turns.prepare(tile);
  if constexpr (S > 0 && !STORES) __syncthreads();

  UNROLL for (u32 round = 0; round < Butterflies::ROUNDS; round++) {
    const Butterflies own(round);
    if (!own.exists) continue;
    if constexpr (stage.done > 1) apply_twiddles<P, S>(tile, own.place, x[round]);
    butterfly<RADIX>(x[round]);
    if constexpr (stage.filters) filter_and_turn_back<P, RADIX>(tile, own.line, own.place, x[round]);
    if constexpr (STORES && COPIES && P::TO.is_flat) {
      if (!tile.has_point<P>(round * THREADS + threadIdx.x)) continue;
      store_point<P>(tile, P::line(tile.first_line), round * THREADS, threadIdx.x, THREADS, x[round][0]);
    } else if constexpr (STORES) {
      if (!tile.has_line<P>(own.line)) continue;
      const Line line = tile.line<P>(own.line);
      UNROLL for (u32 j = 0; j < RADIX; j++) {
        store_point<P>(tile, line, j * SPAN, own.place, SPAN, turns.apply(tile, round, own.line, j, x[round][j]));
      }
    } else {
      constexpr Exchange exchange = stage.exchange;
      constexpr u32 APART = exchange.group / RADIX;
      Complex* const first = shared + exchange.at(own.line, own.place % APART) + own.place / APART * exchange.group_step;
      UNROLL for (u32 j = 0; j < RADIX; j++) first[j * APART * exchange.point_step] = x[round][j];
    }
  }
  if constexpr (S == 0 && P::AHEAD > 0) fetch_later_tile<P>(tile);
  if constexpr (!STORES) __syncthreads();
  if constexpr (!IS_LAST) run_stages<P, S + 1>(tile, turns);
  else if constexpr (!STORES) store_untangled<P>(tile);
}

template <class P> DEVICE void transform(const Tile& tile) {
  Turns<P> turns;
  run_stages<P, 0>(tile, turns);
}
