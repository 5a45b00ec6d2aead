// What one GPU thread does to a few neighbouring rows of an ordinary array.
//
// A thread that loaded one value would leave the memory bus half idle on narrow types, and could
// not write a packed bit. So it loads 16 bytes at a time, and works on all the lanes of a word at once.
#pragma once
#include "procs.h"

// Comparisons give 1 or 0 in each lane; `gather` packs those, and `spread` turns packed bits into
// lanes of all ones or all zeros.
template <class T> struct Lanes {
  using Word = T;
  static constexpr int count = 1;
  static constexpr Word ones = 1;
  __device__ static Word equal(Word a, Word b) { return a == b; }
  __device__ static Word less(Word a, Word b) { return a < b; }
  __device__ static Word add(Word a, Word b) { return a + b; }
  __device__ static Word min(Word a, Word b) { return b < a ? b : a; }
  __device__ static Word least_lane(Word word) { return word; }
  __device__ static Word sum_lanes(Word word) { return word; }
  __device__ static uint32_t gather(Word flags) { return flags; }
  __device__ static Word spread(uint32_t bits) { return -Word(bits & 1); }
};

template <> struct Lanes<uint16_t> {
  using Word = uint32_t;
  static constexpr int count = 2;
  static constexpr Word ones = 0x00010001;
  __device__ static Word equal(Word a, Word b) { return __vseteq2(a, b); }
  __device__ static Word less(Word a, Word b) { return __vsetltu2(a, b); }
  __device__ static Word add(Word a, Word b) { return __vadd2(a, b); }
  __device__ static Word min(Word a, Word b) { return __vminu2(a, b); }
  __device__ static Word least_lane(Word word) { return min(word, word >> 16) & 0xFFFF; }
  __device__ static Word sum_lanes(Word word) { return (word & 0xFFFF) + (word >> 16); }
  __device__ static uint32_t gather(Word flags) { return flags * 0x40008000 >> 30; }
  __device__ static Word spread(uint32_t bits) { return ((bits & 3) * 0x8001 & ones) * 0xFFFF; }
};

template <> struct Lanes<uint8_t> {
  using Word = uint32_t;
  static constexpr int count = 4;
  static constexpr Word ones = 0x01010101;
  __device__ static Word equal(Word a, Word b) { return __vseteq4(a, b); }
  __device__ static Word less(Word a, Word b) { return __vsetltu4(a, b); }
  __device__ static Word add(Word a, Word b) { return __vadd4(a, b); }
  // The hardware has no minimum of bytes, so the least ones gather in the top of each half.
  __device__ static Word min(Word least, Word word) { return __vminu2(least, __vminu2(word, word << 8)); }
  __device__ static Word least_lane(Word least) { return Lanes<uint16_t>::least_lane(least) >> 8; }
  __device__ static Word sum_lanes(Word word) { return __vsadu4(word, 0); }
  __device__ static uint32_t gather(Word flags) { return flags * 0x10204080 >> 28; }
  __device__ static Word spread(uint32_t bits) { return ((bits & 15) * 0x00204081 & ones) * 0xFF; }
};

template <class T> using Word = typename Lanes<T>::Word;

template <class T> Word<T> in_every_lane(uint64_t value) { return Word<T>(value) * Lanes<T>::ones; }

template <class T, int Bytes> struct alignas(16) Rows {
  static constexpr int count = Bytes / sizeof(T), words = Bytes / sizeof(Word<T>);
  Word<T> word[words];
};

// One load: a warp reads and writes these without gaps.
template <class T> using Vector = Rows<T, 16>;
// At least two loads, and enough rows to own whole bytes of a mask.
template <class T> using Group = Rows<T, sizeof(T) == 8 ? 64 : 32>;
template <class T>
using GroupBits = std::conditional_t<sizeof(T) == 1, uint32_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>;

template <class T> struct Equal {
  Word<T> key;
  __device__ Word<T> operator()(Word<T> value) const { return Lanes<T>::equal(value, key); }
};

template <class T> struct Below {
  Word<T> key;
  __device__ Word<T> operator()(Word<T> value) const { return Lanes<T>::less(value, key); }
};

template <class T> struct Within {
  Word<T> low, high;
  __device__ Word<T> operator()(Word<T> value) const {
    return (Lanes<T>::less(value, low) | Lanes<T>::less(high, value)) ^ Lanes<T>::ones;
  }
};

template <class T> struct Ordered {
  __device__ Word<T> operator()(Word<T> left, Word<T> right) const { return Lanes<T>::less(left, right); }
};

// The operations below take the mask's bits for their rows, and then the rows of each column.

template <class T, class Test> struct Search {
  Test test;
  template <class... Columns> __device__ GroupBits<T> operator()(uint32_t selected, Columns... columns) const {
    uint32_t found = 0;
#pragma unroll
    for (int i = 0; i < Group<T>::words; i++) found |= Lanes<T>::gather(test(columns.word[i]...)) << i * Lanes<T>::count;
    return found & selected;
  }
};

template <class T> __device__ Word<T> selected_lanes(uint32_t selected, int word) {
  return Lanes<T>::spread(selected >> word * Lanes<T>::count);
}

template <class T> struct Add {
  Word<T> largest;
  template <class R> __device__ R operator()(uint32_t selected, R left, R right) const {
#pragma unroll
    for (int i = 0; i < R::words; i++)
      left.word[i] = Lanes<T>::add(left.word[i], right.word[i]) & largest & selected_lanes<T>(selected, i);
    return left;
  }
};

template <class T> struct Merge {
  template <class R> __device__ R operator()(uint32_t selected, R target, R source) const {
#pragma unroll
    for (int i = 0; i < R::words; i++) target.word[i] ^= (target.word[i] ^ source.word[i]) & selected_lanes<T>(selected, i);
    return target;
  }
};

template <class T> struct Least {
  __device__ Word<T> operator()(uint32_t selected, Vector<T> rows) const {
    Word<T> least = ~Word<T>(0);
#pragma unroll
    for (int i = 0; i < Vector<T>::words; i++) least = Lanes<T>::min(least, rows.word[i] | ~selected_lanes<T>(selected, i));
    return Lanes<T>::least_lane(least);
  }
};

template <class T> struct Sum {
  __device__ Total<T> operator()(uint32_t selected, Vector<T> rows) const {
    std::conditional_t<sizeof(T) <= 2, uint32_t, Total<T>> sum = 0;
#pragma unroll
    for (int i = 0; i < Vector<T>::words; i++) sum += Lanes<T>::sum_lanes(rows.word[i] & selected_lanes<T>(selected, i));
    return sum;
  }
};

// Copies by `uint4`, or the compiler may split the load into words.
template <class R> __device__ R load(const R *address) {
  uint4 parts[sizeof(R) / 16];
#pragma unroll
  for (int i = 0; i < int(sizeof(R) / 16); i++) parts[i] = reinterpret_cast<const uint4 *>(address)[i];
  R rows;
  memcpy(&rows, parts, sizeof rows);
  return rows;
}

// Turns an operation on one or two columns into a function of the index of their `R`.
template <class Result, class R, int Columns, class Operation> struct AtIndex {
  Operation operation;
  const uint32_t *mask;
  const R *left, *right;
  __device__ Result operator()(uint64_t index) const {
    constexpr int per_word = 32 / R::count;
    const uint32_t selected = mask[index / per_word] >> uint32_t(index) % per_word * R::count;
    if constexpr (Columns == 1) return operation(selected, load(left + index));
    else return operation(selected, load(left + index), load(right + index));
  }
};
