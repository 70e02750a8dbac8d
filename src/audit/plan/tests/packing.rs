//! The steps on how a build is packed and encoded, and the download of a cooked plan.

use super::*;
use crate::format::pak::write::PakWriter;

/// Its first part is noise, which does not compress, and the rest is zeros.
fn partly_noise(bytes: usize, noisy: usize, random: &mut fastrand::Rng) -> Vec<u8> {
    let mut data = vec![0; bytes];
    random.fill(&mut data[..noisy]);
    data
}

fn with_pak(cook: &mut Cook, method: &'static str, files: &[(String, Vec<u8>)]) {
    let mut writer = PakWriter::new(crate::format::pak::Version::new(11), method);
    files.iter().for_each(|(path, bytes)| _ = writer.add(path, bytes));
    cook.file(&format!("{STAGED}/Game/Content/Paks/Game.pak"), writer.finish("../../../"));
}

#[test]
fn sampling_finds_the_part_of_any_build_that_compresses_and_later_steps_are_scaled_by_it() {
    let mut random = fastrand::Rng::with_seed(23);
    for count in [3, 40] {
        let (mut cook, mut files, mut noise) = (with_map(""), Vec::new(), 0);
        for number in 0..count {
            let (bytes, noisy) = (1 << 20, random.usize(..1 << 20));
            cook.add(&format!("/NNEDenoiser/M{number}"), "Material", bytes as i64);
            files.push((
                format!("Engine/Plugins/NNE/NNEDenoiser/Content/M{number}.uasset"),
                partly_noise(bytes, noisy, &mut random),
            ));
            noise += noisy;
        }
        with_pak(&mut cook, "None", &files);
        let plan =
            plan_with(&cook.open(Mode::Auto), |options| options.measure = Some(Measure::Shipped));
        let [compression, plugin] = [0, 1].map(|at| plan.steps[at].saved.counted() as f64);
        let (all, packed) = (f64::from(count << 20), 0.88 * noise as f64);
        assert!(
            (all - compression - packed).abs() < 0.02 * all,
            "{compression} of {all}, {packed} packed"
        );
        assert!((plugin - packed).abs() < 0.02 * all && plan.saved_bytes() <= plan.total_bytes);
        assert!(
            lines(&plan.steps[0]).ends_with("bCompressed=True\nPackageCompressionFormat=Oodle")
        );

        with_pak(&mut cook, "Zlib", &files[..1]);
        assert_eq!(only(&cook, Measure::Shipped, "compression").steps, []);
    }
}

#[test]
fn a_cooked_plan_estimates_the_download_only_if_the_project_compresses() {
    let mut random = fastrand::Rng::with_seed(23);
    for quarters in 0..=4 {
        let download = |packaging: &str, random: &mut fastrand::Rng| {
            let mut cook = with_map(packaging);
            cook.add_cooked(
                "/Game/StarterContent/A",
                "DataTable",
                ExportWriter::opaque(partly_noise(3 << 20, (3 * quarters) << 18, random)),
            );
            plan(&cook).steps[0].download_bytes
        };
        let expected = 0.88 * ((3 * quarters) << 18) as f64;
        assert!((download("", &mut random).unwrap() as f64 - expected).abs() < 40_000.0);
        assert_eq!(download("bCompressed=False", &mut random), None);
    }
}

#[test]
fn rdo_takes_a_fifth_of_the_block_compressed_textures_unless_it_is_on() {
    let mut cook = with_map("");
    cook.add("/Game/T_Block", "Texture2D", 700 * KB).tag("Dimensions", "1024x1024");
    cook.add("/Game/T_Plain", "Texture2D", 1024 * KB).tag("Dimensions", "512x512");
    let file = |name: &str| {
        (
            format!("Game/Content/{name}.uasset"),
            partly_noise(700 << 10, 500 << 10, &mut fastrand::Rng::with_seed(1)),
        )
    };
    with_pak(&mut cook, "Zlib", &[file("T_Block"), file("T_Plain")]);
    let (build, plan) = (cook.open(Mode::Auto), only(&cook, Measure::Shipped, "texture_rdo"));
    let shipped = build.shipped_bytes(build.registry().find("/Game/T_Block").unwrap()).unwrap();
    assert!(
        plan.saved_bytes().abs_diff(shipped / 5) < 20
            && plan.steps[0].basis.as_ref().unwrap().contains("the vendor's")
    );
    cook.file(ENGINE_INI, "[/Script/Engine.TextureEncodingProjectSettings]\nbFinalUsesRDO=true");
    assert_eq!(only(&cook, Measure::Shipped, "texture_rdo").steps, []);
}

#[test]
fn of_a_textures_android_formats_only_astc_stays() {
    let mut cook = with_map("");
    // At 512x512, DXT1 and ETC2 take 128 KB each.
    cook.add_cooked(
        "/Game/T_Multi",
        "Texture2D",
        texture(&["PF_DXT1", "PF_ASTC_8x8", "PF_ETC2_RGB"], 512, 1, 512, 1),
    );
    cook.add_cooked("/Game/T_One", "Texture2D", texture(&["PF_ETC2_RGB"], 512, 1, 512, 2));
    assert_eq!(only(&cook, Measure::Cooked, "android_formats").saved(), Value::Known(256 << 10));
}
