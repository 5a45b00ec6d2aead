//! Fields of floats, against Rust's own comparison of them.

use star_machine::{Array, Device, Element, Field, Operand, Scalar, Slice};

use crate::model::moves::Move;
use crate::model::{COMPARISONS, Ranking, passes};
use crate::movement::moved;
use crate::support::data::{self, DENSITIES, Density, Random};
use crate::support::expect;
use crate::support::sampling::sampled;

trait Float: Element + Operand<Self> + Into<f64> {
    /// Zeros, the least and greatest magnitudes, infinities and NaNs, with both signs.
    fn specials() -> Vec<Self>;
    fn with_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! float {
    ($type:ident, $bits:ident) => {
        impl Float for $type {
            fn specials() -> Vec<Self> {
                let least_nan = Self::from_bits(Self::INFINITY.to_bits() + 1);
                let (tiny, last_nan) = (Self::from_bits(1), Self::from_bits($bits::MAX));
                [0.0, tiny, 1.5, Self::MAX, Self::INFINITY, least_nan, Self::NAN, last_nan]
                    .into_iter()
                    .flat_map(|x| [x, -x])
                    .collect()
            }

            fn with_bits(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }

            fn bits(self) -> u64 {
                self.to_bits().into()
            }
        }
    };
}

float!(f32, u32);
float!(f64, u64);

macro_rules! for_both_types {
    ($($test:ident: $check:ident),*) => {
        $(
            fn $test(device: &Device) {
                for len in sampled([0, 1, 33, 64, 513, 1025]) {
                    Sample::<f32>::each(device, len, $check);
                    Sample::<f64>::each(device, len, $check);
                }
            }
        )*
        on_every_device!($($test),*);
    };
}

for_both_types!(keys: check_keys, row_by_row: check_row_by_row, order: check_order);
for_both_types!(storage: check_storage);

struct Sample<T> {
    values: Vec<T>,
    field: Field<T>,
    selected: Vec<bool>,
    mask: Slice,
}

impl<T: Float> Sample<T> {
    fn new(device: &Device, len: usize, density: Density, seed: usize) -> Self {
        let (random, specials) = (&mut Random::new(seed), T::specials());
        // Some samples are only zeros, or only NaNs.
        let pool = [&specials[..], &specials[..2], &specials[10..], &specials[..]][seed % 4];
        let value = |_| match seed.is_multiple_of(4) && random.below(2) == 0 {
            true => T::with_bits(random.next()),
            false => random.pick(pool),
        };
        let values: Vec<T> = (0..len).map(value).collect();
        let selected = random.bits(len, density);
        let field = Field::from_values(device, &values).unwrap();
        Self { values, field, mask: data::slice(device, &selected), selected }
    }

    fn each(device: &Device, len: usize, check: fn(&Self)) {
        let samples: Vec<_> = match len {
            33 => DENSITIES.into_iter().flat_map(|x| (0..4).map(move |seed| (x, seed))).collect(),
            _ => vec![(Density::Half, 4 * len)],
        };
        for (density, seed) in sampled(samples) {
            describe!("{len} of {}, {density:?}, seed {seed}", std::any::type_name::<T>());
            check(&Self::new(device, len, density, seed));
        }
    }

