/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/notes.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/progress.h"

void note(struct notes *notes, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	char *text = text_make_printable(text_vformat(format, arguments));

	va_end(arguments);
	ARRAY_PUSH(*notes) = notes->subject ? reconcat(text, notes->subject, ": ", text, NULL) :
					      text;
}

void note_error(struct notes *notes, const struct error *error, const char *consequence)
{
	AUTO(pointer) char *text = error_describe(error);

	note(notes, "%s; %s", text, consequence);
}

void notes_print(struct notes *notes)
{
	progress_hide();
	for (; notes->printed < notes->length; notes->printed++)
		fprintf(stderr, "gprof-lite: note: %s\n", notes->items[notes->printed]);
}

void notes_fini(struct notes *notes)
{
	FOR_EACH (text, *notes)
		free(*text);
	free(notes->items);
	*notes = (struct notes){ 0 };
}
