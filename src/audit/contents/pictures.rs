//! The picture of a package: a mip of its texture, or else the thumbnail that the editor saved.

use super::{Mip, PackageContents, Place, Sources, Texture, inspect, tags};
use crate::format::package::{self, thumbnails};
use crate::name::PackageName;
use crate::picture::{self, Picture, PictureOptions};
use crate::registry::{MAX_HEADER_BYTES, PackageId};
use crate::{Build, BuildKind, Error, FormatError, Progress, Result};

/// A header's size is stated within this.
const SUMMARY_BYTES: usize = 16 << 10;

/// A picture, and what it is of.
pub(crate) struct FoundPicture {
    pub picture: Picture,
    /// `None` for an editor's thumbnail.
    pub source: Option<MipSource>,
}

pub(crate) struct MipSource {
    /// All of the package's.
    pub textures: Vec<Texture>,
    pub index: usize,
    pub level: usize,
    pub layer: u32,
}

impl MipSource {
    pub fn texture(&self) -> &Texture {
        &self.textures[self.index]
    }

    pub fn mip(&self) -> Mip {
        self.texture().mips[self.level]
    }
}

fn check(texture: &Texture, mip: &Mip) -> Result<(), FormatError> {
    picture::check(texture.format.name(), [mip.width, mip.height])
}

fn can_decode(texture: &Texture) -> bool {
    texture.mips.last().is_some_and(|mip| check(texture, mip).is_ok())
}

impl Build {
    /// A mip of a package's texture. If it has no cooked texture at hand, the thumbnail that the
    /// editor saved in the project's `Content`. It is an error if it has neither.
    ///
    /// ```
    /// use cookscope::picture::PictureOptions;
    ///
    /// let project = cookscope::sample::project()?;
    /// let build = project.open(project.find_build("Windows")?, &Default::default(), &Default::default())?;
    /// let crane = build.registry().find("/Game/Levels/Harbor/Textures/T_Harbor_Crane_D").unwrap();
    ///
    /// let mut options = PictureOptions::default();
    /// options.mip = Some(2);
    /// assert_eq!(build.picture(crane, &options)?.width(), 256);
    /// # Ok::<(), cookscope::Error>(())
    /// ```
    pub fn picture(&self, package: PackageId, options: &PictureOptions) -> Result<Picture> {
        Ok(expect_picture(self, package, options, &Progress::default())?.picture)
    }
}

/// `read_start` gives up to so many bytes of the uncooked file at `path`.
fn thumbnail_in(
    package: &str,
    path: &str,
    read_start: impl Fn(usize) -> Result<Vec<u8>>,
) -> Result<Option<Picture>> {
    let refused = |source| Error::Format { path: path.to_owned(), source };
    let size = package::header_size(&read_start(SUMMARY_BYTES)?).map_err(refused)?;
    let header = read_start(size.min(MAX_HEADER_BYTES))?;
    let found = thumbnails::find(&header, PackageName(package).short_name()).map_err(refused)?;
    found.map(|thumbnail| picture::thumbnail::decode(&thumbnail).map_err(refused)).transpose()
}

pub(crate) fn expect_picture(
    build: &Build,
    package: PackageId,
    options: &PictureOptions,
    progress: &Progress,
) -> Result<FoundPicture> {
    find_picture(build, package, options, u32::MAX, progress)?.ok_or_else(|| {
        let cause =
            "it holds no cooked texture, and no thumbnail of it was found in the project's Content";
        no_picture(build, package, cause.to_owned())
    })
}

/// Unless `options` name a mip, it is the smallest with a side of at least `side`.
/// A texture that cannot be shown is an error. Another asset may simply have no picture.
pub(crate) fn find_picture(
    build: &Build,
    package: PackageId,
    options: &PictureOptions,
    side: u32,
    progress: &Progress,
) -> Result<Option<FoundPicture>> {
    // Their exports are large, and hold no texture.
    let is_skipped = matches!(build.class_of(package), "StaticMesh" | "SkeletalMesh" | "SoundWave");
    let inspected = (!is_skipped && build.info().kind != BuildKind::Editor)
        .then(|| inspect(build, package, progress));
    let is_chosen = *options != PictureOptions::default();
    let obstacle = match inspected {
        Some(Ok(contents)) if !contents.textures.is_empty() => {
            if is_chosen || contents.textures.iter().any(can_decode) {
                return mip_picture(build, package, contents, options, side, progress).map(Some);
            }
            mip_picture(build, package, contents, options, side, progress).err()
        }
        Some(Ok(contents)) if !contents.unknown_textures.is_empty() => Some(no_picture(
            build,
            package,
            "its pixels are in a form that is not understood".to_owned(),
        )),
        Some(Err(error)) if is_chosen || is_texture(build, package) => Some(error),
        _ => None,
    };
    if is_chosen {
        let cause = "it holds no cooked texture, so there is no texture, mip or layer to choose";
        return Err(obstacle.unwrap_or_else(|| no_picture(build, package, cause.to_owned())));
    }
    match editor_thumbnail(build, package)? {
        Some(picture) => Ok(Some(FoundPicture { picture, source: None })),
        None => obstacle.map_or(Ok(None), Err),
    }
}

