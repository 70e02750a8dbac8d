//! Everything that a user can ask for. Widgets emit these, and `apply` carries them out.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Key, KeyboardShortcut, Modifiers};
use lucide_icons::Icon;

use super::{Choice, Cut, Extraction, MapPlace, MountEdit, Request, ViewId};
use crate::audit::{Column, Node, Source};
use crate::manage::{Edits, Scan};
use crate::mount::{self, Overwrite};
use crate::registry::PackageId;
use crate::report::{Format, Handoff};
use crate::{BuildInfo, OpenOptions};

/// An action that needs no argument, with its one label, icon, tooltip and shortcut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    OpenFolder,
    OpenFile,
    OpenPath,
    OpenSample,
    Reload,
    Cancel,
    Back,
    Forward,
    ToggleDetails,
    Search,
    AddAll,
    AddManaged,
    RemoveRows,
    Clear,
    ExportCsv,
    ExportJson,
    CopyPaths,
    AuditSelection,
    AuditManaged,
    ViewReferences,
    ViewManagement,
    ViewSizeMap,
    AllMaps,
    ShowFiles,
    Mount,
    Extract,
    AddKey,
    AddType,
    AddLabel,
    Undo,
    Redo,
    ResetRules,
    CopyIni,
    SaveWhatIf,
    OpenWhatIf,
    Loader(LoaderCommand),
    OtherBaseline,
    CheckBudget,
    SaveSnapshot,
    SaveReport,
    ExportPlan,
    ExportForEditor,
    ChangeTextures,
    OpenHistory,
    OpenMemoryReport,
    CloseMemoryReport,
}

/// The commands that the Loader view carries out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoaderCommand {
    Load,
    ChangeState,
    Unload,
    UnloadAll,
}

pub(crate) struct Look {
    pub label: &'static str,
    pub icon: Icon,
    pub tooltip: &'static str,
}

const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(Modifiers::SHIFT);

/// Those with more modifiers come first, since egui lets extra Shift and Alt pass.
pub(crate) const SHORTCUTS: [(Command, KeyboardShortcut); 17] = [
    (Command::ViewManagement, KeyboardShortcut::new(ALT_SHIFT, Key::G)),
    (Command::Redo, KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z)),
    (Command::OpenFile, KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::O)),
    (Command::AuditSelection, KeyboardShortcut::new(ALT_SHIFT, Key::A)),
    (Command::ViewReferences, KeyboardShortcut::new(ALT_SHIFT, Key::R)),
    (Command::ViewSizeMap, KeyboardShortcut::new(ALT_SHIFT, Key::M)),
    (Command::OpenFolder, KeyboardShortcut::new(Modifiers::COMMAND, Key::O)),
    (Command::OpenPath, KeyboardShortcut::new(Modifiers::COMMAND, Key::L)),
    (Command::Search, KeyboardShortcut::new(Modifiers::COMMAND, Key::F)),
    (Command::ExportCsv, KeyboardShortcut::new(Modifiers::COMMAND, Key::E)),
    (Command::ToggleDetails, KeyboardShortcut::new(Modifiers::COMMAND, Key::I)),
    (Command::Undo, KeyboardShortcut::new(Modifiers::COMMAND, Key::Z)),
    (Command::Redo, KeyboardShortcut::new(Modifiers::COMMAND, Key::Y)),
    (Command::SaveWhatIf, KeyboardShortcut::new(Modifiers::COMMAND, Key::S)),
    (Command::Back, KeyboardShortcut::new(Modifiers::ALT, Key::ArrowLeft)),
    (Command::Forward, KeyboardShortcut::new(Modifiers::ALT, Key::ArrowRight)),
    (Command::Reload, KeyboardShortcut::new(Modifiers::NONE, Key::F5)),
];

