//! When a method gets hot code, and when it gets better hot code.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use classfile::Bci;
use runtime::{Code, Ip, MarkKind, Result, Start, Thread, Value, vm};

use super::leave::{self, Arrival};
use super::stack::Stack;
use crate::lower::TURNS_PER_CALL;
use crate::optimize;

/// A counter of cold code has run out: asks for hot code, and moves the frame there if it is in a loop that has some.
pub(super) fn promote(stack: Stack, counter: &AtomicU32, next: Ip) {
    let (thread, frame) = (stack.thread, stack.top());
    let (cold, threshold) = (frame.code(), vm().options.hot_threshold);
    let (method, body) = (cold.method(), cold.scope.body);
    let [calls] = cold.counters(Bci(0), MarkKind::Calls).expect("cold code counts calls");
    if body.is_none_or(|body| body.stays_cold.load(Relaxed)) || cold.is_dropped() {
        counter.store(u32::MAX, Relaxed);
    } else if std::ptr::eq(counter, calls) {
        counter.store(threshold, Relaxed);
        if method.hot_code(body, Start::Call).is_none() {
            optimize::request(thread, cold, Start::Call);
        }
    } else {
        let monitors = thread.held.count_in(frame.fp()).try_into().unwrap_or(u16::MAX);
        let start = Start::Loop { bci: frame.bci(), monitors };
        if method.hot_code(body, start).is_none() {
            // The next call of a method with short loops comes sooner than code for this one would pay.
            let is_called_often = calls.load(Relaxed).saturating_add(2) < threshold;
            let is_for_calls = is_called_often && method.hot_code(body, Start::Call).is_none();
            optimize::request(thread, cold, if is_for_calls { Start::Call } else { start });
        }
        // The counter then stays at zero, so that later frames come here at once.
        if let Some(hot) = method.hot_code(body, start) {
            return stack.switch_code(hot, hot.entry());
        }
        counter.store(threshold.saturating_mul(TURNS_PER_CALL), Relaxed);
    }
    stack.jump(next);
}

/// Leaves hot code that has met something that it was not made for, and sees to it that the next code is.
pub(super) fn leave_after_failed_check(stack: Stack) -> Result<()> {
    let surprised = stack.top().activations().next().expect("a frame has a method");
    log::debug!("leaving {} at {} of {}", surprised.frame.method(), surprised.bci, surprised.method);
    surprised.body.inspect(|body| body.note_surprise(surprised.bci));
    note_leaving(stack.thread, surprised.frame.code());
    leave::leave(stack, Arrival::Normal(Value::Void))
}

/// Asks for new code once frames have left this one often enough to pay for that.
pub(super) fn note_leaving(thread: &Thread, hot: &Code) {
    let Some(speculation) = &hot.speculation else { return };
    if speculation.tolerance.fetch_sub(1, Relaxed) != 0 {
        return;
    }
    let (method, body, start) = (hot.method(), hot.scope.body, speculation.start);
    let is_newest = method.hot_code(body, start).is_some_and(|newest| std::ptr::eq(newest, hot));
    if let Some(cold) = method.plain_code(body).filter(|_| is_newest) {
        optimize::request(thread, cold, start);
    }
}

/// In stress mode, now and then drops the code of a method on the stack, or gives it its own bytecode as a new body.
#[cold]
pub(super) fn disturb(stack: Stack) {
    const DEPTHS: usize = 7;
    static NATIVE_CALLS: AtomicUsize = AtomicUsize::new(0);
    // That looks at every class, so it happens ever more rarely.
    let calls = NATIVE_CALLS.fetch_add(1, Relaxed);
    let round = (calls / 8).isqrt();
    if calls != 8 * round * round {
        return;
    }
    let Some(chosen) = stack.thread.activations().filter(|it| it.body.is_some()).nth(round % DEPTHS) else { return };
    // Codes and bodies last as long as their class, so each method is disturbed only so often.
    if chosen.method.codes().count() < 24 {
        match round % 3 {
            0 => chosen.method.replace_body(stack.thread, chosen.method),
            _ => chosen.method.lower_again(stack.thread),
        }
    }
}
