//! Errors: the call to the program's handler, and the handlers of a program that has none.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int};
use std::io::Write;
use std::{mem, ptr, slice};

use crate::arguments::{Named, Refusal};
use crate::displaced::Naming;
use crate::displaced::loader::{self, Definition};
use crate::stamp::abort_on_panic;

/// Netlib's handlers swap positions while this is set. Ours are true already.
///
/// cbindgen:ignore
#[unsafe(export_name = "RowMajorStrg")]
static mut ROW_MAJOR_STORAGE: c_int = 0;

/// Netlib's testers link to this.
///
/// cbindgen:ignore
#[unsafe(export_name = "CBLAS_CallFromC")]
static mut CALL_FROM_C: c_int = 0;

// Positions are 64-bit integers, which on a little-endian machine also suit a handler that expects 32 bits.
type FortranHandler = unsafe extern "C-unwind" fn(name: *const u8, position: *const i64, name_length: usize);
type CHandler = unsafe extern "C-unwind" fn(position: i64, name: *const c_char, format: *const c_char, ...);
type MklHandler = unsafe extern "C-unwind" fn(name: *const u8, position: i64);

/// The longest routine name that is passed on or printed, as in LAPACK.
const NAME_LIMIT: usize = 32;

thread_local! {
    /// What our own handlers print beside the position, which is all that their signatures carry.
    static CULPRIT: Cell<Option<(Language, Refusal)>> = const { Cell::new(None) };
}

/// The interface through which a call came.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Fortran,
}

/// What an error report needs to know of a routine.
pub struct Routine {
    /// Such as `dgemm`, or the whole of a name that is our own.
    pub name: &'static str,
    /// The names of its CBLAS arguments.
    pub arguments: &'static [&'static str],
}

impl Routine {
    /// Calls the error handler, which may `longjmp` or throw: so nothing here needs dropping.
    #[cold]
    #[inline(never)]
    pub fn refuse(&self, language: Language, naming: Naming, refusal: Refusal) {
        let culprit = match refusal {
            // A field is its argument's fault.
            Refusal::Argument(named) => named.name.split_once('.').map_or(named.name, |(argument, _)| argument),
            Refusal::Number(named) => named.name,
            // A handler can be told only of an argument, so it hears of the first array.
            Refusal::Gpu(cause) => {
                tileblas::say(format_args!("{}: cannot compute on arrays in GPU memory: {cause}", self.name));
                "a"
            }
        };
        let passed = self.arguments.iter().filter(|&&name| language == Language::C || name != "layout");
        let position = 1 + passed.take_while(|&&name| name != culprit).count() as i64;
        let mut name = [0; NAME_LIMIT];
        CULPRIT.set(Some((language, refusal)));
        // SAFETY: the handlers get the arguments that the standard gives them. Our names are shorter than the buffer.
        unsafe {
            if language == Language::C {
                let prefix = if self.name.starts_with("tileblas_") { "" } else { "cblas_" };
                let _ = write!(&mut name[..], "{prefix}{}", self.name);
                (&raw mut ROW_MAJOR_STORAGE).write_volatile(0);
                c_handler(naming)(position, name.as_ptr().cast(), c"".as_ptr());
            } else {
                let _ = write!(&mut name[..], "{:<6}", self.name);
                name.make_ascii_uppercase();
                fortran_handler(naming)(name.as_ptr(), &position, self.name.len().max(6));
            }
        }
        CULPRIT.set(None);
    }
}

/// Hides where a function pointer came from, or LLVM would inline our handler in place of the program's.
fn interposable<F: Copy>(function: &'static F) -> F {
    // SAFETY: it is a reference.
    unsafe { ptr::read_volatile(function) }
}

fn fortran_handler(naming: Naming) -> FortranHandler {
    static HANDLERS: [FortranHandler; 2] = [xerbla_, xerbla_64_];
    interposable(&HANDLERS[usize::from(naming == Naming::Suffixed)])
}

fn c_handler(naming: Naming) -> CHandler {
    // SAFETY: a variadic call that passes only integers and pointers is an ordinary call to a function that takes them.
    static HANDLERS: [CHandler; 2] = unsafe { mem::transmute([cblas_xerbla as *const (), cblas_xerbla_64 as _]) };
    interposable(&HANDLERS[usize::from(naming == Naming::Suffixed)])
}

