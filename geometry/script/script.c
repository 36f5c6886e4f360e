#include "geometry/script/script.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "geometry/mesh/mesh_file.h"
#include "geometry/script/classic.h"
#include "geometry/script/finish.h"
#include "geometry/script/objects.h"
#include "geometry/script/statements.h"

enum { DEFAULT_WIDTH = 640, DEFAULT_HEIGHT = 480, DEFAULT_RATE = 24, MAX_SCRIPT_MIB = 256 };

static struct movie *create_movie(const char *path) {
    struct movie *movie = malloc(sizeof *movie);
    if (!movie)
        return NULL;
    *movie = (struct movie){.path = strdup(path),
                            .frames_per_second = DEFAULT_RATE,
                            .frame_count = 1,
                            .width = DEFAULT_WIDTH,
                            .height = DEFAULT_HEIGHT};
    if (movie->path)
        return movie;
    free(movie);
    return NULL;
}

/* The object takes the file's name, without folder or extension. */
static bool read_still(struct reader *reader, const char *path) {
    const char *slash = strrchr(path, '/');
    struct span name = span_of(slash ? slash + 1 : path);
    const char *dot = strrchr(name.begin, '.');
    name.end = dot ? dot : name.end;
    return objects_define(reader, objects_is_valid_name(name) ? name : span_of("mesh")) &&
           (mesh_list_add_file(&reader->meshes, path, &reader->object->mesh_index) ||
            error_out_of_memory(reader->err));
}

static bool read_script(struct reader *reader, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > (off_t)MAX_SCRIPT_MIB << 20)
        return READER_FAIL(reader, "the script is over the limit of %d MiB", MAX_SCRIPT_MIB);
    return text_open(&reader->text, path, reader->err) && classic_read(reader) &&
           statements_read(reader);
}

struct movie *script_load(const char *path, struct messages *messages, struct error *err) {
    struct reader reader = {.text.place.file = path,
                            .err = err,
                            .movie = create_movie(path),
                            .object_names.ignores_case = true};
    if (!reader.movie) {
        (void)error_out_of_memory(err);
        return NULL;
    }
    reader.meshes.script_messages = &reader.messages;
    bool is_read =
        mesh_file_has_extension(path) ? read_still(&reader, path) : read_script(&reader, path);
    /* After a bad line the meshes named above it are still loaded: an error there comes first. */
    bool is_loaded = (is_read || err->kind == ERROR_INPUT) &&
                     mesh_list_load(&reader.meshes, reader.movie, messages, err) && is_read &&
                     finish_movie(&reader, messages);
    mesh_list_clear(&reader.meshes);
    names_clear(&reader.object_names);
    messages_clear(&reader.messages);
    text_close(&reader.text);
    if (is_loaded)
        return reader.movie;
    movie_destroy(reader.movie);
    return NULL;
}
