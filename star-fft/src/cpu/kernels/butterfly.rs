//! Transforms of 1 to 16 vectors, lane by lane, in registers.

use super::vector::{Vector, unroll};

/// Multiplication by `-i` for a forward transform and by `i` for an inverse one. It is all that
/// tells the two apart, so one butterfly serves both.
#[derive(Clone, Copy)]
pub struct Turn<V> {
    /// The signs of the swapped parts.
    signs: V,
}

impl<V: Vector> Turn<V> {
    #[inline(always)]
    pub fn new(is_inverse: bool) -> Self {
        let signs = V::constant(1.0).conjugate();
        Self { signs: if is_inverse { signs.swap_parts() } else { signs } }
    }

    /// `a` plus and minus the turned `b`.
    #[inline(always)]
    pub fn spread(self, a: V, b: V) -> [V; 2] {
        let swapped = b.swap_parts();
        [swapped.mul_add(self.signs, a), swapped.neg_mul_add(self.signs, a)]
    }
}

/// The transform of `R` points.
pub struct Butterfly<V, const R: usize> {
    turn: Turn<V>,
    /// The cosine and sine of each `R`th of the circle.
    circle: [[V; 2]; R],
}

impl<V: Vector, const R: usize> Butterfly<V, R> {
    /// # Safety
    /// `table` must have the `circle`.
    #[inline(always)]
    pub unsafe fn new(table: usize, is_inverse: bool) -> Self {
        let mut circle = [[V::constant(0.0); 2]; R];
        // SAFETY: passed on from the caller.
        unroll!(k in R => { circle[k] = unsafe { V::load_factor(table + k * V::ELEMENT) } });
        Self { turn: Turn::new(is_inverse), circle }
    }

    #[inline(always)]
    pub fn apply(&self, x: [V; R]) -> [V; R] {
        macro_rules! by_radix {
            ($($radix:literal => $method:expr,)*) => {
                $(if const { R == $radix } { $method } else)* { self.basic(x) }
            };
        }
        by_radix! {
            6 => self.composite::<2, 3>(x),
            8 => self.eight(x),
            9 => self.composite::<3, 3>(x),
            10 => self.composite::<2, 5>(x),
            12 => self.composite::<4, 3>(x),
            14 => self.composite::<2, 7>(x),
            15 => self.composite::<3, 5>(x),
            16 => self.composite::<4, 4>(x),
        }
    }

    /// The transform of 2, 4 or an odd number of points, which divides `R`.
    #[inline(always)]
    fn basic<const N: usize>(&self, x: [V; N]) -> [V; N] {
        let mut y = x;
        if const { N == 2 } {
            [y[0], y[1]] = [x[0].add(x[1]), x[0].sub(x[1])];
        } else if const { N == 4 } {
            let (even, odd) = (x[0].add(x[2]), x[1].add(x[3]));
            [y[0], y[2]] = [even.add(odd), even.sub(odd)];
            [y[1], y[3]] = self.turn.spread(x[0].sub(x[2]), x[1].sub(x[3]));
        } else {
            y = self.odd(x);
        }
        y
    }

    /// Points `j` and `N - j` meet the same cosines and opposite sines, which halves the products.
    #[inline(always)]
    fn odd<const N: usize>(&self, x: [V; N]) -> [V; N] {
        let (mut sums, mut differences, mut y) = (x, x, x);
        unroll!(j in few N / 2 => {
            (sums[j], differences[j]) = (x[j + 1].add(x[N - 1 - j]), x[j + 1].sub(x[N - 1 - j]));
            y[0] = y[0].add(sums[j]);
        });
        unroll!(k in few N / 2 => {
            let (mut even, mut odd) = (x[0], x[0]);
            unroll!(j in few N / 2 => {
                let [cos, sin] = self.circle[(j + 1) * (k + 1) % N * (R / N)];
                even = sums[j].mul_add(cos, even);
                odd = if j == 0 { differences[j].mul(sin) } else { differences[j].mul_add(sin, odd) };
            });
            [y[k + 1], y[N - 1 - k]] = self.turn.spread(even, odd);
        });
        y
    }

    #[inline(always)]
    fn eight(&self, x: [V; R]) -> [V; R] {
        let even = self.basic([x[0], x[2], x[4], x[6]]);
        let odd = self.basic([x[1], x[3], x[5], x[7]]);
        let [root_half, _] = self.circle[1];
        let ([first, _], [_, third]) =
            (self.turn.spread(odd[1], odd[1]), self.turn.spread(odd[3], odd[3]));
        let mut y = x;
        [y[0], y[4]] = [even[0].add(odd[0]), even[0].sub(odd[0])];
        [y[1], y[5]] = [first.mul_add(root_half, even[1]), first.neg_mul_add(root_half, even[1])];
        [y[2], y[6]] = self.turn.spread(even[2], odd[2]);
        [y[3], y[7]] = [third.neg_mul_add(root_half, even[3]), third.mul_add(root_half, even[3])];
        y
    }

    /// `B` transforms of `A` points, then `A` of `B` points. Unequal factors are coprime here, and
    /// Good and Thomas's order of the points spares them the twiddles in between.
    #[inline(always)]
    fn composite<const A: usize, const B: usize>(&self, x: [V; R]) -> [V; R] {
        let (mut rows, mut y) = ([[x[0]; B]; A], x);
        unroll!(b in few B => {
            let mut column = [x[0]; A];
            unroll!(a in few A => {
                column[a] = x[if A == B { a * B + b } else { (a * B + b * A) % R }];
            });
            column = self.basic(column);
            unroll!(a in few A => { rows[a][b] = column[a] });
        });
        unroll!(a in few A => {
            unroll!(b in few B => {
                if A == B && a * b != 0 {
                    rows[a][b] = self.rotate(rows[a][b], a * b);
                }
            });
            let row = self.basic(rows[a]);
            unroll!(b in few B => {
                let coprime = (a * const { unit(A, B) } + b * const { unit(B, A) }) % R;
                y[if A == B { a + A * b } else { coprime }] = row[b];
            });
        });
        y
    }

    /// `x` times a power of the `R`th root of unity.
    #[inline(always)]
    fn rotate(&self, x: V, power: usize) -> V {
        if 4 * power == R {
            return x.swap_parts().mul(self.turn.signs);
        }
        let [cos, sin] = self.circle[power];
        x.swap_parts().mul_add(sin.mul(self.turn.signs), x.mul(cos))
    }
}

/// The multiple of `other` that leaves 1 when divided by `modulus`, if there is one.
const fn unit(modulus: usize, other: usize) -> usize {
    let mut multiple = other;
    while multiple % modulus != 1 && multiple < modulus * other {
        multiple += other;
    }
    multiple
}
