#include <string.h>

#include "output/kms/connector.h"
#include "unit.h"

#define MODE(width, height, hz, ...) \
	{ \
		.clock = (uint32_t)(4000 * (hz)), .htotal = 2000, .vtotal = 2000, \
		.hdisplay = (width), .vdisplay = (height), __VA_ARGS__ \
	}
#define ASK(w, h, hz) \
	{ \
		.width = (w), .height = (h), .refresh = (hz) \
	}
#define PREFERRED .type = DRM_MODE_TYPE_PREFERRED
#define INTERLACED .flags = DRM_MODE_FLAG_INTERLACE

static const struct {
	struct output_settings settings;
	int chosen;
	drmModeModeInfo modes[5];
} choices[] = {
	{ { 0 }, 1, { MODE(1920, 1080, 60), MODE(1280, 720, 50, PREFERRED) } },
	{ { 0 },
	  3,
	  { MODE(3840, 2160, 30, PREFERRED), MODE(1920, 1080, 120),
	    MODE(1920, 1080, 30, INTERLACED), MODE(1920, 1080, 60), MODE(1280, 720, 60) } },
	{ { 0 }, 1, { MODE(640, 480, 60), MODE(1080, 1920, 60, PREFERRED) } },
	{ { 0 }, 1, { MODE(3840, 2160, 60), MODE(2560, 1440, 60) } },
	{ { 0 }, 1, { MODE(720, 240, 60), MODE(720, 480, 30, INTERLACED, PREFERRED) } },
	{ ASK(3840, 2160, 0), 1, { MODE(1920, 1080, 60), MODE(3840, 2160, 30) } },
	{ ASK(640, 480, 0), 1, { MODE(640, 480, 75), MODE(640, 480, 59.94) } },
	{ ASK(640, 480, 60), 1, { MODE(640, 480, 75), MODE(640, 480, 59.94) } },
	{ ASK(640, 480, 59.94), 1, { MODE(640, 480, 60, PREFERRED), MODE(640, 480, 59.94) } },
	{ ASK(720, 576, 50), 1, { MODE(720, 576, 60), MODE(720, 576, 25, INTERLACED) } },
};

START_TEST(the_best_mode_is_chosen)
{
	drmModeModeInfo modes[LENGTH(choices[0].modes)];
	memcpy(modes, choices[_i].modes, sizeof modes);
	drmModeConnector connector = { .modes = modes };
	for (size_t i = 0; i < LENGTH(modes); i++)
		connector.count_modes += modes[i].clock != 0;
	struct error error;
	ck_assert_ptr_eq(kms_mode_choose(&connector, &choices[_i].settings, &error),
	                 &modes[choices[_i].chosen]);
}
END_TEST

START_TEST(a_missing_mode_lists_the_others_once)
{
	drmModeModeInfo modes[] = { MODE(800, 600, 60), MODE(800, 600, 60), MODE(640, 480, 59.94) };
	drmModeConnector connector = { .modes = modes, .count_modes = LENGTH(modes) };
	struct output_settings settings = { .width = 800, .height = 600, .refresh = 75 };
	struct error error;
	ck_assert_ptr_null(kms_mode_choose(&connector, &settings, &error));
	ck_assert_str_eq(error.message, "no mode 800x600@75; it has 800x600@60, 640x480@59.94");
}
END_TEST

START_TEST(a_long_list_of_modes_is_cut_short)
{
	drmModeModeInfo modes[200];
	for (size_t i = 0; i < LENGTH(modes); i++)
		modes[i] = (drmModeModeInfo)MODE(1000 + i, 600, 60);
	drmModeConnector connector = { .modes = modes, .count_modes = LENGTH(modes) };
	struct output_settings settings = { .width = 8, .height = 8 };
	struct error error;
	ck_assert_ptr_null(kms_mode_choose(&connector, &settings, &error));
	ck_assert_str_eq(strrchr(error.message, 'x'), "x600@60, ...");
}
END_TEST

START_TEST(an_unknown_status_counts_as_a_monitor_if_there_are_modes)
{
	drmModeConnector connector = { .connection = DRM_MODE_UNKNOWNCONNECTION };
	ck_assert(!kms_connector_has_monitor(&connector));
	connector.count_modes = 1;
	ck_assert(kms_connector_has_monitor(&connector));
	connector.connection = DRM_MODE_DISCONNECTED;
	ck_assert(!kms_connector_has_monitor(&connector));
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, the_best_mode_is_chosen, 0, LENGTH(choices));
	tcase_add_test(tests, a_missing_mode_lists_the_others_once);
	tcase_add_test(tests, a_long_list_of_modes_is_cut_short);
	tcase_add_test(tests, an_unknown_status_counts_as_a_monitor_if_there_are_modes);
}
