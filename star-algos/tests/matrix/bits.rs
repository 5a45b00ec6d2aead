//! The closure of bit tables, against a search from each vertex.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use star_machine::paths::transitive_closure;
use star_machine::{Device, Table};

on_the_best_devices!(random_graphs, a_table_that_is_not_square);

/// Checks the rows of every `step`-th vertex.
pub fn check(device: &Device, n: usize, arcs: &[(usize, usize)], step: usize) {
    let table =
        Table::from_ones(device, n, n, arcs.iter().map(|&(tail, head)| (head, tail))).unwrap();
    let closure = transitive_closure(table).unwrap();
    let mut heads = vec![Vec::new(); n];
    arcs.iter().for_each(|&(tail, head)| heads[tail].push(head));
    let mut pairs = 0;
    for source in (0..n).rev().step_by(step) {
        let (mut is_reached, mut open) = (vec![false; n], vec![source]);
        while let Some(vertex) = open.pop() {
            if !std::mem::replace(&mut is_reached[vertex], true) {
                open.extend(&heads[vertex]);
            }
        }
        assert!(closure.reachable_from(source).unwrap() == is_reached, "from {source} of {n}");
        pairs += is_reached.iter().filter(|&&is_reached| is_reached).count() as u64 - 1;
    }
    assert!(step > 1 || closure.reachable_pairs().unwrap() == pairs);
}

pub fn random_arcs(n: usize, count: usize) -> Vec<(usize, usize)> {
    let rng = &mut StdRng::seed_from_u64(n as u64);
    (0..count).map(|_| (rng.random_range(0..n), rng.random_range(0..n))).collect()
}

fn random_graphs(device: &Device) {
    for n in [0, 1, 2, 15, 17, 64, 65, 511, 512, 513, 1025, 1700] {
        check(device, n, &random_arcs(n, n + n / 3), 1);
        let mut acyclic = random_arcs(n, 6 * n);
        acyclic.retain(|&(tail, head)| tail * 389 % n < head * 389 % n);
        check(device, n, &acyclic, 1);
        // One path, which visits the rounds in no order.
        check(device, n, &(1..n).map(|i| ((i - 1) * 389 % n, i * 389 % n)).collect::<Vec<_>>(), 1);
    }
}

fn a_table_that_is_not_square(device: &Device) {
    let refusal = transitive_closure(Table::from_ones(device, 3, 4, []).unwrap()).unwrap_err();
    assert!(refusal.to_string().ends_with("must be square: 3 and 4"), "{refusal}");
}
