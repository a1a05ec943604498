"""HDR and wide colour brought to ordinary screens, as a colour table for FFmpeg's lut3d filter.

swscale can do this itself, but spends seconds on its own table each time that a graph is built.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storyreel.video.probe import Colours

Light = NDArray[np.float64]

_STEPS = 33
_PQ, _HLG = 16, 18
_WHITE_NITS, _PEAK_NITS = 203.0, 1000.0
_KNEE = 0.4
_BT2020_LUMINANCE = np.array([0.2627, 0.6780, 0.0593])
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


@contextmanager
def table_file(colours: Colours) -> Iterator[Path]:
    """Yield the path of a temporary .cube file that maps these colours to BT.709."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tone.cube")
        path.write_text(_table(colours))
        yield path


def to_sdr(signal: Light, colours: Colours) -> Light:
    """Return rows of coded R, G and B as BT.709 signal."""
    light = _light(signal, colours.transfer)
    if colours.primaries != 1:
        light = np.maximum(light @ _BT2020_TO_BT709.T, 0)
    if colours.is_hdr:
        # Shadows and mid-tones keep their light; above the knee the brightest channel eases to white.
        brightest = light.max(axis=1, keepdims=True)
        over = np.maximum(brightest - _KNEE, 0) / (1 - _KNEE)
        peak = (_PEAK_NITS / _WHITE_NITS - _KNEE) / (1 - _KNEE)
        eased = np.minimum(brightest, _KNEE) + (1 - _KNEE) * over * (1 + over / peak**2) / (1 + over)
        light = light * eased / np.maximum(brightest, 1e-9)
    return np.clip(light, 0, 1) ** (1 / 2.4)


def _light(signal: Light, transfer: int) -> Light:
    """Displayed light by ITU-R BT.2100, where 1 is diffuse white."""
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (
            1 / 0.1593017578125
        )
        return nits / _WHITE_NITS
    if transfer == _HLG:
        scene = np.where(
            signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )
        return scene * (scene @ _BT2020_LUMINANCE)[:, None] ** 0.2 * _PEAK_NITS / _WHITE_NITS
    return signal**2.4


@cache
def _table(colours: Colours) -> str:
    red_fastest = np.indices((_STEPS,) * 3).reshape(3, -1).T[:, ::-1] / (_STEPS - 1)
    values = to_sdr(red_fastest, colours).ravel().tolist()
    return f"LUT_3D_SIZE {_STEPS}\n" + ("{:.4f} {:.4f} {:.4f}\n" * _STEPS**3).format(*values)
