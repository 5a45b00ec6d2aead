//! Words as numbers.

use star_machine::{Device, Slice, Word};

use crate::model::{COMPARISONS, bits, passes};
use crate::support::data::{self, DENSITIES, Density, Random};
use crate::support::expect;
use crate::support::sampling::sampled;

on_every_device!(to_and_from_numbers, to_scalars, comparison_and_addition, cutting);

const LENS: [usize; 9] = [0, 1, 63, 64, 65, 127, 128, 129, 600];

fn to_and_from_numbers(device: &Device) {
    for number in [0, 1, 0xABC, u64::MAX.into(), 1 << 64, 1 << 127, u128::MAX] {
        let needed = 128 - number.leading_zeros() as usize;
        for len in LENS {
            describe!("{number:#x} in {len} bits");
            let word = Word::from_number(device, len, number);
            if needed > len {
                expect::overflow(word.check(), needed, len);
                continue;
            }
            expect::word(&word, &bits::of_number(number, len));
            assert_eq!(word.to_number().unwrap(), number);
            expect::word(&Word::from(Slice::from(word)), &bits::of_number(number, len));
        }
    }
    expect::overflow(Word::mask(device, 600, 128..129).to_number(), 129, 128);
}

fn to_scalars(device: &Device) {
    let word = Word::from_number(device, 4, 0b1010);
    assert_eq!(word.to_scalar::<u8>().get().unwrap(), 10);
    assert_eq!(word.to_scalar::<i64>().get().unwrap(), -6);
    assert!(word.section(1..2).to_scalar::<bool>().get().unwrap());
    assert_eq!(word.section(..0).to_scalar::<i8>().get().unwrap(), 0);
    assert_eq!(Word::ones(device, 128).to_scalar::<u128>().get().unwrap(), u128::MAX);
    assert_eq!(Word::ones(device, 128).to_scalar::<i128>().get().unwrap(), -1);
    expect::overflow(Word::zeros(device, 9).to_scalar::<u8>().get(), 9, 8);
}

fn comparison_and_addition(device: &Device) {
    let random = &mut Random::new(0);
    for (len, other_len) in sampled(LENS.into_iter().flat_map(|a| [0, 1, 65, a].map(|b| (a, b)))) {
        for density in DENSITIES {
            let x = random.bits(len, density);
            let y = match random.pick(&[Some(Density::Half), Some(Density::Full), None]) {
                Some(density) => random.bits(other_len, density),
                None => bits::resized(&x, other_len),
            };
            let low = bits::resized(&y, 64);
            let number = bits::to_number(&low) as u64;
            let (a, b) = (data::word(device, &x), data::word(device, &y));
            describe!("{density:?} in {len} bits, and {other_len} bits that end in {number:#x}");
            for comparison in COMPARISONS {
                let expected = [&y, &low].map(|y| passes(comparison, Some(bits::compare(&x, y))));
                let actual = [a.compare(comparison, &b), a.compare(comparison, number)];
                assert_eq!(actual.map(|flag| flag.get().unwrap()), expected, "{comparison:?}");
            }
            expect::word(&a.wrapping_add(&b), &bits::add(&x, 1, &y, len));
            expect::word(&a.wrapping_sub(&b), &bits::add(&x, -1, &y, len));
            expect::word(&a.wrapping_add(number), &bits::add(&x, 1, &low, len));
            expect::word(&a.wrapping_sub(number), &bits::add(&x, -1, &low, len));
        }
    }
}

fn cutting(device: &Device) {
    for width in [1, 3, 32, 63, 64, 65, 257] {
        for len in [0, 1, 33, 64, 513] {
            describe!("{len} pieces of {width} bits");
            let bits = Random::new(len).bits(len * width, Density::Half);
            let rows: Vec<_> = bits.chunks(width).map(<[bool]>::to_vec).collect();
            expect::table(&data::word(device, &bits).cut(width), width, &rows);
        }
    }
}
