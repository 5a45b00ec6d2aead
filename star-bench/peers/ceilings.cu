// The most updates a second that a GPU can do: products of small tiles that never leave the registers.
//
// A thread owns three tiles, and updates each in turn with the product of the other two. So every
// operand changes in every step, and the compiler can neither hoist nor share a sum.
#include "paths.h"
#include "runtime.cuh"

namespace {

constexpr int SIDE = 4, BLOCK_THREADS = 128;
constexpr int STEPS = 16;  // for each unit of a job's length

// Results go here under a condition that the compiler cannot decide, so that it must compute them.
__device__ double sink;
// The bits that a first value may have. It is a variable so that the compiler cannot narrow a type.
__device__ uint64_t weight_bits = 0x3FFF3FFF;

// A rule takes two pivots at once: `update(known, a0, b0, a1, b1)` offers a0 + b0 and a1 + b1.
template <class T, int Lanes = 1> struct Rule {
  using Value = T;
  static constexpr int LANES = Lanes;
};

template <class T> struct AddMin : Rule<T> {
  static __device__ T update(T known, T a0, T b0, T a1, T b1) { return min(min(known, a0 + b0), a1 + b1); }
};

struct Dpx : Rule<int> {
  static __device__ int update(int known, int a0, int b0, int a1, int b1) {
    return __viaddmin_s32(a1, b1, __viaddmin_s32(a0, b0, known));
  }
};

struct PackedDpx : Rule<uint32_t, 2> {
  static __device__ uint32_t update(uint32_t known, uint32_t a0, uint32_t b0, uint32_t a1, uint32_t b1) {
    return __viaddmin_u16x2(a1, b1, __viaddmin_u16x2(a0, b0, known));
  }
};

// A product with this keeps a sum on the multiplier, where the compiler would fuse it into an add-min.
__constant__ int one = 1;

struct ThreeWay : Rule<int> {
  static __device__ int update(int known, int a0, int b0, int a1, int b1) { return __vimin3_s32(known, a0 * one + b0, a1 * one + b1); }
};

// No sum carries into the upper half, so one addition serves both.
struct PackedThreeWay : Rule<uint32_t, 2> {
  static __device__ uint32_t update(uint32_t known, uint32_t a0, uint32_t b0, uint32_t a1, uint32_t b1) {
    return __vimin3_u16x2(known, a0 + b0, a1 + b1);
  }
};

// Floats that are not negative have the order of their bits.
struct FloatThreeWay : Rule<float> {
  static __device__ float update(float known, float a0, float b0, float a1, float b1) {
    return __int_as_float(__vimin3_s32(__float_as_int(known), __float_as_int(a0 + b0), __float_as_int(a1 + b1)));
  }
};

// Spares the care that `min` takes of NaN.
struct DoubleSelect : Rule<double> {
  static __device__ double least(double known, double through) { return through < known ? through : known; }
  static __device__ double update(double known, double a0, double b0, double a1, double b1) {
    return least(least(known, a0 + b0), a1 + b1);
  }
};

struct OrAnd : Rule<uint32_t, 32> {
  static __device__ uint32_t update(uint32_t known, uint32_t a0, uint32_t b0, uint32_t a1, uint32_t b1) {
    // As plain logic, terms that the tiles share could be factored out.
    asm("lop3.b32 %0, %1, %2, %0, 0xEA;" : "+r"(known) : "r"(a0), "r"(b0));
    asm("lop3.b32 %0, %1, %2, %0, 0xEA;" : "+r"(known) : "r"(a1), "r"(b1));
    return known;
  }
};

template <class R> struct Tile {
  typename R::Value at[SIDE][SIDE];

  __device__ explicit Tile(uint32_t seed) {
#pragma unroll
    for (int i = 0; i < SIDE * SIDE; i++) at[i / SIDE][i % SIDE] = typename R::Value((seed + i) * 0x9E3779B97F4A7C15u & weight_bits);
  }

  __device__ void update(const Tile &left, const Tile &right) {
#pragma unroll
    for (int k = 0; k < SIDE; k += 2)
#pragma unroll
      for (int i = 0; i < SIDE; i++)
#pragma unroll
        for (int j = 0; j < SIDE; j++)
          at[i][j] = R::update(at[i][j], left.at[i][k], right.at[k][j], left.at[i][k + 1], right.at[k + 1][j]);
  }

  __device__ double total() const {
    double sum = 0;
#pragma unroll
    for (int i = 0; i < SIDE * SIDE; i++) sum += at[i / SIDE][i % SIDE];
    return sum;
  }
};

template <class R> __global__ void __launch_bounds__(BLOCK_THREADS) multiply_tiles(uint32_t steps) {
  Tile<R> x(threadIdx.x), y(threadIdx.x + 1000), z(threadIdx.x + 2000);
#pragma unroll 2
  for (uint32_t step = 0; step < steps; step++) x.update(y, z), y.update(z, x), z.update(x, y);
  const double total = x.total() + y.total() + z.total();
  if (total == steps) sink = total;
}

// Each warp keeps this many products of 16 by 256 and 256 by 8 bits in flight.
constexpr int BIT_PRODUCTS = 8;
constexpr int FIRST_WITH_BIT_MMA = 80;

__global__ void __launch_bounds__(BLOCK_THREADS) multiply_bits(uint32_t steps) {
#if __CUDA_ARCH__ >= 800
  const auto bits = [](uint32_t index) { return (threadIdx.x * 32 + index) * 0x9E3779B9u; };
  int counts[BIT_PRODUCTS][4] = {};
#pragma unroll 4
  for (uint32_t step = 0; step < steps; step++)
#pragma unroll
    for (int p = 0; p < BIT_PRODUCTS; p++)
      asm volatile("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                   : "+r"(counts[p][0]), "+r"(counts[p][1]), "+r"(counts[p][2]), "+r"(counts[p][3])
                   : "r"(bits(0)), "r"(bits(1)), "r"(bits(2)), "r"(bits(3)), "r"(bits(4 + 2 * p)), "r"(bits(5 + 2 * p)));
  uint32_t total = 0;
#pragma unroll
  for (int i = 0; i < 4 * BIT_PRODUCTS; i++) total += counts[i / 4][i % 4];
  if (total == steps) sink = total;
#endif
}

struct Event {
  cudaEvent_t handle;
  Event() { CHECK(cudaEventCreate(&handle)); }
  Event(const Event &) = delete;
  ~Event() { cudaEventDestroy(handle); }
};

// Fills the GPU with whole waves of blocks. `updates` is what one thread does in one step.
Lap time_kernel(void (*kernel)(uint32_t), double updates, const CeilingJob &job) {
  constexpr int WAVES = 4;
  int processors, resident;
  CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, job.ordinal));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, BLOCK_THREADS, 0));
  const uint32_t blocks = WAVES * processors * resident, steps = STEPS * job.length;
  Event start, end;
  CHECK(cudaEventRecord(start.handle));
  kernel<<<blocks, BLOCK_THREADS>>>(steps);
  CHECK(cudaGetLastError());
  CHECK(cudaEventRecord(end.handle));
  CHECK(cudaEventSynchronize(end.handle));
  float milliseconds;
  CHECK(cudaEventElapsedTime(&milliseconds, start.handle, end.handle));
  return {nullptr, updates * steps * blocks * BLOCK_THREADS, milliseconds / 1e3};
}

