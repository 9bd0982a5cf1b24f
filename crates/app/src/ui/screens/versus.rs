//! The Versus screen, which selects the ruleset and rivals of a match, and starts it, hosts a room or joins one.

use luamino_engine::escape_control_characters;
use luamino_render::{DialogLayout, Language, Row, RowKind, TextBlock};
use luamino_script::{Game, MAX_SEATS, normalize_source};
use luamino_versus::{MAX_BOT_LEVEL, MAX_FIRST_TO, PlayerKind};

use crate::commands::AppCommand;
use crate::game::ruleset_ref::RulesetRef;
use crate::game::solo::SoloGame;
use crate::game::versus::{LocalMatchConfig, MatchRequest, RivalConfig, format_seat_name};
use crate::platform::Platform;
use crate::settings::{Device, MAX_LOCAL_PLAYERS};
use crate::ui::menu::Menu;
use crate::ui::notifications::Notifications;
use crate::ui::screen::{Screen, ScreenContext};
use crate::ui::screen_action::{MatchField, ScreenAction};

/// The maximum number of the user's rulesets that are offered, which is limited because each is loaded. The current
/// ruleset is always offered.
const MAX_USER_RULESETS: usize = 16;

/// A ruleset that can be selected for the match.
struct RulesetChoice {
    ruleset: RulesetRef,
    /// The title of a built-in or the current ruleset, or the file name of any other user ruleset.
    label: String,
    description: String,
    /// Whether a script calls `game:send`, so that the boards affect each other. Otherwise the match is a race.
    sends_messages: bool,
    has_options: bool,
}

/// Returns whether the Lua `script` calls a method named `send`. Comments and formatting do not affect the result.
fn calls_send(script: &str) -> bool {
    // The first test spares most scripts the tokenising. The normal form separates tokens with one space.
    script.contains("send") && normalize_source(script).contains(" : send ")
}

impl RulesetChoice {
    fn from_game(ruleset: RulesetRef, game: &Game, file_name: Option<&str>) -> Self {
        Self {
            ruleset,
            label: file_name.map_or(game.rules().name.clone(), escape_control_characters),
            description: game.rules().description.clone(),
            has_options: !game.rules().options.is_empty(),
            sends_messages: game.bundle().scripts.values().any(|text| calls_send(text)),
        }
    }
}

pub(crate) struct VersusScreen {
    /// The selectable rulesets. Those that send messages come first.
    ruleset_choices: Vec<RulesetChoice>,
    /// The index in `ruleset_choices` of the match's ruleset.
    ruleset_index: usize,
    /// Each rival's player kind and the index of its ruleset in `ruleset_choices`. `None` means the match's ruleset.
    rivals: Vec<(PlayerKind, Option<usize>)>,
    first_to: u32,
}

/// Returns `index + step`, wrapped into `0..count`.
fn step_index_wrapping(index: usize, step: i32, count: usize) -> usize {
    (index as i32 + step).rem_euclid(count as i32) as usize
}

