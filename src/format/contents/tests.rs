//! Textures of random shapes, read back through a whole package. The corpus checks real ones.

use super::write::{ExportWriter, TextureData};
use super::{PixelFormat, Place};
use crate::audit::PackageContents;
use crate::audit::contents::Part;
use crate::fixture::Cook;
use crate::manage::Mode;

fn inspect(cook: &Cook) -> PackageContents {
    let build = cook.open(Mode::Auto);
    build.inspect(build.registry().find("/Game/T").unwrap()).unwrap()
}

fn adds_up(part: &Part) -> bool {
    let below: u64 = part.parts.iter().map(|part| part.bytes).sum();
    (part.parts.is_empty() || below == part.bytes) && part.parts.iter().all(adds_up)
}

#[test]
fn any_texture_reads_as_parts_that_add_up_and_a_cap_saves_its_top_mips() {
    let (mut random, formats) = (fastrand::Rng::with_seed(3), Vec::from_iter(PixelFormat::all()));
    for _ in 0..80 {
        let format = formats[random.usize(..formats.len())];
        let (width, height, layers) = (random.u32(1..200), random.u32(1..200), random.u32(1..4));
        let count = random.u32(1..=width.max(height).ilog2() + 1);
        let inline_from = random.u32(..count);
        let streamed_from = random.u32(..=inline_from);
        let sides = |level: u32| [width, height].map(|side| (side >> level).max(1));
        let pixels = Vec::from_iter((0..count).map(sides).map(|[width, height]| {
            vec![0; (format.bytes_of(width, height) * u64::from(layers)) as usize]
        }));
        let place = |level| match () {
            () if level < streamed_from => Place::Optional,
            () if level < inline_from => Place::Streamed,
            () => Place::Inline,
        };
        let mips = (0..).zip(&pixels).map(|(level, mip)| (place(level), &mip[..])).collect();
        let export = ExportWriter::texture(&[TextureData {
            format,
            width,
            height,
            layers,
            is_cube: false,
            mips,
        }]);
        let mut cook = Cook::new("");
        let contents = inspect(cook.add_cooked("/Game/T", "Texture2DArray", export));

        assert_eq!(contents.bytes, cook.file_bytes("T", &["uasset", "uexp", "ubulk", "uptnl"]));
        assert!(adds_up(&Part {
            name: String::new(),
            bytes: contents.bytes,
            parts: contents.parts()
        }));
        let [texture] = &contents.textures[..] else { panic!("{contents:?}") };
        assert_eq!((texture.format, texture.width, texture.height), (format, width, height));
        let bulk = ["ubulk", "uptnl"].map(|extension| cook.file_bytes("T", &[extension]));
        assert_eq!([texture.streamed_bytes, texture.optional_bytes], bulk);

        let kept = random.u32(..count);
        let saving = texture.saved_at(width.max(height) >> kept).unwrap();
        let dropped: usize = pixels[..kept as usize].iter().map(Vec::len).sum();
        assert_eq!(saving.bytes, crate::Value::Known(dropped as u64));
    }
}

#[test]
fn a_mip_of_the_wrong_size_makes_the_texture_unknown() {
    let format = PixelFormat::named("PF_DXT5").unwrap();
    let mips = vec![(Place::Inline, &[0; 48][..])];
    let export = ExportWriter::texture(&[TextureData {
        format,
        width: 8,
        height: 8,
        layers: 1,
        is_cube: false,
        mips,
    }]);
    let contents = inspect(Cook::new("").add_cooked("/Game/T", "Texture2D", export));
    assert_eq!((contents.textures.len(), contents.unknown_textures), (0, vec!["T".to_owned()]));
}
