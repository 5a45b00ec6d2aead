// Multiplies complex numbers by others, or by their conjugates. The host defines Real.

struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;
};

struct Arguments {
  Complex* values;
  const Complex* factors;
  u64 count, conjugates;
};

extern "C" __global__ void star_fft_product(const Arguments args) {
  await_turn();
  FOR_EACH_ELEMENT(i, args.count) {
    const Complex a = args.values[i], b = args.factors[i];
    const Real im = args.conjugates ? -b.im : b.im;
    args.values[i] = {a.re * b.re - a.im * im, a.re * im + a.im * b.re};
  }
}
