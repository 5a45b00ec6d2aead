//! What values cost, and what happens when memory runs out.

use star_machine::{
    Array, Comparison, Device, ErrorKind, Field, HostBuffer, Options, Result, Slice, Table, Word,
};

use crate::support::devices::{Target, another, turn_for_memory};
use crate::support::{data, expect};
use crate::value_semantics::allocated;

on_every_device!(
    a_field_takes_only_its_bits,
    a_search_allocates_only_its_result,
    views_clones_and_updates_allocate_nothing,
    a_duplicate_lets_go_of_its_table,
    freed_memory_is_reused_or_returned,
    a_limit_is_an_error_and_not_the_end,
    absurd_sizes_are_errors,
);

const ROWS: usize = 1 << 20;

fn a_field_takes_only_its_bits(shared: &Device) {
    let device = &another(shared, Options::default());
    for (len, width) in [(ROWS, 1), (ROWS, 32), (ROWS + 1, 1), (ROWS + 1, 12), (ROWS + 77_777, 20)]
    {
        let values = data::repeated(&[0, u32::MAX >> (32 - width)], len);
        let field = Field::from_values(device, &values).unwrap();
        let (bits, used) = (len * field.width() / 8, device.stats().bytes_in_use);
        assert_eq!(field.width(), width);
        assert!((bits..=bits + bits / 20).contains(&used), "{len} x {width} take {used} bytes");
    }
}

fn a_search_allocates_only_its_result(shared: &Device) {
    let device = &another(shared, Options::default());
    let field = Field::row_numbers(device, ROWS);
    let (other, key, rows) = (field.reverse(), field.row(9), field.column(0));
    let searches: [(&str, &dyn Fn() -> Slice); 7] = [
        ("eq", &|| field.eq(5)),
        ("a key that is too wide", &|| field.lt(usize::MAX)),
        ("a key on the device", &|| field.compare(Comparison::Less, &key, &rows)),
        ("row by row", &|| field.ge(&other)),
        ("between", &|| field.between(5, 500, &rows)),
        ("matches", &|| field.matches(5, 7, ..)),
        ("min_rows", &|| field.min_rows(&rows)),
    ];
    for (name, search) in searches {
        let bytes = allocated(device, || search().check().unwrap());
        assert!((ROWS / 8..ROWS / 8 + 1024).contains(&bytes), "{name} took {bytes} bytes");
    }
}

fn views_clones_and_updates_allocate_nothing(shared: &Device) {
    let device = &another(shared, Options::default());
    let (mut field, mut rows) = (Field::row_numbers(device, 5000), Slice::ones(device, 5000));
    let other = field.reverse();
    let bytes = allocated(device, || {
        let table = field.clone().into_table();
        drop((
            table.column(3),
            table.band(1, 4),
            field.truncate(5),
            Word::from(rows.clone()),
            table,
        ));
        field.wrapping_add_assign(&other, &rows);
        rows &= other.column(0);
        field.merge(7, &rows);
        field.set_row(0, 1);
    });
    assert_eq!(bytes, 0);
    assert_eq!(field.section(..3).to_vec().unwrap(), [1, 4999, 7]);
}

fn a_duplicate_lets_go_of_its_table(shared: &Device) {
    let device = &another(shared, Options::default());
    let mut odd = Field::row_numbers(device, ROWS).column(0);
    assert!(device.stats().bytes_in_use >= 20 * ROWS / 8);
    odd = odd.duplicate();
    assert_eq!(device.stats().bytes_in_use, ROWS / 8);
    assert_eq!(odd.count().get().unwrap(), ROWS / 2);
}

fn freed_memory_is_reused_or_returned(shared: &Device) {
    let device = &another(shared, Options::default());
    let held = || (device.stats().bytes_in_use, device.stats().bytes_pooled);
    drop(Slice::ones(device, ROWS));
    assert_eq!(held(), (0, ROWS / 8));
    // The ones that are still in the block must not show, in the rows or after them.
    let zeros = Slice::zeros(device, ROWS - 1);
    assert_eq!(held(), (ROWS / 8, 0));
    assert_eq!(zeros.count().get().unwrap(), 0);
    drop(zeros);
    device.trim().unwrap();
    assert_eq!(held(), (0, 0));
}

