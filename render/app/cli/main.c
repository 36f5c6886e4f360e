/* Picks the command, prints its error if it fails, and chooses the exit status. */
#include <omp.h>
#include <signal.h>
#include <string.h>

#include "geometry/base/array.h"
#include "render/app/cli/commands.h"
#include "render/app/files/output_file.h"

#define VERSION "0.3.0"

static const struct command {
    const char *name, *operands;
    bool (*run)(struct job *job, struct error *err);
    unsigned options; /* beyond the common ones */
    const char *summary;
} commands[] = {
    {"render", "SCENE [-o DIR|PATTERN]", command_render,
     OPTION_OUTPUT | OPTION_FRAMES | OPTION_SIZE | OPTION_FORMAT | OPTION_QUALITY | OPTION_MEMORY |
         OPTION_RESULTS | OPTION_VIEW | OPTION_LEVEL | OPTION_SPP | OPTION_SHOW | OPTION_DETAIL |
         OPTION_RESUME | OPTION_CACHE | OPTION_PASSES | OPTION_MPI | OPTION_TUNING | OPTIONS_SCENE,
     "Render frames, to out/NAME/frame_0001.png by default"},
    {"check", "SCENE", command_check, OPTION_CONTACTS | OPTION_VIEW | OPTIONS_SCENE,
     "Read everything and report; render nothing"},
    {"inspect", "SCENE", command_inspect, OPTION_FRAME | OPTION_TIME | OPTION_VIEW | OPTIONS_SCENE,
     "Print the scene at one moment, as JSON"},
    {"probe", "SCENE", command_probe,
     OPTION_FRAME | OPTION_QUALITY | OPTION_LEVEL | OPTION_SPP | OPTION_CACHE | OPTIONS_SCENE,
     "Read lines of \"x y z nx ny nz\"; print the irradiance at each as \"r g b\""},
    {"bake", "SCENE -o FILE.ply|FILE.vtk", command_bake,
     OPTION_OUTPUT | OPTION_FRAME | OPTION_QUALITY | OPTION_DETAIL | OPTIONS_SCENE,
     "Write the radiosity solution as a coloured mesh"},
    {"export", "FILE.blend -o DIR", command_export, OPTION_OUTPUT | OPTION_BLENDER,
     "Write a Blender, USD or Alembic file as a movie script, for a farm without Blender"},
    {"compare", "IMAGE|DIR REFERENCE|DIR", command_compare,
     OPTION_MIN_PSNR | OPTION_COMPARISON | OPTION_UPDATE,
     "Measure an image or a folder of frames against references"},
    {"lod", "SCENE -o DIR", command_lod,
     OPTION_OUTPUT | OPTION_FRAME | OPTION_SIZE | OPTION_VIEW | OPTION_SPP | OPTION_REFERENCE |
         OPTIONS_SCENE | OPTION_MIN_PSNR,
     "Show every level side by side, with its time and its error"},
};

static bool print_version(void) {
    (void)puts("patchlight " VERSION);
    return true;
}

static bool print_options(const char *title, unsigned set) {
    (void)printf("\n%s, with their defaults in parentheses:\n", title);
    options_describe(set | OPTIONS_COMMON, stdout);
    (void)puts(
        "\nExit status: 0 done, 1 a comparison failed, 2 bad usage or input, 3 the system failed.");
    return true;
}

static bool print_help(void) {
    unsigned options = 0;
    (void)puts("Usage: patchlight COMMAND ... [options]\n\nCommands:");
    for (size_t index = 0; index < ARRAY_COUNT(commands); index++) {
        (void)printf("  %s %s\n      %s\n", commands[index].name, commands[index].operands,
                     commands[index].summary);
        options |= commands[index].options;
    }
    (void)puts("\nSCENE is a movie script, a .blend, or a model file with its own cameras, lamps "
               "and clips.\n"
               "patchlight COMMAND --help lists the options that one command takes.");
    return print_options("All options", options);
}

static bool run_command(const struct command *command, char *const *arguments, struct job *job,
                        struct error *err) {
    struct options *options = &job->options;
    if (!options_parse(options, arguments, command->name, command->options | OPTIONS_COMMON, err))
        return false;
    if (options->given & OPTION_HELP) {
        (void)printf("Usage: patchlight %s %s [options]\n\n%s.\n", command->name, command->operands,
                     command->summary);
        return print_options("Options", command->options);
    }
    if (options->given & OPTION_VERSION)
        return print_version();
    if (options->given & OPTION_THREADS)
        omp_set_num_threads((int)options->thread_count);
    job_share_memory(job, 1);
    job->report.is_strict = options->given & OPTION_STRICT;
    job->guard = guard_create(err);
    return job->guard && command->run(job, err);
}

static bool run(char *const *arguments, struct job *job, struct error *err) {
    const char *name = arguments[0];
    if (!name)
        return usage_error(err, "name a command, as in: patchlight render SCENE; try patchlight "
                                "--help");
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0)
        return print_help();
    if (strcmp(name, "--version") == 0)
        return print_version();
    for (size_t index = 0; index < ARRAY_COUNT(commands); index++)
        if (strcmp(name, commands[index].name) == 0)
            return run_command(&commands[index], arguments + 1, job, err);
    return usage_error(err, "'%s' is not a command, which must come first; try patchlight --help",
                       name);
}

static bool flush_output(struct error *err) {
    return (fflush(stdout) == 0 && !ferror(stdout)) || output_file_fail("standard output", err);
}

int main(int argument_count, char **arguments) {
    /* One write for each line, so that jobs which share a log do not mix their lines. */
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    /* A limit on file size then fails the write, as a full disk does, and no temporary is left. */
    (void)signal(SIGXFSZ, SIG_IGN);

    struct job job = {.start_seconds = statistics_clock()};
    struct error err = {0};
    bool done = run(arguments + (argument_count > 0), &job, &err) && flush_output(&err);
    report_print(&job.report);
    job_release(&job);
    if (done)
        return STATUS_DONE;
    report_error(&err);
    if (err.kind == ERROR_MISMATCH)
        return STATUS_MISMATCH;
    return err.kind == ERROR_INPUT ? STATUS_BAD_INPUT : STATUS_SYSTEM_FAILED;
}
