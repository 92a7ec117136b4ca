// A system call that is given a protected page raises no signal: it fails with EFAULT. So the C library's I/O
// functions are wrapped, in every loaded object's offset table, to open a buffer's pages first and to note the access.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include "imports.h"

enum { MOST_CALLS = 256 };
#define OVERLAP(start, end, other_start, other_end) ((start) < (other_end) && (other_start) < (end))

static struct call { _Atomic uintptr_t start, end; } calls[MOST_CALLS];  // the memory of calls in progress
static _Atomic pthread_t protecting_thread;

static void protect_unless_in_io(const struct range* range) {
    bool is_in_use = false;
    protecting_thread = pthread_self();
    for (struct call* call = calls; call < calls + MOST_CALLS; call++)
        is_in_use |= call->start && OVERLAP(call->start, call->end, range->start, range->end);
    if (!is_in_use) mprotect((void*)range->start, range->end - range->start, range->protection);
    protecting_thread = 0;
}

static void begin_io(struct call** call, const struct iovec* parts, long count) {
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (long index = 0; parts && count <= IOV_MAX && index < count; index++) {
        uintptr_t first = (uintptr_t)parts[index].iov_base, last = first + parts[index].iov_len;
        if (first && first < last) start = first < start ? first : start, end = last > end ? last : end;
    }
    for (struct call* each = calls; end && !*call && each < calls + MOST_CALLS; each++)
        if (atomic_compare_exchange_strong(&each->start, &(uintptr_t){0}, start)) each->end = end, *call = each;
    while (protecting_thread && protecting_thread != pthread_self()) sched_yield();
    for (struct range* range = ranges; range < ranges + MOST_PENDING; range++)
        if (range->last && OVERLAP(start, end, range->start, range->end))
            mprotect((void*)range->start, range->end - range->start, OPEN);
}

// The call has moved `bytes`. As after a fault, pages are protected again unless the access mattered.
static void end_io(struct call* call, const struct iovec* parts, long bytes, bool is_write, void* caller) {
    if (!call) return;
    uintptr_t start = call->start, end = call->end;
    int error = errno;
    call->end = 0, call->start = 0;
    for (int protection = PROT_READ; protection >= 0; protection--) {  // the stricter last, where ranges share pages
        for (struct range* range = ranges; range < ranges + MOST_PENDING; range++) {
            if (!range->last || range->protection != protection || !OVERLAP(start, end, range->start, range->end))
                continue;
            bool matters = false;
            for (long index = 0, left = bytes; left > 0 && !matters; left -= parts[index++].iov_len) {
                uintptr_t first = (uintptr_t)parts[index].iov_base, size = parts[index].iov_len;
                matters = size && OVERLAP(first, first + (size < left ? size : left), range->first, range->last);
                if ((matters &= is_write || !protection))
                    note_access((uintptr_t)caller - 1, first > range->first ? first : range->first, is_write, false);
            }
            if (!matters && wg_watch_stepping_thread == pthread_self()) protect_unless_in_io(range);
        }
    }
    errno = error;
}

// Each function's name, whether it writes memory, its buffers, and the bytes in a unit of its result.
#define ONE(size) (&(struct iovec){(void*)b, size}), 1
#define STREAM (&(struct iovec){(void*)a, b * c}), 1, b
#define VECTOR (struct iovec*)b, (int)c, 1
#define MESSAGE b ? ((struct msghdr*)b)->msg_iov : NULL, b ? ((struct msghdr*)b)->msg_iovlen : 0, 1
#define IO_FUNCTIONS(X)                                                                                             \
    X(read, true, ONE(c), 1) X(pread, true, ONE(c), 1) X(pread64, true, ONE(c), 1) X(recv, true, ONE(c), 1)         \
    X(write, false, ONE(c), 1) X(pwrite, false, ONE(c), 1) X(pwrite64, false, ONE(c), 1) X(send, false, ONE(c), 1)  \
    X(recvfrom, true, ONE(c), 1) X(recvmsg, true, MESSAGE) X(sendto, false, ONE(c), 1) X(sendmsg, false, MESSAGE)   \
    X(readv, true, VECTOR) X(preadv, true, VECTOR) X(preadv64, true, VECTOR)                                        \
    X(writev, false, VECTOR) X(pwritev, false, VECTOR) X(pwritev64, false, VECTOR)                                  \
    X(fread, true, STREAM) X(fread_unlocked, true, STREAM) X(fwrite, false, STREAM) X(fwrite_unlocked, false, STREAM)

// All of them take at most six integers or pointers, in registers, so one prototype serves.
typedef long io_function(long a, long b, long c, long d, long e, long f);
#define WRAPPER(name, is_write, ...) WRAPPER_OF(name, is_write, __VA_ARGS__)
#define WRAPPER_OF(name, is_write, buffers, count, unit)                           \
    extern io_function real_##name __asm__(#name);                                 \
    static long wrapped_##name(long a, long b, long c, long d, long e, long f) {   \
        const struct iovec* parts = buffers;                                       \
        struct call* call = NULL;                                                  \
        begin_io(&call, parts, count);                                             \
        long result = real_##name(a, b, c, d, e, f);                               \
        end_io(call, parts, result * unit, is_write, __builtin_return_address(0)); \
        return result;                                                             \
    }
IO_FUNCTIONS(WRAPPER)
#define ENTRY(name, ...) {#name, wrapped_##name},
static const struct replacement wrappers[] = {IO_FUNCTIONS(ENTRY)};

static int wrap_in_object(struct dl_phdr_info* object, size_t size, void* loads_seen) {
    if (object->dlpi_adds == ((unsigned long long*)loads_seen)[0]) return 1;
    ((unsigned long long*)loads_seen)[1] = object->dlpi_adds;
    replace_imports(object, wrappers, sizeof wrappers / sizeof *wrappers);
    return 0;
}

// It does nothing unless a library has been loaded since the last call.
static void wrap_io_calls(void) {
    static unsigned long long loads_seen[2];  // before this call, and now
    dl_iterate_phdr(wrap_in_object, loads_seen);
    loads_seen[0] = loads_seen[1];
}
