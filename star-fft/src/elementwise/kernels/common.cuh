// What the element-wise kernels share. A thread owns every element whose number is its own, modulo
// the threads of the grid.

typedef unsigned int u32;
typedef unsigned long long u64;

#define FOR_EACH_ELEMENT(i, count) \
  for (u64 i = u64(blockIdx.x) * blockDim.x + threadIdx.x; i < (count); i += u64(gridDim.x) * blockDim.x)

// A new card may start a kernel before the writes of the one ahead of it have landed.
__device__ __forceinline__ void await_turn() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
