//! Matrices to and from the host.

use ndarray::{Array2, s};
use star_machine::Device;
use star_machine::paths::{Matrix, Shortest};

use crate::support::devices::is_cpu;

on_the_best_devices!(
    rows_of_several_bands,
    any_layout_of_ndarray,
    lending,
    a_clone_keeps_its_entries
);

fn rows_of_several_bands(device: &Device) {
    let (rows, columns) = (3001, 3003);
    let entries: Vec<u32> = (0..).take(rows * columns).collect();
    let matrix = Matrix::from_values(device, rows, columns, &entries).unwrap();
    assert!(matrix.to_vec().unwrap() == entries);
    assert!(matrix.row(3000).unwrap() == entries[3000 * columns..]);
}

fn any_layout_of_ndarray(device: &Device) {
    let array = Array2::from_shape_fn((5, 7), |(i, j)| (10 * i + j) as f32);
    for view in [array.view(), array.t(), array.slice(s![..;-1, 1..;2]), array.slice(s![.., ..0])] {
        assert_eq!(Matrix::from_ndarray(device, view).unwrap().to_ndarray().unwrap(), view);
    }
}

fn lending(device: &Device) {
    let matrix = Matrix::from_values(device, 2, 3, &[1_u16, 2, 3, 4, 5, 6]).unwrap();
    let look = matrix.lend(|view| {
        let last = view.as_slice().map(|entries| entries[view.strides()[0] + 2]);
        (view.shape().to_vec(), last, view.as_cuda().is_some())
    });
    assert_eq!(look.unwrap(), (vec![2, 3], is_cpu(device).then_some(6), !is_cpu(device)));
}

fn a_clone_keeps_its_entries(device: &Device) {
    let weights = Matrix::from_values(device, 2, 2, &[5, 1, 2, 5]).unwrap();
    assert_eq!(weights.clone().closure(Shortest).unwrap().to_vec().unwrap(), [0, 1, 2, 0]);
    assert_eq!(weights.to_vec().unwrap(), [5, 1, 2, 5]);
}