    #[track_caller]
    fn marks(&self, actual: &Slice, rule: &dyn Fn(usize, T) -> bool) {
        let row = |i: usize| self.selected[i] && rule(i, self.values[i]);
        expect::slice(actual, &(0..self.values.len()).map(row).collect::<Vec<_>>());
    }
}

#[track_caller]
fn expect_same_bits<T: Float>(actual: &Field<T>, expected: &[T]) {
    let bits = |values: &[T]| values.iter().map(|x| x.bits()).collect::<Vec<_>>();
    assert_eq!(actual.width(), 8 * size_of::<T>());
    expect::same(&bits(&actual.to_vec().unwrap()), &bits(expected));
}

fn check_keys<T: Float>(sample: &Sample<T>) {
    let Sample { field, mask, values, .. } = sample;
    let keys: Vec<T> = T::specials().into_iter().chain(values.last().copied()).collect();
    for (i, &key) in keys.iter().enumerate() {
        let (scalar, high) = (Scalar::new(field.device(), key), keys[(5 * i + 1) % keys.len()]);
        describe!("the keys {key:?} and {high:?}");
        for comparison in COMPARISONS {
            describe!("{comparison:?}");
            let rule = |_, x: T| passes(comparison, x.partial_cmp(&key));
            sample.marks(&field.compare(comparison, key, mask), &rule);
            sample.marks(&field.compare(comparison, &scalar, mask), &rule);
        }
        let (greater, less) = field.greater_and_less(key);
        sample.marks(&(greater & mask), &|_, x| x > key);
        sample.marks(&(less & mask), &|_, x| x < key);
        sample.marks(&field.between(key, high, mask), &|_, x| key <= x && x <= high);
        sample.marks(&field.between(high, &scalar, mask), &|_, x| high <= x && x <= key);
        sample.marks(&field.is_in(&[key, high], mask), &|_, x| x == key || x == high);
    }
    sample.marks(&field.is_in(&keys, mask), &|_, x| keys.contains(&x));
}

fn check_row_by_row<T: Float>(sample: &Sample<T>) {
    let Sample { field, mask, values, .. } = sample;
    let [low, high] =
        [3, 7].map(|seed| Sample::new(field.device(), field.len(), Density::Full, seed));
    for comparison in COMPARISONS {
        describe!("{comparison:?}");
        let rule = |i: usize| passes(comparison, values[i].partial_cmp(&low.values[i]));
        sample.marks(&field.compare(comparison, &low.field, mask), &|i, _| rule(i));
        low.marks(&field.compare(comparison, &low.field, ..), &|i, _| rule(i));
    }
    let inside = field.between(&low.field, &high.field, mask);
    sample.marks(&inside, &|i, x| low.values[i] <= x && x <= high.values[i]);
    low.marks(&field.ne(field), &|i, _| values[i].into().is_nan());
}

fn check_order<T: Float>(sample: &Sample<T>) {
    let Sample { field, mask, values, selected } = sample;
    let [rising, falling] = [false, true].map(|largest| Ranking::new(values, selected, largest));
    assert_eq!(field.min(mask).get().unwrap().as_ref(), rising.value(0));
    assert_eq!(field.max(mask).get().unwrap().as_ref(), falling.value(0));
    expect::slice(&field.min_rows(mask), &rising.extreme_rows());
    expect::slice(&field.max_rows(mask), &falling.extreme_rows());
    for k in rising.telling_ranks().into_iter().skip(2).take(3) {
        describe!("k = {k}");
        assert_eq!(field.kth_smallest(k, mask).get().unwrap().as_ref(), rising.value(k));
        expect::slice(&field.bottom_k(k, mask), &rising.first(k));
        expect::slice(&field.top_k(k, mask), &falling.first(k));
    }
}

fn check_storage<T: Float>(sample: &Sample<T>) {
    let Sample { field, mask, values, selected } = sample;
    let (device, len, zero) = (field.device(), field.len(), T::with_bits(0));
    expect_same_bits(field, values);
    expect_same_bits(&Field::from_array(&Array::from_values(device, values).unwrap()), values);
    expect_same_bits(&Field::from_table(field.clone().into_table()), values);
    expect_same_bits(&Field::zeros(device, len, field.width()), &vec![zero; len]);
    for movement in &[Move::Shift(2), Move::Mirror] {
        expect_same_bits(&moved!(field, movement), &movement.apply(values, zero));
    }

    let choose = |new: T, old: &[T]| -> Vec<T> {
        (0..len).map(|i| if selected[i] { new } else { old[i] }).collect()
    };
    let mut cleared = field.clone();
    cleared.clear(mask);
    expect_same_bits(&cleared, &choose(zero, values));
    for number in T::specials() {
        describe!("writing {number:?}");
        expect_same_bits(&Field::spread(number, mask), &choose(number, &vec![zero; len]));
        let (mut target, mut expected) = (field.clone(), choose(number, values));
        target.merge(Scalar::new(device, number), mask);
        if let Some(last) = len.checked_sub(1) {
            target.set_row(last, number);
            expected[last] = number;
            assert_eq!(target.row(last).get().unwrap().bits(), number.bits());
        }
        expect_same_bits(&target, &expected);
    }
}
