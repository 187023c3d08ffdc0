//! The C ABI of tileblas. It checks arguments and turns them into views, and does no arithmetic.

#[macro_use]
mod kinds;
#[macro_use]
mod stamp;
#[macro_use]
mod symbols;

mod arguments;
mod batch;
mod control;
mod copies;
mod displaced;
mod handlers;
mod layouts;
mod level1;
mod level2;
mod level3;
mod narrow;
mod operands;
mod options;
mod prepacked;
mod rotations;
mod status;
