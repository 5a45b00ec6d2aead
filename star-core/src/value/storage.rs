//! Who owns a value's memory, and how a write stays invisible to every other value.
//!
//! Clones share a [`Buffer`] until one of them writes. Views of columns share it too, but a write
//! to the table moves the small views out, so that the large table stays where it is.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::{Input, Shape};
use crate::backend::Block;
use crate::device::SizeClass;
use crate::isa::{Instruction, Op, Operand, Planes};
use crate::{Device, Result};

/// A block from a device's pool, laid out as planes.
pub(super) struct Buffer {
    pub planes: Planes,
    pub device: Device,
    block: ManuallyDrop<Block>,
    class: SizeClass,
    views: Mutex<Vec<Weak<ColumnView>>>,
}

/// Some columns of a buffer. Its place changes when the buffer is about to be written.
pub(super) struct ColumnView {
    pub device: Device,
    place: Mutex<Place>,
}

/// Planes, and the buffer that keeps them alive and unchanged.
#[derive(Clone)]
pub(super) struct Place {
    pub planes: Planes,
    pub buffer: Arc<Buffer>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Buffer {
    /// Memory that an instruction or an upload must fill before anything reads it.
    #[inline]
    pub fn uninitialised(device: &Device, Shape { rows, columns }: Shape) -> Result<Arc<Self>> {
        let stride = Planes::stride_for(rows, columns);
        // Even no columns take a plane, so that memory bounds the rows that a kernel must visit.
        let bytes = stride as u128 * columns.max(1) as u128;
        let (block, class) = device.pool().take(device.backend(), bytes)?;
        Ok(Arc::new(Self {
            planes: Planes { address: block.address, stride, rows, columns },
            device: device.clone(),
            block: ManuallyDrop::new(block),
            class,
            views: Mutex::default(),
        }))
    }

    /// Makes `this` the only owner of its bits, by the cheaper of the two possible copies.
    #[inline]
    pub fn unshare(this: &mut Arc<Self>) -> Result<()> {
        if Arc::get_mut(this).is_some() { Ok(()) } else { Self::part(this) }
    }

    fn part(this: &mut Arc<Self>) -> Result<()> {
        Self::evict_views(this)?;
        if Arc::get_mut(this).is_none() {
            *this = Place::whole(this).copy()?;
        }
        Ok(())
    }

    /// Gives each view a copy of its own, if that frees the buffer and is less than copying it.
    fn evict_views(this: &Arc<Self>) -> Result<()> {
        let views: Vec<_> = lock(&this.views).iter().filter_map(Weak::upgrade).collect();
        let viewed: usize = views.iter().map(|view| view.place().planes.columns).sum();
        let has_clones = Arc::strong_count(this) > 1 + views.len();
        if has_clones || viewed > this.planes.columns {
            return Ok(());
        }
        for view in views {
            // No lock is held during the copy, which may run on a thread pool that reads the view.
            let copy = view.place().copy()?;
            *lock(&view.place) = Place::whole(&copy);
        }
        lock(&this.views).clear();
        Ok(())
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the block is never used again.
        let block = unsafe { ManuallyDrop::take(&mut self.block) };
        self.device.pool().give_back(block, self.class);
    }
}

impl Place {
    pub fn whole(buffer: &Arc<Buffer>) -> Self {
        Self { planes: buffer.planes, buffer: Arc::clone(buffer) }
    }

    pub fn copy(&self) -> Result<Arc<Buffer>> {
        let Planes { rows, columns, .. } = self.planes;
        let device = &self.buffer.device;
        let copy = Buffer::uninitialised(device, Shape { rows, columns })?;
        let op = Op::copy(columns);
        let source = Operand::Table { planes: self.planes, signed: false };
        let inputs = [source, Operand::Number(0), Operand::Number(0), Operand::Number(Input::ALL)];
        // SAFETY: the source is held by `self`, and the copy is new and of the same shape.
        unsafe {
            device.backend().run(Instruction { op, inputs: &inputs, outputs: &[copy.planes] })?
        };
        Ok(copy)
    }

    pub fn view(self, first: usize, columns: usize) -> Arc<ColumnView> {
        let place = Self { planes: self.planes.band(first, columns), buffer: self.buffer.clone() };
        let view =
            Arc::new(ColumnView { device: self.buffer.device.clone(), place: Mutex::new(place) });
        let mut views = lock(&self.buffer.views);
        // Dropping dead entries only when the list is full keeps this constant time on average.
        if views.len() == views.capacity() {
            views.retain(|view| view.strong_count() > 0);
            let live = views.len();
            views.reserve(live);
        }
        views.push(Arc::downgrade(&view));
        view
    }
}

impl ColumnView {
    pub fn place(&self) -> Place {
        lock(&self.place).clone()
    }
}
