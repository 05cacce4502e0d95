#include "render/shader_log.h"
#include "unit.h"

static const struct {
	const char *log, *message;
} logs[] = {
	{ "0:3(9): error: `x' undeclared\n0:3(2): error: type mismatch\n",
	  "line 3: `x' undeclared" },
	{ "0:2(5): warning: `error' used uninitialized\n0:7(1): error: no\n", "line 7: no" },
	{ "0:12(1): preprocessor error: Unterminated #if\n", "line 12: Unterminated #if" },
	{ "0(4) : error C1008: undefined variable \"x\"\n", "line 4: undefined variable \"x\"" },
	{ "error: Too many uniforms\n", "the shader does not link: Too many uniforms" },
	{ "out of registers\n", "the driver refuses the shader: out of registers" },
};

START_TEST(a_log_becomes_its_first_error)
{
	struct error error;
	error_format(&error, "%s", logs[_i].log);
	shader_log_tidy(&error);
	ck_assert_str_eq(error.message, logs[_i].message);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_log_becomes_its_first_error, 0, LENGTH(logs));
}
