//! The board's back end as WebAssembly. `web/app/worker.js` runs one instance as the session and one as the thinker.

use std::time::Duration;

use fivefold::session::{JsonSession, Thinker};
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
    session: JsonSession,
    thinker: Thinker,
}

#[wasm_bindgen]
impl Backend {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: u32) -> Backend {
        let clock = || Duration::from_secs_f64(now() / 1000.0);
        let thinker = Thinker::new(1, ENGINE_MEMORY, clock, seed.into());
        Backend { session: JsonSession::default(), thinker }
    }

    pub fn ask(&mut self, request: &str) -> String {
        self.session.answer(request)
    }

    pub fn think(&mut self, job: &str) -> String {
        self.thinker.answer(job, &report, &should_stop)
    }
}
