#include <jni.h>
#include <xmmintrin.h>

#define FLUSHING 0x8040

JNIEXPORT jboolean JNICALL Java_ForeignArithmetic_callBack(JNIEnv *env, jclass class) {
    unsigned before = _mm_getcsr();
    _mm_setcsr(before | FLUSHING);
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "show", "()V"));
    if ((*env)->ExceptionCheck(env)) return JNI_FALSE;
    (*env)->FindClass(env, "ForeignArithmetic$Initialized");
    jboolean flushes = (_mm_getcsr() & FLUSHING) == FLUSHING;
    _mm_setcsr(before);
    return flushes;
}