#[track_caller]
fn exhausted<T>(result: Result<T>) {
    let error = expect::failure(result);
    let &ErrorKind::OutOfMemory { needed, available, .. } = error.kind() else {
        panic!("{error}");
    };
    assert!(needed > available as u128, "{error}");
    assert_eq!(error.location().unwrap().file(), file!(), "{error}");
}

fn a_limit_is_an_error_and_not_the_end(shared: &Device) {
    const LIMIT: usize = 1 << 20;
    let device = &another(shared, Options::default().memory_limit(LIMIT));
    exhausted(Array::from_values(device, &vec![1_u8; LIMIT + 1]));
    exhausted(Field::from_values(device, &vec![u8::MAX; LIMIT + 1]));

    // Five eighths of the limit: there is room for a column, and none for a copy.
    let field = Field::<u8>::spread(31, &Slice::ones(device, LIMIT));
    let in_use = device.stats().bytes_in_use;
    exhausted(field.wrapping_add(1, ..).check());
    exhausted(field.overflowing_add(1).1.check());
    exhausted(field.to_vec());
    let mut clone = field.clone();
    clone.set_row(0, 0);
    exhausted(clone.check());
    assert_eq!(device.stats().bytes_in_use, in_use, "a failure holds on to memory");
    assert_eq!(field.eq(31).count().get().unwrap(), LIMIT);

    // What the pool keeps must make way.
    drop(field);
    let all = Array::<u8>::zeros(device, LIMIT);
    expect::repeats(&all.to_vec().unwrap(), LIMIT, &[0]);
    assert_eq!((device.stats().bytes_in_use, device.stats().bytes_pooled), (LIMIT, 0));
}

fn absurd_sizes_are_errors(device: &Device) {
    let (table, word) = (Table::zeros(device, 600, 2), Word::ones(device, 3));
    for size in [device.info().memory * 16, 1 << 60, usize::MAX - 1, usize::MAX] {
        describe!("the size {size}");
        exhausted(Slice::zeros(device, size).count().get());
        exhausted(Slice::mask(device, size, 1..2).to_bools());
        exhausted(Word::ones(device, size).to_number());
        exhausted(Word::from_number(device, size, 1).to_bitvec());
        exhausted(Array::<u64>::zeros(device, size).to_vec());
        exhausted(Field::<u8>::zeros(device, size, 8).to_vec());
        exhausted(Field::row_numbers(device, size).sum(..).get());
        for (len, width) in [(size, size), (1, size), (0, size), (size, 0)] {
            describe!("{len} rows of {width} columns");
            exhausted(Table::zeros(device, len, width).transpose().check());
            exhausted(Table::from_ones(device, len, width, []));
        }
        exhausted(table.widen(size).check());
        exhausted(table.shl(size).check());
        assert!(word.cut(size).check().is_err());
        let buffer = HostBuffer::<u64>::zeros(device, size.max(1 << 50));
        assert!(expect::failure(buffer).to_string().contains("HostBuffer::zeros"));
    }
    assert_eq!(word.count().get().unwrap(), 3);
}

/// Each of two devices on one GPU may ask for most of it, so here it is the driver that refuses.
#[test]
fn large_requests_beyond_the_free_memory_on_cuda() {
    Target::Cuda.run(|shared| {
        let _turn = turn_for_memory();
        let most = shared.info().memory / 20 * 11;
        let [first, second] = [(); 2].map(|()| another(shared, Options::default()));
        let _held = Array::<u8>::zeros(&first, most);
        exhausted(Array::<u8>::zeros(&second, most).check());
        assert_eq!(second.stats().bytes_in_use, 0);
        assert_eq!(Slice::ones(&second, 65).count().get().unwrap(), 65);
    });
}
