//! How a problem is solved, as plain data.

use std::fmt;

use star_core::{Device, DeviceKind};

use super::{Algorithm, Method, NumberType};
use crate::graph::Footprint;
use crate::paths::{Result, RingLayout};

/// How a [`Problem`](super::Problem) will be solved, or has been.
///
/// It prints as `Dijkstra in i32 on cpu`.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) algorithm: Algorithm,
    pub(super) number_type: NumberType,
    pub(super) decimals: u32,
    pub(super) device: Device,
    pub(super) device_bytes: u128,
    pub(super) host_bytes: u128,
    pub(super) repays_gpu: bool,
    pub(super) ring: Option<RingLayout>,
}

impl Plan {
    /// Never [`Method::Auto`].
    pub fn method(&self) -> Method {
        self.algorithm.method()
    }

    /// A name for a person to read: `Warshall-Floyd`, `Warshall-Floyd on a ring`, `Dijkstra`, `Johnson`,
    /// `Bellman-Ford`, `topological sweep`, `bit-parallel search`, `sparse elimination` or `strong components`.
    pub fn algorithm(&self) -> &'static str {
        self.algorithm.name()
    }

    /// The type of the values: `bit`, `u16`, `i32`, `i64`, `f32` or `f64`, or for a single source
    /// `i128`. An integer type that proves too narrow gives way to the next, so a solution's own
    /// plan has the last word.
    pub fn number_type(&self) -> &'static str {
        self.number_type.name()
    }

    /// The digits after the point: an integer value is the true one times `10^decimals`.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// The device that does the work and, but for a ring, keeps the result. For a sparse method it is always a CPU.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The bytes that the result and the work on it take on [that device](Self::device).
    pub fn device_bytes(&self) -> u128 {
        self.device_bytes
    }

    /// The bytes that the host needs besides, for lists of arcs, the state of searches, and a ring's rows.
    pub fn host_bytes(&self) -> u128 {
        self.host_bytes
    }

    /// Whether a GPU is expected to finish sooner than the CPU, the time to start it included.
    #[doc(hidden)]
    pub fn repays_gpu(&self) -> bool {
        self.repays_gpu
    }

    /// The shape of the ring, if that is the method.
    pub fn ring(&self) -> Option<&RingLayout> {
        self.ring.as_ref()
    }

    /// A limit on a CPU's memory is one on all that the job holds.
    pub(super) fn ensure_fits(&self) -> Result<()> {
        let (device, host) = (self.device_bytes, self.host_bytes);
        let footprint = match self.device.info().kind {
            DeviceKind::Cpu => Footprint { device: device + host, host: 0 },
            _ => Footprint { device, host },
        };
        footprint.ensure_fits(&self.device)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {} on {}", self.algorithm(), self.number_type(), self.device)
    }
}
