// Four range conditions and a count, fused by hand into one loop without branches, on all threads.
#include "programs.h"

#include <algorithm>
#include <omp.h>

namespace {

constexpr size_t CHUNK_ROWS = 1 << 16;  // repays handing work to a thread

// A count of 32 bits is as wide as the values, so the loop needs no widening.
uint32_t count_chunk(const RangeJob &job, size_t begin, size_t end) {
  uint32_t count = 0;
#pragma omp simd reduction(+ : count)
  for (size_t row = begin; row < end; row++) {
    const auto passes = [&](int i) { return job.columns[i][row] - job.low[i] <= job.high[i] - job.low[i]; };
    count += passes(0) & passes(1) & passes(2) & passes(3);
  }
  return count;
}

}  // namespace

const char *star_peer_ranges(const RangeJob *job) {
  const size_t rows = job->rows, threads = std::min<size_t>(job->threads, (rows + CHUNK_ROWS - 1) / CHUNK_ROWS);
  // A fixed share keeps small data in each core's own cache; on large data, taking turns keeps a
  // slow core from holding up the rest.
  const bool cached = rows * RANGE_COLUMNS * sizeof(uint32_t) <= threads << 21;
  omp_set_schedule(cached ? omp_sched_static : omp_sched_dynamic, cached ? 0 : 4);
  uint64_t count = 0;
#pragma omp parallel for num_threads(threads) if (threads > 1) schedule(runtime) reduction(+ : count)
  for (size_t begin = 0; begin < rows; begin += CHUNK_ROWS) count += count_chunk(*job, begin, std::min(begin + CHUNK_ROWS, rows));
  *job->count = count;
  return nullptr;
}
