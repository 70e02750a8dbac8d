//! Chooses a pattern and colours that suit a texture's name.

use super::Pattern;
use super::patterns::Pattern::*;
use crate::picture::Rgba;

/// What a texture shows: a pattern in four steps from one colour to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sample) struct Look {
    pub pattern: Pattern,
    /// The darker first.
    pub colours: [Rgba; 2],
    pub is_normal_map: bool,
    /// Written into a block, so that textures that look alike still differ in their bytes.
    pub signature: u32,
}

/// The first row with a word of the name counts. Colours are red, green, blue and alpha.
#[rustfmt::skip]
const BY_WORD: [(&str, Pattern, [u32; 2]); 25] = [
    ("Black", Flat, [0x000000FF, 0x000000FF]),
    ("White DefaultNormal", Flat, [0x000000FF, 0xFFFFFFFF]),
    ("Placeholder", Chequers, [0x30104AFF, 0xFF5CE1FF]),
    ("Clouds", Clouds, [0x3F86D8FF, 0xFFFAF0FF]),
    ("Water Snow Glass", Puffs, [0x2A6FD000, 0xE0F6FFFF]),
    ("Flipbook", Puffs, [0xD0300000, 0xFFE070FF]),
    ("Minimap Tile", Islands, [0x14466EFF, 0xD6DC9CFF]),
    ("Icon Icons", Crosshair, [0x30609000, 0xD8ECFFFF]),
    ("Frame", Frame, [0x10203000, 0x7FD0E8FF]),
    ("Rust Soot", Mottle, [0x2A1A14FF, 0xC8682CFF]),
    ("Moss Ivy Reed Pine", Mottle, [0x142C12FF, 0x8CB84CFF]),
    ("Salt Frost Drift Floe Icicle Crevasse Lens", Mottle, [0x5A8CB8FF, 0xF4FAFFFF]),
    ("Puddle BlueNoise Coral", Mottle, [0x0E2C48FF, 0x58B0C0FF]),
    ("Wall Warehouse Customs Cottage Tollhouse Clocktower Roof", Bricks, [0x40302CFF, 0xD87450FF]),
    ("Arch Column Slab Stairs Well Kerb Bridge Nave Cloister Crypt", Bricks, [0x3C382EFF, 0xDCCCA4FF]),
    ("Boulder Cliff Rubble Statue Fountain Cave Diorama", Cobbles, [0x24282CFF, 0xB4B4A8FF]),
    ("Driftwood Jetty Skiff Pallet Bench Door Hut Sled Bunk Cabinet Chair Crate Shelf Table Deck Wreck Galleon", Planks, [0x2C1A0CFF, 0xD09C5CFF]),
    ("Container Freighter Railcar Tram Tug", Ribs, [0x48120EFF, 0xE85C3CFF]),
    ("Barrel Pipe Silo Hangar Locker Hull", Ribs, [0x0E2C40FF, 0x58A8CCFF]),
    ("Crane Gantry Floodgate Helipad Sign Valve", Stripes, [0x202024FF, 0xF8C428FF]),
    ("Buoy Tower Target Awning Flarestack", Stripes, [0xB82420FF, 0xF8F0E4FF]),
    ("Net Fence Tent Market Catwalk Gear", Weave, [0x1C2018FF, 0xB8B080FF]),
    ("Head", Mottle, [0x8C5838FF, 0xE8B890FF]),
    ("Noise Detail", Mottle, [0x181818FF, 0xE8E8E8FF]),
    ("Tank Lamp Antenna Console Cracker Wheelhouse Engine Radome Bell", Plates, [0x1C2228FF, 0xB8C8D0FF]),
];

/// The colours of heroes and weapons.
const LIVERIES: [[u32; 2]; 7] = [
    [0x0C2C38FF, 0x5CD8D0FF],
    [0x381410FF, 0xF89858FF],
    [0x1C2810FF, 0xB8D070FF],
    [0x241438FF, 0xC49CF8FF],
    [0x101C3CFF, 0x80B0F8FF],
    [0x382808FF, 0xF8D868FF],
    [0x380E1CFF, 0xF88098FF],
];

/// Occlusion, roughness and metalness.
const MASKS: [u32; 2] = [0x60E010FF, 0xFF7848FF];

fn hash(text: &str) -> u32 {
    cityhasher::hash(text)
}

impl Look {
    /// `name` is such as `Harbor_Crane_D`.
    pub fn of(name: &str) -> Self {
        let words = Vec::from_iter(name.split('_'));
        let livery = LIVERIES[hash(words[0]) as usize % LIVERIES.len()];
        let listed = BY_WORD.iter().find(|row| row.0.split(' ').any(|word| words.contains(&word)));
        let (pattern, colours) = match listed {
            Some(&(_, pattern, colours)) => (pattern, colours),
            None if words.contains(&"Portrait") => (Portrait, livery),
            None if words.contains(&"Body") => (Camouflage, livery),
            None => (Plates, livery),
        };
        let colours = if name.ends_with("_ORM") { MASKS } else { colours };
        let ([dark, mut light], signature) = (colours.map(u32::to_be_bytes), hash(name));
        let wear = ["Worn", "Broken"].iter().position(|word| words.contains(word));
        for (channel, dice) in light[..3].iter_mut().zip(signature.to_le_bytes()) {
            let loss = wear.map_or(0, |at| 20 + 20 * at as u8) + dice % 24;
            *channel = channel.saturating_sub(if pattern == Flat { 0 } else { loss });
        }
        let is_normal_map = name.ends_with("_N") || name.ends_with("Normal");
        Self { pattern, colours: [dark, light], is_normal_map, signature }
    }

    /// Takes the colour out of it.
    pub fn fade(&mut self) {
        self.colours = self.colours.map(|[red, green, blue, alpha]| {
            let grey = red / 4 + green / 2 + blue / 4;
            [grey, grey, grey, alpha]
        });
    }
}
