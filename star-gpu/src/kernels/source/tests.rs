//! Every family of kernels compiles for the oldest and the newest architecture. This needs NVRTC,
//! but no GPU.

use rayon::prelude::*;
use star_core::isa::Gate;

use super::*;
use crate::runtime::Compiler;

fn every_family() -> Vec<Kernel> {
    let gates = [Gate::And, Gate::AndNot, Gate::Or, Gate::Xor, Gate::Replace].map(Procedure::Logic);
    let others = [
        Procedure::Compare(Comparison::LessOrEqual),
        Procedure::Between,
        Procedure::Match,
        Procedure::Hamming,
        Procedure::Add { subtract: true, keep_others: true },
        Procedure::Pick { largest: false },
    ];
    let operands = [
        Operands { tables: [true, false, false, false], one_plane: false },
        Operands { tables: [true; 4], one_plane: false },
        Operands { tables: [false; 4], one_plane: true },
    ];
    let sweeps =
        gates.into_iter().chain(others).flat_map(|p| operands.map(|o| Kernel::Sweep(p, o)));
    let formats = [
        (1, Encoding::Unsigned),
        (2, Encoding::Signed),
        (4, Encoding::Unsigned),
        (8, Encoding::Float),
    ]
    .map(|(bytes, encoding)| Format { bytes, encoding });
    let packs =
        formats.into_iter().flat_map(|format| [Kernel::Pack(format), Kernel::Unpack(format)]);
    let switched = [false, true].into_iter().flat_map(|on| {
        [
            Kernel::Extreme { largest: on, masked: on },
            Kernel::Sum { one_plane: on },
            Kernel::CopyRows { keep_others: on },
            Kernel::Permute(Permutation::Zip { a_upper: on, b_upper: true }),
        ]
    });
    let plain = [
        Kernel::First,
        Kernel::CountOnes,
        Kernel::ListOnes,
        Kernel::RowNumbers,
        Kernel::ReadRow,
        Kernel::WriteRow,
        Kernel::Permute(Permutation::Mirror),
        Kernel::Permute(Permutation::Unzip),
        Kernel::Permute(Permutation::BitReverse),
        Kernel::Gather,
        Kernel::Transpose,
    ];
    sweeps.chain(packs).chain(switched).chain(plain).collect()
}

#[test]
fn every_family_compiles_for_sm_75_and_sm_90() {
    for compiler in Compiler::for_tests() {
        every_family().into_par_iter().for_each(|kernel| {
            let code = compiler
                .compile(&kernel.source().text)
                .unwrap_or_else(|log| panic!("{kernel:?}: {log}"));
            assert!(code.starts_with(b"\x7fELF"), "{kernel:?} gave no CUBIN");
        });
    }
}

#[test]
fn a_compile_error_comes_with_its_log() {
    let Some(compiler) = Compiler::for_tests().pop() else { return };
    let error = compiler.compile("__global__ void kernel() { undeclared(); }").unwrap_err();
    assert!(error.to_string().contains("undeclared"), "{error}");
}
