/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/spelling/name_parts.h"

#include "base/counter.h"
#include "base/text.h"

/* An argument of up to this length is written out in place of a blank, as in map<int, Row>. */
enum { LONGEST_PLAIN_ARGUMENT = 12 };

/* Positions of tokens.  The type goes around the name in "void (*f<int>())(char)". */
struct return_type {
	size_t start, name_start, name_end, end;
};

/* A bracket that is open. */
struct level {
	size_t open; /* its token */
	size_t outer; /* the part around it */
};

static uint64_t combine(uint64_t hash, uint64_t number)
{
	return gmon_mix(gmon_mix(hash + 1) + number);
}

/* Returns the position after a list of parameters, with what qualifies it. */
static size_t past_parameters(const struct tokens *tokens, size_t open)
{
	const struct token *items = tokens->items;
	size_t end = items[open].last + 1;

	while (end + 1 < tokens->length && items[end].kind == TOKEN_SPACE &&
	       (token_is(&items[end + 1], "const") || token_is(&items[end + 1], "volatile") ||
		token_is(&items[end + 1], "&"))) {
		end += 2;
		if (end < tokens->length && token_is(&items[end - 1], "&") &&
		    token_is(&items[end], "&"))
			end++;
	}
	return end;
}

static bool follows_word(const struct tokens *tokens, size_t position, const char *word)
{
	return position > 1 && tokens->items[position - 1].kind == TOKEN_SPACE &&
	       token_is(&tokens->items[position - 2], word);
}

/* The name starts after the last space that is in no brackets, and in no operator's name. */
static struct return_type find_return_type(const struct tokens *tokens)
{
	struct return_type type = { 0 };
	size_t end = tokens->length;
	bool is_in_conversion = false, is_in_declarator = false;

	for (size_t i = 0, next; i < end; i = next) {
		const struct token *token = &tokens->items[i];
		bool is_pointer = token_is(token, "*") || token_is(token, "&");

		next = token->last + 1;
		if (token->kind == TOKEN_OPEN_PARAMETERS) {
			type.name_end = next = past_parameters(tokens, i);
			is_in_conversion = false;
		} else if (is_in_conversion || token->kind == TOKEN_CONVERSION) {
			is_in_conversion = true;
		} else if (token->kind == TOKEN_SPACE || (is_in_declarator && is_pointer)) {
			if (token_is(&tokens->items[next < end ? next : i], "["))
				break;
			type.name_start = next;
			/* As in "virtual thunk to f()" and "TLS init function for x". */
			if (i > 2 &&
			    (follows_word(tokens, next, "to") || follows_word(tokens, next, "for")))
				type.start = next;
		} else if (token->kind == TOKEN_OPEN_OTHER && token_is(token, "(") && i &&
			   i == type.name_start && !follows_word(tokens, i, "decltype")) {
			is_in_declarator = true;
			end = token->last;
			next = i + 1;
		}
	}
	if (type.name_end <= type.name_start)
		return (struct return_type){ 0 };
	type.end = type.name_end;
	while (is_in_declarator && type.end < tokens->length &&
	       tokens->items[type.end].kind != TOKEN_CLONE)
		type.end++;
	return type;
}

static size_t add_part(struct name_parts *parts, enum name_part_kind kind, size_t outer,
		       size_t previous)
{
	struct name_part *around = &parts->items[outer];
	struct name_part part = { kind, around->rank, outer, .previous = previous };

	part.place = previous ? combine(parts->items[previous].place, kind) :
				combine(combine(around->place, around->text), kind);
	if (kind == PART_RETURN_TYPE)
		part.rank = RANK_RETURN_TYPE;
	else if (kind == PART_DECORATION && part.rank < RANK_DECORATIONS)
		part.rank = RANK_DECORATIONS;
	around->has_arguments |= kind == PART_ARGUMENT;
	ARRAY_PUSH(*parts) = part;
	return parts->length - 1;
}

static void add_text(struct name_parts *parts, size_t owner, size_t position)
{
	const struct token *token = &parts->tokens.items[position];
	struct name_part *part = &parts->items[owner];

	part->is_blank = part->kind == PART_ARGUMENT && !part->length && token_is(token, "_");
	part->text = combine(part->text, hash_bytes(token->text, token->length));
	part->length += token->length;
	parts->owners[position] = owner;
}

/*
 * Gives the tokens from start up to end to the part, or to new ones inside it.  The bracket or
 * comma before an argument belongs to it, and the closing bracket to the first, but neither counts
 * as its text.
 */
