//! Arrays, host buffers, and the views that lend their memory.

use std::panic::{AssertUnwindSafe, catch_unwind};

use star_machine::{
    Array, CudaSpan, Device, Element, Field, HostBuffer, Slice, Table, View, ViewMut,
};

use crate::model::bits;
use crate::support::data::{self, Density, Random};
use crate::support::devices::is_cpu;
use crate::support::expect;

on_every_device!(copies, host_buffers, lent_arrays, lent_planes, writes_to_lent_planes);

fn copies(device: &Device) {
    fn check<T: Element + Default>(device: &Device, element: fn(u64) -> T) {
        for len in data::SMALL_LENS {
            describe!("{len} of {}", std::any::type_name::<T>());
            let random = &mut Random::new(len);
            let values: Vec<T> = (0..len).map(|_| element(random.next())).collect();
            let array = Array::from_values(device, &values).unwrap();
            assert_eq!((array.len(), array.is_empty(), array.device()), (len, len == 0, device));
            expect::same(&array.duplicate().to_vec().unwrap(), &values);

            let mut target = Array::<T>::zeros(device, len);
            let zeros = target.clone();
            target.copy_from(&values).unwrap();
            let mut back = vec![element(1); len];
            target.copy_to(&mut back).unwrap();
            expect::same(&back, &values);
            expect::repeats(&zeros.to_vec().unwrap(), len, &[T::default()]);
        }
    }
    check(device, |x| x as u8);
    check(device, |x| x as i16);
    check(device, |x| x as f32);
    check(device, |x| x);
}

fn host_buffers(device: &Device) {
    for len in [0, 1, 17, 4097] {
        describe!("{len} elements");
        let mut buffer = HostBuffer::<u32>::zeros(device, len).unwrap();
        expect::repeats(&buffer, len, &[0]);
        let values: Vec<u32> = (1..=len as u32).collect();
        buffer.copy_from_slice(&values);
        let array = Array::from_values(device, &buffer[len / 3..]).unwrap();
        // The transfer is over, so this must not reach the array.
        buffer.fill(0);
        array.copy_to(&mut buffer[..array.len()]).unwrap();
        expect::same(&buffer, &[&values[len / 3..], &vec![0; len / 3]].concat());
    }
}

fn lent_arrays(device: &Device) {
    let mut array = Array::from_values(device, &[1_i32, 2, 3]).unwrap();
    let before = array.clone();
    let look = |view: View<'_, i32>| {
        assert_eq!((view.shape(), view.strides()), (&[3][..], &[1][..]));
        assert_eq!(view.as_slice(), is_cpu(device).then_some(&[1, 2, 3][..]));
        view.as_cuda()
    };
    let shared = array.lend(look).unwrap();
    assert_eq!(shared.is_none(), is_cpu(device));

    let write = |mut view: ViewMut<'_, i32>| {
        view.as_mut_slice().into_iter().for_each(|elements| elements[1] = -2);
        view.as_cuda()
    };
    let own = array.lend_mut(write).unwrap();
    assert_eq!(before.to_vec().unwrap(), [1, 2, 3]);
    assert_eq!(array.to_vec().unwrap(), [1, if is_cpu(device) { -2 } else { 2 }, 3]);
    if let Some((shared, own)) = shared.zip(own) {
        assert_ne!(own.address, shared.address, "a clone would see the writes");
        assert_eq!((own.ordinal, own.stream, own.address % 64), (0, shared.stream, 0));
    }
}

fn lent_planes(device: &Device) {
    for len in [0, 1, 64, 65, 513, 40_000] {
        describe!("{len} rows");
        let columns = [1, 2, 3].map(|seed| Random::new(seed).bits(len, Density::Half));
        let mut table = Table::zeros(device, len, 3);
        (0..3).for_each(|j| table.set_column(j, &data::slice(device, &columns[j])));
        let look = |view: View<'_, u64>, columns: &[Vec<bool>]| {
            assert_eq!(
                (view.shape(), view.strides()[1]),
                (&[columns.len(), len.div_ceil(64)][..], 1)
            );
            assert_eq!(view.as_cuda().is_none(), is_cpu(device));
            let Some(words) = view.as_slice() else { return };
            for (j, column) in columns.iter().enumerate() {
                for (i, run) in column.chunks(64).enumerate() {
                    assert_eq!(u128::from(words[j * view.strides()[0] + i]), bits::to_number(run));
                }
            }
        };
        table.lend(|view| look(view, &columns)).unwrap();
        table.columns(1..).lend(|view| look(view, &columns[1..])).unwrap();
        table.column(2).lend(|view| look(view, &columns[2..])).unwrap();
    }
}

/// On a GPU, where the tests have no kernel of their own, the loan must just change nothing.
fn writes_to_lent_planes(device: &Device) {
    let fill = |mut view: ViewMut<'_, u64>| view.as_mut_slice().map(|words| words.fill(!0));
    for len in [0, 1, 65, 512, 513, 40_000] {
        describe!("{len} rows");
        let mut field = Field::<u8>::zeros(device, len, 3);
        let (clone, mut column) = (field.clone(), field.column(1));
        assert_eq!(field.lend_mut(fill).unwrap().is_some(), is_cpu(device));
        expect::field(&field, 3, &vec![if is_cpu(device) { 7 } else { 0 }; len]);
        expect::slice(&column, &vec![false; len]);
        column.lend_mut(fill).unwrap();
        expect::slice(&column, &vec![is_cpu(device); len]);
        expect::field(&clone, 3, &vec![0; len]);
    }

    let mut slice = Slice::zeros(device, 65);
    let give_up = |view: ViewMut<'_, u64>| std::panic::resume_unwind(Box::new(fill(view)));
    assert!(catch_unwind(AssertUnwindSafe(|| slice.lend_mut::<()>(give_up))).is_err());
    expect::slice(&slice, &[is_cpu(device); 65]);
}

#[test]
fn views_of_foreign_memory() {
    let mut elements = [0_u16, 1, 2, 3, 4, 5, 6];
    let view = View::from_slice(&elements).strided(&[2, 2], &[3, 1]).unwrap();
    assert_eq!((view.shape(), view.strides()), (&[2, 2][..], &[3, 1][..]));
    assert_eq!((view.as_slice(), view.as_cuda()), (Some(&elements[..5]), None));
    let reshape = |shape, strides| View::from_slice(&elements).strided(shape, strides);
    assert_eq!(reshape(&[0, 9], &[9, 9]).unwrap().as_slice(), Some(&[][..]));
    assert!(expect::failure(reshape(&[2, 4], &[4, 1])).to_string().contains("exceeds 7"));
    assert!(expect::failure(reshape(&[usize::MAX], &[usize::MAX])).to_string().contains("exceeds"));
    assert!(expect::failure(reshape(&[2, 2], &[1])).to_string().contains("axes"));

    ViewMut::from_slice(&mut elements).as_mut_slice().unwrap()[6] = 9;
    assert_eq!(elements[6], 9);

    let span = CudaSpan { address: 0, stream: 0, ordinal: 1 };
    // SAFETY: any span holds no elements.
    let view = unsafe { View::<f32>::from_cuda(span, 0) };
    assert_eq!((view.as_slice(), view.as_cuda()), (None, Some(span)));
}
