//! A plan without its types: from checked operands to a job, and from there to its engine.

mod launch;
mod run;
mod scratch;
mod staging;
mod steps;

use std::borrow::Cow;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use star_core::{Device, Extern, Result, Site};

use crate::borrowed::Buffer;
use crate::engine::{Axis, Job, Kind};
use crate::engines::{Engines, Prepared, Variant};
use crate::operand::{Home, Operand, Role, Side};
use crate::transform::{ensure_axes, ensure_room, ensure_shape};
use crate::{Direction, Transform, invalid};

#[derive(Debug)]
pub(crate) struct Planned {
    home: Home,
    pub signal: Side,
    pub spectrum: Side,
    axes: Vec<usize>,
    /// The axis of which a real signal's spectrum holds half.
    halved: Option<usize>,
    /// By direction.
    scales: [f64; 2],
    engines: Engines,
    /// The transforms of arrays, by direction and placement.
    steps: [[OnceLock<Arc<dyn Extern>>; 2]; 2],
    has_used_other_streams: AtomicBool,
}

/// Where a transform reads and writes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Placement<'a> {
    Apart(Buffer<'a>, Buffer<'a>),
    InPlace(Buffer<'a>),
}

/// One transform, of operands that fit the plan. In place, both are the complex side.
#[derive(Clone, Copy, Debug)]
struct Request<'a> {
    direction: Direction,
    input: Operand<'a>,
    output: Operand<'a>,
    in_place: bool,
}

impl Planned {
    pub fn new(
        transform: &Transform,
        device: &Device,
        real_bytes: usize,
        halved: Option<usize>,
    ) -> Result<Arc<Self>> {
        let Transform { shape, axes, .. } = transform;
        ensure_shape(shape)?;
        ensure_axes(axes, shape.len())?;
        let mut bins = shape.clone();
        if let Some(axis) = halved {
            bins[axis] = shape[axis] / 2 + 1;
        }
        ensure_room(device, &bins, 2 * real_bytes)?;

        let planned = Self {
            home: Home { device: device.clone(), cuda: device.backend().cuda_span(0), real_bytes },
            signal: Side::new(shape.clone(), if halved.is_some() { 1 } else { 2 } * real_bytes),
            spectrum: Side::new(bins, 2 * real_bytes),
            axes: axes.clone(),
            halved,
            scales: [Direction::Forward, Direction::Inverse].map(|x| transform.scale(x)),
            engines: Engines::new(device, real_bytes == size_of::<f64>()),
            steps: Default::default(),
            has_used_other_streams: AtomicBool::new(false),
        };
        planned.for_arrays(Direction::Forward, false)?;
        Ok(Arc::new(planned))
    }

    pub fn device(&self) -> &Device {
        &self.home.device
    }

    /// The engine for the forward transform of packed data, out of place.
    pub fn first(&self) -> Arc<Prepared> {
        self.for_arrays(Direction::Forward, false).expect("planning has prepared it")
    }

    /// The scratch that [`run`](Self::run) needs for such memory.
    #[track_caller]
    pub fn scratch_bytes(
        &self,
        operation: &'static str,
        direction: Direction,
        placement: Placement<'_>,
    ) -> Result<usize> {
        let bytes = || Ok(self.engine(&self.request(direction, &placement)?)?.scratch_bytes);
        Site::of(operation).run(bytes)
    }

    /// The input and the output. In place, a real signal lies in the memory of its spectrum.
    #[inline]
    fn sides(&self, direction: Direction, in_place: bool) -> [&Side; 2] {
        match direction {
            _ if in_place => [&self.spectrum; 2],
            Direction::Forward => [&self.signal, &self.spectrum],
            Direction::Inverse => [&self.spectrum, &self.signal],
        }
    }

