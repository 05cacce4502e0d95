#include "client/params.h"

#include <string.h>

#include "base/byte_escape.h"
#include "scanstage/client.h"

/* Starts a text that is no JSON but the cause of a mistake, on its way to the request. */
#define MISTAKE_MARK '\x15'

void params_finish(struct params *params)
{
	array_finish(&params->text.bytes);
	free(params->text_mistake);
	json_decref(params->batch);
	free(params->batch_mistake);
	free(params->taken_batch);
}

static char *mark_mistake(const struct error *error)
{
	return xasprintf("%c%s", MISTAKE_MARK, error->message);
}

json_t *params_parse(const char *text, struct error *error)
{
	if (text && text[0] == MISTAKE_MARK) {
		error_format(error, "%s", text + 1);
		return NULL;
	}
	json_error_t problem;
	char *escaped = bytes_escape_in_json(text ? text : "{}");
	json_t *params = json_loads(escaped, JSON_REJECT_DUPLICATES, &problem);
	free(escaped);
	if (json_is_object(params))
		return params;
	if (!params && strstr(problem.text, "string or '}' expected near '"))
		error_format(error,
		             "the parameters are not a JSON object: %s; put each key in "
		             "double quotes, or use scanstage_format",
		             problem.text);
	else
		error_format(error, "the parameters are not a JSON object: %s",
		             params ? "they are a list" : problem.text);
	json_decref(params);
	return NULL;
}

static const char *append(struct params *params, const char *format, va_list arguments)
{
	struct error error;
	if (!params->text_mistake && !template_append(&params->text, format, arguments, &error))
		params->text_mistake = mark_mistake(&error);
	return params->text_mistake ? params->text_mistake : params->text.bytes.items;
}

const char *scanstage_format(struct scanstage *client, const char *format, ...)
{
	struct params *params = client_params(client);
	/* An argument may be the text that this replaces. */
	struct params before = { .text = params->text, .text_mistake = params->text_mistake };
	params->text = (struct json_text){ 0 };
	params->text_mistake = NULL;

	va_list arguments;
	va_start(arguments, format);
	const char *text = append(params, format, arguments);
	va_end(arguments);
	params_finish(&before);
	return text;
}

const char *scanstage_format_more(struct scanstage *client, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	const char *text = append(client_params(client), format, arguments);
	va_end(arguments);
	return text;
}

static json_t *make_request(const char *method, const char *format, va_list arguments,
                            struct error *error)
{
	struct json_text text = { 0 };
	json_t *params = template_append(&text, format, arguments, error)
	                         ? params_parse(text.bytes.items, error)
	                         : NULL;
	array_finish(&text.bytes);
	json_t *request = json_pack("{s:s, s:o}", "method", method, "params", params);
	if (params && !request)
		error_format(error, "the method's name is not UTF-8 text");
	return request;
}

void scanstage_batch_add(struct scanstage *client, const char *method, const char *format, ...)
{
	struct params *params = client_params(client);
	if (params->batch_mistake)
		return;
	if (!params->batch)
		params->batch = json_array();

	struct error error;
	va_list arguments;
	va_start(arguments, format);
	if (json_array_append_new(params->batch, make_request(method, format, arguments, &error)) <
	    0) {
		error_add_context(&error, "requests[%zu]", json_array_size(params->batch));
		params->batch_mistake = mark_mistake(&error);
	}
	va_end(arguments);
}

const char *scanstage_batch_take(struct scanstage *client)
{
	struct params *params = client_params(client);
	json_t *whole =
		json_pack("{s:o}", "requests", params->batch ? params->batch : json_array());
	free(params->taken_batch);
	params->taken_batch =
		params->batch_mistake ? params->batch_mistake : json_write(whole, JSON_EXACT);
	json_decref(whole);
	params->batch = NULL;
	params->batch_mistake = NULL;
	return params->taken_batch;
}
