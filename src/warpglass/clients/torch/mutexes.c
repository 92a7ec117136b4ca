// A thread that waits for a mutex of PyTorch's CUDA libraries lets go of the GIL meanwhile. mutexes.py says why.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>

#include "imports.h"

int Py_IsInitialized(void), PyGILState_Check(void);
void *PyEval_SaveThread(void), PyEval_RestoreThread(void*);

static int lock(pthread_mutex_t* mutex) {
    int status = pthread_mutex_trylock(mutex);
    if (status != EBUSY) return status;
    void* thread = Py_IsInitialized() && PyGILState_Check() ? PyEval_SaveThread() : NULL;
    status = pthread_mutex_lock(mutex);
    if (thread) PyEval_RestoreThread(thread);
    return status;
}

static int replace_in(struct dl_phdr_info* object, size_t size, void* unused) {
    if (strstr(object->dlpi_name, "/libc10_cuda.so") || strstr(object->dlpi_name, "/libtorch_cuda.so"))
        replace_imports(object, &(struct replacement){"pthread_mutex_lock", lock}, 1);
    return 0;
}

void wg_wait_without_gil(void) { dl_iterate_phdr(replace_in, NULL); }
