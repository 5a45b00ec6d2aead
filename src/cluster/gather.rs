//! Every rank's bytes to every rank: up a binomial tree to rank 0, and down again.
//!
//! MPI's own collectives cannot be given up when a rank fails.

use std::iter::successors;

use super::link::Link;
use super::note::Lane;
use crate::paths::{Ranks, Result};

pub(super) fn gather(link: &Link, bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    let rank = link.rank();
    // A rank's parent is itself without its lowest bit, so each subtree is a run of ranks.
    let steps = successors(Some(1), |step| Some(step * 2)).take_while(|step| rank & step == 0);
    let children = steps.map(|step| rank + step).take_while(|&child| child < link.count());
    let receive = |from| link.receive_on(Lane::Gather, from, |length| vec![0; length]);

    let mut packed = [&(bytes.len() as u64).to_le_bytes(), bytes].concat();
    for child in children.clone() {
        packed.extend(receive(child)?);
    }
    if rank > 0 {
        let parent = rank & (rank - 1);
        link.send_on(Lane::Gather, parent, &packed)?;
        packed = receive(parent)?;
    }
    for child in children {
        link.send_on(Lane::Gather, child, &packed)?;
    }
    Ok(unpack(&packed))
}

/// Each rank's bytes follow their length.
fn unpack(mut packed: &[u8]) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    while let Some((length, rest)) = packed.split_first_chunk() {
        let bytes;
        (bytes, packed) = rest.split_at(u64::from_le_bytes(*length) as usize);
        all.push(bytes.to_vec());
    }
    all
}
