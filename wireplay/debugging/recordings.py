"""A timeline to a recording's file, and back."""

from __future__ import annotations

import io
from dataclasses import replace
from pathlib import Path

from wireplay.project.project import Project
from wireplay.recording import file
from wireplay.recording.file import Recording, RecordingError
from wireplay.recording.frames import Frame
from wireplay.recording.recorder import header_for, make_way, too_large
from wireplay.recording.timeline import Timeline
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.files import write_atomically


def save(timeline: Timeline, path: Path) -> None:
    """It replaces only a recording. Raises RecordingError."""
    loading, *frames = timeline._frames
    header = header_for(path, timeline.project, timeline.start, loading.state or 0)
    content = io.BytesIO()
    writer = file.Writer(content, header)
    if not writer.add(frames):
        raise RecordingError(path, too_large())
    writer.finish()
    try:
        make_way(path)
        write_atomically(path, content.getvalue())
    except OSError as error:
        raise RecordingError(path, f"cannot write the file: {error.strerror}") from None
    except GraphError as error:
        raise RecordingError(path, error.problems[0].message) from None


def timeline_of(recording: Recording, project: Project) -> Timeline:
    """Not yet begun. Its `difference` tells where `project` leaves the recorded course."""
    header = recording.header
    timeline = Timeline(project, replace(header.start, headless=False))
    timeline._frames = [Frame(0.0, state=header.state), *recording.frames()]
    return timeline
