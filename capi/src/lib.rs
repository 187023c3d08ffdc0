//! The C ABI of tileblas. It checks arguments and turns them into views, and does no arithmetic.

#[macro_use]
mod kinds;
#[macro_use]
mod stamp;

mod arguments;
mod displaced;
mod handlers;
mod level3;
mod operands;
mod options;
