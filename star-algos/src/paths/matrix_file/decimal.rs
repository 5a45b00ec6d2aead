//! The shortest decimal that reads back as a float, without the text that a `Weight` goes through.

/// The greatest power of ten that an `f64` holds exactly.
pub(super) const MOST_EXACT: u32 = 22;

/// `5^k`, and `10^k`.
const POWERS: [(u64, f64); MOST_EXACT as usize + 1] = {
    let mut powers = [(1, 1.0); MOST_EXACT as usize + 1];
    let mut k = 1;
    while k < powers.len() {
        powers[k] = (powers[k - 1].0 * 5, powers[k - 1].1 * 10.0);
        k += 1;
    }
    powers
};

/// Units of `10^-decimals`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub decimals: u32,
    /// `10^decimals`, or a little less where an `f64` does not hold that.
    pub factor: f64,
}

impl Scale {
    pub fn new(decimals: u32) -> Self {
        let below = || (0.99 * 10_f64.powi(decimals as i32)).min(f64::MAX);
        Self { decimals, factor: POWERS.get(decimals as usize).map_or_else(below, |power| power.1) }
    }
}

/// `digits / 10^decimals`. The digits may end in zeros.
#[derive(Clone, Copy)]
pub(super) struct Decimal {
    digits: i64,
    decimals: u32,
}

impl Decimal {
    /// The nearest float, for up to 15 digits.
    #[inline(always)]
    pub fn to_f64(self) -> f64 {
        self.digits as f64 / POWERS[self.decimals as usize].1
    }

    #[inline(always)]
    pub fn units(self, scale: &Scale) -> Option<i64> {
        let places = scale.decimals.abs_diff(self.decimals);
        let power = i64::try_from(u128::from(POWERS.get(places as usize)?.0) << places).ok()?;
        if scale.decimals < self.decimals {
            Some(self.digits / power)
        } else {
            self.digits.checked_mul(power)
        }
    }
}

/// The shortest decimal that reads as `real` in a float of `bits` significant bits. `None` for the
/// rare ones: the very small, the very large, and some powers of two.
///
/// As in Giulietti's Schubfach, the float is scaled so that its neighbours are 1 to 10 away. At most
/// one multiple of ten then reads back as it, and if none does, the nearest integer is the shortest.
#[inline(always)]
pub(super) fn shortest(real: f64, bits: u32) -> Option<Decimal> {
    if real == 0.0 {
        return Some(Decimal { digits: 0, decimals: 0 });
    }
    // The size of `real` is `mantissa / 2^halvings`.
    let (fraction, exponent) = (real.to_bits() & ((1 << 52) - 1), real.to_bits() >> 52 & 0x7ff);
    let mantissa = (fraction | 1 << 52) >> (f64::MANTISSA_DIGITS - bits);
    let halvings = (1022 + bits).checked_sub(exponent as u32).filter(|&count| count > 0)?;
    // The factor is log10(2).
    let decimals = ((halvings * 78_913) >> 18) + 1;

    // The scaled float and the gap to its neighbours, both with `shift` bits after the point.
    let (gap, shift) = (POWERS.get(decimals as usize)?.0, halvings - decimals);
    let scaled = u128::from(mantissa) * u128::from(gap);
    let (whole, part) = ((scaled >> (shift & 63)) as u64, scaled as u64 & ((1 << shift) - 1));
    let past_ten = (whole % 10) << shift | part;
    // Below a power of two the gap is half as wide.
    if fraction == 0 && past_ten != 0 {
        return None;
    }
    let nearest = whole + u64::from(2 * part + whole % 2 > 1 << shift);
    let (lower_reads_back, upper_reads_back) =
        (past_ten <= gap / 2, (10 << shift) - past_ten <= gap / 2);
    let ten = whole - whole % 10 + 10 * u64::from(upper_reads_back);
    let size = std::hint::select_unpredictable(lower_reads_back | upper_reads_back, ten, nearest);
    Some(Decimal { digits: if real < 0.0 { -(size as i64) } else { size as i64 }, decimals })
}

/// The integer nearest to a `size` that is not negative. Unlike `f64::round`, it vectorises anywhere.
#[inline(always)]
pub(super) fn round(size: f64) -> f64 {
    const WHOLE: f64 = (1_u64 << 52) as f64;
    if size < WHOLE { size + WHOLE - WHOLE } else { size }
}

/// The integer nearest to a `real` of less than 51 bits. Unlike a cast, it vectorises anywhere.
#[inline(always)]
pub(super) fn to_integer(real: f64) -> i64 {
    const MIDDLE: f64 = (3_u64 << 51) as f64;
    (real + MIDDLE).to_bits().wrapping_sub(MIDDLE.to_bits()) as i64
}
