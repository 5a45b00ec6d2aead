// The layout of arguments, as in arguments.rs, and access to planes.

#define DEVICE __device__ __forceinline__

typedef unsigned u32;
typedef unsigned long long u64;
typedef long long i64;

constexpr u32 WARP = 32, ALL_LANES = ~0u;

// One plane after another, each padded with zeros to a line of 512 rows.
struct Planes {
  u64 address, stride, rows, columns;

  template <class T> DEVICE T* plane(u64 column) const { return (T*)(address + column * stride); }
  // How many T a plane has, padding included.
  template <class T> DEVICE u64 count() const { return (rows + 511) / 512 * (64 / sizeof(T)); }
};

enum Kind : u32 { NUMBER, WORD, TABLE };

// A number for each row, which goes on past its top bit with its sign or with zeros.
struct Operand {
  Planes planes;  // For a word, `columns` is its width and `rows` the position of its lowest bit.
  u64 low, high;  // A number from the host.
  Kind kind;
  u32 is_signed;
};

struct Steps {
  u32 width, per_thread, sign_plane, in_place;
};

// Where the blocks of a reduction meet. Between kernels, all but `ones` is zero.
struct Scratch {
  u64 low, high, found, ticket;
  u64 ones[INDEX_WARPS];
};

struct Arguments {
  Operand in[4];
  Planes out[2];
  Steps steps;
  Scratch* scratch;
};

DEVICE u64 thread_index() { return (u64)blockIdx.x * THREADS_IN_BLOCK + threadIdx.x; }
DEVICE u64 thread_count() { return (u64)gridDim.x * THREADS_IN_BLOCK; }
DEVICE u32 lane() { return threadIdx.x % WARP; }

// The bits of a word of T, whose bit 0 stands for `row`, that stand for rows below `end`.
template <class T> DEVICE T rows_below(u64 end, u64 row) {
  if (row >= end) return 0;
  return end - row >= 8 * sizeof(T) ? ~(T)0 : ((T)1 << (end - row)) - 1;
}

// The bits from `start` on in `count` words, with zeros past the end.
template <class T> DEVICE T window(const T* words, u64 count, u64 start) {
  constexpr u32 BITS = 8 * sizeof(T);
  const u64 index = start / BITS;
  const u32 shift = start % BITS;
  const T low = index < count ? words[index] : 0;
  const T high = shift && index + 1 < count ? words[index + 1] : 0;
  return low >> shift | high << (BITS - shift) % BITS;
}

// 32 bits of a number or a word, from bit `start` on.
DEVICE u32 key_bits(const Operand& key, u64 start) {
  if (key.kind == NUMBER) {
    if (start >= 64) return (i64)key.high >> min(start - 64, 63ull);
    return key.low >> start | key.high << 1 << (63 - start);
  }
  const u32* words = key.planes.plane<u32>(0);
  const u64 first = key.planes.rows, width = key.planes.columns, top = first + width - 1;
  const u32 extension = key.is_signed ? -(words[top / 32] >> top % 32 & 1) : 0;
  const u32 stored = rows_below<u32>(width, start);
  return window(words, (first + width + 31) / 32, first + start) & stored | extension & ~stored;
}

// One bit from each of 128 rows: what a thread loads at once.
struct __align__(16) Bits {
  u32 x, y, z, w;
};

DEVICE Bits operator&(Bits a, Bits b) { return {a.x & b.x, a.y & b.y, a.z & b.z, a.w & b.w}; }
DEVICE Bits operator|(Bits a, Bits b) { return {a.x | b.x, a.y | b.y, a.z | b.z, a.w | b.w}; }
DEVICE Bits operator^(Bits a, Bits b) { return {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w}; }
DEVICE Bits operator~(Bits a) { return {~a.x, ~a.y, ~a.z, ~a.w}; }
DEVICE bool any_row(Bits a) { return a.x | a.y | a.z | a.w; }
DEVICE u32 ones(Bits a) { return __popc(a.x) + __popc(a.y) + __popc(a.z) + __popc(a.w); }

// Bit `k` of `word` in every row.
DEVICE Bits splat_bit(u32 word, u32 k) {
  const u32 all = (int)(word << (31 - k)) >> 31;
  return {all, all, all, all};
}

DEVICE Bits splat(bool bit) { return splat_bit(bit, 0); }

// Cache hints on these change nothing that can be measured.
DEVICE Bits load(const Bits* address) {
  const uint4 bits = *(const uint4*)address;
  return {bits.x, bits.y, bits.z, bits.w};
}

DEVICE void store(Bits* address, Bits bits) {
  *(uint4*)address = make_uint4(bits.x, bits.y, bits.z, bits.w);
}

// The rows of vector `i` that are not padding.
DEVICE Bits real_rows(u64 rows, u64 i) {
  const u64 row = i * 128;
  if (row + 128 <= rows) return splat(true);
  return {rows_below<u32>(rows, row), rows_below<u32>(rows, row + 32),
          rows_below<u32>(rows, row + 64), rows_below<u32>(rows, row + 96)};
}

// Vector `i` of a table's plane, extended past the top one.
DEVICE Bits table_bits(const Operand& table, u32 plane, u64 i) {
  const u32 columns = table.planes.columns;
  if (plane >= columns && !table.is_signed) return splat(false);
  return load(table.planes.plane<Bits>(min(plane, columns - 1)) + i);
}

// Vector `i` of a selection, which is a slice or one bit for all rows.
DEVICE Bits selected_rows(const Operand& selection, bool is_slice, u64 i) {
  return is_slice ? table_bits(selection, 0, i) : splat(key_bits(selection, 0) & 1);
}
