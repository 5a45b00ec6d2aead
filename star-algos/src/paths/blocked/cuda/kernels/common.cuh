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

// Every kernel begins with this. It lets the next be launched, and waits for the last to end.
DEVICE void await_turn() {
#if __CUDA_ARCH__ >= 900
#ifndef LATE
  asm volatile("griddepcontrol.wait;" ::: "memory");
#ifndef NOTRIG
  asm volatile("griddepcontrol.launch_dependents;");
#endif
#else
  asm volatile("griddepcontrol.launch_dependents;");
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
#endif
}
