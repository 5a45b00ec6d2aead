//! Arithmetic on shapes and strides. An axis of length 1 is never stepped along, so its stride
//! does not count.

/// The strides of elements that lie side by side in row-major order.
pub(crate) fn packed(shape: &[usize]) -> Vec<isize> {
    side_by_side(shape, (0..shape.len()).rev())
}

/// The strides of a copy without gaps or reversals, whose axes nest in the same order.
pub(crate) fn compacted(shape: &[usize], strides: &[isize]) -> Vec<isize> {
    side_by_side(shape, innermost_first(strides))
}

fn side_by_side(shape: &[usize], order: impl IntoIterator<Item = usize>) -> Vec<isize> {
    let (mut strides, mut stride) = (vec![0; shape.len()], 1);
    for axis in order {
        strides[axis] = stride;
        stride *= shape[axis] as isize;
    }
    strides
}

/// The axes by rising stride. Those that repeat one element come last.
pub(crate) fn innermost_first(strides: &[isize]) -> Vec<usize> {
    let mut axes: Vec<usize> = (0..strides.len()).rev().collect();
    axes.sort_by_key(|&axis| strides[axis].unsigned_abs().wrapping_sub(1));
    axes
}

/// Whether both put every element in the same place.
pub(crate) fn agree(shape: &[usize], a: &[isize], b: &[isize]) -> bool {
    shape.iter().zip(a.iter().zip(b)).all(|(&len, (a, b))| len == 1 || a == b)
}

pub(crate) fn has_reversal(shape: &[usize], strides: &[isize]) -> bool {
    shape.iter().zip(strides).any(|(&len, &stride)| len > 1 && stride < 0)
}

/// Whether the bytes from the lowest element to the highest can be counted in an `isize`.
pub(crate) fn is_addressable(shape: &[usize], strides: &[isize], item_bytes: usize) -> bool {
    let reach = |reach: usize, (&len, stride): (&usize, &isize)| {
        reach.saturating_add((len - 1).saturating_mul(stride.unsigned_abs()))
    };
    shape.iter().zip(strides).fold(1, reach) <= isize::MAX as usize / item_bytes
}

/// Whether each axis steps past all those with smaller strides, so that no elements overlap. They
/// must be addressable.
pub(crate) fn is_nested(shape: &[usize], strides: &[isize]) -> bool {
    let stepped = || (0..shape.len()).filter(|&axis| shape[axis] > 1);
    let step = |axis: usize| strides[axis].unsigned_abs();
    stepped().all(|axis| {
        let inner = stepped().filter(|&other| other != axis && step(other) <= step(axis));
        step(axis) > inner.map(|other| (shape[other] - 1) * step(other)).sum()
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn nested_strides_never_overlap() {
        let mut nested = 0;
        for case in 0..27 * 9 * 9 * 9_usize {
            let shape = [case % 3 + 1, case / 3 % 3 + 1, case / 9 % 3 + 1];
            let strides = [27, 27 * 9, 27 * 81].map(|unit| (case / unit % 9) as isize - 2);
            let mut offsets = vec![0];
            for (len, stride) in shape.into_iter().zip(strides) {
                let along = |start| (0..len as isize).map(move |i| start + i * stride);
                offsets = offsets.into_iter().flat_map(along).collect();
            }
            let is_disjoint = offsets.iter().collect::<HashSet<_>>().len() == offsets.len();
            assert!(is_disjoint || !is_nested(&shape, &strides), "{shape:?} {strides:?}");
            nested += usize::from(is_nested(&shape, &strides));
            assert!(is_nested(&shape, &compacted(&shape, &strides)));
        }
        assert!(nested > 1000);
    }

    #[test]
    fn a_compact_copy_keeps_the_order_of_the_axes() {
        assert_eq!(compacted(&[2, 3, 4], &[-2, 100, 5]), [1, 8, 2]);
        assert_eq!(compacted(&[2, 3], &[0, 1]), packed(&[2, 3]));
    }
}
