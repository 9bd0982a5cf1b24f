//! Measures the cost of a Lua pattern search. Lua's matcher cannot be interrupted, so the same backtracking search is
//! run here first, counting its steps and aborting at a limit.

/// Lua's limit on the matcher's recursion depth.
const MAX_DEPTH: u32 = 200;

/// Selects which matches are searched for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MatchMode {
    /// The first occurrence of the pattern as plain text.
    Plain,
    First,
    /// Up to this many matches, as in `gsub`.
    UpTo(u64),
    /// All matches, with a leading `^` treated as a literal character, as in `gmatch`.
    All,
}

#[derive(Debug, PartialEq)]
pub(super) struct PatternCost {
    /// The number of steps, which exceeds the limit if the search was aborted there.
    pub step_count: u64,
    pub match_count: u64,
}

/// Searches `subject` from the byte `start_offset`, as Lua would. A malformed `pattern` ends the search.
pub(super) fn measure_pattern_cost(
    subject: &[u8],
    pattern: &[u8],
    start_offset: usize,
    mode: MatchMode,
    limit: u64,
) -> PatternCost {
    let mut matcher = Matcher {
        subject,
        pattern,
        captures: Vec::new(),
        step_count: 0,
        limit,
        match_count: 0,
    };
    let _ = match mode {
        MatchMode::Plain => matcher.find_plain(start_offset),
        MatchMode::First => matcher.find_matches(start_offset, 1, pattern.starts_with(b"^")),
        MatchMode::UpTo(max_matches) => {
            matcher.find_matches(start_offset, max_matches, pattern.starts_with(b"^"))
        }
        MatchMode::All => matcher.find_matches(start_offset, u64::MAX, false),
    };
    PatternCost {
        step_count: matcher.step_count,
        match_count: matcher.match_count,
    }
}

/// The search reached the step limit, or a point at which Lua raises an error.
struct SearchAborted;

/// The end offset of the match, if there is one.
type MatchResult = Result<Option<usize>, SearchAborted>;

struct Capture {
    start: usize,
    end: Option<usize>,
}

struct Matcher<'a> {
    subject: &'a [u8],
    pattern: &'a [u8],
    captures: Vec<Capture>,
    step_count: u64,
    limit: u64,
    match_count: u64,
}

