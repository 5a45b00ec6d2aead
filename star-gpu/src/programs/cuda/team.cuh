// All threads of a program's kernel: one block, or a cooperative grid.

// Where the blocks meet. Reductions use the two halves by turns, so that one barrier serves each.
struct Meeting {
  u32 arrived;
  u128 of_block[2][MOST_REDUCTIONS][MOST_BLOCKS];
};

template <class T> DEVICE T exchanged(T value, u32 distance) {
  if constexpr (sizeof(T) < 16) return __shfl_xor_sync(ALL_LANES, value, distance);
  else return joined(exchanged((u64)value, distance), exchanged((u64)(value >> 64), distance));
}

// A reduction R has a `value`, which starts at zero, and either ADDS values or keeps the greatest.
template <class R, class T> DEVICE T both(T a, T b) { return R::ADDS ? a + b : a > b ? a : b; }

template <class R, class T> DEVICE T over_warp(T value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (sizeof(T) == 4)
    return R::ADDS ? __reduce_add_sync(ALL_LANES, value) : __reduce_max_sync(ALL_LANES, value);
#endif
#pragma unroll
  for (u32 distance = WARP / 2; distance; distance /= 2) value = both<R>(value, exchanged(value, distance));
  return value;
}

// Each warp reduces the `count` values that were left in `slots`.
template <class R> DEVICE void collect(R& reduction, const u128* slots, u32 count) {
  using T = decltype(reduction.value);
  T value = 0;
#pragma unroll 1
  for (u32 i = lane(); i < count; i += WARP) value = both<R>(value, ((const T*)slots)[i]);
  reduction.value = over_warp<R>(value);
}

template <class T> DEVICE void leave(T value, u128* slots, u32 i, bool is_leader) {
  if (is_leader) ((T*)slots)[i] = value;
}

struct Team {
  Meeting* meeting;
  u32 half = 0;

  // Each thread then sees what all wrote before.
  DEVICE void barrier() const {
    __syncthreads();
    if (gridDim.x == 1) return;
    if (threadIdx.x == 0) {
      // The blocks add 2^31 in all, so the last to arrive flips the top bit and restores the rest.
      const u32 share = blockIdx.x == 0 ? (1u << 31) - (gridDim.x - 1) : 1;
      u32 before, now;
      asm volatile("atom.add.release.gpu.u32 %0, [%1], %2;" : "=r"(before) : "l"(&meeting->arrived), "r"(share) : "memory");
      do asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(now) : "l"(&meeting->arrived) : "memory");
      while ((int)(before ^ now) >= 0);
    }
    __syncthreads();
  }

  // A barrier, after which each thread has the result of every reduction.
  template <class... R> DEVICE void combine(R&... reductions) {
    __shared__ u128 of_warp[2][sizeof...(R)][MOST_THREADS / WARP];
    half ^= 1;
    u32 k = 0;
    (leave(over_warp<R>(reductions.value), of_warp[half][k++], threadIdx.x / WARP, lane() == 0), ...);
    __syncthreads();
    k = 0;
    (collect(reductions, of_warp[half][k++], blockDim.x / WARP), ...);
    if (gridDim.x == 1) return;
    k = 0;
    (leave(reductions.value, meeting->of_block[half][k++], blockIdx.x, threadIdx.x == 0), ...);
    barrier();
    k = 0;
    (collect(reductions, meeting->of_block[half][k++], gridDim.x), ...);
  }
};
