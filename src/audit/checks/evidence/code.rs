//! What the C++ of a project and of its plugins can name at run time.

use foldhash::HashSet;
use rayon::prelude::*;

use crate::format::source_code;
use crate::mount::{self, path};
use crate::name::fold;
use crate::{Build, Progress, Result};

/// No name of an asset or a module is longer.
const MAX_STRING_BYTES: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Code {
    /// Every string literal, in lower case. Those of the build rules name the modules in use.
    pub strings: HashSet<String>,
    /// A file that names the engine's convolution bloom.
    pub with_convolution_bloom: Option<String>,
    /// Whether the project has C++ that was not read.
    pub is_missing: bool,
}

impl Code {
    pub fn read<'a>(build: &'a Build, progress: &Progress) -> Result<&'a Self> {
        build.content.cache.get_or_read(progress, || {
            let (mut code, mut paths) = (Self::default(), Vec::new());
            for (root, content) in &build.content.source_project.content_folders {
                let source = mount::join(path::folder(content), "Source");
                if build.files.has_folder(&source) {
                    let (found, errors) = build.files.walk(&source, |_| true, progress)?;
                    paths.extend(found);
                    code.is_missing |= !errors.is_empty();
                } else if root == "/Game/" {
                    let project = super::plugin_graph::project_descriptor(build);
                    code.is_missing |= project.is_some_and(|project| !project.modules.is_empty());
                }
            }
            paths.retain(|file| fold::is_any(path::extension(file), &["cpp", "h", "cs"]));
            paths.sort_unstable();
            progress.begin("Reading the project's source", paths.len() as u64)?;
            let of_file = |file: &String| progress.advance(1).map(|()| Self::of_file(build, file));
            let all =
                paths.par_iter().map(of_file).try_reduce(Self::default, |a, b| Ok(a.and(b)))?;
            Ok(all.and(code))
        })
    }

    fn of_file(build: &Build, file: &str) -> Self {
        let Ok(text) = build.files.read_text(file) else {
            return Self { is_missing: true, ..Self::default() };
        };
        let strings = source_code::strings(&text).into_iter().map(|(_, string)| string);
        Self {
            strings: strings
                .filter(|one| one.len() <= MAX_STRING_BYTES)
                .map(str::to_lowercase)
                .collect(),
            with_convolution_bloom: text
                .contains("BM_FFT")
                .then(|| path::file_name(file).to_owned()),
            is_missing: false,
        }
    }

    fn and(mut self, other: Self) -> Self {
        self.strings.extend(other.strings);
        self.with_convolution_bloom = self.with_convolution_bloom.or(other.with_convolution_bloom);
        self.is_missing |= other.is_missing;
        self
    }
}
