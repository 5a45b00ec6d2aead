//! The numbers of names of up to 8 bytes.
//!
//! Among millions of names each search waits for memory, and a general table lets nobody fetch
//! ahead. Here a name is its own key, and its bucket arrives while later names are read.

use std::hash::BuildHasher;
use std::ptr;

use bytemuck::{Pod, Zeroable};
use foldhash::quality::RandomState;
use memmap2::MmapMut;
use star_core::cache;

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

/// So many keys and their numbers fill a line of the cache.
const SLOTS: usize = 5;
/// On average a bucket holds no more, so that few overflow.
const USUAL_KEYS: usize = 3;
const FIRST_BUCKETS: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bucket {
    keys: [u64; SLOTS],
    numbers: [u32; SLOTS],
    len: u32,
}

/// A power of two of buckets. A key whose own is full goes to the next.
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
    fn buckets(&self) -> &[Bucket] {
        self.memory.as_ref().map_or(&[], |memory| bytemuck::cast_slice(memory))
    }

    /// The buckets that may have `key`, in order.
    #[inline]
    fn places(&self, key: u64) -> impl Iterator<Item = usize> + use<> {
        let (count, home) = (self.buckets().len(), self.hasher.hash_one(key) as usize);
        (0..count).map(move |step| home.wrapping_add(step) & (count - 1))
    }

    /// Starts to bring the bucket of `key` into the cache.
    #[inline]
    pub fn fetch(&self, key: Key) {
        if let Some(home) = self.places(key.get()).next() {
            cache::prefetch(ptr::from_ref(&self.buckets()[home]).addr());
        }
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<u32> {
        for place in self.places(key.get()) {
            let Bucket { keys, numbers, len } = &self.buckets()[place];
            // A branch on each slot would often be mispredicted.
            let is_key = |slot: usize| u32::from(keys[slot] == key.get()) << slot;
            let found = (0..SLOTS).fold(0, |found, slot| found | is_key(slot));
            if found != 0 || *len < SLOTS as u32 {
                return numbers.get(found.trailing_zeros() as usize).copied();
            }
        }
        None
    }

    /// Adds a key that it lacks.
    pub fn insert(&mut self, key: Key, number: u32) -> Result<()> {
        if self.len == USUAL_KEYS * self.buckets().len() {
            self.grow()?;
        }
        self.len += 1;
        self.put(key.get(), number);
        Ok(())
    }

    fn grow(&mut self) -> Result<()> {
        let bytes = FIRST_BUCKETS.max(2 * self.buckets().len()) * size_of::<Bucket>();
        let larger = MmapMut::map_anon(bytes).map_err(|_| budget::refused(bytes, PURPOSE))?;
        #[cfg(target_os = "linux")]
        let _ = larger.advise(memmap2::Advice::HugePage);
        let Some(smaller) = self.memory.replace(larger) else { return Ok(()) };
        for Bucket { keys, numbers, len } in bytemuck::cast_slice(&smaller) {
            (0..*len as usize).for_each(|slot| self.put(keys[slot], numbers[slot]));
        }
        Ok(())
    }

    fn put(&mut self, key: u64, number: u32) {
        let mut places = self.places(key);
        let buckets: &mut [Bucket] =
            bytemuck::cast_slice_mut(self.memory.as_deref_mut().unwrap_or_default());
        let place = places.find(|&place| buckets[place].len < SLOTS as u32);
        let Bucket { keys, numbers, len } = &mut buckets[place.expect("the table is never full")];
        (keys[*len as usize], numbers[*len as usize]) = (key, number);
        *len += 1;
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
