//! The four types that hold any entry of a file exactly, and the weights that they stand for.

use bytemuck::Pod;

use super::decimal::{self, Scale};
use super::{Kind, Layout};
use crate::graph::Weight;

/// An entry. A float stands for the shortest decimal that reads back as that float.
pub(super) trait Number: Pod + PartialOrd + Send + Sync {
    fn decode(bytes: &[u8], layout: &Layout, numbers: &mut [Self]);

    /// Its own value, rounded if it is an integer of more than 53 bits.
    fn to_f64(self) -> f64;

    /// `None` unless it is finite.
    fn weight(self) -> Option<Weight>;

    /// The float that is nearest to its weight.
    #[inline(always)]
    fn real(self) -> f64 {
        self.to_f64()
    }

    /// Whether a quick test shows that its weight has no more decimals than `scale`.
    #[inline(always)]
    fn is_plainly_within(self, _scale: &Scale) -> bool {
        true
    }

    /// Its weight in units of `scale`, which must be a whole number that fits.
    fn units(self, scale: &Scale) -> i64;

    /// Whether [`rounded_units`](Self::rounded_units) is right for weights up to `size`.
    fn may_round(_size: f64, _scale: &Scale) -> bool {
        true
    }

    /// The same as [`units`](Self::units) where that may round, without a branch.
    #[inline(always)]
    fn rounded_units(self, scale: &Scale) -> i64 {
        self.units(scale)
    }
}

/// `$body`, with `$N` as the [`Number`] for the entries of a [`Layout`].
macro_rules! with_number {
    ($layout:expr, $N:ident => $body:expr) => {
        with_number!($layout, $N => $body,
            (Float, 8) f64, (Float, _) f32, (Unsigned, 8) u64, (Boolean | Unsigned | Signed, _) i64)
    };
    ($layout:expr, $N:ident => $body:expr, $(($($kind:ident)|+, $width:pat) $type:ty),*) => {
        match ($layout.kind, $layout.width) {
            $(($($crate::paths::matrix_file::Kind::$kind)|+, $width) => {
                type $N = $type;
                $body
            })*
        }
    };
}
pub(super) use with_number;

/// Fills `numbers` from `bytes`, which `read` gets with the lowest first.
#[inline(always)]
fn decode<const WIDTH: usize, N>(
    bytes: &[u8],
    layout: &Layout,
    numbers: &mut [N],
    read: impl Fn([u8; WIDTH]) -> N,
) {
    let pairs = numbers.iter_mut().zip(bytes.as_chunks::<WIDTH>().0);
    if layout.big_endian {
        pairs.for_each(|(number, b)| *number = read(std::array::from_fn(|i| b[WIDTH - 1 - i])));
    } else {
        pairs.for_each(|(number, &bytes)| *number = read(bytes));
    }
}

/// What `i64` and `u64` share.
macro_rules! integer {
    () => {
        #[inline(always)]
        fn to_f64(self) -> f64 {
            self as f64
        }

        fn weight(self) -> Option<Weight> {
            Some(self.into())
        }

        /// A file of integers has no decimals.
        #[inline(always)]
        fn units(self, _scale: &Scale) -> i64 {
            self as i64
        }
    };
}

impl Number for i64 {
    fn decode(bytes: &[u8], layout: &Layout, numbers: &mut [Self]) {
        macro_rules! widen {
            ($type:ty) => {
                decode(bytes, layout, numbers, |bytes| <$type>::from_le_bytes(bytes).into())
            };
        }
        match (layout.kind, layout.width) {
            (Kind::Boolean, _) => decode(bytes, layout, numbers, |[byte]| (byte != 0).into()),
            (Kind::Unsigned, 1) => widen!(u8),
            (Kind::Unsigned, 2) => widen!(u16),
            (Kind::Unsigned, _) => widen!(u32),
            (_, 1) => widen!(i8),
            (_, 2) => widen!(i16),
            (_, 4) => widen!(i32),
            _ => decode(bytes, layout, numbers, Self::from_le_bytes),
        }
    }

    integer!();
}

impl Number for u64 {
    fn decode(bytes: &[u8], layout: &Layout, numbers: &mut [Self]) {
        decode(bytes, layout, numbers, Self::from_le_bytes);
    }

    integer!();
}

