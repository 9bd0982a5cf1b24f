//! The lobby, which is shown before and between matches. It lists the players and the last match's result, and starts
//! the next match.

use luamino_engine::Key;
use luamino_render::{Dialog, DialogLayout, Language, TextBlock};
use luamino_versus::{LobbyPlayer, Room, RoomStatus};

use crate::commands::AppCommand;
use crate::game::versus::{MatchBackend, VersusGame};
use crate::ui::menu::Menu;
use crate::ui::screen::{Screen, ScreenContext, ScreenKind};

pub(crate) struct LobbyScreen;

/// Adds the series score to `menu`, and returns whether the series is over. A single match has no series score.
fn add_series_score(menu: &mut Menu, backend: &MatchBackend, language: Language) -> bool {
    let Some(match_state) = backend.match_state().filter(|_| backend.first_to() > 1) else {
        return true;
    };
    let seat_configs = match_state.config().seats.iter().enumerate();
    let series_winner = seat_configs
        .clone()
        .find(|(seat, _)| backend.count_wins(*seat) >= backend.first_to());
    let score = Vec::from_iter(seat_configs.map(|(seat, _)| backend.count_wins(seat).to_string()))
        .join(" – ");
    menu.add_text_block(TextBlock::Highlight(match series_winner {
        Some((_, seat_config)) => {
            language.format_text_with_values("series_won", &[score, seat_config.name.to_string()])
        }
        None => language
            .format_text_with_values("series_stands", &[score, backend.first_to().to_string()]),
    }));
    series_winner.is_some()
}

/// Adds a table of the seats of `room`, with each player's name and status, and the spectator count.
fn add_seat_table(menu: &mut Menu, room: &dyn Room, language: Language) {
    let format_row = |(seat, player): (usize, &Option<LobbyPlayer>)| {
        let (name, status_key) = match player {
            None => ("–".into(), "free_seat"),
            Some(player) => {
                let ruleset_suffix = player
                    .ruleset
                    .as_ref()
                    .map(|ruleset| format!(" ({ruleset})"));
                let status_key = match player {
                    LobbyPlayer {
                        is_disconnected: true,
                        ..
                    } => "cut_off",
                    LobbyPlayer { is_ready: true, .. } => "ready",
                    _ => "not_ready",
                };
                (
                    format!("{}{}", player.name, ruleset_suffix.unwrap_or_default()),
                    status_key,
                )
            }
        };
        [
            (seat + 1).to_string(),
            name,
            language.get_text(status_key).into(),
        ]
    };
    let lobby = room.lobby();
    menu.add_text_block(TextBlock::Table(
        lobby.seats.iter().enumerate().map(format_row).collect(),
        room.seat(),
    ));
    if lobby.spectator_count > 0 {
        menu.add_text_block(TextBlock::Note(
            language.format_text("watchers", lobby.spectator_count),
        ));
    }
}

/// Adds the text and buttons for the connection status of `room`. `ready_label_key` labels the Ready button.
fn add_room_controls(
    menu: &mut Menu,
    room: &dyn Room,
    ready_label_key: &'static str,
    language: Language,
) {
    match room.status() {
        // These placeholders occupy the Ready button's row, so that an early Enter does not activate Leave.
        RoomStatus::Connecting => menu.add_button("connecting", None, AppCommand::SetReady(false)),
        RoomStatus::Reconnecting => {
            menu.add_button("reconnecting", None, AppCommand::SetReady(false))
        }
        RoomStatus::Closed(reason) => {
            menu.add_text_block(TextBlock::Warning(reason));
            if room.rules().is_none() {
                menu.add_button("join_room", None, AppCommand::PromptForInvitation);
            }
        }
        RoomStatus::Connected => {
            add_seat_table(menu, room, language);
            match room
                .seat()
                .and_then(|seat| room.lobby().seats.get(seat)?.as_ref())
            {
                Some(local_player) if local_player.is_ready => {
                    menu.add_button("not_yet", Some(Key::Enter), AppCommand::SetReady(false))
                }
                Some(_) => menu.add_button(
                    ready_label_key,
                    Some(Key::Enter),
                    AppCommand::SetReady(true),
                ),
                None if room.lobby().seats.contains(&None) => {
                    menu.add_button("take_seat", Some(Key::Enter), AppCommand::RequestSeat)
                }
                None => menu.add_button("you_watch", None, AppCommand::SetReady(false)),
            }
        }
    }
}

fn build_lobby_menu(versus_game: &VersusGame, context: &ScreenContext<'_>) -> Menu {
    let language = context.language;
    let backend = &versus_game.backend;
    let mut menu = Menu::new(language, "room", DialogLayout::Wide);
    let mut ready_label_key = "i_am_ready";
    if let Some(match_state) = backend
        .match_state()
        .filter(|match_state| match_state.result().is_some())
    {
        menu = Menu::from_dialog(
            language,
            Dialog::from_match_result(match_state, &backend.list_local_seats(), language),
        );
        ready_label_key = if add_series_score(&mut menu, backend, language) {
            "rematch"
        } else {
            "next_match"
        };
    } else if backend.as_room().is_some_and(|room| room.rules().is_some()) {
        let rules = context.solo_game.game().rules();
        menu.add_text_block(TextBlock::Heading(language.translate_phrase(&rules.name)));
        menu.add_text_block(TextBlock::Text(
            language.translate_phrase(&rules.description),
        ));
        if backend.first_to() > 1 {
            menu.add_text_block(TextBlock::Note(format!(
                "{}: {}",
                language.get_text("first_to"),
                backend.first_to()
            )));
        }
    }
    match backend {
        MatchBackend::Local(_) => {
            menu.add_button(ready_label_key, Some(Key::Enter), AppCommand::NewGame)
        }
        MatchBackend::Network(room, invitation) => {
            add_room_controls(&mut menu, &**room, ready_label_key, language);
            if let Some(invitation) = invitation {
                if backend.match_state().is_none() {
                    menu.add_translated_text(TextBlock::Note, "invitation_about");
                    menu.add_text_block(TextBlock::Highlight(invitation.to_string()));
                }
                menu.add_button(
                    "copy_invitation",
                    None,
                    AppCommand::CopyToClipboard(invitation.to_string()),
                );
            }
        }
    }
    if let Some(path) = versus_game.get_replay_path() {
        menu.add_button("watch_replay", None, AppCommand::ViewReplay(path.into()));
    }
    menu.add_button("leave", None, AppCommand::LeaveMatch);
    // This is the last row, so that an accidental Enter cannot install an untrusted mod.
    if matches!(backend, MatchBackend::Network(room, None) if room.rules().is_some()) {
        menu.add_button("keep_rules", None, AppCommand::InstallRoomRuleset);
    }
    menu
}

impl Screen for LobbyScreen {
    fn build_menu(&self, context: &ScreenContext<'_>, _selected: usize) -> Menu {
        build_lobby_menu(
            context
                .versus_game
                .expect("the lobby screen is open only during a versus game"),
            context,
        )
    }

    fn kind(&self) -> ScreenKind {
        ScreenKind::GameOver
    }
}
