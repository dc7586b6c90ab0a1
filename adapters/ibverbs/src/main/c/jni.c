/* The native methods of Jni.java. */
#include "calls.c"

#include "io_qpkit_ibverbs_internal_Jni.h"

#define NATIVE(type, name, ...)                                                                                        \
    JNIEXPORT type JNICALL Java_io_qpkit_ibverbs_internal_Jni_##name(JNIEnv *env UNUSED, jclass class UNUSED, __VA_ARGS__)

NATIVE(jlong, bufferAddress, jobject buffer) { return (jlong)(uintptr_t)(*env)->GetDirectBufferAddress(env, buffer); }

NATIVE(jint, indexOf, jstring name) {
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    if (!text)
        return -1;
    const struct call *call = find_call(VERBS_CALLS, text);
    (*env)->ReleaseStringUTFChars(env, name, text);
    return call ? call - VERBS_CALLS : -1;
}

NATIVE(jint, make, jint index, jlong buffer) {
    struct words in = {(word *)(uintptr_t)buffer}, out = in;
    return VERBS_CALLS[index].make(&in, &out);
}