/// What `f32` and `f64` share. Up to `$most_decimals`, a quotient by a power of ten that is taken in
/// `f64` and rounded again to the type is the nearest of the type.
macro_rules! float {
    ($most_decimals:expr) => {
        #[inline(always)]
        fn to_f64(self) -> f64 {
            self.into()
        }

        fn weight(self) -> Option<Weight> {
            self.try_into().ok()
        }

        #[inline(always)]
        fn is_plainly_within(self, scale: &Scale) -> bool {
            let size = self.abs();
            let units = size.to_f64() * scale.factor;
            // Where floats lie more than a unit apart, some whole number of units reads as each.
            let is_coarse = units > (1_u64 << Self::MANTISSA_DIGITS) as f64;
            let reads_back = (decimal::round(units) / scale.factor) as Self == size;
            is_coarse | (reads_back & (scale.decimals <= $most_decimals))
        }

        #[inline(always)]
        fn units(self, scale: &Scale) -> i64 {
            decimal::shortest(self.to_f64(), Self::MANTISSA_DIGITS)
                .and_then(|decimal| decimal.units(scale))
                .unwrap_or_else(|| slow_units(self, scale))
        }

        /// Then a float is less than a quarter of a unit from its decimal.
        fn may_round(size: f64, scale: &Scale) -> bool {
            size * scale.factor < (1_u64 << (Self::MANTISSA_DIGITS - 3)) as f64
                && scale.decimals <= decimal::MOST_EXACT
        }

        #[inline(always)]
        fn rounded_units(self, scale: &Scale) -> i64 {
            decimal::to_integer(self.to_f64() * scale.factor)
        }
    };
}

impl Number for f32 {
    fn decode(bytes: &[u8], layout: &Layout, numbers: &mut [Self]) {
        match layout.width {
            2 => decode(bytes, layout, numbers, |bytes| widen_half(u16::from_le_bytes(bytes))),
            _ => decode(bytes, layout, numbers, Self::from_le_bytes),
        }
    }

    #[inline(always)]
    fn real(self) -> f64 {
        match decimal::shortest(self.into(), Self::MANTISSA_DIGITS) {
            Some(decimal) => decimal.to_f64(),
            None => slow_real(self),
        }
    }

    float!(12);
}

impl Number for f64 {
    fn decode(bytes: &[u8], layout: &Layout, numbers: &mut [Self]) {
        decode(bytes, layout, numbers, Self::from_le_bytes);
    }

    float!(decimal::MOST_EXACT);
}

/// Only a file that has changed since its survey lacks an answer, and that is found afterwards.
#[cold]
fn slow_units(number: impl Number, scale: &Scale) -> i64 {
    number.weight().and_then(|weight| weight.quick_units(scale.decimals)).unwrap_or_default()
}

#[cold]
fn slow_real(number: f32) -> f64 {
    number.weight().unwrap_or_default().to_f64()
}

/// The value of a float of 16 bits.
#[inline]
pub fn widen_half(bits: u16) -> f32 {
    let (sign, size) = (u32::from(bits >> 15) << 31, u32::from(bits & 0x7fff) << 13);
    match bits >> 10 & 0x1f {
        0x1f => f32::from_bits(sign | size | f32::INFINITY.to_bits()),
        // The biases of the two exponents differ by 112.
        _ => f32::from_bits(sign | size) * 2_f32.powi(112),
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    /// The oracle is [`Weight`], which goes through text.
    fn check<N: Number + std::fmt::Debug>(number: N, scales: &[Scale]) {
        let Some(weight) = number.weight() else { return };
        assert_eq!(number.real(), weight.to_f64(), "{number:?}");
        for scale in scales {
            let is_within = weight.decimals() <= scale.decimals;
            assert!(is_within || !number.is_plainly_within(scale), "{number:?} in {scale:?}");
            if let Some(units) = weight.quick_units::<i64>(scale.decimals) {
                assert_eq!(number.units(scale), units, "{number:?} in {scale:?}");
                let may_round = N::may_round(number.to_f64().abs(), scale);
                assert!(
                    !may_round || number.rounded_units(scale) == units,
                    "{number:?} in {scale:?}"
                );
            }
        }
    }

    #[test]
    fn floats_are_their_shortest_decimals_at_every_scale() {
        let mut random = StdRng::seed_from_u64(1);
        let scales: Vec<_> = (0..=25).chain([38, 45, 308, 324]).map(Scale::new).collect();
        let check_near = |real: f64| {
            [real.next_down(), real, real.next_up()].into_iter().for_each(|x| check(x, &scales));
            let real = real as f32;
            [real.next_down(), real, real.next_up()].into_iter().for_each(|x| check(x, &scales));
        };
        (-1074..1024).for_each(|exponent| check_near(2_f64.powi(exponent)));
        (0..100).for_each(|steps| check_near(f32::from_bits(steps).into()));
        for _ in 0..5_000 {
            let digits = (random.random::<i64>() >> random.random_range(0..64)) as f64;
            check_near(digits / 10_f64.powi(random.random_range(0..26)));
            // These have the ties between two decimals.
            check_near(digits / 2_f64.powi(random.random_range(0..40)));
            check_near(f64::from_bits(random.random()));
        }
    }
}
