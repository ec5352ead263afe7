/* The native half of JniCosts.java. */
#include <jni.h>

JNIEXPORT jint JNICALL Java_JniCosts_increment(JNIEnv *env, jclass self, jint x) { return x + 1; }

JNIEXPORT jint JNICALL Java_JniCosts_first(JNIEnv *env, jclass self, jintArray values) {
    jint first;
    (*env)->GetIntArrayRegion(env, values, 0, 1, &first);
    return first;
}

JNIEXPORT jint JNICALL Java_JniCosts_callBack(JNIEnv *env, jclass self, jint times) {
    jmethodID called = (*env)->GetStaticMethodID(env, self, "called", "(I)I");
    jint x = 0;
    while (x < times) {
        x = (*env)->CallStaticIntMethod(env, self, called, x);
    }
    return x;
}
