//! What the dynamic loader would have bound a name to, had we not been there.

use std::ffi::{CStr, CString, c_void};
use std::ptr::{NonNull, null};

use tileblas::visit_objects;

/// The address of a function.
pub type Definition = NonNull<c_void>;

/// Whether the loader binds other objects' calls to us: not if we were linked statically, or opened privately.
pub fn we_interpose() -> bool {
    // SAFETY: a null path names the global scope.
    unsafe { lookup(null(), c"tileblas_version") }.is_some()
}

/// The definition after ours in the global scope, which every object sees before its own dependencies.
pub fn next(name: &CStr) -> Option<Definition> {
    // SAFETY: the name is a C string.
    NonNull::new(unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr()) })
}

/// The definition among the dependencies of the library that holds `address`.
pub fn seen_from(address: *const c_void, name: &CStr) -> Option<Definition> {
    let mut info = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success the structure is filled, and holds a path. The main program's opens nothing.
    unsafe { (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| lookup(info.assume_init().dli_fname, name))? }
}

/// The definitions among the dependencies of every other library, if we are preloaded.
///
/// Otherwise the program was built on us, and may have opened another BLAS only to call it by address.
pub fn seen_from_anywhere(name: &CStr) -> Vec<Definition> {
    if !std::env::var_os("LD_PRELOAD").is_some_and(|list| list.to_string_lossy().contains("tileblas")) {
        return Vec::new();
    }
    let mut paths = paths();
    paths.retain(|path| !path.is_empty() && !path.to_string_lossy().contains("libtileblas"));
    // SAFETY: the paths are C strings.
    paths.iter().filter_map(|path| unsafe { lookup(path.as_ptr(), name) }).collect()
}

/// The definition that the plugin whose code has called us would have been bound to, unless it is the global one.
pub fn seen_from_the_caller(name: &CStr) -> Option<Definition> {
    let mut frames = [std::ptr::null_mut(); 64];
    // SAFETY: the count is that of the frames, and a null path names the global scope.
    let (depth, global) = unsafe { (libc::backtrace(frames.as_mut_ptr(), 64), lookup(null(), name)?) };
    let ours = seen_from(paths as *const c_void, name);
    // A plugin's dependencies see its definitions first, and their frames lie within its own.
    let mut definitions = frames[..depth as usize].iter().rev().filter_map(|&frame| seen_from(frame, name));
    definitions.find(|&definition| definition != global && Some(definition) != ours)
}

/// The path of every loaded object. Unlike a lookup, this does not wait for a `dlopen` that is running constructors.
pub fn paths() -> Vec<CString> {
    let mut paths = Vec::new();
    visit_objects(|object| {
        // SAFETY: every object has a path, if only an empty one.
        paths.push(unsafe { CStr::from_ptr(object.dlpi_name) }.into());
        true
    });
    paths
}

/// A number that grows whenever an object is loaded, if it can be had.
pub fn loads() -> Option<u64> {
    let mut loads = None;
    visit_objects(|object| {
        loads = Some(object.dlpi_adds);
        false
    });
    loads
}

/// Looks in an object that is loaded already, and in its dependencies.
unsafe fn lookup(path: *const libc::c_char, name: &CStr) -> Option<Definition> {
    // SAFETY: nothing is loaded, and only the reference just taken is given back.
    unsafe {
        let object = NonNull::new(libc::dlopen(path, libc::RTLD_LAZY | libc::RTLD_NOLOAD))?.as_ptr();
        let definition = NonNull::new(libc::dlsym(object, name.as_ptr()));
        libc::dlclose(object);
        definition
    }
}
