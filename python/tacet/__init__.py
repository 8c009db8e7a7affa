"""Tacet's noise reducer, for NumPy arrays.

clean = tacet.denoise(samples, rate, reduction=30)
"""

from . import _native
from ._denoiser import Denoiser, denoise
from ._settings import CONTROLS, PRESETS, Control

__all__ = ["CONTROLS", "PRESETS", "Control", "Denoiser", "denoise"]
__version__: str = _native.VERSION
