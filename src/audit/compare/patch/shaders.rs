//! Splits the shader bytes of a patch by cause, and gives each material its share.

use foldhash::HashMap;

use super::{Patch, PatchBasis, PatchCause, PatchItem, Side};
use crate::audit::shaders::ShaderPatch;
use crate::{Cause, Caveat, Error, Progress, Result};

/// Adds the shaders to the patch's items. Returns whether their causes are known.
pub(super) fn explain(
    patch: &mut Patch,
    [old, new]: &[Side<'_>; 2],
    progress: &Progress,
) -> Result<bool> {
    // Staging regroups and recompresses a library, so a cook's cannot be set against a container's.
    let is_comparable = match patch.basis {
        PatchBasis::Content => patch.shader_bytes != Some(0),
        PatchBasis::Registries => !old.has_containers() && !new.has_containers(),
    };
    let shaders = match is_comparable.then(|| ShaderPatch::of(old.build, new.build, progress)) {
        Some(Err(Error::Cancelled)) => return Err(Error::Cancelled),
        Some(Ok(shaders)) => shaders,
        Some(Err(_)) | None => None,
    };
    Ok(apply(patch, shaders))
}

/// Where files were compared they give the total, and the libraries' tables only explain it.
fn apply(patch: &mut Patch, shaders: Option<ShaderPatch>) -> bool {
    let by_files = patch.shader_bytes;
    let shaders = shaders.filter(|shaders| by_files.is_none_or(|all| shaders.whole_bytes <= all));
    let explained = shaders.as_ref().map(|shaders| shaders.whole_bytes);
    let rest = by_files.map_or(0, |all| all - explained.unwrap_or(0));
    let mut add = |name: &str, cause, bytes| {
        patch.items.push(PatchItem::new(name.to_owned(), cause, bytes));
    };
    add("Shader libraries and code", PatchCause::OtherShaderData, rest);
    let Some(shaders) = shaders else {
        patch.least_shader_bytes = by_files.filter(|&bytes| bytes == 0);
        let message = match by_files { None if patch.whole.number().is_some() => Some(
                "The estimate leaves out shaders and all other files besides packages, which can be most of a patch.".to_owned(),
            ),
            Some(1..) => Some(
                "The shaders are not split by cause, because not all of their libraries could be read.".to_owned(),
            ),
            _ => None, };
        patch.caveats.extend(message.map(|message| Caveat::new(Cause::Shaders, message)));
        return by_files == Some(0);
    };
    add("Global shaders, and those of no package", PatchCause::NewShaders, shaders.untied_bytes);
    add("Unchanged shaders", PatchCause::ResentShaders, shaders.resent_bytes);
    let reordered = shaders.reordered_index_bytes;
    add("Tables of libraries with no new shader", PatchCause::ReorderedIndexes, reordered);
    add("Tables of libraries with new shaders", PatchCause::ShaderIndexes, shaders.index_bytes);
    add_shares(&mut patch.items, shaders.packages);
    patch.shader_bytes = by_files.or(explained);
    patch.least_shader_bytes = Some(shaders.least_bytes.saturating_add(rest));
    if by_files.is_none() {
        let unread =
            if shaders.lacks_libraries { ", and libraries that could not be read" } else { "" };
        patch.caveats.push(Caveat::new(Cause::Shaders, format!(
            "Shaders count at their size in the cooks' libraries. The estimate leaves out all other files besides packages{unread}."
        )));
    }
    true
}

/// A material that has changed as well stays one item.
fn add_shares(items: &mut Vec<PatchItem>, shares: Vec<(String, u64)>) {
    let packages = items.iter().enumerate().filter(|(_, item)| item.is_package);
    let places: HashMap<String, usize> =
        packages.map(|(at, item)| (item.name.to_ascii_lowercase(), at)).collect();
    for (package, share) in shares {
        let at = places.get(&package.to_ascii_lowercase()).copied().unwrap_or_else(|| {
            let item = PatchItem::new(package, PatchCause::NewShaders, 0);
            items.push(PatchItem { is_package: true, ..item });
            items.len() - 1
        });
        items[at].bytes = items[at].bytes.saturating_add(share);
        items[at].shader_bytes = items[at].shader_bytes.saturating_add(share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One material of 100 bytes has changed, and shader files of `shader_bytes` differ.
    fn explained(shader_bytes: u64) -> Patch {
        let mut patch = Patch {
            whole: crate::Value::Known(0),
            basis: PatchBasis::Content,
            shader_bytes: Some(shader_bytes),
            items: vec![PatchItem::new("/Game/M_A".into(), PatchCause::ChangedPackages, 100)],
            ..Patch::default()
        };
        let shaders = ShaderPatch {
            whole_bytes: 1000,
            least_bytes: 600,
            reordered_index_bytes: 200,
            index_bytes: 50,
            resent_bytes: 400,
            packages: vec![("/game/m_a".into(), 300), ("/Game/M_B".into(), 40)],
            untied_bytes: 10,
            lacks_libraries: false,
        };
        let has_causes = apply(&mut patch, Some(shaders));
        patch.sum_up(has_causes);
        patch
    }

    #[test]
    fn a_changed_material_and_its_new_shaders_are_one_item_with_two_causes() {
        let patch = explained(1007);
        let materials = patch.items.iter().filter(|item| item.is_package);
        assert_eq!(
            Vec::from_iter(materials.map(|item| (&*item.name, item.bytes, item.shader_bytes))),
            [("/Game/M_A", 400, 300), ("/Game/M_B", 40, 40)]
        );
        assert_eq!(
            PatchCause::ALL.map(|cause| patch.bytes_of(cause))[..],
            [&[0, 100, 0, 350, 400, 200, 50, 7, 0].map(Some)[..], &[None]].concat()
        );
        assert_eq!((patch.whole.number(), patch.least_shader_bytes), (Some(1107), Some(607)));
    }

    #[test]
    fn tables_that_claim_more_than_the_files_hold_explain_nothing() {
        let patch = explained(900);
        assert_eq!((patch.whole.number(), patch.least_shader_bytes), (Some(1000), None));
        assert_eq!(patch.bytes_of(PatchCause::OtherShaderData), Some(900));
        assert_eq!(patch.bytes_of(PatchCause::NewShaders), None);
    }
}
