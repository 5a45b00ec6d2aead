//! Operations that move rows, on slices, words and fields.

use star_machine::{Array, Device, Field, Slice};

use crate::model::moves::{self, Move};
use crate::model::{self, Format};
use crate::support::data::{self, DENSITIES, Density, Random, SMALL_LENS, Spread};
use crate::support::expect;
use crate::support::sampling::sampled;

on_every_device!(
    of_bits,
    of_fields,
    interleaving,
    long_segments,
    gathering,
    examples_of_the_manual
);

/// Makes a [`Move`] on a slice, a word or a field.
macro_rules! moved {
    ($value:expr, $movement:expr) => {{
        use $crate::model::moves::Move;
        match Move::clone($movement) {
            Move::Section(range) => $value.section(range),
            Move::Shift(by) => $value.shift(by),
            Move::Rotate(by) => $value.rotate(by),
            Move::Mirror => $value.reverse(),
            Move::Shuffle(segment) => $value.shuffle(segment),
            Move::Unshuffle(segment) => $value.unshuffle(segment),
            Move::BitReverse(segment) => $value.bit_reverse(segment),
        }
    }};
}
pub(crate) use moved;

const FORMAT: Format = Format { width: 5, signed: true };

/// The usual lengths, and some with many divisors, even and odd.
fn lens() -> impl Iterator<Item = usize> {
    sampled(SMALL_LENS.into_iter().chain([2, 6, 960, 1155]))
}

fn segments(len: usize) -> impl Iterator<Item = usize> {
    (1..=len).filter(move |&segment| len.is_multiple_of(segment))
}

fn moves(len: usize) -> Vec<Move> {
    let (random, n) = (&mut Random::new(len), len.cast_signed());
    let sections = [0..len, len..len, len.min(64)..len, random.range(len), random.range(len)];
    let mut moves = Vec::from(sections.map(Move::Section));
    moves.push(Move::Mirror);
    let anywhere = random.below(len + 1).cast_signed();
    for by in [0, 1, -1, 32, -64, 513, anywhere, -anywhere, n - 1, -n, isize::MIN, isize::MAX] {
        moves.extend([Move::Shift(by), Move::Rotate(by)]);
    }
    for segment in segments(len) {
        moves.extend([Move::Shuffle(segment), Move::Unshuffle(segment)]);
        moves.extend(segment.is_power_of_two().then_some(Move::BitReverse(segment)));
    }
    moves
}

fn numbers(device: &Device, len: usize, format: Format) -> (Field<i32>, Vec<i128>) {
    let numbers = Random::new(len + format.width).numbers(len, format, Spread::Uniform);
    (Field::from_table(data::periodic_table(device, len, format.width, &numbers)), numbers)
}

fn of_bits(device: &Device) {
    for len in lens() {
        let bits = Random::new(len).bits(len, Density::Half);
        let (slice, word) = (data::slice(device, &bits), data::word(device, &bits));
        for movement in &moves(len) {
            describe!("{movement:?} of {len} bits");
            let expected = movement.apply(&bits, false);
            expect::slice(&moved!(slice, movement), &expected);
            expect::word(&moved!(word, movement), &expected);
        }
    }
}

fn of_fields(device: &Device) {
    for len in lens().chain([65_537]) {
        let (field, numbers) = numbers(device, len, FORMAT);
        // A view starts in the middle of its table's memory.
        let view = field.shr(2);
        for movement in moves(len).iter().step_by(if len > 5000 { 3 } else { 1 }) {
            describe!("{movement:?} of {len} rows");
            let expected = movement.apply(&numbers, 0);
            expect::field(&moved!(field, movement), FORMAT.width, &expected);
            if len < 1000 {
                let expected: Vec<i128> = expected.iter().map(|x| x >> 2).collect();
                expect::field(&moved!(view, movement), FORMAT.width - 2, &expected);
            }
        }
    }
}

