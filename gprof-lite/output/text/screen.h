/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lines of text that fit a screen, with colour and bars if that is a terminal. */
#ifndef OUTPUT_TEXT_SCREEN_H
#define OUTPUT_TEXT_SCREEN_H

#include "output/printer.h"

enum ink { INK_PLAIN, INK_BOLD, INK_FAINT, INK_HOT, INK_WARM, INK_PLACE };

struct screen {
	struct printer *out;
	size_t width, column;
	bool is_terminal, has_colour;
};

/* A terminal may make the width less. */
struct screen screen_open(struct printer *out, size_t most_width);

/* The most columns that the text takes on any terminal. */
size_t screen_columns(const char *text);

static inline size_t screen_room(const struct screen *screen)
{
	return screen->width > screen->column ? screen->width - screen->column : 0;
}

/* What does not fit in the line gives way to an ellipsis.  Users' text is safe here. */
PRINTF_LIKE(3) void screen_print(struct screen *screen, enum ink ink, const char *format, ...);

/* The same, but the name keeps its end, within so many columns. */
void screen_print_name(struct screen *screen, enum ink ink, const char *name, size_t columns);

/* A bar of that share of the columns, and then spaces.  Only a terminal gets it. */
void screen_print_bar(struct screen *screen, enum ink ink, double share, size_t columns);

void screen_move_to(struct screen *screen, size_t column);
void screen_end_line(struct screen *screen);

#endif
