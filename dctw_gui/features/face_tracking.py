"""Following a face through a video: detect it seldom, track it between, and find it again when it is lost."""

from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy

from dctw_gui.core.progress import Progress
from dctw_gui.features.crops import Pose, Pyramid, Window
from dctw_gui.features.detection import (
    EYES_AND_NOSE,
    FAINT_VOTES,
    SMALLEST_FACE,
    faces,
    measure_face,
)
from dctw_gui.features.survey import Survey, survey
from dctw_gui.features.template import Template
from dctw_gui.features.tracking import Follower, Sighting, buffer_frames, frames_of
from dctw_gui.media.recording import Video

NOSE = Window(0.3, 0.22, 0.09j)
NOSE_SHARE = 0.7
"""When the head turns, the mouth moves against the eyes by about this share of what the nose does."""
SURE_MATCH = 0.75
LONGEST_DOUBT = 4.0
"""Seconds for which a face is followed from frame to frame without being recognised."""
FIRST_WAIT, LONGEST_WAIT = 0.1, 1.5
"""Seconds between searches for a lost face."""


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
    expected = survey(video, progress.part(0, 0)) or Survey()
    first: FaceFollower | None = None
    follower: FaceFollower | None = None
    missed: deque[tuple[int, Pyramid]] = deque(maxlen=buffer_frames(video))
    last_known = next_search = float(video.times[0])
    failures = 0
    for index, frame in frames_of(video, progress):
        now = float(video.times[index])
        # Going back to the first template whenever it fits keeps the crop in one place on the face.
        if first and follower and follower is not first:
            guess = follower.pose if index % 2 else first.pose
            follower = first if first.recognise(frame, guess, SURE_MATCH) else follower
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
    found = faces(frame, smallest, expected.votes, progress)
    pose = nearby or next((pose for pose in found if not expected.is_picture(pose)), None)
    if pose is None:
        return None
    return follower if follower and follower.recognise(frame, pose) else FaceFollower(frame, pose)


def follow_back(follower: FaceFollower, frames: Iterable[tuple[int, Pyramid]]) -> Iterator[Sighting]:
    for index, frame in frames:
        if not follower.follow(frame):
            return
        yield index, frame, follower.steadied()
