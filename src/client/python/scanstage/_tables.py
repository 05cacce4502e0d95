# Written by `make update-python` from the daemon's own tables. Do not edit.
"""What the module must know of the protocol without asking."""
from typing import Any, Literal

Ease = Literal['linear', 'step', 'in', 'out', 'in_out', 'quad_in', 'quad_out', 'quad_in_out',
               'cubic_in', 'cubic_out', 'cubic_in_out', 'quart_in', 'quart_out', 'quart_in_out',
               'sine_in', 'sine_out', 'sine_in_out', 'expo_in', 'expo_out', 'expo_in_out',
               'circ_in', 'circ_out', 'circ_in_out', 'back_in', 'back_out', 'back_in_out',
               'elastic_in', 'elastic_out', 'elastic_in_out', 'bounce_in', 'bounce_out',
               'bounce_in_out']

BATCHABLE = frozenset({'add', 'set', 'set_many', 'remove', 'load', 'animate', 'vars', 'count',
                       'set_tile', 'present'})

EVENTS = frozenset({'frame', 'transition_done', 'animation_done', 'stage_reloaded', 'reload_failed',
                    'playlist_item', 'playlist_done', 'push_started', 'push_done', 'push_expired',
                    'push_dropped', 'schedule_switched', 'output_changed', 'picture_degraded',
                    'video_done', 'buffer_free', 'key', 'button', 'axis', 'pointer', 'touch', 'tap',
                    'device_added', 'device_changed', 'device_removed', 'idle', 'wake'})

