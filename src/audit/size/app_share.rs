//! Tells which members of an app package reach one player's device.
//!
//! An apk or an obb is sent whole. From an aab or an ipa, the store makes what each device gets.

use std::collections::BTreeMap;

use super::download_file::DownloadFile;
use crate::mount::path;
use crate::name::fold;

/// What Google Play keeps for itself.
const NOT_SENT_FROM_BUNDLE: [&str; 3] = ["BUNDLE-METADATA", "META-INF", "BundleConfig.pb"];

/// Of several ABIs or texture formats the largest counts, so that no player gets more.
pub(super) fn leave_out_what_no_player_gets(files: &mut [DownloadFile]) {
    for file in files.iter_mut() {
        let Some((app, member)) = file.path.split_once('/') else { continue };
        let top = member.split('/').next().unwrap_or(member);
        if path::has_extension(app, "aab") {
            file.is_installed = !fold::is_any(top, &NOT_SENT_FROM_BUNDLE);
        } else if path::has_extension(app, "ipa") {
            file.is_installed = top.eq_ignore_ascii_case("Payload");
        }
    }
    for variant_of in [abi, texture_format] {
        let mut sizes = BTreeMap::<String, u64>::new();
        for file in files.iter().filter(|file| file.is_installed) {
            if let Some(variant) = variant_of(&file.path) {
                *sizes.entry(variant.to_owned()).or_default() += file.bytes.counted();
            }
        }
        let largest =
            sizes.iter().max_by_key(|(_, bytes)| **bytes).map(|(variant, _)| variant.as_str());
        for file in files.iter_mut() {
            file.is_installed &=
                variant_of(&file.path).is_none_or(|variant| Some(variant) == largest);
        }
    }
}

/// The path of a member of an aab, below its module.
fn in_module(path: &str) -> Option<&str> {
    let (app, member) = path.split_once('/')?;
    Some(member.split_once('/')?.1).filter(|_| path::has_extension(app, "aab"))
}

/// `arm64-v8a` for `Game.aab/base/lib/arm64-v8a/libUnreal.so`.
fn abi(path: &str) -> Option<&str> {
    Some(in_module(path)?.strip_prefix("lib/")?.split_once('/')?.0)
}

/// `astc` for `Game.aab/pack/assets/paks#tcf_astc/a.pak`.
fn texture_format(path: &str) -> Option<&str> {
    Some(in_module(path)?.split_once("#tcf_")?.1.split_once('/')?.0)
}
