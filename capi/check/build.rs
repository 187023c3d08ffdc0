//! Lets the tests link to the library that `make` built.

fn main() {
    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/../../build/lib");
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-search={directory}");
    println!("cargo::rustc-link-arg=-Wl,-rpath,{directory}");
    println!("cargo::rustc-env=LIBRARY={directory}/libtileblas.so");
}
