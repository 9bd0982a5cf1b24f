//! Tests the presenter with a fake display, whose results and timing each test controls.

use super::*;

const TIMEOUT: Duration = Duration::from_secs(60);

/// A display that identifies frames by their width.
struct FakeDisplay {
    results: Sender<PresentResult>,
    presented_widths: Receiver<u32>,
    losses: Receiver<String>,
    log: Receiver<(FrameTiming, Instant)>,
    presenter: Presenter,
    start_time: Instant,
}

impl FakeDisplay {
    fn new() -> Self {
        let (results, result_receiver) = mpsc::channel();
        let (width_sender, presented_widths) = mpsc::channel();
        let (loss_sender, losses) = mpsc::channel();
        let (log_sender, log) = mpsc::channel();
        let present = move |frame: &Frame| {
            width_sender.send(frame.size().0).unwrap();
            result_receiver.recv().expect("simulated driver panic")
        };
        let presenter = Presenter::start(
            present,
            move |reason| drop(loss_sender.send(reason)),
            Some(log_sender),
        );
        Self {
            results,
            presented_widths,
            losses,
            log,
            presenter,
            start_time: Instant::now(),
        }
    }

    fn submit_frame(&self, width: u32) {
        let timing = FrameTiming {
            due_time: self.start_time + Duration::from_secs(width.into()),
            press_count: width as usize,
        };
        self.presenter
            .submit_frame(self.presenter.acquire_frame((width, 1)), timing);
    }

    fn complete_present(&self, result: PresentResult) -> u32 {
        self.results.send(result).unwrap();
        self.presented_widths.recv_timeout(TIMEOUT).unwrap()
    }
}

#[test]
fn blocked_display_receives_newest_frame_without_blocking_submit() {
    let display = FakeDisplay::new();
    display.submit_frame(1);
    assert_eq!(display.presented_widths.recv_timeout(TIMEOUT), Ok(1));
    for width in 2..=50 {
        display.submit_frame(width);
    }
    assert_eq!(display.complete_present(PresentResult::Presented), 50);
    display.results.send(PresentResult::Presented).unwrap();
    let (timing, _) = display.log.iter().nth(1).unwrap();
    assert_eq!(
        (
            timing.press_count,
            (timing.due_time - display.start_time).as_secs()
        ),
        (50, 2)
    );
}

#[test]
fn failed_frame_is_retried_without_new_frame() {
    let display = FakeDisplay::new();
    display.submit_frame(1);
    for _ in 0..MAX_RETRIES {
        assert_eq!(display.complete_present(PresentResult::OutOfDate), 1);
        assert_eq!(display.complete_present(PresentResult::Busy), 1);
    }
    assert_eq!(display.complete_present(PresentResult::Presented), 1);
    display.submit_frame(2);
    assert_eq!(display.complete_present(PresentResult::OutOfDate), 2);
    assert_eq!(display.complete_present(PresentResult::Presented), 2);
    assert!(display.losses.try_recv().is_err());
}

#[test]
fn lost_or_outdated_surface_is_dropped_and_reported() {
    let outdated = (0..=MAX_RETRIES)
        .map(|_| PresentResult::OutOfDate)
        .collect();
    for (results, reason) in [
        (vec![PresentResult::Lost("unplugged".into())], "unplugged"),
        (outdated, "out of date"),
    ] {
        let display = FakeDisplay::new();
        display.submit_frame(1);
        for result in results {
            display.complete_present(result);
        }
        assert!(
            display
                .losses
                .recv_timeout(TIMEOUT)
                .unwrap()
                .contains(reason)
        );
        assert!(display.results.send(PresentResult::Presented).is_err());
    }
}

#[test]
fn driver_panic_is_reported_as_surface_loss() {
    let display = FakeDisplay::new();
    display.submit_frame(1);
    drop(display.results);
    assert!(
        display
            .losses
            .recv_timeout(TIMEOUT)
            .unwrap()
            .contains("panicked")
    );
}

#[test]
fn blocked_display_does_not_prevent_shutdown() {
    let display = FakeDisplay::new();
    display.submit_frame(1);
    assert_eq!(display.presented_widths.recv_timeout(TIMEOUT), Ok(1));
    display.submit_frame(2);
    drop(display.presenter);
    display.results.send(PresentResult::Presented).unwrap();
    assert!(display.presented_widths.recv().is_err());
}
