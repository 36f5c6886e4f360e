/* Ranks, as the team that the renderer asks for. */
#ifndef RENDER_APP_FARM_RANKS_TEAM_H
#define RENDER_APP_FARM_RANKS_TEAM_H

#include "radiosity/base/team.h"
#include "render/app/farm/ranks.h"

/* Borrows the ranks, which may be NULL. */
struct team ranks_team(struct ranks *ranks);

#endif
