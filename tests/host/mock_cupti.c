// Plays the driver and CUPTI for the timer: a kernel runs, the device is reset, a child is forked, and another runs.
#include <cupti.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static CUpti_CallbackFunc callback;
static CUpti_CallbackId wanted;
static CUpti_ActivityKernel10 pending;

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc function, void *data) {
    return callback = function, CUPTI_SUCCESS;
}
CUptiResult cuptiEnableCallback(uint32_t on, CUpti_SubscriberHandle who, CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    return wanted = id, CUPTI_SUCCESS;
}
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc first, CUpti_BuffersCallbackCompleteFunc second) {
    return request = first, complete = second, CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) { return pending.kind = kind, CUPTI_SUCCESS; }

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t used, CUpti_Activity **record) {
    if (*record) return CUPTI_ERROR_MAX_LIMIT_REACHED;
    return *record = (CUpti_Activity *)buffer, CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flags) {
    uint8_t *buffer;
    size_t size, most;
    request(&buffer, &size, &most);
    *(CUpti_ActivityKernel10 *)buffer = pending;
    complete(NULL, 0, buffer, size, sizeof pending);
    return CUPTI_SUCCESS;
}

int main(void) {
    int (*initialise)(void) = dlsym(dlopen(getenv("CUDA_INJECTION64_PATH"), RTLD_NOW), "InitializeInjection");
    if (initialise() != 1) return 1;
    pending.name = "before", pending.start = 1000, pending.end = 3000;
    if (wanted == CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020) {
        callback(NULL, CUPTI_CB_DOMAIN_RUNTIME_API, wanted, &(CUpti_CallbackData){.callbackSite = CUPTI_API_ENTER});
        callback(NULL, CUPTI_CB_DOMAIN_RUNTIME_API, wanted, &(CUpti_CallbackData){.callbackSite = CUPTI_API_EXIT});
    }
    pending.name = "after", pending.end = 6000;
    if (fork()) wait(NULL);
}
