//! The CUDA source of each kernel: fixed files, a generated procedure if it has one, and an entry.

use std::array::from_fn;

use star_core::Comparison;
use star_core::isa::{
    Encoding, Format, Op, Order, Permutation, Plane, Procedure, Sweep, SweepVisitor,
};

use super::symbol::{Listing, Symbol};
use super::tuning::{
    BLOCK_THREADS, INDEX_WARPS, LOADS_IN_FLIGHT, SURE_PLANES, WARY_BATCH, WARY_PLANES,
};
use crate::runtime::Source;

const COMMON: &str = include_str!("cuda/common.cuh");
const SWEEP: &str = include_str!("cuda/sweep.cu");
const COLLECTIVES: &str = include_str!("cuda/collectives.cuh");
const REDUCE: &str = include_str!("cuda/reduce.cu");
const EXTREME: &str = include_str!("cuda/extreme.cu");
const MOVEMENT: &str = include_str!("cuda/movement.cu");
const TRANSPOSE: &str = include_str!("cuda/transpose.cu");

/// All that a kernel's source depends on. Widths, lengths and keys are arguments instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kernel {
    Sweep(Procedure, Operands),
    Extreme { largest: bool, masked: bool },
    Sum { one_plane: bool },
    First,
    CountOnes,
    ListOnes,
    RowNumbers,
    ReadRow,
    WriteRow,
    CopyRows { keep_others: bool },
    Permute(Permutation),
    Gather,
    Transpose,
    Pack(Format),
    Unpack(Format),
}

/// What a sweep reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operands {
    /// Which of `a`, `b`, `c` and the selection are tables. The others are keys.
    pub tables: [bool; 4],
    /// Whether they are slices, which need no registers for a batch of planes.
    pub one_plane: bool,
}

impl Kernel {
    /// The kernel for an instruction of `cuda/movement.cu`.
    pub fn moving(op: Op) -> Self {
        match op {
            Op::RowNumbers => Self::RowNumbers,
            Op::ReadRow => Self::ReadRow,
            Op::WriteRow => Self::WriteRow,
            Op::CopyRows { keep_others } => Self::CopyRows { keep_others },
            Op::Permute(order) => Self::Permute(order),
            Op::Gather => Self::Gather,
            _ => unreachable!("{op:?} is not a movement"),
        }
    }

    /// The function that does the work, given its `Arguments`.
    pub fn function(self) -> String {
        match self {
            Self::Sweep(..) => "sweep<Procedure>".into(),
            Self::Extreme { largest, .. } => format!("extreme<Procedure, {largest}>"),
            Self::Sum { one_plane: true } => "sum<1, 4>".into(),
            Self::Sum { one_plane: false } => format!("sum<{LOADS_IN_FLIGHT}, 1>"),
            Self::First => "first_one".into(),
            Self::CountOnes => "count_ones".into(),
            Self::ListOnes => "list_ones".into(),
            Self::RowNumbers => "row_numbers".into(),
            Self::ReadRow => "read_row".into(),
            Self::WriteRow => "write_row".into(),
            Self::CopyRows { keep_others } => format!("copy_rows<{keep_others}>"),
            Self::Permute(order) => permutation(order),
            Self::Gather => "gather".into(),
            Self::Transpose => "transpose".into(),
            Self::Pack(format) => for_format("pack", format),
            Self::Unpack(format) => for_format("unpack", format),
        }
    }

    fn files(self) -> &'static [&'static str] {
        match self {
            Self::Sweep(..) => &[SWEEP],
            Self::Extreme { .. } => &[SWEEP, COLLECTIVES, EXTREME],
            Self::Sum { .. } | Self::First | Self::CountOnes | Self::ListOnes => {
                &[COLLECTIVES, REDUCE]
            }
            Self::Transpose | Self::Pack(_) | Self::Unpack(_) => &[COLLECTIVES, TRANSPOSE],
            _ => &[MOVEMENT],
        }
    }

    pub fn source(self) -> Source {
        let function = self.function();
        // Profilers and sanitizers show and select kernels by this name.
        let name = format!("star_{}", function.split('<').next().unwrap_or_default());
        let entry = format!(
            "extern \"C\" __global__ void __launch_bounds__(BLOCK_THREADS) {name}(const Arguments arguments) {{\n  \
             {function}(arguments);\n}}\n"
        );
        let parts = [
            format!("// {self:?}"),
            library(self.files(), "BLOCK_THREADS"),
            self.procedure(),
            entry,
        ];
        Source { text: parts.join("\n"), entry: name }
    }

    fn procedure(self) -> String {
        match self {
            Self::Sweep(procedure, operands) => operands.procedure("Procedure", procedure),
            Self::Extreme { largest, masked } => {
                let better = if largest { Comparison::Greater } else { Comparison::Less };
                let operands = Operands { tables: [true, false, false, masked], one_plane: false };
                operands.procedure("Procedure", Procedure::Compare(better))
            }
            _ => String::new(),
        }
    }
}

