//! A ring on the cluster, as a library user makes one.

use star_machine::Device;
use star_machine::paths::Shortest;

use super::*;

/// No number of ranks or tiles divides it.
const VERTICES: usize = 331;

fn fill(from: usize, row: &mut [i32]) {
    for (to, arc) in row.iter_mut().enumerate() {
        *arc = if from == to { 0 } else { 1 + ((from * 7919) ^ (to * 104_729)) as i32 % 1000 };
    }
}

fn by_triple_loop() -> Vec<[i32; VERTICES]> {
    let mut rows = vec![[0; VERTICES]; VERTICES];
    rows.iter_mut().enumerate().for_each(|(from, row)| fill(from, row));
    for pivot in 0..VERTICES {
        let onward = rows[pivot];
        for row in &mut rows {
            for to in 0..VERTICES {
                row[to] = row[to].min(row[pivot] + onward[to]);
            }
        }
    }
    rows
}

#[test]
fn each_row_is_right_and_on_one_rank() {
    for count in [1, 2, 3, 5] {
        passes(count, "", |cluster| {
            let (device, ring) = (Device::cpu(), cluster.ring());
            let (distances, expected) =
                (ring.closure(&device, Shortest, VERTICES, fill).unwrap(), by_triple_loop());
            assert!(distances.own_rows().all(|row| distances.row(row).unwrap() == expected[row]));
            let own = Vec::from_iter(distances.own_rows().flat_map(usize::to_le_bytes));
            let all = cluster.link().gather(&own).unwrap().concat();
            assert!(all.into_iter().eq((0..VERTICES).flat_map(usize::to_le_bytes)));
        });
    }
}

#[test]
fn a_negative_cycle_is_reported_once() {
    let ended = job(3, "", |cluster| {
        let result = cluster.ring().closure(&Device::cpu(), Shortest, VERTICES, |from, row| {
            fill(from, row);
            row[300] -= if from == 299 { 5000 } else { 0 };
        });
        cluster.finish(result, |error| println!("reported {error}")).is_none().into()
    });
    if let Some(ended) = ended {
        let is_one = matches!(ended.said("reported ")[..], [one] if one.contains("negative cycle"));
        assert!(is_one && ended.code == Some(1), "{ended:?}");
    }
}
