// What all kernels of the engine share. The host defines ARCHITECTURE.

typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef int i32;
typedef long long i64;
typedef float f32;
typedef double f64;

#define DEVICE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define KERNEL extern "C" __global__

constexpr int WARP = 32;
constexpr u32 ALL_LANES = ~0u;

// Every kernel begins with this, since a new card may start it before the last one's writes have landed.
DEVICE void await_turn() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
