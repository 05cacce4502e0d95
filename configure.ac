AC_PREREQ([2.69])
AC_INIT([scanstage], [0.2.0])
AC_CONFIG_SRCDIR([src/base/error.h])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_MACRO_DIRS([.aux])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

PKG_CHECK_MODULES([SYSTEMD], [libsystemd >= 247])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.13])
PKG_CHECK_MODULES([DRM], [libdrm gbm])
PKG_CHECK_MODULES([UDEV], [libudev])
PKG_CHECK_MODULES([EGL], [egl])
PKG_CHECK_MODULES([GLES], [glesv2])
PKG_CHECK_MODULES([PNG], [libpng >= 1.6])
PKG_CHECK_MODULES([JPEG], [libjpeg libexif])
PKG_CHECK_MODULES([FONT], [freetype2 harfbuzz fontconfig fribidi libthai libunibreak])
PKG_CHECK_MODULES([QRENCODE], [libqrencode >= 4])
PKG_CHECK_MODULES([LCMS], [lcms2])
PKG_CHECK_MODULES([EXPAT], [expat])
PKG_CHECK_MODULES([MAP], [expat zlib libzstd])
AC_CHECK_DECLS([XML_GetCurrentLineNumber64], [], [], [[#include <expat.h>]])
PKG_CHECK_MODULES([INPUT], [libinput >= 1.19 libevdev libudev])
PKG_CHECK_MODULES([ALSA], [alsa])
# giflib comes with no pkg-config file.
AC_CHECK_LIB([gif], [DGifOpen], [AC_SUBST([GIF_LIBS], [-lgif])], [AC_MSG_ERROR([giflib is needed])])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
PKG_CHECK_MODULES([PIXMAN], [pixman-1], [PIXMAN_CFLAGS="$PIXMAN_CFLAGS -DHAVE_PIXMAN"],
	[AC_MSG_NOTICE([without pixman, make bench skips its comparisons with it])])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

PKG_CHECK_MODULES([SDL], [sdl2 >= 2.0.22], [have_sdl=yes], [have_sdl=no])
AM_CONDITIONAL([HAVE_SDL], [test "$have_sdl" = yes])
AC_ARG_ENABLE([viewer], [AS_HELP_STRING([--disable-viewer],
	[do not build scanstage-view, which is built if SDL2 is there])])
AS_CASE([$enable_viewer:$have_sdl],
	[yes:no], [AC_MSG_ERROR([scanstage-view needs SDL2 2.0.22 or later])],
	[:no], [AC_MSG_NOTICE([without SDL2, scanstage-view is not built])])
AM_CONDITIONAL([HAVE_VIEWER], [test "$have_sdl" = yes && test "$enable_viewer" != no])

PKG_CHECK_MODULES([FFMPEG],
	[libavformat >= 59.27 libavcodec libavutil libswresample libswscale libseccomp >= 2.5],
	[have_media=yes], [have_media=no])
PKG_CHECK_MODULES([WEBP], [libwebp libwebpdemux], [], [have_media=no])
dnl These are not linked, but loaded for the pictures that need them.
PKG_CHECK_MODULES([LOADED], [libheif >= 1.15 librsvg-2.0 >= 2.52], [], [have_media=no])
AC_ARG_ENABLE([media], [AS_HELP_STRING([--disable-media],
	[do not build scanstage-media, which is built if its libraries are there])])
AS_CASE([$enable_media:$have_media],
	[yes:no], [AC_MSG_ERROR([scanstage-media needs FFmpeg 5.1 or later, libseccomp, libwebp, libheif and librsvg])],
	[:no], [AC_MSG_NOTICE([scanstage-media is not built: it needs FFmpeg, libseccomp, libwebp, libheif and librsvg])])
AM_CONDITIONAL([HAVE_MEDIA], [test "$have_media" = yes && test "$enable_media" != no])

dnl The first python3 on the PATH is often a private one without the system's packages.
AC_ARG_VAR([TEST_PYTHON], [a Python 3 with pytest, numpy and PIL, for the protocol tests])
AC_CACHE_CHECK([for a Python 3 with pytest, numpy and PIL], [ac_cv_path_TEST_PYTHON],
	[AC_PATH_PROGS_FEATURE_CHECK([TEST_PYTHON], [python3],
		[AS_IF(["$ac_path_TEST_PYTHON" -c 'import pytest, numpy, PIL' 2>&AS_MESSAGE_LOG_FD],
			[ac_cv_path_TEST_PYTHON=$ac_path_TEST_PYTHON ac_path_TEST_PYTHON_found=:])],
		[ac_cv_path_TEST_PYTHON=no], [/usr/bin$PATH_SEPARATOR$PATH])])
TEST_PYTHON=$ac_cv_path_TEST_PYTHON
AM_CONDITIONAL([HAVE_PYTEST], [test "$TEST_PYTHON" != no])

dnl Not AM_PATH_PYTHON: under /usr and /usr/local it names folders where Debian's Python never looks.
AC_ARG_VAR([PYTHON], [the Python 3 to install the module for; by default the system's])
AC_PATH_PROG([PYTHON], [python3], [false], [/usr/bin$PATH_SEPARATOR$PATH])
AC_ARG_WITH([pythondir], [AS_HELP_STRING([--with-pythondir=DIR], [where the Python module goes])],
	[pythondir=$withval],
	[AS_IF([test "$prefix" = NONE], [python_prefix=$ac_default_prefix], [python_prefix=$prefix])
	pythondir='${prefix}'/$("$PYTHON" "$srcdir/src/client/python/site_folder.py" "$python_prefix" ||
		echo lib/python3/dist-packages)])
AS_CASE([$pythondir], [yes|no], [AC_MSG_ERROR([--with-pythondir needs a folder])])
AC_SUBST([pythondir])
AC_MSG_NOTICE([the Python module goes in $pythondir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes], [AC_SUBST([SANITIZER_CFLAGS],
	["-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer"])])
AM_CONDITIONAL([SANITIZERS], [test "$enable_sanitizers" = yes])

AC_CONFIG_FILES([Makefile])
AC_CONFIG_FILES([src/transition/scanstage-transition.pc])
AC_CONFIG_FILES([scanstage.pc:src/client/scanstage.pc.in])
AC_OUTPUT
