//! The files that a plan is exported as.

use std::collections::BTreeMap;

use super::*;
use crate::report::plan_files::plan_files;

const SECRET: &str = "hunter2";

fn exported(build: &Build, plan: &Plan) -> BTreeMap<String, Vec<u8>> {
    plan_files(build, plan, None, &Progress::default()).unwrap().into_iter().collect()
}

/// Applies each file's part of a patch with another implementation of the format.
fn apply(patch: &[u8], files: &mut BTreeMap<String, Vec<u8>>) {
    let lines = Vec::from_iter(patch.split_inclusive(|&byte| byte == b'\n'));
    for part in lines.chunk_by(|_, next| !next.starts_with(b"--- ")) {
        let path = str::from_utf8(part[1]).unwrap().trim().strip_prefix("+++ b/").unwrap();
        let file = files.entry(path.to_owned()).or_default();
        *file = diffy::apply_bytes(file, &diffy::Patch::from_bytes(&part[2..].concat()).unwrap())
            .unwrap();
    }
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn the_exported_patch_takes_its_steps_and_keeps_each_files_encoding_line_ends_and_secrets() {
    let game_ini = format!(
        "[Store]\nToken={SECRET}\n[/Script/UnrealEd.ProjectPackagingSettings]\nKey={SECRET}\nIncludeCrashReporter=True\n\
         Other={SECRET}é\n+DirectoriesToAlwaysCook=(Path=\"/NNEDenoiser\")\nLast={SECRET}"
    );
    let project = "{\n\t\"FileVersion\": 3,\n\t\"Plugins\": [\n\t\t{\n\t\t\t\"Name\": \"Own\",\n\t\t\t\"Enabled\": true\n\t\t}\n\t]\n}";
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| utf16(&text.replace('\n', "\r\n")),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    for encode in forms {
        let mut cook = programs::staged("Game.exe");
        cook.add("/NNEDenoiser/Model", "Material", 900 * KB).add(
            "/Engine/EngineMaterials/DefaultBloomKernel",
            "Texture2D",
            900 * KB,
        );
        let packed = [
            "Game/Content/Maps/Menu.umap",
            "Engine/Plugins/NNE/NNEDenoiser/Content/Model.uasset",
            "Engine/Content/EngineMaterials/DefaultBloomKernel.uasset",
        ];
        cook.other_files.push(fixture::pak(
            &format!("{STAGED}/Game/Content/Paks/Game.pak"),
            &packed.map(|path| (path, vec![0; 900 << 10])),
        ));
        cook.file("Config/DefaultGame.ini", encode(&game_ini))
            .file("Game.uproject", encode(project));
        let mut files = BTreeMap::from_iter(cook.files("Windows"));
        let plan_of = |files: &BTreeMap<String, Vec<u8>>| {
            let build = fixture::opened(Vec::from_iter(files.clone()));
            let plan = plan_with(&build, |options| {
                (options.measure, options.skip) =
                    (Some(Measure::Install), vec!["compression:on".into()])
            });
            (exported(&build, &plan).remove("Plan.patch"), plan)
        };
        let (patch, before) = plan_of(&files);
        assert_eq!(
            before.taken().filter(|step| step.lines.is_some() && !step.is_already_taken).count(),
            6,
            "{:?} {:?}",
            prices(&before),
            before.not_checked
        );
        let patch = patch.unwrap();
        assert!(!String::from_utf8_lossy(&patch).replace('\0', "").contains(SECRET));

        apply(&patch, &mut files);
        let (patch, after) = plan_of(&files);
        assert_eq!((prices(&after), patch), (prices(&before), None));
        assert!(after.taken().all(|step| step.is_already_taken && step.lines.is_none()));
        let expected = game_ini
            .replace(
                "Settings]\n",
                "Settings]\nBuildConfiguration=PPBC_Shipping\nIncludePrerequisites=False\n",
            )
            .replace("Reporter=True", "Reporter=False")
            .replace("+DirectoriesToAlwaysCook=(Path=\"/NNEDenoiser\")\n", "");
        assert_eq!(files["Config/DefaultGame.ini"], encode(&expected));
        let entry = |name| {
            format!(",\n\t\t{{\n\t\t\t\"Name\": \"{name}\",\n\t\t\t\"Enabled\": false\n\t\t}}")
        };
        assert_eq!(
            files["Game.uproject"],
            encode(&project.replace(
                "\n\t]",
                &format!("{}{}\n\t]", entry("NNEDenoiser"), entry("OpenImageDenoise"))
            ))
        );
    }
}

#[test]
fn the_sheet_has_each_textures_picture_its_sizes_and_its_maps() {
    let mut cook = with_map("");
    cook.add_cooked("/Game/Art/T_<Wall>", "Texture2D", streaming_texture(2048, 1))
        .setting("Default")
        .edges("Menu", HARD, "T_<Wall>");
    let sheet = String::from_utf8(
        exported(&cook.open(Mode::Auto), &plan(&cook)).remove("Textures.html").unwrap(),
    )
    .unwrap();
    let row = sheet
        .lines()
        .find(|line| line.contains("<img alt=\"\" src=\"data:image/png;base64,iVBOR"))
        .unwrap();
    let cells = "<td>/Game/Art/T_&lt;Wall&gt;</td><td>2048x2048, 2.7 MB</td><td>1024x1024, 684 KB</td><td>1</td><td>Menu</td></tr>";
    assert!(row.ends_with(cells), "{row}");
}

#[test]
fn a_failed_export_leaves_nothing() {
    let home = tempfile::tempdir().unwrap();
    let twice = [("A".to_owned(), vec![1]), ("B".to_owned(), vec![2]), ("A".to_owned(), vec![3])];
    assert!(crate::save::save_all_or_none(&home.path().join("plan"), &twice).is_err());
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_exported_pak_rule_matches_the_staged_path_and_is_read_back() {
    let mut cook = with_map("");
    let packages = [
        ("/Game/Art/T_A", "Big/Content/Art/T_A.uasset"),
        ("/Paper2D/M_B", "Engine/Plugins/2D/Paper2D/Content/M_B.uasset"),
        ("/Interchange/gltf/M_C", "Engine/Plugins/Interchange/Runtime/Content/gltf/M_C.uasset"),
        ("/Water/M_D", "Engine/Plugins/Experimental/Water/Content/M_D.uasset"),
    ];
    packages.iter().for_each(|(package, _)| _ = cook.add(package, "Material", KB));
    let open = |cook: &Cook| {
        let renamed = cook
            .files("Windows")
            .into_iter()
            .map(|(path, bytes)| (path.replace("/Game/", "/Big/"), bytes));
        fixture::opened(renamed.collect())
    };
    let build = open(&cook);
    for (package, staged) in packages {
        let package = build.registry().find(package).unwrap();
        let rule =
            String::from_utf8(crate::report::Handoff::PakRules.bytes(&build, &[package]).unwrap())
                .unwrap();
        let rules = PakFileRules::read(&[&rule], "Windows", false).unwrap();
        assert_eq!(
            Vec::from_iter(
                packages
                    .iter()
                    .map(|(_, path)| *path)
                    .filter(|path| rules.rule_for(path).is_some())
            ),
            [staged]
        );
        for rule in [rule, format!("[Own]\nbExcludeFromPaks=true\n+Files=\".../{staged}\"")] {
            let followed = open(cook.clone().file("Config/DefaultPakFileRules.ini", &rule));
            assert_eq!(Vec::from_iter(followed.content.left_out.keys()), [&package], "{rule}");
        }
    }
}
