//! The `tileblas` command.

mod bystander;
mod library;
mod run;
mod supervise;
#[expect(dead_code, reason = "only the library adds to them")]
#[path = "../../../src/log/totals.rs"]
mod totals;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use serde_json::Value;

use library::Library;

/// The status of our own failures, as in `env` and `timeout`.
const FAILED: u8 = 125;

/// Runs a program on tileblas, and shows what tileblas finds on this machine.
#[derive(Parser)]
#[command(name = "tileblas", version)]
struct Options {
    /// The library to use, by path or by name [default: the one installed with this command]
    #[arg(long, global = true)]
    library: Option<PathBuf>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Run a program with tileblas preloaded, then show its calls on stderr
    Run {
        /// Neither time the calls nor show them
        #[arg(long, short)]
        quiet: bool,
        /// The program and its arguments
        #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
        command: Vec<OsString>,
    },
    /// Show the CPU's kernels, the threads, the GPU and the settings in force
    Info {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

fn main() -> ExitCode {
    let Options { library, action } = Options::parse();
    let outcome = Library::open(&library.unwrap_or_else(library::installed)).and_then(|library| match action {
        Action::Run { quiet, command } => run::run(&library, &command, quiet),
        Action::Info { json } => info(&library, json).map(|()| ExitCode::SUCCESS),
    });
    outcome.unwrap_or_else(|error| {
        say(format_args!("{error:#}"));
        FAILED.into()
    })
}

fn info(library: &Library, json: bool) -> Result<()> {
    let text = format!("library: {}\n{}", library.path.display(), library.info()?);
    let mut facts = text.lines().filter_map(|line| line.split_once(": "));
    let mut out = std::io::stdout();
    if json {
        let typed = |value: &str| value.parse::<u64>().map_or_else(|_| Value::from(value), Value::from);
        let object: Value = facts.map(|(name, value)| (name, typed(value))).collect();
        return Ok(writeln!(out, "{object:#}")?);
    }
    Ok(facts.try_for_each(|(name, value)| writeln!(out, "{name:<12}{value}"))?)
}

/// Writes to stderr in one piece, since MPI ranks share it. If it is closed, the exit status still has to be the program's.
fn say(message: std::fmt::Arguments<'_>) {
    let _ = std::io::stderr().write_all(format!("tileblas: {message}\n").as_bytes());
}
