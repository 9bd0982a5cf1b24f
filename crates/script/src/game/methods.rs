//! Registers the Rust methods of `game` and `game.field`, with argument naming, access checks and effort metering.

use std::cell::OnceCell;
use std::rc::Rc;

use mlua::{Function, IntoLuaMulti, Lua, Table, Value};

use super::context::SharedContext;
use crate::parse::ValueNode;
use crate::vm::effort;

/// The kind of access that a method needs, which determines where scripts may call it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    /// The method presents something or draws a random number. Allowed in decisions, but not in drawing functions.
    SideEffect,
    Write,
}

/// Adds methods to `game` or `game.field`.
pub(super) struct MethodRegistry<'a> {
    pub lua: &'a Lua,
    pub context: &'a Rc<SharedContext>,
    pub owner_name: &'static str,
    pub owner: &'a Table,
    pub members: &'a Table,
}

impl MethodRegistry<'_> {
    /// Registers `body` as the method `name`. `parameters` names its arguments, at most three, in error messages.
    pub(super) fn add<const N: usize, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        parameters: [&'static str; N],
        access: Access,
        body: impl Fn(&SharedContext, &Lua, [ValueNode; N]) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let owner_name = self.owner_name;
        // Most methods are never called, so the names are formatted on the first call.
        let names = OnceCell::new();
        let format_names = move || {
            let method_name = format!("{owner_name}:{name}");
            (
                parameters.map(|parameter| format!("{method_name}: {parameter}")),
                method_name,
            )
        };
        let (context, owner) = (self.context.clone(), self.owner.to_pointer());
        let method = move |lua: &Lua, (this, a, b, c): (Value, Value, Value, Value)| {
            let (parameters, method_name) = names.get_or_init(format_names);
            if this.to_pointer() != owner {
                return Err(mlua::Error::runtime(format!(
                    "write {method_name}(...) with a colon, not a dot"
                )));
            }
            if access == Access::Write {
                context.reject_in_decision(method_name)?;
                context.check_event_limit(lua)?;
            } else if access == Access::SideEffect {
                context.reject_in_drawing(method_name)?;
            }
            if access != Access::Read {
                effort::add_units(effort::PER_MUTATION);
            }
            let mut values = [a, b, c].into_iter();
            let arguments = parameters
                .each_ref()
                .map(|name| ValueNode::from_root(name, values.next().unwrap_or_default()));
            let result = body(&context, lua, arguments)?;
            context.runtime.charge(lua, 0, &|| method_name.clone())?;
            Ok(result)
        };
        self.members
            .raw_set(name, self.lua.create_function(method)?)
    }
}

/// Makes the empty table `owner` a proxy: reads look in `members` and then call `read`, and writes call `write`.
pub(super) fn install_proxy_metatable(
    lua: &Lua,
    owner: &Table,
    members: &Table,
    read: Function,
    write: Function,
) -> mlua::Result<()> {
    members.set_metatable(Some(lua.create_table_from([("__index", read)])?))?;
    let metatable = lua.create_table_from([("__index", members)])?;
    metatable.raw_set("__newindex", write)?;
    metatable.raw_set("__metatable", false)?;
    owner.set_metatable(Some(metatable))
}
