//! What the user has asked of the plan. It goes by names, and so outlasts a reload.

use crate::FormatError;
use crate::audit::Measure;
use crate::audit::plan::PlanOptions;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PlanChoices {
    /// As typed. With none, every step is listed.
    pub target: String,
    pub measure: Option<Measure>,
    pub keep: Vec<String>,
    /// The ids of the steps that are unticked.
    pub skip: Vec<String>,
}

impl PlanChoices {
    /// It fails if the target is not one.
    pub fn options(&self) -> Result<PlanOptions, FormatError> {
        let target = Some(self.target.trim()).filter(|text| !text.is_empty());
        Ok(PlanOptions {
            target: target.map(str::parse).transpose()?,
            measure: self.measure,
            keep: self.keep.clone(),
            skip: self.skip.clone(),
            only: Vec::new(),
        })
    }

    pub fn protect(&mut self, name: &str) {
        if !name.is_empty() && self.keep.iter().all(|known| !known.eq_ignore_ascii_case(name)) {
            self.keep.push(name.to_owned());
        }
    }
}
