// Four range conditions and a count, fused by hand into one loop without branches, on all threads.
#include "programs.h"

#include <algorithm>
#include <omp.h>

namespace {

constexpr size_t CHUNK_ROWS = 1 << 16;  // repays handing work to a thread

struct Condition {
  const uint32_t *values;
  uint32_t low, span;

  Condition(const RangeJob &job, int i) : values(job.columns[i]), low(job.low[i]), span(job.high[i] - job.low[i]) {}
  uint32_t passes(size_t row) const { return values[row] - low <= span; }
};

// A count of 32 bits is as wide as the values, so the loop needs no widening.
uint32_t count_chunk(const RangeJob &job, size_t begin, size_t end) {
  // Locals, since g++ turns loads through the job's own pointers into gathers.
  const Condition a(job, 0), b(job, 1), c(job, 2), d(job, 3);
  uint32_t count = 0;
  for (size_t row = begin; row < end; row++) count += a.passes(row) & b.passes(row) & c.passes(row) & d.passes(row);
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
