/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/notes.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/progress.h"

/* A text that has been said of another subject is now said of both. */
__attribute__((format(printf, 3, 0))) static void add(struct notes *notes, bool is_needed,
						      const char *format, va_list arguments)
{
	AUTO(pointer) char *made = text_make_printable(text_vformat(format, arguments));
	const char *text = strings_keep(&notes->texts, made);
	size_t position = counter_position(&notes->positions, counter_key_of(text));

	if (position == notes->length)
		ARRAY_PUSH(*notes) = (struct note){ .text = text, .subject = notes->subject };

	struct note *same = &notes->items[position];

	same->is_needed |= is_needed;
	if (same->subject && notes->subject && strcmp(same->subject, notes->subject) != 0)
		same->subject = "both profiles";
}

void note(struct notes *notes, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add(notes, true, format, arguments);
	va_end(arguments);
}

void remark(struct notes *notes, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add(notes, false, format, arguments);
	va_end(arguments);
}

void note_if(bool is_needed, struct notes *notes, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add(notes, is_needed, format, arguments);
	va_end(arguments);
}

void note_error(struct notes *notes, const struct error *error, const char *consequence)
{
	AUTO(pointer) char *text = error_describe(error);

	note(notes, "%s; %s", text, consequence);
}

char *note_sentence(const struct note *note)
{
	return note->subject ? concat(note->subject, ": ", note->text, NULL) : xstrdup(note->text);
}

void notes_print(struct notes *notes)
{
	progress_hide();
	FOR_EACH (each, *notes) {
		if (each->is_printed || !(each->is_needed || notes->prints_remarks))
			continue;

		AUTO(pointer) char *sentence = note_sentence(each);

		fprintf(stderr, "gprof-lite: note: %s\n", sentence);
		each->is_printed = true;
	}
}

void notes_fini(struct notes *notes)
{
	strings_fini(&notes->texts);
	counter_fini(&notes->positions);
	free(notes->items);
	*notes = (struct notes){ 0 };
}
