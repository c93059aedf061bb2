//! Rule packs as they are written and as they are compiled, which of them an operator trusts, and
//! the sandbox that their scripts run in. It knows nothing of reports or scores, and no rule is
//! written in it: the built-in ones are data in `soulsieve-rulepacks`.

#![warn(unreachable_pub)]

pub mod hit;
pub mod pack;
pub mod script;
