//! Finds the builds that lie under a path, in folders, archives and app packages. It opens none of them.
mod app_files;
mod app_folder;
pub(crate) mod archives;
pub(crate) mod catalogue;
pub(crate) mod cook_folders;
pub(crate) mod folders;
pub(crate) mod found_build;
pub(crate) mod headline;
pub(crate) mod info;
pub(crate) mod layout;
mod loose_builds;
pub(crate) mod search;
pub(crate) mod staged_folder;
#[cfg(test)]
mod tests;

pub(crate) use folders::GAME_INI;
pub(crate) use headline::Headline;
pub(crate) use info::Storage;
