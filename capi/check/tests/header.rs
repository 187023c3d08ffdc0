//! `include/tileblas.h` is what cbindgen makes of the code. With `WRITE_HEADER` set, this test writes it.

use std::path::Path;

#[test]
fn the_header_has_not_drifted() {
    let capi = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    // cbindgen has cargo expand our macros, which is an unstable feature, and needs no GPU kernels for it.
    // SAFETY: this program runs no other test.
    unsafe {
        std::env::set_var("RUSTC_BOOTSTRAP", "1");
        std::env::set_var("CARGO_EXPAND_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/expand"));
        std::env::set_var("NVCC", "");
    }
    let mut text = Vec::new();
    cbindgen::generate(capi).unwrap().write(&mut text);
    let header = capi.join("../include/tileblas.h");
    if std::env::var_os("WRITE_HEADER").is_some() {
        std::fs::write(&header, &text).unwrap();
    }
    assert!(std::fs::read(header).unwrap() == text, "the header is out of date: run `make header`");
}
