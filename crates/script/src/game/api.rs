//! Implements the Lua methods of `game`.

use std::rc::Rc;

use luamino_engine::{
    BuiltinAction, Choice, DropCause, FinesseInput, MAX_NAMED_STREAMS, Music, Outcome, Placement,
    format_unknown_name,
};
use mlua::{Lua, Table, Value};

use super::callbacks::{get_piece_arguments, pack_cells};
use super::context::SharedContext;
use super::methods::{Access, MethodRegistry};
use super::{field_api, messages, palette, properties, stats_api};
use crate::PresentationEvent;
use crate::parse::{ParseResult, ValueNode, parse_path_or_false};
use crate::vm::effort;

const MAX_LABELS: usize = 100;
const MAX_WAITING_CHOICES: usize = 100;

pub(super) fn install_game_api(lua: &Lua, context: &Rc<SharedContext>) -> mlua::Result<()> {
    let methods = MethodRegistry {
        lua,
        context,
        owner_name: "game",
        owner: &context.game,
        members: &context.members,
    };
    add_piece_methods(&methods)?;
    add_action_methods(&methods)?;
    add_flow_methods(&methods)?;
    add_presentation_methods(&methods)?;
    stats_api::add_methods(&methods)?;
    messages::add_methods(&methods)?;
    add_random_method(&methods)?;
    context
        .members
        .raw_set("field", field_api::create_field_table(lua, context)?)?;
    context
        .members
        .raw_set("palette", palette::create_palette_table(lua, context)?)?;
    properties::install_properties(lua, context)
}

/// Parses a number of clockwise quarter turns, modulo 4.
fn parse_quarter_turns(node: &ValueNode) -> mlua::Result<i32> {
    Ok(node
        .parse_integer::<i64>(i64::MIN..=i64::MAX)?
        .rem_euclid(4) as i32)
}

fn add_piece_methods(game: &MethodRegistry) -> mlua::Result<()> {
    use Access::{Read, Write};
    game.add("fits", ["dx", "dy"], Read, |context, _, [dx, dy]| {
        Ok(context
            .engine()
            .fits(dx.parse_distance()?, dy.parse_distance()?))
    })?;
    game.add("move", ["dx", "dy"], Write, |context, _, [dx, dy]| {
        Ok(context.engine_mut().move_piece(
            dx.parse_distance()?,
            dy.parse_distance()?,
            DropCause::Script,
        ))
    })?;
    game.add("rotate", ["turns"], Write, |context, _, [turn_count]| {
        Ok(context
            .engine_mut()
            .rotate_piece(parse_quarter_turns(&turn_count)?))
    })?;
    game.add("cells", ["turns"], Read, |context, _, [turn_count]| {
        let turn_count = if turn_count.value.is_nil() {
            0
        } else {
            parse_quarter_turns(&turn_count)?
        };
        let packed = context
            .engine()
            .get_rotated_cells(turn_count)
            .map(|cells| pack_cells(cells.into_iter()));
        packed
            .map(|packed| context.callbacks.unpack_cells.call::<Table>(packed))
            .transpose()
    })?;
    game.add("paint", ["tiles"], Write, |context, _, [tiles]| {
        Ok(tiles.add_context(context.engine_mut().paint_piece(&tiles.parse_string()?))?)
    })?;
    game.add("swap_piece", ["name"], Write, |context, lua, [name]| {
        let requested_piece =
            name.parse_optional(|name| name.parse_queued_piece(context.engine().rules()))?;
        if requested_piece.is_none() && context.engine().swap_needs_piece() {
            context
                .decide_piece(lua)
                .map_err(|error| context.runtime.abort(error))?;
        }
        Ok(context.engine_mut().swap_piece(requested_piece))
    })?;
    game.add("set_queue", ["pieces"], Write, |context, _, [pieces]| {
        let pieces =
            pieces.parse_list(|piece| piece.parse_queued_piece(context.engine().rules()))?;
        context.engine_mut().set_queue(pieces);
        Ok(())
    })?;
    game.add("lock", [], Write, |context, _, []| {
        context.engine_mut().request_lock();
        Ok(())
    })
}

/// Parses an action's name. Returns `None` for a built-in action that the rules disable, as a part may still query it.
fn parse_action_index(context: &SharedContext, action: &ValueNode) -> ParseResult<Option<usize>> {
    let name = action.parse_string()?;
    let engine = context.engine();
    let rules = engine.rules();
    match rules.find_action(&name) {
        None if !BuiltinAction::NAMED
            .iter()
            .any(|(builtin, _)| *builtin == name) =>
        {
            action.add_context(Err(format_unknown_name(
                "action",
                &name,
                rules.actions.iter().map(|action| &action.name),
            )))
        }
        index => Ok(index),
    }
}

fn add_action_methods(game: &MethodRegistry) -> mlua::Result<()> {
    use Access::{Read, Write};
    game.add("is_down", ["action"], Read, |context, _, [action]| {
        Ok(parse_action_index(context, &action)?
            .is_some_and(|index| context.engine().is_action_held(index)))
    })?;
    game.add("act", ["action"], Write, |context, lua, [action]| {
        parse_action_index(context, &action)?
            .map_or(Ok(false), |index| context.act_from_script(lua, index))
    })?;
    game.add(
        "placements",
        ["options"],
        Read,
        |context, lua, [options]| {
            options.parse_optional(|options| options.check_keys("option", &["held"]))?;
            let allows_held_keys = options
                .get("held")
                .parse_optional(ValueNode::parse_boolean)?
                .unwrap_or(false);
            let (placements, pose_count) = context.engine().find_placements(allows_held_keys);
            effort::add_units(effort::PER_VALUE * (5 * pose_count + 25 * placements.len()));
            let tables = placements
                .iter()
                .map(|placement| create_placement_table(context, lua, placement));
            tables.collect::<mlua::Result<Vec<_>>>()
        },
    )
}