impl VersusScreen {
    /// Creates the screen. Its initial values come from `match_config`, the configuration of the current match, if any.
    pub(crate) fn new(
        solo_game: &SoloGame,
        match_config: Option<&LocalMatchConfig>,
        platform: &dyn Platform,
    ) -> Self {
        let (user_rulesets, builtin_rulesets): (Vec<_>, Vec<_>) = platform
            .user_files()
            .list_rulesets()
            .into_iter()
            .partition(|entry| entry.is_user_ruleset);
        let mut ruleset_choices = vec![RulesetChoice::from_game(
            solo_game.ruleset.clone(),
            solo_game.game(),
            None,
        )];
        for entry in builtin_rulesets
            .into_iter()
            .chain(user_rulesets.into_iter().take(MAX_USER_RULESETS))
        {
            let ruleset = RulesetRef::new(entry.sources.clone(), platform);
            if ruleset.settings_key != solo_game.ruleset.settings_key
                && let Ok(game) = Game::load_with_print_disabled(entry.sources)
            {
                ruleset_choices.push(RulesetChoice::from_game(
                    ruleset,
                    &game,
                    entry.is_user_ruleset.then_some(&*entry.name),
                ));
            }
        }
        ruleset_choices.sort_by_key(|choice| !choice.sends_messages);
        let Some(match_config) = match_config else {
            return Self {
                ruleset_choices,
                ruleset_index: 0,
                rivals: vec![(PlayerKind::DEFAULT_BOT, None)],
                first_to: 1,
            };
        };
        let find_choice_index = |ruleset: &RulesetRef| {
            ruleset_choices
                .iter()
                .position(|choice| choice.ruleset.settings_key == ruleset.settings_key)
        };
        let ruleset_index = find_choice_index(&solo_game.ruleset).unwrap_or(0);
        let rivals = match_config.seats[1..]
            .iter()
            .map(|seat_config| {
                (
                    seat_config.kind.clone(),
                    find_choice_index(&seat_config.ruleset)
                        .filter(|choice_index| *choice_index != ruleset_index),
                )
            })
            .collect();
        Self {
            ruleset_choices,
            ruleset_index,
            rivals,
            first_to: match_config.first_to,
        }
    }

    fn has_second_player(&self) -> bool {
        self.rivals
            .iter()
            .any(|(kind, _)| *kind == PlayerKind::Player)
    }

    fn build_match_request(&self) -> MatchRequest {
        let create_rival_config =
            |(kind, choice_index): &(PlayerKind, Option<usize>)| RivalConfig {
                kind: kind.clone(),
                sources: choice_index
                    .filter(|choice_index| *choice_index != self.ruleset_index)
                    .map(|choice_index| self.ruleset_choices[choice_index].ruleset.sources.clone()),
            };
        MatchRequest {
            ruleset: self.ruleset_choices[self.ruleset_index].ruleset.clone(),
            rivals: self.rivals.iter().map(create_rival_config).collect(),
            first_to: self.first_to,
        }
    }

    /// Returns the adjustable rows as (label, value, field, description key).
    fn list_fields(&self, language: Language) -> Vec<(String, String, MatchField, &'static str)> {
        let translate = |key| language.get_text(key).to_string();
        let get_choice_label = |choice_index: usize| {
            language.translate_phrase(&self.ruleset_choices[choice_index].label)
        };
        let mut fields = vec![
            (
                translate("match_rules"),
                get_choice_label(self.ruleset_index),
                MatchField::Ruleset,
                "match_rules_about",
            ),
            (
                translate("first_to"),
                self.first_to.to_string(),
                MatchField::FirstTo,
                "first_to_about",
            ),
            (
                translate("rivals"),
                self.rivals.len().to_string(),
                MatchField::RivalCount,
                "rivals_about",
            ),
        ];
        for (index, (kind, choice_index)) in self.rivals.iter().enumerate() {
            fields.push((
                language.format_text("rival_number", index + 1),
                format_seat_name(kind, language),
                MatchField::RivalKind(index),
                "rival_about",
            ));
            let ruleset_label = choice_index.map_or(translate("same_rules"), get_choice_label);
            fields.push((
                language.format_text("rival_rules", index + 1),
                ruleset_label,
                MatchField::RivalRuleset(index),
                "rival_rules_about",
            ));
        }
        fields
    }

    /// Changes the ruleset of the rival at `index` by `step`. The first value is the match's own ruleset.
    fn adjust_rival_ruleset(&mut self, index: usize, step: i32) {
        let choice_index = &mut self.rivals[index].1;
        let value_index = choice_index.map_or(0, |choice_index| choice_index + 1);
        *choice_index =
            step_index_wrapping(value_index, step, self.ruleset_choices.len() + 1).checked_sub(1);
    }

    /// Changes the player kind of the rival at `index` by `step`. At most one rival can be a human player.
    fn adjust_rival_kind(&mut self, index: usize, step: i32) {
        let kind = self.rivals[index].0.clone();
        let mut kinds = Vec::from_iter((1..=MAX_BOT_LEVEL).map(PlayerKind::Bot));
        if kind == PlayerKind::Player || !self.has_second_player() {
            kinds.push(PlayerKind::Player);
        }
        let kind_index = kinds.iter().position(|other| *other == kind).unwrap_or(0);
        self.rivals[index].0 = kinds[step_index_wrapping(kind_index, step, kinds.len())].clone();
    }
}

