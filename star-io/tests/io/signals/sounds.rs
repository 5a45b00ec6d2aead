//! WAV files, written here by the format's description.

use super::*;

fn chunk(name: &str, body: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

/// The fields of a format chunk, at 8,000 Hz.
fn format(code: u16, channels: u16, bits: u16) -> Vec<u8> {
    let frame = channels * bits / 8;
    let per_second = 8000 * u32::from(frame);
    let words =
        [code, channels, 8000, 0, per_second as u16, (per_second >> 16) as u16, frame, bits];
    words.map(u16::to_le_bytes).concat()
}

fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk("RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

fn wav(format: &[u8], data: &[u8]) -> Vec<u8> {
    riff(&[chunk("fmt ", format), chunk("data", data)])
}

const SAMPLES: [f64; 4] = [-1.0, 0.0, 0.5, -0.25];

/// The samples as integers of `width` bytes.
fn integers(width: usize) -> Vec<u8> {
    let bytes = SAMPLES.map(|sample| ((sample * 2_f64.powi(31)) as i32).to_le_bytes());
    bytes.iter().flat_map(|bytes| bytes[4 - width..].to_vec()).collect()
}

#[test]
fn every_type_of_sample_is_scaled_alike() {
    let extension =
        [22, 0, 24, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 16, 0, 128, 0, 0, 170, 0, 56, 155, 113];
    let files = [
        wav(&format(1, 1, 8), &[0, 128, 192, 96]),
        wav(&format(1, 1, 16), &integers(2)),
        wav(&format(1, 1, 24), &integers(3)),
        wav(&format(1, 1, 32), &integers(4)),
        // 24 bits in the room of 32.
        wav(&[&format(0xfffe, 1, 32)[..], &extension].concat(), &integers(4)),
        wav(&format(3, 1, 32), &SAMPLES.map(|sample| (sample as f32).to_le_bytes()).concat()),
        wav(&format(3, 1, 64), &SAMPLES.map(f64::to_le_bytes).concat()),
    ];
    for file in files {
        assert_eq!(reals(read(&file)), SAMPLES, "{file:?}");
        assert_eq!(read(gzip(&file)).unwrap().shape(), [4]);
    }
}

#[test]
fn channels_are_a_batch_and_the_rate_gives_hertz() {
    let tone =
        |hertz: f64, time: usize| ((TAU * hertz * time as f64 / 8000.0).sin() * hertz) as i16;
    let frames = (0..400).flat_map(|time| [tone(440.0, time), tone(3000.0, time)]);
    let bytes = wav(&format(1, 2, 16), &frames.flat_map(i16::to_le_bytes).collect::<Vec<_>>());
    let file = read(&bytes).unwrap();
    assert_eq!((file.shape(), file.rate()), (&[2, 400][..], Some(8000.0)));
    let spectrum = run(&file, query().peaks(2));
    let found: Vec<_> = spectrum.peaks().iter().map(|p| (p.batch()[0], p.frequency()[0])).collect();
    assert_eq!(found, [(1, 3000.0), (0, 440.0)]);

    let slowed = read_with(&bytes, |options| options.rate = Some(4000.0)).unwrap();
    assert_eq!(run(&slowed, query()).peaks()[0].frequency(), [1500.0]);
    assert!(slowed.notes()[0].contains("8000 Hz"));
}

#[test]
fn files_as_other_programs_write_them() {
    let (header, data) = (chunk("fmt ", &format(1, 1, 16)), integers(2));
    let tagged =
        riff(&[chunk("JUNK", b"odd"), header.clone(), chunk("data", &data), chunk("LIST", b"x")]);
    assert_eq!(reals(read(tagged)), SAMPLES);

    let endless = [b"data\xff\xff\xff\xff", &data[..]].concat();
    let piped = read(riff(&[header.clone(), endless.clone()]));
    assert!(piped.as_ref().unwrap().notes()[0].contains("no length"));
    assert_eq!(reals(piped), SAMPLES);

    let lengths = chunk("ds64", &[0, 8, 4].map(u64::to_le_bytes).concat());
    let long = riff(&[lengths, header, endless, chunk("LIST", b"tags")]);
    assert_eq!(reals(read([b"RF64", &long[4..]].concat())), SAMPLES);

    let big_endian = b"RIFX\0\0\0\x26WAVEfmt \0\0\0\x10\0\x01\0\x01\0\0\x1f\x40\0\0\x3e\x80\0\x02\0\x10data\0\0\0\x02\x40\0";
    assert_eq!(reals(read(big_endian)), [0.5]);
}

#[test]
fn silence_is_not_held_to_the_length_of_a_line() {
    let file = wav(&format(1, 1, 16), &vec![0; 17 << 20]);
    let limited = read_with(file, |options| options.text.memory_limit = Some(32 << 20));
    assert_refused(limited, &["reading the signal needs at least 85.0 MiB", "allows 32.0 MiB"]);
}

#[test]
fn a_wrong_file_is_refused() {
    let whole = wav(&format(1, 2, 16), &integers(2));
    let cases = [
        (whole[..whole.len() - 4].to_vec(), "promises 8 bytes of sound, and the file has 4"),
        (wav(&format(1, 2, 16), &[0; 6]), "no whole frames"),
        (wav(&format(1, 0, 16), &[0; 4]), "0 channels"),
        (wav(&format(1, 1, 16), &[]), "no samples"),
        (wav(&format(7, 1, 8), &[0; 4]), "compressed"),
        (wav(&format(3, 1, 32), &f32::NAN.to_le_bytes()), "[0] is NaN"),
        (riff(&[chunk("data", &[0; 4])]), "no format chunk"),
    ];
    for (file, cause) in cases {
        assert_refused(read(file), &["test: ", cause]);
    }
    assert!((0..whole.len()).all(|length| read(&whole[..length]).is_err()));
}

#[test]
fn sound_beyond_the_length_in_the_header_is_not_lost_in_silence() {
    let (header, data) = (format(1, 1, 16), integers(2).repeat(3));
    let cut_at = |length| read([&wav(&header, &data[..length]), &data[length..]].concat());
    assert_eq!(reals(cut_at(0)), SAMPLES.repeat(3));
    assert!(cut_at(0).unwrap().notes()[0].contains("no length"));
    assert_eq!(reals(cut_at(8)), SAMPLES);
    assert!(cut_at(8).unwrap().notes()[0].contains("skipped 16 bytes after the sound"));

    let tagged = |data: &[u8]| {
        read([wav(&format(1, 1, 8), data), chunk("LIST", b"odd"), chunk("id3 ", b"")].concat())
    };
    assert_eq!(tagged(&[1, 2, 3]).unwrap().notes(), [""; 0]);
    assert_refused(tagged(&[]), &["no samples"]);
}
