//! Binds a case's arguments once, then calls a function of any BLAS signature at the cost of a direct call.
//!
//! On x86-64 and AArch64 Linux, integers and pointers each fill one word, in registers and then on the stack, while
//! floating-point arguments have registers of their own and unused arguments are harmless. So every signature is a
//! prefix of "20 words and 2 doubles".

use std::ffi::c_void;

use anyhow::{Result, ensure};
use num_complex::{Complex32, Complex64};

use crate::blas::{Arg, BYTE_OFFSET, COSINE, Case, Formula, Precision, SINE, Storage};
use crate::symbols::{COL_MAJOR, ROW_MAJOR};

const MOST_WORDS: usize = 20;

/// How a function takes its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Convention {
    Cblas,
    /// gfortran's: everything by reference, and complex results by value.
    Fortran,
    /// The same, but complex results go through a hidden first argument.
    IntelFortran,
    /// A stream, then as CBLAS. Returns a status.
    Stream(u64),
    /// A cuBLAS or cuBLASXt handle, then Fortran's order with integers by value. Returns a status.
    Cublas(u64),
}

/// A function in a loaded library.
#[derive(Clone, Copy)]
pub struct Function {
    pub address: *const c_void,
    pub convention: Convention,
}

enum Returns {
    Nothing,
    Status,
    Index {
        first: i32,
    },
    Value(Precision),
    /// A value in the cell with this index.
    Cell(usize, Precision),
}

/// A function with its arguments.
pub struct Call {
    function: Function,
    pub words: Vec<u64>,
    /// A float is passed as the low half of a double's bits.
    floats: Vec<f64>,
    /// The arguments that are passed by reference.
    cells: Vec<Vec<u8>>,
    returns: Returns,
    /// Whether each argument is a list with an entry for one group.
    takes_lists: bool,
}

fn result_precision(case: &Case) -> Precision {
    match case.routine.formula {
        Formula::Dot(_) if case.name() == "dsdot" => Precision::D,
        Formula::Dot(_) => case.precision,
        _ => case.precision.real(),
    }
}

impl Call {
    /// The result that a reduction has written to GPU memory, counting indices from 0.
    pub fn decode(&self, case: &Case, bytes: [u8; 16]) -> Complex64 {
        if case.routine.formula != Formula::MaxIndex {
            return result_precision(case).read(&bytes, 0);
        }
        // cuBLAS writes 32 bits, and counts from 1.
        (f64::from(u128::from_le_bytes(bytes) as u32) - f64::from(!self.is_cblas())).into()
    }

    /// Binds `case`, whose arrays lie at `addresses`. On a GPU, a reduction's result goes to the last of them.
    pub fn new(function: Function, case: &Case, addresses: &[u64]) -> Self {
        let takes_lists = case.routine.takes(Arg::GroupSize);
        let mut call =
            Self { function, words: vec![], floats: vec![], cells: vec![], returns: Returns::Nothing, takes_lists };
        let (convention, routine, precision) = (function.convention, case.routine, case.precision);
        let is_complex_dot = precision.is_complex() && matches!(routine.formula, Formula::Dot(_));
        call.returns = match (convention, routine.formula) {
            (Convention::Stream(_) | Convention::Cublas(_), _) => Returns::Status,
            (_, Formula::MaxIndex | Formula::MinIndex) => Returns::Index { first: call.is_fortran().into() },
            _ if routine.is_reduction() => Returns::Value(result_precision(case)),
            _ => Returns::Nothing,
        };
        match convention {
            Convention::Stream(word) | Convention::Cublas(word) => call.words.push(word),
            Convention::IntelFortran if is_complex_dot => call.push_result(precision),
            _ => {}
        }
        if call.is_cblas() && routine.level() > 1 && routine.formula != Formula::Quantised {
            call.words.push(if case.row_major { ROW_MAJOR } else { COL_MAJOR } as u64);
        }
        call.push_arguments(case, addresses);
        match convention {
            Convention::Cblas if is_complex_dot => call.push_result(precision),
            // Newer OpenBLAS takes two transposes here, which the others ignore.
            Convention::Fortran if routine.family() == "geadd" => {
                [b'N'; 2].into_iter().for_each(|letter| call.push_option(Arg::Trans, letter))
            }
            Convention::Stream(_) | Convention::Cublas(_) if routine.is_reduction() => {
                call.words.extend(addresses.last());
            }
            // The hidden lengths of the option strings.
            Convention::Fortran | Convention::IntelFortran => call.words.extend(routine.options().map(|_| 1)),
            // cuBLAS's trmm has a separate output, and works in place if that repeats B.
            Convention::Cublas(_) if routine.family() == "trmm" => {
                call.words.extend_from_within(call.words.len() - 2..)
            }
            _ => {}
        }
        assert!(call.words.len() <= MOST_WORDS && call.floats.len() <= 2);
        call
    }