impl Screen for VersusScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, selected: usize) -> Menu {
        let language = context.language;
        let mut menu = Menu::new(language, "versus", DialogLayout::Split);
        let mut description_keys = Vec::new();
        let mut add_row = |row: Row, command: AppCommand, description_key: &'static str| {
            menu.add_row(row, command);
            description_keys.push(description_key);
        };
        let create_button = |label_key| Row::new(language.get_text(label_key));
        add_row(
            create_button("start_match"),
            AppCommand::StartLocalMatch(self.build_match_request()),
            "start_match_about",
        );
        add_row(
            create_button("host_room"),
            AppCommand::HostRoom(self.build_match_request()),
            "host_room_about",
        );
        add_row(
            create_button("join_room"),
            AppCommand::PromptForInvitation,
            "join_room_about",
        );
        for (label, value, field, description_key) in self.list_fields(language) {
            let mut row = Row::new(label).with_value(value);
            row.kind = RowKind::Stepper;
            add_row(
                row,
                ScreenAction::AdjustMatch(field, 1).into(),
                description_key,
            );
        }
        let choice = &self.ruleset_choices[self.ruleset_index];
        if choice.has_options {
            let command = AppCommand::OpenMatchOptions(choice.ruleset.clone());
            add_row(create_button("options"), command, "match_options_about");
        }
        let name = context
            .settings
            .name
            .as_deref()
            .unwrap_or(language.get_text("player"));
        add_row(
            create_button("your_name")
                .with_value(escape_control_characters(&format!("{name:.24}"))),
            AppCommand::PromptForName,
            "your_name_about",
        );
        if self.has_second_player() {
            for player in 0..MAX_LOCAL_PLAYERS {
                for (device, label_key) in
                    [(Device::Keyboard, "keys"), (Device::Gamepad, "gamepad")]
                {
                    let label = format!(
                        "{}: {}",
                        language.format_text("player_number", player + 1),
                        language.get_text(label_key)
                    );
                    add_row(
                        Row::new(label),
                        AppCommand::OpenTwoPlayerBindings(choice.ruleset.clone(), device, player),
                        "two_players_about",
                    );
                }
            }
            add_row(
                create_button("second_handling"),
                AppCommand::OpenHandling(1),
                "handling_about",
            );
        }
        menu.add_text_block(TextBlock::Heading(language.translate_phrase(&choice.label)));
        menu.add_text_block(TextBlock::Text(
            language.translate_phrase(&choice.description),
        ));
        if !choice.sends_messages {
            menu.add_translated_text(TextBlock::Highlight, "race_about");
        }
        if let Some(description_key) = description_keys.get(selected) {
            menu.add_translated_text(TextBlock::Note, description_key);
        }
        menu
    }

    fn run_action(
        &mut self,
        action: ScreenAction,
        _selected: &mut usize,
        _notifications: &mut Notifications,
    ) -> Option<AppCommand> {
        let ScreenAction::AdjustMatch(field, step) = action else {
            return None;
        };
        match field {
            MatchField::Ruleset => {
                self.ruleset_index =
                    step_index_wrapping(self.ruleset_index, step, self.ruleset_choices.len())
            }
            MatchField::FirstTo => {
                self.first_to = self
                    .first_to
                    .saturating_add_signed(step)
                    .clamp(1, MAX_FIRST_TO)
            }
            MatchField::RivalCount => {
                let rival_count =
                    step_index_wrapping(self.rivals.len() - 1, step, MAX_SEATS - 1) + 1;
                self.rivals
                    .resize(rival_count, (PlayerKind::DEFAULT_BOT, None));
            }
            MatchField::RivalKind(index) => self.adjust_rival_kind(index, step),
            MatchField::RivalRuleset(index) => self.adjust_rival_ruleset(index, step),
        }
        None
    }
}
