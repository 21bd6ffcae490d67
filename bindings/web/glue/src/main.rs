//! `fivefold-glue MODULE.wasm FOLDER` writes `engine.js` and `engine_bg.wasm`. As a member of the
//! workspace, it always has the module's version of wasm-bindgen, and nothing has to be installed.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        bail!("give MODULE.wasm FOLDER")
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(module)
        .web(true)?
        .out_name("engine")
        .remove_name_section(true)
        .generate(folder)
}
