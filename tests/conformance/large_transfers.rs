//! Transfers on both sides of the sizes at which they are split, staged or made in parallel.

use star_machine::{Array, Device, HostBuffer};

use crate::support::data::{self, PERIOD, Random};
use crate::support::expect;

on_the_best_devices!(through_vectors, through_host_buffers);

const MIB: usize = 1 << 20;

/// Lengths in bytes, each with contents of its own, so that a stale buffer shows.
fn contents() -> impl Iterator<Item = Vec<u8>> {
    let around =
        [1, 2, 4, 8, 16, 32].into_iter().flat_map(|x| [x * MIB - 1, x * MIB, x * MIB + 65]);
    around.chain([64 * MIB + 1, 100 * MIB - 3]).map(|len| {
        let random = &mut Random::new(len);
        data::repeated(&(0..PERIOD).map(|_| random.next() as u8).collect::<Vec<_>>(), len)
    })
}

fn through_vectors(device: &Device) {
    for bytes in contents() {
        describe!("{} bytes", bytes.len());
        let mut array = Array::from_values(device, &bytes).unwrap();
        let mut back = array.duplicate().to_vec().unwrap();
        expect::same(&back, &bytes);
        // Every byte moves up by one, so none of the first upload may stay.
        let shifted = &[&[0], &bytes[..]].concat()[..bytes.len()];
        array.copy_from(shifted).unwrap();
        array.copy_to(&mut back).unwrap();
        expect::same(&back, shifted);
    }
}

fn through_host_buffers(device: &Device) {
    let mut buffer = HostBuffer::<u8>::zeros(device, 100 * MIB).unwrap();
    for bytes in contents() {
        let len = bytes.len();
        describe!("{len} bytes");
        buffer[1..=len].copy_from_slice(&bytes);
        let array = Array::from_values(device, &buffer[1..=len]).unwrap();
        // Were the upload still under way, it would carry these zeros.
        buffer[len - 4096..len + 3].fill(0);
        array.copy_to(&mut buffer[..len]).unwrap();
        expect::same(&buffer[..len], &bytes);
        assert_eq!(buffer[len..len + 3], [0; 3], "the download went too far");
    }
}
