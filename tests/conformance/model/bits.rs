//! Unsigned numbers of any length, worked as on paper.

use std::cmp::Ordering;

/// Bit `j` has the weight `2^j`.
pub type Bits = Vec<bool>;

pub fn of_number(number: u128, len: usize) -> Bits {
    (0..len).map(|j| j < 128 && number >> j & 1 == 1).collect()
}

pub fn to_number(bits: &[bool]) -> u128 {
    bits.iter().rfold(0, |number, &bit| number << 1 | bit as u128)
}

/// The number modulo `2^len`, in `len` bits.
pub fn resized(bits: &[bool], len: usize) -> Bits {
    let mut bits = bits.to_vec();
    bits.resize(len, false);
    bits
}

/// `rule` on each pair of bits, as far as the longer number goes.
pub fn zip(a: &[bool], b: &[bool], rule: fn(bool, bool) -> bool) -> Bits {
    let len = a.len().max(b.len());
    let (mut a, b) = (resized(a, len), resized(b, len));
    for j in 0..len {
        a[j] = rule(a[j], b[j]);
    }
    a
}

pub fn compare(a: &[bool], b: &[bool]) -> Ordering {
    let len = a.len().max(b.len());
    resized(a, len).iter().rev().cmp(resized(b, len).iter().rev())
}

/// `a + sign * b` modulo `2^len`.
pub fn add(a: &[bool], sign: i8, b: &[bool], len: usize) -> Bits {
    let (mut sum, b, mut carry) = (resized(a, len), resized(b, len), 0);
    for j in 0..len {
        let digit = sum[j] as i8 + sign * b[j] as i8 + carry;
        (sum[j], carry) = (digit & 1 == 1, digit >> 1);
    }
    sum
}

pub fn shifted_up(bits: &[bool], by: usize) -> Bits {
    [&vec![false; by], bits].concat()
}

pub fn multiply(a: &[bool], b: &[bool]) -> Bits {
    let len = a.len() + b.len();
    let add_term = |product: Bits, j| add(&product, 1, &shifted_up(a, j), len);
    super::ones(b).into_iter().fold(vec![false; len], add_term)
}
