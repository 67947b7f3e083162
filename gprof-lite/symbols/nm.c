/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/nm.h"

#include <ctype.h>
#include <inttypes.h>

#define BLANKS " \t"

/* The size for a symbol that has none, and neither a successor nor a section to end it. */
enum { LAST_SYMBOL_SIZE = 64 * 1024 };

static bool take_number(char **text, uint64_t *number)
{
	enum { MOST_CHARACTERS = sizeof("0x") - 1 + 2 * sizeof(*number) };
	char *end;
	uint64_t value = strtoull(*text, &end, 16);

	if (!isxdigit((unsigned char)**text) || !isblank((unsigned char)*end) ||
	    end - *text > MOST_CHARACTERS)
		return false;
	*number = value;
	*text = end + strspn(end, BLANKS);
	return true;
}

static bool starts_with_letter(const char *text)
{
	return *text && !isdigit((unsigned char)*text) && isblank((unsigned char)text[1]);
}

/* [ADDRESS [SIZE]] LETTER NAME, where a demangled name may have spaces. */
static bool parse_symbol(char *text, struct nm_symbol *symbol)
{
	text += strspn(text, BLANKS);

	bool is_defined = take_number(&text, &symbol->address);

	if (is_defined && !starts_with_letter(text))
		take_number(&text, &symbol->size);
	if (!starts_with_letter(text))
		return false;
	if (is_defined)
		symbol->letter = *text;
	text += 1 + strspn(text + 1, BLANKS);

	/* After a tab, the kernel has the module and nm -l has the line. */
	size_t length = strcspn(text, "\t");

	while (length && text[length - 1] == ' ')
		length--;
	text[length] = '\0';
	symbol->name = text;
	return true;
}

/* The file comes first, and for an archive then the member, each with a colon. */
static bool parse_symbol_of_file(char *line, struct nm_symbol *symbol)
{
	char *first = strchr(line, ':');

	for (char *colon = first; colon; colon = strchr(colon + 1, ':'))
		if (parse_symbol(colon + 1, symbol)) {
			*first = '\0';
			symbol->file = line;
			return true;
		}
	return false;
}

/* nm puts blank lines and headings between the listings of several files. */
static bool is_blank_or_heading(const char *line)
{
	return !line[strspn(line, BLANKS)] || line[strlen(line) - 1] == ':';
}

struct error *nm_listing_read(struct nm_listing *listing, const char *path, bool with_files)
{
	struct error *error = text_file_open(&listing->text, path);

	for (char *line; !error && (line = text_file_line(&listing->text));) {
		struct nm_symbol symbol = { 0 };

		if (is_blank_or_heading(line))
			continue;
		if (!(with_files ? parse_symbol_of_file(line, &symbol) :
				   parse_symbol(line, &symbol)))
			return error_advise(
				error_new(path,
					  "line %" PRIu32
					  " is not of the form \"%sADDRESS LETTER NAME\"",
					  listing->text.line_number, with_files ? "FILE:" : ""),
				"Make the file with %s.", with_files ? "nm -A *.o" : "nm PROGRAM");
		if (symbol.letter && *symbol.name)
			ARRAY_PUSH(listing->symbols) = symbol;
	}
	if (!error && !listing->symbols.length)
		return error_advise(error_new(path, "it lists no symbols"),
				    "Run nm on files that are not stripped.");
	return error;
}

void nm_listing_fini(struct nm_listing *listing)
{
	text_file_fini(&listing->text);
	free(listing->symbols.items);
}

/* Makes up sections, for symbols of code that the executable does not have, such as a kernel's. */
static void replace_sections(struct object *object)
{
	struct section all = { .name = ".text", .low = UINT64_MAX, .is_code = true };

	FOR_EACH (symbol, object->defined) {
		uint64_t end = symbol->address + (symbol->size ? symbol->size : LAST_SYMBOL_SIZE);

		if (symbol->address < all.low)
			all.low = symbol->address;
		if (end < symbol->address)
			all.high = UINT64_MAX;
		if (end > all.high)
			all.high = end;
	}
	object->sections.length = 0;
	ARRAY_PUSH(object->sections) = all;
}

struct error *nm_listing_replace_symbols(const struct nm_listing *listing, struct object *object)
{
	uint64_t mask = object->cpu == CPU_ARM ? ~UINT64_C(1) : ~UINT64_C(0);
	size_t outside = 0;

	object->defined.length = 0;
	object->is_stripped = false;
	object->symbol_table = listing->text.path;
	FOR_EACH (symbol, listing->symbols) {
		uint64_t address = symbol->address & mask;
		bool is_in_code = object_code_at(object, address);

		/* A weak symbol may be data. */
		if (!strchr(is_in_code ? "TtWw" : "Tt", symbol->letter))
			continue;
		/* Labels such as etext are at the end of the code. */
		outside += !is_in_code && !object_code_at(object, address - 1) &&
			   address != object->image_start;
		ARRAY_PUSH(object->defined) = (struct raw_symbol){
			.name = symbol->name,
			.address = address,
			.size = symbol->size,
			.position = (uint32_t)(symbol - listing->symbols.items),
			.is_global = symbol->letter != 't',
			.is_function = true,
		};
	}
	if (!object->defined.length)
		return error_advise(
			error_new(listing->text.path,
				  "it lists no functions, which have the letter T or t"),
			"Make the file with nm PROGRAM.");
	if (outside)
		replace_sections(object);
	return NULL;
}
