//! The Java program that stands in for the user's while a snapshot is recorded.
//!
//! Its classes are checked in, so that building rjvm needs no JDK. After a change to `WarmUp.java`, run
//! `javac --release 17 -g:none WarmUp.java` here.

use runtime::{Definition, Loader, Result, Thread, allocate, loading};

/// The main class is last.
const CLASSES: [&[u8]; 3] =
    [include_bytes!("WarmUp$Kind.class"), include_bytes!("WarmUp$Item.class"), include_bytes!("WarmUp.class")];

/// Runs a method of the program in a class loader of its own, which is garbage afterwards.
pub(super) fn run(thread: &Thread, method: &str) -> Result<()> {
    thread.scope(|| {
        let class = loading::boot_class(thread, "java/security/SecureClassLoader")?;
        let object = allocate::construct(thread, class, "(Ljava/lang/ClassLoader;)V", &[runtime::Value::NULL])?;
        let define =
            |bytes: &'static [u8]| Loader::of(thread, Some(object)).define(thread, bytes.into(), Definition::default());
        let classes = CLASSES.into_iter().map(define).collect::<Result<Vec<_>>>()?;
        let method = classes[CLASSES.len() - 1].declared_method(method, "()V").expect("the program has the method");
        thread.invoke(method, &[]).map(drop)
    })
}
