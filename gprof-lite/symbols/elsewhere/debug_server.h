/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fetches files by build id from the servers of DEBUGINFOD_URLS.  Nothing else uses the network. */
#ifndef SYMBOLS_ELSEWHERE_DEBUG_SERVER_H
#define SYMBOLS_ELSEWHERE_DEBUG_SERVER_H

#include <stdint.h>

#include "base/notes.h"

struct server_request {
	enum { FETCH_DEBUG_FILE, FETCH_EXECUTABLE, FETCH_SOURCE } kind;
	const uint8_t *build_id;
	size_t build_id_size;
	const char *path; /* of the source, as it was compiled; otherwise the name for messages */
};

/*
 * Returns the path of a copy in the user's cache, for the caller to free, or NULL.  Any failure but
 * the lack of that file gets a note.
 */
char *debug_server_fetch(struct server_request request, struct notes *notes);

#endif
