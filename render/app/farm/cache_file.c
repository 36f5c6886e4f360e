#include "render/app/farm/cache_file.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render/app/farm/stop.h"
#include "render/app/files/output_file.h"

#define HEADING_FORMAT "patchlight lighting 1 %s %s\n"

enum { HEADING_SIZE = sizeof HEADING_FORMAT - sizeof "%s%s" + 2 * (sizeof(struct digest) - 1) };

struct heading {
    char text[HEADING_SIZE + 1];
};

static struct heading heading_for(const struct cache_file *file, struct archive archive) {
    struct heading heading;
    (void)snprintf(heading.text, sizeof heading.text, HEADING_FORMAT, file->key.text,
                   digest_of_bytes(archive.bytes, archive.size).text);
    return heading;
}

struct archive cache_file_read(const struct cache_file *file) {
    struct stat status;
    if (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size <= HEADING_SIZE)
        return (struct archive){0};
    FILE *stream = fopen(file->path, "rbe");
    if (!stream)
        return (struct archive){0};
    struct heading heading;
    struct archive archive = {.size = (size_t)status.st_size - HEADING_SIZE};
    archive.bytes = malloc(archive.size);
    bool is_good = archive.bytes && fread(heading.text, HEADING_SIZE, 1, stream) == 1 &&
                   fread(archive.bytes, archive.size, 1, stream) == 1 &&
                   memcmp(heading.text, heading_for(file, archive).text, HEADING_SIZE) == 0;
    (void)fclose(stream);
    if (is_good)
        return archive;
    free(archive.bytes);
    return (struct archive){0};
}

/* The output's lock is held by now, so no other writer comes between reading and replacing. */
static bool write_joined(const struct cache_file *file, struct archive added, bool appends,
                         FILE *stream) {
    struct archive whole = appends ? cache_file_read(file) : (struct archive){0};
    char *bytes = realloc(whole.bytes, whole.size + added.size);
    if (!bytes) {
        free(whole.bytes);
        return false;
    }
    memcpy(bytes + whole.size, added.bytes, added.size);
    whole = (struct archive){bytes, whole.size + added.size};
    bool is_written = fputs(heading_for(file, whole).text, stream) >= 0 &&
                      fwrite(whole.bytes, whole.size, 1, stream) == 1;
    free(bytes);
    return is_written;
}

/* A link would be written through, and may lead to any file, even an input. */
static bool remove_link(const char *path, struct error *err) {
    struct stat status;
    return lstat(path, &status) != 0 || !S_ISLNK(status.st_mode) || unlink(path) == 0 ||
           output_file_fail(path, err);
}

static bool replace(const struct cache_file *file, struct archive archive, bool appends,
                    struct error *err) {
    struct output_file output;
    if (!output_file_make_folders(file->path, err) || !remove_link(file->path, err) ||
        !output_file_open(&output, file->path, err))
        return false;
    if (write_joined(file, archive, appends, output.stream))
        return output_file_commit(&output, err);
    output_file_fail(file->path, err);
    output_file_discard(&output);
    return false;
}

bool cache_file_write(const struct cache_file *file, struct archive archive, bool appends,
                      struct error *err) {
    stop_hold();
    bool is_written = replace(file, archive, appends, err);
    stop_release();
    return is_written;
}
