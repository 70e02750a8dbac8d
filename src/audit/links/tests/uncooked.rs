//! Why a package is not in the cook.

use crate::audit::links::uncooked;
use crate::audit::links::uncooked::{Absence, Uncooked};
use crate::fixture::{Cook, HARD, KB};
use crate::manage::Mode;
use crate::{Progress, fixture};

#[test]
fn a_package_in_content_that_the_cook_lacks_has_its_reason() {
    let mut cook = Cook::new(
        "[/Script/UnrealEd.ProjectPackagingSettings]\n+DirectoriesToNeverCook=(Path=/Game/Old)",
    );
    cook.add("/Game/Menu", "World", KB).edges("Menu", HARD, "/Script/Engine");
    for (name, references) in [
        ("Menu", &["editor /Game/T_Icon", "soft /Game/T_Late", "hard /Game/Old/T_Old"][..]),
        ("M_Idle", &["hard /Game/T_OfIdle"]),
        ("T_OfIdle", &[]),
        ("T_Icon", &[]),
        ("T_Late", &[]),
        ("Old/T_Old", &[]),
    ] {
        let header = fixture::header(&format!("/Game/{name}"), "Material", references, &[], false);
        cook.file(&format!("Content/{name}.uasset"), header);
    }
    let (build, progress) =
        (cook.file("Content/Broken.uasset", "no package").open(Mode::Auto), &Progress::default());
    let reason = |text| {
        let found =
            Uncooked::of(&build, uncooked::find(&build, text, progress).unwrap()?, progress)
                .unwrap();
        assert_eq!(found.unread, 1);
        Some(found.absence)
    };
    assert_eq!(
        ["m_idle", "T_OfIdle", "/Game/T_Icon.T_Icon", "T_Late", "T_Old", "Menu", "Idle"]
            .map(reason),
        [
            Some(Absence::Unreferenced),
            Some(Absence::UncookedReferencers),
            Some(Absence::EditorOnlyReferences),
            Some(Absence::Missing),
            Some(Absence::Excluded("DirectoriesToNeverCook has /Game/Old".to_owned())),
            None,
            None,
        ]
    );
}
