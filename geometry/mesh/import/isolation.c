#include "geometry/mesh/import/isolation.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "geometry/mesh/import/session.h"

enum {
    BASE_SECONDS = 30,
    SECONDS_PER_MEBIBYTE = 2,
    BASE_GIBIBYTES = 8,
    MEMORY_PER_FILE_BYTE = 64,
    STATUS_CANNOT_WRITE = 3,
};

static void lower_limit(unsigned resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur < value)
        return;
    limit.rlim_cur = value;
    (void)setrlimit(resource, &limit);
}

static void confine(size_t file_size) {
    rlim_t memory = ((rlim_t)BASE_GIBIBYTES << 30) + MEMORY_PER_FILE_BYTE * file_size;
    char page_count[32] = {0};
    if (read(open("/proc/self/statm", O_RDONLY), page_count, sizeof page_count - 1) > 0)
        lower_limit(RLIMIT_AS,
                    memory + strtoull(page_count, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE));
    lower_limit(RLIMIT_FSIZE, memory);
    lower_limit(RLIMIT_CPU, BASE_SECONDS + SECONDS_PER_MEBIBYTE * (file_size >> 20));
    lower_limit(RLIMIT_CORE, 0);
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGXCPU, SIG_DFL);
    (void)signal(SIGSEGV, SIG_DFL);
    (void)signal(SIGABRT, SIG_DFL);
    int nowhere = open("/dev/null", O_WRONLY);
    (void)dup2(nowhere, STDOUT_FILENO);
    (void)dup2(nowhere, STDERR_FILENO);
}

static _Noreturn void run_child(struct reader *reader, enum import_format format, int descriptor) {
    confine(span_length(reader->text.rest));
    struct session session = {
        .reader = reader, .format = format, .records = fdopen(descriptor, "w")};
    if (session.records && !session_run(&session))
        record_write(session.records, RECORD_ERROR, reader->err, sizeof *reader->err);
    bool is_written = session.records && fflush(session.records) == 0 && !ferror(session.records);
    _exit(is_written ? EXIT_SUCCESS : STATUS_CANNOT_WRITE);
}

static bool fail_in_system(struct reader *reader) {
    char reason[128];
    return error_set(reader->err, ERROR_SYSTEM, reader->text.place, "cannot run the importer: %s",
                     strerror_r(errno, reason, sizeof reason));
}

static bool await_child(struct reader *reader, pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return fail_in_system(reader);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS)
        return true;
    int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (cause == SIGKILL || (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_CANNOT_WRITE))
        return error_out_of_memory(reader->err);
    if (cause == SIGXCPU || cause == SIGXFSZ)
        return READER_FAIL(reader, "importing it went over the limit of %s; is the file damaged?",
                           cause == SIGXCPU ? "time" : "memory");
    return READER_FAIL(reader, "the importer broke down on it; the file is damaged or cut short");
}

static bool map_records(struct reader *reader, int descriptor, struct span *records) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_in_system(reader);
    const char *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (bytes == MAP_FAILED)
        return fail_in_system(reader);
    *records = (struct span){bytes, bytes + status.st_size};
    return true;
}

bool isolation_run(struct reader *reader, enum import_format format, struct span *records) {
    int descriptor = memfd_create("records", MFD_CLOEXEC);
    if (descriptor < 0)
        return fail_in_system(reader);
    pid_t child = fork();
    if (child == 0)
        run_child(reader, format, descriptor);
    bool is_done = child < 0
                       ? fail_in_system(reader)
                       : await_child(reader, child) && map_records(reader, descriptor, records);
    (void)close(descriptor);
    return is_done;
}

void isolation_release(struct span records) {
    (void)munmap((void *)records.begin, span_length(records));
}
