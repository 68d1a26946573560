//! Runs Tauri's build steps, with a stand-in page where the window has not been built.

use std::error::Error;
use std::path::Path;

use tauri_build::{AppManifest, Attributes};

const WINDOW: &str = "../ui/dist";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={WINDOW}");
    if !Path::new(WINDOW).join("index.html").exists() {
        println!("cargo::warning=ui/dist is missing, so the window will only say so: `npm run build` makes it");
        println!(r#"cargo::rustc-env=TAURI_CONFIG={{"build":{{"frontendDist":"../ui/unbuilt"}}}}"#);
    }
    // Naming the command makes it need a permission, which only the window has.
    tauri_build::try_build(Attributes::new().app_manifest(AppManifest::new().commands(&["call"])))?;
    Ok(())
}
