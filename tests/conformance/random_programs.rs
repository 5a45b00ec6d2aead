//! Random programs on a few fields and slices, which share memory as clones and views.
//!
//! In the model every value is a vector of its own, so any write that shows in another value, and
//! any reuse of memory that is still needed, makes the two differ.

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::select;
use star_machine::{Device, Field, Slice};

use crate::model::Format;
use crate::model::moves::Move;
use crate::support::data::{self, Density, Random, Spread};
use crate::support::kind::Kind;
use crate::support::{expect, property};

on_every_device!(agree_with_the_model);

const REGISTERS: usize = 3;

macro_rules! operations {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Debug)]
        enum Operation { $($name),* }

        const OPERATIONS: &[Operation] = &[$(Operation::$name),*];
    };
}

operations! {
    CloneField CloneSlice ViewColumn ViewHighColumns ViewLowColumns Rotate Maximum Less LeastRows
    XorSlice Step SetBit SetColumn SetRow Merge MergeNumber Add Xor Clear
}

/// An operation; its target, its source and its slice; and a number to use as it likes.
type Step = (Operation, [usize; 3], i16);

/// Registers on the device.
struct Machine {
    fields: [Field<i16>; REGISTERS],
    slices: [Slice; REGISTERS],
}

/// The same registers on the host.
struct Model {
    fields: [Vec<i128>; REGISTERS],
    widths: [usize; REGISTERS],
    slices: [Vec<bool>; REGISTERS],
}

impl Machine {
    fn run(&mut self, (operation, [to, from, slice], number): Step) {
        let (fields, slices, index) = (&mut self.fields, &mut self.slices, number as u16 as usize);
        let (row, column) = (index % fields[0].len(), index % fields[from].width());
        // A view, where a clone would make every write to the source copy it.
        let source = fields[from].shr(0);
        match operation {
            Operation::CloneField => fields[to] = fields[from].clone(),
            Operation::CloneSlice => slices[to] = slices[from].clone(),
            Operation::ViewColumn => slices[to] = source.column(column),
            Operation::ViewHighColumns => fields[to] = source.shr(column),
            Operation::ViewLowColumns => fields[to] = source.truncate(column + 1),
            Operation::Rotate => fields[to] = source.rotate(number.into()),
            Operation::Maximum => fields[to] = fields[to].maximum(source),
            Operation::Less => slices[slice] = fields[to].lt(source),
            Operation::LeastRows => slices[to] = source.min_rows(&slices[slice]),
            Operation::XorSlice => slices[to] ^= slices[from].clone(),
            Operation::Step => drop(slices[to].step()),
            Operation::SetBit => slices[to].set_bit(row, number < 0),
            Operation::SetColumn => {
                drop(source);
                fields[from].set_column(column, &slices[slice]);
            }
            Operation::SetRow => fields[to].set_row(row, source.row(0)),
            Operation::Merge => fields[to].merge(source, &slices[slice]),
            Operation::MergeNumber => fields[to].merge(number, &slices[slice]),
            Operation::Add => fields[to].wrapping_add_assign(source, &slices[slice]),
            Operation::Xor => fields[to].xor_assign(source, &slices[slice]),
            Operation::Clear => fields[to].clear(&slices[slice]),
        }
    }
}

