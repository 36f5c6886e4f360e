#include "geometry/import/assimp/session.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "geometry/base/path.h"

void session_tell(struct session *session, enum message_kind kind, const char *format, ...) {
    char text[ERROR_CAUSE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    records_write(session->records, kind == MESSAGE_NOTE ? RECORD_NOTE : RECORD_WARNING, text,
                  strlen(text) + 1);
}

void session_name_file(struct session *session, const char *name) {
    if (name && !span_starts_with(span_of(name), "data:"))
        records_write(session->records, RECORD_NAMED_FILE, name, strlen(name) + 1);
}

struct file {
    struct aiFile callbacks;
    FILE *stream;
    size_t size;
};

static FILE *stream_of(struct aiFile *file) {
    return ((struct file *)file)->stream;
}

static size_t read_file(struct aiFile *file, char *bytes, size_t size, size_t count) {
    return fread(bytes, size, count, stream_of(file));
}

static size_t tell_file(struct aiFile *file) {
    return (size_t)ftell(stream_of(file));
}

static size_t measure_file(struct aiFile *file) {
    return ((struct file *)file)->size;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(stream_of(file), (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static void close_file(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    (void)fclose(stream_of(file));
    free(file);
}

/* Assimp is given a name without a folder, so it asks for other files as the model names them. */
static const char *const main_names[] = {"<model>.gltf", "<model>.fbx", "<model>.dae",
                                         "<model>.3ds"};

static const char *main_name(const struct session *session) {
    bool is_glb = span_starts_with(session->reader->text.rest, "glTF");
    return session->format == IMPORT_GLTF && is_glb ? "<model>.glb" : main_names[session->format];
}

static FILE *open_stream(struct session *session, const char *name, size_t *size) {
    const struct text *text = &session->reader->text;
    if (strcmp(name, main_name(session)) == 0) {
        *size = span_length(text->rest);
        return fmemopen((void *)text->rest.begin, *size, "r");
    }
    char *path = path_search(text->place.file, span_of(name));
    struct stat status;
    FILE *stream =
        path && stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "r") : NULL;
    if (stream) {
        *size = (size_t)status.st_size;
        records_write(session->records, RECORD_FILE, path, strlen(path) + 1);
    }
    free(path);
    return stream;
}

static struct aiFile *open_file(struct aiFileIO *files, const char *name, const char *mode) {
    (void)mode;
    struct file *file = malloc(sizeof *file);
    if (!file)
        return NULL;
    file->callbacks = (struct aiFile){.ReadProc = read_file,
                                      .TellProc = tell_file,
                                      .FileSizeProc = measure_file,
                                      .SeekProc = seek_file};
    file->stream = open_stream((struct session *)(void *)files->UserData, name, &file->size);
    if (file->stream)
        return &file->callbacks;
    free(file);
    return NULL;
}

/* Its messages may quote bytes of the file. */
static bool fail_as_assimp(struct session *session) {
    static const char *const names[] = {"glTF", "FBX", "Collada", "3DS"};
    struct reader *reader = session->reader;
    const char *cause = aiGetErrorString();
    if (span_starts_with(span_of(cause), "No suitable reader"))
        return READER_FAIL(reader, "not a whole %s file", names[session->format]);
    (void)READER_FAIL(reader, "cannot read it as %s: %.300s", names[session->format], cause);
    for (char *byte = reader->err->cause; *byte; byte++)
        if (*byte < ' ' || *byte > '~')
            *byte = ' ';
    return false;
}

static bool load_scene(struct session *session) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
    struct aiFileIO files = {open_file, close_file, (aiUserData)session};
    session->scene = aiImportFileExWithProperties(
        main_name(session), aiProcess_ValidateDataStructure, &files, settings);
    if (!session->scene)
        return fail_as_assimp(session);
    return (session->scene->mRootNode && (session->scene->mNumMeshes > 0 || session->dialect)) ||
           READER_FAIL(session->reader, "the file has no meshes");
}

static enum writer find_writer(const struct aiMetadata *facts) {
    const char *name = "";
    for (unsigned index = 0; facts && index < facts->mNumProperties; index++)
        if (strcmp(facts->mKeys[index].data, "SourceAsset_Generator") == 0 &&
            facts->mValues[index].mType == AI_AISTRING)
            name = ((const struct aiString *)facts->mValues[index].mData)->data;
    const char *release = name + strcspn(name, "0123456789");
    if (span_starts_with(span_of(name), "Blender"))
        return strverscmp(release, "2.80") >= 0 ? WRITER_BLENDER : WRITER_OLD_BLENDER;
    return strcasestr(name, "MeshLab") ? WRITER_MESHLAB : WRITER_OTHER;
}

bool session_run(struct session *session) {
    if ((session->dialect && !session->dialect->prepare(session)) || !load_scene(session))
        return false;
    session->writer = session->dialect ? find_writer(session->scene->mMetaData) : WRITER_OTHER;
    if (session->says_y_is_up)
        records_write(session->records, RECORD_Y_IS_UP, "", 0);
    return session_write_materials(session) && session_write_nodes(session);
}
