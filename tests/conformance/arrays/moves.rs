//! Movements that do not depend on the data, and `map`.

use star_machine::{Array, Border, Device, Program};

use super::case::{Case, LENS, SIZES, check, grid, index};
use crate::model::arrays::{Axes, Grid, Move, Op, Outside};
use crate::support::arrays::Palette;
use crate::support::data::Random;
use crate::support::expect;

on_every_device!(shifts, along_an_axis, transposes);
on_the_best_devices!(maps);

#[rustfmt::skip]
const SHAPES: [&[usize]; 11] = [
    &[0], &[1], &[65], &[1030], &[0, 3], &[1, 9], &[67, 3], &[3, 515], &[2, 0, 2],
    &[2, 3, 5], &[5, 4, 33],
];

/// Each shape with one size of element after another.
fn arrays(random: &mut Random, shapes: &[&[usize]]) -> Vec<Grid> {
    shapes.iter().zip(SIZES.iter().cycle()).map(|(shape, &ty)| grid(random, ty, shape)).collect()
}

fn case(how: Move, x: &Grid) -> Case {
    Case::new(Op::Move(how), [x])
}

fn shifts(device: &Device) {
    let (random, mut cases) = (&mut Random::new(1), Vec::new());
    for x in &arrays(random, &SHAPES) {
        let distances = |len: usize| {
            let len = len as isize;
            [0, 1, -1, 2, -17, len - 1, len, -len, -len - 1, 2 * len + 1, isize::MAX, isize::MIN]
        };
        let fill = Outside::Value(random.number(x.ty, Palette::Ordinary));
        for i in 0..12 {
            // One axis takes every distance in turn, and the others mostly short ones.
            let mut by: Vec<isize> =
                x.shape.iter().map(|&len| random.pick(&distances(len)[..4])).collect();
            let axis = random.below(by.len());
            by[axis] = distances(x.shape[axis])[i];
            let outside = [fill, Outside::Clamp, Outside::Wrap];
            cases.extend(outside.map(|outside| case(Move::Shift(by.clone(), outside), x)));
            let offsets = vec![by.clone(), vec![-1; by.len()]];
            cases.push(case(
                if i % 4 == 0 { Move::Rotate(by) } else { Move::Stencil(offsets, outside[i % 3]) },
                x,
            ));
        }
    }
    for (len, ty) in LENS.into_iter().zip(SIZES.into_iter().cycle()) {
        let x = &grid(random, ty, &[len]);
        cases.extend([case(Move::Rotate(vec![1]), x), case(Move::Reverse(0), x)]);
    }
    check(device, &cases);
}

fn along_an_axis(device: &Device) {
    let (random, mut cases) = (&mut Random::new(2), Vec::new());
    for x in &arrays(random, &SHAPES) {
        for (axis, &len) in x.shape.iter().enumerate() {
            let ranges = [0..len, len..len, len.min(1)..len, random.range(len)];
            for (i, range) in ranges.into_iter().enumerate() {
                let part = &grid(random, x.ty, &x.shape.with(axis, range.len()));
                let operands = [x, &index(range.start), part];
                cases.push(
                    Case::new(Op::Move(Move::SetSection(axis)), operands).on_host(i % 2 == 0),
                );
                cases.push(Case::new(Op::Move(Move::Concat(axis)), [part, x]));
                cases.push(case(Move::Section(axis, range), x));
            }
            cases.push(case(Move::Reverse(axis), x));
            cases.extend(
                [1, 2, 7, len + 1, usize::MAX].map(|step| case(Move::StepBy(axis, step), x)),
            );
            for how in [Move::Repeat, Move::RepeatEach] {
                cases.extend([0, 1, 3].map(|times| case(how(axis, times), x)));
            }
            for (i, on_host) in [(0, false), (len / 2, true), (len.max(1) - 1, false)] {
                let at = Case::new(Op::Move(Move::At(axis)), [x, &index(i)]).on_host(on_host);
                cases.extend((len > 0).then_some(at));
            }
        }
        if let Some(last) = x.items.len().checked_sub(1) {
            let element = Case::new(Op::Move(Move::Element), [x, &index(last)]);
            cases.extend([element.clone().on_host(true), element]);
        }
        cases.push(case(Move::Reshape(Axes::of(&[1, x.items.len(), 1])), x));
        if x.shape.len() < 3 {
            cases.push(case(Move::Broadcast(Axes::of(&[&[3], &x.shape[..]].concat())), x));
        }
    }
    check(device, &cases);
}

fn transposes(device: &Device) {
    let (random, mut cases) = (&mut Random::new(3), Vec::new());
    let matrices = [[0, 3], [1, 70], [2, 1001], [700, 3], [32, 32], [33, 65], [129, 31]];
    for (shape, ty) in matrices.iter().flat_map(|shape| SIZES.map(|ty| (shape, ty))) {
        cases.push(case(Move::Transpose, &grid(random, ty, shape)));
    }
    for x in &arrays(random, &[&[2, 3, 5], &[3, 33, 17], &[40, 2, 35], &[300, 2, 2], &[2, 0, 4]]) {
        cases.push(case(Move::Transpose, x));
        cases.extend((0..9).map(|pair| case(Move::SwapAxes(pair / 3, pair % 3), x)));
    }
    check(device, &cases);
}

/// A turn of Life on a torus, with a second result that needs the coordinates.
fn maps(device: &Device) {
    const ROWS: usize = 19;
    const COLUMNS: usize = 70;
    const AROUND: [[isize; 2]; 8] =
        [[-1, -1], [-1, 0], [-1, 1], [0, -1], [0, 1], [1, -1], [1, 0], [1, 1]];
    let turn = |board: &Array<u8>| {
        board.map(Border::Wrap, |cell| {
            let count = AROUND.iter().map(|at| cell.neighbour(at)).reduce(|a, b| a + b).unwrap();
            let lives = count.eq(3) | count.eq(2) & cell.value().eq(1);
            (lives, cell.coordinate::<u32>(0) * 1000 + cell.coordinate::<u32>(1))
        })
    };

    let random = &mut Random::new(4);
    let cells: Vec<u8> = (0..ROWS * COLUMNS).map(|_| random.below(2) as u8).collect();
    let lives = |i: usize| {
        let wrapped = |at: usize, by: isize, len: usize| (at + len).wrapping_add_signed(by) % len;
        let neighbour = |&[dy, dx]: &[isize; 2]| {
            cells[wrapped(i / COLUMNS, dy, ROWS) * COLUMNS + wrapped(i % COLUMNS, dx, COLUMNS)]
        };
        matches!((AROUND.iter().map(neighbour).sum(), cells[i]), (3_u8, _) | (2, 1))
    };
    let labels: Vec<u32> =
        (0..cells.len()).map(|i| (i / COLUMNS * 1000 + i % COLUMNS) as u32).collect();

    let board = &Array::from_values(device, &cells).unwrap().reshape([ROWS, COLUMNS]);
    let captured = Program::capture(device, board, turn).unwrap().run(board).unwrap();
    for (alive, labelled) in [turn(board), captured] {
        expect::slice(&alive, &(0..cells.len()).map(lives).collect::<Vec<_>>());
        assert_eq!(labelled.shape(), [ROWS, COLUMNS]);
        expect::same(&labelled.to_vec().unwrap(), &labels);
    }
}