/// Our own handler: it defers to the one that it hides, or else prints a line.
///
/// # Safety
/// `next` names a handler of `language`, and `name` is what such a handler takes.
unsafe fn handle(next: &CStr, language: Language, name: &[u8], position: c_int) {
    let culprit = CULPRIT.take();
    let (start, position) = (name.as_ptr(), i64::from(position));
    let Some(next) = abort_on_panic(|| loader::next(next).or_else(|| loader::seen_from_the_caller(next))) else {
        return abort_on_panic(|| print(name, position, culprit));
    };
    // SAFETY: the caller's promise.
    unsafe {
        match language {
            Language::C if loader::seen_from(next.as_ptr(), c"mkl_set_xerbla").is_some() => {
                mem::transmute::<Definition, MklHandler>(next)(start, position)
            }
            Language::C => mem::transmute::<Definition, CHandler>(next)(position, start.cast(), c"".as_ptr()),
            Language::Fortran => mem::transmute::<Definition, FortranHandler>(next)(start, &position, name.len()),
        }
    }
}

fn print(routine: &[u8], position: i64, culprit: Option<(Language, Refusal)>) {
    let detail = match culprit {
        Some((Language::Fortran, Refusal::Argument(Named { name, value }))) if is_option(name) => {
            format!(" ({name} = '{}')", letter(value).escape_ascii())
        }
        Some((_, Refusal::Number(Named { name, value }))) => format!(" ({name} = {value:?})"),
        Some((_, Refusal::Argument(Named { name, value }))) => format!(" ({name} = {value})"),
        Some((_, Refusal::Gpu(_))) => return,
        None => String::new(),
    };
    let routine = routine.trim_ascii_end().escape_ascii();
    tileblas::say(format_args!("{routine}: argument {position}{detail} is not valid"));
}

fn is_option(name: &str) -> bool {
    name.starts_with("trans") || ["order", "uplo", "diag", "side"].contains(&name)
}

/// The letter behind a refused option: an unknown one, or a transpose that the routine does not take.
fn letter(code: isize) -> u8 {
    use crate::options::{Choice, Trans};
    if code > 0 { Trans::VALUES[code as usize - Trans::FIRST as usize].0 } else { code.unsigned_abs() as u8 }
}

/// A name from Fortran, or from C code that ends it with a zero and passes no length.
unsafe fn fortran_name<'a>(name: *const u8, length: usize) -> &'a [u8] {
    // Older compilers pass the length as an `int`.
    let limit = NAME_LIMIT.min(length as u32 as usize);
    // SAFETY: the caller's name has `length` bytes, or a zero before that.
    unsafe { slice::from_raw_parts(name, libc::strnlen(name.cast(), limit)) }
}

macro_rules! handlers {
    ($naming:ident, $c:ident $c_name:literal, $fortran:ident $fortran_name:literal, $($array:ident)*) => {
        /// cbindgen:ignore
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $c(position: *const c_char, name: *const c_char, _format: *const c_char) {
            // MKL's own routines pass the name first. No string lies in the first page, and no position beyond it.
            let (position, name) = if (name.addr() as u32) < 4096 && position.addr() as u32 >= 4096 {
                (name, position)
            } else {
                (position, name)
            };
            // SAFETY: the name is a C string.
            unsafe { handle($c_name, Language::C, CStr::from_ptr(name).to_bytes(), position.addr() as c_int) }
        }

        /// cbindgen:ignore
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $fortran(name: *const u8, position: *const i64, length: usize) {
            // SAFETY: the standard's arguments. The low half of a position is all of it.
            unsafe { handle($fortran_name, Language::Fortran, fortran_name(name, length), *position.cast()) }
        }

        $(
            /// cbindgen:ignore
            #[unsafe(no_mangle)]
            unsafe extern "C-unwind" fn $array(name: *const u8, length: *const c_int, position: *const c_int) {
                // SAFETY: as above.
                unsafe {
                    let name = fortran_name(name, (*length).max(0) as usize);
                    let mut padded = [b' '; NAME_LIMIT];
                    padded[..name.len()].copy_from_slice(name);
                    fortran_handler(Naming::$naming)(padded.as_ptr(), &i64::from(*position), NAME_LIMIT);
                }
            }
        )*
    };
}

handlers!(Plain, cblas_xerbla c"cblas_xerbla", xerbla_ c"xerbla_", xerbla_array_ scipy_xerbla_array_);
handlers!(Suffixed, cblas_xerbla_64 c"cblas_xerbla_64", xerbla_64_ c"xerbla_64_", xerbla_array_64_);
