"""Makes frames upright, of the right size, and SDR in BT.709. Only the worker may import this."""

import io
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Generic, TypeVar, cast

import av
from av.filter import Graph
from av.video.reformatter import Colorspace
from PIL import Image

from postghost.media.video.clip import HLG, PQ, Clip
from postghost.media.video.recipe import even

BT709 = 1  # as matrix, primaries and transfer function, in H.273
_UNSPECIFIED, _BT601 = 2, 6
_WIDE_GAMUTS = {9: "bt2020", 12: "smpte432"}

# PQ to HLG for a display of 1,000 nits, as in ITU-R BT.2408 but for each channel alone: light, scene light, signal.
_PQ_TO_HLG = (
    "st(0,pow(val/maxval,1/78.84375));"
    "st(0,10*pow(max(ld(0)-0.8359375,0)/(18.8515625-18.6875*ld(0)),1/0.1593017578125));"
    "st(0,pow(min(ld(0),1),1/1.2));"
    "maxval*if(lte(ld(0),1/12),sqrt(3*ld(0)),0.17883277*log(12*ld(0)-0.28466892)+0.55991073)"
)

Frame = TypeVar("Frame", av.VideoFrame, av.AudioFrame)


class Chain(Generic[Frame]):
    """FFmpeg filters in a row, each given as `name=options`."""

    def __init__(self, steps: Sequence[str]) -> None:
        self._graph = Graph()
        filters = [self._graph.add(name, options or None) for name, _, options in (s.partition("=") for s in steps)]
        self._graph.link_nodes(*filters).configure()
        self._first, self._last = filters[0], filters[-1]

    def run(self, frame: Frame | None) -> Iterator[Frame]:
        """None brings out what is left."""
        self._first.push(frame)
        while True:
            try:
                yield cast(Frame, self._last.pull())
            except (av.BlockingIOError, av.EOFError):
                return


def picture_chain(clip: Clip, width: int, height: int, frame_rate: Fraction | None = None) -> Chain[av.VideoFrame]:
    frame = clip.first_frame
    if "transpose" in clip.turns:  # It is turned last, when it is small.
        width, height = height, width
    return Chain(
        [
            # A buffer made from a template loses the colour tags, which `colorspace` needs.
            f"buffer=video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base={clip.tick}"
            f":pixel_aspect=1:colorspace={frame.colorspace}:range={frame.color_range}",
            *([f"fps={frame_rate}:start_time=0"] if frame_rate else []),
            *_scaled_to_sdr(frame, f"scale={width}:{height}:interl=-1"),
            *clip.turns,
            "setsar=1",
            "buffersink",
        ]
    )


def sound_chain(frame: av.AudioFrame, sample_rate: int) -> Chain[av.AudioFrame]:
    return Chain(
        [
            f"abuffer=sample_rate={frame.sample_rate}:sample_fmt={frame.format.name}"
            f":channel_layout={frame.layout.name}:time_base={frame.time_base}",
            # Gaps become silence, which keeps it in step. Channels are mixed down without clipping.
            f"aresample={sample_rate}:async=1:first_pts=0:rematrix_maxval=1",
            "aformat=sample_fmts=fltp:channel_layouts=stereo",
            "abuffersink",
        ]
    )


def filmstrip(clip: Clip, side: int, moments: Sequence[int]) -> bytes:
    """A PNG of the frames that show at those milliseconds, side by side, in the colours that conversion gives."""
    scale = min(1, side / max(clip.upright_size))
    width, height = (even(length * scale) for length in clip.upright_size)
    strip, buffer = Image.new("RGB", (width * len(moments), height)), io.BytesIO()
    for place, at in enumerate(moments):
        (frame,) = picture_chain(clip, width, height).run(clip.frame_at(at))
        strip.paste(frame.to_image(src_colorspace=Colorspace.ITU709), (place * width, 0))  # type: ignore[no-untyped-call]
    strip.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _scaled_to_sdr(frame: av.VideoFrame, scale: str) -> list[str]:
    # HLG is made to look right when it is shown as SDR, so only its gamut needs converting.
    hlg_to_sdr = "colorspace=all=bt709:iall=bt2020:range=tv:format=yuv420p"
    if frame.color_trc == HLG:
        return [scale, hlg_to_sdr]
    if frame.color_trc == PQ:
        curve = ":".join(f"{channel}='{_PQ_TO_HLG}'" for channel in "rgb")
        back = "scale=out_color_matrix=bt2020:out_range=tv"
        return [scale, "format=gbrp10le", f"lutrgb={curve}", back, "format=yuv420p10le", hlg_to_sdr]
    if frame.colorspace == _UNSPECIFIED:  # Players guess by the size too.
        scale += f":in_color_matrix={BT709 if max(frame.width, frame.height) > 1024 else _BT601}"
    steps = [f"{scale}:out_color_matrix=bt709:out_range=tv", "format=yuv420p"]
    if gamut := _WIDE_GAMUTS.get(frame.color_primaries):
        steps.append(f"colorspace=all=bt709:iall=bt709:iprimaries={gamut}")
    return steps
