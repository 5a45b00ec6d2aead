// The steps of a pass. A thread owns one B of each plane at a time: 32 rows in a u32, or 128 in
// Bits. All loops over planes are unrolled, so a table between two steps is a set of registers.
//
// An operand has `at(k)`, its plane k, which goes on past the top with zeros or a sign.

DEVICE bool any_row(u32 bits) { return bits; }
DEVICE u32 ones(u32 bits) { return __popc(bits); }
DEVICE u32 load(const u32* address) { return *address; }
DEVICE void store(u32* address, u32 bits) { *address = bits; }

DEVICE u32 lowest_row(u32 bits) { return __ffs(bits) - 1; }
DEVICE u32 lowest_row(Bits b) {
  return b.x ? lowest_row(b.x) : b.y ? 32 + lowest_row(b.y) : b.z ? 64 + lowest_row(b.z) : 96 + lowest_row(b.w);
}

// The bits for which `word` gives each 32, from the number of the first of them.
template <class B, class F> DEVICE B by_words(F word) {
  if constexpr (sizeof(B) == 4) return word(0);
  else return {word(0), word(32), word(64), word(96)};
}

template <class B> DEVICE B* in_memory(u64 address) {
  __builtin_assume(__isGlobal((void*)address));
  return (B*)address;
}

// The same number, but new to the compiler in each turn of a loop. It would otherwise work out the
// mask or the address of every plane before the loop, and run out of registers to keep them in.
template <class T> DEVICE T anew(T number) {
  if constexpr (sizeof(T) == 4) asm volatile("" : "+r"(number));
  else asm volatile("" : "+l"(number));
  return number;
}

template <class B, u32 W> struct Held {
  static constexpr u32 WIDTH = W;
  B planes[W ? W : 1];

  DEVICE B at(u32 k) const { return k < W ? planes[k] : B{}; }
};

// Planes in memory, which are loaded only if a step gets to them.
template <class B, u32 W, class Index> struct Stored {
  static constexpr u32 WIDTH = W;
  u64 address;
  Index stride;

  DEVICE B at(u32 k) const { return k < W ? load(in_memory<B>(address + (u64)k * stride)) : B{}; }
};

template <class B> struct Key {
  static constexpr u32 WIDTH = 0;
  u32 words[3];

  DEVICE B at(u32 k) const {
    const u32 all = (int)(words[k / 32] << (31 - k % 32)) >> 31;
    return by_words<B>([=](u32) { return all; });
  }
};

template <class X> struct Signed {
  static constexpr u32 WIDTH = X::WIDTH;
  X table;

  DEVICE auto at(u32 k) const { return table.at(min(k, WIDTH - 1)); }
};

template <class X> DEVICE Signed<X> with_sign(X table) { return {table}; }

template <u32 FIRST, u32 W, class X> DEVICE auto band(const X& table) {
  Held<decltype(table.at(0)), W> band;
#pragma unroll
  for (int k = 0; k < (int)W; k++) band.planes[k] = table.at(FIRST + k);
  return band;
}

// `table` with `part` in place of the planes from FIRST on.
template <u32 FIRST, class X, class Y> DEVICE auto spliced(const X& table, const Y& part) {
  auto whole = band<0, X::WIDTH>(table);
#pragma unroll
  for (u32 k = 0; k < Y::WIDTH; k++) whole.planes[FIRST + k] = part.at(k);
  return whole;
}

// A thread's way through the rows. The lanes of a warp take every turn together; those past the
// end read the last rows again, but have no real ones. Few rows have an Index of 32 bits.
template <class B, class Index> struct Rows {
  static constexpr u32 COUNT = 8 * sizeof(B);
  static constexpr bool MANY = sizeof(Index) == 8;
  const Index rows, end;
  Index i, fresh = 0;

  DEVICE Rows(u64 rows) : rows(rows), end((rows + 511) / 512 * (512 / COUNT)), i(anew((Index)thread_index())) {}

  DEVICE bool remain() { return fresh = anew<Index>(0), i - lane() < end; }
  DEVICE void advance() { i += thread_count(); }
  DEVICE Index first() const { return i * COUNT; }

  DEVICE B real() const {
    if (first() + COUNT <= rows) return ~B{};
    return by_words<B>([&](u32 row) { return rows_below<u32>(rows, first() + row); });
  }

  DEVICE Key<B> constant(i128 number) const { return {{(u32)number, (u32)(number >> 32), (u32)(number >> 64)}}; }
  DEVICE Key<B> key(i128 number) const {
    const Key<B> key = constant(number);
    return {{key.words[0] | (u32)fresh, key.words[1] | (u32)fresh, key.words[2] | (u32)fresh}};
  }

  template <u32 W> DEVICE Stored<B, W, Index> table(u64 address, u64 stride) const {
    return {address + min(i, end - 1) * sizeof(B), (Index)stride | fresh};
  }

  template <class X> DEVICE void write(u64 address, u64 stride, const X& table) const {
    if (i >= end) return;
    const auto target = this->table<X::WIDTH>(address, stride);
    const B mask = real();
#pragma unroll
    for (u32 k = 0; k < X::WIDTH; k++) store(in_memory<B>(target.address + (u64)k * target.stride), table.at(k) & mask);
  }

  template <u32 W> DEVICE Held<B, W> numbers(u32 first_bit) const {
    Held<B, W> table;
#pragma unroll
    for (u32 k = 0; k < W; k++) {
      const u32 bit = first_bit + k;
      table.planes[k] = by_words<B>([&](u32 row) -> u32 {
        return bit < 5 ? ~(~0u / ((1u << (1 << bit)) + 1)) : -((u64)(first() + row) >> bit & 1);
      });
    }
    return table;
  }

  // `table` with `number` in one row.
  template <class X> DEVICE auto with_row(const X& table, Key<B> number, u64 row) const {
    const B only = by_words<B>([&](u32 start) { return (u32)(row - (first() + start) < 32) << row % 32; });
    auto written = band<0, X::WIDTH>(table);
#pragma unroll
    for (u32 k = 0; k < X::WIDTH; k++) written.planes[k] = written.planes[k] & ~only | number.at(k) & only;
    return written;
  }
};

