#include "geometry/import/assimp/isolation.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "geometry/import/assimp/session.h"

/* The child's limits: far above what a sound file needs, so that they stop only a runaway. */
enum {
    BASE_SECONDS = 30,
    SECONDS_PER_MEBIBYTE = 2,
    BASE_GIBIBYTES = 8,
    MEMORY_PER_FILE_BYTE = 64,
    STATUS_CANNOT_WRITE = 3,
};

/* These belong to the process because fork does: it copies the locks of every thread. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local bool is_at_work;

void isolation_begin_work(void) {
    (void)pthread_rwlock_rdlock(&gate);
    is_at_work = true;
}

void isolation_end_work(void) {
    is_at_work = false;
    (void)pthread_rwlock_unlock(&gate);
}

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

static _Noreturn void run_child(struct session session, int descriptor) {
    struct reader *reader = session.reader;
    confine(span_length(reader->text.rest));
    session.records = fdopen(descriptor, "w");
    if (session.records && !session_run(&session))
        records_write(session.records, RECORD_ERROR, reader->err, sizeof *reader->err);
    bool is_written = session.records && fflush(session.records) == 0 && !ferror(session.records);
    _exit(is_written ? EXIT_SUCCESS : STATUS_CANNOT_WRITE);
}

static bool fail_in_system(struct reader *reader) {
    char reason[128];
    return error_set(reader->err, ERROR_SYSTEM, reader->text.place, "cannot run the importer: %s",
                     strerror_r(errno, reason, sizeof reason));
}

/* Leaves the gate while it waits, so that children run side by side. False with errno set. */
static bool run_and_await(struct session session, int descriptor, int *status) {
    if (is_at_work)
        (void)pthread_rwlock_unlock(&gate);
    (void)pthread_rwlock_wrlock(&gate);
    pid_t child = fork();
    if (child == 0)
        run_child(session, descriptor);
    (void)pthread_rwlock_unlock(&gate);
    bool has_ended = child > 0 && TEMP_FAILURE_RETRY(waitpid(child, status, 0)) == child;
    if (is_at_work)
        (void)pthread_rwlock_rdlock(&gate);
    return has_ended;
}

static bool check_status(struct reader *reader, int status) {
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

bool isolation_import(struct reader *reader, enum import_format format,
                      const struct dialect *dialect, struct asset *asset) {
    int descriptor = memfd_create("records", MFD_CLOEXEC);
    if (descriptor < 0)
        return fail_in_system(reader);
    int status = 0;
    struct session session = {.reader = reader, .format = format, .dialect = dialect};
    bool is_done =
        run_and_await(session, descriptor, &status)
            ? check_status(reader, status) && map_records(reader, descriptor, &asset->mapping)
            : fail_in_system(reader);
    (void)close(descriptor);
    return is_done && records_read(reader, asset->mapping, asset);
}
