//! Interprets the flags that configure bot games: `--pps`, `--mistakes` and `--jobs`.

/// Parses the value of `--pps`, a speed in pieces per second.
pub fn parse_pps(text: &str) -> Result<f64, &'static str> {
    let pps = text.trim().parse().ok();
    pps.filter(|pps| (0.1..=60.0).contains(pps))
        .ok_or("it must be from 0.1 to 60 pieces a second")
}

/// Parses the value of `--mistakes`, a fraction or a percentage.
pub(super) fn parse_probability(text: &str) -> Result<f64, &'static str> {
    let probability = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
        None => text.trim().parse(),
    };
    probability
        .ok()
        .filter(|probability| (0.0..=1.0).contains(probability))
        .ok_or("it must be from 0 to 1, or a percentage such as 5%")
}

/// Returns the value of `--jobs`, or else the number of cores.
pub fn resolve_thread_count(jobs: Option<u16>) -> usize {
    let count_cores = || std::thread::available_parallelism().map_or(1, usize::from);
    jobs.map_or_else(count_cores, usize::from)
}