/// Some files, after all that they rely on. `block` is an expression for the threads in a block.
fn library(files: &[&str], block: &str) -> String {
    let constants = constants([
        ("BLOCK_THREADS", BLOCK_THREADS),
        ("INDEX_WARPS", INDEX_WARPS),
        ("SURE_PLANES", SURE_PLANES),
        ("WARY_BATCH", WARY_BATCH),
        ("WARY_PLANES", WARY_PLANES),
    ]);
    let block = format!("#define THREADS_IN_BLOCK {block}\n");
    [&[&constants, &block, COMMON], files].concat().join("\n")
}

/// The functions that work in blocks of any size, and so can be called by a program's kernel.
pub(crate) fn library_for_programs() -> String {
    library(&[MOVEMENT], "blockDim.x")
}

fn permutation(order: Permutation) -> String {
    match order {
        Permutation::Mirror => "mirror".into(),
        Permutation::Zip { a_upper, b_upper } => format!("zip<{a_upper}, {b_upper}>"),
        Permutation::Unzip => "unzip".into(),
        Permutation::BitReverse => "bit_reverse".into(),
    }
}

fn for_format(function: &str, Format { bytes, encoding }: Format) -> String {
    format!("{function}<{bytes}, {}, {}>", encoding.has_sign(), encoding == Encoding::Float)
}

pub(crate) fn constants<const N: usize>(constants: [(&str, usize); N]) -> String {
    constants.map(|(name, value)| format!("static constexpr unsigned {name} = {value};\n")).concat()
}

impl Operands {
    /// A pass chooses how to read operands by their types, and needs no procedure for each kind.
    pub const IN_PASS: Self = Self { tables: [false; 4], one_plane: true };

    /// A procedure as the struct that `cuda/sweep.cu` describes.
    pub fn procedure(self, name: &str, procedure: Procedure) -> String {
        format!("// {procedure:?}\nstruct {name} {{\n{}}};\n", procedure.define(self))
    }
}

/// Writes the members of that struct.
impl SweepVisitor for Operands {
    type Output = String;

    fn visit<const N: usize, S: Sweep<N>>(self, sweep: S) -> String {
        fn read<const N: usize>(listing: &Listing) -> [Symbol<'_>; N] {
            from_fn(|i| listing.define(format_args!("state[{i}]")))
        }

        fn write(listing: &Listing, state: &[Symbol<'_>]) {
            for (i, bits) in state.iter().enumerate() {
                listing.statement(format_args!("state[{i}] = {bits}"));
            }
        }

        let [start, step, undecided, flags] = from_fn(|_| Listing::default());
        write(&start, &sweep.start(start.define("selected")));

        let mut state = read(&step);
        let [a, b, c, selected, sign] =
            ["a", "b", "c", "selected", "sign"].map(|name| step.define(name));
        let result = sweep.step(&mut state, Plane { a, b, c, selected, sign });
        write(&step, &state);
        step.statement(format_args!("return {result}"));

        let open = sweep.undecided(read(&undecided));
        undecided.statement(format_args!("return {}", open.unwrap_or(Symbol::Constant(true))));

        write(&flags, &sweep.flags(read(&flags), flags.define("selected")));

        let tables = self.tables[..3].iter().filter(|&&is_table| is_table).count().max(1);
        let constants = constants([
            ("STATE", N),
            ("BATCH", if self.one_plane { 1 } else { LOADS_IN_FLIGHT / tables }),
            ("DOWNWARDS", (S::ORDER == Order::Down).into()),
            ("WRITES", S::WRITES.into()),
            ("STOPS_EARLY", open.is_some().into()),
            ("KEEPS_UNSELECTED", sweep.keeps_unselected().into()),
            ("A_IS_TABLE", self.tables[0].into()),
            ("B_IS_TABLE", self.tables[1].into()),
            ("C_IS_TABLE", self.tables[2].into()),
            ("MASKED", self.tables[3].into()),
        ]);
        let members = [
            constants.lines().flat_map(|line| ["  ", line, "\n"]).collect(),
            start.function("void start(Bits* state, Bits selected)"),
            step.function(
                "Bits step(Bits* state, Bits a, Bits b, Bits c, Bits selected, Bits sign)",
            ),
            undecided.function("Bits undecided(const Bits* state)"),
            flags.function("void flags(Bits* state, Bits selected)"),
        ];
        members.join("\n")
    }
}

#[cfg(test)]
mod tests;
