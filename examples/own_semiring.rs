//! A semiring of your own: the shortest trips that one charge of a battery lasts for.
//!
//!     cargo run --release --example own_semiring [DEVICE]
//!
//! Its two operations are written once, and run on the CPU's vectors or as a CUDA kernel.

use std::time::Instant;

use star_machine::Device;
use star_machine::paths::{Lanes, Matrix, Result, Routes, Selective, Semiring};

/// Kilometres, of which there must be fewer than `RANGE`.
#[derive(Clone, Copy)]
struct OnOneCharge<const RANGE: u16>;

impl<const RANGE: u16> Semiring<u16> for OnOneCharge<RANGE> {
    const ZERO: u16 = u16::MAX;
    const ONE: u16 = 0;
    const DOMAIN: std::ops::RangeInclusive<u16> = 0..=RANGE - 1;

    #[inline(always)]
    fn add<L: Lanes<u16>>(one_way: L, another: L) -> L {
        one_way.min(another)
    }

    #[inline(always)]
    fn mul<L: Lanes<u16>>(first: L, then: L) -> L {
        // The sum saturates, so no trip and a further leg are still no trip.
        let trip = first + then;
        trip.if_less(L::constant(RANGE), trip, L::constant(Self::ZERO))
    }
}

impl<const RANGE: u16> Selective<u16> for OnOneCharge<RANGE> {}

const VAN: OnOneCharge<200> = OnOneCharge;

/// The trips between towns on a square grid, whose roads are 7 km across and 11 km down.
fn trips(device: &Device, side: usize) -> Result<Routes<u16>> {
    let towns = side * side;
    let across = (0..towns).filter(|town| town % side > 0).map(|town| (town - 1, town, 7));
    let down = (side..towns).map(|town| (town - side, town, 11));
    let both_ways = across.chain(down).flat_map(|(a, b, km)| [(a, b, km), (b, a, km)]);
    Matrix::from_edges(device, VAN, towns, both_ways)?.routes(VAN)
}

fn main() -> Result<()> {
    const SIDE: usize = 40;
    let device = star_machine::open(&std::env::args().nth(1).unwrap_or("auto".into()))?;
    let start = Instant::now();
    let trips = trips(&device, SIDE)?;
    let from_corner = trips.values().row(0)?;
    println!("{} towns on {device:?}, in {:.1?}", from_corner.len(), start.elapsed());

    let in_range = from_corner.iter().filter(|&&km| km != u16::MAX).count();
    println!("{in_range} are in range of town 0");
    for town in [2 * SIDE + 3, SIDE * SIDE - 1] {
        match trips.path(0, town)? {
            Some(path) => println!("town {town}: {} km, by {path:?}", from_corner[town]),
            None => println!("town {town}: out of range"),
        }
    }
    Ok(())
}

#[test]
fn a_trip_is_as_long_as_its_streets_unless_that_is_out_of_range() -> Result<()> {
    let side = 14;
    let from_corner = trips(&star_machine::open("auto")?, side)?.values().row(0)?;
    for (town, km) in from_corner.into_iter().enumerate() {
        let streets = (7 * (town % side) + 11 * (town / side)) as u16;
        assert_eq!(km, if streets < 200 { streets } else { u16::MAX });
    }
    Ok(())
}
