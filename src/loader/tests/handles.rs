//! Order, callbacks, cancellation, and the kinds of handle.

use std::sync::mpsc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use super::*;

fn at(priority: i32) -> LoadOptions {
    LoadOptions::new().priority(priority)
}

#[test]
fn higher_priorities_go_first_with_their_imports_and_a_later_request_raises_a_shared_load() {
    let source = Gated::closed("First Low Raised High:Import Import");
    let manager = source.manager();
    let _first = ask(&manager, "First", at(0));
    source.started(1);
    let _rest = [("Low", 0), ("Raised", -1), ("High", 100), ("Raised", 50)]
        .map(|(name, priority)| ask(&manager, name, at(priority)));
    source.open();
    manager.flush();
    assert_eq!(source.started(0), "First High Import Raised Low");
}

#[test]
fn a_wait_jumps_the_queue_and_does_not_flush_it() {
    let source = Gated::closed("First High Mine:Import Import");
    let (manager, log) = (source.manager(), Log::default());
    let _first = ask(&manager, "First", at(0));
    source.started(1);
    let (high, mine) = (
        ask(&manager, "High", at(i32::MAX)),
        ask(&manager, "Mine", log.options("mine").priority(-5)),
    );
    assert!(!mine.wait_for(Duration::ZERO));
    source.allow(3);
    assert_eq!(
        (mine.wait(), high.state(), log.take()),
        (LoadState::Complete, LoadState::Loading, String::new())
    );
    assert_eq!(
        (source.started(4), log.tick(&manager)),
        ("First Mine Import High".into(), "mine".into())
    );
}

#[test]
fn cancelling_drops_the_reads_that_have_not_begun_but_not_those_that_are_shared() {
    let source = Gated::closed("Begun:Import Import Queued Shared");
    let (manager, log) = (source.manager(), Log::default());
    let (cancelled, kept) = (
        ask(&manager, "Begun Queued Shared", log.options("a")),
        ask(&manager, "Shared", log.options("b")),
    );
    source.started(1);
    cancelled.cancel();
    cancelled.cancel();
    source.open();
    manager.flush();
    assert_eq!(
        (source.started(0), cancelled.wait(), kept.state()),
        ("Begun Shared".into(), LoadState::Cancelled, LoadState::Complete)
    );
    assert_eq!((log.tick(&manager), resident(&manager)), ("!a b".into(), "Shared".into()));
}

#[test]
fn callbacks_come_in_order_on_the_next_tick_and_a_cancel_replaces_one_that_is_queued() {
    let manager = Gated::closed("A").open().manager();
    let (log, _held) = (Log::default(), manager.request_sync(paths("A")).unwrap());
    let (inner, again, later) =
        (log.clone(), manager.clone(), Arc::new(Mutex::new(None::<Handle>)));
    let victim = later.clone();
    let first = log.options("first").on_complete(move |_| {
        ask(&again, "A", inner.options("nested"));
        victim.lock().take().unwrap().cancel();
    });
    let first = ask(&manager, "A", first);
    *later.lock() = Some(ask(&manager, "A", log.options("second")));
    ask(&manager, "A", log.options("third")).release();
    assert!(
        first.state() == LoadState::Complete
            && !first.on_complete(|_| ())
            && !first.on_cancel(|_| ())
            && !first.on_update(|_| ())
    );
    assert_eq!(
        [log.take(), log.tick(&manager), log.tick(&manager)],
        ["", "first !second third", "nested"]
    );
    first.cancel();
    assert_eq!((log.tick(&manager), first.is_active()), (String::new(), false));
}

