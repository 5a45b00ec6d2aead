//! Finding where cells end, 64 bytes at a time.
//!
//! A loop over a cell's own bytes mispredicts its end in nearly every cell.

const WINDOW: usize = u64::BITS as usize;

/// The ends of the cells of one text.
pub(super) struct CellEnds<'a> {
    text: &'a [u8],
    /// Besides the ends of a line. A space stands for a tab too.
    delimiters: [u8; 2],
    /// Where the window starts, and a bit for each of its bytes that ends a cell.
    start: usize,
    marks: u64,
}

impl<'a> CellEnds<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        let delimiters = [delimiter, if delimiter == b' ' { b'\t' } else { delimiter }];
        // No offset lies in this window.
        Self { text: text.as_bytes(), delimiters, start: text.len() + 1, marks: 0 }
    }

    #[inline]
    pub fn is_end(&self, byte: u8) -> bool {
        let [one, other] = self.delimiters;
        (byte == one) | (byte == other) | (byte == b'\n') | (byte == b'\r')
    }

    /// The first byte from `offset` on that ends a cell, or the length of the text.
    #[inline]
    pub fn next_from(&mut self, mut offset: usize) -> usize {
        loop {
            if offset.wrapping_sub(self.start) >= WINDOW {
                self.move_to(offset);
            }
            match self.marks >> (offset - self.start) {
                0 => offset = self.start + WINDOW,
                later => return offset + later.trailing_zeros() as usize,
            }
        }
    }

    fn move_to(&mut self, start: usize) {
        let rest = &self.text[start..];
        let marks = match rest.first_chunk() {
            Some(window) => self.mark(window),
            None => self.mark(&std::array::from_fn(|i| rest.get(i).copied().unwrap_or(b'\n'))),
        };
        (self.start, self.marks) = (start, marks);
    }

    #[inline]
    fn mark(&self, window: &[u8; WINDOW]) -> u64 {
        /// The product with this has the lowest bits of eight bytes in its top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let mut flags = [0; WINDOW];
        flags.iter_mut().zip(window).for_each(|(flag, &byte)| *flag = self.is_end(byte).into());
        let words = flags.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        words.rfold(0, |marks, word| marks << 8 | word.wrapping_mul(GATHER) >> 56)
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn the_next_end_is_found_from_any_offset_in_any_order() {
        let mut random = StdRng::seed_from_u64(1);
        for len in 0..300 {
            let share_of_letters = *[0.0, 0.8, 0.99, 1.0].choose(&mut random).unwrap();
            let mut character = || match random.random_bool(share_of_letters) {
                true => 'x',
                false => *[',', ' ', '\t', '\n', '\r', '\u{ac}'].choose(&mut random).unwrap(),
            };
            let text = String::from_iter((0..len).map(|_| character()));
            for (delimiter, ends) in [(b',', &b",\n\r"[..]), (b' ', b" \t\n\r")] {
                let mut offsets = Vec::from_iter(0..=text.len());
                offsets.partial_shuffle(&mut random, len / 2);
                let mut found = CellEnds::new(&text, delimiter);
                for offset in offsets {
                    let cell = text.bytes().skip(offset).take_while(|byte| !ends.contains(byte));
                    assert_eq!(found.next_from(offset), offset + cell.count(), "{text:?}");
                }
            }
        }
    }
}