static void divide(struct name_parts *parts, size_t owner, size_t start, size_t end)
{
	const struct token *tokens = parts->tokens.items;
	ARRAY(struct level) levels = { 0 };

	for (size_t i = start; i < end; i++) {
		enum token_kind kind = tokens[i].kind;
		struct level level = levels.length ? ARRAY_LAST(levels) : (struct level){ 0 };
		bool is_in_arguments = levels.length &&
				       tokens[level.open].kind == TOKEN_OPEN_ARGUMENTS;

		if (tokens[i].last > i)
			ARRAY_PUSH(levels) = (struct level){ i, owner };
		if (kind == TOKEN_DECORATION || kind == TOKEN_CLONE) {
			add_text(parts, add_part(parts, PART_DECORATION, owner, 0), i);
		} else if (kind == TOKEN_OPEN_ARGUMENTS) {
			parts->owners[i] = owner = add_part(parts, PART_ARGUMENT, owner, 0);
		} else if (kind == TOKEN_COMMA && is_in_arguments) {
			parts->owners[i] = owner = add_part(parts, PART_ARGUMENT, level.outer,
							    owner);
		} else if (kind == TOKEN_OPEN_PARAMETERS) {
			bool is_outermost = !owner;

			owner = add_part(parts, PART_PARAMETERS, owner, 0);
			add_text(parts, owner, i);
			if (is_outermost)
				parts->parameters = owner;
		} else if (kind == TOKEN_CLOSE_ARGUMENTS && is_in_arguments) {
			add_part(parts, PART_END_OF_ARGUMENTS, owner, 0);
			parts->owners[i] = parts->owners[level.open];
			owner = level.outer;
			levels.length--;
		} else if (kind == TOKEN_CLOSE_OTHER && levels.length) {
			size_t next = tokens[level.open].kind == TOKEN_OPEN_PARAMETERS ?
					      past_parameters(&parts->tokens, level.open) :
					      i + 1;

			add_text(parts, owner, i);
			while (i + 1 < next)
				add_text(parts, owner, ++i);
			owner = level.outer;
			levels.length--;
		} else {
			add_text(parts, owner, i);
		}
	}
	free(levels.items);
}

void name_parts_init(struct name_parts *parts, const char *name, size_t length)
{
	*parts = (struct name_parts){ .name = text_copy_at_most(name, length) };
	tokens_init(&parts->tokens, parts->name);
	parts->owners = XCNEWVEC(size_t, parts->tokens.length + 1);
	ARRAY_PUSH(*parts) = (struct name_part){ PART_BARE_NAME, .is_shown = true };

	struct return_type type = find_return_type(&parts->tokens);

	divide(parts, 0, 0, type.start);

	size_t owner = type.name_start > type.start ? add_part(parts, PART_RETURN_TYPE, 0, 0) : 0;

	divide(parts, owner, type.start, type.name_start);
	divide(parts, 0, type.name_start, type.name_end);
	divide(parts, owner, type.name_end, type.end);
	divide(parts, 0, type.end, parts->tokens.length);
}

void name_parts_fini(struct name_parts *parts)
{
	tokens_fini(&parts->tokens);
	free(parts->items);
	free(parts->name);
	free(parts->owners);
}

/* A part needs those around it, and an argument at least a blank for each one before it. */
static void show_needed(struct name_parts *parts, bool *needs_blank)
{
	for (size_t i = parts->length; i-- > 1;) {
		struct name_part *part = &parts->items[i];

		if (needs_blank[i] && !part->has_arguments &&
		    part->length <= LONGEST_PLAIN_ARGUMENT)
			part->is_shown = true;
		if (!part->is_shown && !needs_blank[i])
			continue;
		parts->items[part->outer].is_shown = true;
		needs_blank[part->previous] = true;
		/* Without parameters, nothing would tell that the first word is a type. */
		if (part->kind == PART_RETURN_TYPE)
			parts->items[parts->parameters].is_shown = true;
	}
}

char *name_parts_spell(struct name_parts *parts)
{
	AUTO(pointer) bool *needs_blank = XCNEWVEC(bool, parts->length);
	/* At worst, each token is a comma that gets a blank. */
	char *text = xmalloc(2 * strlen(parts->name) + 1), *end = text;
	size_t newest = 0;

	show_needed(parts, needs_blank);
	for (size_t i = 0; i < parts->tokens.length; i++) {
		const struct token *token = &parts->tokens.items[i];
		size_t owner = parts->owners[i];
		bool starts_part = owner > newest, is_shown = parts->items[owner].is_shown;
		bool ends_list = token->kind == TOKEN_CLOSE_ARGUMENTS;

		if (starts_part)
			newest = owner;
		if (is_shown || (needs_blank[owner] && (starts_part || ends_list)))
			end = mempcpy(end, token->text, token->length);
		if (!is_shown && needs_blank[owner] && starts_part)
			*end++ = '_';
	}
	*end = '\0';
	return xrealloc(text, (size_t)(end - text) + 1);
}
