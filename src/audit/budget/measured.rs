//! Applies the limits of `[measured]` to a memory report.

use super::checker::{hint, verdict};
use super::file::Limit;
use super::{Budget, Status, Verdict};
use crate::audit::measured::MemReport;
use crate::build::options::Reports;
use crate::{Cause, Value};

/// A figure of a report that is a game's, or why it cannot be judged.
fn reading(
    report: Option<&MemReport>,
    figure: &dyn Fn(&MemReport) -> Value,
) -> Result<Value, &'static str> {
    let report = report.ok_or("it needs a memory report")?;
    match (report.is_editor, figure(report)) {
        (Some(true), _) => Err("the report is an editor's"),
        (_, Value::Unknown(_)) => Err("the report lacks this figure"),
        (None, _) => Err("only `memreport -full` tells a game's report from an editor's"),
        (_, value) => Ok(value.at_least(report.is_cut_short.then_some(Cause::ReportCutShort))),
    }
}

fn judge(rule: String, found: i64, is_exact: bool, [allowed, warn]: [Option<u64>; 2]) -> Verdict {
    let is_past = |level: &u64| u64::try_from(found).is_ok_and(|found| found > *level);
    let status = match is_exact {
        _ if allowed.as_ref().is_some_and(is_past) => Status::Failed,
        false => Status::Unknown,
        true => Status::Passed,
    };
    Verdict {
        bytes: Some(found),
        limit_bytes: allowed,
        warning_bytes: warn.filter(|level| status == Status::Passed && is_past(level)),
        ..verdict(rule, status, if is_exact { "" } else { "the report is not whole" })
    }
}

fn verdicts(
    name: &str,
    limit: Limit,
    reports: &Reports,
    figure: &dyn Fn(&MemReport) -> Value,
) -> Vec<Verdict> {
    let rule = format!("measured {name}");
    let now = match reading(reports.latest.as_deref(), figure) {
        Ok(now) => now,
        Err(why) => return vec![verdict(rule, Status::Unknown, why)],
    };
    let (bytes, is_exact, mut verdicts) =
        (now.counted().cast_signed(), !now.is_partial(), Vec::new());
    if limit.max.or(limit.warn).is_some() {
        verdicts.push(judge(rule.clone(), bytes, is_exact, [limit.max, limit.warn]));
    }
    if limit.growth.or(limit.warn_growth).is_some() {
        let rule = format!("growth of {rule}");
        let growth = match reading(reports.earlier.as_deref(), figure).ok().and_then(Value::exact) {
            None => {
                verdict(rule, Status::Unknown, "it needs an earlier report of a game that is whole")
            }
            Some(old) => {
                let levels =
                    [limit.growth, limit.warn_growth].map(|growth| Some(growth?.bytes_over(old)));
                judge(rule, bytes - old.cast_signed(), is_exact, levels)
            }
        };
        verdicts.push(Verdict { is_growth: true, ..growth });
    }
    verdicts
}

impl Budget {
    /// A verdict for each limit of `[measured]`, the worst first.
    pub(crate) fn check_measured(&self, reports: &Reports) -> Vec<Verdict> {
        let (limits, mut all) = (&self.measured, Vec::new());
        all.extend(
            limits
                .process
                .into_iter()
                .flat_map(|limit| verdicts("process", limit, reports, &MemReport::process)),
        );
        all.extend(
            limits
                .textures
                .into_iter()
                .flat_map(|limit| verdicts("textures", limit, reports, &MemReport::textures_now)),
        );
        for (class, &limit) in &limits.classes {
            let mut found = verdicts(&format!("class {class}"), limit, reports, &|report| {
                report.of_class(class)
            });
            if let Some(report) =
                reports.latest.as_ref().filter(|report| report.class(class).is_none())
            {
                found[0]
                    .note
                    .get_or_insert_default()
                    .push_str(&hint(class, report.classes.iter().map(|known| known.name.clone())));
            }
            all.extend(found);
        }
        all.sort_by_key(|verdict| (verdict.status, verdict.warning_bytes.is_none()));
        all
    }
}
