ACLOCAL_AMFLAGS = -I .aux

AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(srcdir)/include -I$(srcdir)/src \
	-iquote$(srcdir)/tests/support $(DRM_CFLAGS) $(PNG_CFLAGS)
PLAIN_CFLAGS = -std=c11 -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-Wvla -Wundef -Wno-unused-parameter $(WERROR_CFLAGS)
AM_CFLAGS = $(PLAIN_CFLAGS) $(SANITIZER_CFLAGS)

bin_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_PROGRAMS =
check_LTLIBRARIES =
pkginclude_HEADERS =
pkgconfig_DATA =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE CHANGELOG.md

# What only the daemon and its tests link. It does without libtool, which adds a third to each
# file's compile time.
ARFLAGS = cr
noinst_LIBRARIES = libdaemon.a
libdaemon_a_SOURCES =
libdaemon_a_CPPFLAGS = $(AM_CPPFLAGS) $(ALSA_CFLAGS) $(EGL_CFLAGS) $(FONT_CFLAGS) $(GLES_CFLAGS) \
	$(INPUT_CFLAGS) $(JANSSON_CFLAGS) $(JPEG_CFLAGS) $(LCMS_CFLAGS) $(MAP_CFLAGS) \
	$(QRENCODE_CFLAGS) $(SYSTEMD_CFLAGS) $(UDEV_CFLAGS) -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
daemon_system_libs = $(ALSA_LIBS) $(DRM_LIBS) $(EGL_LIBS) $(FONT_LIBS) $(GIF_LIBS) $(GLES_LIBS) \
	$(INPUT_LIBS) $(JANSSON_LIBS) $(JPEG_LIBS) $(LCMS_LIBS) $(MAP_LIBS) $(PNG_LIBS) \
	$(QRENCODE_LIBS) $(SYSTEMD_LIBS) $(UDEV_LIBS) -lm -lpthread

include src/base/build.am
include src/pixel/build.am
include src/transition/build.am
include src/draw/build.am
include src/camera/build.am
include src/text/build.am
include src/scene/build.am
include src/render/build.am
include src/hotplug/build.am
include src/output/build.am
include src/input/build.am
include src/media/build.am
include src/sound/build.am
include src/asset/build.am
include src/ipc/build.am
include src/frame/build.am
include src/server/build.am
include src/builder/build.am
include src/shell/build.am
include src/controls/build.am
include src/state/build.am
include src/methods/build.am
include src/daemon/build.am
include src/client/build.am
include src/client/python/build.am
include src/preload/build.am
include src/tools/build.am
include src/tools/view/build.am
include data/build.am
include data/showcase/build.am
include data/showcase/art/build.am
include man/build.am
include systemd/build.am
include tests/build.am
include tests/bench/build.am
include tests/cross/build.am
include tests/docs/build.am
include tests/fuzz/build.am
include tests/install/build.am
include tests/model/build.am
include tests/package/build.am
include tests/pi/build.am
include tests/released/build.am
include tests/soak/build.am
include tests/vm/build.am
