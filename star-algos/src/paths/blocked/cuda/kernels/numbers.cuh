// The numbers of a path problem, and the operations of Lanes on them. The host defines the VALUE macros.

typedef VALUE T;

// So many of E that one instruction moves them, if they are at most 16 bytes.
template <class E, int N> struct alignas(sizeof(E) * N < 16 ? sizeof(E) * N : 16) Run {
  E at[N];
};

template <class To, class From> DEVICE To as(From from) {
  union { From from; To to; } both = {from};
  return both.to;
}

// A store to global memory. Left to itself the compiler often makes four of one.
template <class R> DEVICE void write(R *place, R run) {
  if constexpr (sizeof(R) == 16) __stwb((uint4 *)place, as<uint4>(run));
  else *place = run;
}

template <class A> DEVICE A op_min(A a, A b) { return min(a, b); }
template <class A> DEVICE A op_max(A a, A b) { return max(a, b); }
template <class A> DEVICE A op_div(A a, A b) { return a / b; }
template <class A> DEVICE A op_and(A a, A b) { return a & b; }
template <class A> DEVICE A op_or(A a, A b) { return a | b; }
template <class A> DEVICE A if_less(A a, A b, A then, A otherwise) { return a < b ? then : otherwise; }
template <class A> DEVICE A if_equal(A a, A b, A then, A otherwise) { return a == b ? then : otherwise; }

#if VALUE_IS_FLOAT
typedef f64 Wide;
// `min` and `max` of these are routines that look for NaN.
DEVICE f64 op_min(f64 a, f64 b) { return a < b ? a : b; }
DEVICE f64 op_max(f64 a, f64 b) { return a > b ? a : b; }
DEVICE T op_add(T a, T b) { return a + b; }
DEVICE T op_sub(T a, T b) { return a - b; }
DEVICE T op_mul(T a, T b) { return a * b; }
DEVICE T op_wrappingadd(T a, T b) { return a + b; }
DEVICE T op_wrappingsub(T a, T b) { return a - b; }
#else
typedef __int128 Wide;
template <int BYTES> struct Roomy { typedef i64 Type; };
template <> struct Roomy<8> { typedef __int128 Type; };
typedef Roomy<sizeof(T)>::Type Exact;

DEVICE T saturate(Exact x) {
  constexpr Exact GREATEST = sizeof(T) == 2 ? 0xffff : (Exact(1) << (8 * sizeof(T) - 1)) - 1;
  constexpr Exact LEAST = sizeof(T) == 2 ? 0 : -GREATEST - 1;
  return T(x < LEAST ? LEAST : x > GREATEST ? GREATEST : x);
}
DEVICE T op_add(T a, T b) { return saturate(Exact(a) + b); }
DEVICE T op_sub(T a, T b) { return saturate(Exact(a) - b); }
DEVICE T op_mul(T a, T b) { return saturate(Exact(a) * b); }
DEVICE T op_wrappingadd(T a, T b) { return T(u64(a) + u64(b)); }
DEVICE T op_wrappingsub(T a, T b) { return T(u64(a) - u64(b)); }
#endif

template <class L> DEVICE L constant(u64 bits) { return as<T>(bits); }

// A Word is what a register holds while a tile is multiplied: one number, or two of 16 bits.
#if VALUE_BYTES == 2
struct Word {
  u32 bits;
  DEVICE T low() const { return bits; }
  DEVICE T high() const { return bits >> 16; }
};
DEVICE Word pair(T low, T high) { return {low | u32(high) << 16}; }

template <> DEVICE Word constant<Word>(u64 bits) { return pair(bits, bits); }
DEVICE Word op_min(Word a, Word b) { return {__vminu2(a.bits, b.bits)}; }
DEVICE Word op_max(Word a, Word b) { return {__vmaxu2(a.bits, b.bits)}; }
DEVICE Word op_add(Word a, Word b) { return {__vaddus2(a.bits, b.bits)}; }
DEVICE Word op_sub(Word a, Word b) { return {__vsubus2(a.bits, b.bits)}; }
DEVICE Word op_and(Word a, Word b) { return {a.bits & b.bits}; }
DEVICE Word op_or(Word a, Word b) { return {a.bits | b.bits}; }
DEVICE Word op_mul(Word a, Word b) { return pair(op_mul(a.low(), b.low()), op_mul(a.high(), b.high())); }
// Only min-plus uses this, whose sums do not carry.
DEVICE Word op_wrappingadd(Word a, Word b) { return {a.bits + b.bits}; }
DEVICE Word spread(T value) { return pair(value, value); }
DEVICE T lane_of(Word word, int i) { return i ? word.high() : word.low(); }
DEVICE Word with_lane(Word word, int i, T value) { return i ? pair(word.low(), value) : pair(value, word.high()); }
DEVICE Word blend(u32 mask, Word then, Word otherwise) { return {then.bits & mask | otherwise.bits & ~mask}; }
DEVICE Word if_less(Word a, Word b, Word then, Word otherwise) {
  return blend(__vcmpltu2(a.bits, b.bits), then, otherwise);
}
DEVICE Word if_equal(Word a, Word b, Word then, Word otherwise) {
  return blend(__vcmpeq2(a.bits, b.bits), then, otherwise);
}
#else
typedef T Word;
DEVICE Word spread(T value) { return value; }
DEVICE T lane_of(Word word, int) { return word; }
DEVICE Word with_lane(Word, int, T value) { return value; }
#endif

template <class A> DEVICE A op_minofmagnitudes(A a, A b) { return op_min(a, b); }

constexpr int PER_WORD = sizeof(Word) / sizeof(T);

template <class E> DEVICE E from_lane(E value, int lane) { return __shfl_sync(ALL_LANES, value, lane); }
#if VALUE_BYTES == 2
DEVICE Word from_lane(Word word, int lane) { return {from_lane(word.bits, lane)}; }
#endif
