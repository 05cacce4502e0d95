"""The daemon on a Pi's own Mesa driver, which compiles every shader and builds every job.

Nothing is drawn, so pictures mean nothing. Errors and counts of instructions are the real ones.
"""

import collections
import re
import time

import harness
import root

TARGETS = ["all", "tests/pi/tracer.la", "tests/asset/picture"]

# Instructions a second, one for each pixel: QPUs x 4 lanes x the stock clock.
RATES = {"vc4": 12 * 4 * 300e6, "v3d": 8 * 4 * 500e6}  # a Zero 2 or Pi 3; a Pi 4

WARM_UP = 10_000  # instructions; a flush with fewer is no frame
REPORT = re.compile(r"^trace: (?P<trace>.*)|FRAGMENT shader: (?P<v3d>\d+) inst"
                    r"|FRAGMENT prog \S+ QPU:\n(?P<vc4>(?:0x.*\n)+)", re.MULTILINE)
TROUBLE = re.compile(r"Mesa: User error|GL_INVALID|Failed to register allocate|bug: ")


class Daemon(harness.Daemon):
    def __init__(self, gpu, *flags):
        self.gpu = gpu
        preload = (f"{root.LIBRARIES}/lib{gpu}_noop_drm_shim.so:"
                   f"{root.PI_BUILD}/tests/pi/.libs/tracer.so")
        super().__init__(
            "--mode", "1920x1080", *flags,
            program=[*root.EMULATOR, "--preload", preload, root.PI_BUILD / "scanstaged"],
            env={"MESA_LOADER_DRIVER_OVERRIDE": gpu, "MESA_SHADER_CACHE_DISABLE": "true",
                 "MESA_DEBUG": "1", "VC4_DEBUG": "qpu", "V3D_DEBUG": "shaderdb",
                 "MESA_EXTENSION_OVERRIDE": "",
                 "__EGL_VENDOR_LIBRARY_DIRS": str(root.ROOT / "usr/share/glvnd/egl_vendor.d")})
        self._read = 0
        self._variant = None
        self.defines = {}  # by program
        self.instructions = {}  # by program and blend; the most, where formats make it differ

    def wait_for_shaders(self):
        """On the real clock, they are compiled behind the first frame."""
        harness.wait_until(lambda: time.sleep(0.2) or "all shaders are compiled" in self.log(),
                           "the shaders")

    def read_trace(self):
        """Since the last call: the shaders compiled, each frame's floor in ms, and all pixels."""
        self.sync()
        log = self.log()
        compiled, covered, frames, draws, source = 0, 0, [], [], None
        for report in REPORT.finditer(log, self._read):
            if not report["trace"]:
                count = int(report["v3d"] or report["vc4"].count("\n"))
                known = self.instructions.get(self._variant, 0)
                self.instructions[self._variant] = max(count, known)
                compiled += 1
                continue
            match report["trace"].split():
                case ["source", *words]:
                    source = dict(re.findall(r"#define (\w+) ?(\d*)", " ".join(words)))
                case ["link", program]:
                    self.defines[program], self._variant = source, (program, None)
                case ["draw", program, blend, pixels]:
                    self._variant = program, blend
                    draws.append((self._variant, float(pixels)))
                    covered += float(pixels)
                case ["flush"]:
                    frames.append(sum(self._count(variant) * pixels for variant, pixels in draws))
                    draws = []
        self._read = len(log)
        floors = [work / RATES[self.gpu] * 1000 for work in frames if work > WARM_UP]
        return Trace(compiled, floors, covered)

    def _count(self, variant):
        """v3d blends outside the shader, and reports a variant only if it is a new one."""
        return self.instructions.get(variant) or max(
            count for known, count in self.instructions.items() if known[0] == variant[0])


Trace = collections.namedtuple("Trace", "compiled floors pixels")
