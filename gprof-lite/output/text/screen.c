/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/text/screen.h"

#include <math.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/memory.h"
#include "symbols/spelling/short_names.h"

/* The parameters of the terminal's sequence that selects each. */
static const char *const ink_codes[] = {
	[INK_BOLD] = "1",  [INK_FAINT] = "2",  [INK_HOT] = "1;31",
	[INK_WARM] = "33", [INK_PLACE] = "36",
};

struct screen screen_open(struct printer *out, size_t most_width)
{
	enum { LEAST_WIDTH = 80 };
	const char *refusal = getenv("NO_COLOR"), *kind = getenv("TERM");
	struct screen screen = { out, most_width, .is_terminal = isatty(out->fd) };
	struct winsize size;

	screen.has_colour = screen.is_terminal && !(refusal && *refusal) &&
			    !(kind && !strcmp(kind, "dumb"));
	if (!ioctl(out->fd, TIOCGWINSZ, &size) && size.ws_col && size.ws_col < most_width)
		screen.width = size.ws_col > LEAST_WIDTH ? size.ws_col : LEAST_WIDTH;
	return screen;
}

/* East Asian characters and emoji take two columns, and start at U+3000. */
static size_t columns_of_byte(char byte)
{
	enum { FIRST_WIDE_BYTE = 0xe3 };

	return text_continues_character(byte) ? 0 : (unsigned char)byte < FIRST_WIDE_BYTE ? 1 : 2;
}

size_t screen_columns(const char *text)
{
	size_t columns = 0;

	for (; *text; text++)
		columns += columns_of_byte(*text);
	return columns;
}

void screen_print(struct screen *screen, enum ink ink, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	AUTO(pointer) char *given = text_vformat(format, arguments);
	va_end(arguments);

	AUTO(pointer) char *text = text_make_printable(text_as_utf8(given));
	size_t room = screen_room(screen), length = 0, columns = 0;
	bool is_cut = screen_columns(text) > room,
	     is_coloured = screen->has_colour && ink != INK_PLAIN;

	if (!room)
		return;
	for (; text[length] && columns + columns_of_byte(text[length]) + is_cut <= room; length++)
		columns += columns_of_byte(text[length]);
	if (is_coloured)
		print_format(screen->out, "\033[%sm", ink_codes[ink]);
	print_bytes(screen->out, text, length);
	print(screen->out, is_cut ? "…" : "");
	print(screen->out, is_coloured ? "\033[0m" : "");
	screen->column += columns + is_cut;
}

void screen_print_name(struct screen *screen, enum ink ink, const char *name, size_t columns)
{
	AUTO(pointer) char *valid = text_as_utf8(name);

	if (columns > screen_room(screen))
		columns = screen_room(screen);
	for (size_t characters = columns; characters; characters--) {
		AUTO(pointer) char *cut = name_cut(valid, characters);

		if (screen_columns(cut) <= columns) {
			screen_print(screen, ink, "%s", cut);
			return;
		}
	}
}

void screen_print_bar(struct screen *screen, enum ink ink, double share, size_t columns)
{
	static const char *const eighths[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	size_t length =
		(size_t)ceil(fmin(fmax(share, 0), 1) * (double)(columns * ARRAY_SIZE(eighths)));
	size_t end = screen->column + columns + 1;
	AUTO(pointer) char *bar = xstrdup(eighths[length % ARRAY_SIZE(eighths)]);

	if (!screen->is_terminal)
		return;
	for (size_t i = 0; i < length / ARRAY_SIZE(eighths); i++)
		bar = reconcat(bar, "█", bar, NULL);
	screen_print(screen, ink, "%s", bar);
	screen_move_to(screen, end);
}

void screen_move_to(struct screen *screen, size_t column)
{
	for (; screen->column < column && screen_room(screen); screen->column++)
		print(screen->out, " ");
}

void screen_end_line(struct screen *screen)
{
	print(screen->out, "\n");
	screen->column = 0;
}
