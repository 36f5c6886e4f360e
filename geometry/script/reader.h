/* The state of reading one script, and its lines and words. */
#ifndef GEOMETRY_SCRIPT_READER_H
#define GEOMETRY_SCRIPT_READER_H
#include "geometry/script/mesh_list.h"

struct reader {
    struct text text;
    struct span rest; /* of the current line, without its comment */
    struct error *err;
    struct messages messages;

    struct movie *movie;
    size_t object_capacity;
    struct names object_names;
    struct mesh_list meshes;
    uint32_t classic_count;      /* the classic objects come first */
    struct movie_object *object; /* that attributes belong to, or NULL */
    bool has_sky, has_time;
};

/* These report at the current line. Those that fail return false. */
#define READER_FAIL(reader, ...)                                                                   \
    error_set((reader)->err, ERROR_INPUT, (reader)->text.place, __VA_ARGS__)
#define READER_REPORT(reader, kind, ...)                                                           \
    messages_add(&(reader)->messages, kind, (reader)->text.place, __VA_ARGS__)
/* For a part of the format that this version cannot do. */
bool reader_refuse(struct reader *reader, const char *what);

/* Skips blank lines and comments, and gives the next line without its comment. False at the end.
 * To look ahead, pass a copy of the reader's text. */
bool reader_scan_line(struct text *text, struct span *line);
bool reader_has_line(const struct reader *reader);
/* Makes the next line current. Fails if it is not text, or if the file ends before `expected`. */
bool reader_take_line(struct reader *reader, const char *expected);
/* Takes the next run of bytes between blanks and commas. False if none is left. */
bool reader_split_word(struct span *rest, struct span *word);
/* The next word of the current line; empty if none is left. */
struct span reader_peek_word(const struct reader *reader);
struct span reader_take_word(struct reader *reader);
/* Takes the next word if it is this one. */
bool reader_accept(struct reader *reader, const char *keyword);
/* Both take a name in quotes if one is next. If not, one takes a word and the other the line. */
bool reader_take_name(struct reader *reader, struct span *name);
bool reader_take_last_name(struct reader *reader, struct span *name);
/* Fails if a word is left on the line. */
bool reader_end_line(struct reader *reader);
#endif
