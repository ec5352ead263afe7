#include <jni.h>

static jweak plugin;

static jclass found(JNIEnv *env, jclass class) {
    (void) class;
    return (*env)->NewLocalRef(env, plugin);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void) reserved;
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8);
    plugin = (*env)->NewWeakGlobalRef(env, (*env)->FindClass(env, "LibraryLifecycle$Plugin"));
    JNINativeMethod method = {"found", "()Ljava/lang/Class;", (void *) found};
    (*env)->RegisterNatives(env, plugin, &method, 1);
    return JNI_VERSION_1_8;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
    (void) reserved;
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **) &env, JNI_VERSION_1_8);
    jclass system = (*env)->FindClass(env, "java/lang/System");
    const char *descriptor = "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;";
    jmethodID set = (*env)->GetStaticMethodID(env, system, "setProperty", descriptor);
    jboolean is_gone = (*env)->IsSameObject(env, plugin, NULL);
    jstring state = (*env)->NewStringUTF(env, is_gone ? "after its class" : "too early");
    (*env)->CallStaticObjectMethod(env, system, set, (*env)->NewStringUTF(env, "unloaded"), state);
    (*env)->DeleteWeakGlobalRef(env, plugin);
}
