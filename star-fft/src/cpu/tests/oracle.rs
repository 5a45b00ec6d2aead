//! Runs a job on dirty, guarded memory, and compares it with the definition of the transform.

use std::f64::consts::TAU;

use num_complex::Complex;
use rand::Rng;
use rand::rngs::StdRng;

use crate::engine::{Call, Engine, Job, Kind};
use crate::{Direction, Float};

/// What lies between and around the elements.
const GUARD: f64 = -777.0;
/// The guards at each end: an odd number, so that nothing is aligned.
const MARGIN: usize = 19;

/// One side of a job.
struct Layout {
    is_real: bool,
    shape: Vec<usize>,
    /// Where each element's real part is, in row-major order.
    places: Vec<usize>,
}

impl Layout {
    fn new(job: &Job, is_input: bool) -> Self {
        let mut shape: Vec<usize> = job.axes.iter().map(|axis| axis.len).collect();
        let is_real = match job.kind {
            Kind::Complex => false,
            Kind::RealToComplex { .. } => is_input,
            Kind::ComplexToReal { .. } => !is_input,
        };
        if let Some(halved) = halved(job).filter(|_| !is_real) {
            shape[halved] = shape[halved] / 2 + 1;
        }
        let mut places = vec![MARGIN];
        for (axis, &len) in job.axes.iter().zip(&shape) {
            let stride = if is_input { axis.input_stride } else { axis.output_stride };
            let step = if is_real { stride } else { 2 * stride };
            places =
                places.iter().flat_map(|place| (0..len).map(move |i| place + i * step)).collect();
        }
        Self { is_real, shape, places }
    }

    fn parts(&self) -> usize {
        if self.is_real { 1 } else { 2 }
    }

    fn end(&self) -> usize {
        self.places.iter().max().unwrap() + 2 + MARGIN
    }

    fn read<T: Float>(&self, memory: &[T]) -> Vec<Complex<f64>> {
        let im = |place: usize| if self.is_real { 0.0 } else { memory[place + 1].into() };
        self.places.iter().map(|&place| Complex::new(memory[place].into(), im(place))).collect()
    }
}

fn halved(job: &Job) -> Option<usize> {
    match job.kind {
        Kind::Complex => None,
        Kind::RealToComplex { halved } | Kind::ComplexToReal { halved } => Some(halved),
    }
}

/// The definition, summed by halves. A composite length is first split by its least factor.
fn dft(points: &[Complex<f64>], sign: f64) -> Vec<Complex<f64>> {
    fn sum(start: usize, end: usize, term: &impl Fn(usize) -> Complex<f64>) -> Complex<f64> {
        match end - start {
            0..8 => (start..end).map(term).sum(),
            len => sum(start, start + len / 2, term) + sum(start + len / 2, end, term),
        }
    }
    fn split(points: &[Complex<f64>], circle: &[Complex<f64>]) -> Vec<Complex<f64>> {
        let len = points.len();
        let root = |power: usize| circle[power % len * (circle.len() / len)];
        let Some(factor) = (2..len).find(|&factor| len > 64 && len.is_multiple_of(factor)) else {
            return (0..len).map(|k| sum(0, len, &|j| points[j] * root(j * k))).collect();
        };
        let part = |first| points.iter().skip(first).step_by(factor).copied().collect::<Vec<_>>();
        let parts: Vec<_> = (0..factor).map(|first| split(&part(first), circle)).collect();
        (0..len).map(|k| sum(0, factor, &|j| parts[j][k % (len / factor)] * root(j * k))).collect()
    }
    let angle = |power: usize| sign * TAU * power as f64 / points.len() as f64;
    split(points, &(0..points.len()).map(|power| Complex::cis(angle(power))).collect::<Vec<_>>())
}

/// Replaces each line along `axis`, perhaps by one of another length.
fn map_lines(
    data: &mut Vec<Complex<f64>>,
    shape: &mut [usize],
    axis: usize,
    map: impl Fn(Vec<Complex<f64>>) -> Vec<Complex<f64>>,
) {
    let inner: usize = shape[axis + 1..].iter().product();
    let (plane_len, mut result) = (shape[axis] * inner, Vec::new());
    for plane in data.chunks(plane_len) {
        let line = |first| map(plane.iter().skip(first).step_by(inner).copied().collect());
        let lines: Vec<_> = (0..inner).map(line).collect();
        shape[axis] = lines[0].len();
        result.extend((0..shape[axis]).flat_map(|point| lines.iter().map(move |line| line[point])));
    }
    *data = result;
}

