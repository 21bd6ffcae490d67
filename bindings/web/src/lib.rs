//! The board's back end as WebAssembly. `web/app/worker.js` runs one instance as the desk and one as the thinker.

use std::time::Duration;

use fivefold::desk;
use wasm_bindgen::prelude::*;

/// For each of the two engines. A phone's browser ends a page that takes much more.
const ENGINE_MEMORY: u64 = 80 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    #[wasm_bindgen(js_namespace = host)]
    fn report(progress: String);
    #[wasm_bindgen(js_namespace = host, js_name = shouldStop)]
    fn should_stop() -> bool;
}

#[wasm_bindgen]
pub struct Backend {
    desk: desk::Desk,
    thinker: desk::Thinker,
}

impl Default for Backend {
    fn default() -> Backend {
        let thinker =
            desk::Thinker::new(1, ENGINE_MEMORY, || Duration::from_secs_f64(now() / 1000.0));
        Backend { desk: desk::Desk::default(), thinker }
    }
}

#[wasm_bindgen]
impl Backend {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Backend {
        Backend::default()
    }

    pub fn ask(&mut self, request: &str) -> String {
        self.desk.answer(request)
    }

    pub fn think(&mut self, job: &str) -> String {
        self.thinker.run(job, &report, &should_stop)
    }
}
