//! The picture of a package: a mip of its texture, or else the thumbnail that the editor saved.

use super::{Build, BuildKind};
use crate::contents::{Mip, PackageContents, Place, Texture};
use crate::format::package::{self, thumbnails};
use crate::name::PackageName;
use crate::picture::{self, Picture, PictureOptions};
use crate::registry::{MAX_HEADER_BYTES, PackageId};
use crate::{Error, FormatError, Result};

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

fn check(texture: &Texture, mip: &Mip) -> std::result::Result<(), FormatError> {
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
        Ok(self.expect_picture(package, options)?.picture)
    }

    pub(crate) fn expect_picture(
        &self,
        package: PackageId,
        options: &PictureOptions,
    ) -> Result<FoundPicture> {
        self.find_picture(package, options, u32::MAX)?.ok_or_else(|| {
            let cause = "it holds no cooked texture, and no thumbnail of it was found in the project's Content";
            self.no_picture(package, cause.to_owned())
        })
    }

    /// Unless `options` name a mip, it is the smallest with a side of at least `side`.
    /// A texture that cannot be shown is an error. Another asset may simply have no picture.
    pub(crate) fn find_picture(
        &self,
        package: PackageId,
        options: &PictureOptions,
        side: u32,
    ) -> Result<Option<FoundPicture>> {
        // Their exports are large, and hold no texture.
        let is_skipped =
            matches!(self.class_of(package), "StaticMesh" | "SkeletalMesh" | "SoundWave");
        let inspected =
            (!is_skipped && self.info().kind != BuildKind::Editor).then(|| self.inspect(package));
        let is_chosen = *options != PictureOptions::default();
        let obstacle = match inspected {
            Some(Ok(contents)) if !contents.textures.is_empty() => {
                if is_chosen || contents.textures.iter().any(can_decode) {
                    return self.mip_picture(package, contents, options, side).map(Some);
                }
                self.mip_picture(package, contents, options, side).err()
            }
            Some(Ok(contents)) if !contents.unknown_textures.is_empty() => {
                Some(self.no_picture(
                    package,
                    "its pixels are in a form that is not understood".to_owned(),
                ))
            }
            Some(Err(error)) if is_chosen || self.is_texture(package) => Some(error),
            _ => None,
        };
        if is_chosen {
            let cause =
                "it holds no cooked texture, so there is no texture, mip or layer to choose";
            return Err(obstacle.unwrap_or_else(|| self.no_picture(package, cause.to_owned())));
        }
        match self.editor_thumbnail(package)? {
            Some(picture) => Ok(Some(FoundPicture { picture, source: None })),
            None => obstacle.map_or(Ok(None), Err),
        }
    }

    /// Whether [`Self::thumbnail`] is worth asking. This reads no file.
    pub(crate) fn may_have_thumbnail(&self, package: PackageId) -> bool {
        let has_project = !self.content.source_project.content_folders.is_empty();
        has_project || self.info().kind == BuildKind::Editor || self.is_texture(package)
    }

    /// At most `side` pixels each way. Only a texture's cooked files are read for it.
    pub(crate) fn thumbnail(&self, package: PackageId, side: usize) -> Result<Option<Picture>> {
        let picture = if self.is_texture(package) {
            let found = self.find_picture(package, &PictureOptions::default(), side as u32)?;
            found.map(|found| found.picture)
        } else {
            self.editor_thumbnail(package)?
        };
        Ok(picture.map(|picture| picture.shrunk_to(side)))
    }

    pub(crate) fn is_texture(&self, package: PackageId) -> bool {
        let class = self.class_of(package);
        class.contains("Texture") || class == "CurveLinearColorAtlas"
    }

    fn no_picture(&self, package: PackageId, cause: String) -> Error {
        Error::Refused { path: self.registry().name(package).into_owned(), cause }
    }

    fn mip_picture(
        &self,
        package: PackageId,
        PackageContents { textures, absent_bytes, .. }: PackageContents,
        options: &PictureOptions,
        side: u32,
    ) -> Result<FoundPicture> {
        let beyond = |what: &str, number: usize, count: usize| {
            let cause =
                format!("there is no {what} {number}; the last is {what} {}", count.max(1) - 1);
            self.no_picture(package, cause)
        };
        let index = options.texture.or_else(|| textures.iter().position(can_decode)).unwrap_or(0);
        let texture =
            textures.get(index).ok_or_else(|| beyond("texture", index, textures.len()))?;
        if texture.is_virtual {
            let cause = "it is a virtual texture, whose tiles cookscope does not decode";
            return Err(self.no_picture(package, cause.to_owned()));
        }
        let (mips, layer) = (&texture.mips, options.layer);
        // A volume's smaller mips have fewer layers.
        let will_do = |mip: &Mip| mip.width.max(mip.height) >= side && mip.layers > layer;
        let mut level = options.mip.unwrap_or_else(|| mips.iter().rposition(will_do).unwrap_or(0));
        let refused =
            |source| Error::Format { path: self.registry().name(package).into_owned(), source };
        let (mip, bytes) = loop {
            let mip = *mips.get(level).ok_or_else(|| beyond("mip", level, mips.len()))?;
            if layer >= mip.layers {
                return Err(beyond("layer", layer as usize, mip.layers as usize));
            }
            // A smaller mip stands in for one that is too large or whose file is absent, but not for a damaged one.
            let may_pass = options.mip.is_none() && level + 1 < mips.len();
            match check(texture, &mip).map(|()| self.read_mip(package, texture, level)) {
                Ok(Ok(bytes)) => break (mip, bytes),
                Ok(Err(_)) if may_pass && absent_bytes > 0 && mip.place != Place::Inline => {
                    level += 1
                }
                Ok(Err(error)) => return Err(error),
                Err(_) if may_pass => level += 1,
                Err(source) => return Err(refused(source)),
            }
        };
        let layer_bytes = bytes.len() / mip.layers as usize;
        let blocks = &bytes[layer as usize * layer_bytes..][..layer_bytes];
        let mut picture = picture::decode(texture.format.name(), [mip.width, mip.height], blocks)
            .map_err(refused)?;
        // Without a registry only the pixels tell, and only ASTC keeps a normal in this way.
        let by_pixels =
            || texture.format.name().contains("ASTC") && picture.has_normals_as_grey_and_alpha();
        if self
            .texture_compression(package)
            .map_or_else(by_pixels, |setting| setting == "Normalmap")
        {
            picture = picture.with_normal_z();
        }
        Ok(FoundPicture { picture, source: Some(MipSource { textures, index, level, layer }) })
    }

    fn editor_thumbnail(&self, package: PackageId) -> Result<Option<Picture>> {
        let name = self.registry().name(package);
        if self.info().kind == BuildKind::Editor {
            let Some(file) = self.mounts().find_package(&name) else { return Ok(None) };
            return thumbnail_in(&name, &file.describe(), |length| file.read_start(length as u64));
        }
        let mut paths = self.content.source_project.paths_of(&name).flat_map(|asset| {
            let map = format!("{}umap", asset.trim_end_matches("uasset"));
            [asset, map]
        });
        let Some(path) = paths.find(|path| self.files.has_file(path)) else { return Ok(None) };
        let file = self.files.open(&path)?;
        thumbnail_in(&name, &file.name(), |length| file.read_start(length))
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
