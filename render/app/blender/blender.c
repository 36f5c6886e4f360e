#include "render/app/blender/blender.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "geometry/base/array.h"
#include "render/app/blender/outcome.h"
#include "render/app/blender/scripts.h"
#include "render/app/farm/stop.h"
#include "render/app/files/output_file.h"

enum { STATUS_NOT_STARTED = 127, MOST_BLENDER_THREADS = 1024 };

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool blender_reads(const char *path) {
    static const char *const extensions[] = {".blend", ".abc", ".usd", ".usda", ".usdc", ".usdz"};
    for (size_t index = 0; index < ARRAY_COUNT(extensions); index++)
        if (has_extension(path, extensions[index]))
            return true;
    return false;
}

/* The identity is the same on every machine that has one package of Blender. */
static bool accept_program(struct blender *blender, struct path path) {
    struct stat status;
    if (stat(path.text, &status) != 0 || !S_ISREG(status.st_mode) || access(path.text, X_OK) != 0)
        return false;
    *blender = (struct blender){
        path, path_format("%jd bytes, dated %jd.%09ld", (intmax_t)status.st_size,
                          (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec)};
    return true;
}

static bool search_path(struct blender *blender, const char *name) {
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        if (length && accept_program(blender, path_format("%.*s/%s", length, folder, name)))
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

bool blender_find(struct blender *blender, const char *choice, struct error *err) {
    *blender = (struct blender){0};
    const char *name = choice ? choice : "blender";
    bool is_found = strchr(name, '/') ? accept_program(blender, path_format("%s", name))
                                      : search_path(blender, name);
    return is_found || !choice ||
           error_set(err, ERROR_SYSTEM, (struct place){0},
                     "--blender: '%s' is not a program; give the path of the file 'blender', or "
                     "install Blender 3.4 or later, as with 'apt install blender'",
                     choice);
}

static bool write_scripts(const char *folder, struct error *err) {
    for (const struct embedded_file *script = exporter_files; script->name; script++) {
        struct path path = path_format("%s/%s", folder, script->name);
        struct output_file file;
        if (!output_file_make_folders(path.text, err) || !output_file_open(&file, path.text, err))
            return false;
        (void)fwrite(script->bytes, 1, script->size, file.stream);
        if (!output_file_commit(&file, err))
            return false;
    }
    return true;
}

/* Ours, with another value for one variable. The caller frees the list. NULL if memory runs out. */
static const char **environment_with(const char *setting) {
    size_t count = 0, name_length = strcspn(setting, "=") + 1;
    while (environ[count])
        count++;
    const char **list = array_create(count + 2, sizeof *list), **next = list;
    if (!list)
        return NULL;
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, setting, name_length) != 0)
            *next++ = *variable;
    *next = setting;
    return list;
}

/* A group of its own lets one signal reach Blender behind a script that wraps it. posix_spawn could
 * not ask for the child to end when this process is killed. */
static pid_t start(const char *const *arguments, const char *const *environment, int log) {
    pid_t child = fork();
    if (child > 0)
        (void)setpgid(child, child);
    if (child != 0)
        return child;
    if (setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
        dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
        execve(arguments[0], (char *const *)arguments, (char *const *)environment);
    _exit(STATUS_NOT_STARTED);
}

/* Blender's temporary files go into `work`, so that none outlives a kill. */
static bool run(struct outcome *outcome, const char *work, struct error *err) {
    struct path source = path_absolute(outcome->source), script = path_format("%s/export.py", work),
                temporary = path_format("TMPDIR=%s", work),
                threads = path_format("%d", MIN(omp_get_max_threads(), MOST_BLENDER_THREADS));
    /* Any other file is imported by the script. */
    const char *opened = has_extension(source.text, ".blend") ? source.text : "--background";
    // clang-format off
    const char *const arguments[] = {
        outcome->program, "--background", "--factory-startup", "--disable-autoexec", "-noaudio",
        "--threads", threads.text, opened, "--python-exit-code", "1", "--python", script.text,
        "--", source.text, outcome->files->folder.text, outcome->files->name, NULL};
    // clang-format on
    const char **environment = environment_with(temporary.text);
    pid_t child = environment ? start(arguments, environment, outcome->log) : -1;
    free((void *)environment);
    if (child < 0)
        return error_set(err, ERROR_SYSTEM, (struct place){outcome->program, 0},
                         "cannot start it: %s", strerror(errno));
    stop_set_child(-child);
    outcome->end = stop_await_child(child);
    return true;
}

json_t *blender_export(const struct blender *blender, const char *source,
                       const struct export_files *files, struct error *err) {
    struct path work = path_format("%s/work", files->folder.text);
    struct outcome outcome = {blender->path.text, source, files,
                              .log = memfd_create("Blender's log", MFD_CLOEXEC)};
    if (outcome.log < 0) {
        error_out_of_memory(err);
        return NULL;
    }
    json_t *report = write_scripts(work.text, err) && run(&outcome, work.text, err)
                         ? outcome_judge(&outcome, err)
                         : NULL;
    folder_remove(work.text);
    (void)close(outcome.log);
    return report;
}
