/* The state of reading one script, and its lines and words. */
#ifndef GEOMETRY_SCRIPT_READER_H
#define GEOMETRY_SCRIPT_READER_H
#include "geometry/motion/segments.h"
#include "geometry/script/dictionary.h"
#include "geometry/script/meaning.h"
#include "geometry/script/mesh_list.h"
#include "geometry/script/script.h"

enum { READER_MAX_GUESSES = 12 };

struct inclusion;
struct link;
struct interpolate;

struct reader {
    struct text text;
    struct span rest;      /* of the current line, without its comment */
    struct inputs *inputs; /* or NULL */
    struct error *err;
    struct messages *messages;
    /* The keywords that reader_accept looked for in vain at one place, for a hint. */
    const char *guesses[READER_MAX_GUESSES], *guessed_place;
    size_t guess_count;
    const struct inclusion *inclusion; /* the innermost file that is being read */
    size_t included_bytes;
    struct meaning meaning;
    struct sets {
        int depth;         /* of the movies that are being read as sets */
        unsigned said;     /* a bit for each setting that was given outside any */
        uint32_t *cameras; /* the indices of theirs, rising */
        size_t camera_count, camera_capacity;
    } sets;
    bool is_override_used[MOST_OVERRIDES];

    struct script_choices choices;
    struct movie *movie;
    size_t object_capacity, texture_capacity;
    struct names object_names;
    struct mesh_list meshes;
    uint32_t classic_count;      /* the classic objects come first */
    struct movie_object *object; /* that attributes belong to, or NULL */
    struct object_motion *part;  /* takes its looks, after a `part` statement; else NULL */
    bool is_kind_unknown;        /* its own line had an error */
    bool has_sky, has_time;

    struct dictionary lets, exact_lets, clocks, bookmarks, textures, profiles;
    /* What waits for the end of the script, since it may name what comes later. */
    struct link *links;
    struct cue *cues;
    struct interpolate *interpolates;
    size_t link_count, link_capacity, cue_count, cue_capacity, interpolate_count,
        interpolate_capacity;
};

/* These report at the current line. Those that fail return false. */
#define READER_FAIL(reader, ...)                                                                   \
    (error_set((reader)->err, ERROR_INPUT, (reader)->text.place, __VA_ARGS__), false)
#define READER_REPORT(reader, kind, ...)                                                           \
    messages_add((reader)->messages, kind, (reader)->text.place, __VA_ARGS__)
bool reader_fail_decimal_comma(struct reader *reader, struct span text);
/* For a line that goes on with none of the keywords just looked for. */
bool reader_fail_to_accept(struct reader *reader, const char *usage);
/* After a failure: lists an error of the input among the messages. False if reading must stop. */
bool reader_recover(struct reader *reader);

/* Copies that last as long as the movie. If memory runs out they fill err and return NULL. */
void *reader_keep(struct reader *reader, const void *item, size_t size);
char *reader_keep_text(struct reader *reader, struct span text);

static inline uint32_t reader_object_index(const struct reader *reader) {
    return (uint32_t)(reader->object - reader->movie->objects);
}

/* What takes the looks of the current line. */
static inline struct object_motion *reader_looks(const struct reader *reader) {
    return reader->part ? reader->part : reader->object->motion;
}

static inline bool byte_is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* Any byte of a letter beyond ASCII counts, and so does '_'. */
static inline bool byte_is_letter(char byte) {
    return (names_fold(byte) >= 'a' && names_fold(byte) <= 'z') || byte == '_' || byte & 0x80;
}

/* Opens a script or an included file. No-break spaces, which text copied from a web page has,
 * become plain ones. */
bool reader_open_script(struct text *text, const char *path, struct inputs *inputs,
                        struct error *err);
/* Skips blank lines and comments, and gives the next line without its comment. False at the end.
 * To look ahead, pass a copy of the reader's text. */
bool reader_scan_line(struct text *text, struct span *line);
bool reader_has_line(const struct reader *reader);
/* Makes the next line current. Fails if it is not text, or if the file ends before `expected`. */
bool reader_take_line(struct reader *reader, const char *expected);
/* Takes the next run of bytes between blanks and commas, which a formula may hold. False if none is
 * left. */
bool reader_split_word(struct span *rest, struct span *word);
/* The next word of the current line; empty if none is left. */
struct span reader_peek_word(const struct reader *reader);
struct span reader_take_word(struct reader *reader);
/* Takes the next word if it is this one. */
bool reader_accept(struct reader *reader, const char *keyword);
/* Both take a name in quotes if one is next. If not, one takes a word and the other the line. */
bool reader_take_name(struct reader *reader, struct span *name);
bool reader_take_last_name(struct reader *reader, struct span *name);
/* The same, up to the first of these keywords, of which the last is NULL. */
bool reader_take_name_before(struct reader *reader, const char *const *keywords, struct span *name);
/* Fails if a word is left on the line. */
bool reader_end_line(struct reader *reader);
#endif
