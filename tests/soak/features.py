"""What the soak's clients do besides drawing. Most leave the daemon to tidy up after them."""

import json
import os
import secrets
import socket

from PIL import Image

import speaker
import surfaces

PERIOD = 7  # cycles for each use, which is no factor of the soak's other periods

PASS = """#pragma parameter GAIN "" 1 0 2
#ifdef VERTEX
attribute vec4 VertexCoord; uniform mat4 MVPMatrix;
void main() { gl_Position = MVPMatrix * VertexCoord; }
#else
precision mediump float; uniform sampler2D Texture, PrevTexture, DOT;
void main() { gl_FragColor = texture2D(Texture, vec2(0)) + texture2D(PrevTexture, vec2(0))
                             + texture2D(DOT, vec2(0)); }
#endif
"""
TEXTS = {
    "pass.glsl": PASS,
    "look.glslp": "shaders = 2\nshader0 = pass.glsl\nshader1 = pass.glsl\n"
                  "textures = DOT\nDOT = 0.png\n",
    "model.mtl": "newmtl a\nmap_Kd 0.png\n",
    "model.obj": "mtllib model.mtl\nusemtl a\nv 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n",
    "rules.json": json.dumps({"rules": [{"do": {"method": "vars", "params": {"open": 1}}}]}),
}


class Features:
    def __init__(self, folder, renewed):
        self.folder, self.renewed = folder, renewed
        for name, text in TEXTS.items():
            (folder / name).write_text(text)
        speaker.write_clip(folder / "clip.mkv", speaker.tone(440, 200))
        speaker.write_wav(folder / "long.wav", speaker.tone(440, 11_000, rate=8000), 8000)
        Image.new("RGB", (8, 8)).save(folder / "still.bmp")
        (folder / "slides").mkdir()
        self.uses = [getattr(self, name) for name in dir(self) if name.startswith("with_")]

    def use_one(self, client, cycle):
        if cycle % PERIOD == 0:
            turn, index = divmod(cycle // PERIOD, len(self.uses))
            self.uses[index](client, f"s{cycle}", turn)
            client.call("step", ms=30)

    def with_video(self, client, stage, turn):
        client.call("add", path=f"{stage}/v", type="video", file=self.renewed("clip.mkv"))
        client.call("step", ms=50)
        client.call("set", path=f"{stage}/v", position=turn % 9 * 20, playing=turn % 3 > 0)
        client.call("show", image="clip.mkv", transition="crossfade")

    def with_sound(self, client, stage, turn):
        client.call("play", file=self.renewed("long.wav" if turn % 2 else "clip.wav"), name="tune",
                    loop=turn % 3 == 0, fade=turn % 2 * 20)

    def with_helpers_picture(self, client, stage, turn):
        client.call("set", path=f"{stage}/a", image=self.renewed("still.bmp"))

    def with_lease(self, client, stage, turn):
        """As `scanstage run` and its program do. A headless output has no descriptor to give."""
        token = secrets.token_hex(16)
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
            listener.bind("")
            listener.listen()
            client.call("release", descriptors=[listener.fileno()], lease=token)
            for words in "o0", "wit asks":
                with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as program:
                    program.connect(listener.getsockname())
                    program.send(f"{token}{words}".encode())
                    assert program.recv(1) == b"\0"
        client.call("acquire")

    def with_surface(self, client, stage, turn):
        client.call("add", path=f"{stage}/v", type="surface")
        surfaces.present(client, f"{stage}/v", bytes(96), 8, 8, "nv12")
        client.call("step", ms=1)
        surfaces.present_picture(client, f"{stage}/v", surfaces.numbered(turn % 999), buffer=1)

    def with_overlay(self, client, stage, turn):
        client.call("overlay", image=self.renewed("1.png"), background="#00000000", name=stage)
        client.call("step", ms=1)
        client.call("overlay", name=stage, remove=True)

    def with_queue(self, client, stage, turn):
        for expire in 99, 99, 1:
            client.call("push", text="{who}", vars={"who": turn}, queue=True, ms=10, expire=expire)
        client.call("count", name="score", by=1, ms=20)
        client.call("step", ms=15)
        client.call("pop", all=True)

    def with_schedule(self, client, stage, turn):
        client.call("schedule", file=self.renewed("rules.json"))

    def with_folder(self, client, stage, turn):
        slides = self.folder / "slides"
        for old in slides.iterdir():
            old.unlink()
        for number in range(2):
            os.link(self.folder / f"{number}.png", slides / f"{turn}-{number}.png")
        client.call("playlist", folder="slides", ms=20, shuffle=turn % 2 > 0)

    def with_mesh(self, client, stage, turn):
        client.call("add", path=f"{stage}/m", type="mesh", model=self.renewed("model.obj"), y=12)
        client.call("add", path=f"{stage}/l", type="light3d")

    def with_preset(self, client, stage, turn):
        client.call("add", path=f"{stage}/effects/0", type="preset", file="look.glslp")
        client.call("step", ms=30)
        client.call("remove", path=f"{stage}/effects/0")

    def with_signs(self, client, stage, turn):
        client.call("add", path=f"{stage}/g", type="group", clip=[0, 0, 30, 20], children=[
            {"name": "q", "type": "qr", "text": str(turn), "size": 29},
            {"name": "t", "type": "text", "text": f"[#f00]{turn}[/] {{time}}", "markup": True,
             "font": "pixel", "width": 30, "scroll": -99},
            {"name": "r", "type": "rect", "animations": [{"to": {"x": 9}, "ms": 99}]},
            {"name": "tail", "type": "trail", "follow": "r"}])
