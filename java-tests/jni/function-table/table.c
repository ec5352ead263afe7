/* The native half of FunctionTable.java. */
#include <jni.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(name, ...) JNIEXPORT void JNICALL Java_FunctionTable_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)

/* Name in the table, C type, member of jvalue and name in Java, descriptor, a sample value. */
#define PRIMITIVES(X) \
    X(Boolean, jboolean, z, "Z", 1) \
    X(Byte, jbyte, b, "B", -2) \
    X(Char, jchar, c, "C", 0x20ac) \
    X(Short, jshort, s, "S", -300) \
    X(Int, jint, i, "I", -70000) \
    X(Long, jlong, j, "J", 1LL << 40) \
    X(Float, jfloat, f, "F", 1.5f) \
    X(Double, jdouble, d, "D", -2.25)

static void object(JNIEnv *env, const char *label, jobject value) {
    jclass class = JNI(FindClass, "FunctionTable");
    jmethodID report = JNI(GetStaticMethodID, class, "report", "(Ljava/lang/String;Ljava/lang/Object;)V");
    jstring text = JNI(NewStringUTF, label);
    JNI(CallStaticVoidMethod, class, report, text, value);
    JNI(DeleteLocalRef, text);
    JNI(DeleteLocalRef, class);
}

static void number(JNIEnv *env, const char *label, double value) {
    char text[40];
    snprintf(text, sizeof text, "%.17g", value);
    object(env, label, JNI(NewStringUTF, text));
}

/* Reports the class of the pending exception, and clears it. */
static void pending(JNIEnv *env, const char *label) {
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    object(env, label, thrown ? JNI(GetObjectClass, thrown) : NULL);
}

