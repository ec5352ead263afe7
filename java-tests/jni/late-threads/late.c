#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static JavaVM *vm;
static jclass owner;
static pthread_key_t key;

static void call(JNIEnv *env, const char *name) {
    (*env)->CallStaticVoidMethod(env, owner, (*env)->GetStaticMethodID(env, owner, name, "()V"));
}

static void finish(void *env) {
    call(env, "finish");
    (*vm)->DetachCurrentThread(vm);
}

static void *work(void *env) {
    (*vm)->AttachCurrentThread(vm, &env, NULL);
    pthread_setspecific(key, env);
    call(env, "work");
    return NULL;
}

static void attach_too_late(void) {
    void *env;
    printf("%d %d\n", (*vm)->AttachCurrentThread(vm, &env, NULL), (*vm)->AttachCurrentThreadAsDaemon(vm, &env, NULL));
}

JNIEXPORT void JNICALL Java_LateThreads_runThread(JNIEnv *env, jclass class) {
    if (!owner) {
        (*env)->GetJavaVM(env, &vm);
        owner = (*env)->NewGlobalRef(env, class);
        pthread_key_create(&key, finish);
    }
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
}

JNIEXPORT void JNICALL Java_LateThreads_attachAtExit(JNIEnv *env, jclass class) {
    (void) env;
    (void) class;
    atexit(attach_too_late);
}
