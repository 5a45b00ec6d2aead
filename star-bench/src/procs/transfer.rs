//! The host's end of a transfer, the same for us and for `cudaMemcpy`.

use std::ops::{Deref, DerefMut};

use rayon::prelude::*;
use star_machine::HostBuffer;

use super::case::Procedure;
use super::generate::Value;
use super::inputs::Inputs;
use crate::Result;

/// Ordinary or pinned memory, with every page already touched.
pub(crate) enum HostEnd<T: Value> {
    Ordinary(Vec<T>),
    Pinned(HostBuffer<T>),
}

impl<T: Value> HostEnd<T> {
    /// The values to upload, or wrong ones for a download to overwrite.
    pub fn new(inputs: &Inputs<'_, T>) -> Result<Self> {
        let (values, procedure) = (inputs.left.host, inputs.case.procedure);
        let mut end = match procedure {
            Procedure::Upload | Procedure::Download => {
                Self::Ordinary(vec![T::truncate(0); values.len()])
            }
            _ => Self::Pinned(HostBuffer::zeros(inputs.device, values.len())?),
        };
        let is_upload = matches!(procedure, Procedure::Upload | Procedure::UploadPinned);
        let flip = if is_upload { 0 } else { u64::MAX };
        end.par_iter_mut()
            .zip(values)
            .for_each(|(to, &from)| *to = T::truncate(from.into() ^ flip));
        Ok(end)
    }
}

impl<T: Value> Deref for HostEnd<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Ordinary(values) => values,
            Self::Pinned(values) => values,
        }
    }
}

impl<T: Value> DerefMut for HostEnd<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Ordinary(values) => values,
            Self::Pinned(values) => values,
        }
    }
}
