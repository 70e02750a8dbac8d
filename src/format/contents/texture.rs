//! Finds the list of formats in a texture's export, and reads the mips of each.

use memchr::memmem;

use super::mip_chain::halved;
use super::{ExportBytes, Mip, MipChain, Payload, PixelFormat, Place, Saving, virtual_texture};
use crate::format::{Cursor, Result};

/// How the name of each pixel format starts.
pub(crate) const FORMAT_PREFIX: &str = "PF_";
const MAX_MIPS: usize = 20;
/// Up to 5.0, a side of a small mip is stored as padded to at most this.
const MAX_PADDED_SIDE: u32 = 16;

/// The bits of the field after a texture's width and height.
pub(super) mod packed {
    pub const IS_CUBE: u32 = 1 << 31;
    pub const HAS_EXTRA_DATA: u32 = 1 << 30;
    pub const HAS_CPU_COPY: u32 = 1 << 29;
    pub const SLICES: u32 = HAS_CPU_COPY - 1;
}

/// A texture in one pixel format. A cook for several kinds of device has one for each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// The name of its export.
    pub export: String,
    /// The place of that export in the package's list. Names can repeat.
    pub export_index: usize,
    /// Of a virtual texture, that of its first layer.
    pub format: PixelFormat,
    /// As cooked, in pixels.
    pub width: u32,
    /// As cooked, in pixels.
    pub height: u32,
    /// The slices of an array or a volume. A cube has 6.
    pub layers: u32,
    /// Whether it is a cube, or an array of cubes.
    pub is_cube: bool,
    /// Whether it is cut into tiles, and so lists no mips.
    pub is_virtual: bool,
    /// The largest first.
    pub mips: Vec<Mip>,
    /// Its inline mips or tiles.
    pub resident_bytes: u64,
    /// Those in the `.ubulk`.
    pub streamed_bytes: u64,
    /// Those in the `.uptnl`.
    pub optional_bytes: u64,
    pub(crate) chain: MipChain,
    /// Where each mip lies, or each chunk of tiles.
    pub(crate) payloads: Vec<Payload>,
}

impl Texture {
    /// Its bytes in all places.
    pub fn bytes(&self) -> u64 {
        self.resident_bytes.saturating_add(self.streamed_bytes).saturating_add(self.optional_bytes)
    }

    /// What it would save if no side had more than `cap` pixels. `None` for a virtual texture.
    pub fn saved_at(&self, cap: u32) -> Option<Saving> {
        self.chain.saved_at(cap)
    }
}

/// The layouts of an item in the list of formats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    UpTo419,
    Ue4,
    Ue5,
}

impl Form {
    /// How far an item's format name stands before the text that repeats it.
    fn distance(self) -> usize {
        match self {
            Self::UpTo419 => 24,
            Self::Ue4 => 28,
            Self::Ue5 => 44,
        }
    }
}

/// Each string in `bytes` that looks like a pixel format, with the offset of its length.
fn format_strings(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    memmem::find_iter(bytes, FORMAT_PREFIX).filter_map(|at| {
        let start = at.checked_sub(4)?;
        let length = u32::from_le_bytes(*bytes[start..].first_chunk()?) as usize;
        let text = bytes[at..].get(..length).filter(|text| (5..64).contains(&text.len()))?;
        Some((start, text.strip_suffix(b"\0")?))
    })
}

/// Whether these bytes of an export spell out a pixel format, as only cooked pixels do.
pub(crate) fn names_a_format(bytes: &[u8]) -> bool {
    format_strings(bytes).next().is_some()
}

/// Where the list starts, and its form.
fn find_list(export: &ExportBytes<'_>) -> Option<(usize, Form)> {
    format_strings(export.bytes).find_map(|(at, text)| {
        [Form::UpTo419, Form::Ue4, Form::Ue5].into_iter().find_map(|form| {
            let start = at.checked_sub(form.distance())?;
            let mut cursor = export.cursor("texture", start).ok()?;
            let is_plain = export.bytes[start + 4..start + 8] == [0; 4];
            (is_plain && export.name(&mut cursor).ok()?.as_bytes() == text).then_some((start, form))
        })
    })
}

/// One texture for each format. It is `None` if the export has no list, and an error if that is not understood.
pub(crate) fn read(export: &ExportBytes<'_>, index: usize) -> Option<Result<Vec<Texture>>> {
    let (start, form) = find_list(export)?;
    let read_all = || {
        let (mut cursor, mut textures) = (export.cursor("texture", start)?, Vec::new());
        loop {
            match export.name(&mut cursor)? {
                "None" => return Ok(textures),
                _ if textures.len() == PixelFormat::all().count() => {
                    return Err(cursor.error("it has too many formats"));
                }
                format => textures.push(item(export, index, &mut cursor, form, format)?),
            }
        }
    };
    Some(read_all())
}

