//! Bad input is an error that names its cause and its call, captured or not, and harms nothing.

/// Checks each line of `"operation", "part of the cause": call;`.
macro_rules! faults {
    ($device:expr, $given:ident; $($operation:literal, $cause:literal: $call:expr;)*) => {
        super::reject($device, &[$(($operation, $cause, &|$given: &Given| super::Dynamic::from($call))),*])
    };
}

mod operands;
mod settings;

use std::panic::Location;

use star_machine::{Array, Device, Nested, Program, Scalar, Slice};

use crate::support::arrays::Dynamic;
use crate::support::{expect, parallel};

/// The arguments of each case: a capture knows their shapes, but not their contents.
#[derive(Clone)]
struct Given {
    /// 0 to 5, with one axis.
    x: Array<i32>,
    /// The same, in two rows of three.
    m: Array<i32>,
    six: Scalar<usize>,
}

star_machine::data!(Given { x, m, six });

impl Given {
    fn new(device: &Device) -> Self {
        let x = Array::range(device, 6, 0, 1);
        Self { m: x.reshape([2, 3]).duplicate(), x, six: Scalar::new(device, 6) }
    }

    fn on(&self) -> &Device {
        self.x.device()
    }

    fn ones(&self, len: usize) -> Slice {
        Slice::ones(self.on(), len)
    }

    /// These numbers, in an array that depends on the arguments.
    fn list(&self, numbers: &[usize]) -> Array<usize> {
        Array::from_values(self.on(), numbers).unwrap() + (&self.six - 6)
    }

    fn rows(&self) -> Nested<i32> {
        Nested::from_lengths(&self.x, &self.list(&[2, 4]))
    }
}

/// The operation that is blamed, a part of the cause, and the call.
type Fault<'a> = (&'a str, &'a str, &'a (dyn Fn(&Given) -> Dynamic + Sync));

#[track_caller]
fn reject(device: &Device, faults: &[Fault<'_>]) {
    let file = Location::caller().file();
    parallel::for_each(faults.iter(), |&(operation, cause, call)| {
        describe!("`{operation}` should fail with {cause:?}");
        let given = Given::new(device);
        let captured =
            Program::capture(device, &given, call).and_then(|program| program.run(&given));
        for error in [expect::failure(call(&given).check()), expect::failure(captured)] {
            assert!(error.to_string().starts_with(&format!("`{operation}` at {file}")), "{error}");
            assert!(error.kind().to_string().contains(cause), "{error}");
        }
        assert_eq!([given.x, given.m].map(|x| x.to_vec().unwrap()), [[0, 1, 2, 3, 4, 5]; 2]);
    });
}