impl Command {
    #[rustfmt::skip]
    pub fn look(self) -> Look {
        let (label, icon, tooltip) = match self {
            Self::OpenFolder => ("Open Folder…", Icon::FolderOpen, "Open a project, a packaged game, or a plugin, cooked or release folder"),
            Self::OpenFile => ("Open File…", Icon::File, "Open a .uproject, or one registry or container on its own"),
            Self::OpenPath => ("Open Path…", Icon::TextCursorInput, "Type or paste the path of a folder or file"),
            Self::OpenSample => ("Open Sample", Icon::FlaskConical, "Open the built-in synthetic project"),
            Self::Reload => ("Reload", Icon::RefreshCw, "Read the project again, as after a new cook"),
            Self::Cancel => ("Cancel", Icon::X, "Stop what is running"),
            Self::Back => ("Back", Icon::ArrowLeft, "Go back"),
            Self::Forward => ("Forward", Icon::ArrowRight, "Go forward"),
            Self::ToggleDetails => ("Details", Icon::PanelRight, "Show or hide the details panel"),
            Self::Search => ("Search", Icon::Search, "Search the table"),
            Self::AddAll => ("Add All", Icon::ListPlus, "List every package of the build"),
            Self::AddManaged => ("Add Managed Assets", Icon::Network, "Add what the selected primary assets manage"),
            Self::RemoveRows => ("Remove", Icon::ListMinus, "Take the selected rows out of the table (Delete)"),
            Self::Clear => ("Clear", Icon::Eraser, "Empty the table"),
            Self::ExportCsv => ("Export CSV…", Icon::Sheet, "Save the rows and columns shown, with sizes in bytes"),
            Self::ExportJson => ("Export JSON…", Icon::Braces, "Save the rows and columns shown, with sizes in bytes"),
            Self::CopyPaths => ("Copy Paths", Icon::Copy, "Copy the selection's package names, one on each line"),
            Self::AuditSelection => ("Audit Selection", Icon::Table, "List just the selection in the table"),
            Self::AuditManaged => ("Audit Managed Assets", Icon::Network, "List just what the selected primary assets manage"),
            Self::ViewReferences => ("View References", Icon::GitFork, "Show what refers to the selection, and what it refers to"),
            Self::ViewManagement => ("View Management References", Icon::Workflow, "Show only what manages the selection, and what it manages"),
            Self::ViewSizeMap => ("View Size Map", Icon::LayoutDashboard, "Show all that the selection loads, nested by reference"),
            Self::ShowFiles => ("Show Files", Icon::FolderTree, "Show this package's files, and the containers that hold them"),
            Self::Mount => ("Mount…", Icon::PackagePlus, "Mount another pak or IoStore container. The audit follows"),
            Self::Extract => ("Extract…", Icon::PackageOpen, "Write the selected file or folder to disk, or else all that is shown"),
            Self::AddKey => ("Enter Key…", Icon::KeyRound, "Enter the AES key of encrypted containers. It is never saved"),
            Self::AddType => ("Add Type…", Icon::Plus, "Make the assets in some folders primary assets of a new type"),
            Self::AddLabel => ("Add Label…", Icon::Tag, "Add a label over a folder or some assets. The selection is filled in"),
            Self::Undo => ("Undo", Icon::Undo2, "Take back the last edit of the what-if"),
            Self::Redo => ("Redo", Icon::Redo2, "Make that edit again"),
            Self::ResetRules => ("Reset", Icon::RotateCcw, "Go back to the project's own rules. Undo brings the edits back"),
            Self::CopyIni => ("Copy as ini", Icon::ClipboardCopy, "Copy the lines that make these edits in the project, and the steps for labels"),
            Self::SaveWhatIf => ("Save…", Icon::Save, "Save the what-if as a file, for later or for --what-if"),
            Self::OpenWhatIf => ("Load…", Icon::FileUp, "Load a saved what-if in place of this one"),
            Self::Loader(LoaderCommand::Load) => ("Load", Icon::Play, "Load the selection in the Loader view, with the bundles that are ticked there"),
            Self::Loader(LoaderCommand::ChangeState) => ("Change State", Icon::ArrowRightLeft, "Give every loaded asset the ticked bundles, in place of those that it has"),
            Self::Loader(LoaderCommand::Unload) => ("Unload", Icon::Square, "Let go of the selection and its bundles"),
            Self::Loader(LoaderCommand::UnloadAll) => ("Unload All", Icon::Eraser, "Let go of everything"),
            Self::OtherBaseline => ("Snapshot or Other Project…", Icon::FileUp, "Compare with a snapshot, a registry or another project"),
            Self::CheckBudget => ("Check Budget…", Icon::Gauge, "Check this build against a TOML file of limits"),
            Self::SaveSnapshot => ("Save Snapshot…", Icon::Camera, "Write one small file that opens and compares like this build"),
            Self::SaveReport => ("Save Report…", Icon::FileText, "Write the overview, and any comparison and budget, as HTML or Markdown"),
            Self::ExportPlan => ("Export Plan…", Icon::Download, "Write the ticked steps into a folder: a page, a CSV, collections for the editor, and the lines to paste"),
            Self::ExportForEditor => ("Export for the Editor…", Icon::FileOutput, "Save the selection as a collection, as CSV, or as lines that leave it out"),
            Self::ChangeTextures => ("Cap or Compress Textures…", Icon::ImageMinus, "See what smaller textures would save: those of the selection, of a folder or of a texture group"),
            Self::OpenHistory => ("History…", Icon::ChartColumnStacked, "Chart the size over a folder of snapshots"),
            Self::OpenMemoryReport => ("Open Memory Report…", Icon::MemoryStick, "Set a .memreport from a device beside this build. A second one is compared with the first"),
            Self::CloseMemoryReport => ("Close Memory Report", Icon::X, "Show the build without measured memory"),
            Self::AllMaps => ("Treat every map as a primary asset", Icon::Map, "Work out what each map would manage, wherever it lies. No file is changed"),
        };
        Look { label, icon, tooltip }
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        SHORTCUTS.iter().find(|(command, _)| *command == self).map(|&(_, shortcut)| shortcut)
    }
}