static void collect(JNIEnv *env) {
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

#define NUMBER(...) number(env, #__VA_ARGS__, JNI(__VA_ARGS__))
#define OBJECT(...) object(env, #__VA_ARGS__, JNI(__VA_ARGS__))
#define VOID(...) JNI(__VA_ARGS__)
#define FAILS(...) (JNI(__VA_ARGS__), pending(env, #__VA_ARGS__))

#define PARAMETERS "(BFJDLjava/lang/Object;)"
#define ARGUMENTS values[0].b, values[1].f, values[2].j, values[3].d, values[4].l
#define WITH_LIST(call) va_start(list, values); call; va_end(list)

/* The virtual, nonvirtual and static calls of one result type, each with variadic, array and va_list arguments. */
#define CALLS(SHOW, Type, name, descriptor) { \
    jmethodID method = JNI(GetMethodID, base, name, PARAMETERS descriptor); \
    jmethodID function = JNI(GetStaticMethodID, base, "s" name, PARAMETERS descriptor); \
    SHOW(Call##Type##Method, receiver, method, ARGUMENTS); \
    SHOW(Call##Type##MethodA, receiver, method, values); \
    WITH_LIST(SHOW(Call##Type##MethodV, receiver, method, list)); \
    SHOW(CallNonvirtual##Type##Method, receiver, base, method, ARGUMENTS); \
    SHOW(CallNonvirtual##Type##MethodA, receiver, base, method, values); \
    WITH_LIST(SHOW(CallNonvirtual##Type##MethodV, receiver, base, method, list)); \
    SHOW(CallStatic##Type##Method, base, function, ARGUMENTS); \
    SHOW(CallStatic##Type##MethodA, base, function, values); \
    WITH_LIST(SHOW(CallStatic##Type##MethodV, base, function, list)); \
}
#define PRIMITIVE_CALLS(Type, type, name, descriptor, sample) CALLS(NUMBER, Type, #name, descriptor)

static void call_all(JNIEnv *env, jclass base, jobject receiver, const jvalue *values, ...) {
    va_list list;
    PRIMITIVES(PRIMITIVE_CALLS)
    CALLS(OBJECT, Object, "l", "Ljava/lang/Object;")
    CALLS(VOID, Void, "v", "V")
    jmethodID constructor = JNI(GetMethodID, base, "<init>", PARAMETERS "V");
    OBJECT(NewObject, base, constructor, ARGUMENTS);
    OBJECT(NewObjectA, base, constructor, values);
    WITH_LIST(OBJECT(NewObjectV, base, constructor, list));
    OBJECT(AllocObject, base);
}

NATIVE(calls, jclass base, jobject receiver) {
    jvalue values[] = {{.b = -3}, {.f = 1.5f}, {.j = 1LL << 40}, {.d = 2.25}, {.l = JNI(NewStringUTF, "text")}};
    call_all(env, base, receiver, values, ARGUMENTS);
    jmethodID length = JNI(GetMethodID, JNI(FindClass, "java/lang/CharSequence"), "length", "()I");
    NUMBER(CallIntMethod, values[4].l, length);
    FAILS(GetMethodID, base, "missing", "()V");
    FAILS(GetStaticMethodID, base, "v", PARAMETERS "V");
    FAILS(AllocObject, JNI(FindClass, "java/lang/Number"));
}

#define FIELDS(SHOW, Type, name, descriptor, sample) { \
    jfieldID field = JNI(GetFieldID, JNI(GetObjectClass, receiver), name, descriptor); \
    jfieldID shared = JNI(GetStaticFieldID, base, "s" name, descriptor); \
    JNI(Set##Type##Field, receiver, field, sample); \
    JNI(SetStatic##Type##Field, base, shared, sample); \
    SHOW(Get##Type##Field, receiver, field); \
    SHOW(GetStatic##Type##Field, base, shared); \
}
#define PRIMITIVE_FIELDS(Type, type, name, descriptor, sample) FIELDS(NUMBER, Type, #name, descriptor, sample)

NATIVE(fields, jclass base, jobject receiver) {
    PRIMITIVES(PRIMITIVE_FIELDS)
    FIELDS(OBJECT, Object, "l", "Ljava/lang/Object;", JNI(NewStringUTF, "set"))
    object(env, "as Java sees them", receiver);
    FAILS(GetFieldID, base, "i", "J");
    FAILS(GetStaticFieldID, base, "i", "I");
}

#define ARRAYS(Type, type, name, descriptor, sample) { \
    type region[2] = {sample, 1}; \
    jarray array = JNI(New##Type##Array, 3); \
    JNI(Set##Type##ArrayRegion, array, 1, 2, region); \
    type *elements = JNI(Get##Type##ArrayElements, array, NULL); \
    collect(env); \
    elements[0] = elements[1]; \
    JNI(Release##Type##ArrayElements, array, elements, JNI_COMMIT); \
    JNI(Release##Type##ArrayElements, array, elements, JNI_ABORT); \
    JNI(Get##Type##ArrayRegion, array, 0, 2, region); \
    number(env, #Type " region", region[1]); \
    type *critical = JNI(GetPrimitiveArrayCritical, array, NULL); \
    critical[2] = critical[0]; \
    JNI(ReleasePrimitiveArrayCritical, array, critical, 0); \
    object(env, #Type " array", array); \
    FAILS(Get##Type##ArrayRegion, array, 2, 2, region); \
    FAILS(Set##Type##ArrayRegion, array, -1, 1, region); \
}

NATIVE(arrays) {
    PRIMITIVES(ARRAYS)
    jobjectArray texts = JNI(NewObjectArray, 2, JNI(FindClass, "java/lang/String"), JNI(NewStringUTF, "initial"));
    JNI(SetObjectArrayElement, texts, 1, NULL);
    NUMBER(GetArrayLength, texts);
    OBJECT(GetObjectArrayElement, texts, 0);
    object(env, "texts", texts);
    FAILS(SetObjectArrayElement, texts, 0, self);
    FAILS(GetObjectArrayElement, texts, 2);
    FAILS(NewIntArray, -1);
}

NATIVE(strings, jstring text) {
    NUMBER(GetStringLength, text);
    NUMBER(GetStringUTFLength, text);
#ifdef JNI_VERSION_24
    NUMBER(GetStringUTFLengthAsLong, text);
#endif
    const char *utf = JNI(GetStringUTFChars, text, NULL);
    jbyteArray bytes = JNI(NewByteArray, strlen(utf));
    JNI(SetByteArrayRegion, bytes, 0, strlen(utf), (const jbyte *)utf);
    object(env, "modified UTF-8", bytes);
    OBJECT(NewStringUTF, utf);
    JNI(ReleaseStringUTFChars, text, utf);
    const jchar *chars = JNI(GetStringChars, text, NULL);
    OBJECT(NewString, chars + 1, 4);
    JNI(ReleaseStringChars, text, chars);
    chars = JNI(GetStringCritical, text, NULL);
    jchar region[3] = {chars[3]};
    JNI(ReleaseStringCritical, text, chars);
    JNI(GetStringRegion, text, 1, 2, region + 1);
    OBJECT(NewString, region, 3);
    char encoded[16];
    memset(encoded, 'x', sizeof encoded);
    JNI(GetStringUTFRegion, text, 1, 3, encoded);
    OBJECT(NewStringUTF, encoded);
    FAILS(GetStringRegion, text, 99, 1, region);
    FAILS(GetStringUTFRegion, text, 0, -1, encoded);
}

NATIVE(classes, jclass base, jobject loader, jbyteArray defined) {
    NUMBER(GetVersion);
    OBJECT(FindClass, "[[Ljava/lang/String;");
    FAILS(FindClass, "no/such/Class");
    OBJECT(GetSuperclass, base);
    OBJECT(GetSuperclass, JNI(FindClass, "java/lang/Runnable"));
    NUMBER(IsAssignableFrom, base, JNI(GetSuperclass, base));
    NUMBER(IsAssignableFrom, base, self);
    NUMBER(IsInstanceOf, loader, base);
    NUMBER(IsInstanceOf, NULL, base);
    OBJECT(GetModule, JNI(FindClass, "[I"));
    jbyte *bytes = JNI(GetByteArrayElements, defined, NULL);
    OBJECT(DefineClass, "FunctionTable$Defined", loader, bytes, JNI(GetArrayLength, defined));
    FAILS(DefineClass, NULL, loader, bytes, 20);
    JNI(ReleaseByteArrayElements, defined, bytes, 0);
    jmethodID constructor = JNI(GetMethodID, base, "<init>", "()V");
    jobject reflected = JNI(ToReflectedMethod, base, constructor, JNI_FALSE);
    object(env, "constructor", reflected);
    number(env, "same method", JNI(FromReflectedMethod, reflected) == constructor);
    reflected = JNI(ToReflectedField, base, JNI(GetStaticFieldID, base, "si", "I"), JNI_TRUE);
    object(env, "field", reflected);
    NUMBER(GetStaticIntField, base, JNI(FromReflectedField, reflected));
#ifdef JNI_VERSION_21
    NUMBER(IsVirtualThread, loader);
#endif
}

NATIVE(references, jobject argument) {
    NUMBER(EnsureLocalCapacity, 5000);
    NUMBER(PushLocalFrame, 5000);
    jobject first = JNI(NewStringUTF, "first");
    for (int i = 0; i < 4000; i++) {
        JNI(NewLocalRef, argument);
    }
    jobject global = JNI(NewGlobalRef, JNI(NewIntArray, 2));
    jweak kept = JNI(NewWeakGlobalRef, global);
    jweak lost = JNI(NewWeakGlobalRef, JNI(NewIntArray, 3));
    first = JNI(PopLocalFrame, first);
    collect(env);
    object(env, "popped", first);
    object(env, "argument", argument);
    NUMBER(GetObjectRefType, first);
    NUMBER(GetObjectRefType, global);
    NUMBER(GetObjectRefType, kept);
    NUMBER(IsSameObject, kept, global);
    NUMBER(IsSameObject, lost, NULL);
    OBJECT(NewLocalRef, lost);
    OBJECT(NewGlobalRef, NULL);
    JNI(DeleteGlobalRef, global);
    collect(env);
    NUMBER(IsSameObject, kept, NULL);
    JNI(DeleteWeakGlobalRef, kept);
    JNI(DeleteWeakGlobalRef, lost);
}

NATIVE(exceptions, jthrowable throwable) {
    jint status = JNI(Throw, throwable);
    jboolean raised = JNI(ExceptionCheck);
    JNI(ExceptionDescribe);
    number(env, "thrown", status == 0 && raised);
    NUMBER(ExceptionCheck);
    jclass integer = JNI(FindClass, "java/lang/Integer");
    FAILS(CallStaticIntMethod, integer, JNI(GetStaticMethodID, integer, "parseInt", "(Ljava/lang/String;)I"), NULL);
    JNI(ThrowNew, JNI(FindClass, "java/lang/IllegalStateException"), "from C");
}

NATIVE(monitorsAndBuffers, jobject lock, jobject direct) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    jmethodID holds = JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z");
    NUMBER(MonitorEnter, lock);
    NUMBER(CallStaticBooleanMethod, thread, holds, lock);
    NUMBER(MonitorExit, lock);
    FAILS(MonitorExit, lock);
    static char memory[5];
    jobject wrapped = JNI(NewDirectByteBuffer, memory, sizeof memory);
    object(env, "wrapped", wrapped);
    NUMBER(GetDirectBufferCapacity, direct);
    NUMBER(GetDirectBufferCapacity, lock);
    number(env, "first byte", *(char *)JNI(GetDirectBufferAddress, direct));
    number(env, "addresses", JNI(GetDirectBufferAddress, wrapped) == memory && !JNI(GetDirectBufferAddress, lock));
}
