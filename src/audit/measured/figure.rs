//! The column of measured memory.

use foldhash::HashMap;

use crate::audit::figure::{Figure, Pass};
use crate::registry::PackageId;
use crate::{Build, Cause, Value};

pub(crate) static MEASURED: Figure = Figure {
    key: "measured_bytes",
    title: "Measured",
    help: "What this package alone took on the device, by the memory report that is open. Blank where the \
        report has no row for it: a report lists only textures, meshes, sounds and a few other classes.",
    search_name: Some("measured"),
    width: 106.0,
    reads: &[],
    only_grows: true,
    of_package,
    pass: Some(&PASS),
    ..Figure::USUAL
};

static PASS: Pass = Pass {
    run: |build, _| {
        build.cache.get_or_make(|| ByPackage::of(build));
        Ok(())
    },
    has_run: |build| build.cache.get::<ByPackage>().is_some(),
};

struct ByPackage(HashMap<PackageId, u64>);

impl ByPackage {
    fn of(build: &Build) -> Self {
        let rows = build.reports.latest.iter().flat_map(|report| &report.packages);
        Self(rows.filter_map(|row| Some((build.registry().find(&row.name)?, row.bytes))).collect())
    }
}

fn of_package(build: &Build, package: PackageId) -> Value {
    let Some((report, ByPackage(bytes))) = build.reports.latest.as_ref().zip(build.cache.get())
    else {
        return Value::Unknown(Cause::NoReport);
    };
    match bytes.get(&package) {
        Some(&bytes) => report.summed(bytes),
        None if report.is_cut_short => Value::Unknown(Cause::ReportCutShort),
        None => Value::Blank,
    }
}
