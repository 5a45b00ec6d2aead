//! A case's inputs in each contender's form, shared by as many cases as possible.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use bitvec::order::Lsb0;
use bitvec::view::BitView;
use star_machine::{Array, Device, DeviceKind, Field, HostBuffer, Slice};

use super::case::Case;
use super::generate::{self, COLUMN_STREAMS, KeySequence, Keys, Value, WORD_ROWS};
use super::oracle::{Answer, Oracle};
use crate::{Bench, Result};

/// Refuses a case that does not fit, before anything is allocated.
pub(crate) fn check_memory(bench: &Bench, case: &Case) -> Result<()> {
    let array = case.rows * case.value_bytes();
    let plane = case.rows.div_ceil(8);
    // The inputs and our result, as arrays and as fields; the peers' results; and the masks.
    let peers = if case.procedure.is_search() { 2 * plane } else { 3 * array };
    let columns = 2 + usize::from(case.procedure.has_two_inputs());
    let on_device = columns * (array + plane * case.bits as usize) + peers + 6 * plane;
    // The inputs, and room to read a result back or to transfer from.
    let on_host = (columns + 2 * usize::from(case.procedure.is_transfer())) * array + 4 * plane;

    // On the CPU a result is read where it lies.
    bench.admit(on_device as u128, (on_host - if bench.is_on_cpu() { array } else { 0 }) as u128)
}

/// A mask on the host, as the peers read it, and as we do.
pub(crate) struct Mask {
    words: Vec<u64>,
    pub array: Array<u64>,
    pub slice: Slice,
}

impl Mask {
    fn new(device: &Device, rows: usize, half: bool) -> Result<Self> {
        let words = generate::mask(rows, half);
        let array = Array::from_values(device, &words)?;
        let slice = Slice::from_bitslice(device, &words.view_bits::<Lsb0>()[..rows])?;
        Ok(Self { words, array, slice })
    }
}

/// What the cases of one size and native type share. Pinning gigabytes takes seconds, so the host
/// buffers are refilled rather than replaced.
pub(crate) struct Workspace<T: Value> {
    device: Device,
    /// One or two columns, padded to whole words of the mask.
    columns: Vec<HostBuffer<T>>,
    /// Where a GPU's results are read.
    readback: Option<RefCell<HostBuffer<T>>>,
    every_row: Mask,
    half: Option<Mask>,
}

impl<T: Value> Workspace<T> {
    /// `cases` is not empty.
    pub fn new(device: &Device, cases: &[Case]) -> Result<Self> {
        let rows = cases[0].rows;
        let buffer = || Ok(HostBuffer::zeros(device, rows.next_multiple_of(WORD_ROWS))?);
        let is_gpu = device.info().kind != DeviceKind::Cpu;
        let needs_half = cases.iter().any(Case::selects_half);
        Ok(Self {
            device: device.clone(),
            columns: (0..input_count(cases)).map(|_| buffer()).collect::<Result<_>>()?,
            readback: is_gpu.then(buffer).transpose()?.map(RefCell::new),
            every_row: Mask::new(device, rows, false)?,
            half: needs_half.then(|| Mask::new(device, rows, true)).transpose()?,
        })
    }

    /// Generates the data of `cases`, which have one width and kind of data.
    pub fn fill(&mut self, cases: &[Case]) -> Result<Dataset<'_, T>> {
        let case = &cases[0];
        let count = input_count(cases);
        for (host, stream) in self.columns[..count].iter_mut().zip(COLUMN_STREAMS) {
            generate::fill(&mut host[..case.rows], case, stream);
        }
        let columns =
            self.columns[..count].iter().map(|host| Column::new(&self.device, host, case));
        Ok(Dataset { workspace: self, columns: columns.collect::<Result<_>>()? })
    }
}

fn input_count(cases: &[Case]) -> usize {
    1 + usize::from(cases.iter().any(|case| case.procedure.has_two_inputs()))
}

/// One column of values in all its forms.
pub(crate) struct Column<'a, T: Value> {
    /// Pinned for a GPU, and padded to whole words of the mask.
    pub host: &'a [T],
    /// As long as `host`, so that a peer needs no code for a partial word.
    pub padded: Array<T>,
    pub array: Array<T>,
    pub field: Field<T>,
}

impl<'a, T: Value> Column<'a, T> {
    fn new(device: &Device, host: &'a [T], case: &Case) -> Result<Self> {
        let padded = Array::from_values(device, host)?;
        let array = if host.len() == case.rows {
            padded.clone()
        } else {
            Array::from_values(device, &host[..case.rows])?
        };
        let field = Field::from_array_with_width(&array, case.bits as usize);
        field.check()?;
        Ok(Self { host, padded, array, field })
    }
}

/// What the cases of one size, width and kind of data share.
pub(crate) struct Dataset<'a, T: Value> {
    workspace: &'a Workspace<T>,
    columns: Vec<Column<'a, T>>,
}

impl<T: Value> Dataset<'_, T> {
    pub fn inputs(&self, case: Case) -> Inputs<'_, T> {
        let Workspace { device, readback, every_row, half, .. } = self.workspace;
        Inputs {
            case,
            device,
            left: &self.columns[0],
            right: &self.columns[usize::from(case.procedure.has_two_inputs())],
            mask: half.as_ref().filter(|_| case.selects_half()).unwrap_or(every_row),
            readback: readback.as_ref(),
        }
    }
}

/// The inputs of one case, and the checks of its result.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a, T: Value> {
    pub case: Case,
    pub device: &'a Device,
    pub left: &'a Column<'a, T>,
    pub right: &'a Column<'a, T>,
    pub mask: &'a Mask,
    readback: Option<&'a RefCell<HostBuffer<T>>>,
}

impl<T: Value> Inputs<'_, T> {
    pub fn keys(&self) -> KeySequence<T> {
        KeySequence::new(&self.left.host[..self.case.rows])
    }

    /// Times `calls` calls by the clock that suits the case.
    pub fn time(&self, calls: u64, mut call: impl FnMut() -> Result<()>) -> Result<Duration> {
        let mut repeat = || (0..calls).try_for_each(|_| call());
        // A transfer works on the host and on other streams, which events would not see.
        if self.case.procedure.is_transfer() {
            self.device.synchronize()?;
            let start = Instant::now();
            repeat()?;
            self.device.synchronize()?;
            return Ok(start.elapsed());
        }
        let mut outcome = Ok(());
        let elapsed = self.device.time(|| outcome = repeat())?;
        outcome.map(|()| elapsed)
    }

    pub fn accepts(&self, keys: Keys<T>, answer: Answer<'_, T>) -> bool {
        let (case, mask) = (self.case, &self.mask.words[..]);
        let (left, right) = (&self.left.host[..case.rows], &self.right.host[..case.rows]);
        Oracle { case, left, right, mask }.accepts(keys, answer)
    }

    /// Checks values that may be followed by padding.
    pub fn accepts_values(&self, keys: Keys<T>, values: &[T]) -> bool {
        self.accepts(keys, Answer::Values(values.get(..self.case.rows).unwrap_or(values)))
    }

    pub fn accepts_array(&self, keys: Keys<T>, array: &Array<T>) -> Result<bool> {
        let Some(readback) = self.readback else {
            let accepts = |values: &[T]| self.accepts_values(keys, values);
            return Ok(array.lend(|view| view.as_slice().is_some_and(accepts))?);
        };
        let mut readback = readback.borrow_mut();
        let Some(values) = readback.get_mut(..array.len()) else { return Ok(false) };
        array.copy_to(values)?;
        Ok(self.accepts_values(keys, values))
    }
}
