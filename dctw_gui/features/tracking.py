"""Following a face, or a region that the user drew, through a video in one streaming pass."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from copy import copy
from itertools import islice

import cv2
import numpy as np

from dctw_gui.core.arrays import Floats
from dctw_gui.core.progress import Progress
from dctw_gui.features.cache import remembered
from dctw_gui.features.crops import Pose, Pyramid, Window, fitted_size
from dctw_gui.features.detection import EYES_AND_NOSE, SMALLEST_FACE, find_face, measure_face
from dctw_gui.features.template import Template
from dctw_gui.media.recording import PictureReader, Video

Sighting = tuple[int, Pyramid, Pose]
"""A frame's number, its picture, and the subject's pose in it."""

LONGEST_SIDE = 1920
BUFFER_PIXELS = 80_000_000
SURVEYED_PLACES = (0.5, 0.15, 0.85, 0.0, 0.3, 0.7, 0.95)
GOOD_MATCH = 0.65
LONGEST_DOUBT = 4.0
"""Seconds for which a face is followed from frame to frame without being recognised."""
FIRST_WAIT, LONGEST_WAIT = 0.1, 1.5
"""Seconds between searches for a lost face."""


def working_size(video: Video) -> tuple[int, int]:
    return fitted_size(video, LONGEST_SIDE)


class Follower:
    """Matches each frame with one fixed template, so it cannot drift; failing that, with the frame before."""

    def __init__(self, frame: Pyramid, pose: Pose, window: Window, *, turns: bool = True) -> None:
        self.template = Template(frame, pose, window, turns=turns)
        self.frame, self.pose = frame, pose
        self.recognised = True

    def recognise(self, frame: Pyramid, guess: Pose) -> bool:
        pose, match = self.template.find(frame, guess)
        self.recognised = match >= GOOD_MATCH
        if self.recognised:
            self.frame, self.pose = frame, pose
        return self.recognised

    def follow(self, frame: Pyramid, least_match: float = GOOD_MATCH) -> bool:
        """Move on to `frame`, and say whether the subject is there."""
        if self.recognise(frame, self.pose):
            return True
        recent = Template(self.frame, self.pose, self.template.window, turns=self.template.turns)
        pose, match = recent.find(frame, self.pose)
        if match >= least_match:
            self.frame, self.pose = frame, pose
        return match >= least_match


def frames_of(video: Video, progress: Progress) -> Iterator[tuple[int, Pyramid]]:
    for index, picture in enumerate(video.pictures(working_size(video), grey=True)):
        if index % 8 == 0:
            progress.report(index / video.frames, f"Tracking {video.name}")
        yield index, Pyramid(picture)


def read_frame(reader: PictureReader, video: Video, index: int) -> Pyramid:
    return Pyramid(cv2.cvtColor(reader.read(index, working_size(video)), cv2.COLOR_RGB2GRAY))


def buffer_frames(video: Video) -> int:
    width, height = working_size(video)
    return min(250, BUFFER_PIXELS // (width * height))


def usual_face_size(video: Video, progress: Progress) -> float:
    """How many pixels wide the face is in a few frames from all over the video; 0 if it shows none."""
    return float(remembered(video, "face size", lambda: {"size": survey(video, progress)})["size"])


def survey(video: Video, progress: Progress) -> Floats:
    sizes: list[float] = []
    with closing(video.reader()) as reader:
        for count, place in enumerate(SURVEYED_PLACES):
            progress.report(count / len(SURVEYED_PLACES), f"Looking for a face in {video.name}")
            index = round(place * (video.frames - 1))
            frame = read_frame(reader, video, index)
            # Small faces are slow to find, so only the first few frames are searched for them.
            smallest = SMALLEST_FACE if count < 3 or sizes else max(SMALLEST_FACE, min(frame.size) / 8)
            pose = find_face(frame, progress, smallest)
            # A face is still there a moment later; a chance likeness seldom is.
            if pose and is_still_there(
                read_frame(reader, video, video.frame_at(video.times[index] + 0.2)), frame, pose
            ):
                sizes.append(abs(pose.unit))
            if len(sizes) == 3:
                break
    return np.array(np.median(sizes) if len(sizes) >= 2 else 0.0)


def is_still_there(later: Pyramid, frame: Pyramid, pose: Pose) -> bool:
    follower = Follower(frame, pose, EYES_AND_NOSE)
    follower.recognise(later, pose)
    return measure_face(later, follower.pose) is not None


def follow_face(video: Video, progress: Progress) -> Iterator[Sighting]:
    """Each frame that shows the face, not always in order: a face that is found is also followed back."""
    follower: Follower | None = None
    size = usual_face_size(video, progress.part(0, 0))
    missed: deque[tuple[int, Pyramid]] = deque(maxlen=buffer_frames(video))
    last_known = next_search = float(video.times[0])
    failures = 0
    for index, frame in frames_of(video, progress):
        now = float(video.times[index])
        seen = follower is not None and follower.follow(frame)
        if not (follower and follower.recognised) and now >= next_search:
            smallest = max(SMALLEST_FACE, size / (5 if failures % 8 == 7 else 2))
            found = search(frame, follower, smallest, progress)
            follower, seen = found or follower, seen or found is not None
            next_search = now + min(FIRST_WAIT * 2 ** min(failures, 8), LONGEST_WAIT)
            failures += 1
        if follower and follower.recognised:
            last_known, next_search, failures = now, now, 0
        if follower and seen and now - last_known <= LONGEST_DOUBT:
            yield index, frame, follower.pose
            if missed:
                yield from follow_back(copy(follower), reversed(missed))
                missed.clear()
        else:
            missed.append((index, frame))


def search(frame: Pyramid, follower: Follower | None, smallest: float, progress: Progress) -> Follower | None:
    """Look where the face last was, then everywhere. A face that is recognised keeps its old template."""
    pose = (follower and measure_face(frame, follower.pose)) or find_face(frame, progress, smallest)
    if pose is None:
        return None
    return follower if follower and follower.recognise(frame, pose) else Follower(frame, pose, EYES_AND_NOSE)


def follow_back(follower: Follower, frames: Iterable[tuple[int, Pyramid]]) -> Iterator[Sighting]:
    for index, frame in frames:
        if not follower.follow(frame):
            return
        yield index, frame, follower.pose


def follow_region(
    video: Video, start: int, pose: Pose, window: Window, progress: Progress
) -> Iterator[Sighting]:
    """Every frame, outwards both ways from frame `start`. A region that is lost stays where it was."""
    share = start / video.frames
    later = islice(frames_of(video, progress.part(0, 1 - share)), start, None)
    _, first = next(later)
    yield start, first, pose
    for frames in (later, frames_before(video, start, progress.part(1 - share, 1))):
        follower = Follower(first, pose, window, turns=False)
        for index, frame in frames:
            follower.follow(frame, least_match=0.4)
            yield index, frame, follower.pose


def frames_before(video: Video, start: int, progress: Progress) -> Iterator[tuple[int, Pyramid]]:
    """Frames in reverse order, decoded forwards a batch at a time."""
    batch = buffer_frames(video)
    with closing(video.reader()) as reader:
        for stop in range(start, 0, -batch):
            frames = []
            for index in range(max(0, stop - batch), stop):
                progress.report(1 - stop / start, f"Tracking {video.name}")
                frames.append((index, read_frame(reader, video, index)))
            yield from reversed(frames)
