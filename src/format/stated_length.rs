//! The length that a program or a movie states for itself, which shows a copy that was cut short.

/// How much of a file's start is read. The tables of a program end well within it.
const START_BYTES: u64 = 4096;
/// A movie has a handful of boxes, or a few for each second if it is fragmented.
const MAX_BOXES: usize = 10_000;

/// Reads some bytes at an offset, or fewer at the end of the file.
pub(crate) type ReadAt<'a> = &'a mut dyn FnMut(u64, u64) -> Option<Vec<u8>>;

/// The least length of a Windows or Linux program, or of an MP4 or Bink movie, which has `size`
/// bytes. `None` for any other file.
pub(crate) fn stated_length(size: u64, read: ReadAt<'_>) -> Option<u64> {
    let start = read(0, START_BYTES)?;
    match start[..] {
        [b'M', b'Z', ..] => of_windows_program(&start),
        [0x7F, b'E', b'L', b'F', 2, 1, ..] => of_elf_64(&start),
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => of_mp4(size, read),
        [b'B', b'I', b'K', ..] | [b'K', b'B', b'2', ..] => Some(little_endian::<4>(&start, 4)? + 8),
        _ => None,
    }
}

fn little_endian<const N: usize>(bytes: &[u8], at: u64) -> Option<u64> {
    let field = bytes.get(usize::try_from(at).ok()?..)?.first_chunk::<N>()?;
    Some(field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

/// Where its last section ends.
fn of_windows_program(start: &[u8]) -> Option<u64> {
    let header = little_endian::<4>(start, 0x3C)?;
    if little_endian::<4>(start, header)? != u64::from(u32::from_le_bytes(*b"PE\0\0")) {
        return None;
    }
    let (sections, optional_header_bytes) =
        (little_endian::<2>(start, header + 6)?, little_endian::<2>(start, header + 20)?);
    let end_of = |section: u64| {
        let entry = header + 24 + optional_header_bytes + 40 * section;
        let (raw_bytes, raw_offset) =
            (little_endian::<4>(start, entry + 16)?, little_endian::<4>(start, entry + 20)?);
        Some(if raw_bytes == 0 { 0 } else { raw_offset + raw_bytes })
    };
    (0..sections).map_while(end_of).max()
}

/// Where its table of sections ends, which comes last.
fn of_elf_64(start: &[u8]) -> Option<u64> {
    let (entry_bytes, entries) =
        (little_endian::<2>(start, 0x3A)?, little_endian::<2>(start, 0x3C)?);
    little_endian::<8>(start, 0x28)?.checked_add(entry_bytes * entries)
}

/// Where the first box ends that reaches the end of the file.
fn of_mp4(size: u64, read: ReadAt<'_>) -> Option<u64> {
    let mut end = 0_u64;
    for _ in 0..MAX_BOXES {
        let head = read(end, 16)?;
        let (length, rest) = head.split_first_chunk::<4>()?;
        let (name, wide_length) = rest.split_first_chunk::<4>()?;
        let length = match u32::from_be_bytes(*length) {
            1 => u64::from_be_bytes(*wide_length.first_chunk()?),
            length => length.into(),
        };
        // The last box may have no length, and some tools append data that is no box.
        if length < 8 || !name.iter().all(u8::is_ascii_alphanumeric) {
            return None;
        }
        end = end.checked_add(length)?;
        if end >= size {
            return Some(end);
        }
    }
    None
}

/// The same for a file in memory.
#[cfg(any(test, fuzzing))]
pub(crate) fn of_bytes(bytes: &[u8]) -> Option<u64> {
    stated_length(bytes.len() as u64, &mut |at, length| {
        Some(bytes.get(at as usize..)?.iter().copied().take(length as usize).collect())
    })
}

/// A Windows program, a Linux one, an MP4 and a Bink movie, each of 1,000 bytes.
#[cfg(any(test, fuzzing))]
pub(crate) fn examples() -> [Vec<u8>; 4] {
    let with = |fields: &[(usize, &[u8])]| {
        let mut file = vec![0; 1000];
        for (at, bytes) in fields {
            file[*at..][..bytes.len()].copy_from_slice(bytes);
        }
        file
    };
    let [n_400, n_600, n_872, n_992] = [400, 600, 872, 992].map(u32::to_le_bytes);
    [
        with(&[(0, b"MZ"), (0x3C, &[64]), (64, b"PE"), (70, &[1]), (104, &n_600), (108, &n_400)]),
        with(&[(0, b"\x7FELF\x02\x01"), (0x28, &n_872), (0x3A, &[64]), (0x3C, &[2])]),
        with(&[(3, &[24]), (4, b"ftyp"), (24, &976_u32.to_be_bytes()), (28, b"mdat")]),
        with(&[(0, b"KB2j"), (4, &n_992)]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_states_its_whole_length_even_when_it_is_cut() {
        for file in examples() {
            assert_eq!([of_bytes(&file), of_bytes(&file[..500])], [Some(1000); 2]);
        }
        assert_eq!([of_bytes(b"MZ is no program"), of_bytes(b""), of_bytes(&[7; 99])], [None; 3]);
    }
}
