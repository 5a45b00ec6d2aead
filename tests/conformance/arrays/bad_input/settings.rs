//! Operations that are sound by themselves, but not in that loop, device or program.

use star_machine::control::{for_range, when, while_each};
use star_machine::{
    Array, Border, Cell, Combine, Data, Device, ErrorKind, Nested, Options, Program, Slice,
};

use super::Given;
use crate::support::data::updated;
use crate::support::devices::another;
use crate::support::expect;

on_the_best_devices!(
    masked_loops,
    other_devices,
    programs,
    large_runs_stop_at_bad_indices,
    too_little_memory
);

/// A masked loop that does nothing, with one more part in its state.
fn idle<D: Data + Clone>(g: &Given, other: &D) -> Array<i32> {
    let mut state = (g.x.clone(), other.clone());
    while_each(3, &mut state, |(x, _)| x.gt(0), |_| {});
    state.0
}

fn masked_loops(device: &Device) {
    let looping = |g: &Given, body: &(dyn Fn(&mut Array<i32>) + Sync)| {
        updated(&g.x, |x| while_each(3, x, |x| x.ge(0), body))
    };
    faults! { device, g;
        "rotate", "by itself": looping(g, &|x| *x = x.rotate([1]));
        "sum", "by itself": looping(g, &|x| *x += x.sum());
        "scan", "by itself": looping(g, &|x| *x = x.scan(Combine::Sum));
        "gather", "by itself": looping(g, &|x| *x = x.gather(&g.x));
        "count", "by itself": looping(g, &|x| *x += x.gt(1).count().cast::<i32>());
        "while_each", "another kind of loop": looping(g, &|x| for_range(0..2, x, |x, _| *x += 1));
        "while_each", "another kind of loop": looping(g, &|x| when(g.six.eq(6), x, |x| *x += 1));
        "while_each", "shape [2, 3]": looping(g, &|x| *x = x.reshape([2, 3]));
        "+=", "mismatched": looping(g, &|x| *x += &g.m);
        "while_each", "index 6 is out of range": looping(g, &|x| *x = g.x.gather(x) + 1);
        "while_each", "index -2 is negative": looping(g, &|x| *x = g.x.gather(&(&*x - 2)) + 2);
        "while_each", "mismatched": updated(&g.x, |x| while_each(3, x, |_| g.ones(5), |_| {}));
        "while_each", "lengths: 6 and 5": idle(g, &g.ones(5));
        "while_each", "must be arrays and slices": idle(g, &g.six);
    }

    // With no turn taken, nothing is gathered.
    let (none, mut x) = (Array::<i32>::zeros(device, 0), Given::new(device).x);
    while_each(3, &mut x, |x| x.lt(0), |x| *x = none.gather(x));
    assert_eq!(x.to_vec().unwrap(), [0, 1, 2, 3, 4, 5]);
}

fn other_devices(device: &Device) {
    let far = &Given::new(&another(device, Options::default()));
    let (marks, lengths, number) = (&far.ones(6), &far.list(&[6]), &far.x.sum());
    faults! { device, g;
        "+", "different devices": &g.x + &far.x;
        "+", "different devices": &g.m + far.m.at(0, 0);
        "+", "different devices": &g.x + number;
        "^=", "different devices": updated(&g.x, |x| *x ^= &far.x);
        "eq", "different devices": g.x.eq(&far.x);
        "filled", "different devices": Array::filled(g.on(), [6], &far.x);
        "select", "different devices": g.ones(6).select(0, &far.x);
        "merge", "different devices": updated(&g.x, |x| x.merge(0, marks));
        "gather", "different devices": g.x.gather(&far.x);
        "scatter", "different devices": updated(&g.x, |x| x.scatter(&far.x, 0));
        "scatter", "different devices": updated(&g.x, |x| x.scatter(&g.x, &far.x));
        "pack_padded", "different devices": g.x.pack_padded(marks, 0);
        "unpack", "different devices": g.x.unpack(marks, 0);
        "concat", "different devices": g.x.concat(0, &far.x);
        "set_section", "different devices": updated(&g.x, |x| x.set_section(0, 0, &far.x));
        "element", "different devices": g.x.element(&far.six);
        "from_lengths", "different devices": Nested::from_lengths(&g.x, lengths).lengths();
        "with_values", "different devices": g.rows().with_values(&far.x).lengths();
        "while_each", "different devices": idle(g, &far.x);
        "-=", "different devices":
            updated(&g.x, |x| while_each(3, x, |x| x.gt(0), |x| *x -= &far.x));
    }
    blames!("pack", "different devices", Given::new(device).x.pack(marks).check());
}

fn programs(device: &Device) {
    let Given { x, mut m, .. } = Given::new(device);
    let program = Program::capture(device, &m, |m| m.transpose()).unwrap();
    blames!("run", "shape [3, 2], but", program.run(&x.reshape([3, 2])));
    blames!("run", "captured for an array of shape [2, 3]", program.run(&x));
    blames!("pack", "use `pack_padded`", Program::capture(device, &x, |x| x.pack(&x.gt(1))));
    blames!("pack", "lengths: 6 and 3", x.pack(&m.at(0, 0).gt(1)).check());
    let peek = |cell: &Cell<'_, i32>| _ = (cell.value() + 1).to_vec();
    blames!(
        "to_vec",
        "read back",
        x.map(Border::Wrap, |cell| (peek(cell), cell.value() * 2)).1.check()
    );

    for_range(0..2, &mut m, |m, _| *m = m.transpose());
    assert!(matches!(expect::failure(m.check()).kind(), ErrorKind::Shape(_)));
}

/// A kernel that obeyed one of these indices would write far outside its array.
fn large_runs_stop_at_bad_indices(device: &Device) {
    const LEN: usize = (1 << 20) + 3;
    let indices = Array::range(device, LEN, 0_i64, 1);
    let program = Program::capture_update(device, &indices, &indices, |x, indices| {
        let mut largest = x.clone();
        largest.scatter_with(indices, x.gather(indices), Combine::Max);
        x.scatter(indices, largest);
    });
    let program = program.unwrap();
    for bad in [LEN as i64, 1 << 32, i64::MAX, -1, i64::MIN] {
        let one_bad = Slice::mask(device, LEN, LEN - 2..LEN - 1).select(bad, &indices);
        let mut state = indices.duplicate();
        let error = expect::failure(program.update(&mut state, &one_bad));
        assert!(error.to_string().contains(&format!("index {bad} is")), "{error}");
        assert_eq!(expect::failure(state.check()).to_string(), error.to_string());
    }
    let mut state = indices.duplicate();
    program.update(&mut state, &indices).unwrap();
    assert_eq!(state.eq(Array::range(device, LEN, 0, 1)).count().get().unwrap(), LEN);
}

fn too_little_memory(shared: &Device) {
    let device = &another(shared, Options::default().memory_limit(6 << 20));
    let x = Array::filled(device, [1 << 20], 1_u32);
    let results = [
        &x + 1,
        x.scan(Combine::Sum),
        x.sort(),
        x.repeat(0, 1 << 30),
        x.map(Border::Wrap, |cell| cell.neighbour([1])),
    ];
    for result in results {
        let error = expect::failure(result.check());
        assert!(matches!(error.kind(), ErrorKind::OutOfMemory { .. }), "{error}");
    }
    assert_eq!(x.sum().get().unwrap(), 1 << 20);
}
