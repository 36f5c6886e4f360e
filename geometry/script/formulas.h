/* Formulae in parentheses, and the names that `let` gives them. */
#ifndef GEOMETRY_SCRIPT_FORMULAS_H
#define GEOMETRY_SCRIPT_FORMULAS_H
#include "geometry/base/name_list.h"
#include "geometry/script/reader.h"

/* Whether the word opens with a parenthesis, after any sign. */
bool formulas_is_one(struct span word);
/* Parts that do not use the time are worked out at once. */
bool formulas_parse(struct reader *reader, struct span word, struct number *number);
/* Makes `*left` the result of the operation on it and `right`. */
bool formulas_apply(struct reader *reader, struct number *left, enum operation operation,
                    struct number right);
/* The value of a `let` name, or NULL. */
const struct number *formulas_find_name(const struct reader *reader, struct span name);
struct name_list formulas_list_names(const struct reader *reader);
bool formulas_define(struct reader *reader, struct span name, struct number number);
#endif
