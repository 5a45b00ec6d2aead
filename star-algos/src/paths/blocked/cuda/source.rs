//! The CUDA text of the engine's kernels.

use std::cell::RefCell;
use std::fmt;

use super::tuning::{PANEL_THREADS, STRIP_WIDTH, Tuning};
use crate::paths::blocked::{Algebra, Native};
use crate::paths::semiring::lanes::{Op, Primitives, Test, lanes};
use crate::paths::{Semiring, Value};

/// The kernels of a round, each with the file that holds it.
pub(super) const HISTORY: (&str, &str) = ("history", include_str!("kernels/history.cu"));
pub(super) const PANELS: (&str, &str) = ("panels", include_str!("kernels/panels.cu"));
pub(super) const UPDATE: (&str, &str) = ("update", include_str!("kernels/update.cu"));
pub(super) const DEEP_UPDATE: (&str, &str) =
    ("update", concat!("#define DEEP\n", include_str!("kernels/update.cu")));
pub(super) const SEED: (&str, &str) = ("seed", include_str!("kernels/trace.cu"));
pub(super) const RESOLVE: (&str, &str) = ("resolve", SEED.1);

/// Lets a new card run the code that is meant for the oldest, so that tests reach it.
const OLDEST_SWITCH: &str = "STAR_OLDEST_KERNELS";

fn common() -> String {
    let is_oldest = std::env::var_os(OLDEST_SWITCH).is_some_and(|switch| switch == "1");
    let architecture = if is_oldest { "750" } else { "__CUDA_ARCH__" };
    format!("#define ARCHITECTURE {architecture}\n{}\n", include_str!("kernels/common.cuh"))
}

pub(super) fn bits() -> String {
    common() + include_str!("kernels/bits.cu")
}

pub(super) fn entries<T: Value>() -> String {
    numbers::<T>() + include_str!("kernels/entries.cu")
}

fn numbers<T: Value>() -> String {
    format!(
        "{}#define VALUE {}\n#define VALUE_BYTES {}\n#define VALUE_IS_FLOAT {}\n{}\n",
        common(),
        T::NAME,
        size_of::<T>(),
        u8::from(T::IS_FLOAT),
        include_str!("kernels/numbers.cuh")
    )
}

/// What comes before each kernel of a round.
pub(super) fn round_prelude<T: Value>(
    algebra: &Algebra<T>,
    tuning: Tuning,
    is_traced: bool,
) -> String {
    let native = match algebra.native {
        Some(Native::MinPlus) => "#define MIN_PLUS\n",
        Some(Native::Elimination) => "#define ELIMINATION\n",
        _ => "",
    };
    let star_is_one = is_traced || algebra.is_selective();
    let Tuning { depth, span } = tuning;
    format!(
        "{}{native}constexpr int DEPTH = {depth}, SPAN = {span};\n\
         constexpr int STRIP_WIDTH = {STRIP_WIDTH}, PANEL_THREADS = {PANEL_THREADS};\n\
         constexpr bool TRACED = {is_traced}, STAR_IS_ONE = {star_is_one};\n{}\n{}\n",
        numbers::<T>(),
        (algebra.cuda)(),
        include_str!("kernels/round.cuh")
    )
}

/// A semiring's constants and operations, which it writes itself by running on [`Symbol`]s.
pub(in crate::paths::blocked) fn semiring_source<T: Value, S: Semiring<T>>() -> String {
    let (zero, one) = (bits_of(S::ZERO), bits_of(S::ONE));
    [
        format!("constexpr u64 ZERO_BITS = {zero:#x}, ONE_BITS = {one:#x};\n"),
        "#define ZERO as<T>(ZERO_BITS)\n#define ONE as<T>(ONE_BITS)\n".into(),
        function("add(L x0, L x1)", 2, |x| S::add(x[0], x[1])),
        function("mul(L x0, L x1)", 2, |x| S::mul(x[0], x[1])),
        function("star(L x0)", 1, |x| S::star(x[0])),
    ]
    .concat()
}

/// A number as a kernel takes it, in the low bytes of a word.
pub(super) fn bits_of<T: Value>(value: T) -> u64 {
    let mut bytes = [0; 8];
    bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    u64::from_le_bytes(bytes)
}

fn function<T: Value>(
    signature: &str,
    parameters: usize,
    body: impl for<'t> Fn(&[Symbol<'t, T>]) -> Symbol<'t, T>,
) -> String {
    let tape = RefCell::new(vec![String::new(); parameters]);
    let result =
        body(&(0..parameters).map(|index| Symbol::Variable(&tape, index)).collect::<Vec<_>>());
    let statements = tape.borrow().concat();
    format!("template <class L> DEVICE L {signature} {{\n{statements}  return {result};\n}}\n")
}

