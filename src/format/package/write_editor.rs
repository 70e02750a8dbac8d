//! Writes a package as the editor of Unreal Engine 5.4 saves it: objects with tagged values, and nodes with pins.

use foldhash::HashMap;

use super::HeaderAsset;
use super::custom_versions::Change;
use super::write::{ExportDraft, HeaderDraft, ImportDraft};
use crate::format::write_le::WriteLe;
use crate::name::PackageName;

/// The newest change of each custom version that these layouts have.
const CUSTOM_VERSIONS: [Change; 7] = [
    Change::SET_AND_MAP_PINS,
    Change::PIN_WORDS_AS_NAMES,
    Change::VARIABLES_AS_FIELDS,
    Change::INVARIANT_TEXT,
    Change::PIN_WRAPPER_FLAG,
    Change::PIN_SOURCE_INDEX,
    Change::PIN_PRECISION_FLAG,
];

/// A value to write. Objects are given by their paths, and an empty path is none.
#[derive(Clone, Copy)]
pub(crate) enum Stored<'a> {
    Object(&'a str),
    Name(&'a str),
    /// A struct's name, and its members.
    Struct(&'a str, &'a [Member<'a>]),
    /// It must have an item, which gives the type of all.
    Array(&'a [Stored<'a>]),
    /// The type of a variable that holds an object of this class.
    PinType(&'a str),
    /// A value of any other type, with the flags of its tag and its bytes.
    #[cfg(any(test, fuzzing, feature = "bench"))]
    Raw(&'a [&'a str], u8, &'a [u8]),
    #[cfg(any(test, fuzzing))]
    SoftPath(&'a str),
    /// It must have a pair.
    #[cfg(test)]
    Map(&'a [[Stored<'a>; 2]]),
}

pub(crate) type Member<'a> = (&'a str, Stored<'a>);

/// A pin that takes or gives an object.
pub(crate) struct Pin<'a> {
    pub name: &'a str,
    pub class: &'a str,
    pub default: &'a str,
}

pub(crate) struct EditorPackage {
    names: Vec<String>,
    name_indices: HashMap<String, usize>,
    imports: Vec<ImportDraft>,
    import_indices: HashMap<(i32, usize), i32>,
    exports: Vec<ExportDraft>,
    soft_packages: Vec<(usize, bool)>,
    data: Vec<u8>,
}

impl EditorPackage {
    pub fn new() -> Self {
        let (names, name_indices, imports, import_indices, exports, soft_packages, data) =
            Default::default();
        let mut package =
            Self { names, name_indices, imports, import_indices, exports, soft_packages, data };
        for name in ["Package", "Class", "/Script/CoreUObject"] {
            package.name(name);
        }
        package
    }

    pub fn name(&mut self, name: &str) -> u64 {
        *self.name_indices.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        }) as u64
    }

    /// The index of an object such as `/Game/A.A_C` in another package.
    pub fn import(&mut self, path: &str) -> i32 {
        let mut object = 0;
        for name in path.split('.').filter(|name| !name.is_empty()) {
            let (outer, name) = (object, self.name(name) as usize);
            object = *self.import_indices.entry((outer, name)).or_insert_with(|| {
                self.imports.push(ImportDraft { outer, name, in_game: true });
                -(self.imports.len() as i32)
            });
        }
        object
    }

    /// Adds an object, and returns its index. The first is the asset. `tail` follows its tags.
    pub fn export(
        &mut self,
        class: &str,
        outer: i32,
        name: &str,
        members: &[Member<'_>],
        tail: &[u8],
    ) -> i32 {
        let (tags, start) = (self.tags(members), self.data.len());
        self.data.zeros(1).raw(&tags).zeros(4).raw(tail);
        let export = ExportDraft {
            class: self.import(class),
            outer,
            name: self.name(name) as usize,
            bytes: self.data.len() - start,
        };
        self.exports.push(export);
        self.exports.len() as i32
    }

    /// Adds a Blueprint node of a class such as `K2Node_DynamicCast`.
    pub fn node(&mut self, class: &str, graph: i32, members: &[Member<'_>], pins: &[Pin<'_>]) {
        const EMPTY_TEXT: [u8; 9] = [0, 0, 0, 0, u8::MAX, 0, 0, 0, 0];
        let (node, mut tail) = (self.exports.len() + 1, Vec::new());
        tail.count(pins.len());
        for pin in pins {
            tail.u32(0).count(node).zeros(16).count(node).zeros(16).u64(self.name(pin.name));
            tail.raw(&EMPTY_TEXT)
                .zeros(4)
                .string("")
                .zeros(1)
                .raw(&self.value(Stored::PinType(pin.class)));
            tail.string("")
                .string("")
                .raw(&self.value(Stored::Object(pin.default)))
                .raw(&EMPTY_TEXT);
            tail.count(0).count(0).u32(1).u32(1).zeros(20);
        }
        self.export(
            &format!("/Script/BlueprintGraph.{class}"),
            graph,
            &format!("{class}_{node}"),
            members,
            &tail,
        );
    }

    /// A list of tags, with its end.
    pub fn tags(&mut self, members: &[Member<'_>]) -> Vec<u8> {
        let mut out = Vec::new();
        for &(name, value) in members {
            let bytes = self.value(value);
            out.u64(self.name(name));
            self.write_type(&mut out, value);
            let flags = match value {
                #[cfg(any(test, fuzzing, feature = "bench"))]
                Stored::Raw(_, flags, _) => flags,
                _ => 0,
            };
            out.count(bytes.len()).raw(&[flags]).raw(&bytes);
        }
        out.u64(self.name("None"));
        out
    }

    fn write_type(&mut self, out: &mut Vec<u8>, value: Stored<'_>) {
        let (names, items): (&[&str], &[Stored<'_>]) = match value {
            Stored::Object(_) => (&["ObjectProperty"], &[]),
            Stored::Name(_) => (&["NameProperty"], &[]),
            Stored::Struct(name, _) => (&["StructProperty", name], &[]),
            Stored::Array(items) => (&["ArrayProperty"], &items[..1]),
            Stored::PinType(_) => (&["StructProperty", "EdGraphPinType"], &[]),
            #[cfg(any(test, fuzzing, feature = "bench"))]
            Stored::Raw(names, ..) => (names, &[]),
            #[cfg(any(test, fuzzing))]
            Stored::SoftPath(_) => (&["SoftObjectProperty"], &[]),
            #[cfg(test)]
            Stored::Map(pairs) => (&["MapProperty"], &pairs[0]),
        };
        // Each name is the parameter of the one before it.
        for (at, name) in names.iter().enumerate() {
            out.u64(self.name(name)).count(if at + 1 < names.len() { 1 } else { items.len() });
        }
        items.iter().for_each(|&item| self.write_type(out, item));
    }

    fn value(&mut self, value: Stored<'_>) -> Vec<u8> {
        let mut out = Vec::new();
        match value {
            Stored::Object(path) => out.u32(self.import(path).cast_unsigned()),
            Stored::Name(name) => out.u64(self.name(name)),
            Stored::Struct(_, members) => out.raw(&self.tags(members)),
            Stored::Array(items) => out
                .count(items.len())
                .raw(&Vec::from_iter(items.iter().flat_map(|&item| self.value(item)))),
            Stored::PinType(class) => {
                out.u64(self.name("object"))
                    .u64(self.name("None"))
                    .raw(&self.value(Stored::Object(class)));
                out.zeros(1 + 8 + 4).u64(self.name("None")).zeros(16 + 12)
            }
            #[cfg(any(test, fuzzing, feature = "bench"))]
            Stored::Raw(_, _, bytes) => out.raw(bytes),
            #[cfg(any(test, fuzzing))]
            Stored::SoftPath(path) => {
                let path = crate::name::ObjectPath::parse(path);
                let package = self.name(path.package);
                self.soft_packages.push((package as usize, true));
                out.u64(package).u64(self.name(path.short_name())).string("")
            }
            #[cfg(test)]
            Stored::Map(pairs) => out.count(0).count(pairs.len()).raw(&Vec::from_iter(
                pairs.as_flattened().iter().flat_map(|&side| self.value(side)),
            )),
        };
        out
    }

    /// The whole file. `class` and `tags` are what it tells the asset registry.
    pub fn finish(&self, package: &str, class: &str, tags: Vec<(String, String)>) -> Vec<u8> {
        let asset = HeaderAsset {
            name: PackageName(package).short_name().to_owned(),
            class: class.to_owned(),
            tags,
        };
        let header = HeaderDraft {
            names: &Vec::from_iter(self.names.iter().map(String::as_str)),
            imports: &self.imports,
            exports: &self.exports,
            soft_packages: &self.soft_packages,
            bulk_table: &[],
            custom_versions: &CUSTOM_VERSIONS,
        };
        [&header.encode(package, &asset, false), &self.data[..]].concat()
    }
}
