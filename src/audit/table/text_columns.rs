//! The columns that are no figures: names, classes, chunks and the like.

use crate::audit::figure::TextColumn;
use crate::audit::figure::cell::text;
use crate::audit::links::reasons;
use crate::audit::links::reasons::reason_name;
use crate::audit::{Cell, Node};
use crate::manage::{CookTarget, Source};
use crate::name::{PrimaryAssetId, fold};
use crate::{Build, Cause};

pub(super) static NAME: TextColumn = TextColumn {
    key: "name",
    title: "Name",
    help: "The package's main asset. A row is one package, so a Blueprint and its class share a row.",
    width: 186.0,
    is_shown_at_first: true,
    cell: |build, row| Cell::Text(row.short_name(build)),
    ..TextColumn::USUAL
};

pub(super) static CLASS: TextColumn = TextColumn {
    key: "class",
    title: "Class",
    help: "The class of the package's main asset.",
    width: 108.0,
    is_shown_at_first: true,
    cell: |build, row| text(row.class(build)),
    ..TextColumn::USUAL
};

pub(super) static CHUNKS: TextColumn = TextColumn {
    key: "chunks",
    title: "Chunks",
    help: "The chunks that hold a copy of this package. 1+2 means that it ships twice.",
    search_name: Some("chunk"),
    width: 52.0,
    is_shown_at_first: true,
    cell: |build, row| {
        Cell::Chunks(row.package(build).map_or(&[], |package| build.management().chunks(package)))
    },
    ..TextColumn::USUAL
};

pub(super) static COOK_RULE: TextColumn = TextColumn {
    key: "cook_rule",
    title: "Cook Rule",
    help: "The cook rule that follows from the rules of this package's managers. Blank when none \
         sets one. No cook records it, so that of a label whose asset is not found is missing.",
    search_name: Some("rule"),
    width: 104.0,
    is_shown_at_first: true,
    cell: |build, row| {
        let rule = || row.package(build).and_then(|package| build.management().cook_rule(package));
        from_management(build, || rule().map_or(Cell::Blank, Cell::CookRule))
    },
    ..TextColumn::USUAL
};

pub(super) static COOKED_IN: TextColumn = TextColumn {
    key: "cooked_in",
    title: "Cooked In",
    help: "Which cooks would include this package: both, development, production or neither. An \
         estimate from the cook rules, the packaging settings and what this cook holds.",
    width: 104.0,
    cell: |build, row| from_management(build, || text(cooked_in(build, row))),
    ..TextColumn::USUAL
};

pub(super) static REASON: TextColumn = TextColumn {
    key: "reason",
    title: "Reason",
    help: "Why this package was cooked: manager, setting, engine_setting or code, or as inferred \
           whole_content, map or startup. It is that of the best explained root that leads to it.",
    width: 104.0,
    pass: Some(&reasons::PASS),
    cell: |build, row| {
        let cooked = row.package(build).filter(|&package| build.registry().ships(package));
        from_management(build, || text(cooked.map(|package| reason_name(build, package))))
    },
    ..TextColumn::USUAL
};

pub(super) static PATH: TextColumn = TextColumn {
    key: "path",
    title: "Path",
    help: "The content folder that the package is in.",
    width: 190.0,
    is_shown_at_first: true,
    cell: |build, row| text(row.package(build).map(|package| build.registry().folder(package))),
    ..TextColumn::USUAL
};

pub(super) static PRIMARY_TYPE: TextColumn = TextColumn {
    key: "primary_type",
    title: "Primary Type",
    help: "The type in this asset's primary asset id, such as Map. Blank for secondary assets.",
    search_name: Some("type"),
    width: 88.0,
    is_shown_at_first: true,
    cell: |build, row| text(primary_id(build, row).map(PrimaryAssetId::asset_type)),
    ..TextColumn::USUAL
};

pub(super) static PRIMARY_NAME: TextColumn = TextColumn {
    key: "primary_name",
    title: "Primary Name",
    help: "The name in this asset's primary asset id. Blank for secondary assets.",
    width: 190.0,
    is_shown_at_first: true,
    cell: |build, row| text(primary_id(build, row).map(PrimaryAssetId::name)),
    ..TextColumn::USUAL
};

pub(super) static PRIMARY_ID: TextColumn = TextColumn {
    key: "primary_id",
    title: "Primary Id",
    help: "This asset's whole primary asset id, as Type:Name.",
    search_name: Some("id"),
    width: 300.0,
    cell: |build, row| text(primary_id(build, row).map(PrimaryAssetId::as_str)),
    ..TextColumn::USUAL
};

pub(super) static PACKAGE: TextColumn = TextColumn {
    key: "package",
    title: "Package",
    help: "The package's long name: its folder and its name.",
    search_name: Some("path"),
    width: 300.0,
    cell: |build, row| text(row.package(build).map(|package| build.registry().name(package))),
    ..TextColumn::USUAL
};

pub(super) static MANAGERS: TextColumn = TextColumn {
    key: "managers",
    title: "Managers",
    help: "The primary assets that manage this package.",
    search_name: Some("manager"),
    width: 300.0,
    cell: |build, row| from_management(build, || Cell::Ids(managers(build, row))),
    ..TextColumn::USUAL
};

fn primary_id(build: &Build, row: Node) -> Option<&PrimaryAssetId> {
    row.primary(build).map(|primary| build.management().id(primary))
}

fn from_management<'a>(build: &Build, cell: impl FnOnce() -> Cell<'a>) -> Cell<'a> {
    if build.management().source() == Source::Unavailable {
        Cell::Unknown(Cause::Graph)
    } else {
        cell()
    }
}

fn cooked_in(build: &Build, row: Node) -> Option<&'static str> {
    let package = row.package(build)?;
    let is_in = |target| build.management().would_cook(package, target) == Some(true);
    Some(match [CookTarget::Development, CookTarget::Production].map(is_in) {
        [true, true] => "both",
        [true, false] => "development",
        [false, true] => "production",
        [false, false] => "neither",
    })
}

fn managers(build: &Build, row: Node) -> Vec<&str> {
    let management = build.management();
    let managers = row.package(build).into_iter().flat_map(|package| management.managers(package));
    let mut ids: Vec<&str> = managers.map(|manager| management.id(manager).as_str()).collect();
    ids.sort_unstable_by(|a, b| fold::cmp(a, b));
    ids
}