template <class B, u32 W, u32 N> struct Swept {
  Held<B, W> planes;
  Held<B, N> flags;
};

// Whether a search looks for undecided rows after so many planes from memory. The loads between
// two looks are in flight together.
DEVICE constexpr bool looks_after(u32 planes) {
  return planes % SURE_PLANES == 0 || planes > SURE_PLANES && planes < WARY_PLANES && planes % WARY_BATCH == 0;
}

// The procedure P over W planes. On few rows, loading all planes at once is faster than stopping.
template <class P, u32 W, bool SIGNED, class R, class X, class Y, class Z, class S>
DEVICE auto sweep(const R& rows, const X& a, const Y& b, const Z& c, const S& selection) {
  using B = decltype(rows.real());
  constexpr bool STOPS = R::MANY && P::STOPS_EARLY;
  constexpr u32 KEY_ONLY = P::DOWNWARDS && X::WIDTH < W ? W - X::WIDTH : 0;
  const B selected = STOPS ? selection.at(0) & rows.real() : selection.at(0);
  Swept<B, P::WRITES ? W : 0, P::STATE> swept;
  B* const state = swept.flags.planes;
  P::start(state, selected);
#pragma unroll
  for (u32 step = 0; step < W; step++) {
    const bool looks = STOPS && step >= KEY_ONLY && looks_after(step - KEY_ONLY);
    if (looks && !any_row(P::undecided(state))) break;
    const u32 k = P::DOWNWARDS ? W - 1 - step : step;
    const B plane = P::step(state, a.at(k), b.at(k), c.at(k), selected, SIGNED && k == W - 1 ? ~B{} : B{});
    if constexpr (P::WRITES) swept.planes.planes[k] = plane;
  }
  P::flags(state, selected);
  return swept;
}

// The reductions. Each `take`s a thread's rows, is combined by the team, and gives its `word`.

template <class T, bool SIGNED> struct Sum {
  static constexpr bool ADDS = true;
  T value = 0;

  template <class R, class X, class S> DEVICE void take(const R& rows, const X& values, const S& selection) {
    const auto selected = selection.at(0) & rows.real();
    i64 halves[2] = {};
#pragma unroll
    for (int k = 0; k < (int)X::WIDTH; k++) {
      const i64 weighted = (i64)ones(values.at(k) & selected) << k % 32;
      halves[k / 32] += SIGNED && k + 1 == X::WIDTH ? -weighted : weighted;
    }
    value += halves[0] + (i128)halves[1] * (1ll << 32);
  }

  DEVICE u128 word(u64) const { return value; }
};

// The value counts back from the end, so that zero means none.
template <class T> struct First {
  static constexpr bool ADDS = false;
  T value = 0;

  template <class R, class X> DEVICE void take(const R& rows, const X& slice) {
    const auto bits = slice.at(0) & rows.real();
    if (!value && any_row(bits)) value = rows.rows - rows.first() - lowest_row(bits);
  }

  DEVICE u128 word(u64 rows) const { return joined(rows - value, value != 0); }
};

// From the top, each plane keeps the candidates that have the better bit, if any has it. The value
// is a one, and then a bit for each plane that says whether any had.
//
// With MAY_STOP, a warp does so together: lanes without a candidate load nothing more, and all
// give up once they are behind the warp's best.
template <class T, u32 W, bool SIGNED, bool LARGEST, bool MAY_STOP> struct Extreme {
  static constexpr bool ADDS = false;
  static constexpr u32 BATCH = 4;
  static constexpr u64 IDEAL = (LARGEST ? ~0ull : 0) ^ (SIGNED ? 1ull << (W + 63) % 64 : 0);
  T value = 0;

  template <class B> static DEVICE bool any(B rows) { return MAY_STOP ? __any_sync(ALL_LANES, any_row(rows)) : any_row(rows); }

  template <class R, class X, class S> DEVICE void take(const R& rows, const X& values, const S& selection) {
    using B = decltype(rows.real());
    B candidates = selection.at(0) & rows.real();
    T merit = any(candidates);
#pragma unroll
    for (int end = W; end > 0; end -= BATCH) {
      if (MAY_STOP && (!merit || merit < value >> end)) return;
      B planes[BATCH] = {};
      if (!MAY_STOP || any_row(candidates))
#pragma unroll
        for (int j = 0; j < BATCH && j < end; j++) planes[j] = values.at(end - 1 - j);
#pragma unroll
      for (int j = 0; j < BATCH && j < end; j++) {
        const B kept = candidates & (IDEAL >> (end - 1 - j) & 1 ? planes[j] : ~planes[j]);
        const bool found = any(kept);
        if (found) candidates = kept;
        merit = merit << 1 | found;
      }
    }
    if (merit > value) value = merit;
  }

  DEVICE u128 word(u64) const { return value ? joined(cut<W>(value ^ ~IDEAL), 1) : 0; }
};
