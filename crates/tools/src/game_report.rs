//! Formats the state of a game or the result of a match, as JSON or as text.

use crate::json::options_to_json;
use luamino_engine::{Engine, escape_control_characters};
use luamino_replay::format_ticks;
use luamino_script::{Data, Game, ScriptError};
use luamino_versus::{Board, EliminationCause, Match};
use serde_json::{Map, Value, json};

/// Returns the line that `run --json` prints.
pub fn format_game_json(game: &Game) -> Result<String, ScriptError> {
    Ok(game_to_json(game)?.to_string())
}

fn game_to_json(game: &Game) -> Result<Value, ScriptError> {
    let state = to_json_object(&game.copy_state()?);
    let save = to_json_object(&game.copy_save()?);
    let engine = game.engine();
    let rules = game.rules();
    let piece = engine.piece().map(|piece| {
        let mut cells: Vec<[i32; 2]> = piece.cells(rules).map(|cell| [cell.x, cell.y]).collect();
        cells.sort_unstable();
        json!({ "name": piece.kind(rules).name, "rotation": piece.pose.rotation, "cells": cells })
    });
    let mut line = json!({
        "score": engine.score,
        "lines": engine.lines(),
        "placed": engine.placed_count(),
        "tick": engine.ticks(),
        "over": engine.outcome().is_some(),
        "result": engine.outcome().map(|outcome| outcome.name()),
        "board": engine.field().to_picture_rows(),
        "piece": piece,
        "queue": list_queue(&engine),
        "held": engine.held.as_ref().map(|held| held.to_notation(rules)),
        "state": state,
        "options": options_to_json(rules),
        "save": save,
    });
    if let Some(choice) = engine.pending_choice() {
        line["choice"] = json!({ "title": choice.title, "labels": choice.labels });
    }
    Ok(line)
}

/// Converts `table` to a JSON object, even if it is empty or a list.
fn to_json_object(table: &Data) -> Map<String, Value> {
    let to_json_entry = |(key, value): &(Data, Data)| (key.to_string(), json!(value));
    table.entries().iter().map(to_json_entry).collect()
}

fn list_queue(engine: &Engine) -> Vec<String> {
    engine
        .previews()
        .map(|queued_piece| queued_piece.to_notation(engine.rules()))
        .collect()
}

/// Formats the field, with the active piece as `@`, followed by the game's stats.
pub fn format_game_text(game: &Game) -> Result<String, ScriptError> {
    let state = game.copy_state()?;
    let engine = game.engine();
    let rules = game.rules();
    let active_cells: Vec<(i32, i32)> = engine
        .piece()
        .iter()
        .flat_map(|piece| piece.cells(rules))
        .map(|cell| (cell.x, cell.y))
        .collect();
    let top_rows = active_cells
        .iter()
        .map(|(_, y)| *y)
        .chain([rules.height, engine.field().grid().stack_height()]);
    let get_cell_symbol = |x, y| {
        if active_cells.contains(&(x, y)) {
            '@'
        } else {
            engine.field().get(x, y).unwrap_or('.')
        }
    };
    let format_row = |y| {
        format!(
            "|{}|",
            String::from_iter((1..=rules.width).map(|x| get_cell_symbol(x, y)))
        )
    };
    let mut lines: Vec<String> = (1..=top_rows.max().unwrap_or(0))
        .rev()
        .map(format_row)
        .collect();
    lines.push(format!("+{}+", "-".repeat(rules.width as usize)));

    let mut push_stat = |name: &str, value: String| lines.push(format!("{name:<8} {value}"));
    push_stat("score", engine.score.to_string());
    push_stat("lines", engine.lines().to_string());
    push_stat("placed", engine.placed_count().to_string());
    push_stat("tick", engine.ticks().to_string());
    let optional = [
        (
            "piece",
            engine
                .piece()
                .map(|piece| piece.queued_piece.to_notation(rules)),
        ),
        (
            "queue",
            Some(list_queue(&engine).join(" ")).filter(|queue| !queue.is_empty()),
        ),
        (
            "held",
            engine.held.as_ref().map(|held| held.to_notation(rules)),
        ),
        (
            "choice",
            engine
                .pending_choice()
                .map(|choice| format!("{}: {}", choice.title, choice.labels.join(" | "))),
        ),
        (
            "result",
            engine
                .outcome()
                .map(|outcome| format!("game over, {}", outcome.name())),
        ),
    ];
    for (name, value) in optional {
        if let Some(value) = value {
            push_stat(name, value);
        }
    }
    for (table, data) in [("state", state), ("save", game.copy_save()?)] {
        for (key, value) in data.entries() {
            let text = if let Data::Table(_) = value {
                json!(value).to_string()
            } else {
                value.to_string()
            };
            push_stat(&format!("{table}.{key} ="), text);
        }
    }
    Ok(escape_control_characters(&lines.join("\n")))
}

/// Formats the result of a match, finished or not: one line of JSON, or one line per seat and one for the winner.
/// The output is the same on every machine in the match.
pub fn format_match_result(match_state: &Match, as_json: bool) -> String {
    let winner = match_state.result().and_then(|result| result.winner);
    if as_json {
        let boards = Vec::from_iter(match_state.boards().iter().map(board_to_json));
        return json!({ "winner": winner.map(|seat| seat + 1), "boards": boards }).to_string();
    }
    let seat_configs = &match_state.config().seats;
    let format_seat = |seat: usize| format!("seat {}, {}", seat + 1, seat_configs[seat].name);
    let mut lines = Vec::new();
    for (seat, board) in match_state.boards().iter().enumerate() {
        lines.push(format!(
            "{}: {}",
            format_seat(seat),
            format_board_stats(board)
        ));
    }
    let time = format_ticks(match_state.clock());
    lines.push(match (match_state.result(), winner) {
        (None, _) => format!("unfinished at {time}"),
        (Some(_), None) => format!("a draw at {time}"),
        (Some(_), Some(seat)) => format!("{}, wins at {time}", format_seat(seat)),
    });
    escape_control_characters(&lines.join("\n"))
}

/// Converts `board` to JSON. If its state is not plain data, only the error is given, so the match still has a result.
fn board_to_json(board: &Board) -> Value {
    game_to_json(board.game()).unwrap_or_else(|error| json!({ "fault": error.message() }))
}

fn format_board_stats(board: &Board) -> String {
    let engine = board.game().engine();
    let (score, lines, placed) = (engine.score, engine.lines(), engine.placed_count());
    let stats = format!("score {score}, lines {lines}, placed {placed}");
    let Some(elimination) = board.elimination() else {
        return stats;
    };
    let description = match &elimination.cause {
        EliminationCause::Won => "finished".into(),
        EliminationCause::Lost => "went out".into(),
        EliminationCause::ScriptError(_) => "had a script error".into(),
        EliminationCause::Forfeit(forfeit_reason) => forfeit_reason.to_string(),
    };
    format!(
        "{stats}; {description} at {}",
        format_ticks(elimination.tick)
    )
}
