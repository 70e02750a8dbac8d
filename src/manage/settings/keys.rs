//! The ini sections and keys that the settings are read from.

use crate::format::ini;

pub(crate) const MANAGER: &str = "/Script/Engine.AssetManagerSettings";
pub(crate) const PACKAGING: &str = "/Script/UnrealEd.ProjectPackagingSettings";
pub(crate) const CHUNK_TREE: &str = "/Script/UnrealEd.ChunkDependencyInfo";

pub(crate) const TYPES: &str = "PrimaryAssetTypesToScan";
pub(crate) const ASSET_RULES: &str = "PrimaryAssetRules";
pub(crate) const CUSTOM_RULES: &str = "CustomPrimaryAssetRules";
pub(crate) const EXCLUDED: &str = "DirectoriesToExclude";
pub(crate) const GUESS: &str = "bShouldGuessTypeAndNameInEditor";
pub(crate) const ONLY_PRODUCTION: &str = "bOnlyCookProductionAssets";
pub(crate) const ID_REDIRECTS: &str = "PrimaryAssetIdRedirects";
pub(crate) const TYPE_REDIRECTS: &str = "PrimaryAssetTypeRedirects";
pub(crate) const PATH_REDIRECTS: &str = "AssetPathRedirects";
pub(crate) const GENERATE_CHUNKS: &str = "bGenerateChunks";
pub(crate) const GENERATE_NO_CHUNKS: &str = "bGenerateNoChunks";
pub(crate) const MAPS_TO_COOK: &str = "MapsToCook";
pub(crate) const ALWAYS_COOKED: &str = "DirectoriesToAlwaysCook";
pub(crate) const NEVER_COOKED: &str = "DirectoriesToNeverCook";
pub(crate) const CHUNK_PARENTS: &str = "DependencyArray";

pub(crate) const RULE_KEYS: ini::Wanted<'_> = &[
    (
        MANAGER,
        &[
            TYPES,
            EXCLUDED,
            ASSET_RULES,
            CUSTOM_RULES,
            GUESS,
            ONLY_PRODUCTION,
            ID_REDIRECTS,
            TYPE_REDIRECTS,
            PATH_REDIRECTS,
        ],
    ),
    (PACKAGING, &[GENERATE_CHUNKS, GENERATE_NO_CHUNKS, MAPS_TO_COOK, ALWAYS_COOKED, NEVER_COOKED]),
    (CHUNK_TREE, &[CHUNK_PARENTS]),
];
