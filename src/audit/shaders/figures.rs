//! The bytes of a package's shaders, which lie in libraries and not in the package.

use super::pass::PASS;
use super::{PackageShaders, known, may_have_shaders};
use crate::audit::figure;
use crate::audit::figure::Figure;
use crate::caveat::Input;
use crate::registry::{PackageId, PrimaryIndex};
use crate::{Build, Cause, Value};

pub(crate) static SHADER: Figure = Figure {
    key: "shader_bytes",
    title: "Shader",
    help: "The shaders that this package uses in the build's shader libraries. For a primary asset, those of \
           all that it manages. Materials share shaders, so the column does not add up.",
    search_name: Some("shader"),
    reads: &[Input::ShaderUsers],
    only_grows: true,
    of_package: |build, package| of_package(build, package, |shaders| shaders.inclusive_bytes),
    of_primary: Some(|build, primary| of_managed(build, primary, "shader_bytes", |[used, _]| used)),
    pass: Some(&PASS),
    ..Figure::USUAL
};

pub(crate) static EXCLUSIVE_SHADER: Figure = Figure {
    key: "exclusive_shader_bytes",
    title: "Exclusive Shader",
    help: "The shaders that no other package uses, which removing it saves. For a primary asset, those that \
           only its managed packages use.",
    width: 146.0,
    reads: &[Input::ShaderUsers],
    of_package: |build, package| of_package(build, package, |shaders| shaders.exclusive_bytes),
    of_primary: Some(|build, primary| {
        of_managed(build, primary, "exclusive_shader_bytes", |[_, only]| only)
    }),
    pass: Some(&PASS),
    ..Figure::USUAL
};

pub(crate) static SHADER_SHARE: Figure = Figure {
    key: "shader_share_bytes",
    title: "Shader Share",
    help: "This package's part of the shader libraries, with each shader divided evenly among its users. \
           The column adds up.",
    width: 126.0,
    reads: &[Input::ShaderUsers],
    of_package: |build, package| of_package(build, package, |shaders| shaders.share_bytes),
    pass: Some(&PASS),
    ..Figure::USUAL
};

pub(crate) static INLINE_SHADER: Figure = Figure {
    key: "inline_shader_bytes",
    title: "Inline Shader",
    help: "The shader code inside this package, in a game or mod that uses no shader library. It is a part \
           of the package's own size.",
    width: 126.0,
    reads: &[Input::OwnSize, Input::Containers],
    only_grows: true,
    of_package: |build, package| match known(build).and_then(|shaders| shaders.of_package(package))
    {
        Some(shaders) if shaders.inline_bytes > 0 => Value::Known(shaders.inline_bytes),
        Some(_) => Value::Blank,
        // Only an instance can do without shaders of its own.
        None if build.class_of(package) == "Material" && build.registry().ships(package) => {
            Value::Unknown(Cause::Shaders)
        }
        None => of_package(build, package, |_| 0),
    },
    pass: Some(&PASS),
    ..Figure::USUAL
};

fn of_package(build: &Build, package: PackageId, figure: fn(&PackageShaders) -> u64) -> Value {
    let is_material = || {
        build.registry().ships(package)
            && build
                .registry()
                .main_asset(package)
                .is_some_and(|asset| may_have_shaders(asset.class()))
    };
    let Some(shaders) = known(build) else { return Value::Unknown(Cause::NotRead) };
    match shaders.of_package(package) {
        Some(found) if found.inclusive_bytes > 0 => Value::Known(figure(found)),
        Some(found) if found.inline_bytes > 0 => Value::Blank,
        _ if (build.cause(Input::ShaderUsers).is_some() || !shaders.has_packages())
            && is_material() =>
        {
            Value::Unknown(Cause::Shaders)
        }
        _ => Value::Blank,
    }
}

/// `None` for a primary asset that manages nothing.
fn of_managed(
    build: &Build,
    primary: PrimaryIndex,
    key: &'static str,
    pick: fn([u64; 2]) -> u64,
) -> Option<Value> {
    let managed = || build.management().managed(primary);
    let shaders = known(build).filter(|_| managed().len() > 0)?;
    Some(figure::of_managed(build, key, primary, || {
        // The sum tells how much is known. Its number would count a shared shader many times.
        let bytes = pick(shaders.of_packages(managed()));
        managed().map(|package| of_package(build, package, |_| 0)).sum::<Value>().map(|_| bytes)
    }))
}

pub(crate) static FIGURES: [&Figure; 4] =
    [&SHADER, &EXCLUSIVE_SHADER, &SHADER_SHARE, &INLINE_SHADER];
