//! Writes why a package is not in the cook.

use std::io::{self, Write};

use serde_json::json;

use super::why::chain_json;
use super::{Answer, Document, counted, grid, write_csv, write_json};
use crate::Build;
use crate::audit::Why;
use crate::audit::links::uncooked::{Absence, Referencer, Uncooked};
use crate::name::PackageName;

const MAX_LISTED: usize = 20;

/// The reason, in a sentence.
pub(crate) fn uncooked_text(
    Uncooked { absence, referencers, has_content, .. }: &Uncooked,
) -> String {
    let first = referencers.first().map_or("", |one| PackageName(&one.package).short_name());
    match absence {
        Absence::Excluded(rule) => format!("A rule excludes it: {rule}."),
        Absence::EditorClass(class) => format!("It is the editor's own: its class is {class}."),
        Absence::PartOfMap => {
            "It is a part of a map, and is cooked into that map or its cells.".to_owned()
        }
        Absence::Missing => format!(
            "{first} refers to it, so it should be there. It may be newer than the cook, or have failed to cook."
        ),
        Absence::OutsideDlc => {
            "This build is a DLC, which leaves out what it does not add to the game.".to_owned()
        }
        Absence::EditorOnlyReferences => {
            format!("Only editor-only references lead to it from the cook, as from {first}.")
        }
        Absence::UncookedReferencers => {
            format!("What refers to it, such as {first}, is not cooked either.")
        }
        Absence::Unreferenced if *has_content => "Nothing refers to it.".to_owned(),
        Absence::Unreferenced => {
            "Nothing in the registry refers to it. The project's Content was not found.".to_owned()
        }
    }
}

/// What limits that reason, if anything does.
pub(crate) fn uncooked_caveat(uncooked: &Uncooked) -> Option<String> {
    let files = counted(uncooked.unread, "file");
    (uncooked.unread > 0)
        .then(|| format!("{files} in Content could not be read, and may refer to it."))
}

fn key(absence: &Absence) -> &'static str {
    match absence {
        Absence::Excluded(_) => "excluded",
        Absence::EditorClass(_) => "editor_class",
        Absence::PartOfMap => "part_of_map",
        Absence::Missing => "missing",
        Absence::OutsideDlc => "outside_dlc",
        Absence::EditorOnlyReferences => "editor_only_references",
        Absence::UncookedReferencers => "uncooked_referencers",
        Absence::Unreferenced => "unreferenced",
    }
}

pub(crate) struct UncookedAnswer<'a> {
    pub uncooked: &'a Uncooked,
    pub build: &'a Build,
    /// What the registry alone says. The JSON has its keys, and `not_cooked` besides.
    pub why: &'a Why,
}

impl Answer for UncookedAnswer<'_> {
    fn describe(&self, document: &mut Document) {
        let uncooked = self.uncooked;
        document.text(format!("Not cooked: {}. {}", uncooked.package, uncooked_text(uncooked)));
        document.texts(uncooked_caveat(uncooked));
        let row = |one: &Referencer| {
            let kind = if one.is_in_game { "in game" } else { "editor-only" };
            [kind, if one.is_cooked { "yes" } else { "no" }, &one.package].map(str::to_owned)
        };
        document.table(
            ["Reference", "Cooked", "From"],
            uncooked.referencers.iter().map(row),
            MAX_LISTED,
        );
    }

    /// It has no chain, so it has no row.
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        write_csv(out, [grid::cells(["chain", "name", "kind"])])
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let uncooked = self.uncooked;
        let referencer = |one: &Referencer| json!({ "name": one.package, "cooked": one.is_cooked, "in_game": one.is_in_game });
        let not_cooked = json!({
            "reason": key(&uncooked.absence),
            "text": uncooked_text(uncooked),
            "referencers": uncooked.referencers.iter().map(referencer).collect::<Vec<_>>(),
            "unread_files": uncooked.unread,
        });
        let answer = json!({
            "package": uncooked.package,
            "cooked": false,
            "not_cooked": not_cooked,
            "retained_bytes": null,
            "chain": [],
            "managers": [],
            "settings": [],
            "left_out_by": null,
            "others": [],
            "referencers": chain_json(self.build, &self.why.referencers),
        });
        write_json(out, &answer)
    }
}
