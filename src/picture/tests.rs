//! Blocks and pixels made by hand from the formats' specifications, with the colours that those give.

use super::*;
use crate::format::package::thumbnails::{self, Thumbnail};
use crate::fuzz::seeds::{orange_jpeg, orange_png, with_thumbnails};

const RED: Rgba = [255, 0, 0, 255];
const BLUE: Rgba = [0, 0, 255, 255];

fn pixels(format: &str, size: [u32; 2], hex: &str) -> Vec<Rgba> {
    decode(format, size, &hex::decode(hex.replace(' ', "")).unwrap()).unwrap().pixels
}

fn first_row(format: &str, hex: &str) -> Vec<Rgba> {
    pixels(format, [4, 4], hex)[..4].to_vec()
}

/// Packs fields of so many bits each, from the lowest bit up.
fn packed(fields: &[(u128, u32)]) -> String {
    let block = fields.iter().rfold(0, |block, (value, bits)| block << bits | value);
    hex::encode(u128::to_le_bytes(block))
}

fn greys(values: [u8; 4]) -> [Rgba; 4] {
    values.map(pixels::grey)
}

#[test]
fn bc1_has_four_colours_or_three_and_a_hole() {
    let thirds = [RED, BLUE, [170, 0, 85, 255], [85, 0, 170, 255]];
    assert_eq!(first_row("PF_DXT1", "00f8 1f00 e4000000"), thirds);
    let row = first_row("PF_DXT1", "1f00 00f8 e4000000");
    assert_eq!([row[0], row[1], row[3]], [BLUE, RED, [0; 4]]);
}

#[test]
fn bc2_and_bc3_put_alpha_before_a_colour_block() {
    let alphas = |format, hex| Vec::from_iter(first_row(format, hex).iter().map(|pixel| pixel[3]));
    assert_eq!(alphas("PF_DXT3", "50fa000000000000 00f81f0000000000"), [0, 85, 170, 255]);
    // The indices 0, 1, 2 and 7, between 210 and 70.
    let block = "d246 880e00000000 00f81f0000000000";
    assert_eq!(alphas("PF_DXT5", block), [210, 70, 190, 90]);
    assert_eq!(first_row("PF_DXT5", block)[0], [255, 0, 0, 210]);
}

#[test]
fn bc4_is_grey_and_bc5_gets_its_z_back() {
    assert_eq!(first_row("PF_BC4", "d246 880e00000000"), greys([210, 70, 190, 90]));
    let normal = |x, y| first_row("PF_BC5", &format!("{x}00000000000000 {y}00000000000000"))[0];
    assert_eq!(normal("80", "80"), [128, 128, 255, 255]);
    // An X of 0.6 leaves a Z of 0.8, which is 229.5 less a little for Y.
    assert_eq!(normal("cc", "80"), [204, 128, 229, 255]);
    assert_eq!(normal("ff", "ff"), [255, 255, 128, 255]);
}

#[test]
fn bc6h_is_tone_mapped() {
    // Mode 11 has two plain 10-bit colours. 495 gives the half 0x3C00, which is 1.
    let block = packed(&[(3, 5), (495, 10), (0, 10), (1023, 10)]);
    // 1 becomes 0.9 of the light, which is 243 in sRGB.
    assert_eq!(first_row("PF_BC6H", &block)[0], [243, 0, 255, 255]);
}

#[test]
fn bc7_reads_its_endpoints_and_indices() {
    // Mode 6: 7-bit pairs of red, green, blue and alpha, a low bit for each end, and the indices 0 and 15.
    let pairs = [100, 0, 50, 127, 10, 0, 64, 127].map(|value| (value, 7));
    let block = packed(&[&[(64, 7)], &pairs[..], &[(0, 1), (1, 1), (0, 3), (15, 4)]].concat());
    assert_eq!(first_row("PF_BC7", &block)[..2], [[200, 100, 20, 128], [1, 255, 1, 255]]);
}

#[test]
fn etc_splits_a_block_into_halves() {
    // Separate 4-bit colours for the left and the right, and index 0 of table 0, which adds 2.
    let (left, right) = ([0xCC + 2, 0x66 + 2, 0x11 + 2, 255], [0x22 + 2, 0x44 + 2, 0x88 + 2, 255]);
    for format in ["PF_ETC1", "PF_ETC2_RGB"] {
        assert_eq!(first_row(format, "c26418 00 00000000"), [left, left, right, right]);
    }
}

