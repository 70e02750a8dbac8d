//! Writes shader libraries and the files that go with them, for the sample, the tests and the benchmarks.

use foldhash::HashMap;
use sha1::{Digest, Sha1};

use super::{ShaderHash, stable_keys};
use crate::format::write_le::WriteLe;

/// A shader without its code. Two with one number are the same shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ShaderDraft {
    pub number: u64,
    pub stage: u8,
    pub bytes: u32,
}

/// The shaders of a map.
pub(crate) type MapDraft = Vec<ShaderDraft>;

impl ShaderDraft {
    pub fn hash(self) -> ShaderHash {
        Sha1::digest(self.number.to_le_bytes()).into()
    }
}

pub(crate) fn map_hash(map: &[ShaderDraft]) -> ShaderHash {
    Sha1::digest(map.iter().map(|shader| shader.hash()).collect::<Vec<_>>().as_flattened()).into()
}

/// The distinct shaders, and the number of each shader of each map in turn.
fn numbered(maps: &[MapDraft]) -> (Vec<ShaderDraft>, Vec<u32>) {
    let (mut shaders, mut numbers) = (Vec::new(), HashMap::default());
    let number = |&shader: &ShaderDraft| {
        *numbers.entry(shader.number).or_insert_with(|| {
            shaders.push(shader);
            shaders.len() as u32 - 1
        })
    };
    let indices = maps.iter().flatten().map(number).collect();
    (shaders, indices)
}

fn write_hashes(out: &mut Vec<u8>, maps: &[MapDraft], shaders: &[ShaderDraft]) {
    out.count(maps.len());
    maps.iter().for_each(|map| _ = out.raw(&map_hash(map)));
    out.count(shaders.len());
    shaders.iter().for_each(|shader| _ = out.raw(&shader.hash()));
}

/// `unused_bytes` follow each map's range of indices.
fn write_maps(out: &mut Vec<u8>, maps: &[MapDraft], unused_bytes: usize) {
    out.count(maps.len());
    maps.iter().fold(0, |first, map| {
        out.count(first).count(map.len()).zeros(unused_bytes);
        first + map.len()
    });
}

fn write_indices(out: &mut Vec<u8>, indices: &[u32]) {
    out.count(indices.len());
    indices.iter().for_each(|&index| _ = out.u32(index));
}

/// The tables of a library of version 2, and the length of the code that has to follow them.
pub(crate) fn library_tables(maps: &[MapDraft]) -> (Vec<u8>, usize) {
    let ((shaders, indices), mut out) = (numbered(maps), Vec::new());
    write_hashes(out.u32(2), maps, &shaders);
    write_maps(&mut out, maps, 8);
    out.count(shaders.len());
    let code_bytes = shaders.iter().fold(0, |offset, shader| {
        out.u64(offset).u32(shader.bytes).u32(2 * shader.bytes).raw(&[shader.stage]);
        offset + u64::from(shader.bytes)
    });
    let no_preloads = 0;
    write_indices(out.count(no_preloads), &indices);
    (out, code_bytes as usize)
}

/// The same library as staging puts it into IoStore, with the id and stored size of each group.
/// The shaders that belong to the same maps form a group.
#[cfg(any(test, fuzzing, feature = "bench"))]
pub(crate) fn iostore_library(maps: &[MapDraft]) -> (Vec<u8>, Vec<([u8; 12], u32)>) {
    let ((shaders, indices), mut out) = (numbered(maps), Vec::new());
    let mut holders = HashMap::<ShaderDraft, Vec<usize>>::default();
    for (number, map) in maps.iter().enumerate() {
        map.iter().for_each(|&shader| holders.entry(shader).or_default().push(number));
    }
    let (mut groups, mut entries) = (Vec::<MapDraft>::new(), Vec::new());
    let (mut numbers, bytes) =
        (HashMap::default(), |members: &MapDraft| members.iter().map(|one| one.bytes).sum::<u32>());
    for shader in &shaders {
        let group = *numbers.entry(&holders[shader]).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        entries.u64(
            u64::from(shader.stage)
                | (group as u64) << 4
                | u64::from(2 * bytes(&groups[group])) << 34,
        );
        groups[group].push(*shader);
    }
    let id = |members: &MapDraft| {
        std::array::from_fn(|at| if at == 11 { 9 } else { map_hash(members)[at] })
    };
    let groups: Vec<([u8; 12], u32)> =
        groups.iter().map(|members| (id(members), bytes(members))).collect();
    write_hashes(out.u32(1), maps, &shaders);
    out.count(groups.len());
    groups.iter().for_each(|(id, _)| _ = out.raw(id));
    write_maps(&mut out, maps, 0);
    out.count(shaders.len()).raw(&entries).count(groups.len());
    let unread_members = 8;
    groups
        .iter()
        .for_each(|&(_, stored)| _ = out.zeros(unread_members).u32(2 * stored).u32(stored));
    write_indices(&mut out, &indices);
    (out, groups)
}

/// A map as a material of Unreal Engine 4.27 holds it without a library.
#[cfg(any(test, fuzzing))]
pub(crate) fn inline_map(map: &[ShaderDraft]) -> Vec<u8> {
    let mut out = map_hash(map).to_vec();
    out.count(map.len());
    map.iter().for_each(|shader| _ = out.raw(&shader.hash()));
    out.count(map.len());
    for shader in map {
        out.u32(shader.bytes)
            .zeros(shader.bytes as usize)
            .u32(2 * shader.bytes)
            .raw(&[shader.stage]);
    }
    out
}

/// Version 2, from each map and the package that uses it.
pub(crate) fn asset_info<'a>(ties: impl Iterator<Item = (&'a MapDraft, &'a str)>) -> Vec<u8> {
    let entry = |(map, package): (&MapDraft, &str)| serde_json::json!({ "ShaderMapHash": hex::encode_upper(map_hash(map)), "Assets": [package] });
    serde_json::json!({ "AssetInfoVersion": 2, "ShaderCodeToAssets": Vec::from_iter(ties.map(entry)) }).to_string().into()
}

/// Each row has a shader, and its package, shader type, quality level and vertex factory.
pub(crate) fn stable_keys(rows: &[(ShaderDraft, [&str; 4])]) -> Vec<u8> {
    fn write_index(out: &mut Vec<u8>, mut index: usize) {
        while index >= 0x80 {
            out.push(index as u8 | 0x80);
            index >>= 7;
        }
        out.push(index as u8);
    }
    let (mut out, mut names) = (stable_keys::MAGIC.to_vec(), HashMap::default());
    out.u32(stable_keys::VERSION).u64(rows.len() as u64).count(rows.len());
    rows.iter().for_each(|(shader, _)| _ = out.raw(&shader.hash()));
    for (number, &(_, [package, shader_type, quality, factory])) in rows.iter().enumerate() {
        let path = ["Material", package, "None"];
        out.push(path.len() as u8);
        for name in path.into_iter().chain([
            shader_type,
            "Material",
            "MD_Surface",
            "SM6",
            quality,
            "None",
            "None",
            factory,
            "Perm_0",
        ]) {
            write_index(&mut out, names.get(name).copied().unwrap_or(0));
            let next = names.len() + 1;
            if *names.entry(name).or_insert(next) == next {
                out.string(name);
            }
        }
        [0, number].into_iter().for_each(|index| write_index(&mut out, index));
    }
    out
}
