//! The text of a butterfly: a short transform as straight-line arithmetic.
//!
//! Each real number is kept as a variable times a constant that has not been applied. The next sum
//! applies it in a fused multiply-add, so that hardly any multiplication stands alone.

use std::fmt::Write;

use crate::roots::root;

/// `factor` times the variable of that number.
#[derive(Clone, Copy)]
struct Term {
    variable: usize,
    factor: f64,
}

impl Term {
    fn times(self, factor: f64) -> Self {
        Self { factor: self.factor * factor, ..self }
    }

    fn is_plain(self) -> bool {
        self.factor.abs() == 1.0
    }
}

/// The real and the imaginary part.
type Point = [Term; 2];

fn times(point: Point, factor: f64) -> Point {
    point.map(|part| part.times(factor))
}

fn times_minus_i([re, im]: Point) -> Point {
    [im, re.times(-1.0)]
}

/// The specialisation of `butterfly` for a radix.
pub(super) fn text(radix: usize) -> String {
    let mut code = Code::default();
    let mut read = |j| ["re", "im"].map(|part| code.define(format!("x[{j}].{part}"), 1.0));
    let points: Vec<_> = (0..radix).map(&mut read).collect();
    for (j, bin) in code.transform(&points).into_iter().enumerate() {
        let [re, im] = bin.map(|Term { variable, factor }| match factor {
            1.0 => format!("t{variable}"),
            -1.0 => format!("-t{variable}"),
            _ => format!("t{variable} * Real({factor:e})"),
        });
        let _ = writeln!(code.body, "  x[{j}] = {{{re}, {im}}};");
    }
    format!("template <> DEVICE void butterfly<{radix}>(Complex* x) {{\n{}}}\n", code.body)
}

#[derive(Default)]
struct Code {
    body: String,
    variables: usize,
}

impl Code {
    fn define(&mut self, expression: String, factor: f64) -> Term {
        let variable = self.variables;
        self.variables += 1;
        let _ = writeln!(self.body, "  const Real t{variable} = {expression};");
        Term { variable, factor }
    }

    fn add_terms(&mut self, a: Term, b: Term) -> Term {
        // The sum keeps the factor of `a`, so that should be no factor at all, or the larger one.
        let keeps_a = a.is_plain() || !b.is_plain() && a.factor.abs() >= b.factor.abs();
        let (a, b) = if keeps_a { (a, b) } else { (b, a) };
        let expression = match b.factor / a.factor {
            0.0 => return a,
            1.0 => format!("t{} + t{}", a.variable, b.variable),
            -1.0 => format!("t{} - t{}", a.variable, b.variable),
            ratio => format!("fma(t{}, Real({ratio:e}), t{})", b.variable, a.variable),
        };
        self.define(expression, a.factor)
    }

    fn add(&mut self, a: Point, b: Point) -> Point {
        [self.add_terms(a[0], b[0]), self.add_terms(a[1], b[1])]
    }

    fn sum_and_difference(&mut self, a: Point, b: Point) -> [Point; 2] {
        [self.add(a, b), self.add(a, times(b, -1.0))]
    }

    fn turn(&mut self, point: Point, power: usize, order: usize) -> Point {
        let root = root(power, order);
        self.add(times(point, root.re), times(times_minus_i(point), -root.im))
    }

    fn transform(&mut self, x: &[Point]) -> Vec<Point> {
        let len = x.len();
        let Some(prime) = (2..=len).find(|&factor| len.is_multiple_of(factor)) else {
            return x.to_vec();
        };
        let power = (1..=len.ilog(prime)).map(|n| prime.pow(n)).rfind(|&n| len.is_multiple_of(n));
        match power.unwrap_or(prime) {
            _ if len == 2 => self.sum_and_difference(x[0], x[1]).to_vec(),
            _ if len == prime => self.odd_prime(x),
            power if power < len => self.coprime(x, power),
            _ if prime == 2 && len > 4 => self.cooley_tukey(x, 4),
            _ => self.cooley_tukey(x, prime),
        }
    }

    /// Transforms of every `radix`-th point, turned, and then transforms of `radix` of their bins.
    fn cooley_tukey(&mut self, x: &[Point], radix: usize) -> Vec<Point> {
        let (len, span) = (x.len(), x.len() / radix);
        let part = |first| x.iter().copied().skip(first).step_by(radix).collect::<Vec<_>>();
        let parts: Vec<_> = (0..radix).map(|first| self.transform(&part(first))).collect();
        let mut bins = x.to_vec();
        for k in 0..span {
            let turned: Vec<_> =
                parts.iter().enumerate().map(|(j, part)| self.turn(part[k], j * k, len)).collect();
            for (j, bin) in self.transform(&turned).into_iter().enumerate() {
                bins[k + j * span] = bin;
            }
        }
        bins
    }

    /// Good's method: with factors that share no prime, reordering replaces the turns.
    fn coprime(&mut self, x: &[Point], rows: usize) -> Vec<Point> {
        let (len, columns) = (x.len(), x.len() / rows);
        let row = |i| (0..columns).map(|j| x[(i * columns + j * rows) % len]).collect::<Vec<_>>();
        let by_rows: Vec<_> = (0..rows).map(|i| self.transform(&row(i))).collect();
        let column = |j: usize| by_rows.iter().map(|row| row[j]).collect::<Vec<_>>();
        let by_columns: Vec<_> = (0..columns).map(|j| self.transform(&column(j))).collect();
        (0..len).map(|k| by_columns[k % columns][k % rows]).collect()
    }

    /// The definition, with opposite points and opposite bins sharing their products.
    fn odd_prime(&mut self, x: &[Point]) -> Vec<Point> {
        let len = x.len();
        let pairs: Vec<_> =
            (1..=len / 2).map(|j| self.sum_and_difference(x[j], x[len - j])).collect();
        let mut bins = x.to_vec();
        bins[0] = pairs.iter().fold(x[0], |total, &[sum, _]| self.add(total, sum));
        for k in 1..=len / 2 {
            let (mut even, mut odd) = (x[0], None);
            for (j, &[sum, difference]) in (1..).zip(&pairs) {
                let root = root(j * k, len);
                even = self.add(even, times(sum, root.re));
                let term = times(difference, -root.im);
                odd = Some(odd.map_or(term, |odd| self.add(odd, term)));
            }
            if let Some(odd) = odd {
                [bins[k], bins[len - k]] = self.sum_and_difference(even, times_minus_i(odd));
            }
        }
        bins
    }
}
