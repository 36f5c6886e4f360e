#include "geometry/script/script.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "geometry/base/array.h"
#include "geometry/import/mesh_file.h"
#include "geometry/script/bookmarks.h"
#include "geometry/script/choices.h"
#include "geometry/script/classic.h"
#include "geometry/script/clocks.h"
#include "geometry/script/finish.h"
#include "geometry/script/interpolates.h"
#include "geometry/script/lets.h"
#include "geometry/script/links.h"
#include "geometry/script/objects.h"
#include "geometry/script/sets.h"
#include "geometry/script/simulations.h"
#include "geometry/script/statements.h"

enum { DEFAULT_WIDTH = 640, DEFAULT_HEIGHT = 480, DEFAULT_RATE = 24 };

static struct movie *create_movie(const char *path) {
    struct movie *movie = malloc(sizeof *movie);
    if (!movie)
        return NULL;
    *movie = (struct movie){.path = strdup(path),
                            .frames_per_second = DEFAULT_RATE,
                            .frame_count = 1,
                            .width = DEFAULT_WIDTH,
                            .height = DEFAULT_HEIGHT,
                            .air = motion_create()};
    if (movie->path && movie->air)
        return movie;
    movie_destroy(movie);
    return NULL;
}

/* The object takes the file's name, without folder or extension. */
static bool read_lone_model(struct reader *reader, const char *path) {
    const char *slash = strrchr(path, '/');
    struct span name = span_of(slash ? slash + 1 : path);
    const char *dot = strrchr(name.begin, '.');
    name.end = dot ? dot : name.end;
    if (!objects_define(reader, objects_is_valid_name(name) ? name : span_of("mesh")))
        return false;
    if (!mesh_list_add_file(&reader->meshes, path, &reader->object->mesh_index))
        return error_out_of_memory(reader->err);
    reader->object->kind = OBJECT_SURFACE;
    return true;
}

static bool read_script(struct reader *reader, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > (off_t)STATEMENTS_MAX_MIB << 20)
        return READER_FAIL(reader, "the script is over the limit of %d MiB", STATEMENTS_MAX_MIB);
    bool is_read = reader_open_script(&reader->text, path, reader->inputs, reader->err) &&
                   classic_read(reader) && statements_read(reader) && clocks_resolve(reader) &&
                   interpolates_resolve(reader) && links_resolve(reader);
    if (is_read)
        sets_yield_cameras(reader, 0);
    return is_read;
}

/* Leaves err alone if all that went wrong is among the messages. False if it must all be read
 * again, with the choices as it leaves them. */
static bool read_movie(struct reader *reader, struct messages *messages) {
    const char *path = reader->movie->path, *view = reader->choices.view;
    reader->text.place.file = path;
    bool is_whole =
        mesh_file_has_extension(path) ? read_lone_model(reader, path) : read_script(reader, path);
    if (lets_loosen_overrides(reader, &reader->choices))
        return false;
    is_whole = is_whole && (lets_check_overrides(reader) || reader_recover(reader));
    is_whole = is_whole && (!view || bookmarks_make_view(reader, view) || reader_recover(reader));
    is_whole = is_whole && (choices_apply(reader) || reader_recover(reader));
    (void)reader_recover(reader);
    /* Even if reading had to stop, the meshes named so far may have errors of their own. */
    if (reader->err->kind != ERROR_NONE || !simulations_open(reader) ||
        !mesh_list_load(&reader->meshes, reader->movie, messages, reader->err))
        return true;
    reader->messages = messages;
    if (is_whole && !finish_movie(reader))
        (void)reader_recover(reader);
    if (messages_are_full(messages))
        messages_add(messages, MESSAGE_NOTE, (struct place){path, 0},
                     "only the first %d errors are listed", MESSAGES_MAX_ERRORS);
    return true;
}

static void release(struct reader *reader) {
    struct dictionary *dictionaries[] = {&reader->lets,     &reader->exact_lets,
                                         &reader->clocks,   &reader->bookmarks,
                                         &reader->textures, &reader->profiles};
    for (size_t index = 0; index < ARRAY_COUNT(dictionaries); index++)
        dictionary_clear(dictionaries[index]);
    meaning_close(&reader->meaning, reader->inputs);
    free(reader->sets.cameras);
    free(reader->links);
    free(reader->cues);
    free(reader->interpolates);
    mesh_list_clear(&reader->meshes);
    names_clear(&reader->object_names);
    text_close(&reader->text);
}

struct movie *script_load_with(const char *path, struct script_choices choices,
                               struct inputs *inputs, struct messages *messages,
                               struct error *err) {
    struct messages own = {0};
    struct reader reader = {.inputs = inputs,
                            .choices = choices,
                            .err = err,
                            .messages = &own,
                            .movie = create_movie(path),
                            .meshes = {.inputs = inputs, .script_messages = &own},
                            .object_names.ignores_case = true,
                            .lets.names.ignores_case = true,
                            .clocks.names.ignores_case = true,
                            .bookmarks.names.ignores_case = true};
    err->kind = ERROR_NONE;
    bool is_final = true;
    if (reader.movie && meaning_open(&reader.meaning, inputs))
        is_final = read_movie(&reader, messages);
    else
        (void)error_out_of_memory(err);
    release(&reader);
    messages_clear(&own);
    if (is_final && err->kind == ERROR_NONE && messages_check(messages, err))
        return reader.movie;
    movie_destroy(reader.movie);
    return is_final ? NULL : script_load_with(path, reader.choices, inputs, messages, err);
}

struct movie *script_load(const char *path, struct messages *messages, struct error *err) {
    return script_load_with(path, (struct script_choices){0}, NULL, messages, err);
}
