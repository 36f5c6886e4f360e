#include "geometry/script/playing.h"

#include <string.h>
#include <strings.h>

#include "geometry/base/name_list.h"
#include "geometry/motion/parts.h"
#include "geometry/script/numbers.h"

enum { MOST_MORPH_SETTINGS = 4096 }; /* a detailed face has some hundreds */

static void note_use(struct reader *reader, struct model_uses uses) {
    if (reader->object->kind == OBJECT_SURFACE)
        mesh_list_note_uses(&reader->meshes, reader->object->mesh_index, uses);
}

bool playing_read_play(struct reader *reader) {
    static const char *const keywords[] = {"speed", "start", "once", NULL};
    struct clause clauses[] = {
        {"speed", "'speed S'", NUMBERS_COUNT(1), true, {.values = {1}, .count = 1}},
        {"start", "'start T'", NUMBERS_COUNT(1), true, {.count = 1}}};
    struct playing playing = {.place = reader->text.place, .clip = CLIP_NONE};
    struct span name;
    if (!reader_take_name_before(reader, keywords, &name) ||
        !numbers_read_clauses(reader, clauses, ARRAY_COUNT(clauses)))
        return false;
    playing.is_once = reader_accept(reader, "once");
    if (!numbers_read_clauses(reader, clauses, ARRAY_COUNT(clauses)))
        return false;
    playing.speed = numbers_item(&clauses[0].numbers, 0);
    playing.start = numbers_item(&clauses[1].numbers, 0);
    playing.clip_name = reader_keep_text(reader, name);
    reader->object->motion->acting.playing = playing;
    note_use(reader, (struct model_uses){.plays = !span_is(name, "none")});
    return playing.clip_name;
}

bool playing_read_lamps(struct reader *reader) {
    bool is_on = reader_accept(reader, "on");
    reader->object->motion->acting.lamps = is_on ? LAMPS_ON : LAMPS_OFF;
    return is_on || reader_accept(reader, "off") ||
           reader_fail_to_accept(reader, "'lamps on' or 'lamps off'");
}

static struct channel *open_morph(struct reader *reader, struct span name) {
    struct acting *acting = &reader->object->motion->acting;
    for (size_t index = 0; index < acting->morph_count; index++)
        if (span_is(name, acting->morphs[index].name))
            return &acting->morphs[index].weight;
    if (acting->morph_count == MOST_MORPH_SETTINGS) {
        (void)READER_FAIL(reader, "an object may set at most %d morph targets",
                          MOST_MORPH_SETTINGS);
        return NULL;
    }
    const char *kept = reader_keep_text(reader, name);
    if (!kept || !ARRAY_RESERVE(acting->morphs, acting->morph_capacity, acting->morph_count + 1)) {
        (void)error_out_of_memory(reader->err);
        return NULL;
    }
    acting->morphs[acting->morph_count] =
        (struct morph_setting){.name = kept, .place = reader->text.place};
    note_use(reader, (struct model_uses){.morphs = true});
    return &acting->morphs[acting->morph_count++].weight;
}

static struct channel *read_morph(struct reader *reader, struct number *weight) {
    struct span name;
    struct numbers numbers;
    if (!reader_take_name(reader, &name) ||
        !numbers_read_changing(reader, NUMBERS_COUNT(1), "'morph NAME W'", &numbers))
        return NULL;
    *weight = numbers_item(&numbers, 0);
    return open_morph(reader, name);
}

bool playing_read_morph(struct reader *reader) {
    struct number weight;
    struct channel *channel = read_morph(reader, &weight);
    if (channel) {
        channel->plain = weight;
        channel->has_plain = true;
    }
    return channel;
}

bool playing_read_morph_key(struct reader *reader, double time) {
    struct number weight;
    struct channel *channel = read_morph(reader, &weight);
    if (!channel)
        return false;
    struct key key = {.time = time, .value = number_at(weight, time)};
    if (isnan(key.value))
        return READER_FAIL(reader, "the formula gives no finite number at the key's time");
    interval_include(&reader->object->motion->key_times, time);
    return track_add(&channel->track, key) || error_out_of_memory(reader->err);
}