DEFAULTS: dict[str, dict[str, Any]] = {
    'stage': {
        'background': '#000000', 'fit': 'integer', 'palette': None, 'ambient': '#ffffff',
        'camera_class': None, 'cameras': None, 'effects': None, 'on': None, 'idle_ms': None},
    'group': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'none', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'clip': None, 'mask': None},
    'rect': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'none', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'width': 0, 'height': 0, 'color': '#ffffff'},
    'sprite': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'full', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'image': None, 'atlas': None, 'grid': None,
        'margin': 0, 'spacing': 0, 'frame': None, 'clips': None, 'animation': None, 'speed': 1,
        'loop': True, 'playing': True, 'slice': None, 'width': None, 'height': None,
        'fit': 'stretch', 'antialias': False, 'smooth': False, 'repeat': 'none', 'palette': None,
        'cycle': None},
    'text': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'full', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'text': None, 'font': None, 'size': None,
        'color': '#ffffff', 'width': None, 'height': None, 'align': 'start', 'valign': 'top',
        'shrink': False, 'line_spacing': 1, 'smooth': False, 'scroll': None, 'reveal': None,
        'markup': False, 'literal': False},
    'tilemap': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'none', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'map': None, 'layers': None},
    'particles': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'full', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'image': None, 'size': 3, 'smooth': False,
        'emitting': True, 'rate': 80, 'burst': 0, 'limit': 500, 'life': [700, 1400], 'area': 0,
        'direction': -90, 'spread': 45, 'speed': [50, 110], 'gravity': [0, 100], 'spin': 0,
        'start_scale': 1, 'end_scale': 0.5, 'start_color': '#ffffff', 'end_color': '#ffffff00',
        'local': False, 'seed': 0},
    'light': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0.5, 0.5], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'full', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'radius': 64, 'color': '#ffffff', 'intensity': 1},
    'video': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'full', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'file': None, 'loop': True, 'playing': True,
        'position': None, 'speed': 1, 'volume': 1, 'muted': False, 'width': None, 'height': None,
        'fit': 'stretch', 'smooth': True},
    'surface': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'full', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'premultiplied': False, 'yuv_matrix': 'bt601',
        'full_range': False, 'grid': None, 'margin': 0, 'spacing': 0, 'frame': None, 'clips': None,
        'animation': None, 'speed': 1, 'loop': True, 'playing': True, 'slice': None, 'width': None,
        'height': None, 'fit': 'stretch', 'antialias': False, 'smooth': False, 'repeat': 'none',
        'palette': None, 'cycle': None},
    'qr': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'full', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'text': None, 'size': 200, 'width': None,
        'height': None, 'color': '#000000', 'background': '#ffffff', 'margin': 4,
        'error_correction': 'M', 'literal': False},
    'trail': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'none', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'follow': None, 'life': 500, 'width': 8,
        'end_width': 0, 'color': '#ffffff', 'end_color': '#00000000', 'image': None, 'interval': 50,
        'smooth': False, 'emitting': True, 'max_jump': None, 'local': False},
    'mesh': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': None, 'scale': 1, 'rotation': 0, 'tilt_x': 0,
        'tilt_y': 0, 'billboard': 'none', 'parallax': 1, 'flip_x': False, 'flip_y': False,
        'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True, 'floating': False,
        'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None, 'effects': None,
        'effect_resolution': 1, 'model': None, 'size': None, 'width': None, 'height': None,
        'shading': 'gouraud', 'smooth': False, 'double_sided': False},
    'light3d': {
        'x': 0, 'y': 0, 'z': 0, 'layer': 0, 'anchor': [0, 0], 'scale': 1, 'rotation': 0,
        'tilt_x': 0, 'tilt_y': 0, 'billboard': 'none', 'parallax': 1, 'flip_x': False,
        'flip_y': False, 'alpha': 1, 'tint': '#ffffff', 'blend': 'normal', 'visible': True,
        'floating': False, 'backdrop': False, 'fog': True, 'tappable': True, 'on_tap': None,
        'effects': None, 'effect_resolution': 1, 'kind': 'directional', 'color': '#ffffff',
        'intensity': 1, 'direction': [1, 2, 2], 'range': None},
    'camera2d': {
        'x': 0, 'y': 0, 'zoom': 1, 'rotation': 0, 'bounds': None, 'deadzone': [0, 0], 'snap': True,
        'viewport': None, 'follow': None, 'follow_axes': 'both', 'damping': 1, 'effects': None,
        'color_matrix': None},
    'camera3d': {
        'x': 0, 'y': 0, 'z': 0, 'yaw': 0, 'pitch': 0, 'roll': 0, 'fov': 60, 'near': 0.1,
        'far': 1000, 'look_at': None, 'follow_offset': None, 'look_ahead': None,
        'follow_turns': False, 'fog_color': '#00000000', 'fog_near': 0, 'fog_far': None,
        'viewport': None, 'follow': None, 'follow_axes': 'both', 'damping': 1, 'effects': None,
        'color_matrix': None},
    'shader': {
        'code': None, 'file': None, 'uniforms': None, 'textures': None, 'output': False,
        'padding': None},
    'preset': {
        'file': None, 'padding': None},
    'color_matrix': {
        'matrix': [1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0], 'padding': None},
    'blur': {
        'radius': 3, 'padding': None},
    'chromatic_aberration': {
        'offset': [1, 0], 'padding': None},
    'crt': {
        'scanlines': 0.5, 'mask': 0.25, 'curvature': 0, 'padding': None},
    'desaturate': {
        'amount': 1, 'padding': None},
    'dissolve': {
        'progress': 0.4, 'size': 5, 'edge': 0.15, 'color': '#ff7020', 'padding': None},
    'dot_matrix': {
        'style': 'led', 'tint': '#ffffff', 'unlit': 0.1, 'size': 0.8, 'glow': 0.5, 'padding': None},
    'drop_shadow': {
        'offset': [2, 2], 'color': '#00000090', 'padding': None},
    'flash': {
        'amount': 0.65, 'color': '#ffffff', 'padding': None},
    'glow': {
        'radius': 6, 'color': '#ffd870', 'intensity': 1, 'bloom': 0, 'padding': None},
    'hologram': {
        'color': '#40d0ff', 'amount': 1, 'amplitude': 1, 'speed': 0.5, 'padding': None},
    'invert': {
        'amount': 1, 'padding': None},
    'outline': {
        'width': 1, 'color': '#ffffff', 'padding': None},
    'pixelate': {
        'size': 3, 'padding': None},
    'scanlines': {
        'amount': 0.35, 'spacing': 2, 'width': 1, 'speed': 0, 'padding': None},
    'sepia': {
        'amount': 1, 'padding': None},
    'shine': {
        'color': '#ffffff', 'amount': 0.75, 'width': 8, 'slant': 1, 'progress': 0.5, 'pause': 0.4,
        'speed': 0.5, 'padding': None},
    'tint_pulse': {
        'color': '#ff3030', 'amount': 0.8, 'speed': 1, 'padding': None},
    'vignette': {
        'amount': 0.75, 'radius': 0.35, 'color': '#000000', 'padding': None},
    'wave': {
        'amplitude': 2, 'wavelength': 24, 'vertical': False, 'speed': 1, 'padding': None},
}