/// The statement that defines each variable of a function, which is empty for a parameter.
type Tape = RefCell<Vec<String>>;

/// Lanes whose operations are written down.
#[derive(Clone, Copy)]
enum Symbol<'t, T> {
    Constant(T),
    Variable(&'t Tape, usize),
}

lanes!(['t, T: Value] Symbol<'t, T>);

impl<T: Value> Symbol<'_, T> {
    /// Writes a call down, unless all its arguments are constants.
    fn call(function: &str, arguments: &[Self]) -> Option<Self> {
        let tape = arguments.iter().find_map(|argument| match argument {
            Self::Variable(tape, _) => Some(*tape),
            Self::Constant(_) => None,
        })?;
        let arguments: Vec<_> = arguments.iter().map(Self::to_string).collect();
        let index = tape.borrow().len();
        tape.borrow_mut()
            .push(format!("  const L x{index} = {function}({});\n", arguments.join(", ")));
        Some(Self::Variable(tape, index))
    }
}

impl<T: Value> Primitives<T> for Symbol<'_, T> {
    fn splat(value: T) -> Self {
        Self::Constant(value)
    }

    fn apply(op: Op, a: Self, b: Self) -> Self {
        match (a, b) {
            (Self::Constant(a), Self::Constant(b)) => Self::Constant(T::apply(op, a, b)),
            _ => Self::call(&format!("op_{op:?}").to_lowercase(), &[a, b])
                .expect("one is a variable"),
        }
    }

    fn choose(test: Test, a: Self, b: Self, then: Self, otherwise: Self) -> Self {
        match (a, b) {
            (Self::Constant(a), Self::Constant(b)) if test.holds(a, b) => then,
            (Self::Constant(_), Self::Constant(_)) => otherwise,
            _ => Self::call(&format!("if_{test:?}").to_lowercase(), &[a, b, then, otherwise])
                .expect("one is a variable"),
        }
    }
}

impl<T: Value> fmt::Display for Symbol<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Constant(value) => {
                write!(f, "constant<L>({:#x} /* {value:?} */)", bits_of(value))
            }
            Self::Variable(_, index) => write!(f, "x{index}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paths::Lanes;

    /// No semiring, but a user of each operation that all types have.
    struct Everything;

    impl<T: Value> Semiring<T> for Everything {
        const ZERO: T = T::LEAST;
        const ONE: T = T::UNIT;

        fn add<L: Lanes<T>>(a: L, b: L) -> L {
            a.if_less(b, a.min(b), a.max(b))
        }

        fn mul<L: Lanes<T>>(a: L, b: L) -> L {
            a.if_equal(L::constant(T::UNIT) + L::constant(T::UNIT), a + b, (a - b) * b)
        }
    }

    fn families<T: Value>(n: usize) -> Vec<String> {
        let round = |algebra, is_traced, files: &[(&str, &str)]| {
            let prelude = round_prelude::<T>(&algebra, Tuning::for_size::<T>(n), is_traced);
            files.iter().map(|(_, file)| prelude.clone() + file).collect()
        };
        let other =
            if T::IS_FLOAT { T::algebra(Native::Elimination) } else { Algebra::of::<Everything>() };
        let traced = round(T::algebra(Native::MinPlus), true, &[HISTORY, PANELS, UPDATE, RESOLVE]);
        let deep = round(T::algebra(Native::MinPlus), false, &[DEEP_UPDATE]);
        [vec![entries::<T>()], traced, deep, round(other, false, &[HISTORY, PANELS, UPDATE])]
            .concat()
    }

    #[test]
    fn every_family_compiles_for_the_oldest_and_the_newest_card() {
        let sources = [
            vec![bits()],
            families::<u16>(2000),
            families::<i32>(100),
            families::<i64>(100),
            families::<f32>(5000),
            families::<f64>(100),
        ];
        star_gpu::compile_for_tests(&sources.concat()).unwrap_or_else(|error| panic!("{error}"));
    }

    #[test]
    fn a_semiring_writes_its_own_cuda_with_constants_folded() {
        let source = semiring_source::<i32, Everything>();
        assert!(source.contains("ZERO_BITS = 0x80000000, ONE_BITS = 0x1;"), "{source}");
        assert!(
            source.contains("x5 = if_equal(x0, constant<L>(0x2 /* 2 */), x2, x4);"),
            "{source}"
        );
    }
}