fn interleaving(device: &Device) {
    for len in lens() {
        // The narrower operand's sign must be extended.
        let wider = Format { width: 9, ..FORMAT };
        let ((a, a_numbers), (b, b_numbers)) =
            (numbers(device, len, FORMAT), numbers(device, len, wider));
        let [a_bits, b_bits] = [1, 2].map(|seed| Random::new(seed).bits(len, Density::Half));
        for segment in segments(len).filter(|segment| segment % 2 == 0) {
            describe!("segments of {segment} in {len} rows");
            let [lower, upper] = moves::interleave(&a_numbers, &b_numbers, segment);
            let actual = a.interleave(&b, segment);
            expect::field(&actual.0, wider.width, &lower);
            expect::field(&actual.1, wider.width, &upper);

            let [lower, upper] = moves::interleave(&a_bits, &b_bits, segment);
            let [a, b] = [&a_bits, &b_bits].map(|bits| data::slice(device, bits));
            let [c, d] = [&a_bits, &b_bits].map(|bits| data::word(device, bits));
            expect::slice(&a.interleave(&b, segment).0, &lower);
            expect::word(&c.interleave(&d, segment).1, &upper);
        }
    }
}

/// The CPU takes 65,536 rows of a column at a time. These segments end before, at and after those.
fn long_segments(device: &Device) {
    let reversible = (7..=18).map(|depth| (3 + (70_000 >> depth), 1 << depth));
    for (count, segment) in reversible.chain([(1000, 80), (40, 2064), (3, 65_552), (9000, 16)]) {
        let bits = Random::new(segment).bits(count * segment, Density::Half);
        let slice = data::slice(device, &bits);
        let mut moves = vec![Move::Shuffle(segment), Move::Unshuffle(segment)];
        moves.extend(segment.is_power_of_two().then_some(Move::BitReverse(segment)));
        for movement in &moves {
            describe!("{movement:?} of {count} segments");
            expect::slice(&moved!(slice, movement), &movement.apply(&bits, false));
        }
    }
}

fn gathering(device: &Device) {
    for len in lens().chain([65_537]) {
        let random = &mut Random::new(len);
        let (field, numbers) = numbers(device, len, FORMAT);
        let bits = random.bits(len, Density::Half);
        let (slice, word) = (data::slice(device, &bits), data::word(device, &bits));
        for density in DENSITIES {
            describe!("{density:?} of {len} rows");
            let selected = random.bits(len, density);
            let (mask, kept) = (data::slice(device, &selected), model::ones(&selected));
            expect::field(&field.pack(&mask), FORMAT.width, &moves::gather(&numbers, &kept));
            expect::slice(&slice.pack(&mask), &moves::gather(&bits, &kept));
            expect::word(&word.pack(&mask), &moves::gather(&bits, &kept));
        }
        for count in [0, 1, 65, 2 * len + 3].map(|count| if len == 0 { 0 } else { count }) {
            describe!("{count} indices into {len} rows");
            let indices: Vec<usize> = (0..count).map(|_| random.below(len)).collect();
            let array = Array::from_values(device, &indices).unwrap();
            expect::field(&field.gather(&array), FORMAT.width, &moves::gather(&numbers, &indices));
            expect::slice(&slice.gather(&array), &moves::gather(&bits, &indices));
            expect::word(&word.gather(&array), &moves::gather(&bits, &indices));
        }
    }
}

/// These tie the model's formulas to the words that define them.
fn examples_of_the_manual(device: &Device) {
    let letters = |text: &str| Field::from_values(device, text.as_bytes()).unwrap();
    let text = |field: Field<u8>| String::from_utf8(field.to_vec().unwrap()).unwrap();
    assert_eq!(text(letters("abcdef").shuffle(6)), "adbecf");
    assert_eq!(text(letters("abcde").shuffle(5)), "adbec");
    assert_eq!(text(letters("abcde").unshuffle(5)), "acebd");
    assert_eq!(text(letters("abcdefgh").bit_reverse(8)), "aecgbfdh");
    assert_eq!(text(letters("abcd").rotate(1)), "dabc");
    let (lower, upper) = letters("abcd").interleave(&letters("wxyz"), 4);
    assert_eq!([text(lower), text(upper)], ["awbx", "cydz"]);
    expect::slice(&Slice::ones(device, 3).shift(1), &[false, true, true]);
}
