//! Looks up where the rules of a primary asset or of a type were written.

use super::Management;
use crate::manage::rules::source::RuleSources;
use crate::manage::rules::{PartialRules, Rules};
use crate::registry::PrimaryIndex;

impl Management {
    /// Where each of a primary asset's rules was written.
    pub fn rule_sources(&self, primary: PrimaryIndex) -> RuleSources {
        let before = self.before_what_if().and_then(|baseline| {
            let same = baseline.primaries.find(self.id(primary))?;
            Some((baseline.rules(same), baseline.rule_sources(same)))
        });
        RuleSources::of(self.plan.layers(&self.registry, &self.primaries, primary))
            .edited(self.rules(primary), before)
    }

    /// The rules of a type that the settings list, and where each was written.
    pub fn type_rules(&self, name: &str) -> Option<(Rules, RuleSources)> {
        let known = self.plan.settings.asset_type(name)?;
        let rules = PartialRules::default().over(known.rules);
        let before = self.before_what_if().and_then(|baseline| baseline.type_rules(name));
        Some((
            rules,
            RuleSources::of([None, Some((known.rules, &known.written.source))])
                .edited(rules, before),
        ))
    }
}
