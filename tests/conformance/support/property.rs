//! Property tests that draw the same cases on every run, and write no files.

use proptest::prelude::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// A failure is shrunk, and the least failing input is printed.
pub fn holds<S: Strategy>(cases: u32, inputs: S, property: impl Fn(S::Value)) {
    let cases = (cases as usize).div_ceil(*super::sampling::ONE_IN) as u32;
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let outcome = runner.run(&inputs, |input| {
        property(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