#[test]
fn progress_counts_the_requested_paths_and_assets_come_in_their_order() {
    let source = Gated::closed("C:Import Import B A");
    let (manager, log) = (source.manager(), Log::default());
    let (said, done) = (log.clone(), log.clone());
    let wanted = ["/Game/C", "None", "/game/c.c", "/Game/B", "/Game/A"];
    let handle = manager
        .request(wanted, LoadOptions::new().on_update(move |progress| said.say(progress.finished)))
        .unwrap();
    assert!(handle.on_complete(move |_| done.say("done")));
    source.allow(1).started(2);
    assert_eq!(handle.progress(), LoadProgress { finished: 0, requested: 3 });
    source.allow(1).started(3);
    assert!(handle.progress().finished == 1 && handle.assets::<Package>().is_empty());
    source.open();
    handle.wait();
    let names: Vec<String> =
        handle.assets::<Package>().iter().flatten().map(|package| package.name.clone()).collect();
    assert_eq!(
        (names.join(" "), log.tick(&manager)),
        ("/Game/C /Game/B /Game/A".into(), "1 2 done".into())
    );
    assert_eq!(handle.progress().fraction(), 1.0);
}

#[test]
fn a_request_for_nothing_or_for_a_path_without_a_root_has_no_handle_and_no_callback() {
    let (manager, log) = (Gated::closed("A").open().manager(), Log::default());
    assert!(manager.request(["", "None"], log.options("empty")).is_err());
    assert!(
        manager
            .request(["/Game/A", "A"], log.options("short"))
            .unwrap_err()
            .to_string()
            .starts_with("A: it has no root")
    );
    assert!(manager.combine(&[], log.options("none")).is_err());
    assert_eq!((log.tick(&manager), resident(&manager)), Default::default());
}

#[test]
fn a_failed_asset_counts_as_finished_and_a_new_request_tries_again() {
    let source = Gated::closed("A:Gone,Bad2");
    let (manager, log) = (source.open().manager(), Log::default());
    let handle = manager
        .request(
            ["/Game/Late", "/Game/Bad", "/Game/A", "/Game/A.Other", "/Script/Engine.Actor"],
            log.options("done"),
        )
        .unwrap();
    assert_eq!((handle.wait(), log.tick(&manager)), (LoadState::Complete, "done".into()));
    let (statuses, damaged): (Vec<_>, _) = (
        handle.statuses().into_iter().map(|status| status.1).collect(),
        AssetStatus::Failed("Bad.uasset: damaged".into()),
    );
    assert_eq!(
        statuses,
        [
            AssetStatus::Missing,
            damaged,
            AssetStatus::Loaded,
            AssetStatus::Missing,
            AssetStatus::Loaded
        ]
    );
    assert_eq!(
        handle.assets::<Package>().iter().map(Option::is_some).collect::<Vec<_>>(),
        [false, false, true, false, false]
    );
    assert_eq!(
        handle.warnings()[3..],
        [
            "/Game/A imports /Game/Gone, which is missing",
            "/Game/A imports /Game/Bad2, which failed to load: Bad2.uasset: damaged"
        ]
    );
    assert_eq!(
        manager.load_sync::<Package>("/Game/Late").unwrap_err().to_string(),
        "/Game/Late.Late: it is missing"
    );
    source.add("Late");
    assert_eq!(manager.load_sync::<Package>("/Game/Late").unwrap().bytes.len(), 10);
}

#[test]
fn a_decoder_makes_the_callers_type_and_its_errors_and_panics_are_statuses() {
    let manager =
        StreamableManager::with_decoder(Gated::closed("A Odd Boom").open().clone(), 1, |package| {
            match short(&package.name) {
                "Odd" => Err("odd bytes".into()),
                "Boom" => std::panic::resume_unwind(Box::new(())),
                _ => Ok(Box::new(package.bytes.len())),
            }
        });
    let failure = |path: &str| manager.load_sync::<String>(path).unwrap_err().to_string();
    assert!(
        failure("/Game/Boom").ends_with("panicked")
            && failure("/Game/Odd").ends_with("cannot be decoded: odd bytes")
    );
    assert!(failure("/Game/A").ends_with("String"));
    assert_eq!(*manager.load_sync::<usize>("/Game/A").unwrap(), 10);
}

