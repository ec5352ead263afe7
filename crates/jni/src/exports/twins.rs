//! The C forms of the JDK's native methods.
//!
//! With HotSpot, `libjava` implements many a native method by calling the VM's function for it. Here the method is
//! written in Rust, and the function calls the method.

use os::c_abi::Scalar;
use runtime::{Class, KnownMethod, Method, Result, Thread, Value, loading};

use super::unsupported;
use crate::boundary::{FromC, IntoC};
use crate::c_data::Word;
use crate::calls;
use crate::env::Env;
use crate::foreign::exported;

static GET_RUNTIME: KnownMethod = KnownMethod::new("java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;");

/// A function whose parameters, after the first few, are the receiver and the parameters of a method.
pub(super) struct Twin {
    pub function: &'static str,
    pub class: &'static str,
    /// The method's names in the JDKs, newest first.
    pub methods: &'static [&'static str],
    /// How many parameters come first: none, the `JNIEnv*`, or that and a class.
    skipped: usize,
}

impl Twin {
    /// The method, unless that would call this function in turn.
    fn method_in(&self, class: &Class) -> Option<&'static Method> {
        let is_usable = |it: &&Method| !it.is_native() || natives::find(class.name, it.name, it.descriptor).is_some();
        let named = |name: &&str| class.methods.iter().filter(|method| method.name == name.as_bytes()).find(is_usable);
        self.methods.iter().find_map(named)
    }

    fn call(&self, thread: &Thread, words: &[Word]) -> Result<Value> {
        let class = loading::boot_class(thread, self.class)?;
        let method = self.method_in(class).ok_or_else(|| unsupported::throw(thread, self.function))?;
        class.initialize(thread)?;
        let (receiver, parameters) = match words {
            _ if method.is_static() => (None, words),
            _ if class == GET_RUNTIME.get(thread)?.class => (GET_RUNTIME.call(thread, &[])?.object(), words),
            _ => (Some(FromC::from_c(thread, words[0].as_handle())?), &words[1..]),
        };
        calls::call(thread, method, receiver, parameters)
    }

    #[inline(never)]
    fn serve(&self, words: [Word; 8]) -> Scalar {
        let call = |_| Env::current().serve(|thread| self.call(thread, &words[self.skipped..]));
        Thread::current().map_or(Value::FAILED, call)
    }
}

macro_rules! twins {
    ($($class:literal after $skipped:literal { $($function:ident => $($method:literal)|+,)* })*) => {
        #[cfg(test)]
        pub(super) const ALL: &[Twin] = &[$($(twins!($function $class $skipped $($method)+)),*),*];
        exported! {$($(
            // None has a floating-point parameter, and words past its last parameter are never looked at.
            extern "C" fn $function(a: Word, b: Word, c: Word, d: Word, e: Word, f: Word, g: Word, h: Word) -> Scalar {
                const { twins!($function $class $skipped $($method)+) }.serve([a, b, c, d, e, f, g, h])
            }
        )*)*}
    };
    ($function:ident $class:literal $skipped:literal $($method:literal)+) => {
        Twin { function: stringify!($function), class: $class, methods: &[$($method),+], skipped: $skipped }
    };
}