/// Base 100, multiplier 2 and table 0. Pixels count down the columns, and the top ones have the
/// indices 0, 3, 4 and 7, which stand for -3, -15, 2 and 14.
const EAC: &str = "6420 000600800e00";

#[test]
fn eac_reads_its_indices_from_the_highest_bits() {
    let values = [94, 70, 104, 128];
    assert_eq!(first_row("PF_ETC2_R11_EAC", EAC), greys(values));
    let row = first_row("PF_ETC2_RGBA", &format!("{EAC} c2641800 00000000"));
    assert_eq!(Vec::from_iter(row.iter().map(|pixel| pixel[3])), values);
    let row = first_row("PF_ETC2_RG11_EAC", &format!("{EAC} 8000000000000000"));
    assert_eq!([row[1][0], row[1][1]], [70, 128]);
    assert_eq!(row[3], [128, 128, 255, 255]);
}

#[test]
fn astc_blocks_of_every_footprint_tile_the_picture() {
    let [red, blue] =
        ["ffff00000000ffff", "00000000ffffffff"].map(|one| format!("fcfdffffffffffff{one}"));
    for side in [4, 6, 8, 10, 12] {
        let size = [side + 1, side + 2];
        let read =
            pixels(&format!("PF_ASTC_{side}x{side}"), size, &format!("{red}{blue}{blue}{red}"));
        let colour = |x, y| if (x < side) == (y < side) { RED } else { BLUE };
        let expected = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| colour(x, y)));
        assert_eq!(read, Vec::from_iter(expected), "{side}");
    }
    let flat = "fcfdffffffffffff 8080 8080 0000 ffff";
    assert_eq!(pixels("PF_ASTC_6x6_NORM_RG", [1, 1], flat), [[128, 128, 255, 255]]);
}

#[test]
fn astc_mixes_its_endpoints_by_weight() {
    // 4x4 weights of 2 bits, which run down from the top bit; one partition; direct RGBA.
    let pairs = [10, 200, 20, 100, 30, 40, 255, 128].map(|value| (value, 8));
    let block =
        packed(&[&[(0x42, 11), (0, 2), (12, 4)], &pairs[..], &[(0, 43), (0b0011, 4)]].concat());
    assert_eq!(first_row("PF_ASTC_4x4", &block)[..2], [[10, 20, 30, 255], [200, 100, 40, 128]]);
}

#[test]
fn uncompressed_formats_put_each_channel_in_its_place() {
    // The halves 0x3400 and 0x3800 are 0.25 and 0.5, which are 137 and 188 in sRGB.
    for (format, hex, expected) in [
        ("G8", "40", [64, 64, 64, 255]),
        ("G16", "0080", [128, 128, 128, 255]),
        ("R16F", "0038", [188, 188, 188, 255]),
        ("R32_FLOAT", "0000803e", [137, 137, 137, 255]),
        ("V8U8", "0000", [128, 128, 255, 255]),
        ("R8G8", "0102", [1, 2, 0, 255]),
        ("R5G6B5_UNORM", "00f8", RED),
        ("B5G5R5A1_UNORM", "1f80", BLUE),
        ("B8G8R8A8", "01020304", [3, 2, 1, 4]),
        ("R8G8B8A8", "01020304", [1, 2, 3, 4]),
        ("G16R16", "ffff 0000", RED),
        ("G16R16F", "0034 0038", [137, 188, 0, 255]),
        ("FloatRGBA", "0034 0038 0000 0038", [137, 188, 0, 128]),
        // Infinity, NaN and -1.
        ("FloatRGBA", "007c 007e 00bc 003c", RED),
        ("A16B16G16R16", "0101 0202 0303 0404", [1, 2, 3, 4]),
        ("A32B32G32R32F", "0000803e 0000003f 00000000 0000803f", [137, 188, 0, 255]),
    ] {
        assert_eq!(pixels(&format!("PF_{format}"), [1, 1], hex), [expected], "{format}");
    }
}

