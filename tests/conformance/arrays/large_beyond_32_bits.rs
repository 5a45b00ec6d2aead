//! More than 2^32 bytes in an array, made on a GPU, with answers known in closed form.

use star_machine::{Array, Border, Combine, Device, Nested, Options, Slice};

use crate::support::devices::{Target, another, report_skip, turn_for_memory};

/// Two rows, of which the second ends beyond 2^32.
const COLUMNS: usize = (1 << 31) + 50_001;
const LEN: usize = 2 * COLUMNS;
/// An element that a 32-bit index would take for element 70,001.
const FAR: usize = (1 << 32) + 70_001;
const MOST_BYTES: usize = 24 << 30;

#[test]
fn cuda() {
    Target::Cuda.run(|shared| {
        let _turn = turn_for_memory();
        if shared.info().memory < MOST_BYTES + (1 << 30) {
            return report_skip(&format!("arrays of 2^32 bytes: {shared} has less than 25 GiB"));
        }
        bytes(&another(shared, Options::default().memory_limit(MOST_BYTES)));
    });
}

fn bytes(device: &Device) {
    let indices = |indices: &[usize]| Array::from_values(device, indices).unwrap();
    let marked = |flags: Slice| flags.indices().to_vec().unwrap();

    // Twos, but for one nine.
    let mut x = Array::filled(device, [LEN], 1_u8) + 1;
    x.set_section(0, FAR, &Array::filled(device, [1], 9));
    let (nines, sum) = (x.eq(9), (2 * LEN + 7) as u8);
    assert_eq!(marked(nines.clone()), [FAR]);
    assert_eq!((x.sum().get().unwrap(), x.argmax().get().unwrap()), (sum, Some(FAR)));
    assert_eq!(x.gather(&indices(&[FAR, FAR - (1 << 32)])).to_vec().unwrap(), [9, 2]);

    assert_eq!(marked(x.reverse(0).eq(9)), [LEN - 1 - FAR]);
    assert_eq!(marked(x.shift([3], Border::Clamp).eq(9)), [FAR + 3]);
    let matrix = x.reshape([2, COLUMNS]);
    assert_eq!(marked(matrix.rotate([1, -1]).eq(9)), [FAR - COLUMNS - 1]);
    assert_eq!(marked(matrix.transpose().eq(9)), [2 * (FAR - COLUMNS) + 1]);

    assert_eq!(x.scan(Combine::Max).eq(9).count().get().unwrap(), LEN - FAR);
    assert_eq!(matrix.reduce_axis(1, Combine::Max).to_vec().unwrap(), [2, 9]);
    assert_eq!(marked(matrix.reduce_axis(0, Combine::Max).eq(9)), [FAR - COLUMNS]);
    let rows = Nested::from_offsets(&x, &indices(&[0, FAR, FAR + 1, LEN]));
    assert_eq!(rows.reduce(Combine::Max).to_vec().unwrap(), [2, 9, 2]);

    assert_eq!(x.pack(&nines).to_vec().unwrap(), [9]);
    assert_eq!(marked(x.pack(&Slice::mask(device, LEN, 1..)).eq(9)), [FAR - 1]);
    assert_eq!(marked(x.unpack(&Slice::mask(device, LEN, 2..), 0).eq(9)), [FAR + 2]);
    assert_eq!(marked(x.sort().eq(9)), [LEN - 1]);
}
