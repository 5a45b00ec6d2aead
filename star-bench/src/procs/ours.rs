//! star-machine as a contender, called through its public interface as a user would.

use std::hint::black_box;
use std::time::Duration;

use star_machine::{Array, Comparison, Field, Slice};

use super::case::Procedure;
use super::generate::{KeySequence, Keys, Value};
use super::inputs::Inputs;
use super::oracle::{Answer, wide};
use super::transfer::HostEnd;
use crate::{Contender, Result};

type Boxed<'a> = Box<dyn Contender + 'a>;

pub(crate) fn contender<T: Value>(inputs: Inputs<'_, T>) -> Result<Boxed<'_>> {
    use Procedure as P;
    let (left, right, mask) = (&inputs.left.field, &inputs.right.field, &inputs.mask.slice);
    let array = &inputs.left.array;
    let width = inputs.case.bits as usize;
    let as_slice = |field: &Field<T>| field.eq(T::truncate(1));
    Ok(match inputs.case.procedure {
        P::Match => producing(inputs, move |k| left.compare(Comparison::Equal, k.key, mask), bits),
        P::Less => producing(inputs, move |k| left.compare(Comparison::Less, k.key, mask), bits),
        P::Between => producing(inputs, move |k| left.between(k.low, k.high, mask), bits),
        P::Compare => producing(inputs, move |_| left.compare(Comparison::Less, right, mask), bits),
        P::Min => number(inputs, move || left.min(mask), |min| Ok(min.get()?.map(wide))),
        P::Sum => number(inputs, move || left.sum(mask), |sum| Ok(Some(sum.get()?))),
        P::Add => producing(inputs, move |_| left.wrapping_add(right, mask), field),
        P::Merge => {
            let merge = move |target: &mut Field<T>, _| {
                target.merge(right, mask);
                Ok(())
            };
            updating(inputs, left.duplicate(), merge, field)
        }
        P::ToField => producing(inputs, move |_| Field::from_array_with_width(array, width), field),
        P::ToArray => producing(inputs, move |_| left.to_array(), Inputs::accepts_array),
        P::Upload | P::UploadPinned => {
            let source = HostEnd::new(&inputs)?;
            let target = Array::zeros(inputs.device, source.len());
            let upload = move |target: &mut Array<T>, _| Ok(target.copy_from(&source)?);
            updating(inputs, target, upload, Inputs::accepts_array)
        }
        P::Download | P::DownloadPinned => updating(
            inputs,
            HostEnd::new(&inputs)?,
            move |target, _| Ok(inputs.left.padded.copy_to(target)?),
            |inputs, keys, target| Ok(inputs.accepts_values(keys, target)),
        ),
        P::And => {
            let (left, right) = (as_slice(left), as_slice(right));
            producing(inputs, move |_| &left & &right, bits)
        }
        P::Count => {
            let slice = as_slice(left);
            number(inputs, move || slice.count(), |count| Ok(Some(count.get()? as u128)))
        }
        P::First => {
            let slice = as_slice(left);
            number(inputs, move || slice.first(), |row| Ok(row.get()?.map(|row| row as u128)))
        }
    })
}

/// Our own copy of an array: a yardstick for transposition that needs no compiler.
pub(crate) fn copy<T: Value>(inputs: Inputs<'_, T>) -> Result<Boxed<'_>> {
    Ok(producing(inputs, move |_| inputs.left.array.duplicate(), Inputs::accepts_array))
}

fn bits<T: Value>(inputs: &Inputs<'_, T>, keys: Keys<T>, slice: &Slice) -> Result<bool> {
    let mut bits = slice.to_bitvec()?;
    bits.set_uninitialized(false);
    Ok(bits.len() == inputs.case.rows && inputs.accepts(keys, Answer::Bits(bits.as_raw_slice())))
}

fn field<T: Value>(inputs: &Inputs<'_, T>, keys: Keys<T>, field: &Field<T>) -> Result<bool> {
    let shape = (inputs.case.rows, inputs.case.bits as usize);
    Ok(inputs.accepts_array(keys, &field.to_array())? && (field.len(), field.width()) == shape)
}

/// A call whose result is a number, which stays on the device until it is checked.
fn number<'a, T: Value, R: 'a>(
    inputs: Inputs<'a, T>,
    call: impl Fn() -> R + 'a,
    read: impl Fn(&R) -> Result<Option<u128>> + 'a,
) -> Boxed<'a> {
    producing(
        inputs,
        move |_| call(),
        move |inputs, keys, result| Ok(inputs.accepts(keys, Answer::Number(read(result)?))),
    )
}

/// A call that returns a new value.
fn producing<'a, T: Value, R: 'a>(
    inputs: Inputs<'a, T>,
    call: impl Fn(Keys<T>) -> R + 'a,
    check: impl Fn(&Inputs<'a, T>, Keys<T>, &R) -> Result<bool> + 'a,
) -> Boxed<'a> {
    let replace = move |latest: &mut Option<R>, keys| {
        // Dropped first, so that the pool hands out the same buffer, as a peer reuses its own.
        *latest = None;
        *latest = Some(call(keys));
        Ok(())
    };
    updating(inputs, None, replace, move |inputs, keys, latest| {
        latest.as_ref().map_or(Ok(false), |result| check(inputs, keys, result))
    })
}

/// A call that writes to `target`.
fn updating<'a, T: Value, R: 'a>(
    inputs: Inputs<'a, T>,
    target: R,
    call: impl Fn(&mut R, Keys<T>) -> Result<()> + 'a,
    check: impl Fn(&Inputs<'a, T>, Keys<T>, &R) -> Result<bool> + 'a,
) -> Boxed<'a> {
    Box::new(Ours { inputs, keys: inputs.keys(), target, call, check })
}

struct Ours<'a, T: Value, R, Call, Check> {
    inputs: Inputs<'a, T>,
    keys: KeySequence<T>,
    target: R,
    call: Call,
    check: Check,
}

impl<'a, T: Value, R, Call, Check> Contender for Ours<'a, T, R, Call, Check>
where
    Call: Fn(&mut R, Keys<T>) -> Result<()>,
    Check: Fn(&Inputs<'a, T>, Keys<T>, &R) -> Result<bool>,
{
    fn time(&mut self, calls: u64) -> Result<Duration> {
        self.inputs.time(calls, || (self.call)(black_box(&mut self.target), self.keys.advance()))
    }

    fn verify(&mut self) -> Result<bool> {
        (self.check)(&self.inputs, self.keys.latest(), &self.target)
    }
}
