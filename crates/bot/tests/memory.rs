//! Tests the bot's memory use. This is a separate binary because it counts all allocations of the process, including
//! those of Lua.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use luamino_bot::{Batch, Skill};
use luamino_script::OptionValues;
use luamino_testkit::variant_sources;

static ALLOCATED_BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);

struct CountingAllocator;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK_BYTES.fetch_max(
            ALLOCATED_BYTES.fetch_add(layout.size(), Relaxed) + layout.size(),
            Relaxed,
        );
        // SAFETY: the caller guarantees the preconditions of `System.alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        ALLOCATED_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the block came from `System`, with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Plays one game, and returns the peak number of allocated bytes.
fn measure_peak_bytes(base: &str, edits: &str, max_pieces: u64, node_budget: u64) -> usize {
    static MEASUREMENT_LOCK: Mutex<()> = Mutex::new(());
    let _guard = MEASUREMENT_LOCK.lock();
    PEAK_BYTES.store(0, Relaxed);
    let batch = Batch {
        seed: 0,
        game_count: 1,
        max_pieces,
        options: OptionValues::new(),
        skill: Skill::PERFECT.with_node_budget(node_budget),
        metrics: Vec::new(),
        thread_count: 1,
    };
    let results = batch.run(&variant_sources(base, edits), || ()).unwrap();
    assert_eq!(results[0].placed, max_pieces);
    PEAK_BYTES.load(Relaxed)
}

#[test]
fn unlimited_node_budget_uses_less_than_150_mebibytes() {
    let peak_bytes = measure_peak_bytes("versus", "", 1, u64::MAX);
    assert!(
        (20 << 20..150 << 20).contains(&peak_bytes),
        "{peak_bytes} bytes"
    );
}

#[test]
fn memory_does_not_grow_with_the_length_of_a_game() {
    let edits = "rules.state.bombs = 1000000";
    let [short_game_peak, long_game_peak] = [200_000, 500_000]
        .map(|pieces| measure_peak_bytes("default", edits, pieces, Skill::QUICK_NODE_BUDGET));
    // The peak converges slowly. Once it has, a leak of two bytes per piece would exceed this margin.
    assert!(
        long_game_peak < short_game_peak + 300_000,
        "{short_game_peak} bytes, then {long_game_peak}"
    );
}
