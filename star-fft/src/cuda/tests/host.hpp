// Stands in for card.cuh, so that a host runs a kernel: block after block, and in each block thread
// after thread from one barrier to the next. Shared memory starts as NaNs.

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

typedef unsigned int u32;
typedef unsigned long long u64;

#define DEVICE inline
#define UNROLL
#define KERNEL(threads, blocks) extern "C" void

struct Complex {
  Real re, im;
};
struct Vector {
  Real x, y;
};
enum Caching { CACHED, STREAMED, HANDED_OVER };

static struct {
  u32 x;
} threadIdx, blockIdx;
static Complex* shared;
static ucontext_t scheduler, threads[1024];
static u32 running;
static const char* fault;

static void __syncthreads() { swapcontext(&threads[threadIdx.x], &scheduler); }
static void await_turn() {}
static Complex look_up(const Complex* entry) { return *entry; }

// From the lowest to the highest of some addresses.
static struct Span {
  u64 start, end;
  void include(const void* at, u64 bytes) {
    if (u64(at) < start) start = u64(at);
    if (u64(at) + bytes > end) end = u64(at) + bytes;
  }
} reads, prefetches;

static void prefetch(const Real* at, u32 bytes) { prefetches.include(at, bytes); }

template <Caching, class Value> Value read(const Value* at) {
  reads.include(at, sizeof(Value));
  if (u64(at) % sizeof(Value) != 0) fault = "a misaligned access";
  return *at;
}

template <Caching, class Value> void write(Value* at, Value value) {
  if (u64(at) % sizeof(Value) != 0) fault = "a misaligned access";
  *at = value;
}

static void count_block(u32* counter) { *counter += threadIdx.x == 0; }

static void await_blocks(const u32* counter, u32 blocks) {
  if (*counter != blocks) fault = "a wait that would not end";
}

struct Arguments;
static const Arguments* given;
static void run_thread();

// Gives the last fault, or an empty text.
extern "C" const char* emulate(const Arguments* arguments, u32 blocks, u32 count, u32 shared_bytes) {
  constexpr u32 STACK_BYTES = 1 << 16, GUARD_BYTES = 1 << 16;
  char* const stacks = (char*)malloc(count * STACK_BYTES);
  unsigned char* const memory = (unsigned char*)malloc(shared_bytes + GUARD_BYTES);
  given = arguments, shared = (Complex*)memory, fault = "";
  reads = prefetches = {~0ull, 0};
  for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
    memset(memory, 0xff, shared_bytes + GUARD_BYTES);
    for (u32 i = 0; i < count; i++) {
      getcontext(&threads[i]);
      threads[i].uc_stack = {stacks + i * STACK_BYTES, 0, STACK_BYTES};
      threads[i].uc_link = &scheduler;
      makecontext(&threads[i], run_thread, 0);
    }
    for (running = count; running == count;) {
      for (threadIdx.x = 0; threadIdx.x < count; threadIdx.x++) swapcontext(&scheduler, &threads[threadIdx.x]);
    }
    if (running != 0) fault = "a barrier that some threads missed";
    for (u32 i = 0; i < GUARD_BYTES; i++) {
      if (memory[shared_bytes + i] != 0xff) fault = "a write past shared memory";
    }
  }
  if (prefetches.start < reads.start || prefetches.end > reads.end) fault = "a prefetch of what is not read";
  free(stacks), free(memory);
  return fault;
}
