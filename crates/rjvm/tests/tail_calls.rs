//! A handler that calls the next one, instead of jumping to it, overflows the native stack in a long loop. Rust does
//! not promise tail calls, so this reads the machine code of every handler, fused ones included.

use std::collections::HashSet;
use std::env;
use std::process::Command;

use testkit::Run;

const HANDLER: &str = "machine::handler";

/// `%eax` and `%r8d` are the lower halves of `%rax` and `%r8`.
fn whole_register(name: &str) -> String {
    name.trim_end_matches('d').replacen("%e", "%r", 1)
}

/// Whether a function calls a handler: by name, or through an address that it loaded as 32 bits.
fn calls_a_handler(function: &str) -> bool {
    let mut narrow = HashSet::new();
    function.lines().skip(1).any(|line| {
        let mut words = line.split_whitespace().skip(1);
        let (mnemonic, operands) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        if mnemonic.starts_with("call") {
            return line.contains(HANDLER) || narrow.contains(operands.trim_start_matches('*'));
        }
        let destination = operands.rsplit(',').next().unwrap_or_default();
        if mnemonic.starts_with("mov") && whole_register(destination) != destination {
            narrow.insert(whole_register(destination));
        } else {
            narrow.remove(destination);
        }
        false
    })
}

#[test]
fn a_call_to_a_handler_is_recognised() {
    assert!(calls_a_handler("f:\n 1: mov 0x8(%rdi),%r8d\n 5: call *%r8\n"));
    assert!(!calls_a_handler("f:\n 1: mov 0x8(%rdi),%eax\n 5: jmp *%rax\n"));
    assert!(!calls_a_handler("f:\n 1: mov 0x8(%rdi),%eax\n 4: mov 0x10(%rip),%rax\n 9: call *%rax\n"));
}

#[test]
fn no_handler_calls_another() {
    let binary = testkit::vm_under_test(env!("CARGO_BIN_EXE_rjvm"));
    let listing = Command::new("objdump").args(["-d", "--demangle", "--no-show-raw-insn"]).arg(binary).run_ok().stdout;
    let is_handler = |function: &&str| function.lines().next().is_some_and(|title| title.contains(HANDLER));
    let handlers: Vec<_> = listing.split("\n\n").filter(is_handler).collect();
    assert!(handlers.len() > 500, "only {} handlers were found", handlers.len());
    // Without tail calls, a step starts over as its thorough twin by one call, which returns to the dispatch loop.
    let has_tail_calls = handlers.iter().filter(|handler| handler.contains("jmp    *%r")).count() > 500;
    assert!(has_tail_calls || env::var_os("RJVM").is_none(), "the tuned binary has no tail calls");
    let calling = handlers.iter().find(|handler| has_tail_calls && calls_a_handler(handler));
    assert_eq!(calling, None);
}