#[test]
fn redirectors_are_followed_to_the_end_and_a_loop_fails() {
    let manager =
        Gated::closed("Old:>Newer Newer:>Newest Newest Ping:>Pong Pong:>Ping").open().manager();
    assert_eq!(manager.load_sync::<Package>("/Game/Old").unwrap().package_name(), "/Game/Newest");
    assert!(
        manager
            .load_sync::<Package>("/Game/Ping")
            .unwrap_err()
            .to_string()
            .ends_with("form a loop")
    );
}

#[test]
fn a_stalled_handle_loads_nothing_until_it_is_started_and_vanishes_if_dropped() {
    let source = Gated::closed("A B C");
    let (manager, log) = (source.open().manager(), Log::default());
    let [a, b, c] = ["A", "B", "C"].map(|name| ask(&manager, name, log.options(name).stalled()));
    manager.flush();
    assert_eq!(
        (a.state(), a.progress().fraction(), source.started(0)),
        (LoadState::Stalled, 1.0, String::new())
    );
    a.start();
    manager.flush();
    manager.combine(&[b], LoadOptions::new()).unwrap().wait();
    drop(c);
    assert_eq!((log.tick(&manager), source.started(0)), ("A B".into(), "A B".into()));

    let parent =
        manager.combine(&[ask(&manager, "C", LoadOptions::new().stalled())], LoadOptions::new());
    drop((a, parent));
    assert!(manager.shared().with(|state| state.records.is_empty()));
}

#[test]
fn a_combined_handle_ends_with_its_children_and_only_detaches_them() {
    let source = Gated::closed("A B C D");
    let (manager, log) = (source.manager(), Log::default());
    let [a, b, c, d] = ["A", "B", "C", "D"].map(|name| ask(&manager, name, LoadOptions::new()));
    let said = log.clone();
    let options = log.options("abc").on_update(move |progress| {
        said.say(format!("{}/{}", progress.finished, progress.requested))
    });
    let all = manager.combine(&[a, b.clone(), c.clone()], options).unwrap();
    let [just_c, detached] = [(&c, "c"), (&b, "b")].map(|(child, name)| {
        manager.combine(std::slice::from_ref(child), log.options(name)).unwrap()
    });
    detached.cancel();
    source.allow(1).started(2);
    c.cancel();
    assert_eq!(
        [all.state(), b.state(), just_c.state()],
        [LoadState::Loading, LoadState::Loading, LoadState::Cancelled]
    );
    source.open();
    d.wait();
    assert_eq!(
        (all.wait(), log.tick(&manager), resident(&manager)),
        (LoadState::Complete, "!b 1/3 !c abc".into(), "A B D".into())
    );
    all.release();
    assert_eq!((log.tick(&manager), resident(&manager)), (String::new(), "B D".into()));
    assert_eq!(manager.combine(&[c, d], LoadOptions::new()).unwrap().state(), LoadState::Complete);
}

#[test]
fn a_handle_is_awaited_without_a_tick_and_dropping_the_manager_cancels_it() {
    struct Signal(mpsc::Sender<()>);
    impl Wake for Signal {
        fn wake(self: Arc<Self>) {
            self.0.send(()).unwrap();
        }
    }
    let (source, (sender, woken)) = (Gated::closed("A B"), mpsc::channel());
    let (manager, waker) = (source.manager(), Waker::from(Arc::new(Signal(sender))));
    let [mut a, mut b] = ["A", "B"]
        .map(|name| ask(&manager, name, LoadOptions::new()))
        .map(|handle| Box::pin(async { handle.await.state() }));
    let context = &mut Context::from_waker(&waker);
    assert!(a.as_mut().poll(context).is_pending() && b.as_mut().poll(context).is_pending());
    source.allow(1);
    woken.recv().unwrap();
    assert_eq!(a.as_mut().poll(context), Poll::Ready(LoadState::Complete));
    drop(manager);
    woken.recv().unwrap();
    assert_eq!(b.as_mut().poll(context), Poll::Ready(LoadState::Cancelled));
    source.open();
}
