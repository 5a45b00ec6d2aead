//! Shapes, axes, indices, offsets and combinations that an operation cannot take.

use star_machine::{Array, Border, Combine, Complex, Device, Nested, Slice};

use super::Given;
use crate::support::data::updated;

on_the_best_devices!(shapes, axes, indices, offsets, combinations);

fn shapes(device: &Device) {
    const HUGE: usize = 1 << 40;
    faults! { device, g;
        "+", "mismatched lengths: 6 and 5": &g.x + g.x.section(0, 1..);
        "*", "mismatched shapes: [6] and [2, 3]": (&g.x * &g.m).scan(Combine::Sum).sum();
        "lt", "[2, 3] and [3, 2]": g.m.lt(g.m.transpose());
        "clamp", "[2, 3] and [6]": g.m.clamp(0, &g.x);
        "from_parts", "[2, 3] and [6]": Array::from_parts(&g.m.cast::<f32>(), g.x.cast());
        "-=", "[2, 3] does not broadcast to [3]": updated(&g.m.at(0, 0), |row| *row -= &g.m);
        "select", "lengths: 5 and 6": g.ones(5).select(&g.m, 0);
        "select", "[2, 3] and [6]": g.ones(6).select(&g.m, &g.x);
        "merge", "mismatched": updated(&g.x, |x| x.merge(0, g.ones(7)));
        "merge", "[2, 3] and [6]": updated(&g.m, |m| m.merge(&g.x, ..));
        "reshape", "[4, 2] has 8 elements, not 6": g.x.reshape([4, 2]);
        "broadcast", "[2, 3] does not broadcast to [3]": g.m.broadcast([3]);
        "filled", "[6] does not broadcast to [1]": Array::filled(g.on(), [1], &g.x);
        "concat", "[2, 3] and [3, 2]": g.m.concat(0, &g.m.transpose());
        "concat", "[6] and [2, 3]": g.x.concat(0, &g.m);
        "set_section", "[2, 3] and [2, 2]":
            updated(&g.m, |m| m.set_section(0, 0, &g.m.section(1, 1..)));
        "scatter", "mismatched": updated(&g.x, |x| x.scatter(&g.list(&[0, 1]), &g.x));
        "pack_padded", "lengths: 6 and 5": g.x.pack_padded(&g.ones(5), 0);
        "unpack", "marks 7 places": g.x.unpack(&Slice::filled(7, g.six.eq(6)), 0);
        "with_values", "lengths: 6 and 3": g.rows().with_values(&g.m.at(0, 0)).values().clone();
        "spread", "2 and 6": g.rows().spread(&g.x).values().clone();

        "reshape", "1 to 3 axes, not 4": g.x.reshape([1, 1, 2, 3]);
        "filled", "1 to 3 axes, not 0": Array::filled(g.on(), [], 1_u8);
        "filled", "too large": Array::filled(g.on(), [HUGE, HUGE], 1_u8);
        "filled", "too large": Array::filled(g.on(), [0, usize::MAX, 2], 1_u8);
        // The product of these wraps round to 6.
        "reshape", "too large": g.x.reshape([2, (1 << 63) + 3]);
        "range", "too large": Array::range(g.on(), usize::MAX, 0_u8, 1);
        "broadcast", "too large": g.x.broadcast([HUGE, HUGE, 6]);
        "repeat", "too large": g.x.repeat(0, 1 << 63);
        "repeat_each", "too large": g.m.repeat_each(1, usize::MAX);
    }
}

fn axes(device: &Device) {
    faults! { device, g;
        "reduce_axis", "axis 2 is out of range: there are 2": g.m.reduce_axis(2, Combine::Sum);
        "scan_axis", "axis 1 is out": g.x.scan_axis(1, Combine::Sum);
        "scan_axis_exclusive", "axis 3 is out": g.x.scan_axis_exclusive(3, Combine::Sum);
        "argmin_axis", "axis 2 is out": g.m.argmin_axis(2);
        "coordinates", "axis 2 is out": Array::<u8>::coordinates(g.on(), [2, 3], 2);
        "reverse", "axis 18446744073709551615 is out": g.m.reverse(usize::MAX);
        "swap_axes", "axis 2 is out": g.m.swap_axes(0, 2);
        "transpose", "only one axis": g.x.transpose();
        "section", "axis 2 is out": g.m.section(2, ..);
        "step_by", "axis 2 is out": g.m.step_by(2, 1);
        "step_by", "cannot be 0": g.m.step_by(0, 0);
        "at", "axis 2 is out": g.m.at(2, 0);
        "set_section", "axis 2 is out": updated(&g.m, |m| m.set_section(2, 0, &g.m));
        "concat", "axis 2 is out": g.m.concat(2, &g.m);
        "repeat", "axis 2 is out": g.m.repeat(2, 2);
        "shift", "numbers of axes: 2 and 1": g.m.shift([1], Border::Clamp);
        "rotate", "numbers of axes: 1 and 2": g.x.rotate([1, 1]);
        "neighbour", "numbers of axes: 2 and 3":
            g.m.map(Border::Wrap, |cell| cell.neighbour([0, 0, 1]) + 1);
    }
}

