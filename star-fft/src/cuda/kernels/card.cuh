// All that the kernels need of a card beyond plain C++. The host defines Real.

typedef unsigned int u32;
typedef unsigned long long u64;

#define DEVICE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define KERNEL(threads, blocks) extern "C" __global__ void __launch_bounds__(threads, blocks)

struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;
};

extern __shared__ Complex shared[];

// Every kernel begins with this, since a new card may start it before the last one's writes have landed.
DEVICE void await_turn() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <class Number> struct Pair;
template <> struct Pair<float> { typedef float2 Type; };
template <> struct Pair<double> { typedef double2 Type; };
typedef Pair<Real>::Type Vector;

// An entry of a table, which no kernel writes.
DEVICE Complex look_up(const Complex* entry) {
  const Vector value = __ldg((const Vector*)entry);
  return {value.x, value.y};
}

// How the caches should treat an access.
enum Caching {
  CACHED,
  // Not needed again: the first to be evicted.
  STREAMED,
  // Written by another block of this kernel, which the first cache would not know.
  HANDED_OVER,
};

template <Caching CACHING, class Value> DEVICE Value read(const Value* at) {
  if constexpr (CACHING == STREAMED) return __ldcs(at);
  else if constexpr (CACHING == HANDED_OVER) return __ldcg(at);
  else return *at;
}

template <Caching CACHING, class Value> DEVICE void write(Value* at, Value value) {
  if constexpr (CACHING == STREAMED) __stcs(at, value);
  else *at = value;
}

// Has the second cache fetch those bytes, but for unaligned ends. It does nothing before sm_90.
DEVICE void prefetch(const Real* at, u32 bytes) {
#if __CUDA_ARCH__ >= 900
  const u64 start = (u64(at) + 15) / 16 * 16, end = (u64(at) + bytes) / 16 * 16;
  if (start < end) asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start), "r"(u32(end - start)));
#endif
}

// Counts this block as done, once all its writes can be seen.
DEVICE void count_block(u32* counter) {
  __syncthreads();
  if (threadIdx.x == 0) asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
}

// Waits until that many blocks are done.
DEVICE void await_blocks(const u32* counter, u32 blocks) {
  if (threadIdx.x == 0) {
    u32 done;
    do asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(done) : "l"(counter) : "memory");
    while (done < blocks);
  }
  __syncthreads();
}
