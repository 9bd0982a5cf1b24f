//! Interns the names that are repeatedly passed to Lua. Creating a Lua string costs as much as a short handler, so
//! each is created once.

use std::cell::RefCell;

use mlua::{IntoLua, Lua, Value};
use rustc_hash::FxHashMap;

/// A cache of Lua strings. Entries are never evicted, so use it only for names that the host or the rules define.
#[derive(Default)]
pub(super) struct StringCache(RefCell<FxHashMap<Box<str>, Value>>);

#[derive(Clone, Copy)]
pub(super) struct InternedString<'a>(&'a StringCache, &'a str);

impl StringCache {
    pub(super) fn intern<'a>(&'a self, name: &'a str) -> InternedString<'a> {
        InternedString(self, name)
    }
}

impl IntoLua for InternedString<'_> {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let Self(StringCache(cache), name) = self;
        if let Some(string) = cache.borrow().get(name) {
            return Ok(string.clone());
        }
        let string = name.into_lua(lua)?;
        cache.borrow_mut().insert(name.into(), string.clone());
        Ok(string)
    }
}