impl Model {
    fn run(&mut self, (operation, [to, from, slice], number): Step) {
        let (x, y) = (self.fields[to].clone(), self.fields[from].clone());
        let (selected, len) = (self.slices[slice].clone(), x.len());
        let (width, source_width) = (self.widths[to], self.widths[from]);
        let (index, wider) = (number as u16 as usize, width.max(source_width));
        let (row, column) = (index % len, index % source_width);
        let all = |rule: &dyn Fn(usize) -> i128| (0..len).map(rule).collect();
        let some =
            |rule: &dyn Fn(usize) -> i128| all(&|i| if selected[i] { rule(i) } else { x[i] });
        let marks = |rule: &dyn Fn(usize) -> bool| (0..len).map(rule).collect();
        match operation {
            Operation::CloneField => self.store(to, source_width, y),
            Operation::CloneSlice => self.slices[to] = self.slices[from].clone(),
            Operation::ViewColumn => self.slices[to] = marks(&|i| y[i] >> column & 1 == 1),
            Operation::ViewHighColumns => {
                self.store(to, source_width - column, all(&|i| y[i] >> column));
            }
            Operation::ViewLowColumns => self.store(to, column + 1, y),
            Operation::Rotate => {
                self.store(to, source_width, Move::Rotate(number.into()).apply(&y, 0))
            }
            Operation::Maximum => self.store(to, wider, all(&|i| x[i].max(y[i]))),
            Operation::Less => self.slices[slice] = marks(&|i| x[i] < y[i]),
            Operation::LeastRows => {
                let least = (0..len).filter(|&i| selected[i]).map(|i| y[i]).min();
                self.slices[to] = marks(&|i| selected[i] && Some(y[i]) == least);
            }
            Operation::XorSlice => {
                self.slices[to] = marks(&|i| self.slices[to][i] ^ self.slices[from][i]);
            }
            Operation::Step => {
                self.slices[to].iter_mut().filter(|bit| **bit).take(1).for_each(|bit| *bit = false);
            }
            Operation::SetBit => self.slices[to][row] = number < 0,
            Operation::SetColumn => {
                let with_bit = |i: usize| y[i] & !(1 << column) | i128::from(selected[i]) << column;
                self.store(from, source_width, all(&with_bit));
            }
            Operation::SetRow => {
                self.store(to, wider, all(&|i| if i == row { y[0] } else { x[i] }))
            }
            Operation::Merge => self.store(to, wider, some(&|i| y[i])),
            Operation::MergeNumber => {
                self.store(
                    to,
                    width.max(i16::FULL.width_of(number.into())),
                    some(&|_| number.into()),
                );
            }
            Operation::Add => self.store(to, width, some(&|i| x[i] + y[i])),
            Operation::Xor => self.store(to, wider, some(&|i| x[i] ^ y[i])),
            Operation::Clear => self.store(to, width, some(&|_| 0)),
        }
    }

    fn store(&mut self, register: usize, width: usize, numbers: Vec<i128>) {
        let format = Format { width, signed: true };
        self.fields[register] = numbers.into_iter().map(|x| format.wrap(x)).collect();
        self.widths[register] = width;
    }
}

fn start(device: &Device, len: usize) -> (Machine, Model) {
    let (random, widths) = (&mut Random::new(len), [16, 9, 4]);
    let numbers = |width| random.numbers(len, Format { width, signed: true }, Spread::Uniform);
    let fields = widths.map(numbers);
    let slices = [Density::Half, Density::Sparse, Density::Full].map(|x| random.bits(len, x));
    let field =
        |i: usize| Field::from_table(data::periodic_table(device, len, widths[i], &fields[i]));
    let machine = Machine {
        fields: std::array::from_fn(field),
        slices: std::array::from_fn(|i| data::slice(device, &slices[i])),
    };
    (machine, Model { fields, widths, slices })
}

fn agree_with_the_model(device: &Device) {
    let number = (any::<i16>(), 0..16).prop_map(|(number, shift)| number >> shift);
    let step = (select(OPERATIONS), [0..REGISTERS, 0..REGISTERS, 0..REGISTERS], number);
    property::holds(200, (select(&[1, 33, 64, 130, 513][..]), vec(step, 1..30)), |(len, steps)| {
        let (mut machine, mut model) = start(device, len);
        for (i, &step) in steps.iter().enumerate() {
            machine.run(step);
            model.run(step);
            // Often enough that few errors are overwritten, but leaving a GPU some work queued.
            if i % 4 == 3 || i + 1 == steps.len() {
                for r in 0..REGISTERS {
                    expect::field(&machine.fields[r], model.widths[r], &model.fields[r]);
                    expect::slice(&machine.slices[r], &model.slices[r]);
                }
            }
        }
    });
}
