//! The library exports the names in `exports.txt`, and besides them only names that start with `tileblas_`.

use std::collections::BTreeSet;
use std::process::Command;

#[test]
fn exactly_the_listed_names_are_exported() {
    let nm = Command::new("nm").args(["--dynamic", "--defined-only", "--just-symbols", env!("LIBRARY")]).output();
    let symbols = String::from_utf8(nm.unwrap().stdout).unwrap();
    let exported: BTreeSet<&str> = symbols.lines().filter(|name| !name.starts_with("tileblas_")).collect();
    let lines = include_str!("exports.txt").lines().filter(|line| !line.starts_with('#'));
    let listed: BTreeSet<&str> = lines.flat_map(str::split_whitespace).collect();
    let (missing, extra) = (&listed - &exported, &exported - &listed);
    assert!(missing.is_empty() && extra.is_empty(), "missing: {missing:?}\nnot listed: {extra:?}");
}
