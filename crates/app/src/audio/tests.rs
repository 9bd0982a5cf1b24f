//! Tests of the synthesised sound effects, the mixer, and the mapping of game events to sounds.

use luamino_script::StartOptions;

use super::events::list_sound_names;
use super::mixer::Mixer;
use super::presets::create_sound_effect;

const SAMPLE_RATE: u32 = 48_000;
const SOUND_NAMES: &str = "move rotate hold drop lock clear clear_2 clear_4 clear_6 chain chain_3 chain_12 \
    bomb swap level spin choice win lose coin coins 爆発 x";

/// Returns two seconds of the left channel, with all of the effects in `names` started together at `volume`.
fn render_sounds<'a>(names: impl IntoIterator<Item = &'a str>, volume: u8) -> Vec<f32> {
    let mut mixer = Mixer::new(SAMPLE_RATE, volume);
    for name in names {
        mixer.start_effect(create_sound_effect(name));
    }
    (0..2 * SAMPLE_RATE)
        .map(|_| mixer.render_frame(volume)[0])
        .collect()
}

fn compute_peak(samples: &[f32]) -> f32 {
    assert!(samples.iter().all(|sample| sample.is_finite()));
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn compute_max_sample_delta(samples: &[f32]) -> f32 {
    compute_peak(
        &samples
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .collect::<Vec<_>>(),
    )
}

fn compute_energy(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum()
}

#[test]
fn every_effect_is_audible_short_smooth_and_distinct() {
    let mut previous_sounds = Vec::new();
    for name in SOUND_NAMES.split(' ') {
        let samples = render_sounds([name], 100);
        let end = samples.iter().rposition(|sample| *sample != 0.0).unwrap();
        assert!(
            (0.05..0.75).contains(&compute_peak(&samples)),
            "{name}: {}",
            compute_peak(&samples)
        );
        assert!(end < SAMPLE_RATE as usize * 3 / 2, "{name}");
        assert!(
            compute_peak(&samples[..4]) < 0.005 && compute_peak(&samples[end - 40..]) < 0.001,
            "{name}"
        );
        assert!(
            compute_max_sample_delta(&samples) < 0.15,
            "{name}: {}",
            compute_max_sample_delta(&samples)
        );
        assert!(!previous_sounds.contains(&samples), "{name}");
        previous_sounds.push(samples);
    }
}

#[test]
fn any_name_resolves_to_an_effect() {
    assert_eq!(create_sound_effect(" Bomb "), create_sound_effect("bomb"));
    assert_eq!(create_sound_effect("clear_0"), create_sound_effect("clear"));
    assert_eq!(
        create_sound_effect("chain_4000000000"),
        create_sound_effect("chain_12")
    );
    assert!(compute_peak(&render_sounds([""], 100)) > 0.05);
}

#[test]
fn clear_energy_and_chain_pitch_increase_with_count() {
    let clears =
        (1..=6).map(|lines| compute_energy(&render_sounds([&*format!("clear_{lines}")], 100)));
    assert!(clears.is_sorted_by(|previous, next| previous < next));
    let chains = (2..=12).map(|depth| render_sounds([&*format!("chain_{depth}")], 100));
    let zero_crossing_counts = chains.map(|samples| {
        samples
            .windows(2)
            .filter(|pair| pair[0] * pair[1] < 0.0)
            .count()
    });
    assert!(zero_crossing_counts.is_sorted_by(|previous, next| previous < next));
}

#[test]
fn pitch_is_independent_of_sample_rate() {
    for sample_rate in [44_100, 96_000] {
        let mut mixer = Mixer::new(sample_rate, 100);
        mixer.start_effect(create_sound_effect("move"));
        let samples: Vec<f32> = (0..sample_rate)
            .map(|_| mixer.render_frame(100)[0])
            .collect();
        // 784 Hz for 35 ms.
        assert_eq!(
            samples
                .windows(2)
                .filter(|pair| pair[0] > 0.0 && pair[1] < 0.0)
                .count(),
            27
        );
    }
}

#[test]
fn mixer_sums_sounds_without_clipping() {
    let mixed = render_sounds(["move", "hold"], 100);
    let move_samples = render_sounds(["move"], 100);
    let hold_samples = render_sounds(["hold"], 100);
    assert!(
        (0..mixed.len())
            .all(|index| (mixed[index] - move_samples[index] - hold_samples[index]).abs() < 1e-6)
    );
    assert_eq!(render_sounds(["move"; 10], 100), move_samples);
    let numbered_names: Vec<String> = (0..1000).map(|number| number.to_string()).collect();
    let overloaded_mix = render_sounds(
        SOUND_NAMES
            .split(' ')
            .chain(numbered_names.iter().map(String::as_str)),
        255,
    );
    assert!((0.8..0.98).contains(&compute_peak(&overloaded_mix)));
}

#[test]
fn volume_scales_and_changes_without_a_click() {
    let full_volume = render_sounds(["lose"], 100);
    assert_eq!(
        compute_peak(&render_sounds(["lose"], 50)),
        compute_peak(&full_volume) / 4.0
    );
    assert_eq!(compute_peak(&render_sounds(["lose"], 0)), 0.0);
    let peak_index = full_volume
        .iter()
        .position(|sample| sample.abs() == compute_peak(&full_volume))
        .unwrap();
    let mut mixer = Mixer::new(SAMPLE_RATE, 100);
    mixer.start_effect(create_sound_effect("lose"));
    let muted_at_peak: Vec<f32> = (0..full_volume.len())
        .map(|index| mixer.render_frame(if index <= peak_index { 100 } else { 0 })[0])
        .collect();
    assert!(compute_max_sample_delta(&muted_at_peak) <= compute_max_sample_delta(&full_volume));
    assert_eq!(compute_peak(&muted_at_peak[peak_index + 2000..]), 0.0);
}

/// Plays `moves` on `board` under the default ruleset with the Lua `edits`, and returns the names of the sounds.
fn play_and_list_sounds(edits: &str, board: &str, moves: &str) -> String {
    let start_options = StartOptions {
        pieces: "I T".into(),
        board: Some(board.into()),
        ..StartOptions::default()
    };
    let mut game = luamino_testkit::start_game(
        luamino_testkit::variant_sources("default", edits),
        &start_options,
    );
    game.enable_presentation_events(true);
    luamino_testkit::play_moves(&mut game, moves);
    list_sound_names(&game.take_presentation_events()).join(" ")
}

#[test]
fn game_events_map_to_expected_sound_names() {
    let moves = "wait:200 left*3 rotate_ccw change hard_drop bomb";
    assert_eq!(
        play_and_list_sounds("", "", moves),
        "move rotate swap drop bomb"
    );
    assert_eq!(play_and_list_sounds("", "", "soft_drop*14"), "lock");
    assert_eq!(play_and_list_sounds("", "", "hard_drop*30"), "drop lose");
    let board_with_well = "#########.\n#########.";
    assert_eq!(
        play_and_list_sounds("", board_with_well, "right*9 hard_drop"),
        "move drop clear_2"
    );
    let cascade_edit = "rules.collapse = 'cells'";
    let board_with_gaps = "#.........\n#########.\n.#########";
    assert_eq!(
        play_and_list_sounds(cascade_edit, board_with_gaps, "right*9 hard_drop"),
        "move drop clear_1 chain_2"
    );
    let coin_edit = "rules:on('move', function(game) game:sound('coin') game:finish('won') end)";
    assert_eq!(play_and_list_sounds(coin_edit, "", "left"), "move coin win");
}
