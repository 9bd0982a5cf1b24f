//! Tests of installing a dropped pack, and of the display of a mod's metadata.

use luamino_render::TextBlock;
use luamino_testkit::{builtin_sources, variant_sources};

use super::fake_platform::FakePlatform;
use super::{TestApp, create_seeded_config};
use crate::AppEvent;
use crate::commands::AppCommand;

#[test]
fn dropped_zip_overwrites_an_installed_mod_only_after_confirmation() {
    let mut test_app = TestApp::new(builtin_sources("default"));
    let old_path = test_app.platform.write_file("old.ZIP", "doctor 1");
    let new_path = test_app.platform.write_file("new.zip", "doctor 2");
    test_app.app.handle_event(AppEvent::FileDropped(old_path));
    assert_eq!(test_app.toast_text(), "Installed doctor 1");
    assert_eq!(test_app.app.build_view().game_view.title, "doctor 1");

    for (button_label, expected_title) in [("Keep mine", "doctor 1"), ("Replace", "doctor 2")] {
        test_app
            .app
            .handle_event(AppEvent::FileDropped(new_path.clone()));
        let expected_prompt =
            TextBlock::Text("You have doctor 1. Replace it with doctor 2?".into());
        assert_eq!(test_app.dialog().text_blocks, [expected_prompt]);
        test_app.activate_row(button_label);
        assert_eq!(
            test_app.platform.installed_title.borrow().as_deref(),
            Some(expected_title)
        );
        assert_eq!(test_app.app.build_view().game_view.title, expected_title);
    }
    test_app
        .app
        .handle_event(AppEvent::FileDropped("gone.zip".into()));
    assert_eq!(test_app.toast_text(), "Installed doctor 2\nno such zip");
}

#[test]
fn rulesets_screen_shows_version_author_and_minimum_version() {
    let edits = "rules.author, rules.version, rules.needs = 'A. Modder', '1.2', '0.1'";
    for (locale, expected_lines) in [
        (
            "en",
            ["Version 1.2", "By A. Modder", "Needs luamino 0.1 or later"],
        ),
        (
            "ja",
            [
                "バージョン 1.2",
                "作者：A. Modder",
                "luamino 0.1 以降が必要",
            ],
        ),
    ] {
        let platform = FakePlatform {
            user_rulesets: vec![("doctor", variant_sources("default", edits))],
            locale,
            ..FakePlatform::default()
        };
        let mut test_app =
            TestApp::open(platform, builtin_sources("default"), create_seeded_config());
        test_app.app.dispatcher.execute(AppCommand::OpenRulesets);
        test_app.select_row("doctor");
        for line in expected_lines {
            assert!(
                test_app
                    .dialog()
                    .text_blocks
                    .contains(&TextBlock::Note(line.into())),
                "{line}"
            );
        }
    }
}
