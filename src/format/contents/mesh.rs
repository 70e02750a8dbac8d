//! Finds the vertex and index buffers of each LOD in a mesh's export.

use memchr::memmem;

use super::{ExportBytes, Payload};
use crate::format::{Cursor, Result};

pub(super) const POSITION_BYTES: u32 = 12;
const MAX_UV_SETS: u32 = 8;

/// One level of detail of a mesh.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lod {
    /// As they are drawn: a corner on a seam counts once for each side.
    pub vertices: u32,
    /// Known only for a static mesh.
    pub triangles: Option<u32>,
    /// Its positions, tangents, UVs, colours and indices. Known only for a static mesh.
    pub bytes: Option<u64>,
    /// From its positions to the end of the last buffer that was read.
    pub(crate) payload: Payload,
}

/// The LODs that are inline, the finest first.
pub(crate) fn lods(export: &ExportBytes<'_>, is_static: bool) -> Vec<Lod> {
    let (stride, mut lods, mut next) = (POSITION_BYTES.to_le_bytes(), Vec::new(), 0);
    let finder = memmem::Finder::new(&stride);
    while let Some(at) = finder.find(&export.bytes[next..]).map(|at| next + at) {
        // The positions state their stride and count twice.
        let is_run = export.bytes[at..].first_chunk::<16>().is_some_and(|run| run[..8] == run[8..]);
        match is_run.then(|| lod(export, at, is_static).ok()).flatten() {
            Some(lod) => {
                next = at + lod.payload.bytes as usize;
                lods.push(lod);
            }
            None => next = at + 1,
        }
    }
    lods
}

/// Passes over a buffer, which must have `expected` items if that is given. Returns its bytes.
fn buffer(cursor: &mut Cursor<'_>, expected: Option<u64>) -> Result<u64> {
    let (item_bytes, count) = (cursor.count(0)?, cursor.count(0)?);
    if item_bytes == 0 || expected.is_some_and(|expected| expected != count as u64) {
        return Err(cursor.error("a buffer does not fit the number of vertices"));
    }
    cursor.take(item_bytes.saturating_mul(count)).map(|bytes| bytes.len() as u64)
}

fn lod(export: &ExportBytes<'_>, start: usize, is_static: bool) -> Result<Lod> {
    let mut cursor = export.cursor("mesh", start)?;
    let (_stride, vertices) = (cursor.u32()?, cursor.u32()?);
    let positions = buffer(&mut cursor, Some(vertices.into()))?;
    let (_strip_flags, uv_sets) = (cursor.u16()?, cursor.u32()?);
    if vertices == 0 || !(1..=MAX_UV_SETS).contains(&uv_sets) {
        return Err(cursor.error("these are not vertices"));
    }
    let mut before_419 = cursor.clone();
    let attributes = match attributes(&mut cursor, vertices, Some(uv_sets)) {
        Ok(bytes) => bytes,
        Err(_) => {
            let _stride = before_419.u32()?;
            cursor = before_419;
            attributes(&mut cursor, vertices, None)?
        }
    };
    let mut rest = cursor.clone();
    let indices = is_static.then(|| colours_and_indices(&mut rest, vertices).ok()).flatten();
    let end = if indices.is_some() { rest.offset() } else { cursor.offset() };
    Ok(Lod {
        vertices,
        triangles: indices.map(|(_, triangles)| triangles),
        bytes: indices.map(|(bytes, _)| positions + attributes + bytes),
        payload: Payload::inline(export.entry.start + start as u64, (end - start) as u64),
    })
}

/// The bytes of the tangents and the UVs, which without `uv_sets` share one buffer.
fn attributes(cursor: &mut Cursor<'_>, vertices: u32, uv_sets: Option<u32>) -> Result<u64> {
    if cursor.u32()? != vertices {
        return Err(cursor.error("two buffers differ in their number of vertices"));
    }
    let (_has_precise_uvs, _has_precise_tangents) = (cursor.bool()?, cursor.bool()?);
    let tangents = buffer(cursor, Some(vertices.into()))?;
    let uvs = uv_sets.map(|sets| buffer(cursor, Some(u64::from(vertices) * u64::from(sets))));
    Ok(tangents + uvs.transpose()?.unwrap_or(0))
}

/// Their bytes, and the number of triangles.
fn colours_and_indices(cursor: &mut Cursor<'_>, vertices: u32) -> Result<(u64, u32)> {
    let (_strip_flags, _stride, coloured) = (cursor.u16()?, cursor.u32()?, cursor.u32()?);
    let colours = if coloured == 0 { 0 } else { buffer(cursor, Some(vertices.into()))? };
    let triangle_bytes = if cursor.bool()? { 12 } else { 6 };
    let indices = buffer(cursor, None)?;
    let triangles = u32::try_from(indices / triangle_bytes).ok();
    let triangles = triangles.filter(|_| indices % triangle_bytes == 0);
    Ok((colours + indices, triangles.ok_or_else(|| cursor.error("these are not triangles"))?))
}
