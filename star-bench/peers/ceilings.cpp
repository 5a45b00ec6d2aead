// The most updates a second that the cores can do: a tile of vectors that never leaves the registers.
#include "paths.h"

#include <omp.h>

namespace {

#if defined(__AVX512BW__)
constexpr int VECTOR_BYTES = 64;
#elif defined(__AVX2__)
constexpr int VECTOR_BYTES = 32;
#else
constexpr int VECTOR_BYTES = 16;
#endif

constexpr int STEPS = 1 << 13;  // of one task; threads take tasks in turn, so none waits for a slow one

template <class T> struct Lanes {
  typedef T Vector __attribute__((vector_size(VECTOR_BYTES)));
};
template <class T> using Vector = typename Lanes<T>::Vector;

// Costs nothing, but makes the compiler believe that the register is read and changed.
template <class V> [[gnu::always_inline]] inline void disguise(V &vector) {
#if defined(__x86_64__)
  asm volatile("" : "+v"(vector));
#elif defined(__aarch64__)
  asm volatile("" : "+w"(vector));
#else
  asm volatile("" : "+m"(vector));
#endif
}

// Adds as `T` and compares as `Order`. Numbers that are not negative have the same order as integers
// and as floats, and the other kind of minimum may run on a unit that is idle.
template <class T, class Order = T> struct MinPlus {
  using V = Vector<Order>;
  static constexpr int UPDATES = VECTOR_BYTES / sizeof(T);
  // It and its double have the bits of normal floats, since others may be slow.
  static V seed() { return V(Vector<T>{} + T(uint64_t{1} << (8 * sizeof(T) - 4))); }
  static V update(V known, V left, V right) {
    V through = V(Vector<T>(left) + Vector<T>(right));
    disguise(through);  // or g++ may compare, and add again under a mask
    return through < known ? through : known;
  }
};

struct OrAnd {
  using V = Vector<uint64_t>;
  static constexpr int UPDATES = 8 * VECTOR_BYTES;
  static V seed() { return V{} + 1000; }
  static V update(V known, V left, V right) { return known | (left & right); }
};

#define UNROLLED _Pragma("GCC unroll 32")

template <class Rule, int Rows, int Columns> [[gnu::noinline]] void task() {
  typename Rule::V tile[Rows * Columns], left[Rows], right[Columns];
  UNROLLED for (auto &vector : tile) vector = Rule::seed(), disguise(vector);
  UNROLLED for (auto &vector : left) vector = Rule::seed(), disguise(vector);
  UNROLLED for (auto &vector : right) vector = Rule::seed(), disguise(vector);
  for (int step = 0; step < STEPS; step++) {
    UNROLLED for (int i = 0; i < Rows; i++) {
      disguise(left[i]);
      UNROLLED for (int j = 0; j < Columns; j++) {
        auto &known = tile[i * Columns + j];
        known = Rule::update(known, left[i], right[j]);
        disguise(known);
      }
    }
  }
}

template <class Rule, int Rows, int Columns> Lap run(const CeilingJob &job) {
  const uint64_t tasks = uint64_t(job.length) * job.threads;
  const double start = omp_get_wtime();
#pragma omp parallel for num_threads(job.threads) schedule(dynamic)
  for (uint64_t i = 0; i < tasks; i++) task<Rule, Rows, Columns>();
  return {nullptr, double(tasks) * STEPS * Rows * Columns * Rule::UPDATES, omp_get_wtime() - start};
}

// The first two shapes fit in 16 registers, and the last in 32.
#define SHAPES(name, ...) \
  {name ", 4 by 2", run<__VA_ARGS__, 4, 2>}, {name ", 3 by 3", run<__VA_ARGS__, 3, 3>}, {name ", 4 by 4", run<__VA_ARGS__, 4, 4>}

std::vector<Form> forms_of(Number number) {
  switch (number) {
    case Number::U16: return {SHAPES("add, min", MinPlus<uint16_t>)};
    case Number::I32: return {SHAPES("add, min", MinPlus<int32_t>), SHAPES("add, float min", MinPlus<uint32_t, float>)};
    case Number::I64: return {SHAPES("add, min", MinPlus<int64_t>), SHAPES("add, float min", MinPlus<uint64_t, double>)};
    case Number::F32: return {SHAPES("add, min", MinPlus<float>), SHAPES("add, integer min", MinPlus<float, int32_t>)};
    case Number::F64: return {SHAPES("add, min", MinPlus<double>)};
    case Number::Bit: return {SHAPES("and, or", OrAnd)};
  }
  return {};
}

}  // namespace

const char *star_peer_ceiling(const CeilingJob *job) {
  return message_of([&] { *job->lap = run_form(forms_of(job->number), *job); });
}
