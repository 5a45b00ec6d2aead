// Passes over the entries of a matrix, before and after a solve. But for `copy`, a block takes a row.

constexpr int THREADS = 256;
constexpr int RUN = 16 / sizeof(T);

struct Grid {
  T *entries;
  u64 stride, rows, columns;

  DEVICE T *row(u64 index) const { return entries + index * stride; }
};

// What a row holds off the diagonal, but for `absent`. The least is NaN if any is.
struct Tally {
  Wide sum;
  u64 count;
  T least, greatest;

  DEVICE void include(T low, T high) {
    least = low < least || low != low ? low : least;
    greatest = high > greatest ? high : greatest;
  }
};

struct RowSurvey {
  u64 sum[2], count, least, greatest, diagonal;
};

struct Survey {
  Grid grid;
  u64 absent, least, greatest;
  RowSurvey *rows;
};

template <class E> DEVICE u64 bits_of(E value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof(E));
  return bits;
}

KERNEL void __launch_bounds__(THREADS) survey(Survey job) {
  await_turn();
  const u64 index = blockIdx.x;
  const T *row = job.grid.row(index), absent = as<T>(job.absent);
  Tally tally = {0, 0, as<T>(job.greatest), as<T>(job.least)};
  for (u64 first = threadIdx.x * RUN; first < job.grid.columns; first += THREADS * RUN) {
    const Run<T, RUN> run = *(const Run<T, RUN> *)&row[first];
    UNROLL for (int i = 0; i < RUN; i++) {
      if (first + i == index || first + i >= job.grid.columns || run.at[i] == absent) continue;
      tally.sum += run.at[i];
      tally.count++;
      tally.include(run.at[i], run.at[i]);
    }
  }
  __shared__ Tally tallies[THREADS];
  tallies[threadIdx.x] = tally;
  for (int half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x >= half) continue;
    const Tally other = tallies[threadIdx.x + half];
    tally.sum += other.sum;
    tally.count += other.count;
    tally.include(other.least, other.greatest);
    tallies[threadIdx.x] = tally;
  }
  if (threadIdx.x != 0) return;
  const T diagonal = index < job.grid.columns ? row[index] : absent;
  RowSurvey result = {{}, tally.count, bits_of(tally.least), bits_of(tally.greatest), bits_of(diagonal)};
  memcpy(result.sum, &tally.sum, sizeof(Wide));
  job.rows[index] = result;
}

struct Rewrite {
  Grid grid;
  u64 absent, new_absent, negates, offset, least, greatest;
  const T *potentials;
};

KERNEL void __launch_bounds__(THREADS) rewrite(Rewrite job) {
  await_turn();
  const u64 index = blockIdx.x;
  for (u64 first = threadIdx.x * RUN; first < job.grid.columns; first += THREADS * RUN) {
    auto *place = (Run<T, RUN> *)&job.grid.row(index)[first];
    Run<T, RUN> run = *place;
    UNROLL for (int i = 0; i < RUN; i++) {
      T shift = as<T>(job.offset);
      if (job.potentials && first + i < job.grid.columns) {
        shift = op_wrappingsub(job.potentials[index], job.potentials[first + i]);
      }
      const T moved = job.negates ? op_wrappingsub(shift, run.at[i]) : op_wrappingadd(shift, run.at[i]);
      const T bounded = op_min(op_max(moved, as<T>(job.least)), as<T>(job.greatest));
      run.at[i] = run.at[i] == as<T>(job.absent) ? as<T>(job.new_absent) : bounded;
    }
    *place = run;
  }
}

// Fills the target from the source, which is read with steps of its own, and with `fill` from column
// `filled` on.
struct Copy {
  Grid target;
  const T *source;
  u64 row_step, column_step, filled, fill;
};

KERNEL void __launch_bounds__(THREADS) copy(Copy job) {
  await_turn();
  const u64 place = u64(blockIdx.x) * THREADS + threadIdx.x;
  const u64 row = place / job.target.columns, column = place % job.target.columns;
  if (row >= job.target.rows) return;
  job.target.row(row)[column] =
      column < job.filled ? job.source[row * job.row_step + column * job.column_step] : as<T>(job.fill);
}

// Exchanges pairs of rows or of columns, in order. A thread takes one place in each of them.
struct Exchange {
  T *entries;
  u64 line_step, place_step, places, count;
  const u32 *pairs;
};

KERNEL void __launch_bounds__(THREADS) exchange(Exchange job) {
  await_turn();
  const u64 place = u64(blockIdx.x) * THREADS + threadIdx.x;
  if (place >= job.places) return;
  T *entries = job.entries + place * job.place_step;
  for (u64 pair = 0; pair < job.count; pair++) {
    T &first = entries[job.pairs[2 * pair] * job.line_step], &second = entries[job.pairs[2 * pair + 1] * job.line_step];
    const T kept = first;
    first = second;
    second = kept;
  }
}

KERNEL void __launch_bounds__(THREADS) add_identity(Grid grid) {
  await_turn();
  const u64 index = u64(blockIdx.x) * THREADS + threadIdx.x;
  if (index < grid.rows) grid.row(index)[index] += 1;
}
