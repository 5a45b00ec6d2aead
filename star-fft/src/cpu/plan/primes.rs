//! Lengths with a large prime factor, as cyclic convolutions of a quick length.

use super::factors::{largest_prime, padded_length};
use super::layout::Lines;
use super::planner::Planner;
use super::{Operation, Role};
use crate::cpu::tuning::{LARGEST_RADER_FACTOR, LARGEST_RADER_PRIME};

impl Planner {
    pub fn convolution(&mut self, len: usize, from: &Lines, to: &Lines, role: Role) {
        let suits_rader = len <= LARGEST_RADER_PRIME
            && largest_prime(len - 1).is_some_and(|factor| factor <= LARGEST_RADER_FACTOR)
            && (2..=len.isqrt()).all(|divisor| !len.is_multiple_of(divisor));
        if suits_rader {
            self.rader(len, from, to, role)
        } else {
            self.bluestein(len, from, to, role)
        }
    }

    /// In the order of a generator's powers, all points but the first meet the roots cyclically.
    fn rader(&mut self, prime: usize, from: &Lines, to: &Lines, role: Role) {
        // Room for whole vectors keeps the second line aligned.
        let room = prime.next_multiple_of(self.registers.lanes);
        let (there, back) = (self.scratch_lines(room, 0, to), self.scratch_lines(room, 0, to));
        self.map(Operation::RaderOrder { prime }, from, &there);
        self.complex(prime - 1, &there, &back, Role::default());
        self.map(Operation::RaderFilter { prime, role }, &back, &there);
        self.complex(prime - 1, &there, &back, Role { is_opposite: true, ..role });
        self.map(Operation::NaturalOrder { prime }, &back, to);
    }

    /// Between two chirps, any transform is a convolution, and that may be padded.
    fn bluestein(&mut self, len: usize, from: &Lines, to: &Lines, role: Role) {
        let padded = padded_length(len);
        // The filter is made in `f64`, with as much scratch.
        self.plan.table_bytes += (len + padded) * self.registers.element + 32 * padded;
        let (signal, spectrum) =
            (self.scratch_lines(padded, 0, to), self.scratch_lines(padded, 0, to));
        self.map(Operation::Chirp { len, padded }, from, &signal);
        self.complex(padded, &signal, &spectrum, Role::default());
        self.map(Operation::Filter { len, padded }, &spectrum, &spectrum);
        self.complex(padded, &spectrum, &signal, Role { is_opposite: true, ..role });
        self.map(Operation::Chirp { len, padded: len }, &signal, to);
    }
}
