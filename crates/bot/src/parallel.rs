//! Runs numbered, independent tasks on a pool of scoped threads.
//!
//! Each thread takes the next index from a shared counter, so a long task delays no other. The results are sorted by
//! index, and therefore do not depend on the number of threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{panic, thread};

/// The stack size of a worker thread. Lua's parser and the copying of `game.state` recurse as deeply as on the main
/// thread.
const STACK_BYTES: usize = 8 << 20;

/// Runs the tasks `0..task_count` on up to `thread_count` threads, one of which is the caller's.
///
/// Each thread calls `create_worker` once, and passes task indices to the function that it returns. Returns all results
/// in index order, or else the error with the lowest index. After an error, no task with a higher index is started.
pub fn run_in_parallel<T: Send, E: Send, Worker: FnMut(u64) -> Result<T, E>>(
    task_count: u64,
    thread_count: usize,
    create_worker: impl Fn() -> Worker + Sync,
) -> Result<Vec<T>, E> {
    let next_index = AtomicU64::new(0);
    let end_index = AtomicU64::new(task_count);
    let run_worker = || {
        let mut run_task = create_worker();
        let mut results = Vec::new();
        loop {
            let index = next_index.fetch_add(1, Relaxed);
            if index >= end_index.load(Relaxed) {
                return results;
            }
            let result = run_task(index);
            if result.is_err() {
                end_index.fetch_min(index, Relaxed);
            }
            results.push((index, result));
        }
    };
    let mut results = thread::scope(|scope| {
        // If the system cannot create more threads, the existing ones run all the tasks.
        let spawn_worker = |_| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, run_worker).ok()
        };
        let handles =
            Vec::from_iter((1..task_count.min(thread_count as u64)).map_while(spawn_worker));
        let mut results = run_worker();
        for handle in handles {
            results.extend(
                handle
                    .join()
                    .unwrap_or_else(|payload| panic::resume_unwind(payload)),
            );
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_in_index_order() {
        let results = run_in_parallel(100, 4, || Ok::<u64, ()>);
        assert_eq!(results, Ok(Vec::from_iter(0..100)));
    }

    #[test]
    fn error_with_lowest_index_is_returned() {
        let results = run_in_parallel(100, 4, || {
            |index| if index < 30 { Ok(()) } else { Err(index) }
        });
        assert_eq!(results, Err(30));
    }

    #[test]
    fn no_task_starts_after_error() {
        let started_count = &AtomicU64::new(0);
        let results = run_in_parallel(100, 1, || {
            move |_| Err::<(), u64>(started_count.fetch_add(1, Relaxed))
        });
        assert_eq!((results, started_count.load(Relaxed)), (Err(0), 1));
    }
}
