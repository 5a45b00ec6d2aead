// How a pass reads its points from memory and writes them back. The host's types of the same names
// explain each field. Offsets count real numbers.

enum Form { COMPLEX, REAL, HALF_SPECTRUM, PACKED_SPECTRUM, UNTANGLED };

struct Side {
  Form form;
  Caching caching;
  // From one point of a line to the next, in memory and along the axis.
  u64 step, index_step;
  u64 len, stride, period, gap;
  bool is_vector, is_outermost, is_chirped;
  // Whether a tile can be copied as if it were one long line.
  bool is_flat;
};

// Where a line lies, and its part in the whole transform.
struct Line {
  u64 from, to;
  Index from_index, to_index, turn, filter;
};

// The lines of one block.
struct Tile {
  const Real* from;
  Real* to;
  const Complex* tables;
  // The end is that of its pass, or of its unit if the pass is fused.
  Index first_line, end;
  u32 lines;
  // An inverse is the conjugate of the transform of the conjugate, so its sign is -1.
  Real sign, scale;

  // A short tile repeats its last line, and does not store the copies.
  template <class P> DEVICE Line line(u32 number) const {
    return P::line(first_line + (P::HAS_SHORT_TILES && number >= lines ? lines - 1 : number));
  }

  template <class P> DEVICE bool has_line(u32 number) const { return !P::HAS_SHORT_TILES || number < lines; }

  template <class P> DEVICE bool has_point(u32 number) const { return !P::HAS_SHORT_TILES || number < lines * P::LEN; }
};

template <class P> DEVICE Complex read_complex(const Tile& tile, const Real* at) {
  constexpr Side side = P::FROM;
  Complex value;
  if constexpr (side.is_vector) {
    const Vector both = read<side.caching>((const Vector*)at);
    value = {both.x, both.y};
  } else {
    value = {read<side.caching>(at), read<side.caching>(at + side.gap)};
  }
  if constexpr (side.is_outermost) value.im *= tile.sign;
  return value;
}

template <class P> DEVICE void write_complex(const Tile& tile, Real* at, Complex value) {
  constexpr Side side = P::TO;
  if constexpr (side.is_outermost) value = {value.re * tile.scale, value.im * (tile.scale * tile.sign)};
  if constexpr (side.form == REAL) {
    write<side.caching>(at, value.re);
  } else if constexpr (side.is_vector) {
    write<side.caching>((Vector*)at, Vector{value.re, value.im});
  } else {
    write<side.caching>(at, value.re);
    write<side.caching>(at + side.gap, value.im);
  }
}

// Whether a point lies on the axis, not in the padding of a convolution. It is one of the `span`
// points from `first` on, for most of which the compiler can tell.
DEVICE bool is_on_axis(Side side, Index index, u32 first, u32 span) {
  if (!side.is_chirped || (first + span) * side.index_step <= side.len) return true;
  return first * side.index_step < side.len && index < side.len;
}

// The point `first + place` of a line, where `first` is a constant.
template <class P> DEVICE Complex load_point(const Tile& tile, const Line& line, u32 first, u32 place, u32 span) {
  constexpr Side side = P::FROM;
  constexpr Index LEN = side.len;
  const Index index = line.from_index + (first + place) * Index(side.index_step);
  if (!is_on_axis(side, index, first, span)) return {-Real(0), -Real(0)};

  const Real* const at = tile.from + line.from + place * side.step + first * side.step;
  const auto bin = [&](Index other) { return read_complex<P>(tile, at - index * side.stride + other * side.stride); };
  Complex value;
  if constexpr (side.form == COMPLEX) {
    value = read_complex<P>(tile, at);
  } else if constexpr (side.form == REAL) {
    value = {read<side.caching>(at), 0};
  } else if constexpr (side.form == HALF_SPECTRUM) {
    value = bin(index <= LEN / 2 ? index : LEN - index);
    value.im = index == 0 ? 0 : index <= LEN / 2 ? value.im : -value.im;
  } else if constexpr (side.form == PACKED_SPECTRUM) {
    Complex own = read_complex<P>(tile, at), mirror = bin(LEN - index);
    if (index == 0) own.im = mirror.im = 0;
    value = untangle(own, mirror, root(tile.tables, Roots(P::REAL_ROOTS), index)).bin;
  } else {
    const Complex own = bin(index == LEN ? 0 : index), mirror = bin(index == 0 ? 0 : LEN - index);
    value = untangle(own, mirror, root(tile.tables, Roots(P::REAL_ROOTS), index)).bin;
  }
  if constexpr (side.is_chirped) value = value * look_up(tile.tables + P::CHIRP + index);
  return value;
}

// Ends a convolution, whose inverse transform was taken of the conjugate.
template <class P> DEVICE Complex unchirp(const Tile& tile, Index index, Complex value) {
  if constexpr (P::TO.is_chirped) return conjugate(value) * look_up(tile.tables + P::CHIRP + index);
  else return value;
}

template <class P>
DEVICE void store_point(const Tile& tile, const Line& line, u32 first, u32 place, u32 span, Complex value) {
  constexpr Side side = P::TO;
  const Index index = line.to_index + (first + place) * Index(side.index_step);
  if (!is_on_axis(side, index, first, span)) return;
  Real* const at = tile.to + line.to + place * side.step + first * side.step;
  if (side.form != HALF_SPECTRUM || index <= side.len / 2) {
    write_complex<P>(tile, at, unchirp<P>(tile, index, value));
  } else if (index % Index(side.period) != 0) {
    write_complex<P>(tile, at - (2 * index - side.len) * side.stride, conjugate(value));
  }
}