fn create_placement_table(
    context: &SharedContext,
    lua: &Lua,
    placement: &Placement,
) -> mlua::Result<Table> {
    let rules = context.engine().rules().clone();
    let table: Table = context.callbacks.new_piece.call(get_piece_arguments(
        &context.strings,
        &rules,
        &placement.piece,
    ))?;
    let format_input = |finesse_input: &FinesseInput| {
        format!(
            "{}{}",
            if finesse_input.is_held { "+" } else { "" },
            finesse_input.action.name()
        )
    };
    table.raw_set(
        "inputs",
        lua.create_sequence_from(placement.inputs.iter().map(format_input))?,
    )?;
    Ok(table)
}

fn add_flow_methods(game: &MethodRegistry) -> mlua::Result<()> {
    use Access::Write;
    game.add("resolve", [], Write, |context, _, []| {
        context.engine_mut().request_resolve();
        Ok(())
    })?;
    game.add("finish", ["result"], Write, |context, _, [result]| {
        context
            .engine_mut()
            .finish(result.parse_enum("result", Outcome::NAMED)?);
        Ok(())
    })?;
    game.add("top_out", ["cause"], Write, |context, _, [cause]| {
        context.engine_mut().trigger_top_out(&cause.parse_label()?);
        Ok(())
    })?;
    game.add(
        "restart",
        ["keep"],
        Write,
        |context, _, [retained_state]| {
            let retained_state = retained_state.parse_optional(|retained_state| {
                retained_state
                    .expect_table()
                    .and_then(|_| retained_state.copy_data())
            })?;
            context.host_state.borrow_mut().retained_state = retained_state.unwrap_or_default();
            context.engine_mut().request_restart();
            Ok(())
        },
    )?;
    game.add(
        "choose",
        ["title", "labels"],
        Write,
        |context, lua, [title, labels]| {
            let choice = Choice {
                title: title.parse_label()?,
                labels: labels.parse_list(|label| label.parse_label())?,
            };
            if !(1..=MAX_LABELS).contains(&choice.labels.len()) {
                return Err(labels
                    .create_error(&format!(" must be a list of 1 to {MAX_LABELS} strings"))
                    .into());
            }
            if context.engine_mut().offer_choice(choice) > MAX_WAITING_CHOICES {
                return Err(context.runtime.abort_at_current_line(
                    lua,
                    &format!("more than {MAX_WAITING_CHOICES} choices are waiting"),
                ));
            }
            Ok(())
        },
    )?;
    game.add(
        "emit",
        ["name", "event"],
        Write,
        |context, _, [name, event]| context.emit_custom_event(&name, event),
    )?;
    game.add(
        "after",
        ["ticks", "name", "event"],
        Write,
        |context, lua, [ticks, name, event]| context.schedule_event(lua, &ticks, &name, &event),
    )
}

/// Adds `game:random`, which is like `math.random` but draws from an independent, named stream.
fn add_random_method(game: &MethodRegistry) -> mlua::Result<()> {
    game.add(
        "random",
        ["stream", "m", "n"],
        Access::SideEffect,
        |context, _, [name, m, n]| {
            let parse_bound = |node: &ValueNode| {
                node.parse_optional(|node| {
                    node.parse_integer::<i64>(i32::MIN.into()..=i32::MAX.into())
                })
            };
            let range = match (parse_bound(&m)?, parse_bound(&n)?) {
                (None, None) => None,
                (Some(max), None) => Some((1, max)),
                (min, Some(max)) => Some((min.unwrap_or(1), max)),
            };
            let mut engine = context.engine_mut();
            let Some(stream) = engine.get_or_create_named_random(&name.parse_label()?) else {
                return Err(name
                    .create_error(&format!(": a game has at most {MAX_NAMED_STREAMS} streams"))
                    .into());
            };
            match range {
                None => Ok(Value::Number(stream.next_fraction())),
                Some((min, max)) if min <= max => Ok(Value::Integer(
                    min + stream.next_integer_up_to((max - min) as u64) as i64,
                )),
                Some(_) => Err(mlua::Error::runtime("game:random: the interval is empty")),
            }
        },
    )
}

fn add_presentation_methods(game: &MethodRegistry) -> mlua::Result<()> {
    let present = |context: &SharedContext, event: PresentationEvent| {
        effort::add_units(effort::PER_PRESENTATION_EVENT);
        context.push_presentation_event(|| event);
        Ok(())
    };
    game.add(
        "say",
        ["text"],
        Access::SideEffect,
        move |context, _, [text]| present(context, PresentationEvent::Say(text.parse_label()?)),
    )?;
    game.add(
        "sound",
        ["name"],
        Access::SideEffect,
        move |context, _, [name]| present(context, PresentationEvent::Sound(name.parse_label()?)),
    )?;
    game.add("music", ["file"], Access::Write, |context, _, [file]| {
        context.engine_mut().theme.music = match file.parse_optional(parse_path_or_false)? {
            None => Music::RulesetDefault,
            Some(None) => Music::Silence,
            Some(Some(file)) => Music::File(file.into()),
        };
        Ok(())
    })?;
    game.add(
        "flash",
        ["cells"],
        Access::SideEffect,
        move |context, _, [cells]| {
            let mut cells = cells.parse_list(|cell| cell.parse_cell())?;
            cells.retain(|(x, y)| context.engine().field().contains(*x, *y));
            cells.sort_unstable();
            cells.dedup();
            present(context, PresentationEvent::Flash(cells))
        },
    )
}
