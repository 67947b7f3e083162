/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=pprof: the messages of pprof's profile.proto, in gzip. */
#include "output/export/exports.h"
#include "symbols/inlined.h"

#if HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>

/* The numbers of the fields, by message. */
enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING };
enum { PERIOD_TYPE = 11, PERIOD, COMMENT };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE };
enum {
	ID = 1,
	MAPPING_FILE = 5,
	MAPPING_HAS_FUNCTIONS = 7,
	MAPPING_HAS_FILES,
	MAPPING_HAS_LINES,
	MAPPING_HAS_INLINED_FRAMES
};
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4, LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_NAME = 2, FUNCTION_SYMBOL, FUNCTION_FILE, FUNCTION_LINE };

struct message {
	uint8_t *items;
	size_t length, capacity;
};

struct profile_writer {
	struct printer *out;
	z_stream gzip;
	struct message field, inner, innermost;
	uint64_t string_count;
	struct counter functions; /* those that are written, by position and file */
};

static void put_varint(struct message *message, uint64_t number)
{
	for (; number >> 7; number >>= 7)
		ARRAY_PUSH(*message) = (uint8_t)(number | 0x80);
	ARRAY_PUSH(*message) = (uint8_t)number;
}

static void put_number(struct message *message, unsigned field, uint64_t number)
{
	put_varint(message, field << 3);
	put_varint(message, number);
}

/* Adds the part to the message as a field, and empties the part. */
static void put_part(struct message *message, unsigned field, struct message *part)
{
	put_varint(message, field << 3 | 2);
	put_varint(message, part->length);
	FOR_EACH (byte, *part)
		ARRAY_PUSH(*message) = *byte;
	part->length = 0;
}

static void compress_field(struct profile_writer *writer, int flush)
{
	uint8_t bytes[4096];

	writer->gzip.next_in = writer->field.items;
	writer->gzip.avail_in = (unsigned)writer->field.length;
	do {
		writer->gzip.next_out = bytes;
		writer->gzip.avail_out = sizeof(bytes);
		deflate(&writer->gzip, flush);
		print_bytes(writer->out, bytes, sizeof(bytes) - writer->gzip.avail_out);
	} while (!writer->gzip.avail_out);
	writer->field.length = 0;
}

static void write_inner(struct profile_writer *writer, unsigned field)
{
	put_part(&writer->field, field, &writer->inner);
	compress_field(writer, Z_NO_FLUSH);
}

/* Returns the string's number.  This may be called while another message is being made. */
static uint64_t write_string(struct profile_writer *writer, const char *text)
{
	if (!text)
		return 0;

	AUTO(pointer) char *valid = text_make_printable(text_as_utf8(text));

	put_part(&writer->field, STRING, &(struct message){ (uint8_t *)valid, strlen(valid), 0 });
	return writer->string_count++;
}

static void write_type(struct profile_writer *writer, unsigned field, const char *name,
		       const char *unit)
{
	put_number(&writer->inner, TYPE_NAME, write_string(writer, name));
	put_number(&writer->inner, TYPE_UNIT, write_string(writer, unit));
	write_inner(writer, field);
}

static void write_missing_counts(struct profile_writer *writer,
				 const struct missing_counts *missing)
{
	FOR_EACH (sentence, missing->sentences)
		put_number(&writer->field, COMMENT, write_string(writer, *sentence));
}

static void write_start(struct profile_writer *writer, const struct stack_export *export)
{
	const struct measure *measure = export->measure;

	write_string(writer, "");
	if (export->has_calls) {
		write_type(writer, SAMPLE_TYPE, "calls", "count");
		put_number(&writer->field, COMMENT,
			   write_string(writer, "A function with 0 calls was not counted."));
	}
	write_missing_counts(writer, &export->missing);
	write_type(writer, SAMPLE_TYPE, measure->name, measure->value_unit);
	write_type(writer, PERIOD_TYPE, measure->name, measure->value_unit);
	put_number(&writer->field, PERIOD,
		   export->rate ? whole_value(measure->values_per_unit / export->rate) : 0);
	put_number(&writer->inner, ID, 1);
	put_number(&writer->inner, MAPPING_FILE, write_string(writer, export->program));
	for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINED_FRAMES; field++)
		put_number(&writer->inner, field, true);
	write_inner(writer, MAPPING);
}

