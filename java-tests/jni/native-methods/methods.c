/* The native half of NativeMethods.java. */
#include <jni.h>
#include <pthread.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_NativeMethods_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)

static jint loads;

static jint count_loads(JNIEnv *env, jclass self) { return loads; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    JNINativeMethod method = {"registered", "()I", (void *)count_loads};
    loads++;
    return JNI(RegisterNatives, JNI(FindClass, "NativeMethods"), &method, 1) == 0 ? JNI_VERSION_1_8 : JNI_ERR;
}

NATIVE(void, unregister) { JNI(UnregisterNatives, self); }
NATIVE(jint, 00024In_1ner_caf_000e9) { return 5; }
NATIVE(jint, overloaded__I, jint value) { return value + 1; }
NATIVE(jint, overloaded___3Ljava_lang_String_2J, jarray texts, jlong value) { return JNI(GetArrayLength, texts) * value; }
NATIVE(jfloat, half, jfloat value) { return value / 2; }
NATIVE(void, fatal) { JNI(FatalError, "giving up"); }

/* The ABI leaves the upper bits of a narrow result undefined, so these fill them. */
NATIVE(jint, narrowByte, jint value) { return value; }
NATIVE(jint, narrowChar, jint value) { return value; }
NATIVE(jint, truth, jint value) { return value; }

/* More integers and more reals than fit in registers. */
NATIVE(jdouble, many, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jobject o, jfloat f1, jdouble d2, jfloat f3,
       jdouble d4, jfloat f5, jdouble d6, jfloat f7, jdouble d8, jfloat f9, jdouble d10, jbyte last) {
    double values[] = {j, z, b, c, s, i, JNI(GetArrayLength, o), f1, d2, f3, d4, f5, d6, f7, d8, f9, d10, last};
    double sum = 0;
    for (unsigned n = 0; n < sizeof values / sizeof *values; n++) {
        sum = sum * 2 + values[n];
    }
    return sum;
}

NATIVE(jobject, callBack, jobject supplier) {
    return JNI(CallObjectMethod, supplier, JNI(GetMethodID, JNI(GetObjectClass, supplier), "get", "()Ljava/lang/Object;"));
}

NATIVE(jint, recurse, jint depth) { return JNI(CallStaticIntMethod, self, JNI(GetStaticMethodID, self, "again", "(I)I"), depth); }

struct job {
    JavaVM *vm;
    jobject task;
    jboolean daemon;
    jint steps_that_worked;
};

static void *attach_and_run(void *argument) {
    struct job *job = argument;
    JavaVM *vm = job->vm;
    JNIEnv *env;
    JavaVMAttachArgs names = {JNI_VERSION_1_8, "from C", NULL};
    job->steps_that_worked += (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) == JNI_EDETACHED;
    job->steps_that_worked += (job->daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env, &names) == JNI_OK;
    job->steps_that_worked += JNI(FindClass, "NativeMethods") != NULL;
    JNI(CallVoidMethod, job->task, JNI(GetMethodID, JNI(FindClass, "java/lang/Runnable"), "run", "()V"));
    job->steps_that_worked += (*vm)->DetachCurrentThread(vm) == JNI_OK;
    return NULL;
}

NATIVE(jint, onNewThread, jobject task, jboolean daemon) {
    struct job job = {NULL, JNI(NewGlobalRef, task), daemon, 0};
    pthread_t thread;
    JNI(GetJavaVM, &job.vm);
    pthread_create(&thread, NULL, attach_and_run, &job);
    pthread_join(thread, NULL);
    JNI(DeleteGlobalRef, job.task);
    return job.steps_that_worked;
}
