//! Functions that rjvm does not have. Each throws an error that names it.

use runtime::{Thread, Thrown, exceptions};

use crate::jni::boundary::Env;

pub(super) fn throw(thread: &Thread, function: &str) -> Thrown {
    thread.throw(exceptions::UNSATISFIED_LINK, format_args!("rjvm does not support {function}"))
}

fn refuse(function: &str) -> usize {
    Thread::current().map_or(0, |thread| Env::of(thread).serve(|thread| Err::<usize, _>(throw(thread, function))))
}

macro_rules! unsupported {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> usize {
            refuse(stringify!($name))
        }
    )*};
}

unsupported! {
    JVM_CallStackWalk JVM_DumpClassListToFile JVM_DumpDynamicArchive JVM_FillInStackTrace JVM_FindClassFromClass
    JVM_FindSignal JVM_GetCPClassNameUTF JVM_GetCPFieldClassNameUTF JVM_GetCPFieldModifiers JVM_GetCPFieldSignatureUTF
    JVM_GetCPMethodClassNameUTF JVM_GetCPMethodModifiers JVM_GetCPMethodNameUTF JVM_GetCPMethodSignatureUTF
    JVM_GetCallerClass JVM_GetClassCPEntriesCount JVM_GetClassCPTypes JVM_GetClassContext JVM_GetClassFieldsCount
    JVM_GetClassMethodsCount JVM_GetClassNameUTF JVM_GetFieldIxModifiers JVM_GetMethodIxArgsSize
    JVM_GetMethodIxByteCode JVM_GetMethodIxByteCodeLength JVM_GetMethodIxExceptionIndexes
    JVM_GetMethodIxExceptionTableEntry JVM_GetMethodIxExceptionTableLength JVM_GetMethodIxExceptionsCount
    JVM_GetMethodIxLocalsCount JVM_GetMethodIxMaxStack JVM_GetMethodIxModifiers JVM_GetMethodIxNameUTF
    JVM_GetMethodIxSignatureUTF JVM_GetPrimitiveArrayElement JVM_InitAgentProperties JVM_IsConstructorIx
    JVM_IsContainerized JVM_IsSameClassPackage JVM_IsVMGeneratedMethodIx JVM_LookupDefineClass
    JVM_LookupLambdaProxyClassFromArchive JVM_MaxObjectInspectionAge JVM_MoreStackWalk
    JVM_PrintWarningAtDynamicAgentLoad JVM_RaiseSignal JVM_RegisterLambdaProxyClassForArchiving JVM_ReleaseUTF
    JVM_SetPrimitiveArrayElement
}