/* A line has no file of its own, so a function is written once for each file that it has lines in.
 */
static uint64_t write_function(struct profile_writer *writer, const struct function_list *functions,
			       const struct shown_function *line)
{
	const struct shown_function *function = &functions->items[line->whole];
	size_t known = writer->functions.length;
	uint64_t id =
		1 + counter_position(&writer->functions,
				     (struct counter_key){ line->whole, (uintptr_t)line->path, 0 });

	if (id <= known)
		return id;

	/* pprof marks inlined functions itself. */
	AUTO(pointer) char *name = replace_inlined_mark(function->name, "");

	put_number(&writer->inner, ID, id);
	put_number(&writer->inner, FUNCTION_NAME, write_string(writer, name));
	/* pprof shortens a name that equals its symbol, if it looks like C++. */
	if (function->symbol && text_starts_with(function->symbol, "_Z") &&
	    !text_starts_with(name, "_Z"))
		put_number(&writer->inner, FUNCTION_SYMBOL, write_string(writer, function->symbol));
	put_number(&writer->inner, FUNCTION_FILE, write_string(writer, line->path));
	put_number(&writer->inner, FUNCTION_LINE,
		   line->path == function->path ? function->line : 0);
	write_inner(writer, FUNCTION);
	return id;
}

/* A place comes after the one that it is inlined into, whose function therefore has its id. */
static void write_places(struct profile_writer *writer, const struct stack_export *export)
{
	const struct frame *places = export->places.items;
	const struct shown_function *lines = export->functions->items;
	AUTO(pointer) uint64_t *function_ids = XNEWVEC(uint64_t, export->places.length);

	for (uint32_t id = 1; id < export->places.length; id++) {
		function_ids[id] = write_function(writer, export->functions,
						  &lines[places[id].function]);
		put_number(&writer->inner, ID, id);
		put_number(&writer->inner, LOCATION_MAPPING, 1);
		for (uint32_t place = id; place != FRAME_TOP; place = places[place].parent) {
			put_number(&writer->innermost, LINE_FUNCTION, function_ids[place]);
			put_number(&writer->innermost, LINE_NUMBER,
				   lines[places[place].function].line);
			put_part(&writer->inner, LOCATION_LINE, &writer->innermost);
		}
		write_inner(writer, LOCATION);
	}
}

static void write_sample(struct profile_writer *writer, const struct stack_export *export,
			 const struct exported_sample *sample)
{
	const struct frame *frames = export->stacks.items;

	for (uint32_t frame = sample->stack; frame != FRAME_TOP; frame = frames[frame].parent)
		put_varint(&writer->innermost, frames[frame].function);
	put_part(&writer->inner, SAMPLE_LOCATION, &writer->innermost);
	if (export->has_calls)
		put_varint(&writer->innermost, sample->calls);
	put_varint(&writer->innermost, whole_value(sample->value));
	put_part(&writer->inner, SAMPLE_VALUE, &writer->innermost);
	write_inner(writer, SAMPLE);
}

struct error *pprof_write(struct output *output, const void *result)
{
	const struct stack_export *export = result;
	enum { WINDOW_WITH_GZIP = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
	struct profile_writer writer = { .out = output->out };

	if (deflateInit2(&writer.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WINDOW_WITH_GZIP,
			 MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		xmalloc_failed(sizeof(writer));
	write_start(&writer, export);
	write_places(&writer, export);
	FOR_EACH (sample, export->samples)
		write_sample(&writer, export, sample);
	compress_field(&writer, Z_FINISH);
	deflateEnd(&writer.gzip);
	counter_fini(&writer.functions);
	free(writer.field.items);
	free(writer.inner.items);
	free(writer.innermost.items);
	return NULL;
}
#endif
