/* Accepting a picture as the new reference. */
#ifndef RENDER_APP_COMPARE_UPDATE_H
#define RENDER_APP_COMPARE_UPDATE_H
#include "geometry/base/error.h"

/* Copies the bytes, or converts the picture if the reference's name asks for another format. The
 * old reference is replaced whole or not at all. If depth or alpha would be lost, it is left alone
 * and `obstacle` says why, which is no error; otherwise that is NULL. */
bool update_reference(const char *image_path, const char *reference_path, const char **obstacle,
                      struct error *err);
#endif
