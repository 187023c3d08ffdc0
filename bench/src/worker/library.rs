//! A loaded library, and the names under which it has each routine.

use std::ffi::{CStr, c_char, c_int, c_void};

use anyhow::Result;

use super::call::{Convention, Function};
use super::cublas;
use super::cuda::Gpu;
use crate::blas::{Case, Formula};
use crate::contender::{Api, Contender};
use crate::symbols::Symbols;

/// A contender's library.
pub struct Library {
    pub api: Api,
    library: Symbols,
    contender: Contender,
    /// The stream or cuBLAS handle that calls take first.
    handle: u64,
}

impl Library {
    /// Loads the library and, if it has one, creates its handle.
    pub fn load(contender: &Contender, gpu: Option<&Gpu>) -> Result<Self> {
        let library = Symbols::load(&contender.path)?;
        let stream = gpu.map_or(0, |gpu| gpu.stream);
        let handle = match contender.api {
            Api::Standard | Api::Stream => stream,
            Api::Cublas => cublas::handle(&library, stream)?,
            Api::CublasXt { tile } => cublas::xt_handle(&library, tile)?,
        };
        Ok(Self { api: contender.api, library, contender: contender.clone(), handle })
    }

    /// # Safety
    /// `T` must be the type of a pointer to the symbol.
    unsafe fn symbol<T: Copy>(&self, name: &str) -> Option<T> {
        let Contender { prefix, suffix, .. } = &self.contender;
        // SAFETY: the caller vouches for the type.
        unsafe { self.library.get(&format!("{prefix}{name}{suffix}")) }.ok()
    }

    /// The library's own account of its version and kernels, or else its path.
    pub fn describe(&self) -> String {
        type Text = unsafe extern "C" fn() -> *const c_char;
        // SAFETY: these are the signatures in each library's header, and each gives a terminated string.
        unsafe {
            let text = |pointer| CStr::from_ptr(pointer).to_string_lossy().trim().to_owned();
            let openblas = || {
                let config = self.symbol::<Text>("openblas_get_config")?;
                let core = self.symbol::<Text>("openblas_get_corename")?;
                Some(format!("{}, with its {} kernels", text(config()), text(core())))
            };
            let blis = || {
                self.symbol::<unsafe extern "C" fn()>("bli_init")?();
                let version = self.symbol::<Text>("bli_info_get_version_str")?;
                let id = self.symbol::<unsafe extern "C" fn() -> c_int>("bli_arch_query_id")?;
                let name = self.symbol::<unsafe extern "C" fn(c_int) -> *const c_char>("bli_arch_string")?;
                Some(format!("BLIS {}, with its {} kernels", text(version()), text(name(id()))))
            };
            let mkl = || {
                let mut buffer = [0; 256];
                self.symbol::<unsafe extern "C" fn(*mut c_char, c_int)>("MKL_Get_Version_String")?(
                    buffer.as_mut_ptr(),
                    255,
                );
                Some(text(buffer.as_ptr()))
            };
            openblas().or_else(blis).or_else(mkl).unwrap_or_else(|| self.contender.path.display().to_string())
        }
    }

    /// The function that computes a case, if there is one.
    pub fn find(&self, case: &Case) -> Option<Function> {
        self.candidates(case).into_iter().find_map(|(name, convention)| {
            // SAFETY: any symbol can be read as an address.
            unsafe { self.symbol::<*const c_void>(&name) }.map(|address| Function { address, convention })
        })
    }

    /// Readies the handle for calls of this case.
    pub fn configure(&self, case: &Case) -> Result<()> {
        match self.api {
            Api::Cublas => cublas::set_pointer_mode(&self.library, self.handle, case.routine.is_reduction()),
            _ => Ok(()),
        }
    }

    /// The symbols that would serve, best first.
    fn candidates(&self, case: &Case) -> Vec<(String, Convention)> {
        let name = case.name();
        match self.api {
            Api::Standard if case.routine.formula == Formula::Quantised => {
                vec![(format!("tileblas_{name}"), Convention::Cblas)]
            }
            Api::Standard => self.standard_names(case),
            Api::Stream => vec![(format!("tileblas_cuda_{name}"), Convention::Stream(self.handle))],
            Api::Cublas | Api::CublasXt { .. } => {
                cublas::name(case, self.api).map(|name| (name, Convention::Cublas(self.handle))).into_iter().collect()
            }
        }
    }

    /// Some libraries export only the Fortran names, and some know a routine by another name.
    fn standard_names(&self, case: &Case) -> Vec<(String, Convention)> {
        let alias = case.name().replace("sbgemm", "gemm_bf16bf16f32").replace("shgemm", "gemm_f16f16f32");
        let names = [case.name(), alias.replace("gemmtr", "gemmt")];
        // Versions of OpenBLAS disagree about the C arguments of geadd.
        let prefers_fortran = case.fortran || case.routine.family() == "geadd";
        let is_complex_dot = case.precision.is_complex() && matches!(case.routine.formula, Formula::Dot(_));
        let sub = if is_complex_dot { "_sub" } else { "" };
        let convention =
            if self.contender.name.starts_with("mkl") { Convention::IntelFortran } else { Convention::Fortran };
        let cblas =
            names.iter().filter(|_| !prefers_fortran).map(|name| (format!("cblas_{name}{sub}"), Convention::Cblas));
        let fortran = names.iter().filter(|_| !case.row_major).map(|name| (format!("{name}_"), convention));
        cblas.chain(fortran).collect()
    }
}