/// Whether [`thumbnail`] is worth asking. This reads no file.
pub(crate) fn may_have_thumbnail(build: &Build, package: PackageId) -> bool {
    let has_project = !build.content.source_project.content_folders.is_empty();
    has_project || build.info().kind == BuildKind::Editor || is_texture(build, package)
}

/// At most `side` pixels each way. Only a texture's cooked files are read for it.
pub(crate) fn thumbnail(
    build: &Build,
    package: PackageId,
    side: usize,
    progress: &Progress,
) -> Result<Option<Picture>> {
    let picture = if is_texture(build, package) {
        let found =
            find_picture(build, package, &PictureOptions::default(), side as u32, progress)?;
        found.map(|found| found.picture)
    } else {
        editor_thumbnail(build, package)?
    };
    Ok(picture.map(|picture| picture.shrunk_to(side)))
}

pub(crate) fn is_texture(build: &Build, package: PackageId) -> bool {
    let class = build.class_of(package);
    class.contains("Texture") || class == "CurveLinearColorAtlas"
}

fn no_picture(build: &Build, package: PackageId, cause: String) -> Error {
    Error::refused(build.registry().name(package), cause)
}

fn mip_picture(
    build: &Build,
    package: PackageId,
    PackageContents { textures, absent_bytes, .. }: PackageContents,
    options: &PictureOptions,
    side: u32,
    progress: &Progress,
) -> Result<FoundPicture> {
    let beyond = |what: &str, number: usize, count: usize| {
        let cause = format!("there is no {what} {number}; the last is {what} {}", count.max(1) - 1);
        no_picture(build, package, cause)
    };
    let index = options.texture.or_else(|| textures.iter().position(can_decode)).unwrap_or(0);
    let texture = textures.get(index).ok_or_else(|| beyond("texture", index, textures.len()))?;
    if texture.is_virtual {
        let cause = "it is a virtual texture, whose tiles cookscope does not decode";
        return Err(no_picture(build, package, cause.to_owned()));
    }
    let (mips, layer) = (&texture.mips, options.layer);
    // A volume's smaller mips have fewer layers.
    let will_do = |mip: &Mip| mip.width.max(mip.height) >= side && mip.layers > layer;
    let mut level = options.mip.unwrap_or_else(|| mips.iter().rposition(will_do).unwrap_or(0));
    let refused =
        |source| Error::Format { path: build.registry().name(package).into_owned(), source };
    let (mip, bytes) = loop {
        let mip = *mips.get(level).ok_or_else(|| beyond("mip", level, mips.len()))?;
        if layer >= mip.layers {
            return Err(beyond("layer", layer as usize, mip.layers as usize));
        }
        // A smaller mip stands in for one that is too large or whose file is absent, but not for a damaged one.
        let may_pass = options.mip.is_none() && level + 1 < mips.len();
        match check(texture, &mip).map(|()| {
            Sources::of(build, progress)?.read_mip(&build.registry().name(package), texture, level)
        }) {
            Ok(Ok(bytes)) => break (mip, bytes),
            Ok(Err(_)) if may_pass && absent_bytes > 0 && mip.place != Place::Inline => level += 1,
            Ok(Err(error)) => return Err(error),
            Err(_) if may_pass => level += 1,
            Err(source) => return Err(refused(source)),
        }
    };
    let layer_bytes = bytes.len() / mip.layers as usize;
    let blocks = &bytes[layer as usize * layer_bytes..][..layer_bytes];
    let mut picture =
        picture::decode(texture.format.name(), [mip.width, mip.height], blocks).map_err(refused)?;
    // Without a registry only the pixels tell, and only ASTC keeps a normal in this way.
    let by_pixels =
        || texture.format.name().contains("ASTC") && picture.has_normals_as_grey_and_alpha();
    if tags::texture_compression(build, package)
        .map_or_else(by_pixels, |setting| setting == "Normalmap")
    {
        picture = picture.with_normal_z();
    }
    Ok(FoundPicture { picture, source: Some(MipSource { textures, index, level, layer }) })
}

fn editor_thumbnail(build: &Build, package: PackageId) -> Result<Option<Picture>> {
    let name = build.registry().name(package);
    if build.info().kind == BuildKind::Editor {
        let Some(file) = build.mounts().find_package(&name) else { return Ok(None) };
        return thumbnail_in(&name, &file.describe(), |length| file.read_start(length as u64));
    }
    let mut paths = build.content.source_project.paths_of(&name).flat_map(|asset| {
        let map = format!("{}umap", asset.trim_end_matches("uasset"));
        [asset, map]
    });
    let Some(path) = paths.find(|path| build.files.has_file(path)) else { return Ok(None) };
    let file = build.files.open(&path)?;
    thumbnail_in(&name, &file.name(), |length| file.read_start(length))
}
