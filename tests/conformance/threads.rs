//! Devices and values may be shared among threads.

use std::sync::{Barrier, mpsc};
use std::thread;

use rayon::prelude::*;
use star_machine::{
    Array, Device, Error, Field, HostBuffer, Scalar, Slice, Table, View, ViewMut, Word,
};

use crate::support::expect;

on_every_device!(eight_threads_share_a_table, views_survive_writes_from_another_thread);

const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<(Device, Error, Slice, Word, Table, Field<f32>, Array<u8>, HostBuffer<u8>)>();
    shareable::<(Scalar<bool>, Scalar<Option<usize>>, View<'_, u8>, ViewMut<'_, u8>)>();
};

const THREADS: usize = 8;

fn eight_threads_share_a_table(device: &Device) {
    const LEN: usize = 70_000;
    let (shared, start) = (Field::row_numbers(device, LEN), Barrier::new(THREADS));
    let work = |thread: usize| {
        start.wait();
        for key in (thread..LEN).step_by(2999) {
            let (odd, mut own) = (shared.column(0), shared.clone());
            own.merge(key, &odd);
            // Reductions of different threads must not meet in a device's scratch memory.
            assert_eq!(shared.lt(key).count().get().unwrap(), key);
            assert_eq!(shared.min(shared.ge(key)).get().unwrap(), Some(key));
            assert_eq!(own.sum(&odd).get().unwrap(), (key * LEN / 2) as u128);
            assert_eq!(shared.eq(key).indices().to_vec().unwrap(), [key]);
            let sent = vec![key; 9000];
            expect::same(&Array::from_values(device, &sent).unwrap().to_vec().unwrap(), &sent);
        }
    };
    thread::scope(|scope| (0..THREADS).for_each(|thread| drop(scope.spawn(move || work(thread)))));
    expect::same(&shared.to_vec().unwrap(), &(0..LEN).collect::<Vec<_>>());
}

/// A write moves the table's views to memory of their own, even while they are being read.
fn views_survive_writes_from_another_thread(device: &Device) {
    const LEN: usize = 20_000;
    let mut counter = Field::<u16>::zeros(device, LEN, 16);
    let read = |views: mpsc::Receiver<(Table, u128)>| {
        for (view, value) in views {
            for _ in 0..3 {
                assert_eq!(view.sum(..).get().unwrap(), value * LEN as u128);
                assert_eq!(view.column(0).count().get().unwrap(), LEN * (value as usize % 2));
            }
        }
    };
    thread::scope(|scope| {
        let readers = [(); THREADS].map(|()| {
            let (sender, views) = mpsc::sync_channel(0);
            scope.spawn(move || read(views));
            sender
        });
        for (step, reader) in (0..400).zip(readers.iter().cycle()) {
            reader.send((counter.columns(..2), step % 4)).unwrap();
            counter.wrapping_add_assign(1, ..);
        }
    });
    expect::repeats(&counter.to_vec().unwrap(), LEN, &[400]);
}

/// A worker that waits for its own pass takes up another task, which may want the same locks.
#[test]
fn large_tables_within_the_callers_own_thread_pool() {
    const LEN: usize = 1 << 21;
    let device = Device::cpu();
    let numbers = Field::row_numbers(&device, LEN);
    let count_below = |key: usize| {
        let mut own = numbers.duplicate();
        let high = own.shr(10);
        own.clear(..);
        high.lt(key).count().get().unwrap()
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let counts: Vec<usize> = pool.install(|| (0..32).into_par_iter().map(count_below).collect());
    assert_eq!(counts, (0..32).map(|key| key << 10).collect::<Vec<_>>());
}