/* 0 unless the name is a whole number from 1 to the count. */
static size_t number_in(const char *name, size_t count) {
    int64_t number = 0;
    return span_to_integer(span_of(name), &number) && number >= 1 && (uint64_t)number <= count
               ? (size_t)number
               : 0;
}

/* FBX puts a rig's name and a bar before that of a clip. */
static bool is_loosely(const char *typed, const char *name) {
    return strcasecmp(typed, name) == 0 ||
           (strchr(name, '|') && strcasecmp(typed, strrchr(name, '|') + 1) == 0);
}

static uint32_t find_clip(const struct asset *asset, const char *name) {
    for (uint32_t index = 0; index < asset->clip_count; index++)
        if (strcmp(asset->clips[index].name, name) == 0)
            return index;
    for (uint32_t index = 0; index < asset->clip_count; index++)
        if (is_loosely(name, asset->clips[index].name))
            return index;
    return (uint32_t)number_in(name, asset->clip_count) - 1;
}

static void resolve_clip(struct reader *reader, const struct movie_object *object,
                         const struct asset *asset) {
    struct playing *playing = &object->motion->acting.playing;
    if (!playing->clip_name || strcasecmp(playing->clip_name, "none") == 0)
        return;
    playing->clip = strcasecmp(playing->clip_name, "all") == 0
                        ? CLIP_ALL
                        : find_clip(asset, playing->clip_name);
    playing->seconds = clips_seconds(asset, playing->clip);
    if (asset->clip_count == 0)
        messages_add(reader->messages, playing->clip == CLIP_ALL ? MESSAGE_WARNING : MESSAGE_ERROR,
                     playing->place, "'%s' has no clips to play", object->name);
    else if (playing->clip == CLIP_NONE)
        messages_add(reader->messages, MESSAGE_ERROR, playing->place,
                     "'%s' has no clip '%.80s'; its clips are %s", object->name, playing->clip_name,
                     clips_list(asset).text);
}

static void resolve_morph(struct reader *reader, const struct movie_object *object,
                          const struct asset *asset, struct morph_setting *setting) {
    size_t most = 0;
    struct name_list known = {0};
    for (const struct asset_mesh *mesh = asset->meshes;
         mesh && mesh < asset->meshes + asset->mesh_count; mesh++)
        for (size_t index = 0; index < mesh->morph_count; index++) {
            const char *name = asset->morphs[mesh->first_morph + index].name;
            if (strcasecmp(name, setting->name) == 0)
                return;
            most = index < most ? most : index + 1;
            name_list_add_once(&known, name);
        }
    setting->number = number_in(setting->name, most);
    if (most == 0)
        messages_add(reader->messages, MESSAGE_ERROR, setting->place, "'%s' has no morph targets",
                     object->name);
    else if (setting->number == 0)
        messages_add(reader->messages, MESSAGE_ERROR, setting->place,
                     "'%s' has no morph target '%.80s'; it has %s%snumbers from 1 to %zu",
                     object->name, setting->name, known.text, known.count > 0 ? ", and " : "",
                     most);
}

void playing_resolve(struct reader *reader) {
    static const struct asset plain = {0};
    const struct movie *movie = reader->movie;
    bool has_failed = reader->messages->error_count > 0; /* so a file may not have been read */
    for (uint32_t index = 0; index < movie->object_count && !messages_are_full(reader->messages);
         index++) {
        const struct movie_object *object = &movie->objects[index];
        struct acting *acting = &object->motion->acting;
        if (!object->model && (has_failed || object->kind != OBJECT_SURFACE))
            continue;
        const struct asset *asset = object->model ? object->model->asset : &plain;
        resolve_clip(reader, object, asset);
        for (size_t place = 0; place < acting->morph_count; place++)
            resolve_morph(reader, object, asset, &acting->morphs[place]);
    }
}
