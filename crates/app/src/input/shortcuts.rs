//! Maps the global keys and buttons, such as retry, undo and the function keys, to commands, and builds their key
//! hints.

use luamino_engine::Key;
use luamino_render::{KeyHint, Language, format_keycap};

use crate::commands::AppCommand;
use crate::game::versus::MatchBackend;
use crate::input::action_mapper::ActionMapper;
use crate::input::event::MenuInput;
use crate::input::state::InputPress;
use crate::settings::{BindingTarget, Device, SettingField, Shortcut};
use crate::ui::menu::Menu;
use crate::ui::screen::ScreenKind;

/// Returns whether a screen of `screen_kind` uses `menu_input` for its menu, even if it is also bound to a shortcut.
fn is_reserved_for_menu(menu_input: MenuInput, screen_kind: ScreenKind) -> bool {
    use Key::{
        Backspace, Character, Delete, Down, End, Home, Left, PageDown, PageUp, Right, Space, Up,
    };
    match menu_input {
        _ if screen_kind == ScreenKind::Preview => false,
        MenuInput::Key(Backspace | Delete | Space) => !screen_kind.interrupts_gameplay(),
        MenuInput::Key(Character(character)) => {
            screen_kind == ScreenKind::TextInput
                || (screen_kind == ScreenKind::Choice && character.is_ascii_digit())
        }
        MenuInput::Key(key) => matches!(
            key,
            Up | Down | Left | Right | Home | End | PageUp | PageDown
        ),
        MenuInput::Accept | MenuInput::Back => true,
    }
}

/// Returns the shortcut command for `press` outside the replay viewer. `screen_kind` is that of the topmost screen.
pub(crate) fn get_game_command(
    press: InputPress,
    action_mapper: &ActionMapper,
    screen_kind: Option<ScreenKind>,
) -> Option<AppCommand> {
    let is_game_screen = screen_kind.is_none_or(ScreenKind::reflects_game_state);
    let is_playing = matches!(screen_kind, None | Some(ScreenKind::Choice));
    let menu_input = action_mapper.get_menu_input(press);
    let shortcut = match (menu_input, action_mapper.get_target(press)) {
        (Some(MenuInput::Key(Key::Function(1))), _) if is_game_screen => {
            return Some(AppCommand::OpenHelp);
        }
        (Some(MenuInput::Key(Key::Function(2))), _) if is_playing => {
            return Some(AppCommand::ToggleAutoplay);
        }
        (Some(MenuInput::Key(Key::Function(5))), _) => return Some(AppCommand::Reload),
        (Some(MenuInput::Key(Key::Function(6))), _) => return Some(AppCommand::ExportTest),
        (Some(MenuInput::Key(Key::Function(11))), _) => {
            return Some(AppCommand::AdjustSetting(SettingField::FullScreen, Some(1)));
        }
        (Some(MenuInput::Key(Key::Escape)), _) => Shortcut::Pause,
        (Some(menu_input), _)
            if screen_kind
                .is_some_and(|screen_kind| is_reserved_for_menu(menu_input, screen_kind)) =>
        {
            return None;
        }
        (_, Some(BindingTarget::Shortcut(shortcut))) => shortcut,
        _ => return None,
    };
    Some(match shortcut {
        Shortcut::Pause if is_game_screen => AppCommand::Pause,
        Shortcut::Pause => AppCommand::Back,
        _ if matches!(
            screen_kind,
            Some(ScreenKind::BindingCapture(_) | ScreenKind::Preview)
        ) =>
        {
            return None;
        }
        Shortcut::Retry => AppCommand::NewGame,
        Shortcut::Undo if screen_kind.is_none_or(ScreenKind::interrupts_gameplay) => {
            AppCommand::Undo
        }
        Shortcut::Hint if is_playing => AppCommand::ToggleHints,
        Shortcut::Quit => AppCommand::Quit,
        _ => return None,
    })
}

/// Returns the shortcut command for `press` in the replay viewer.
pub(crate) fn get_viewer_command(
    press: InputPress,
    action_mapper: &ActionMapper,
) -> Option<AppCommand> {
    Some(
        match (
            action_mapper.get_menu_input(press),
            action_mapper.get_target(press),
        ) {
            (Some(MenuInput::Key(Key::Function(11))), _) => AppCommand::ToggleFullScreenUnsaved,
            (Some(MenuInput::Key(Key::Escape) | MenuInput::Back), _) => AppCommand::CloseReplay,
            (Some(MenuInput::Key(Key::Enter)), _)
            | (_, Some(BindingTarget::Shortcut(Shortcut::Pause))) => AppCommand::TakeOverReplay,
            (_, Some(BindingTarget::Shortcut(Shortcut::Quit))) => AppCommand::Quit,
            _ => return None,
        },
    )
}

/// Returns the first key that triggers `shortcut` on a screen of `screen_kind`.
fn find_active_key(
    shortcut: Shortcut,
    action_mapper: &ActionMapper,
    screen_kind: Option<ScreenKind>,
) -> Option<Key> {
    let mut keys = action_mapper
        .bindings(Device::Keyboard)
        .list_keys(BindingTarget::Shortcut(shortcut))
        .into_iter();
    keys.find(|key| {
        get_game_command(
            InputPress::from_synthetic_key(*key),
            action_mapper,
            screen_kind,
        )
        .is_some()
    })
}

fn create_key_hint(
    shortcut: Shortcut,
    action_mapper: &ActionMapper,
    screen_kind: Option<ScreenKind>,
    language: Language,
) -> Option<KeyHint> {
    let key = find_active_key(shortcut, action_mapper, screen_kind)?;
    Some(KeyHint::new(&[key], language.get_text(shortcut.name())))
}

/// Returns the key hints for the shortcuts of a single-player game.
pub(crate) fn list_solo_hints(action_mapper: &ActionMapper, language: Language) -> Vec<KeyHint> {
    let shortcuts = Shortcut::list_for_device(Device::Keyboard).iter();
    let mut hints = vec![KeyHint::new(&[Key::Escape], language.get_text("menu"))];
    hints.extend(
        shortcuts.filter_map(|shortcut| create_key_hint(*shortcut, action_mapper, None, language)),
    );
    hints
}

/// Returns the key hints for the shortcuts that work in a match.
pub(crate) fn list_match_hints(
    action_mapper: &ActionMapper,
    backend: &MatchBackend,
    language: Language,
) -> Vec<KeyHint> {
    let mut hints = vec![KeyHint::new(&[Key::Escape], language.get_text("menu"))];
    hints.extend(
        create_key_hint(Shortcut::Retry, action_mapper, None, language)
            .filter(|_| backend.as_room().is_none()),
    );
    hints
}

/// Labels each row of `menu` that has a shortcut with its key, and adds the quit key's hint if `can_quit`.
pub(crate) fn add_shortcut_labels(
    menu: &mut Menu,
    action_mapper: &ActionMapper,
    screen_kind: ScreenKind,
    can_quit: bool,
    language: Language,
) {
    for (row, command) in menu.dialog.rows.iter_mut().zip(&menu.commands) {
        let shortcut = match command {
            AppCommand::NewGame => Shortcut::Retry,
            AppCommand::Undo => Shortcut::Undo,
            AppCommand::Quit => Shortcut::Quit,
            _ => continue,
        };
        row.keycaps
            .extend(find_active_key(shortcut, action_mapper, Some(screen_kind)).map(format_keycap));
    }
    menu.hints.extend(
        create_key_hint(Shortcut::Quit, action_mapper, Some(screen_kind), language)
            .filter(|_| can_quit),
    );
}
