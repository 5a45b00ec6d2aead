//! `.npy` arrays of any rank.

use star_algos::paths::Precision;
use star_fft::Complex;

use super::{Contents, PURPOSE, wrong};
use crate::binary::{Kind, Numbers};
use crate::error::Result;
use crate::npy::Array;
use crate::signal::file::Source;
use crate::signal::samples::{Form, Samples, coordinates};
use crate::text::Bytes;

pub(super) fn read(bytes: &Bytes) -> Result<Contents> {
    let Array { shape, column_major, is_complex, numbers } = Array::parse(&bytes.content)?;
    if shape.is_empty() {
        return Err(wrong("the array is a single number, with no axis to transform"));
    }
    let place_in_file = |offset| match column_major {
        true => coordinates(offset, &shape)
            .zip(shape.iter().rev())
            .fold(0, |place, (here, length)| place * length + here),
        false => offset,
    };
    let number = |index| numbers.get(index).to_f64();
    let form = Form { precision: precision_of(&numbers), is_complex };
    let samples = Samples::collect(&shape, form, (&bytes.budget, PURPOSE), |offset| {
        match place_in_file(offset) {
            place if is_complex => Complex::new(number(2 * place), number(2 * place + 1)),
            place => number(place).into(),
        }
    })?;
    Ok(Contents::plain(samples, Source::Array))
}

/// Floats keep their precision, and all else is transformed in `f64`.
pub(super) fn precision_of(numbers: &Numbers<'_>) -> Precision {
    if numbers.kind == Kind::Float && numbers.width <= 4 { Precision::F32 } else { Precision::F64 }
}
