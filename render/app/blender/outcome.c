#include "render/app/blender/outcome.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Versions are numbered as in Blender: 403 is 4.3. */
enum { OLDEST_VERSION = 304, LINE_CAPACITY = ERROR_CAUSE_CAPACITY / 2 };

#define VERSION_PARTS(version) (version) / 100, (version) % 100

struct log {
    unsigned version;          /* 0 if it did not say */
    bool expects_loss;         /* of what a later version saved */
    char error[LINE_CAPACITY]; /* the last of Blender's own */
    char last[LINE_CAPACITY];
};

static const char *after(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0 ? line + strlen(start) : NULL;
}

/* The header is "BLENDER-v403", or since 5.0 "BLENDER17-01v0500". 0 for a compressed file. */
static unsigned version_of_file(const char *path) {
    char header[sizeof "BLENDER17-01v0500"] = "";
    FILE *file = fopen(path, "rbe");
    if (!file)
        return 0;
    const char *rest = fgets(header, sizeof header, file) ? after(header, "BLENDER") : NULL,
               *mark = rest ? strchr(rest, 'v') : NULL;
    (void)fclose(file);
    return mark ? (unsigned)strtoul(mark + 1, NULL, 10) : 0;
}

static void read_line(struct log *log, const char *line) {
    const char *rest = after(line, "Blender ");
    if (rest && isdigit((unsigned char)*rest) && !log->version) {
        char *dot = NULL;
        log->version = 100 * (unsigned)strtoul(rest, &dot, 10);
        log->version += *dot ? (unsigned)strtoul(dot + 1, NULL, 10) : 0;
    }
    if (rest || !*line)
        return;
    log->expects_loss |= strstr(line, "written by newer Blender") != NULL;
    if (after(line, "Error: ") && !after(line, "Error: script failed"))
        (void)snprintf(log->error, sizeof log->error, "%s", after(line, "Error: "));
    else if (!after(line, "Error: "))
        (void)snprintf(log->last, sizeof log->last, "%s", line);
}

static struct log read_log(int descriptor) {
    struct log log = {.last = "nothing"};
    FILE *stream = fopen(path_format("/proc/self/fd/%d", descriptor).text, "re");
    for (char line[LINE_CAPACITY]; stream && fgets(line, sizeof line, stream);) {
        line[strcspn(line, "\r\n")] = '\0';
        read_line(&log, line);
    }
    if (stream)
        (void)fclose(stream);
    return log;
}

/* SIGKILL comes from outside, mostly for want of memory. */
static bool blame_signal(const struct outcome *outcome, struct error *err) {
    int number = outcome->end.si_status;
    bool is_killed = number == SIGKILL,
         has_opened = access(export_files_path(outcome->files, "_files").text, F_OK) == 0;
    return error_set(err, is_killed || has_opened ? ERROR_SYSTEM : ERROR_INPUT,
                     (struct place){outcome->source, 0}, "Blender %s (%s)%s",
                     is_killed ? "was ended" : "crashed", strsignal(number),
                     is_killed ? "; the memory may have run out"
                     : has_opened
                         ? " while exporting it; another version may do better, with --blender"
                         : " while opening it; the file may be damaged, or from a newer Blender");
}

/* Returns false. */
static bool find_cause(const struct outcome *outcome, const struct log *log, const char *refusal,
                       struct error *err) {
    struct place source = {outcome->source, 0}, program = {outcome->program, 0};
    unsigned saved_version = version_of_file(outcome->source);
    if (log->version && log->version < OLDEST_VERSION)
        return error_set(err, ERROR_SYSTEM, program,
                         "this is Blender %u.%u; install %d.%d or later",
                         VERSION_PARTS(log->version), VERSION_PARTS(OLDEST_VERSION));
    if (refusal && !log->expects_loss) /* Python's text for a failed call of the system starts so */
        return error_set(err, after(refusal, "[Errno ") ? ERROR_SYSTEM : ERROR_INPUT, source, "%s",
                         refusal);
    if (log->version && saved_version > log->version)
        return error_set(err, ERROR_INPUT, source,
                         "it was saved by Blender %u.%u, and %s is only %u.%u; name a newer one "
                         "with --blender",
                         VERSION_PARTS(saved_version), outcome->program,
                         VERSION_PARTS(log->version));
    if (log->expects_loss)
        return error_set(err, ERROR_INPUT, source,
                         "it needs a newer Blender than %s; name one with --blender",
                         outcome->program);
    if (outcome->end.si_code != CLD_EXITED)
        return blame_signal(outcome, err);
    if (after(log->last, "ModuleNotFoundError: No module named 'numpy'"))
        return error_set(err, ERROR_SYSTEM, program,
                         "its Python lacks NumPy; install it, as with 'apt install python3-numpy'");
    if (*log->error)
        return error_set(err, ERROR_INPUT, source, "Blender cannot read it: %s", log->error);
    return error_set(err, ERROR_SYSTEM, program,
                     "it ended with status %d and left no export; the last that it said was: %s",
                     outcome->end.si_status, log->last);
}

json_t *outcome_judge(const struct outcome *outcome, struct error *err) {
    struct log log = read_log(outcome->log);
    json_error_t fault;
    struct path path = export_files_path(outcome->files, EXPORT_RECORD);
    json_t *report = json_load_file(path.text, 0, &fault),
           *warnings = json_object_get(report, "warnings");
    const char *refusal = json_string_value(json_object_get(report, "error"));
    if (!report && access(path.text, F_OK) == 0)
        refusal = fault.text;
    bool is_whole = outcome->end.si_code == CLD_EXITED && outcome->end.si_status == 0 &&
                    json_is_array(warnings) && !refusal && !log.expects_loss;
    if (is_whole)
        return report;
    find_cause(outcome, &log, refusal, err);
    json_decref(report);
    return NULL;
}