#[test]
fn what_cannot_be_decoded_says_why() {
    let refusal = |format, size, bytes: &[u8]| decode(format, size, bytes).unwrap_err().to_string();
    assert!(refusal("PF_PVRTC4", [8, 8], &[0; 32]).contains("pixel format PF_PVRTC4"));
    assert!(refusal("PF_DXT1", [5, 4], &[0; 8]).contains("takes 16 bytes, and this one has 8"));
    assert!(refusal("PF_G8", [0, 4], &[]).contains("no pixels"));
    assert!(refusal("PF_G8", [8193, 8192], &[]).contains("choose a smaller mip"));
    assert!(refusal("PF_G8", [u32::MAX; 2], &[]).contains("choose a smaller mip"));
}

#[test]
fn a_block_that_makes_the_decoder_panic_is_an_error() {
    let mut random = fastrand::Rng::with_seed(7);
    let results = (0..300).map(|_| decode("PF_ASTC_4x4", [4, 4], &random.u128(..).to_le_bytes()));
    let errors = Vec::from_iter(results.filter_map(Result::err));
    assert_eq!(errors[0].to_string(), "its 4x4 mip holds blocks that are not PF_ASTC_4x4");
}

#[test]
fn shrinking_averages_what_each_pixel_covers() {
    let picture = decode("PF_G8", [5, 2], &[0, 10, 20, 30, 200, 40, 50, 60, 70, 100]).unwrap();
    assert_eq!(picture.clone().shrunk_to(5), picture);
    assert_eq!(picture.shrunk_to(3).pixels, [25, 45, 150].map(pixels::grey));
}

#[test]
fn a_png_holds_the_pixels() {
    let (picture, mut file) = (decode("PF_R8G8B8A8", [1, 2], b"abcdefgh").unwrap(), Vec::new());
    picture.write_png(&mut file).unwrap();
    let mut reader = png::Decoder::new(io::Cursor::new(file)).read_info().unwrap();
    let mut read = [0; 8];
    reader.next_frame(&mut read).unwrap();
    assert_eq!((reader.info().size(), &read), ((1, 2), b"abcdefgh"));
}

#[test]
fn a_thumbnail_has_red_and_blue_swapped_in_both_kinds() {
    for (is_jpeg, image) in [(false, orange_png()), (true, orange_jpeg())] {
        let header = with_thumbnails("/Game/A", &[("A", Thumbnail { is_jpeg, image: &image })]);
        let picture = thumbnail::decode(&thumbnails::find(&header, "A").unwrap().unwrap()).unwrap();
        assert_eq!((picture.width, picture.height), (8, 8));
        let is_near = |(read, expected): (u8, u8)| read.abs_diff(expected) <= 2;
        assert!(picture.pixels[63].into_iter().zip([20, 100, 200, 255]).all(is_near));

        let cut = Thumbnail { is_jpeg, image: &image[..image.len() / 2] };
        assert!(thumbnail::decode(&cut).unwrap_err().to_string().contains("is a damaged"));
    }
}

#[test]
fn the_named_thumbnail_comes_first_and_empty_ones_do_not_count() {
    let of = |image| Thumbnail { is_jpeg: false, image };
    let header = with_thumbnails("/Game/A", &[("A", of(b"")), ("B", of(b"b")), ("C", of(b"c"))]);
    let found = |asset| thumbnails::find(&header, asset).unwrap().unwrap().image;
    assert_eq!([found("A"), found("c")], [b"b", b"c"]);
    assert!(thumbnails::find(&with_thumbnails("/Game/A", &[]), "A").unwrap().is_none());
}

#[test]
fn a_normal_map_without_blue_gets_it_back() {
    let with_blue = |blue| decode("PF_R8G8B8A8", [1, 1], &[128, 128, blue, 255]).unwrap();
    assert_eq!(with_blue(0).with_normal_z().pixels, [[128, 128, 255, 255]]);
    assert_eq!(with_blue(200).with_normal_z().pixels, [[128, 128, 200, 255]]);
}

#[test]
fn a_normal_map_with_x_as_grey_and_y_as_alpha_is_not_drawn_grey() {
    let picture = decode("PF_R8G8B8A8", [2, 1], &[128, 128, 128, 128, 255, 255, 255, 128]).unwrap();
    let icon = decode("PF_R8G8B8A8", [2, 1], &[255, 255, 255, 255, 255, 255, 255, 0]).unwrap();
    assert!(!icon.has_normals_as_grey_and_alpha());
    let [flat, tilted] = picture.with_normal_z().pixels[..] else { panic!() };
    assert_eq!((flat, tilted[0], tilted[1], tilted[3]), ([128, 128, 255, 255], 255, 128, 255));
}