#[derive(Clone)]
pub(crate) enum Action {
    Command(Command),
    Open(PathBuf),
    SwitchBuild(BuildInfo),
    SetOptions(Box<OpenOptions>),
    Show(ViewId),
    /// Goes to the texture what-if.
    ShowTextures,
    Add(Source),
    /// Takes back one of the query's sources.
    DropSource(Source),
    SortBy(Column),
    /// Lists just these in the table.
    Audit(Arc<[Node]>),
    /// Puts these in the middle of the References view.
    Centre(Arc<[Node]>),
    Export(PathBuf, Format),
    /// Lists just this in the table.
    ListOnly(Source),
    SetEdits(Edits),
    /// Asks where to look for a type's assets.
    ScanType(String, Scan),
    /// These two come with what to do once it is saved.
    AskWhereToSaveWhatIf(Option<Box<Action>>),
    SaveWhatIf(PathBuf, Option<Box<Action>>),
    /// These edits were saved to this file, or loaded from it.
    WhatIfIsInFile(Edits, PathBuf),
    /// Carries out an action without asking about the unsaved edits that it drops.
    DiscardingEdits(Box<Action>),
    /// Closes the window.
    Quit,
    /// One after the other.
    Several(Vec<Action>),
    OpenWhatIf(PathBuf),
    ShowMap(MapPlace),
    /// Asks what cutting the reference from the one to the other does.
    Cut(PackageId, PackageId),
    ShowCut(Box<Cut>),
    SetBaseline(Choice),
    CheckBudget(PathBuf),
    SaveSnapshot(PathBuf),
    /// With whether to write its charts beside it.
    SaveReport(PathBuf, bool),
    /// These two take the number of one step, or `None` for all that are ticked.
    AskWhereToSavePlan(Option<usize>),
    SavePlan(PathBuf, Option<usize>),
    /// Saves the selection.
    ExportForEditor(Handoff, PathBuf),
    /// Asks how to change textures, with the names of those that the selection loads.
    AskAboutTextures(Vec<String>),
    SetHistory(Option<PathBuf>),
    OpenReport(PathBuf),
    /// One that lies in the project, by its path in the build's file system.
    OpenProjectsReport(String),
    SetReport(Option<Arc<crate::audit::measured::MemReport>>),
    EditMounts(MountEdit),
    /// With what to try again.
    UseKeys(Vec<mount::Key>, Option<Box<Request>>),
    Extract(Extraction, PathBuf, Overwrite),
    /// Fills the open form's path from the system's dialog.
    Browse(Browsing),
    Browsed(PathBuf),
    /// A passing remark in the status bar.
    Say(String),
    /// A failure that the user must see.
    Fail(String),
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

/// What a system dialog is to look for.
#[derive(Clone, Debug)]
pub(crate) enum Browsing {
    Folder,
    Container,
    AnyFile,
    /// With the name to offer.
    NewFile(String),
}
