//! Tests of the Rulesets screen.

use luamino_render::assert_fits;
use luamino_script::{Origin, ScriptId};

use super::results::start_ranked_game;
use crate::tests::*;

/// Sends the press, text and release events that a keyboard sends for each character of `text`.
pub(super) fn type_text(test_app: &mut TestApp, text: &str) {
    for character in text.chars() {
        let key = match character {
            ' ' => Key::Space,
            _ => Key::Character(character.to_ascii_lowercase()),
        };
        test_app.app.handle_event(AppEvent::Press(1, key.into()));
        test_app.app.handle_event(AppEvent::Text(character.into()));
        test_app.app.handle_event(AppEvent::Release(1));
    }
}

pub(super) fn list_row_texts(test_app: &TestApp) -> Vec<String> {
    let rows = test_app.dialog().rows.into_iter();
    rows.map(|row| format!("{}/{}", row.group, row.label))
        .collect()
}

fn open_rulesets_screen(user_rulesets: Vec<(&'static str, Arc<dyn Sources>)>) -> TestApp {
    let platform = FakePlatform {
        user_rulesets,
        ..FakePlatform::default()
    };
    let mut test_app = start_ranked_game(platform, builtin_sources("default"));
    test_app.send_keys("escape");
    test_app.activate_row("Rulesets");
    test_app
}

#[test]
fn rulesets_are_grouped_by_their_runtime_kind() {
    let test_app = open_rulesets_screen(vec![
        ("a", variant_sources("sprint", "rules.kind = 'Par' .. 'ty'")),
        ("b", variant_sources("sprint", "rules.kind = nil")),
        ("c", variant_sources("sprint", "rules.kind = 'party'")),
        ("d", variant_sources("sprint", "")),
    ]);
    let rows = list_row_texts(&test_app);
    for name in list_builtin_names() {
        let game = luamino_script::Game::load(builtin_sources(&name)).unwrap();
        let row = format!(
            "{}/{}",
            game.rules().kind.as_ref().unwrap(),
            game.rules().name
        );
        assert!(rows.contains(&row), "{row} in {rows:?}");
    }
    let expected_user_rows = [
        "Yours: Against the clock/d",
        "Yours: Party/a",
        "Yours: Party/c",
        "Yours/b",
    ];
    assert_eq!(rows[rows.len() - 4..], expected_user_rows);
    let mut groups = Vec::from_iter(test_app.dialog().rows.into_iter().map(|row| row.group));
    groups.dedup();
    assert_eq!(groups.len(), 10, "{groups:?}");
}

#[test]
fn three_most_recent_rulesets_are_listed_first() {
    let mut test_app = start_ranked_game(FakePlatform::default(), builtin_sources("default"));
    for name in ["retro", "zen", "jewels", "zen", "modern"] {
        test_app = test_app.restart(builtin_sources(name), create_seeded_config());
        test_app.send_keys("left");
    }
    test_app.send_keys("escape");
    test_app.activate_row("Rulesets");
    let rows = list_row_texts(&test_app);
    assert_eq!(rows[..3], ["Recent/Modern", "Recent/Zen", "Recent/Jewels"]);
    assert_eq!(rows.len(), list_builtin_names().len() + 3);
}

#[test]
fn search_is_case_insensitive_and_disables_letter_shortcuts() {
    let mut test_app = open_rulesets_screen(vec![
        ("Straße été", variant_sources("zen", "")),
        ("quick", variant_sources("zen", "")),
    ]);
    let all_rows = list_row_texts(&test_app);
    for (query, expected_row) in [
        ("SPR", "Against the clock/Sprint"),
        ("ÉTÉ strass", "Yours: Marathon/Straße été"),
        ("Qu", "Yours: Marathon/quick"),
        ("スプリ", "Against the clock/Sprint"),
        ("clock di", "Against the clock/Dig"),
    ] {
        test_app.send_keys("end");
        type_text(&mut test_app, query);
        assert_eq!(
            (list_row_texts(&test_app), test_app.dialog().selected),
            (vec![expected_row.into()], 0)
        );
        assert_fits(&test_app.app.build_view());
        test_app.send_keys("escape");
        assert_eq!(list_row_texts(&test_app), all_rows);
    }
    assert!(!test_app.has_requested(&PlatformRequest::Quit));
    type_text(&mut test_app, "zonex");
    test_app.send_keys("enter down");
    assert_eq!(
        (
            test_app.dialog_title().as_str(),
            list_row_texts(&test_app).len()
        ),
        ("Rulesets", 0)
    );
    assert_fits(&test_app.app.build_view());
    test_app.send_keys("backspace enter");
    assert_eq!(test_app.dialog_title(), "Zone");
}

#[test]
fn only_visible_mods_are_loaded_out_of_500() {
    let mods = Vec::from_iter((0..500).map(|_| EditableSources::from_base("sprint", "")));
    // Only executing a ruleset reads this part.
    let bag_script = ScriptId::new(Origin::Builtin, "parts/bag.lua");
    let count_loads = || -> usize {
        mods.iter()
            .map(|sources| sources.get_read_count(&bag_script))
            .sum()
    };
    let user_rulesets = mods.iter().enumerate().map(|(index, sources)| {
        let name = &*format!("mod{index:03}").leak();
        (name, sources.clone() as Arc<dyn Sources>)
    });
    let mut test_app = open_rulesets_screen(user_rulesets.collect());
    assert_eq!(
        list_row_texts(&test_app).last().unwrap(),
        "Yours: Against the clock/mod499"
    );
    assert_eq!(count_loads(), 0);
    test_app.send_keys("end");
    assert_fits(&test_app.app.build_view());
    assert!((1..20).contains(&count_loads()), "{}", count_loads());
}
