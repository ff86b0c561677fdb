"""Following a face through a video: detect it seldom, track it between, and find it again when it is lost."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from copy import copy
from dataclasses import dataclass

import numpy as np

from dctw_gui.core.progress import Progress
from dctw_gui.features.cache import Arrays, remembered
from dctw_gui.features.crops import Pose, Pyramid, Window
from dctw_gui.features.detection import (
    CLEAR_VOTES,
    EYES_AND_NOSE,
    FAINT_VOTES,
    SMALLEST_FACE,
    candidates,
    find_face,
    measure_face,
)
from dctw_gui.features.template import Template
from dctw_gui.features.tracking import Follower, Sighting, buffer_frames, frames_of, read_frame
from dctw_gui.media.recording import Video

SURVEYED_PLACES = (0.5, 0.15, 0.85, 0.0, 0.3, 0.7, 0.95)
NOSE = Window(0.3, 0.22, 0.09j)
NOSE_SHARE = 0.7
"""When the head turns, the mouth moves against the eyes by about this share of what the nose does."""
SURE_MATCH = 0.75
LONGEST_DOUBT = 4.0
"""Seconds for which a face is followed from frame to frame without being recognised."""
FIRST_WAIT, LONGEST_WAIT = 0.1, 1.5
"""Seconds between searches for a lost face."""


@dataclass(frozen=True)
class Survey:
    """What to expect of a video's face."""

    size: float
    """In pixels."""
    votes: int


def survey(video: Video, progress: Progress) -> Survey | None:
    """Look at a few frames from all over a video. None means that it shows no face."""

    def look() -> Arrays:
        sizes = face_sizes(video, progress)
        votes = CLEAR_VOTES if len(sizes[CLEAR_VOTES]) >= 2 else FAINT_VOTES
        return {"sizes": np.array(sizes[votes]), "votes": np.array(votes)}

    found = remembered(video, "face sizes", look)
    return Survey(float(np.median(found["sizes"])), int(found["votes"])) if len(found["sizes"]) >= 2 else None


def face_sizes(video: Video, progress: Progress) -> dict[int, list[float]]:
    """The size of the largest clear face, and of the largest faint one, in each frame that has one."""
    sizes: dict[int, list[float]] = {CLEAR_VOTES: [], FAINT_VOTES: []}
    with closing(video.reader()) as reader:
        for count, place in enumerate(SURVEYED_PLACES):
            progress.report(count / len(SURVEYED_PLACES), f"Looking for a face in {video.name}")
            index = round(place * (video.frames - 1))
            frame = read_frame(reader, video, index)
            later = read_frame(reader, video, video.frame_at(video.times[index] + 0.2))
            # Small faces are slow to find, so they are soon given up on.
            thorough = count < 3 or sizes[CLEAR_VOTES]
            smallest = SMALLEST_FACE if thorough else max(SMALLEST_FACE, min(frame.size) / 8)
            faint = []
            for guess in candidates(frame, smallest, progress):
                pose = measure_face(frame, guess, FAINT_VOTES)
                if pose and is_still_there(frame, pose, later):
                    faint.append(abs(pose.unit))
                    if measure_face(frame, pose, CLEAR_VOTES):
                        sizes[CLEAR_VOTES].append(abs(pose.unit))
                        break
            sizes[FAINT_VOTES] += faint[:1]
            if len(sizes[CLEAR_VOTES]) == 3:
                break
    return sizes


def is_still_there(frame: Pyramid, pose: Pose, later: Pyramid) -> bool:
    """A face is still there a moment later; a chance likeness seldom is."""
    follower = Follower(frame, pose, EYES_AND_NOSE)
    follower.recognise(later, pose)
    return measure_face(later, follower.pose, FAINT_VOTES) is not None


class FaceFollower(Follower):
    def __init__(self, frame: Pyramid, pose: Pose) -> None:
        super().__init__(frame, pose, EYES_AND_NOSE)
        self._nose = Template(frame, pose, NOSE, turns=False)

    def steadied(self) -> Pose:
        """The pose, shifted with the nose, so that the mouth keeps its place when the head turns or nods."""
        nose, match = self._nose.refine(self.frame, self.pose)
        shift = (nose.centre - self.pose.centre) / self.pose.unit
        if match < 0.5 or abs(shift) > 0.12:
            return self.pose
        self._nose.learn(self.frame, nose)
        return self.pose.moved(NOSE_SHARE * shift)


def follow_face(video: Video, progress: Progress) -> Iterator[Sighting]:
    """Each frame that shows the face, not always in order: a face that is found is also followed back."""
    expected = survey(video, progress.part(0, 0)) or Survey(0, CLEAR_VOTES)
    first: FaceFollower | None = None
    follower: FaceFollower | None = None
    missed: deque[tuple[int, Pyramid]] = deque(maxlen=buffer_frames(video))
    last_known = next_search = float(video.times[0])
    failures = 0
    for index, frame in frames_of(video, progress):
        now = float(video.times[index])
        # Going back to the first template whenever it fits keeps the crop in one place on the face.
        if first and follower and follower is not first and first.recognise(frame, follower.pose, SURE_MATCH):
            follower = first
        seen = follower is not None and follower.follow(frame)
        if not (follower and follower.recognised) and now >= next_search:
            if found := search(frame, follower, expected, failures, progress):
                follower, first, seen = found, first or found, True
            next_search = now + min(FIRST_WAIT * 2 ** min(failures, 8), LONGEST_WAIT)
            failures += 1
        if follower and follower.recognised:
            last_known, next_search, failures = now, now, 0
        if follower and seen and now - last_known <= LONGEST_DOUBT:
            yield index, frame, follower.steadied()
            if missed:
                yield from follow_back(copy(follower), reversed(missed))
                missed.clear()
        else:
            missed.append((index, frame))


def search(
    frame: Pyramid, follower: FaceFollower | None, expected: Survey, failures: int, progress: Progress
) -> FaceFollower | None:
    """Look where the face last was, then everywhere; now and then, for a much smaller one."""
    thorough = failures % 8 == 7
    smallest = max(SMALLEST_FACE, expected.size / (5 if thorough else 2))
    nearby = follower and measure_face(frame, follower.pose, FAINT_VOTES)
    pose = nearby or find_face(frame, progress, smallest, expected.votes)
    if pose is None:
        return None
    return follower if follower and follower.recognise(frame, pose) else FaceFollower(frame, pose)


def follow_back(follower: FaceFollower, frames: Iterable[tuple[int, Pyramid]]) -> Iterator[Sighting]:
    for index, frame in frames:
        if not follower.follow(frame):
            return
        yield index, frame, follower.steadied()
