//! Drives a page in headless Chromium, over the DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Far above what any step takes on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// One offline tab of the Chromium that `RJVM_TEST_CHROMIUM` names, or else of `chromium` on `PATH`.
pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    last_id: u64,
    session: Option<Value>,
    loaded: bool,
    errors: Vec<String>,
    _profile: TempDir,
}

/// What a page is told that the user prefers.
#[derive(Clone, Copy, PartialEq)]
pub enum ColorScheme {
    /// Dark text on a light ground.
    Light,
    /// Light text on a dark ground.
    Dark,
}

impl Browser {
    /// Starts the browser with a 1280x800 window and loads a file.
    pub fn open(page: &Path) -> Self {
        let mut browser = Self::start();
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Network.setBlockedURLs", json!({"urls": ["http://*", "https://*"]}));
        browser.resize(1280, 800);
        browser.load(page, "");
        browser
    }

    fn start() -> Self {
        let profile = tempfile::tempdir().expect("a temporary directory");
        let is_root = profile.path().metadata().expect("the directory exists").uid() == 0;
        // Chromium wants its pipes as descriptors 3 and 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .arg(env::var_os("RJVM_TEST_CHROMIUM").unwrap_or("chromium".into()))
            .args(["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run"])
            .args(["--disable-background-networking", "--disable-component-update", "--disable-sync"])
            .args(["--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND"])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("a shell");
        let replies = BufReader::new(process.stdout.take().expect("a pipe"));
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            let parse = |message: Vec<u8>| serde_json::from_slice(&message).expect("Chromium sends JSON");
            replies.split(0).map_while(Result::ok).try_for_each(|message| sender.send(parse(message)))
        });
        Self { process, messages, last_id: 0, session: None, loaded: false, errors: Vec::new(), _profile: profile }
    }

    /// Loads a file afresh. `fragment` is empty or starts with `#`.
    pub fn load(&mut self, page: &Path, fragment: &str) {
        let path = page.canonicalize().expect("the page exists");
        // Without the blank page, a change of fragment alone would load nothing.
        for url in ["about:blank".to_owned(), format!("file://{}{fragment}", path.display())] {
            self.loaded = false;
            self.call("Page.navigate", json!({"url": url}));
            while !self.loaded {
                self.receive();
            }
        }
        // A page that scrolls as it loads draws what is then in view a frame later.
        self.settle();
    }

    /// The value of a JavaScript expression, awaited if it is a promise. Panics if it throws.
    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let request = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {}", reply["exceptionDetails"]);
        reply["result"]["value"].take()
    }

    /// The visible text of the first element that matches a CSS selector.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        let text = self.eval(&format!("document.querySelector({}).innerText", json!(selector)));
        text.as_str().expect("an HTML element").to_owned()
    }

    /// Scrolls to the first element that matches a CSS selector and clicks its middle with the mouse.
    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let middle = self.eval(&format!(
            "{{ const element = document.querySelector({}); element.scrollIntoView({{block: 'nearest'}});
                const box = element.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
        self.settle();
    }

    /// Presses a key, named as `KeyboardEvent.key` names it: `ArrowRight`, `Enter`, `n`.
    pub fn press(&mut self, key: &str) {
        let text = if key.chars().count() == 1 { key } else { "" };
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": text}));
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}));
        self.settle();
    }

    /// Types into the focused element.
    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
        self.settle();
    }

    /// Sets the size of the window, in CSS pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Makes the page see a preference for dark or light colours.
    pub fn prefer(&mut self, scheme: ColorScheme) {
        let scheme = json!({"name": "prefers-color-scheme", "value": if scheme == ColorScheme::Dark { "dark" } else { "light" }});
        self.call("Emulation.setEmulatedMedia", json!({"features": [scheme]}));
    }

    /// Saves a picture of the window as a PNG file.
    pub fn screenshot(&mut self, file: &Path) {
        self.settle();
        let reply = self.call("Page.captureScreenshot", json!({}));
        let picture = BASE64_STANDARD.decode(reply["data"].as_str().expect("a picture")).expect("Base64");
        fs::write(file, picture).expect("a writable file");
    }

    /// Uncaught exceptions, the browser's own error reports and attempts to use the network, so far.
    pub fn errors(&mut self) -> Vec<String> {
        self.settle();
        self.errors.clone()
    }

    /// Waits until the page has handled pending events and drawn.
    fn settle(&mut self) {
        self.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut request = json!({"id": self.last_id, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let pipe = self.process.stdin.as_mut().expect("a pipe");
        pipe.write_all(format!("{request}\0").as_bytes()).expect("Chromium is installed and running");
        loop {
            let mut message = self.receive();
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {}", message["error"]);
                return message["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("Chromium is installed and answers");
        let event = &message["params"];
        match message["method"].as_str() {
            Some("Page.loadEventFired") => self.loaded = true,
            Some("Runtime.exceptionThrown" | "Network.loadingFailed") => self.errors.push(event.to_string()),
            Some("Log.entryAdded") if event["entry"]["level"] == "error" => self.errors.push(event.to_string()),
            _ => {}
        }
        message
    }
}

impl Drop for Browser {
    /// Chromium's other processes end when this one does.
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
