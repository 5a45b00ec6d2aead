// Arithmetic. The compiler fuses nothing by itself, so each fma is written out.

DEVICE Complex conjugate(Complex a) { return {a.re, -a.im}; }

DEVICE Complex operator*(Complex a, Complex b) {
  return {fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re)};
}

// The transform of RADIX points in registers. The host writes one for each radix in use.
template <u32 RADIX> DEVICE void butterfly(Complex* x);

// Roots of unity of a high order: each is one of the coarse table, turned by one of the fine table.
struct Roots {
  u64 coarse, fine;
  u32 fine_bits;
};

DEVICE Complex root(const Complex* tables, Roots roots, Index power) {
  const Complex a = look_up(tables + roots.coarse + (power >> roots.fine_bits));
  if (roots.fine_bits == 0) return a;
  // The fine table holds each root less one, whose small terms round to next to nothing.
  const Complex b = look_up(tables + roots.fine + (power & ((Index(1) << roots.fine_bits) - 1)));
  return {a.re + fma(a.re, b.re, -(a.im * b.im)), a.im + fma(a.re, b.im, a.im * b.re)};
}

// A real signal of even length is transformed as half as many complex points. From their bins k and
// -k, and the root k of the whole length, this gives twice its bins k and half - k. The same step, on
// conjugates, leads back.
struct Untangled {
  Complex bin, mirror;
};

DEVICE Untangled untangle(Complex bin, Complex mirror, Complex root) {
  const Complex even = {bin.re + mirror.re, bin.im - mirror.im};
  const Complex odd = Complex{bin.im + mirror.im, mirror.re - bin.re} * root;
  return {{even.re + odd.re, even.im + odd.im}, {even.re - odd.re, odd.im - even.im}};
}