fn indices(device: &Device) {
    faults! { device, g;
        "gather", "index 6 is out of range: there are 6": g.x.gather(&(&g.x + 1));
        "gather", "index -1 is negative": g.x.gather(&(&g.x - 1));
        "gather", "index -128 is negative": g.x.repeat(0, 99).gather(&(&g.x - 128).cast::<i8>());
        "gather", "index 4294967296 is out": g.x.gather(&g.list(&[0, 1 << 32]));
        "gather", "index 18446744073709551615 is out": g.x.gather(&g.list(&[usize::MAX])).sum();
        "gather", "index 0 is out of range: there are 0": g.x.section(0, ..0).gather(&g.list(&[0]));
        "scatter", "index 6 is out": updated(&g.x, |x| x.scatter(&g.list(&[0, 6]), 9));
        "scatter", "index -5 is negative": updated(&g.x, |x| x.scatter(&-&g.x, 9));
        "scatter_with", "index 10 is out":
            updated(&g.x, |x| x.scatter_with(&(&g.x * 2), 9, Combine::Sum));
        "scatter_with", "index 10 is out":
            updated(&g.x, |x| x.scatter_with(&(&g.x * 2), 9, Combine::Max));
        "scatter_with", "index -5 is negative":
            updated(&g.x, |x| x.scatter_with(&-&g.x, 9, Combine::Xor));
        "element", "element 6 is out": g.m.element(6);
        "element", "element 6 is out": g.m.element(&g.six);
        "element", "is None": g.x.element(g.x.gt(9).first());
        "at", "index 2 is out of range: there are 2": g.m.at(0, 2);
        "at", "index 6 is out of range: there are 3": g.m.at(1, &g.six);
        "section", "out of range: there are 3": g.m.section(1, 2..4);
        "section", "out of range": g.x.section(0, ..=usize::MAX);
        "set_section", "out of range: there are 6": updated(&g.x, |x| x.set_section(0, 1, &g.x));
        "set_section", "out of range: there are 6":
            updated(&g.x, |x| x.set_section(0, &g.six - 5, &g.x));
        "set_section", "out of range": updated(&g.x, |x| x.set_section(0, usize::MAX, &g.x));
    }
}

fn offsets(device: &Device) {
    let sums = |rows: Nested<i32>| rows.scan(Combine::Sum).reduce(Combine::Sum);
    let cut = |g: &Given, offsets: &[usize]| sums(Nested::from_offsets(&g.x, &g.list(offsets)));
    let laid = |g: &Given, lengths: &[usize]| sums(Nested::from_lengths(&g.x, &g.list(lengths)));
    faults! { device, g;
        "from_offsets", "one offset more": cut(g, &[]);
        "from_offsets", "the first offset is 1": cut(g, &[1, 6]);
        "from_offsets", "offset 2 is less": cut(g, &[0, 4, 3, 6]);
        "from_offsets", "offset 2 is less": cut(g, &[0, 1 << 40, 6]);
        "from_offsets", "5 and 6": cut(g, &[0, 5]);
        "from_offsets", "1099511627776 and 6": cut(g, &[0, 1 << 40]);
        "from_lengths", "7 and 6": laid(g, &[3, 4]);
        "from_lengths", "0 and 6": laid(g, &[]);
        // The sum of these wraps round to 6.
        "from_lengths", "is less": laid(g, &[usize::MAX, 7]);
    }
}

fn combinations(device: &Device) {
    let floats = |g: &Given| g.m.cast::<f32>();
    let complex = |g: &Given| -> Array<Complex<f32>> { Array::from_parts(&floats(g), 0.0) };
    faults! { device, g;
        "reduce", "`Combine::Xor` has no meaning for floats": floats(g).reduce(Combine::Xor);
        "reduce", "`Combine::Min` has no meaning for complex": complex(g).reduce(Combine::Min);
        "reduce", "`Combine::And`": floats(g).section(0, ..0).reduce(Combine::And);
        "reduce_axis", "`Combine::Or`": complex(g).reduce_axis(0, Combine::Or);
        "scan", "`Combine::Max`": complex(g).scan(Combine::Max);
        "scan_axis", "`Combine::And`": floats(g).scan_axis(1, Combine::And);
        "reduce", "`Combine::Or`": g.rows().with_values(&floats(g)).reduce(Combine::Or);
        "scatter_with", "`Combine::Xor`":
            updated(&floats(g), |x| x.scatter_with(&g.x, 1.0, Combine::Xor));
    }
}
