/* The commands. Each has its own file, and a row in the table of main.c. */
#ifndef RENDER_APP_CLI_COMMANDS_H
#define RENDER_APP_CLI_COMMANDS_H
#include "render/app/cli/job.h"

enum { STATUS_DONE = 0, STATUS_MISMATCH = 1, STATUS_BAD_INPUT = 2, STATUS_SYSTEM_FAILED = 3 };

bool command_render(struct job *job, struct error *err);
bool command_check(struct job *job, struct error *err);
bool command_inspect(struct job *job, struct error *err);
bool command_probe(struct job *job, struct error *err);
bool command_bake(struct job *job, struct error *err);
bool command_export(struct job *job, struct error *err);
bool command_compare(struct job *job, struct error *err);
bool command_lod(struct job *job, struct error *err);
#endif