    fn is_cblas(&self) -> bool {
        matches!(self.function.convention, Convention::Cblas | Convention::Stream(_))
    }

    fn is_fortran(&self) -> bool {
        matches!(self.function.convention, Convention::Fortran | Convention::IntelFortran)
    }

    fn push_arguments(&mut self, case: &Case, addresses: &[u64]) {
        let (precision, real) = (case.precision, case.precision.real());
        let mut arrays = case.operands().into_iter().zip(addresses).peekable();
        for &arg in case.routine.args {
            match arg {
                // cuBLAS's nearest to gemmtr is syrkx, whose one transpose implies the other.
                Arg::TransB if case.routine.takes(Arg::Uplo) && !self.is_cblas() && !self.is_fortran() => {}
                Arg::Side | Arg::Uplo | Arg::Trans | Arg::TransB | Arg::Diag => {
                    self.push_option(arg, case.letter(arg).expect("the routine has this option"));
                }
                Arg::M | Arg::N | Arg::K | Arg::Kl | Arg::Ku | Arg::Count => {
                    self.push_integer(case.size(arg).expect("the routine has this dimension"));
                }
                Arg::GroupSize => {
                    self.takes_lists = false;
                    self.push_integer(1);
                    self.takes_lists = true;
                    self.push_integer(case.size(arg).expect("the routine has this dimension"));
                }
                Arg::Order if self.is_fortran() => self.push_cell(b"C".into()),
                Arg::Order => {}
                Arg::NewStride => self.push_integer(case.rearranged().expect("the routine works in place").stride),
                Arg::Multiplier => self.push_integer(case.quantisation().1),
                Arg::Alpha => self.push_scalar(precision, case.alpha()),
                Arg::RealAlpha => self.push_scalar(real, case.alpha()),
                Arg::Beta => self.push_scalar(precision, case.beta()),
                Arg::RealBeta => self.push_scalar(real, case.beta()),
                Arg::Cosine => self.push_scalar(real, COSINE.into()),
                Arg::Sine => self.push_scalar(real, SINE.into()),
                Arg::Rotation => self.push_numbers(real, &[-1.0, COSINE, -SINE, SINE, COSINE].map(Complex64::from)),
                Arg::Matrix | Arg::Vector => {
                    let (operand, &address) = arrays.next().expect("each array argument has an operand");
                    match case.size(Arg::GroupSize) {
                        Some(count) => {
                            let start = |member: usize| address + (member * operand.span() * precision.bytes()) as u64;
                            self.push_cell((0..count).flat_map(|member| start(member).to_ne_bytes()).collect());
                        }
                        None => self.words.push(address),
                    }
                    if case.routine.formula == Formula::Quantised {
                        self.push_integer(arrays.peek().map_or(case.quantisation().0, |_| BYTE_OFFSET.into()));
                    }
                    if operand.storage != Storage::Packed {
                        self.push_integer(operand.stride);
                    }
                    if case.routine.takes(Arg::Count) {
                        self.push_integer(operand.span());
                    }
                }
            }
        }
    }

    fn push_option(&mut self, option: Arg, letter: u8) {
        let (cblas, cublas) = match (option, letter) {
            (Arg::Side, b'L') => (141, 0),
            (Arg::Side, _) => (142, 1),
            (Arg::Uplo, b'U') => (121, 1),
            (Arg::Uplo, _) => (122, 0),
            (Arg::Diag, b'N') => (131, 0),
            (Arg::Diag, _) => (132, 1),
            (_, b'N') => (111, 0),
            (_, b'T') => (112, 1),
            _ => (113, 2),
        };
        if self.is_fortran() {
            self.push_cell(vec![letter, 0]);
        } else if self.takes_lists {
            self.push_integer(cblas as usize);
        } else {
            self.words.push(if self.is_cblas() { cblas } else { cublas });
        }
    }

