//! Works out each package's cook rule from its managers and their ancestors.

use std::cmp::Reverse;

use super::inherit;
use crate::manage::rules::{CookRule, CookTarget, Rules, SEPARATE_PRODUCTION_RULES};
use crate::registry::{ManageGraph, Registry, edge};

/// By package. Empty when no primary asset has a cook rule.
pub(crate) fn compute(
    registry: &Registry,
    graph: &ManageGraph,
    rules: &[Rules],
) -> Vec<Option<CookRule>> {
    if rules.iter().all(|rules| rules.cook_rule.is_none()) {
        return Vec::new();
    }
    let packages = registry.package_limit();
    if registry.version < SEPARATE_PRODUCTION_RULES {
        // The engine calls a tie an error. The stricter rule is shown, so that it is noticed.
        let claims: Vec<_> =
            rules.iter().map(|rules| Some((rules.priority, Reverse(rules.cook_rule?)))).collect();
        let inherited = inherit::greatest(graph, &claims);
        let winners = strongest(graph, packages, |manager, _| inherited[manager]);
        return winners.into_iter().map(|winner| winner.map(|(_, Reverse(rule))| rule)).collect();
    }
    let [development, production] = [CookTarget::Development, CookTarget::Production]
        .map(|target| decide(graph, packages, rules, target));
    development.into_iter().zip(production).map(|pair| combine(pair.0, pair.1)).collect()
}

/// In the order in which ties are won.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Include,
    Exclude,
}

fn verdict_for(rule: CookRule, target: CookTarget) -> Option<Verdict> {
    rule.decides(target).map(|cooks| if cooks { Verdict::Include } else { Verdict::Exclude })
}

fn combine(development: Option<Verdict>, production: Option<Verdict>) -> Option<CookRule> {
    if development == Some(Verdict::Exclude) {
        return Some(CookRule::NeverCook);
    }
    CookRule::ALL.into_iter().find(|&rule| {
        verdict_for(rule, CookTarget::Development) == development
            && verdict_for(rule, CookTarget::Production) == production
    })
}

/// Inclusion is inherited and reaches every managed package; exclusion needs a direct edge.
fn decide(
    graph: &ManageGraph,
    packages: usize,
    rules: &[Rules],
    target: CookTarget,
) -> Vec<Option<Verdict>> {
    let claims_for = |verdict: Verdict| -> Vec<Option<(u32, Verdict)>> {
        let claim_of = |rules: &Rules| {
            (verdict_for(rules.cook_rule?, target) == Some(verdict))
                .then_some((rules.priority, verdict))
        };
        rules.iter().map(claim_of).collect()
    };
    let (includes, excludes) =
        (inherit::greatest(graph, &claims_for(Verdict::Include)), claims_for(Verdict::Exclude));
    let winners = strongest(graph, packages, |manager, direct| {
        includes[manager].max(excludes[manager].filter(|_| direct))
    });
    winners.into_iter().map(|winner| winner.map(|(_, verdict)| verdict)).collect()
}

/// By package, the greatest claim of its managers. `claim` is also told whether the edge is direct.
fn strongest<T: Copy + Ord>(
    graph: &ManageGraph,
    packages: usize,
    claim: impl Fn(usize, bool) -> Option<T>,
) -> Vec<Option<T>> {
    let mut winners = vec![None; packages];
    let edges = graph.listed.forward.iter().filter(|(_, _, flags)| flags & edge::COOK_RULE != 0);
    edges.for_each(|(manager, package, flags)| {
        let winner = &mut winners[package as usize];
        *winner = claim(manager as usize, flags & edge::DIRECT != 0).max(*winner);
    });
    graph.shared.hand_down(
        |shared| shared.with_cook_rule,
        |managers| managers.filter_map(|manager| claim(manager as usize, false)).max(),
        |package, &claim| winners[package as usize] = claim.max(winners[package as usize]),
    );
    winners
}
