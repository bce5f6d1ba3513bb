//! `bindings MODULE FOLDER` writes a WebAssembly module to a folder, with the JavaScript and the types that call it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a module and a folder".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).remove_name_section(true).generate(folder)?;
    Ok(())
}
