//! The numbers of names of up to 8 bytes.
//!
//! Among millions of names each search waits for memory, and a general table lets nobody fetch
//! ahead. Here a name is its own key, and [`ShortNames::fetch`] waits for many at once.

use std::hash::BuildHasher;
use std::hint::black_box;

use foldhash::quality::RandomState;
use memmap2::MmapMut;

use super::builder::PURPOSE;
use crate::budget;
use crate::error::Result;

/// The bytes of a name, which are not all zero.
pub(super) type Key = std::num::NonZeroU64;

/// The key of a name that is short enough. Text has no NUL, so a shorter name cannot equal a longer one.
#[inline]
pub(super) fn key_of(name: &str) -> Option<Key> {
    let bytes = name.as_bytes();
    // Two loads that overlap take the place of a loop, whose end would be mispredicted.
    Key::new(match (bytes.first_chunk(), bytes.last_chunk()) {
        _ if bytes.len() > size_of::<Key>() => 0,
        (Some(&first), Some(&last)) => {
            let [first, last] = [first, last].map(|half| u64::from(u32::from_le_bytes(half)));
            first | last << (8 * (bytes.len() - 4))
        }
        _ => bytes.iter().rfold(0, |key, &byte| key << 8 | u64::from(byte)),
    })
}

/// Whether a key's name is ASCII with no carriage return, and so has no other spelling.
#[inline]
pub(super) fn is_plain(key: Key) -> bool {
    let is_odd = |byte: u8| !byte.is_ascii() | (byte == b'\r');
    !key.get().to_le_bytes().into_iter().fold(false, |any, byte| any | is_odd(byte))
}

/// A key and its number, or zeros.
type Slot = [u64; 2];

const FIRST_SLOTS: usize = 256;
/// A search seldom goes further than this past its first slot.
const USUAL_PROBES: usize = 3;

/// Open addressing, in a power of two of slots of which at most three quarters are taken.
pub(super) struct ShortNames {
    /// Mapped once there is a name. Without huge pages, every search would miss the TLB too.
    memory: Option<MmapMut>,
    len: usize,
    hasher: RandomState,
}

impl ShortNames {
    pub fn new() -> Self {
        Self { memory: None, len: 0, hasher: RandomState::default() }
    }

    #[inline]
    fn slots(&self) -> &[Slot] {
        self.memory.as_ref().map_or(&[[0; 2]], |memory| bytemuck::cast_slice(memory))
    }

    /// The slot that has `key`, or that would take it.
    #[inline]
    fn place(&self, key: u64) -> usize {
        let (slots, mut place) = (self.slots(), self.hasher.hash_one(key) as usize);
        loop {
            place &= slots.len() - 1;
            if slots[place][0] == key || slots[place][0] == 0 {
                return place;
            }
            place += 1;
        }
    }

    /// Brings the slots of `keys` into the cache. No branch depends on one, so the loads overlap.
    pub fn fetch(&self, keys: impl Iterator<Item = Key>) {
        let slots = self.slots();
        let load = |place: usize| slots[place & (slots.len() - 1)][0];
        let homes = keys.map(|key| self.hasher.hash_one(key.get()) as usize);
        black_box(
            homes.fold(0, |all, home| all ^ load(home) ^ load(home.wrapping_add(USUAL_PROBES))),
        );
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<u32> {
        let [found, number] = self.slots()[self.place(key.get())];
        (found != 0).then_some(number as u32)
    }

    /// Adds a key that it lacks.
    pub fn insert(&mut self, key: Key, number: u32) -> Result<()> {
        if 4 * (self.len + 1) > 3 * self.slots().len() {
            self.grow()?;
        }
        self.len += 1;
        self.put([key.get(), number.into()]);
        Ok(())
    }

    fn grow(&mut self) -> Result<()> {
        let bytes = FIRST_SLOTS.max(2 * self.slots().len()) * size_of::<Slot>();
        let larger = MmapMut::map_anon(bytes).map_err(|_| budget::refused(bytes, PURPOSE))?;
        #[cfg(target_os = "linux")]
        let _ = larger.advise(memmap2::Advice::HugePage);
        if let Some(smaller) = self.memory.replace(larger) {
            let slots = bytemuck::cast_slice::<_, Slot>(&smaller);
            slots.iter().filter(|slot| slot[0] != 0).for_each(|&slot| self.put(slot));
        }
        Ok(())
    }

    fn put(&mut self, slot: Slot) {
        let place = self.place(slot[0]);
        bytemuck::cast_slice_mut(self.memory.as_deref_mut().unwrap_or_default())[place] = slot;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_holds_the_bytes_of_its_name() {
        for name in ["a", "ab", "a\rc", "abcd", "abcd\u{e9}", "abcdefg", "abcdefg\r"] {
            let (key, mut bytes) = (key_of(name).unwrap(), name.as_bytes().to_vec());
            bytes.resize(8, 0);
            assert_eq!(key.get().to_le_bytes()[..], bytes);
            assert_eq!(is_plain(key), name.is_ascii() && !name.contains('\r'), "{name:?}");
        }
        assert_eq!([key_of(""), key_of("abcdefghi")], [None; 2]);
    }

    #[test]
    fn every_key_keeps_its_number_as_the_table_grows() {
        let key = |number: u32| Key::new(u64::from(number) << 24 | 1).unwrap();
        let mut names = ShortNames::new();
        for number in 0..5000 {
            assert_eq!(names.get(key(number)), None);
            names.insert(key(number), number).unwrap();
        }
        assert!((0..5000).all(|number| names.get(key(number)) == Some(number)));
    }
}
