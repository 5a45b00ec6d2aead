// The textbook blocked Warshall-Floyd: three kernels for each 32 pivots.
//
// A block owns a tile of 32 by 32 entries, and a thread one entry. The tiles that it reads lie in
// shared memory.
#include "paths.h"
#include "runtime.cuh"

namespace {

constexpr int SIDE = 32, THREADS = SIDE * SIDE;
// Stands beyond the matrix's edge. It exceeds every weight, and twice it fits every type.
constexpr int FAR = 1 << 14;

template <class T> using Tile = T[SIDE][SIDE];

template <class T> __device__ T least(T a, T b) { return min(a, b); }
// For doubles, the care that `min` takes of NaN costs several instructions.
__device__ double least(double a, double b) { return b < a ? b : a; }

// This thread's entry of one tile.
template <class T> struct Entry {
  T *address;
  bool exists;

  __device__ Entry(T *matrix, uint32_t n, uint32_t tile_row, uint32_t tile_column) {
    const uint32_t row = tile_row * SIDE + threadIdx.y, column = tile_column * SIDE + threadIdx.x;
    address = matrix + size_t(row) * n + column;
    exists = row < n && column < n;
  }
  __device__ T load() const { return exists ? *address : T(FAR); }
  __device__ void store(T value) const {
    if (exists) *address = value;
  }
};

// `own` is `left`, `right` or both, so each pivot waits for the last. A pivot improves nothing in its
// own row and column, which are all that other threads read.
template <class T> __device__ void relax_in_turn(Tile<T> &own, const Tile<T> &left, const Tile<T> &right) {
  const int i = threadIdx.y, j = threadIdx.x;
#pragma unroll
  for (int k = 0; k < SIDE; k++) {
    __syncthreads();
    const T through = left[i][k] + right[k][j];
    if (through < own[i][j]) own[i][j] = through;
  }
}

template <class T> __global__ void __launch_bounds__(THREADS) close_diagonal(T *matrix, uint32_t n, uint32_t round) {
  __shared__ Tile<T> own;
  const Entry<T> entry(matrix, n, round, round);
  own[threadIdx.y][threadIdx.x] = entry.load();
  relax_in_turn(own, own, own);
  entry.store(own[threadIdx.y][threadIdx.x]);
}

// The grid's first row takes the pivots' row of tiles, and its second their column.
template <class T> __global__ void __launch_bounds__(THREADS) update_cross(T *matrix, uint32_t n, uint32_t round) {
  if (blockIdx.x == round) return;
  __shared__ Tile<T> own, diagonal;
  const bool in_row = blockIdx.y == 0;
  const Entry<T> entry(matrix, n, in_row ? round : blockIdx.x, in_row ? blockIdx.x : round);
  own[threadIdx.y][threadIdx.x] = entry.load();
  diagonal[threadIdx.y][threadIdx.x] = Entry<T>(matrix, n, round, round).load();
  if (in_row) relax_in_turn(own, diagonal, own);
  else relax_in_turn(own, own, diagonal);
  entry.store(own[threadIdx.y][threadIdx.x]);
}

template <class T> __global__ void __launch_bounds__(THREADS) update_rest(T *matrix, uint32_t n, uint32_t round) {
  if (blockIdx.x == round || blockIdx.y == round) return;
  // Aligned, so that a thread reads its row of `left` 16 bytes at a time.
  __shared__ __align__(16) Tile<T> left, right;
  const int i = threadIdx.y, j = threadIdx.x;
  const Entry<T> entry(matrix, n, blockIdx.y, blockIdx.x);
  left[i][j] = Entry<T>(matrix, n, blockIdx.y, round).load();
  right[i][j] = Entry<T>(matrix, n, round, blockIdx.x).load();
  auto best = +entry.load();  // 16 bits widen to a register
  __syncthreads();
#pragma unroll
  for (int k = 0; k < SIDE; k++) best = least(best, left[i][k] + right[k][j]);
  entry.store(best);
}

template <class T> void solve(T *matrix, uint32_t n, cudaStream_t stream) {
  const uint32_t tiles = (n + SIDE - 1) / SIDE;
  const dim3 block(SIDE, SIDE);
  for (uint32_t round = 0; round < tiles; round++) {
    close_diagonal<<<1, block, 0, stream>>>(matrix, n, round);
    update_cross<<<dim3(tiles, 2), block, 0, stream>>>(matrix, n, round);
    update_rest<<<dim3(tiles, tiles), block, 0, stream>>>(matrix, n, round);
  }
}

}  // namespace

const char *star_peer_floyd(const FloydJob *job) {
  return message_of([&] {
    CHECK(cudaSetDevice(job->ordinal));
    with_number(job->number, [&](auto zero) {
      solve(static_cast<decltype(zero) *>(job->matrix), job->vertices, static_cast<cudaStream_t>(job->stream));
    });
    CHECK(cudaGetLastError());
  });
}
