//! The one parameter of every kernel. `cuda/common.cuh` declares the same layout.

use star_core::isa::{self, Instruction};

use super::tuning::INDEX_WARPS;

/// The size of `Scratch`: three words for a reduction, a ticket, and the counts of `Indices`.
pub(crate) const SCRATCH_BYTES: usize = (4 + INDEX_WARPS) * size_of::<u64>();

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Planes {
    address: usize,
    stride: usize,
    rows: usize,
    columns: usize,
}

#[repr(u32)]
#[derive(Clone, Copy, Default)]
enum Kind {
    #[default]
    Number,
    Word,
    Table,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Operand {
    /// For a word, `columns` is its width and `rows` the position of its lowest bit.
    planes: Planes,
    number: [u64; 2],
    kind: Kind,
    is_signed: u32,
}

/// The planes of a sweep.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steps {
    pub width: u32,
    /// How many of them one thread takes.
    pub per_thread: u32,
    /// The plane that is a sign, or one that is never reached.
    pub sign_plane: u32,
    /// Whether the output is the first operand.
    pub in_place: u32,
}

#[repr(C)]
pub(crate) struct Arguments {
    inputs: [Operand; 4],
    outputs: [Planes; 2],
    steps: Steps,
    scratch: usize,
}

impl Arguments {
    pub fn new(instruction: Instruction<'_>, steps: Steps, scratch: usize) -> Self {
        Self {
            inputs: padded(instruction.inputs),
            outputs: padded(instruction.outputs),
            steps,
            scratch,
        }
    }
}

fn padded<T: Copy + Into<U>, U: Default, const N: usize>(items: &[T]) -> [U; N] {
    std::array::from_fn(|i| items.get(i).map_or_else(U::default, |&item| item.into()))
}

impl From<isa::Planes> for Planes {
    fn from(isa::Planes { address, stride, rows, columns }: isa::Planes) -> Self {
        Self { address, stride, rows, columns }
    }
}

impl From<isa::Operand> for Operand {
    fn from(operand: isa::Operand) -> Self {
        let stored = |kind, planes, signed: bool| Self {
            planes,
            number: [0; 2],
            kind,
            is_signed: signed.into(),
        };
        match operand {
            isa::Operand::Table { planes, signed } => stored(Kind::Table, planes.into(), signed),
            isa::Operand::Word { address, first, width, signed } => stored(
                Kind::Word,
                Planes { address, stride: 0, rows: first, columns: width },
                signed,
            ),
            isa::Operand::Number(number) => {
                Self { number: bytemuck::cast(number), ..Self::default() }
            }
        }
    }
}