template <class R> Lap run(const CeilingJob &job) { return time_kernel(multiply_tiles<R>, 3 * SIDE * SIDE * SIDE * R::LANES, job); }

Lap run_bit_mma(const CeilingJob &job) { return time_kernel(multiply_bits, BIT_PRODUCTS * 16 * 8 * 256 / 32, job); }

bool has_bit_mma() {
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, multiply_bits));
  return attributes.ptxVersion >= FIRST_WITH_BIT_MMA;
}

// Before Hopper, the toolkit builds the DPX functions from other instructions.
std::vector<Form> forms_of(Number number) {
  switch (number) {
    case Number::U16: return {{"packed DPX add-min", run<PackedDpx>}, {"packed, two adds, three-way min", run<PackedThreeWay>}};
    case Number::I32: return {{"DPX add-min", run<Dpx>}, {"two adds, three-way min", run<ThreeWay>}};
    case Number::I64: return {{"add, min", run<AddMin<long long>>}};
    case Number::F32: return {{"add, min", run<AddMin<float>>}, {"two adds, three-way integer min", run<FloatThreeWay>}};
    case Number::F64: return {{"add, compare, select", run<DoubleSelect>}};
    case Number::Bit:
      if (has_bit_mma()) return {{"and, or", run<OrAnd>}, {"1-bit mma", run_bit_mma}};
      return {{"and, or", run<OrAnd>}};
  }
  return {};
}

}  // namespace

const char *star_peer_ceiling(const CeilingJob *job) {
  return message_of([&] {
    CHECK(cudaSetDevice(job->ordinal));
    *job->lap = run_form(forms_of(job->number), *job);
  });
}
