//! `.npy` files, read and written by the format's description alone.

use super::*;

impl Folder {
    /// The header and the values of a file of `float64`, `int32`, or the parts of complex numbers.
    pub fn read_npy(&self, name: &str) -> (String, Vec<f64>) {
        let file = fs::read(self.path(name)).unwrap();
        assert_eq!(&file[..8], b"\x93NUMPY\x01\x00");
        let start = 10 + usize::from(u16::from_le_bytes([file[8], file[9]]));
        assert_eq!((start % 64, file[start - 1]), (0, b'\n'));
        let header = String::from_utf8_lossy(&file[10..start]).trim().to_owned();
        let values = match &file[start..] {
            data if header.contains("<i4") => {
                data.chunks(4).map(|b| i32::from_le_bytes(b.try_into().unwrap()).into()).collect()
            }
            data if header.contains("<c8") => {
                data.chunks(4).map(|b| f32::from_le_bytes(b.try_into().unwrap()).into()).collect()
            }
            data => data.chunks(8).map(|b| f64::from_le_bytes(b.try_into().unwrap())).collect(),
        };
        (header, values)
    }

    /// Writes a square matrix of `float64`.
    pub fn write_npy(&self, name: &str, entries: &[f64]) {
        let n = entries.len().isqrt();
        self.write_array(name, "<f8", &format!("({n}, {n})"), entries);
    }

    /// Writes an array of `float64` or `complex128`.
    pub fn write_array(&self, name: &str, descr: &str, shape: &str, entries: &[f64]) {
        let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}");
        let mut file = b"\x93NUMPY\x01\x00\x76\x00".to_vec();
        writeln!(file, "{header:117}").unwrap();
        file.extend(entries.iter().flat_map(|entry| entry.to_le_bytes()));
        fs::write(self.path(name), file).unwrap();
    }
}
