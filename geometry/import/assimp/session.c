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

void session_warn(struct session *session, const char *format, ...) {
    char text[ERROR_CAUSE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    records_write(session->records, RECORD_WARNING, text, strlen(text) + 1);
}

void session_name_file(struct session *session, const char *name) {
    if (name && !span_starts_with(span_of(name), "data:"))
        records_write(session->records, RECORD_NAMED_FILE, name, strlen(name) + 1);
}

const struct aiMetadataEntry *session_fact(const struct session *session, const char *name,
                                           enum aiMetadataType type) {
    const struct aiMetadata *facts = session->scene->mMetaData;
    for (unsigned index = 0; facts && index < facts->mNumProperties; index++)
        if (strcmp(facts->mKeys[index].data, name) == 0 && facts->mValues[index].mType == type)
            return &facts->mValues[index];
    return NULL;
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

static const struct aiScene *import_scene(struct session *session, bool is_only_meshes) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
    aiSetImportPropertyInteger(settings, "AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION", true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, !is_only_meshes);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, !is_only_meshes);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, !is_only_meshes);
    struct aiFileIO files = {open_file, close_file, (aiUserData)session};
    return aiImportFileExWithProperties(main_name(session), aiProcess_ValidateDataStructure, &files,
                                        settings);
}

/* Assimp refuses a whole file for one odd camera or lamp. In FBX it can be told to skip them. */
static bool load_scene(struct session *session) {
    session->scene = import_scene(session, false);
    if (!session->scene && session->format == IMPORT_FBX)
        session->scene = import_scene(session, true);
    if (!session->scene)
        return fail_as_assimp(session);
    return (session->scene->mNumMeshes > 0 && session->scene->mRootNode) ||
           READER_FAIL(session->reader, "the file has no meshes");
}

/* Assimp 5.2 cannot read a Collada number that has a blank before it, as in <color> 0 0 0 1. */
static void drop_blanks_after_tags(struct text *text) {
    char *kept = text->bytes;
    for (const char *byte = text->rest.begin; byte != text->rest.end; byte++)
        if (!byte_is_blank(*byte) || (kept != text->bytes && kept[-1] != '>'))
            *kept++ = *byte;
    text->rest = (struct span){text->bytes, kept};
}

static bool says_y_is_up(const struct session *session) {
    if (session->format == IMPORT_COLLADA) {
        struct span text = session->reader->text.rest;
        const char *tag = memmem(text.begin, span_length(text), "<up_axis>", strlen("<up_axis>"));
        return !tag || span_starts_with((struct span){tag, text.end}, "<up_axis>Y");
    }
    const struct aiMetadataEntry *axis = session_fact(session, "UpAxis", AI_INT32);
    return session->format == IMPORT_FBX && axis && *(const int32_t *)axis->mData == 1;
}

bool session_run(struct session *session) {
    if (session->format == IMPORT_COLLADA)
        drop_blanks_after_tags(&session->reader->text);
    if ((session->format == IMPORT_GLTF && !session_prepare_gltf(session)) || !load_scene(session))
        return false;
    if (says_y_is_up(session))
        records_write(session->records, RECORD_Y_IS_UP, "", 0);
    return session_write_materials(session) && session_write_nodes(session);
}
