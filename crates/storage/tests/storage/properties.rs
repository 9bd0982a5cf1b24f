//! Property tests with seeded random play, undos and edits under every built-in ruleset.

use luamino_engine::Handling;
use luamino_replay::Session;
use luamino_script::{Game, Input, Snapshot, StartOptions};
use luamino_testkit::{list_builtin_names, variant_sources};
use tempfile::tempdir;

use crate::support::{
    SessionOperation, TestRng, generate_operations, load_final_snapshot, open_disk_user_data,
    open_replay_file, save_replay, take_snapshot,
};

const ROUNDS: usize = 200;

/// `LUAMINO_SEEDS` sets the number of games under each ruleset.
fn for_each_game(test: impl Fn(&str, &mut TestRng, Session)) {
    let seed_count = std::env::var("LUAMINO_SEEDS").map_or(1, |count| count.parse().unwrap());
    for (name, index) in list_builtin_names().iter().zip(0..) {
        for seed in (0..seed_count).map(|round| round * 100 + index) {
            println!("{name}, seed {seed}");
            let session =
                Session::start(variant_sources(name, ""), &StartOptions::from_seed(seed)).unwrap();
            test(name, &mut TestRng::new(seed), session);
        }
    }
}

/// Plays random operations, and returns snapshots of the game at its start and after each tick.
fn play_at_random(name: &str, rng: &mut TestRng, session: &mut Session) -> Vec<Snapshot> {
    let mut snapshots = vec![take_snapshot(session)];
    for _ in 0..ROUNDS {
        for operation in generate_operations(rng, session) {
            let tick = session.game().engine().ticks();
            operation.apply(session, name);
            if matches!(operation, SessionOperation::Input(_))
                && session.game().engine().ticks() > tick
            {
                snapshots.push(take_snapshot(session));
            }
        }
    }
    snapshots
}

#[test]
fn stepping_and_seeking_reproduce_the_recorded_game() {
    for_each_game(|name, rng, mut session| {
        let data_directory = tempdir().unwrap();
        open_disk_user_data(data_directory.path()).record(&mut session);
        let (path, saved) = (
            session.replay_path().unwrap().to_owned(),
            data_directory.path().join("saved"),
        );
        let (snapshots, end) = (
            play_at_random(name, rng, &mut session),
            take_snapshot(&session),
        );
        save_replay(&session, &saved);
        drop(session);
        assert_eq!(load_final_snapshot(&path), end);
        assert_eq!(load_final_snapshot(&saved), end);

        let mut player = open_replay_file(&path).unwrap();
        for (expected, position) in snapshots.iter().zip(0..) {
            assert_eq!(
                (player.position(), &player.game().create_snapshot().unwrap()),
                (position, expected)
            );
            player.step().unwrap();
        }
        assert!(!player.step().unwrap() && player.game().create_snapshot().unwrap() == end);
        for _ in 0..60 {
            let position = rng.next_below(snapshots.len() - 1);
            player.seek(position as u64).unwrap();
            assert_eq!(
                player.game().create_snapshot().unwrap(),
                snapshots[position],
                "at {position}"
            );
            player.step().unwrap();
            assert_eq!(
                player.game().create_snapshot().unwrap(),
                snapshots[position + 1]
            );
        }
    });
}

#[test]
fn resumed_game_matches_uninterrupted_game() {
    for_each_game(|name, rng, mut interrupted| {
        let data_directory = tempdir().unwrap();
        let user_data = open_disk_user_data(data_directory.path());
        let mut uninterrupted =
            Session::start(variant_sources(name, ""), interrupted.start_options()).unwrap();
        user_data.record(&mut interrupted);
        let path = interrupted.replay_path().unwrap().to_owned();
        for _ in 0..4 {
            let mut operations = vec![SessionOperation::Input(Input::Tick)];
            for _ in 0..ROUNDS / 4 {
                operations
                    .iter()
                    .for_each(|operation| operation.apply(&mut interrupted, name));
                operations
                    .iter()
                    .for_each(|operation| operation.apply(&mut uninterrupted, name));
                operations = generate_operations(rng, &mut uninterrupted);
            }
            let (sources, handling) = (
                interrupted.game().sources(),
                interrupted.game().engine().handling,
            );
            drop(interrupted);
            interrupted = user_data.resume(&path, sources, handling).unwrap().session;
            uninterrupted.apply(Input::ReleaseAll).unwrap();
            assert_eq!(take_snapshot(&interrupted), take_snapshot(&uninterrupted));
        }
    });
}

#[test]
fn taken_over_game_exports_a_valid_replay() {
    for_each_game(|name, rng, mut session| {
        let data_directory = tempdir().unwrap();
        let (snapshots, path) = (
            play_at_random(name, rng, &mut session),
            data_directory.path().join("game"),
        );
        save_replay(&session, &path);
        let (mut player, position) = (
            open_replay_file(&path).unwrap(),
            rng.next_below(snapshots.len()),
        );
        player.seek(position as u64).unwrap();
        let mut taken_over = player.take_over(Handling::default()).unwrap();
        assert_eq!(
            take_snapshot(&taken_over).state(),
            snapshots[position].state()
        );
        assert_eq!(
            taken_over.game().engine().field(),
            snapshots[position].engine().field()
        );
        assert!(taken_over.is_practice());

        for _ in 0..ROUNDS / 4 {
            generate_operations(rng, &mut taken_over)
                .iter()
                .for_each(|operation| operation.apply(&mut taken_over, name));
        }
        save_replay(&taken_over, &path);
        assert_eq!(load_final_snapshot(&path), take_snapshot(&taken_over));
    });
}

/// The reference model keeps a snapshot of every turn, whereas a session keeps few and resimulates from them.
#[test]
fn undo_to_any_depth_matches_a_snapshot_of_each_turn() {
    for_each_game(|name, rng, mut session| {
        let mut turn_snapshots = vec![take_snapshot(&session)];
        for _ in 0..ROUNDS * 2 {
            let operations = generate_operations(rng, &mut session);
            for operation in operations
                .iter()
                .filter(|operation| !matches!(operation, SessionOperation::Undo))
            {
                let before = session.game().engine().queue_spawn_count();
                operation.apply(&mut session, name);
                turn_snapshots.extend(
                    (session.game().engine().queue_spawn_count() > before)
                        .then(|| take_snapshot(&session)),
                );
            }
        }
        let mut model = Game::load(session.game().sources()).unwrap();
        let handling = session.game().engine().handling;
        for turn in turn_snapshots.iter().rev() {
            if turn.engine().lock_count() < session.game().engine().lock_count() {
                assert!(session.undo().unwrap() && model.restore(turn).unwrap());
                model.apply_input(Input::ReleaseAll).unwrap();
                model.apply_input(Input::Handling(handling)).unwrap();
                assert_eq!(take_snapshot(&session), model.create_snapshot().unwrap());
            }
        }
        assert!(turn_snapshots.len() > 1 && !session.undo().unwrap());
    });
}
