//! Reads the values of a figure, and gives each the status that its inputs allow.

use super::Figure;
use crate::audit::Node;
use crate::build::status::{is_stale, managed_cause};
use crate::caveat::Input;
use crate::registry::{PackageId, UNKNOWN_CLASS};
use crate::{Build, Cause, Progress, Value};

/// Why a build has nothing at all of an input.
fn lacking(input: Input, build: &Build) -> Option<Cause> {
    match input {
        Input::Sizes | Input::OwnSize if !build.registry().has_sizes() => Some(Cause::Sizes),
        Input::References | Input::Imports if !build.registry().has_graph() => Some(Cause::Graph),
        Input::OwnCopies if !build.has_shipped_sizes() => Some(Cause::Containers),
        _ => None,
    }
}

/// A figure in one build.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub figure: &'a Figure,
    pub build: &'a Build,
    /// Why no package has it.
    pub lacking: Option<Cause>,
}

impl Reader<'_> {
    pub fn of_package(&self, package: PackageId) -> Value {
        match self.why_unknown() {
            Some(cause) => Value::Unknown(cause),
            None => self.with_status((self.figure.of_package)(self.build, package), package),
        }
    }

    fn why_unknown(&self) -> Option<Cause> {
        let is_unread = self.figure.pass.is_some_and(|pass| !(pass.has_run)(self.build));
        self.lacking.or(is_unread.then_some(Cause::NotRead))
    }

    /// Lowers a value to what the figure's inputs vouch for.
    #[inline]
    fn with_status(&self, value: Value, package: PackageId) -> Value {
        let build = self.build;
        let mut inputs = self.figure.reads.iter();
        let Some((input, cause)) =
            inputs.find_map(|&input| Some((input, build.cause_for(input, package)?)))
        else {
            return value;
        };
        let is_own = matches!(input, Input::OwnSize | Input::OwnCopies | Input::OwnFiles);
        match value {
            // The figure may well apply to a package whose class could not be read.
            Value::Blank if build.class_of(package) == UNKNOWN_CLASS => Value::Unknown(cause),
            Value::Blank | Value::Unknown(_) => value,
            // Another cook's copy of a package can be larger or smaller.
            _ if is_own && is_stale(build, package) => Value::Unknown(Cause::Stale),
            _ => self.lowered(value, Some(cause)),
        }
    }

    fn lowered(&self, value: Value, cause: Option<Cause>) -> Value {
        if self.figure.only_grows { value.at_least(cause) } else { value.estimated(cause) }
    }

    pub fn of_row(&self, row: Node) -> Value {
        if let Some(cause) = self.why_unknown() {
            return Value::Unknown(cause);
        }
        let of_own_package = || {
            row.package(self.build)
                .map_or(Value::Unknown(Cause::Pruned), |package| self.of_package(package))
        };
        if let Some(of_primary) = self.figure.of_primary
            && let Some(primary) = row.primary(self.build)
        {
            let value = of_primary(self.build, primary).unwrap_or_else(of_own_package);
            return self.lowered(
                value,
                managed_cause(self.build, primary).or(self.build.first_cause(self.figure.reads)),
            );
        }
        of_own_package()
    }

    /// What a package adds to a sum. One that takes no room in the build leaves the sum exact.
    pub fn term(&self, package: PackageId) -> Value {
        match self.of_package(package) {
            Value::Unknown(_) if self.build.takes_no_room(package) => Value::Blank,
            value => value,
        }
    }

    /// It is a lower bound in a build that does not list all its packages.
    pub fn sum(&self, packages: impl IntoIterator<Item = PackageId>) -> Value {
        let sum: Value = packages.into_iter().map(|package| self.term(package)).sum();
        sum + self.build.cause(Input::Packages).map_or(Value::Blank, Value::Unknown)
    }

    /// Runs the figure's pass, and works out ahead what these packages need.
    pub fn prepare(
        &self,
        mut packages: impl Iterator<Item = PackageId>,
        progress: &Progress,
    ) -> crate::Result<()> {
        if self.lacking.is_some() {
            return Ok(());
        }
        if let Some(pass) = self.figure.pass {
            (pass.run)(self.build, progress)?;
        }
        if let Some(batch) = &self.figure.batch {
            (batch.prepare)(self.build, &mut packages);
        }
        Ok(())
    }

    /// Whether a row's value needs no more [preparing](Self::prepare).
    pub fn is_ready(&self, row: Node) -> bool {
        match (self.why_unknown(), &self.figure.batch, row.package(self.build)) {
            (Some(cause), ..) => cause != Cause::NotRead,
            (None, Some(batch), Some(package)) => (batch.is_ready)(self.build, package),
            _ => true,
        }
    }
}

impl Figure {
    pub fn reader<'a>(&'a self, build: &'a Build) -> Reader<'a> {
        let lacking = self.reads.iter().find_map(|&input| lacking(input, build));
        Reader { figure: self, build, lacking }
    }
}