fn expected(
    job: &Job,
    mut data: Vec<Complex<f64>>,
    shape: &[usize],
    sign: f64,
) -> Vec<Complex<f64>> {
    let shape = &mut shape.to_vec();
    for (index, axis) in job.axes.iter().enumerate() {
        if axis.is_transformed && Some(index) != halved(job) {
            map_lines(&mut data, shape, index, |line| dft(&line, sign));
        }
    }
    if let Some(halved) = halved(job) {
        let len = job.axes[halved].len;
        map_lines(&mut data, shape, halved, |line| {
            if sign < 0.0 {
                return dft(&line, sign)[..len / 2 + 1].to_vec();
            }
            let bin = |k: usize| if k <= len / 2 { line[k] } else { line[len - k].conj() };
            let signal = dft(&(0..len).map(bin).collect::<Vec<_>>(), sign);
            signal.iter().map(|point| point.re.into()).collect()
        });
    }
    data
}

/// Checks each engine of a job on the same random input, and returns their results.
pub fn check<T: Float>(
    job: &Job,
    engines: &[Box<dyn Engine>],
    rng: &mut StdRng,
) -> Vec<Vec<Complex<f64>>> {
    let (from, to) = (Layout::new(job, true), Layout::new(job, false));
    let is_forward = match job.kind {
        Kind::Complex => rng.random(),
        kind => matches!(kind, Kind::RealToComplex { .. }),
    };
    let (direction, sign) =
        if is_forward { (Direction::Forward, -1.0) } else { (Direction::Inverse, 1.0) };
    let scale = if rng.random() { 1.0 } else { 0.375 };
    let guards = vec![T::round_from(GUARD); from.end().max(to.end())];
    let mut original = guards.clone();
    for &place in &from.places {
        original[place..][..from.parts()].fill_with(|| T::round_from(rng.random_range(-1.0..1.0)));
    }
    let expected = expected(job, from.read(&original), &from.shape, sign);
    let size = from.read(&original).iter().map(Complex::norm_sqr).sum::<f64>();
    let size = size.max(expected.iter().map(Complex::norm_sqr).sum());
    let check = |engine: &dyn Engine| {
        let before = if job.in_place { &original } else { &guards };
        let (input, mut output) = (original.clone(), before.clone());
        let scratch_len = engine.scratch_bytes() / size_of::<T>();
        let mut scratch = vec![T::round_from(f64::NAN); scratch_len + MARGIN];
        let target = output[MARGIN..].as_mut_ptr() as usize;
        let source = if job.in_place { target } else { input[MARGIN..].as_ptr() as usize };
        let room = scratch.as_mut_ptr() as usize;
        let call =
            Call { input: source, output: target, scratch: room, direction, scale, stream: None };
        // SAFETY: the vectors have every place of the job, and the scratch.
        unsafe { engine.run(&call) }.unwrap();

        let case = format!("{job:?}, {direction:?}, {:#?}", engine.passes());
        let results = to.read(&output);
        let error: f64 =
            results.iter().zip(&expected).map(|(a, b)| (a / scale - b).norm_sqr()).sum();
        // In `f64`, most of the error is the oracle's.
        let bound = if T::IS_DOUBLE { 12.0 * f64::EPSILON } else { 3.0 * f64::from(f32::EPSILON) };
        assert!((error / size).sqrt() < bound, "error {:e} in {case}", (error / size).sqrt());
        for side in [&to].into_iter().chain(job.in_place.then_some(&from)) {
            for &place in &side.places {
                output[place..][..side.parts()].copy_from_slice(&before[place..][..side.parts()]);
            }
        }
        let bytes = bytemuck::cast_slice::<T, u8>;
        assert!(bytes(&output) == bytes(before), "a gap was written in {case}");
        assert!(bytes(&input) == bytes(&original), "the input was written in {case}");
        let is_dirty = |&part: &T| Into::<f64>::into(part).is_nan();
        assert!(scratch[scratch_len..].iter().all(is_dirty), "too much scratch in {case}");
        results
    };
    engines.iter().map(|engine| check(&**engine)).collect()
}
