//! Hot reload: migrates a game in progress to edited rules. Pieces and actions are matched by name.

use std::sync::Arc;

use super::Engine;
use super::state::{InitialPosition, Phase};
use crate::{Edition, GREY_TILE, QueuedPiece, Rules, SpawnCause};

impl Engine {
    /// Returns a copy of this game under `rules`, with its current settings. Returns `None` if the stack does not fit
    /// the new field, or leaves no room for a piece in it. The caller must step the result, because a deleted piece
    /// may need a replacement.
    pub fn migrate_to_rules(&self, rules: Arc<Rules>) -> Option<Self> {
        let migration = RulesMigration {
            old: &self.rules,
            new: &rules,
        };
        let initial_position = match &self.initial_position {
            Some(initial_position) => Some(Arc::new(
                migration.migrate_initial_position(initial_position)?,
            )),
            None => None,
        };
        let mut engine = Self {
            rules: rules.clone(),
            field: self
                .field
                .to_resized(rules.width, rules.total_height(), |tile| {
                    migration.migrate_tile(tile)
                })?,
            queue: self
                .queue
                .iter()
                .filter_map(|queued_piece| migration.migrate_piece(queued_piece))
                .collect(),
            held: self
                .held
                .as_ref()
                .and_then(|queued_piece| migration.migrate_piece(queued_piece)),
            initial_position,
            is_out_of_pieces: false,
            ..self.clone()
        };
        engine
            .held_actions
            .remap_actions(migration.old, migration.new);
        engine.cancel_repeats();
        if let Phase::Spawning {
            queued_piece,
            cause,
            is_last_attempt,
        } = self.phase.clone()
        {
            let create_spawning_phase = |queued_piece| Phase::Spawning {
                queued_piece,
                cause,
                is_last_attempt,
            };
            engine.phase = migration
                .migrate_piece(&queued_piece)
                .map_or(Phase::NEXT_PIECE, create_spawning_phase);
        }
        engine.migrate_active_piece(&migration);
        let is_rejected = self.edition >= Edition::THIRD && engine.is_obstructed_by_edit(self);
        (!is_rejected).then_some(engine)
    }

    /// Returns whether the edit from `before` to `self` would cause a top-out: it lowers the
    /// visible height below the stack, or blocks the entry of a piece.
    fn is_obstructed_by_edit(&self, before: &Self) -> bool {
        if self.outcome.is_some() {
            return false;
        }
        let (old, new) = (&before.rules, &self.rules);
        let hides_stack = new.height < old.height && self.field.grid().stack_height() > new.height;
        let is_resized = (old.width, old.height) != (new.width, new.height);
        let blocks_entry = is_resized && before.can_spawn_all() && !self.can_spawn_all();
        let blocks_falling_piece = before.piece.is_some()
            && matches!(&self.phase, Phase::Spawning { queued_piece, .. } if self.try_position_at_entry(queued_piece, 0).is_none());
        hides_stack || blocks_entry || blocks_falling_piece
    }

    fn can_spawn_all(&self) -> bool {
        (0..self.rules.pieces.len()).all(|kind| {
            self.try_position_at_entry(&QueuedPiece::from_kind(kind), 0)
                .is_some()
        })
    }

    fn migrate_active_piece(&mut self, migration: &RulesMigration) {
        let Some(mut piece) = self.piece.take() else {
            return;
        };
        let cause = SpawnCause::Swap;
        let Some(queued_piece) = migration.migrate_piece(&piece.queued_piece) else {
            self.phase = Phase::Dequeuing {
                cause,
                is_last_attempt: false,
            };
            return;
        };
        // The bounding box keeps its top-left corner, whatever its new size.
        piece.pose.y += piece.kind(migration.old).box_height
            - migration.new.pieces[queued_piece.kind].box_height;
        piece.queued_piece = queued_piece.clone();
        self.piece = Some(piece);
        if !self.raise_piece_to_fit() {
            self.piece = None;
            self.phase = Phase::Spawning {
                queued_piece,
                cause,
                is_last_attempt: false,
            };
        }
    }
}

/// Maps the tiles and pieces of the `old` rules to their equivalents in the `new` rules.
struct RulesMigration<'a> {
    old: &'a Rules,
    new: &'a Rules,
}

impl RulesMigration<'_> {
    /// Maps a piece's tile to that piece's new character, and a tile that no longer exists to grey.
    fn migrate_tile(&self, tile: char) -> char {
        let Self { old, new } = self;
        let mut owners = old
            .pieces
            .iter()
            .filter(|piece| piece.tile == tile)
            .peekable();
        let had_owner = owners.peek().is_some();
        if let Some(kind) = owners.find_map(|piece| new.find_piece(&piece.name).ok()) {
            return new.pieces[kind].tile;
        }
        let is_reassigned = had_owner && new.pieces.iter().any(|piece| piece.tile == tile);
        if new.tiles.contains_key(&tile) && !is_reassigned {
            tile
        } else {
            GREY_TILE
        }
    }

    /// Returns the equivalent piece, or `None` if its kind was deleted. Its paint is dropped if its size changed.
    fn migrate_piece(&self, queued_piece: &QueuedPiece) -> Option<QueuedPiece> {
        let old_kind = &self.old.pieces[queued_piece.kind];
        let kind = self.new.find_piece(&old_kind.name).ok()?;
        let painted_tiles = queued_piece
            .tiles
            .as_ref()
            .filter(|_| self.new.pieces[kind].cell_count(0) == old_kind.cell_count(0));
        let tiles =
            painted_tiles.map(|tiles| tiles.iter().map(|tile| self.migrate_tile(*tile)).collect());
        Some(QueuedPiece { kind, tiles })
    }

    /// Returns the equivalent initial position, or `None` if its board does not fit the new field.
    fn migrate_initial_position(
        &self,
        initial_position: &InitialPosition,
    ) -> Option<InitialPosition> {
        let board = initial_position
            .board
            .clone()
            .map(|board| board.map(|tile| self.migrate_tile(tile)));
        if let Some(board) = &board {
            self.new.validate_picture(board).ok()?;
        }
        let pieces = initial_position
            .pieces
            .iter()
            .filter_map(|queued_piece| self.migrate_piece(queued_piece))
            .collect();
        Some(InitialPosition { pieces, board })
    }
}