    /// A little-endian word reads the same as a 32-bit integer and as a 64-bit one.
    fn push_integer(&mut self, value: usize) {
        if self.is_fortran() || self.takes_lists {
            self.push_cell(value.to_le_bytes().into());
        } else {
            self.words.push(value as u64);
        }
    }

    fn push_scalar(&mut self, precision: Precision, value: Complex64) {
        match precision {
            _ if self.takes_lists => self.push_numbers(precision, &[value]),
            Precision::S if self.is_cblas() => self.floats.push(f64::from_bits((value.re as f32).to_bits().into())),
            Precision::D if self.is_cblas() => self.floats.push(value.re),
            _ => self.push_numbers(precision, &[value]),
        }
    }

    fn push_numbers(&mut self, precision: Precision, values: &[Complex64]) {
        // malloc aligns 16 bytes or more as cuBLAS's complex type requires.
        let mut cell = vec![0; (values.len() * precision.bytes()).max(16)];
        values.iter().enumerate().for_each(|(index, &value)| precision.write(&mut cell, index, value));
        self.push_cell(cell);
    }

    fn push_result(&mut self, precision: Precision) {
        self.returns = Returns::Cell(self.cells.len(), precision);
        self.push_numbers(precision, &[f64::NAN.into()]);
    }

    fn push_cell(&mut self, mut cell: Vec<u8>) {
        self.words.push(cell.as_mut_ptr() as u64);
        self.cells.push(cell);
    }

    /// Calls the function `times` times, at least once, and gives a reduction's result, counting indices from 0.
    ///
    /// # Safety
    /// The function must be the case's routine in the stated convention, and still loaded. The arrays must be
    /// allocated and not borrowed.
    pub unsafe fn repeat(&self, times: u64) -> Result<Complex64> {
        // SAFETY: the caller vouches for the function, and `returns` was derived from its routine.
        unsafe {
            Ok(match self.returns {
                Returns::Nothing => {
                    self.invoke::<()>(times);
                    0.0.into()
                }
                Returns::Status => {
                    for _ in 0..times {
                        let status = self.invoke::<i32>(1);
                        ensure!(status == 0, "the call returned status {status}");
                    }
                    0.0.into()
                }
                Returns::Index { first } => (f64::from(self.invoke::<i32>(times)) - f64::from(first)).into(),
                Returns::Value(Precision::S) => f64::from(self.invoke::<f32>(times)).into(),
                Returns::Value(Precision::D) => self.invoke::<f64>(times).into(),
                Returns::Value(Precision::C) => {
                    let value = self.invoke::<Complex32>(times);
                    Complex64::new(value.re.into(), value.im.into())
                }
                Returns::Value(_) => self.invoke::<Complex64>(times),
                Returns::Cell(index, precision) => {
                    self.invoke::<()>(times);
                    precision.read(&self.cells[index], 0)
                }
            })
        }
    }

    /// # Safety
    /// As for `repeat`, and the function must return an `R`.
    unsafe fn invoke<R>(&self, times: u64) -> R {
        let words: [u64; MOST_WORDS] = std::array::from_fn(|i| self.words.get(i).copied().unwrap_or(0));
        let [x, y] = std::array::from_fn(|i| self.floats.get(i).copied().unwrap_or(0.0));
        macro_rules! call_with {
            (@word $index:literal) => { u64 };
            ($($index:literal)*) => {{
                type Signature<R> = extern "C" fn($(call_with!(@word $index),)* f64, f64) -> R;
                // SAFETY: this passes the function's own arguments in their own places; see the module's comment.
                let function = unsafe { std::mem::transmute::<*const c_void, Signature<R>>(self.function.address) };
                for _ in 1..times {
                    function($(words[$index],)* x, y);
                }
                function($(words[$index],)* x, y)
            }};
        }
        // Each word past the sixth costs a push, so the loop has few more than it needs.
        match self.words.len() {
            ..=6 => call_with!(0 1 2 3 4 5),
            7..=9 => call_with!(0 1 2 3 4 5 6 7 8),
            10..=12 => call_with!(0 1 2 3 4 5 6 7 8 9 10 11),
            13..=16 => call_with!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15),
            _ => call_with!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19),
        }
    }
}
