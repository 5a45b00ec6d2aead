// The calls of cuFFT that the benchmark makes, done by direct sums on the host, for one plan at a time.
#include <complex.h>
#include <math.h>

#ifndef _CUFFT_H_
typedef int cufftResult, cufftHandle, cufftType;
typedef void *cudaStream_t, cufftComplex, cufftDoubleComplex, cufftReal, cufftDoubleReal;
enum { CUFFT_R2C = 0x2a, CUFFT_C2C = 0x29, CUFFT_D2Z = 0x6a, CUFFT_Z2Z = 0x69, CUFFT_FORWARD = -1 };
enum { CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_VALUE = 4 };
#endif

enum { HANDLE = 5, STREAM = 77 };
static struct { int is_live, rank; cufftType type; long long n[3], batch; cudaStream_t stream; } plan;

cufftResult cufftGetVersion(int *version) { *version = 11401; return CUFFT_SUCCESS; }
cufftResult cufftDestroy(cufftHandle handle) { plan.is_live = 0; return CUFFT_SUCCESS; }
cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) { plan.stream = stream; return CUFFT_SUCCESS; }

cufftResult cufftCreate(cufftHandle *handle) {
  if (plan.is_live) return CUFFT_INVALID_PLAN;
  plan.is_live = 1, plan.stream = 0, *handle = HANDLE;
  return CUFFT_SUCCESS;
}

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *n, long long *inembed, long long istride,
                                long long idist, long long *onembed, long long ostride, long long odist, cufftType type,
                                long long batch, unsigned long *work) {
  if (handle != HANDLE || inembed || onembed) return CUFFT_INVALID_VALUE;
  if (n[0] > 1000) return CUFFT_ALLOC_FAILED;
  plan.rank = rank, plan.type = type, plan.batch = batch, *work = 1234;
  for (int axis = 0; axis < rank; axis++) plan.n[axis] = n[axis];
  return CUFFT_SUCCESS;
}

static cufftResult run(cufftHandle handle, cufftType type, void *in, void *out, int sign) {
  if (handle != HANDLE || type != plan.type || plan.stream != (cudaStream_t)STREAM) return CUFFT_INVALID_VALUE;
  int is_real = type == CUFFT_R2C || type == CUFFT_D2Z, is_double = type == CUFFT_Z2Z || type == CUFFT_D2Z;
  long long points = 1, row = plan.n[plan.rank - 1], written = 0;
  for (int axis = 0; axis < plan.rank; axis++) points *= plan.n[axis];
  for (long long bin = 0; bin < plan.batch * points; bin++) {
    if (is_real && bin % row > row / 2) continue;
    double complex sum = 0;
    for (long long first = bin - bin % points, i = first; i < first + points; i++) {
      double turns = 0;
      for (long long axis = plan.rank - 1, j = i, k = bin; axis >= 0; j /= plan.n[axis], k /= plan.n[axis--])
        turns += (double)(j * k % plan.n[axis]) / plan.n[axis];
      double complex x = is_real ? (is_double ? ((double *)in)[i] : ((float *)in)[i])
                                 : (is_double ? ((double complex *)in)[i] : ((float complex *)in)[i]);
      sum += x * cexp(sign * 2 * M_PI * I * turns);
    }
    if (is_double) ((double complex *)out)[written++] = sum;
    else ((float complex *)out)[written++] = sum;
  }
  return CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle h, cufftComplex *in, cufftComplex *out, int sign) { return run(h, CUFFT_C2C, in, out, sign); }
cufftResult cufftExecZ2Z(cufftHandle h, cufftDoubleComplex *in, cufftDoubleComplex *out, int sign) { return run(h, CUFFT_Z2Z, in, out, sign); }
cufftResult cufftExecR2C(cufftHandle h, cufftReal *in, cufftComplex *out) { return run(h, CUFFT_R2C, in, out, CUFFT_FORWARD); }
cufftResult cufftExecD2Z(cufftHandle h, cufftDoubleReal *in, cufftDoubleComplex *out) { return run(h, CUFFT_D2Z, in, out, CUFFT_FORWARD); }
