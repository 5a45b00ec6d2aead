//! Square `.npy` arrays.

use star_algos::paths::Goal;
use star_core::Device;
use star_io::{GraphQuery, Zeros};

use super::*;
use crate::{doubles, npy};

#[test]
fn every_type_and_order_gives_the_same_graph() {
    macro_rules! check {
        ($($type:ty: $code:literal)*) => {$(
            let (rows, columns) = ([0_u8, 5, 120, 0], [0_u8, 120, 5, 0]);
            for (order, values) in [("False", rows), ("True", columns)] {
                let little = values.map(|value| (value as $type).to_le_bytes()).concat();
                let big = values.map(|value| (value as $type).to_be_bytes()).concat();
                for (mark, data) in [('<', little), ('>', big)] {
                    let file = npy(&format!("'{mark}{}'", $code), order, "(2, 2)", &data);
                    assert_eq!(edges(read(&file)), "0>1:5 1>0:120", "{mark}{}", $code);
                }
            }
        )*};
    }
    check!(u8: "u1" u16: "u2" u32: "u4" u64: "u8" i8: "i1" i16: "i2" i32: "i4" i64: "i8");
    check!(f32: "f4" f64: "f8");
}

#[test]
fn values_are_exact_and_floats_are_their_shortest_decimals() {
    let one = |descr, data: &[u8]| edges(read(npy(descr, "False", "(1, 1)", data)));
    assert_eq!(one("'<i2'", &(-300_i16).to_le_bytes()), "0>0:-300");
    assert_eq!(one("'<u8'", &u64::MAX.to_le_bytes()), "0>0:18446744073709551615");
    assert_eq!(one("'<f4'", &0.1_f32.to_le_bytes()), "0>0:0.1");
    assert_eq!(one("'<f8'", &(0.1_f64 + 0.2).to_le_bytes()), "0>0:0.30000000000000004");
}

#[test]
fn a_query_for_another_goal_is_refused_only_if_that_reads_the_matrix_otherwise() {
    use Goal::{Closure, Inverse, Longest, Reliable, Shortest, Widest};
    const INF: f64 = f64::INFINITY;
    let cases = [
        ([0.0, 0.0, 0.5, 0.0], None, Reliable, Shortest, Some("an entry of 0 ")),
        ([1.0, 0.0, 0.5, 1.0], None, Reliable, Inverse, None),
        ([0.0, 0.0, 0.5, 0.0], Some(Zeros::Absent), Reliable, Shortest, None),
        ([0.0, 0.25, 0.5, 0.0], None, Inverse, Shortest, None),
        ([0.0, INF, 0.5, 0.0], None, Shortest, Inverse, Some("an entry of inf ")),
        ([0.0, INF, 0.5, 0.0], None, Shortest, Widest, None),
        ([0.0, INF, 0.5, 0.0], Some(Zeros::Edge), Shortest, Longest, Some("an entry of 0 ")),
        ([0.0, -INF, 0.5, 0.0], None, Longest, Closure, Some("an entry of -inf ")),
    ];
    for (entries, zeros, read_for, asked, refusal) in cases {
        let options = with(|options| (options.goal, options.zeros) = (read_for, zeros));
        let file = read_with(doubles("(2, 2)", &entries), &options).unwrap();
        let answer = GraphQuery::all_pairs(asked).run(&Device::cpu(), &file);
        match refusal {
            Some(entry) => assert_refused(answer, &[entry, &format!("for `{asked}`")]),
            None => assert!(answer.is_ok(), "{entries:?} for {asked}: {answer:?}"),
        }
    }
}

#[test]
fn infinity_and_false_are_no_arc_and_zero_needs_a_meaning() {
    assert_eq!(edges(read(gzip(&doubles("(2, 2)", &[0.0, f64::INFINITY, 2.5, 0.0])))), "1>0:2.5");
    assert_eq!(edges(read(npy("'|b1'", "False", "(2, 2)", &[0, 1, 0, 0]))), "0>1:1");

    let file = doubles("(2, 2)", &[0.0, 1.0, -0.0, 0.0]);
    assert_refused(read(&file), &["[1, 0]", "--zeros"]);
    assert_eq!(edges(read_with(&file, &with(|o| o.zeros = Some(Zeros::Absent)))), "0>1:1");
}

#[test]
fn an_array_is_not_held_to_the_length_of_a_line() {
    let file = npy("'|u1'", "False", "(17000000,)", &vec![0; 17_000_000]);
    assert_refused(read(file), &["square matrix"]);
}

#[test]
fn a_wrong_array_is_refused() {
    let cases = [
        (doubles("(1, 2)", &[1.0, 2.0]), "the shape is [1, 2]"),
        (doubles("()", &[1.0]), "the shape is []"),
        (doubles("(1, 1)", &[f64::NAN]), "[0, 0] is NaN"),
        (doubles("(1, 1)", &[f64::NEG_INFINITY]), "[0, 0] is -inf"),
        (doubles("(2, 2)", &[1.0]), "promises 32 bytes of data, and the file has 8"),
        (doubles("(1, 1)", &[1.0, 2.0]), "promises 8 bytes of data, and the file has 16"),
        (doubles("(4294967296, 4294967296)", &[]), "promises 147573952589676412928 bytes"),
        (doubles("(-1, -1)", &[1.0]), "damaged"),
        (npy("'<c16'", "False", "(1, 1)", &[0; 16]), "holds complex numbers"),
        (npy("'|O'", "False", "(1, 1)", &[0; 8]), "the type '|O'"),
        (npy("[('a', '<i4')]", "False", "(1, 1)", &[0; 4]), "holds records"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{".to_vec(), "damaged"),
    ];
    for (file, cause) in cases {
        assert_refused(read(file), &["test: ", cause]);
    }
    let whole = doubles("(1, 1)", &[1.0]);
    assert!((0..whole.len()).all(|length| read(&whole[..length]).is_err()));
}