    fn request<'a>(&'a self, direction: Direction, at: &Placement<'a>) -> Result<Request<'a>> {
        match *at {
            Placement::Apart(input, output) => {
                let sides = self.sides(direction, false);
                let input = sides[0].admit(&self.home, Role::Input, input)?;
                let output = sides[1].admit(&self.home, Role::Output, output)?;
                Ok(Request { direction, input, output, in_place: false })
            }
            Placement::InPlace(data) => {
                let data = self.spectrum.admit(&self.home, Role::Data, data)?;
                self.halved.map_or(Ok(()), |halved| ensure_adjacent(&data, halved))?;
                Ok(Request { direction, input: data, output: data, in_place: true })
            }
        }
    }

    /// The engine for a device's arrays, which are packed and aligned.
    fn for_arrays(&self, direction: Direction, in_place: bool) -> Result<Arc<Prepared>> {
        let [input, output] = self.sides(direction, in_place).map(|side| side.at(0, None));
        self.engine(&Request { direction, input, output, in_place }).map(Cow::into_owned)
    }

    fn engine(&self, request: &Request<'_>) -> Result<Cow<'_, Arc<Prepared>>> {
        let Request { direction, input, output, in_place } = request;
        // A copy is aligned.
        let addresses = [input, output].map(|x| if x.is_staged { 0 } else { x.address });
        let variant = self.variant(*direction, *in_place, addresses);
        let job = || self.job(request, variant);
        match input.is_packed && output.is_packed {
            true => self.engines.packed(variant, job).map(Cow::Borrowed),
            false => self.engines.get(job()).map(Cow::Owned),
        }
    }

    #[inline(always)]
    fn variant(&self, direction: Direction, in_place: bool, addresses: [usize; 2]) -> Variant {
        Variant {
            is_complex_to_real: self.halved.is_some() && direction == Direction::Inverse,
            in_place,
            is_aligned: (addresses[0] | addresses[1]) & (self.spectrum.item_bytes - 1) == 0,
        }
    }

    #[cold]
    fn job(&self, request: &Request<'_>, variant: Variant) -> Job {
        let Variant { is_complex_to_real, in_place, is_aligned } = variant;
        let mut strides = [request.input, request.output].map(|operand| {
            let (side, strides) = (operand.side, operand.engine_strides());
            // Layouts that differ only where it does not count share an engine.
            let stride = |i: usize| if side.shape[i] == 1 { side.strides[i] } else { strides[i] };
            (0..strides.len()).map(|axis| stride(axis) as usize).collect::<Vec<_>>()
        });
        if let Some(halved) = self.halved.filter(|_| in_place) {
            let real = &mut strides[usize::from(is_complex_to_real)];
            real.iter_mut().for_each(|stride| *stride *= 2);
            strides.iter_mut().for_each(|side| side[halved] = 1);
        }
        let axes = self.signal.shape.iter().enumerate().map(|(axis, &len)| Axis {
            len,
            is_transformed: self.axes.contains(&axis),
            input_stride: strides[0][axis],
            output_stride: strides[1][axis],
        });
        let kind = match self.halved {
            Some(halved) if is_complex_to_real => Kind::ComplexToReal { halved },
            Some(halved) => Kind::RealToComplex { halved },
            None => Kind::Complex,
        };
        Job { kind, axes: axes.collect(), in_place, is_aligned }
    }
}

/// In place, a row of real numbers takes the place of its bins, which must therefore be adjacent.
#[inline]
fn ensure_adjacent(data: &Operand<'_>, halved: usize) -> Result<()> {
    match data.strides[halved] {
        stride if stride == 1 || data.side.shape[halved] == 1 => Ok(()),
        stride => Err(invalid(format!(
            "a real transform in place needs the stride 1 on axis {halved}, not {stride}"
        ))),
    }
}

impl fmt::Display for Planned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.halved.is_some() { "real" } else { "complex" };
        let (bits, shape, axes) = (8 * self.home.real_bytes, &self.signal.shape, &self.axes);
        write!(f, "{kind} f{bits} transform of {shape:?} along {axes:?} on {}", self.device())?;
        self.first().engine.passes().iter().try_for_each(|pass| write!(f, "\n  {pass}"))
    }
}
