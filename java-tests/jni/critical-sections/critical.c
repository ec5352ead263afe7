#include <jni.h>
#include <string.h>

JNIEXPORT void JNICALL Java_CriticalSections_add(JNIEnv *env, jclass class, jintArray from, jintArray to) {
    (void) class;
    jsize length = (*env)->GetArrayLength(env, from);
    jint *source = (*env)->GetPrimitiveArrayCritical(env, from, NULL);
    jint *target = (*env)->GetPrimitiveArrayCritical(env, to, NULL);
    for (jsize i = 0; i < length; i++) target[i] += source[i];
    (*env)->ReleasePrimitiveArrayCritical(env, from, source, JNI_ABORT);
    for (int pass = 0; pass < 20; pass++) {
        for (jsize i = 0; i < length; i++) ((volatile jint *) target)[i] += i;
    }
    (*env)->ReleasePrimitiveArrayCritical(env, to, target, 0);
}

/* The strings come to far more than the heap, so a reference that is not let go runs it out of memory. */
JNIEXPORT jstring JNICALL Java_CriticalSections_churn(JNIEnv *env, jclass class, jint count) {
    (void) class;
    char text[1000] = {0};
    memset(text, 'x', sizeof text - 1);
    jstring first = (*env)->NewStringUTF(env, "first"), previous = NULL;
    for (jint i = 0; i < count && !(*env)->ExceptionCheck(env); i++) {
        (*env)->PushLocalFrame(env, 2);
        (*env)->NewStringUTF(env, text);
        jstring next = (*env)->PopLocalFrame(env, (*env)->NewStringUTF(env, text));
        (*env)->DeleteLocalRef(env, previous);
        previous = next;
    }
    return first;
}

JNIEXPORT void JNICALL Java_CriticalSections_throwAndCleanUp(JNIEnv *env, jclass class, jintArray array) {
    (void) class;
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL);
    elements[0]++;
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), "from C");
    (*env)->ReleaseIntArrayElements(env, array, elements, 0);
    (*env)->DeleteLocalRef(env, (*env)->FindClass(env, "java/lang/String"));
}
