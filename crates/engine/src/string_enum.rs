//! A macro for enums that scripts refer to by string.

/// Defines an enum with a Lua name for each variant: `NAMED` lists the pairs, and `name` returns one name.
macro_rules! string_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub const NAMED: &'static [(&'static str, Self)] = &[$(($text, Self::$variant)),+];

            pub fn name(self) -> &'static str {
                Self::NAMED[self as usize].0
            }
        }
    };
}
pub(crate) use string_enum;
