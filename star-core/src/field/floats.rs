//! IEEE comparison of floats, from integer comparison of their stored keys.
//!
//! The keys order as the floats do, with two exceptions: NaNs lie beyond both infinities, and the
//! two zeros are neighbours, not equals.

use crate::element::sealed::Key;
use crate::isa::{Calculation, Gate};
use crate::value::{Input, Lanes, Value};
use crate::{Comparison, Device, Result};

/// The keys of `-0.0` and `0.0`.
const ZEROS: [i128; 2] = [-1, 0];

/// The keys of a float type.
#[derive(Clone, Copy)]
pub(crate) struct Floats {
    /// From minus infinity to infinity.
    ordered: [i128; 2],
}

impl Floats {
    pub fn of_width(width: usize) -> Self {
        let infinity = if width == 32 { f32::INFINITY.to_key() } else { f64::INFINITY.to_key() };
        Self { ordered: [!infinity, infinity] }
    }

    /// The first and last key that equal `key`, or `None` for a NaN.
    pub fn equals(self, key: i128) -> Option<[i128; 2]> {
        let class = if ZEROS.contains(&key) { ZEROS } else { [key, key] };
        (self.ordered[0]..=self.ordered[1]).contains(&key).then_some(class)
    }

    /// The selected rows in which `a` is not a NaN.
    pub fn numbers(self, lanes: Lanes<'_>, a: Input<'_>, selected: Input<'_>) -> Result<Value> {
        lanes.within(a, self.ordered, selected)
    }

    /// The rows in which `a` is `-0.0`.
    pub fn negative_zeros(self, lanes: Lanes<'_>, a: Input<'_>) -> Result<Value> {
        lanes.within(a, [ZEROS[0]; 2], Input::ONES)
    }

    /// Whether two scalars compare so.
    pub fn compare_scalars(
        self,
        device: &Device,
        comparison: Comparison,
        [a, b]: [Input<'_>; 2],
    ) -> Result<Value> {
        let flag =
            |calculation, inputs: &[Input<'_>]| Value::calculate(device, calculation, inputs, 1);
        let compare =
            |comparison, a, b| flag(Calculation::Compare { comparison, signed: true }, &[a, b]);
        let choose = |condition: Value, a: &Value, otherwise: bool| {
            let [condition, a] = [&condition, a].map(|flag| Input::word(flag, false));
            flag(Calculation::Select, &[condition, a, Input::count(otherwise.into())])
        };
        let both_within = |range: [i128; 2]| {
            let [low, high] = range.map(|end| Input::number(end, true));
            let ends = [(low, a), (a, high), (low, b), (b, high)];
            ends.into_iter().try_fold(Value::known(device, 1, 1), |inside, (lesser, greater)| {
                choose(compare(Comparison::LessOrEqual, lesser, greater)?, &inside, false)
            })
        };
        let [_, if_equal, _] = comparison.accepts();
        let zeros = both_within(ZEROS)?;
        let unless_zeros = flag(Calculation::Xor, &[Input::word(&zeros, false), Input::ONES])?;
        let as_numbers = choose(unless_zeros, &compare(comparison, a, b)?, if_equal)?;
        choose(both_within(self.ordered)?, &as_numbers, comparison == Comparison::NotEqual)
    }

    pub fn compare(
        self,
        lanes: Lanes<'_>,
        comparison: Comparison,
        [a, b]: [Input<'_>; 2],
        selected: Input<'_>,
    ) -> Result<Value> {
        if comparison == Comparison::NotEqual {
            let equal = self.compare(lanes, Comparison::Equal, [a, b], selected)?;
            return lanes.gate(Gate::AndNot, selected, equal.input());
        }
        let [if_less, if_equal, if_greater] = comparison.accepts();
        // What passes against a key that the host knows is one range, found in one sweep.
        if let Some([first, last]) = b.as_number().and_then(|key| self.equals(key)) {
            let low = if if_less {
                self.ordered[0]
            } else if if_equal {
                first
            } else {
                last + 1
            };
            let high = if if_greater {
                self.ordered[1]
            } else if if_equal {
                last
            } else {
                first - 1
            };
            return lanes.within(a, [low, high], selected);
        }
        let both_within =
            |range, selected| lanes.within(b, range, lanes.within(a, range, selected)?.input());
        let ordered = both_within(self.ordered, selected)?;
        let zeros = both_within(ZEROS, selected)?;
        let mut passed = lanes.compare(comparison, a, b, ordered.input())?;
        passed.apply(if if_equal { Gate::Or } else { Gate::AndNot }, zeros.input(), Input::ONES)?;
        Ok(passed)
    }
}
