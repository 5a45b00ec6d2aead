// Warshall-Floyd as three plain loops: the middle one on all threads, the inner one vectorised.
#include "paths.h"

#include <algorithm>

namespace {

// Waking a thread for fewer rows costs more than they do.
constexpr size_t FEWEST_ROWS = 16;

// Each thread keeps its own rows, which then stay in its cache. A pivot leaves its own row as it
// is, so all may read that.
template <class T> void solve(T *matrix, size_t n, size_t threads) {
#pragma omp parallel num_threads(std::clamp<size_t>(n / FEWEST_ROWS, 1, threads))
  for (size_t k = 0; k < n; k++) {
    const T *from_k = matrix + k * n;
#pragma omp for schedule(static)
    for (size_t i = 0; i < n; i++) {
      if (i == k) continue;
      T *row = matrix + i * n;
      const T to_k = row[k];
#pragma omp simd
      for (size_t j = 0; j < n; j++) {
        const T through = to_k + from_k[j], known = row[j];
        row[j] = through < known ? through : known;
      }
    }
  }
}

}  // namespace

const char *star_peer_floyd(const FloydJob *job) {
  return message_of([&] {
    with_number(job->number, [&](auto zero) { solve(static_cast<decltype(zero) *>(job->matrix), job->vertices, job->threads); });
  });
}
