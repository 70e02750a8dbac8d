//! The views, one to a folder, and the trait by which the shell shows them. No view imports another.

mod audit;
mod compare;
mod files;
mod loader;
mod overview;
mod references;
mod rules;
mod size_map;

use egui::Ui;
use lucide_icons::Icon;

use super::state::action::LoaderCommand;
use crate::Build;
use crate::audit::Node;
use crate::ui::state::{Extraction, FilesPlace, ViewContext, ViewId};

/// Every view, in the order of the tabs.
pub(crate) const VIEWS: &[Registration] = &[
    register::<audit::AuditView>(ViewId::AUDIT, Icon::Table),
    register::<references::ReferencesView>(ViewId::REFERENCES, Icon::GitFork),
    register::<size_map::SizeMapView>(ViewId::SIZE_MAP, Icon::LayoutDashboard),
    register::<overview::OverviewView>(ViewId::OVERVIEW, Icon::ChartBarBig),
    register::<rules::RulesView>(ViewId::RULES, Icon::SlidersHorizontal),
    register::<files::FilesView>(ViewId::FILES, Icon::FolderTree),
    register::<loader::LoaderView>(ViewId::LOADER, Icon::MemoryStick),
    register::<compare::CompareView>(ViewId::COMPARE, Icon::GitCompareArrows),
];

pub(crate) struct Registration {
    pub id: ViewId,
    pub icon: Icon,
    create: fn() -> Box<dyn View>,
}

const fn register<V: View + Default + 'static>(id: ViewId, icon: Icon) -> Registration {
    Registration { id, icon, create: || Box::new(V::default()) }
}

/// Data that may take long to free, and so is dropped on another thread.
pub(crate) type Garbage = Box<dyn Send>;

/// Whether the usual details of the selection follow what a view drew in the details panel.
pub(crate) enum Details {
    Usual,
    /// The view has drawn the selection's picture.
    WithoutPicture,
    Replaced,
}

/// One tab of the window. In each frame the shell calls the open view's `update`, `status`,
/// `toolbar`, `details` and `show`, in that order. A view is made anew for each build.
pub(crate) trait View: Send {
    /// Starts the background work that it needs, and takes the answers that are ready.
    fn update(&mut self, shared: &mut ViewContext<'_>);

    /// Its text in the status bar, such as a count of rows.
    fn status(&self) -> String;

    fn toolbar(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>);

    fn show(&mut self, ui: &mut Ui, shared: &mut ViewContext<'_>);

    /// Draws at the top of the details panel.
    fn details(&self, _ui: &mut Ui, _shared: &mut ViewContext<'_>) -> Details {
        Details::Usual
    }

    /// Whether the baseline is to be opened while this view shows.
    fn needs_baseline(&self) -> bool {
        false
    }

    /// Gives its search field the keyboard. Returns false if it has none.
    fn focus_search(&mut self) -> bool {
        false
    }

    /// Carries out a command that the shell hands to this view.
    fn run_command(&mut self, _command: LoaderCommand, _build: &Build, _selection: &[Node]) {}

    /// The files that Extract would write.
    fn extraction(&self, _place: &FilesPlace) -> Option<Extraction> {
        None
    }

    /// Whether it is kept when another build of the same project opens.
    fn outlasts_build(&self) -> bool {
        false
    }

    /// Has a view that was kept, and is not showing, let go of the build that has closed.
    fn forget_build(&mut self) -> Garbage {
        Box::new(())
    }
}

/// One instance of each of [`VIEWS`], in that order.
pub(crate) struct Views(Vec<Box<dyn View>>);

impl Default for Views {
    fn default() -> Self {
        Self(VIEWS.iter().map(|view| (view.create)()).collect())
    }
}

/// An id that is not registered stands for the first view.
fn index_of(id: ViewId) -> usize {
    VIEWS.iter().position(|view| view.id == id).unwrap_or(0)
}

impl Views {
    #[cfg(feature = "bench")]
    pub fn get(&self, id: ViewId) -> &dyn View {
        &*self.0[index_of(id)]
    }

    pub fn get_mut(&mut self, id: ViewId) -> &mut dyn View {
        &mut *self.0[index_of(id)]
    }

    /// Makes the views ready for a build that has just opened.
    pub fn renew(&mut self, is_same_project: bool, showing: Option<ViewId>) -> Vec<Garbage> {
        let mut garbage: Vec<Garbage> = Vec::new();
        for (view, registration) in self.0.iter_mut().zip(VIEWS) {
            if !(is_same_project && view.outlasts_build()) {
                garbage.push(Box::new(std::mem::replace(view, (registration.create)())));
            } else if Some(registration.id) != showing {
                garbage.push(view.forget_build());
            }
        }
        garbage
    }
}
