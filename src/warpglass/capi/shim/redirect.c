// An auditor for the dynamic loader (see rtld-audit(7)). It answers a search for one of NVIDIA's libraries with ours,
// even if a Makefile or a script has put a toolkit first in LD_LIBRARY_PATH. Every process under a command loads it.
//
// Beside an auditor, glibc sizes thread-local storage before it has seen a program's libraries, so that ThreadSanitizer
// or jemalloc would not load. A program whose libraries need much of it is started again without the auditor.
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MOST_THREAD_LOCAL_BYTES = 1024 };  // glibc keeps about 1,900 spare, and later libraries need some

// The folder of our libraries; and pairs of a library's name and our path for it, and then a null pointer.
extern const char folder[], *const replacements[];

static char **arguments;
static size_t thread_local_bytes;
static bool has_program, has_started;  // auditors after us are loaded before the program, in other namespaces

__attribute__((constructor)) static void keep_arguments(int count, char **words) { arguments = words; }

static size_t thread_local_size(const char *library) {
    int file = open(library, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    ElfW(Ehdr) header = {0};
    ElfW(Phdr) segments[32];
    ssize_t size = read(file, &header, sizeof header) > 0 ? pread(file, segments, sizeof segments, header.e_phoff) : 0;
    close(file);
    for (int i = 0; i < header.e_phnum && (ssize_t)((i + 1) * sizeof *segments) <= size; i++)
        if (segments[i].p_type == PT_TLS) return segments[i].p_memsz;
    return 0;
}

// A script may have put other auditors before or after us.
static void leave_auditors(void) {
    char *rest = strdupa(getenv("LD_AUDIT") ?: ""), *kept = alloca(strlen(rest) + 1);
    const size_t length = strlen(folder);
    *kept = 0;
    for (char *auditor; (auditor = strsep(&rest, ":"));) {
        if (!strncmp(auditor, folder, length) && auditor[length] == '/') continue;
        if (*kept) strcat(kept, ":");
        strcat(kept, auditor);
    }
    setenv("LD_AUDIT", kept, true);
}

// None of the program's code has run yet. Our libraries go first in its path, since nothing will redirect it.
static void restart_without_auditor(void) {
    char program[PATH_MAX], *path;
    const char *given = getenv("LD_LIBRARY_PATH") ?: "";
    if (!realpath("/proc/self/exe", program) || asprintf(&path, "%s%s%s", folder, *given ? ":" : "", given) < 0) return;
    setenv("LD_LIBRARY_PATH", path, true);
    leave_auditors();
    execv(program, arguments);
}

unsigned la_version(unsigned offered) { return offered < LAV_CURRENT ? offered : LAV_CURRENT; }

char *la_objsearch(const char *name, uintptr_t *cookie, unsigned step) {
    for (const char *const *pair = replacements; step == LA_SER_ORIG && *pair; pair += 2)
        if (!strcmp(name, pair[0])) return (char *)pair[1];
    return (char *)name;
}

unsigned la_objopen(struct link_map *library, Lmid_t namespace, uintptr_t *cookie) {
    // There is no AT_BASE when the loader is itself the command, as under ldd.
    if (has_started || namespace != LM_ID_BASE || !getauxval(AT_BASE)) return 0;
    has_program = true;
    thread_local_bytes += thread_local_size(library->l_name);
    if (thread_local_bytes > MOST_THREAD_LOCAL_BYTES) restart_without_auditor();
    return 0;
}

void la_activity(uintptr_t *cookie, unsigned state) { has_started |= has_program && state == LA_ACT_CONSISTENT; }
