//! More than 2^32 rows, made on the device, with answers known in closed form.

use star_machine::{Array, Device, Field, Options, Slice, host_memory_available};

use crate::support::devices::{another, is_cpu, report_skip, turn_for_memory};

on_the_best_devices!(slices, fields, arrays);

const EDGE: usize = 1 << 32;
const LEN: usize = EDGE + 100_002;
/// A row that a 32-bit index would take for row 70,001.
const FAR: usize = EDGE + 70_001;
const MOST_BYTES: usize = 7 << 30;

/// Runs `body` while no other test of this size does, on a device whose memory is then freed.
fn alone(shared: &Device, body: fn(&Device)) {
    let _turn = turn_for_memory();
    let memory = if is_cpu(shared) { host_memory_available() } else { shared.info().memory };
    if memory < MOST_BYTES + (1 << 30) {
        return report_skip(&format!("a test of 2^32 rows: {shared} has less than 8 GiB to give"));
    }
    body(&another(shared, Options::default().memory_limit(MOST_BYTES)));
}

fn rows(slice: &Slice) -> Vec<usize> {
    slice.indices().to_vec().unwrap()
}

fn slices(device: &Device) {
    alone(device, |device| {
        let mut slice = Slice::mask(device, LEN, EDGE - 1..EDGE + 1);
        slice.set_bit(FAR, true);
        assert_eq!(rows(&slice), [EDGE - 1, EDGE, FAR]);
        assert_eq!((!&slice).count().get().unwrap(), LEN - 3);
        assert_eq!([FAR, FAR - EDGE].map(|i| slice.bit(i).get().unwrap()), [true, false]);
        assert_eq!(slice.step().get().unwrap(), Some(EDGE - 1));
        assert_eq!(slice.step().get().unwrap(), Some(EDGE));
        assert_eq!(slice.first().get().unwrap(), Some(FAR));

        assert_eq!(rows(&slice.section(EDGE + 1..)), [FAR - EDGE - 1]);
        assert_eq!(rows(&slice.shift(-(EDGE as isize) - 1)), [FAR - EDGE - 1]);
        assert_eq!(rows(&slice.rotate(-3)), [FAR - 3]);
        assert_eq!(rows(&slice.reverse()), [LEN - 1 - FAR]);
        assert_eq!(rows(&slice.shuffle(LEN)), [2 * (FAR - LEN / 2) + 1]);
    });
}

/// Twos, but for a three and a one beyond 2^32.
fn twos(device: &Device) -> Field<u8> {
    let mut field = Field::spread(2, &Slice::ones(device, LEN));
    field.set_row(FAR, 3);
    field.set_row(LEN - 1, 1);
    field
}

fn fields(device: &Device) {
    alone(device, |device| {
        let mut field = twos(device);
        assert_eq!(field.sum(..).get().unwrap(), 2 * LEN as u128);
        assert_eq!(field.between(2, 3, ..).count().get().unwrap(), LEN - 1);
        assert_eq!(field.min(..).get().unwrap(), Some(1));
        assert_eq!(field.row(field.max_rows(..).first()).get().unwrap(), 3);
        assert_eq!(field.pack(&field.ne(2)).to_vec().unwrap(), [3, 1]);
        let indices = Array::from_values(device, &[FAR - EDGE, FAR]).unwrap();
        assert_eq!(field.gather(&indices).to_vec().unwrap(), [2, 3]);

        field.wrapping_add_assign(1, Slice::mask(device, LEN, EDGE..));
        field.set_section(EDGE + 1, &Field::from_values(device, &[1]).unwrap());
        assert_eq!(field.section(EDGE - 1..EDGE + 3).to_vec().unwrap(), [2, 3, 1, 3]);
        assert_eq!(rows(&field.eq(0)), [FAR]);
    });
}

fn arrays(device: &Device) {
    alone(device, |device| {
        let array = twos(device).to_array();
        assert_eq!(array.len(), LEN);
        let field = Field::from_array(&array);
        drop(array);
        assert_eq!(field.width(), 2);
        assert_eq!(rows(&field.ne(2)), [FAR, LEN - 1]);
        assert_eq!(field.row(FAR).get().unwrap(), 3);
    });
}
