// What the threads of a warp, a block and a grid do together.

struct Plus {
  DEVICE u64 operator()(u64 a, u64 b) const { return a + b; }
};
struct Max {
  DEVICE u64 operator()(u64 a, u64 b) const { return max(a, b); }
};
struct Or {
  DEVICE u64 operator()(u64 a, u64 b) const { return a | b; }
};

// Every lane gets the result.
template <class Op> DEVICE u64 warp_reduce(u64 value, Op op) {
#pragma unroll
  for (u32 distance = WARP / 2; distance; distance /= 2)
    value = op(value, __shfl_xor_sync(ALL_LANES, value, distance));
  return value;
}

// Every thread gets the result.
template <class Op> DEVICE u64 block_reduce(u64 value, Op op) {
  __shared__ u64 of_warp[BLOCK_THREADS / WARP];
  value = warp_reduce(value, op);
  __syncthreads();  // An earlier call may still be reading.
  if (lane() == 0) of_warp[threadIdx.x / WARP] = value;
  __syncthreads();
  value = of_warp[0];
#pragma unroll
  for (u32 warp = 1; warp < BLOCK_THREADS / WARP; warp++) value = op(value, of_warp[warp]);
  return value;
}

struct Totals {
  u64 low, high, found;
};

// All threads call this after their atomics on the scratch. It is true for one thread of the last
// block to arrive, which gets the totals and leaves zeros for the next kernel. That spares each
// reduction a launch to start it and another to finish it.
DEVICE bool collect(Scratch* scratch, Totals& totals) {
  __threadfence();
  __syncthreads();
  if (threadIdx.x != 0 || atomicAdd(&scratch->ticket, 1) + 1 < gridDim.x) return false;
  __threadfence();
  totals = {atomicExch(&scratch->low, 0), atomicExch(&scratch->high, 0), atomicExch(&scratch->found, 0)};
  scratch->ticket = 0;
  return true;
}

// Writes a word of at most 128 bits, cut to its length.
DEVICE void write_number(const Planes& word, u64 low, u64 high = 0) {
  u64* line = word.plane<u64>(0);
  line[0] = low & rows_below<u64>(word.rows, 0);
  line[1] = high & rows_below<u64>(word.rows, 64);
#pragma unroll
  for (u32 i = 2; i < 8; i++) line[i] = 0;
}
