//! Everything that is displayed over a game: the stack of screens, their menus, and notifications.

pub(crate) mod menu;
pub(crate) mod navigation;
pub(crate) mod notifications;
pub(crate) mod screen;
pub(crate) mod screen_action;
pub(crate) mod screen_stack;
pub(crate) mod screens;
mod search_filter;
