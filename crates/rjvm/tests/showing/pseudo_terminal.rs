//! Runs a command on a pseudo-terminal of 80 by 24, and keeps the screen that a user would see.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

const LIMIT: Duration = Duration::from_secs(60);

pub struct PseudoTerminal {
    master: File,
    child: Child,
    arriving: Receiver<Vec<u8>>,
    received: Vec<u8>,
    parser: vt100::Parser,
}

impl PseudoTerminal {
    pub fn start(command: &mut Command) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let master = File::from(openpt(flags).unwrap());
        unlockpt(&master).unwrap();
        let end = || ioctl_tiocgptpeer(&master, flags).unwrap();
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        // The command would keep the child's end open, and with it the stream.
        *command = Command::new("");
        let (sender, arriving) = channel();
        let mut reader = master.try_clone().unwrap();
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                _ = sender.send(bytes[..count].to_vec());
            }
        });
        let mut terminal = Self { master, child, arriving, received: Vec::new(), parser: vt100::Parser::default() };
        terminal.resize(80, 24);
        terminal
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        tcsetwinsize(&self.master, Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        self.parser.screen_mut().set_size(rows, columns);
    }

    /// Presses keys and waits until the screen shows all of `texts`.
    #[track_caller]
    pub fn press(&mut self, keys: &str, texts: &[&str]) {
        self.master.write_all(keys.as_bytes()).unwrap();
        let deadline = Instant::now() + LIMIT;
        while !texts.iter().all(|text| self.screen().contents().contains(text)) {
            assert!(
                self.receive(deadline).is_ok(),
                "after {keys:?}, {texts:?} is not on:\n{}",
                self.screen().contents()
            );
        }
    }

    fn receive(&mut self, deadline: Instant) -> Result<(), RecvTimeoutError> {
        let bytes = self.arriving.recv_timeout(deadline.saturating_duration_since(Instant::now()))?;
        self.parser.process(&bytes);
        self.received.extend(bytes);
        Ok(())
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// All that the command has written.
    pub fn received(&self) -> String {
        String::from_utf8_lossy(&self.received).into_owned()
    }

    pub fn terminate(&self) {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
    }

    /// Waits for the exit status, and checks that the terminal is as it was.
    #[track_caller]
    pub fn wait_for_exit(&mut self) -> i32 {
        let deadline = Instant::now() + LIMIT;
        while self.receive(deadline).is_ok() {}
        assert!(Instant::now() < deadline, "it still runs:\n{}", self.screen().contents());
        assert!(!self.screen().alternate_screen() && !self.screen().hide_cursor());
        assert!(tcgetattr(&self.master).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON));
        self.child.wait().unwrap().code().expect("no signal killed it")
    }
}

impl Drop for PseudoTerminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