twins! {
    "java/lang/Object" after 1 {
        JVM_IHashCode => "hashCode",
    }
    "java/lang/String" after 1 {
        JVM_InternString => "intern",
    }
    "java/lang/NullPointerException" after 1 {
        JVM_GetExtendedNPEMessage => "getExtendedNPEMessage",
    }
    "java/lang/StackTraceElement" after 1 {
        JVM_InitStackTraceElement => "initStackTraceElement",
        JVM_InitStackTraceElementArray => "initStackTraceElements",
    }
    "java/lang/StackFrameInfo" after 1 {
        JVM_ExpandStackFrameInfo => "expandStackFrameInfo",
    }
    "java/lang/StackStreamFactory$AbstractStackWalker" after 1 {
        JVM_SetStackWalkContinuation => "setContinuation",
    }
    "java/lang/System" after 2 {
        JVM_ArrayCopy => "arraycopy", JVM_CurrentTimeMillis => "currentTimeMillis", JVM_NanoTime => "nanoTime",
    }
    "jdk/internal/util/SystemProps$Raw" after 1 {
        JVM_GetProperties => "vmProperties",
    }
    "java/lang/Runtime" after 0 {
        JVM_ActiveProcessorCount => "availableProcessors", JVM_FreeMemory => "freeMemory",
        JVM_TotalMemory => "totalMemory", JVM_MaxMemory => "maxMemory", JVM_GC => "gc",
    }
    "java/lang/Shutdown" after 0 {
        JVM_BeforeHalt => "beforeHalt", JVM_Halt => "halt0",
    }
    "java/lang/Class" after 1 {
        JVM_GetClassAnnotations => "getRawAnnotations", JVM_GetClassTypeAnnotations => "getRawTypeAnnotations",
        JVM_GetClassConstantPool => "getConstantPool", JVM_GetClassDeclaredConstructors => "getDeclaredConstructors0",
        JVM_GetClassDeclaredFields => "getDeclaredFields0", JVM_GetClassDeclaredMethods => "getDeclaredMethods0",
        JVM_GetClassFileVersion => "getClassFileVersion0", JVM_GetClassInterfaces => "getInterfaces0",
        JVM_GetClassModifiers => "getModifiers", JVM_GetClassSignature => "getGenericSignature0",
        JVM_GetClassSigners => "getSigners", JVM_SetClassSigners => "setSigners",
        JVM_GetDeclaredClasses => "getDeclaredClasses0", JVM_GetDeclaringClass => "getDeclaringClass0",
        JVM_GetEnclosingMethodInfo => "getEnclosingMethod0", JVM_GetNestHost => "getNestHost0",
        JVM_GetNestMembers => "getNestMembers0", JVM_GetPermittedSubclasses => "getPermittedSubclasses0",
        JVM_GetProtectionDomain => "getProtectionDomain0", JVM_GetRecordComponents => "getRecordComponents0",
        JVM_GetSimpleBinaryName => "getSimpleBinaryName0", JVM_InitClassName => "initClassName",
        JVM_IsArrayClass => "isArray", JVM_IsHiddenClass => "isHidden", JVM_IsInterface => "isInterface",
        JVM_IsPrimitiveClass => "isPrimitive", JVM_IsRecord => "isRecord0",
    }
    "java/lang/Class" after 2 {
        JVM_DesiredAssertionStatus => "desiredAssertionStatus0",
    }
    "java/lang/ClassLoader" after 1 {
        JVM_FindLoadedClass => "findLoadedClass0",
    }
    "java/lang/ClassLoader" after 2 {
        JVM_AssertionStatusDirectives => "retrieveDirectives",
    }
    "java/lang/Module" after 1 {
        JVM_AddModuleExports => "addExports0", JVM_AddModuleExportsToAll => "addExportsToAll0",
        JVM_AddModuleExportsToAllUnnamed => "addExportsToAllUnnamed0", JVM_AddReadsModule => "addReads0",
        JVM_DefineModule => "defineModule0",
    }
    "jdk/internal/loader/BootLoader" after 1 {
        JVM_GetSystemPackage => "getSystemPackageLocation", JVM_GetSystemPackages => "getSystemPackageNames",
        JVM_SetBootLoaderUnnamedModule => "setBootLoaderUnnamedModule0",
    }
    "java/lang/Thread" after 1 {
        JVM_StartThread => "start0", JVM_StopThread => "stop0", JVM_SuspendThread => "suspend0",
        JVM_ResumeThread => "resume0", JVM_Interrupt => "interrupt0", JVM_SetThreadPriority => "setPriority0",
        JVM_SetNativeThreadName => "setNativeName", JVM_GetStackTrace => "getStackTrace0",
        JVM_SetCurrentThread => "setCurrentThread",
    }
    "java/lang/Thread" after 2 {
        JVM_CurrentThread => "currentThread", JVM_CurrentCarrierThread => "currentCarrierThread",
        JVM_Yield => "yield0" | "yield", JVM_Sleep => "sleep0" | "sleep", JVM_SleepNanos => "sleepNanos0",
        JVM_HoldsLock => "holdsLock", JVM_GetAllThreads => "getAllThreads" | "getThreads",
        JVM_DumpThreads => "dumpThreads", JVM_ScopedValueCache => "scopedValueCache",
        JVM_SetScopedValueCache => "setScopedValueCache", JVM_FindScopedValueBindings => "findScopedValueBindings",
        JVM_GetNextThreadIdOffset => "getNextThreadIdOffset",
        JVM_EnsureMaterializedForStackWalk_func => "ensureMaterializedForStackWalk",
    }
    "java/lang/VirtualThread" after 1 {
        JVM_VirtualThreadStart => "notifyJvmtiStart", JVM_VirtualThreadEnd => "notifyJvmtiEnd",
        JVM_VirtualThreadMount => "notifyJvmtiMount", JVM_VirtualThreadUnmount => "notifyJvmtiUnmount",
        JVM_VirtualThreadHideFrames => "notifyJvmtiHideFrames",
    }
    "java/lang/VirtualThread" after 2 {
        JVM_VirtualThreadDisableSuspend => "notifyJvmtiDisableSuspend",
        JVM_VirtualThreadPinnedEvent => "postPinnedEvent",
        JVM_TakeVirtualThreadListToUnblock => "takeVirtualThreadListToUnblock",
    }
    "jdk/internal/vm/Continuation" after 2 {
        JVM_RegisterContinuationMethods => "registerNatives",
    }
    "jdk/internal/vm/ContinuationSupport" after 0 {
        JVM_IsContinuationsSupported => "isSupported0",
    }
    "jdk/internal/vm/ThreadSnapshot" after 1 {
        JVM_CreateThreadSnapshot => "create",
    }
    "jdk/internal/vm/ForeignLinkerSupport" after 0 {
        JVM_IsForeignLinkerSupported => "isSupported0",
    }
    "java/lang/ref/Reference" after 1 {
        JVM_GetAndClearReferencePendingList => "getAndClearReferencePendingList",
        JVM_HasReferencePendingList => "hasReferencePendingList",
        JVM_WaitForReferencePendingList => "waitForReferencePendingList", JVM_ReferenceClear => "clear0",
        JVM_ReferenceRefersTo => "refersTo0",
    }
    "java/lang/ref/PhantomReference" after 1 {
        JVM_PhantomReferenceRefersTo => "refersTo0",
    }
    "java/lang/ref/Finalizer" after 1 {
        JVM_IsFinalizationEnabled => "isFinalizationEnabled", JVM_ReportFinalizationComplete => "reportComplete",
    }
    "java/lang/reflect/Array" after 1 {
        JVM_GetArrayElement => "get", JVM_SetArrayElement => "set", JVM_GetArrayLength => "getLength",
        JVM_NewArray => "newArray", JVM_NewMultiArray => "multiNewArray",
    }
    "java/lang/reflect/Executable" after 1 {
        JVM_GetMethodParameters => "getParameters0", JVM_GetMethodTypeAnnotations => "getTypeAnnotationBytes0",
    }
    "java/lang/reflect/Field" after 1 {
        JVM_GetFieldTypeAnnotations => "getTypeAnnotationBytes0",
    }
    "java/lang/reflect/Method" after 1 {
        JVM_InvokeMethod => "invoke",
    }
    "java/lang/reflect/Constructor" after 1 {
        JVM_NewInstanceFromConstructor => "newInstance",
    }
    "jdk/internal/reflect/Reflection" after 1 {
        JVM_AreNestMates => "areNestMates", JVM_GetClassAccessFlags => "getClassAccessFlags",
    }
    "jdk/internal/reflect/ConstantPool" after 1 {
        JVM_ConstantPoolGetSize => "getSize0", JVM_ConstantPoolGetClassAt => "getClassAt0",
        JVM_ConstantPoolGetClassAtIfLoaded => "getClassAtIfLoaded0",
        JVM_ConstantPoolGetClassRefIndexAt => "getClassRefIndexAt0", JVM_ConstantPoolGetDoubleAt => "getDoubleAt0",
        JVM_ConstantPoolGetFieldAt => "getFieldAt0", JVM_ConstantPoolGetFieldAtIfLoaded => "getFieldAtIfLoaded0",
        JVM_ConstantPoolGetFloatAt => "getFloatAt0", JVM_ConstantPoolGetIntAt => "getIntAt0",
        JVM_ConstantPoolGetLongAt => "getLongAt0", JVM_ConstantPoolGetMemberRefInfoAt => "getMemberRefInfoAt0",
        JVM_ConstantPoolGetMethodAt => "getMethodAt0", JVM_ConstantPoolGetMethodAtIfLoaded => "getMethodAtIfLoaded0",
        JVM_ConstantPoolGetNameAndTypeRefIndexAt => "getNameAndTypeRefIndexAt0",
        JVM_ConstantPoolGetNameAndTypeRefInfoAt => "getNameAndTypeRefInfoAt0",
        JVM_ConstantPoolGetStringAt => "getStringAt0", JVM_ConstantPoolGetTagAt => "getTagAt0",
        JVM_ConstantPoolGetUTF8At => "getUTF8At0",
    }
    "java/security/AccessController" after 2 {
        JVM_GetInheritedAccessControlContext => "getInheritedAccessControlContext",
        JVM_GetStackAccessControlContext => "getStackAccessControlContext",
    }
    "jdk/internal/misc/VM" after 1 {
        JVM_GetVmArguments => "getRuntimeArguments", JVM_LatestUserDefinedLoader => "latestUserDefinedLoader0",
    }
    "jdk/internal/misc/VM" after 2 {
        JVM_GetNanoTimeAdjustment => "getNanoTimeAdjustment",
    }
    "jdk/internal/misc/Signal" after 0 {
        JVM_RegisterSignal => "handle0",
    }
    "jdk/internal/misc/PreviewFeatures" after 0 {
        JVM_IsPreviewEnabled => "isPreviewEnabled",
    }
    "java/util/concurrent/atomic/AtomicLong" after 0 {
        JVM_SupportsCX8 => "VMSupportsCS8",
    }
    "jdk/internal/misc/CDS" after 1 {
        JVM_IsCDSDumpingEnabled => "isDumpingArchive0", JVM_IsDumpingClassList => "isDumpingClassList0",
        JVM_IsSharingEnabled => "isSharingEnabled0", JVM_GetCDSConfigStatus => "getCDSConfigStatus",
        JVM_GetRandomSeedForDumping => "getRandomSeedForDumping", JVM_InitializeFromArchive => "initializeFromArchive",
        JVM_DefineArchivedModules => "defineArchivedModules", JVM_LogLambdaFormInvoker => "logLambdaFormInvoker",
        JVM_NeedsClassInitBarrierForCDS => "needsClassInitBarrier0",
    }
}
