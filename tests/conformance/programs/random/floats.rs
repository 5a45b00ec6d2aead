//! Searches of tables whose bits are read as floats.

use num_bigint::BigInt;
use star_machine::{Element, Field, Slice};

use super::expression::Expr;
use super::generator::Generator;
use super::slices::{extreme, extreme_rows, marks};
use super::values::{Numbers, below};
use crate::model::{self, COMPARISONS, Ranking};

trait Float: Element + From<f32> + Send + Sync {
    /// The number that a row with these bits stands for.
    fn stored_as(bits: &BigInt) -> Self;
}

macro_rules! floats {
    ($($type:ident $bits:ident)*) => {$(
        impl Float for $type {
            fn stored_as(bits: &BigInt) -> Self {
                let bits = $bits::try_from(bits).unwrap();
                let is_negative = bits.leading_zeros() == 0;
                Self::from_bits(if is_negative { bits ^ $bits::MAX >> 1 } else { bits })
            }
        }
    )*};
}

floats!(f32 u32 f64 u64);

fn values<F: Float>(rows: &Numbers) -> Vec<F> {
    rows.0.iter().map(F::stored_as).collect()
}

impl Generator {
    pub fn float_search(&mut self, len: usize) -> Expr<Slice> {
        if self.one_in(2) { self.search_of::<f32>(len) } else { self.search_of::<f64>(len) }
    }

    fn floats<F: Float>(&mut self, len: usize) -> Expr<Field<F>> {
        rule!(x = self.table((len, 8 * size_of::<F>())); Field::<F>::from_table(x) => x)
    }

    fn search_of<F: Float>(&mut self, len: usize) -> Expr<Slice> {
        let (x, how, largest) =
            (self.floats::<F>(len), self.random.pick(&COMPARISONS), self.one_in(2));
        let key = F::from(self.random.pick(&[0.0, -0.0, 1.5, f32::NEG_INFINITY, f32::NAN]));
        let passes = move |a: &BigInt, b: F| model::passes(how, F::stored_as(a).partial_cmp(&b));
        one_of! { self;
            _ => rule!(x = x, rows: rows = self.rows(len);
                x.compare(how, key, rows) => marks(len, |i| rows[i] && passes(&x[i], key))),
            _ => rule!(x = x, y = self.floats::<F>(len), rows: rows = self.rows(len);
                x.compare(how, y, rows)
                => marks(len, |i| rows[i] && passes(&x[i], F::stored_as(&y[i])))),
            _ => rule!(x = x, rows = self.slice(len);
                x.compare(how, x.max(rows).unwrap_or(key), ..) => {
                    let key = extreme(&values(&x), &rows, true).copied().unwrap_or(key);
                    marks(len, |i| passes(&x[i], key))
                }),
            _ if len > 0 => rule!(x = x, row = self.index(len), rows: rows = self.rows(len);
                x.between(key, x.row(row), rows) => {
                    let range = key..=F::stored_as(&x[below(row, len)?]);
                    marks(len, |i| rows[i] && range.contains(&F::stored_as(&x[i])))
                }),
            _ => rule!(x = x, rows: rows = self.rows(len);
                if largest { x.max_rows(rows) } else { x.min_rows(rows) }
                => extreme_rows(&values::<F>(&x), &rows, largest)),
            _ if self.one_in(4) && self.may_rank(8 * size_of::<F>()) => {
                rule!(x = x, k = self.index(len + 2), rows = self.slice(len);
                    x.top_k(k, rows) => Ranking::new(&values::<F>(&x), &rows, true).first(k))
            },
        }
    }
}
