//! Finding an asset by the names that people paste.

use crate::audit::*;
use crate::fixture::builds::*;
use crate::manage::Mode;
use crate::{Error, fixture};

#[test]
fn an_asset_is_found_as_people_paste_it() {
    let build = shooter();
    let found = |text| find(&build, text).unwrap().full_name(&build);
    for text in [
        "arena",
        "/game/maps/arena",
        "/Game/Maps/Arena.Arena:PersistentLevel",
        "/Script/Engine.World'/Game/Maps/Arena.Arena'",
        "Arena_C",
    ] {
        assert_eq!(found(text), "/Game/Maps/Arena", "{text}");
    }
    assert_eq!(["map:/game/maps/ARENA", "Map:Arena"].map(found), ["Map:/Game/Maps/Arena"; 2]);
    assert_eq!(found("PackageChunk:Chunk_2"), "PackageChunk:Chunk_2");
}

#[test]
fn a_miss_suggests_and_a_shared_short_name_lists_both() {
    let build = fixture::shooter().add("/Game/Old/Menu", "World", 1).open(Mode::Auto);
    assert!(
        find(&build, "/Game/Art/T_Stnoe")
            .unwrap_err()
            .to_string()
            .contains("Did you mean /Game/Art/T_Stone")
    );
    assert!(
        matches!(find(&build, "Menu"), Err(Error::Ambiguous { matches, .. }) if matches == ["/Game/Maps/Menu", "/Game/Old/Menu"])
    );
}
