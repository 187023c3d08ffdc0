//! Compiles `kernels/` into the fatbins that the library embeds. Without nvcc, or with `NVCC=`, they are empty.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// Machine code for each generation, and PTX from which the driver compiles for later ones.
const PORTABLE_TARGETS: &[&str] = &[
    "arch=compute_75,code=[sm_75,compute_75]",
    "arch=compute_80,code=sm_80",
    "arch=compute_90,code=sm_90",
    "arch=compute_100,code=sm_100",
    "arch=compute_120,code=sm_120",
];
const HOPPER_TARGETS: &[&str] = &["arch=compute_90a,code=sm_90a"];
/// Levels 1 and 2 are many kernels that few programs use, so the driver compiles them for the other generations.
const VECTOR_TARGETS: &[&str] = &["arch=compute_75,code=[sm_80,compute_75]", "arch=compute_90,code=sm_90"];
/// The same holds for the extensions, which gain instructions with sm_80.
const EXTENSION_TARGETS: &[&str] = &["arch=compute_75,code=compute_75", "arch=compute_80,code=[sm_90,compute_80]"];
const LAYOUT_TARGETS: &[&str] = &["arch=compute_75,code=[sm_90,compute_75]"];

const SOURCES: [(&str, &[&str]); 6] = [
    ("portable", PORTABLE_TARGETS),
    ("hopper", HOPPER_TARGETS),
    ("vector", VECTOR_TARGETS),
    ("extensions", EXTENSION_TARGETS),
    ("hopper_extensions", HOPPER_TARGETS),
    ("layouts", LAYOUT_TARGETS),
];

fn main() {
    println!("cargo::rerun-if-changed=kernels");
    println!("cargo::rerun-if-env-changed=NVCC");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let named = env::var_os("NVCC");
    let optional = named.as_ref().is_none_or(|path| path.is_empty());
    let mut missing = false;

    for (name, targets) in SOURCES {
        let fatbin = out.join(format!("{name}.fatbin"));
        let mut nvcc = Command::new(named.as_deref().unwrap_or("nvcc".as_ref()));
        nvcc.args(["-std=c++20", "--fatbin", "-Xfatbin=-compress-all", "--threads=0", "--Werror=all-warnings"]);
        nvcc.args(targets.iter().map(|target| format!("-gencode={target}")));
        match nvcc.arg(format!("kernels/{name}.cu")).arg("-o").arg(&fatbin).status() {
            Ok(status) => assert!(status.success(), "nvcc (12.8 or later) could not compile kernels/{name}.cu"),
            Err(error) if error.kind() == ErrorKind::NotFound && optional => {
                missing = true;
                fs::write(fatbin, []).expect("OUT_DIR is writable");
            }
            Err(error) => panic!("cannot run {:?}: {error}", nvcc.get_program()),
        }
    }
    if missing {
        println!("cargo::warning=nvcc was not found: building for the CPU only. Set NVCC, or run `make` to fetch it");
    }
}
