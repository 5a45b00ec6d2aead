//! The elementary operations of slices and words.

use std::ops::Bound;

use bitvec::prelude::{BitVec, Lsb0, Msb0};
use star_machine::{Device, Scalar, Slice, Word};

use crate::model::{self, bits};
use crate::support::case::found;
use crate::support::data::{self, DENSITIES, Density, Random, SMALL_LENS};
use crate::support::expect;

/// The same tests for each of the two types, which share no trait.
macro_rules! elementary_operations {
    ($module:ident, $type:ident, $name:ident, $lens:expr) => {
        mod $module {
            use super::*;

            on_every_device!(constants, bitvec_round_trip, logic, finding, writing);

            fn constants(device: &Device) {
                for len in $lens {
                    describe!("{len} bits");
                    let zeros = $type::zeros(device, len);
                    assert_eq!((zeros.len(), zeros.is_empty()), (len, len == 0));
                    assert_eq!(zeros.device(), device);
                    expect::$name(&zeros, &vec![false; len]);
                    expect::$name(&$type::ones(device, len), &vec![true; len]);
                    for range in [0..len, len..len, len / 64 * 64..len, Random::new(len).range(len)]
                    {
                        describe!("the mask {range:?}");
                        let mut expected = vec![false; len];
                        expected[range.clone()].fill(true);
                        expect::$name(&$type::mask(device, len, range), &expected);
                    }
                }
                let inner = (Bound::Excluded(0), Bound::Included(2));
                expect::$name(&$type::mask(device, 4, inner), &[false, true, true, false]);
            }

            fn bitvec_round_trip(device: &Device) {
                for len in SMALL_LENS {
                    describe!("{len} bits");
                    let bits = Random::new(len).bits(len + 3, Density::Half);
                    // Another store and order than the library's, from the middle of a byte.
                    let foreign: BitVec<u8, Msb0> = bits.iter().collect();
                    let value = $type::from_bitslice(device, &foreign[3..]).unwrap();
                    expect::$name(&value, &bits[3..]);
                    let native: BitVec<u64, Lsb0> = bits[3..].iter().collect();
                    assert_eq!(value.to_bitvec().unwrap(), native);
                    // The ones that follow in the same word must stay behind.
                    let ones = BitVec::<u64, Lsb0>::repeat(true, len + 9);
                    let value = $type::from_bitslice(device, &ones[..len]).unwrap();
                    expect::$name(&value, &vec![true; len]);
                }
            }

            fn logic(device: &Device) {
                for len in $lens {
                    describe!("{len} bits");
                    let [x, y] = [1, 2].map(|seed| Random::new(seed).bits(len, Density::Half));
                    let (a, b) = (data::$name(device, &x), data::$name(device, &y));
                    let [and, or, xor] = [|p, q| p & q, |p, q| p | q, |p, q| p ^ q]
                        .map(|rule| bits::zip(&x, &y, rule));
                    expect::$name(&(&a & &b), &and);
                    expect::$name(&(a.clone() | &b), &or);
                    expect::$name(&(&a ^ b.clone()), &xor);
                    expect::$name(&a.and_not(&b), &bits::zip(&x, &y, |p, q| p & !q));
                    expect::$name(&!&a, &bits::zip(&x, &[], |p, _| !p));
                    expect::$name(&!!a.clone(), &x);

                    let mut targets = [a.clone(), a.clone(), a.clone()];
                    targets[0] &= &b;
                    targets[1] |= b.clone();
                    targets[2] ^= &b;
                    for (target, expected) in targets.iter().zip([and, or, xor]) {
                        expect::$name(target, &expected);
                    }
                    expect::$name(&a, &x);
                }
            }

            fn finding(device: &Device) {
                for (len, density) in $lens.flat_map(|len| DENSITIES.map(|x| (len, x))) {
                    describe!("{density:?} in {len} bits");
                    let mut bits = Random::new(len).bits(len, density);
                    let (mut value, ones) = (data::$name(device, &bits), model::ones(&bits));
                    assert_eq!(value.count().get().unwrap(), ones.len());
                    assert_eq!(value.first().get().unwrap(), ones.first().copied());
                    assert_eq!(value.any().get().unwrap(), !ones.is_empty());
                    assert_eq!(value.none().get().unwrap(), ones.is_empty());
                    expect::same(&value.indices().to_vec().unwrap(), &ones);
                    let only = model::marking(len, &ones[..ones.len().min(1)]);
                    expect::$name(&value.first_only(), &only);
                    for i in 0..3 {
                        assert_eq!(value.step().get().unwrap(), ones.get(i).copied());
                    }
                    ones.iter().take(3).for_each(|&i| bits[i] = false);
                    expect::$name(&value, &bits);
                }
            }

            fn writing(device: &Device) {
                for len in $lens.filter(|&len| len > 0) {
                    describe!("{len} bits");
                    let random = &mut Random::new(len);
                    let mut bits = random.bits(len, Density::Half);
                    let mut value = data::$name(device, &bits);
                    for i in [0, random.below(len), len - 1] {
                        assert_eq!(value.bit(i).get().unwrap(), bits[i], "bit {i}");
                        bits[i] = !bits[i];
                        value.set_bit(found(device, i), bits[i]);
                        let j = random.below(len);
                        bits[j] = bits[i];
                        value.set_bit(j, value.bit(Scalar::new(device, i)));
                    }
                    expect::$name(&value, &bits);
                    for run in [random.range(len), len..len, random.range(len), 0..len] {
                        describe!("the section {run:?}");
                        let source = random.bits(run.len(), Density::Half);
                        value.set_section(run.start, &data::$name(device, &source));
                        bits[run].copy_from_slice(&source);
                        expect::$name(&value, &bits);
                    }
                }
            }
        }
    };
}

elementary_operations!(slices, Slice, slice, data::lens());
elementary_operations!(words, Word, word, SMALL_LENS.into_iter());
