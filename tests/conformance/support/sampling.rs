//! Fewer cases of every test, for runs under a sanitizer, which makes each launch very slow.

use std::sync::LazyLock;

/// One case in this many is run.
pub static ONE_IN: LazyLock<usize> = LazyLock::new(|| {
    std::env::var("STAR_TEST_ONE_IN").map_or(1, |number| {
        let number = number.parse().ok().filter(|&number| number > 0);
        number.expect("STAR_TEST_ONE_IN must be a positive integer")
    })
});

/// The cases to run. The middle one is always among them: the first is often empty.
pub fn sampled<T>(cases: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let cases: Vec<T> = cases.into_iter().collect();
    let first = cases.len() / 2 % *ONE_IN;
    cases.into_iter().skip(first).step_by(*ONE_IN)
}
