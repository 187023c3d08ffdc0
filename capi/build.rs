//! Link options of the shared library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libtileblas.so.{}", env!("CARGO_PKG_VERSION_MAJOR"));
    // Workers and exit handlers outlive a `dlclose`, so their code must too.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