/// Reads an item up to its size, and gives the offset in the export at which it must end.
fn item_end(export: &ExportBytes<'_>, cursor: &mut Cursor<'_>, form: Form) -> Result<u64> {
    let (here, listed) = (cursor.offset() as u64, export.entry.listed_offset);
    Ok(match form {
        Form::UpTo419 => u64::from(cursor.u32()?).wrapping_sub(listed),
        Form::Ue4 => cursor.u64()?.wrapping_sub(listed),
        Form::Ue5 => {
            let end = cursor.u64()?.wrapping_add(here);
            if cursor.array::<16>()? != [0; 16] {
                return Err(cursor.error("its data is derived on demand"));
            }
            end
        }
    })
}

fn item(
    export: &ExportBytes<'_>,
    export_index: usize,
    cursor: &mut Cursor<'_>,
    form: Form,
    format_name: &str,
) -> Result<Texture> {
    let end = item_end(export, cursor, form)?;
    let (width, height, packed) = (cursor.count(0)? as u32, cursor.count(0)? as u32, cursor.u32()?);
    let repeated = cursor.string()?.decode();
    let format = PixelFormat::named(format_name).filter(|_| repeated == format_name);
    let format = format.ok_or_else(|| cursor.error("its pixel format is not known"))?;
    if packed & packed::HAS_EXTRA_DATA != 0 {
        let _extra_data_and_tail_mips = cursor.take(8)?;
    }
    if packed & packed::HAS_CPU_COPY != 0 {
        let _sides_format_and_gamma = cursor.take(14)?;
        let bytes = cursor.size()?;
        let _pixels = cursor.take(bytes)?;
    }
    let (dropped, count) = (cursor.count(0)? as u32, cursor.count(12)?);
    if count > MAX_MIPS {
        return Err(cursor.error(format!("it has {count} mips")));
    }
    let stored: Vec<_> =
        (0..count).map(|_| StoredMip::read(export, cursor, form)).collect::<Result<_>>()?;
    let is_virtual = (cursor.offset() as u64) < end && cursor.bool()?;
    let payloads = match is_virtual {
        true => virtual_texture::chunks(export, cursor, form)?,
        false => stored.iter().map(|mip| mip.payload).collect(),
    };
    if cursor.offset() as u64 != end || is_virtual != stored.is_empty() {
        return Err(cursor.error("it does not end where it says"));
    }

    let slices = packed & packed::SLICES;
    let is_volume = match &stored[..] {
        [only] => only.depth > 1 && only.depth == halved(slices, dropped),
        [first, second, ..] => second.depth < first.depth,
        [] => false,
    };
    let in_place = |place| stored.iter().filter(|mip| mip.payload.place == place).count() as u8;
    let chain = MipChain {
        format,
        width: halved(width, dropped),
        height: halved(height, dropped),
        layers: if is_volume { stored[0].depth } else { slices },
        // With one mip a volume cannot be told from an array but by its class.
        is_volume: is_volume && (count > 1 || dropped > 0 || export.entry.is_of("VolumeTexture")),
        count: count as u8,
        optional: in_place(Place::Optional),
        streamed: in_place(Place::Streamed),
    };
    let mips: Vec<Mip> = chain.mips().collect();
    let is_sound = [width, height, slices].iter().all(|&side| side > 0)
        && mips.iter().zip(&stored).all(|(mip, stored)| stored.agrees_with(mip))
        && mips.last().is_none_or(|last| last.place == Place::Inline)
        && Payload::total(&payloads, Place::Mapped) == 0;
    if !is_sound {
        return Err(cursor.error("its mips do not fit its size and format"));
    }
    Ok(Texture {
        export: export.entry.name.clone(),
        export_index,
        format,
        width: chain.width,
        height: chain.height,
        layers: chain.layers,
        is_cube: packed & packed::IS_CUBE != 0,
        is_virtual,
        mips,
        resident_bytes: Payload::total(&payloads, Place::Inline),
        streamed_bytes: Payload::total(&payloads, Place::Streamed),
        optional_bytes: Payload::total(&payloads, Place::Optional),
        chain,
        payloads,
    })
}

/// A mip as the export lists it.
struct StoredMip {
    payload: Payload,
    width: u32,
    height: u32,
    depth: u32,
}

impl StoredMip {
    fn read(export: &ExportBytes<'_>, cursor: &mut Cursor<'_>, form: Form) -> Result<Self> {
        if form != Form::Ue5 {
            let _is_cooked = cursor.bool()?;
        }
        let (payload, width, height) = (export.payload(cursor)?, cursor.u32()?, cursor.u32()?);
        let depth = if form == Form::UpTo419 { 1 } else { cursor.u32()? };
        Ok(Self { payload, width, height, depth })
    }

    fn agrees_with(&self, expected: &Mip) -> bool {
        let fits = |stored: u32, side: u32| (side..=side.max(MAX_PADDED_SIDE)).contains(&stored);
        (self.payload.bytes, self.payload.place) == (expected.bytes, expected.place)
            && fits(self.width, expected.width)
            && fits(self.height, expected.height)
    }
}
