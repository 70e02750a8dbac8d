//! Why a package that the old build had is not in the new one.

use super::diff::reasons;
use crate::Build;
use crate::audit::links::uncooked::excluding_rule;
use crate::name::PackageName;
use crate::registry::PackageId;

/// For each removed package of `old`, in their order: its cause as a phrase, if the builds tell one.
pub(super) fn causes(old: &Build, new: &Build, removed: &[PackageId]) -> Vec<Option<String>> {
    if !old.registry().has_graph() || !new.registry().has_graph() {
        return vec![None; removed.len()];
    }
    // Read backwards, a removal is an addition, which a reference leads to.
    let references = reasons(old, removed);
    let short = |name: &str| PackageName(name).short_name().to_owned();
    let cause = |&package: &PackageId| {
        let name = old.registry().name(package);
        if let Some(rule) = excluding_rule(new, PackageName(&name), new.registry().find(&name)) {
            return Some(rule);
        }
        let Some(reference) = references.get(&package) else { return of_root(old, new, package) };
        let [from, to] = [&reference.from, &reference.to].map(|name| new.registry().find(name));
        let (holder, target) = (short(&reference.from), short(&reference.to));
        Some(match from.filter(|&from| new.registry().ships(from)) {
            None => format!("it left with {holder}"),
            Some(from)
                if new.registry().graph.references.forward.edges(from.0).any(
                    |(needed, flags)| {
                        flags & crate::registry::edge::GAME != 0 && Some(PackageId(needed)) == to
                    },
                ) =>
            {
                format!("{holder} still refers to {target}, which was not cooked")
            }
            Some(_) => format!("{holder} dropped its reference to {target}"),
        })
    };
    removed.iter().map(cause).collect()
}

/// For a package that the old build took for a reason of its own.
fn of_root(old: &Build, new: &Build, root: PackageId) -> Option<String> {
    let management = old.management();
    if let Some(key) = management.setting_that_stopped_naming(root, new.management()) {
        return Some(format!("{key} no longer names it"));
    }
    let manager = management.registered_managers(root).next()?;
    Some(if management.package(manager) == Some(root) {
        "it was deleted, or is no longer a primary asset that is cooked".to_owned()
    } else {
        format!("{} no longer manages it", management.id(manager))
    })
}