impl Matcher<'_> {
    fn add_steps(&mut self, step_count: usize) -> Result<(), SearchAborted> {
        self.step_count += step_count as u64;
        if self.step_count > self.limit {
            Err(SearchAborted)
        } else {
            Ok(())
        }
    }

    fn find_plain(&mut self, start_offset: usize) -> Result<(), SearchAborted> {
        for start in start_offset..=self.subject.len() {
            let rest = self.subject[start..].iter();
            let matched_length = rest.zip(self.pattern).take_while(|(a, b)| a == b).count();
            self.add_steps(1 + matched_length / 4)?;
            if matched_length == self.pattern.len() {
                self.match_count = 1;
                break;
            }
        }
        Ok(())
    }

    fn find_matches(
        &mut self,
        mut position: usize,
        max_matches: u64,
        is_anchored: bool,
    ) -> Result<(), SearchAborted> {
        let mut last_end = None;
        while self.match_count < max_matches && position <= self.subject.len() {
            self.captures.clear();
            match self.match_at(position, usize::from(is_anchored), 0)? {
                Some(end) if last_end != Some(end) => {
                    self.match_count += 1;
                    last_end = Some(end);
                    position = end;
                }
                _ => position += 1,
            }
            if is_anchored {
                break;
            }
        }
        Ok(())
    }

    /// Matches the pattern from byte `item_start` against the subject from byte `position`.
    fn match_at(&mut self, mut position: usize, mut item_start: usize, depth: u32) -> MatchResult {
        if depth > MAX_DEPTH {
            return Err(SearchAborted);
        }
        loop {
            self.add_steps(1)?;
            let (reached, next) = match self.pattern[item_start..] {
                [] => return Ok(Some(position)),
                [b'$'] => return Ok((position == self.subject.len()).then_some(position)),
                [b'(', ..] => return self.open_capture(position, item_start + 1, depth),
                [b')', ..] => return self.close_capture(position, item_start + 1, depth),
                [b'%', b'b', open, close, ..] => {
                    (self.match_balanced(position, open, close)?, item_start + 4)
                }
                [b'%', b'b', ..] => return Err(SearchAborted),
                [b'%', b'f', ..] => {
                    let end = self.find_class_end(item_start + 2)?;
                    (
                        self.is_frontier(position, item_start + 2, end)
                            .then_some(position),
                        end,
                    )
                }
                [b'%', digit @ b'0'..=b'9', ..] => {
                    (self.match_back_reference(position, digit)?, item_start + 2)
                }
                _ => {
                    let end = self.find_class_end(item_start)?;
                    let is_match = self.matches_class_at(position, item_start, end);
                    match self.pattern.get(end) {
                        Some(b'*' | b'?' | b'-') if !is_match => (Some(position), end + 1),
                        _ if !is_match => return Ok(None),
                        Some(b'*') => return self.match_greedy(position, item_start, end, depth),
                        Some(b'+') => {
                            return self.match_greedy(position + 1, item_start, end, depth);
                        }
                        Some(b'-') => return self.match_lazy(position, item_start, end, depth),
                        Some(b'?') => match self.match_at(position + 1, end + 1, depth + 1)? {
                            None => (Some(position), end + 1),
                            found => return Ok(found),
                        },
                        _ => (Some(position + 1), end),
                    }
                }
            };
            let Some(reached) = reached else {
                return Ok(None);
            };
            position = reached;
            item_start = next;
        }
    }

    fn match_greedy(
        &mut self,
        position: usize,
        item_start: usize,
        end: usize,
        depth: u32,
    ) -> MatchResult {
        let mut last = position;
        while self.matches_class_at(last, item_start, end) {
            self.add_steps(1 + (end - item_start) / 8)?;
            last += 1;
        }
        for rest in (position..=last).rev() {
            if let Some(found) = self.match_at(rest, end + 1, depth + 1)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn match_lazy(
        &mut self,
        mut position: usize,
        item_start: usize,
        end: usize,
        depth: u32,
    ) -> MatchResult {
        loop {
            let found = self.match_at(position, end + 1, depth + 1)?;
            if found.is_some() || !self.matches_class_at(position, item_start, end) {
                return Ok(found);
            }
            self.add_steps((end - item_start) / 8)?;
            position += 1;
        }
    }

    fn open_capture(&mut self, position: usize, item_start: usize, depth: u32) -> MatchResult {
        self.captures.push(Capture {
            start: position,
            end: None,
        });
        let found = self.match_at(position, item_start, depth + 1)?;
        if found.is_none() {
            self.captures.pop();
        }
        Ok(found)
    }

    fn close_capture(&mut self, position: usize, item_start: usize, depth: u32) -> MatchResult {
        let open = self
            .captures
            .iter()
            .rposition(|capture| capture.end.is_none())
            .ok_or(SearchAborted)?;
        // In Lua, a back-reference to a position capture never matches, unlike one to an empty capture.
        let is_position = item_start >= 2
            && self.captures[open].start == position
            && self.is_capture_start(item_start - 2);
        self.captures[open].end = Some(if is_position { usize::MAX } else { position });
        let found = self.match_at(position, item_start, depth + 1)?;
        if found.is_none() {
            self.captures[open].end = None;
        }
        Ok(found)
    }

    fn is_capture_start(&self, item_start: usize) -> bool {
        self.pattern[item_start] == b'('
    }

    /// Matches a back-reference such as `%1`.
    fn match_back_reference(&mut self, position: usize, digit: u8) -> MatchResult {
        let capture = self
            .captures
            .get(usize::from(digit.wrapping_sub(b'1')))
            .ok_or(SearchAborted)?;
        let Some(text) = self
            .subject
            .get(capture.start..capture.end.ok_or(SearchAborted)?)
        else {
            return Ok(None);
        };
        self.add_steps(text.len() / 16)?;
        Ok(self.subject[position..]
            .starts_with(text)
            .then_some(position + text.len()))
    }

    /// Matches a balanced pair such as `%b()`.
    fn match_balanced(&mut self, position: usize, open: u8, close: u8) -> MatchResult {
        if self.subject.get(position) != Some(&open) {
            return Ok(None);
        }
        let mut unclosed = 1;
        for index in position + 1..self.subject.len() {
            self.add_steps(1)?;
            match self.subject[index] {
                byte if byte == close => unclosed -= 1,
                byte if byte == open => unclosed += 1,
                _ => {}
            }
            if unclosed == 0 {
                return Ok(Some(index + 1));
            }
        }
        Ok(None)
    }

    /// Tests the frontier pattern `%f[set]`. The bytes beyond both ends of the subject count as zero.
    fn is_frontier(&self, position: usize, item_start: usize, end: usize) -> bool {
        let class = &self.pattern[item_start..end];
        let byte = |index: usize| self.subject.get(index).copied().unwrap_or(0);
        !is_in_class(byte(position.wrapping_sub(1)), class) && is_in_class(byte(position), class)
    }

    fn matches_class_at(&self, position: usize, item_start: usize, end: usize) -> bool {
        self.subject
            .get(position)
            .is_some_and(|byte| is_in_class(*byte, &self.pattern[item_start..end]))
    }

    /// Returns the end offset of the single-character class that begins at `item_start`.
    fn find_class_end(&mut self, item_start: usize) -> Result<usize, SearchAborted> {
        let width = |position: usize| {
            self.pattern
                .get(position)
                .map(|byte| 1 + usize::from(*byte == b'%'))
        };
        let mut end = item_start + width(item_start).ok_or(SearchAborted)?;
        if self.pattern[item_start] == b'[' {
            end += usize::from(self.pattern.get(end) == Some(&b'^'));
            // The first member may be a bracket.
            end += width(end).ok_or(SearchAborted)?;
            while self.pattern.get(end) != Some(&b']') {
                end += width(end).ok_or(SearchAborted)?;
            }
            end += 1;
            self.add_steps((end - item_start) / 8)?;
        }
        if end > self.pattern.len() {
            Err(SearchAborted)
        } else {
            Ok(end)
        }
    }
}

fn is_in_class(byte: u8, class: &[u8]) -> bool {
    match class {
        [b'.'] => true,
        [b'%', character] => matches_escape(byte, *character),
        [b'[', b'^', set @ .., b']'] => !is_in_set(byte, set),
        [b'[', set @ .., b']'] => is_in_set(byte, set),
        _ => class == [byte],
    }
}

fn is_in_set(byte: u8, mut set: &[u8]) -> bool {
    loop {
        let (is_member, rest) = match set {
            [] => return false,
            [b'%', character, rest @ ..] => (matches_escape(byte, *character), rest),
            [first, b'-', last, rest @ ..] => ((*first..=*last).contains(&byte), rest),
            [member, rest @ ..] => (*member == byte, rest),
        };
        if is_member {
            return true;
        }
        set = rest;
    }
}

/// Returns whether `byte` matches `%` followed by `character`: a class such as `%a` or `%S`, or an escaped literal.
fn matches_escape(byte: u8, character: u8) -> bool {
    let is_member = match character.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == character,
    };
    is_member == character.is_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use luamino_engine::{Random, RngStream};
    use mlua::{Function, Lua, Table, Value};

    use super::{MatchMode, measure_pattern_cost};

    /// A matcher that diverged from Lua's could stop counting before Lua stops searching.
    #[test]
    fn match_count_equals_lua_gsub_for_random_patterns() {
        const ITEMS: &str = "a b ( ) . %a %S %( [ab] [^a] []a] [a-c(] [%]-] [a-] * + - ? () (a) (.-) %1 %2 %b() %f[a] ^ $ % [";
        let items: Vec<&str> = ITEMS.split(' ').collect();
        let lua = Lua::new();
        let gsub: Function = lua
            .globals()
            .get::<Table>("string")
            .unwrap()
            .get("gsub")
            .unwrap();
        let mut random = Random::new(1, RngStream::Rules);
        let mut pick = |choices: &[&str], max_count: u64| -> String {
            let length = random.next_integer_up_to(max_count);
            (0..length)
                .map(|_| choices[random.next_integer_up_to(choices.len() as u64 - 1) as usize])
                .collect()
        };
        let mut matching_case_count = 0;
        for _ in 0..30_000 {
            let subject = pick(&["a", "a", "b", "(", ")", "]", " ", "-", "^"], 12);
            let pattern = pick(&items, 5);
            let Ok((_, match_count)) = gsub.call::<(Value, u64)>((&*subject, &*pattern, "")) else {
                measure_pattern_cost(
                    subject.as_bytes(),
                    pattern.as_bytes(),
                    0,
                    MatchMode::All,
                    u64::MAX,
                );
                continue;
            };
            let cost = measure_pattern_cost(
                subject.as_bytes(),
                pattern.as_bytes(),
                0,
                MatchMode::UpTo(99),
                u64::MAX,
            );
            assert_eq!(cost.match_count, match_count, "{pattern:?} in {subject:?}");
            matching_case_count += u32::from(match_count > 0);
        }
        assert!(matching_case_count > 5_000);
    }
}
