//! Functions that rjvm does not have. Each throws an error that names it.

use runtime::{Thread, Thrown, exceptions};

use crate::env::Env;
use crate::foreign::exported;

pub(super) fn throw(thread: &Thread, function: &str) -> Thrown {
    exceptions::throw(thread, exceptions::UNSATISFIED_LINK, format_args!("rjvm does not support {function}"))
}

fn refuse(function: &str) -> usize {
    Thread::current().map_or(0, |_| Env::current().serve(|thread| Err::<usize, _>(throw(thread, function))))
}

macro_rules! unsupported {
    ($($name:ident)*) => {
        #[cfg(test)]
        pub(super) const ALL: &[&str] = &[$(stringify!($name)),*];
        exported! {$(
            extern "C" fn $name() -> usize {
                refuse(stringify!($name))
            }
        )*}
    };
}

unsupported! {
    // Only `libjava` calls these, from its forms of native methods that are written in Rust here.
    JVM_CallStackWalk JVM_MoreStackWalk JVM_FillInStackTrace JVM_GetCallerClass JVM_GetClassContext
    JVM_GetPrimitiveArrayElement JVM_SetPrimitiveArrayElement JVM_LookupDefineClass JVM_FindSignal JVM_RaiseSignal
    JVM_InitAgentProperties

    // For writing HotSpot's class archives, and for agents.
    JVM_DumpClassListToFile JVM_DumpDynamicArchive JVM_LookupLambdaProxyClassFromArchive
    JVM_RegisterLambdaProxyClassForArchiving JVM_PrintWarningAtDynamicAgentLoad

    // For `libverify`, HotSpot's verifier of old class files. rjvm has its own.
    JVM_FindClassFromClass JVM_GetCPClassNameUTF JVM_GetCPFieldClassNameUTF JVM_GetCPFieldModifiers
    JVM_GetCPFieldSignatureUTF JVM_GetCPMethodClassNameUTF JVM_GetCPMethodModifiers JVM_GetCPMethodNameUTF
    JVM_GetCPMethodSignatureUTF JVM_GetClassCPEntriesCount JVM_GetClassCPTypes JVM_GetClassFieldsCount
    JVM_GetClassMethodsCount JVM_GetClassNameUTF JVM_GetFieldIxModifiers JVM_GetMethodIxArgsSize
    JVM_GetMethodIxByteCode JVM_GetMethodIxByteCodeLength JVM_GetMethodIxExceptionIndexes
    JVM_GetMethodIxExceptionTableEntry JVM_GetMethodIxExceptionTableLength JVM_GetMethodIxExceptionsCount
    JVM_GetMethodIxLocalsCount JVM_GetMethodIxMaxStack JVM_GetMethodIxModifiers JVM_GetMethodIxNameUTF
    JVM_GetMethodIxSignatureUTF JVM_IsConstructorIx JVM_IsSameClassPackage JVM_IsVMGeneratedMethodIx JVM_ReleaseUTF
}
