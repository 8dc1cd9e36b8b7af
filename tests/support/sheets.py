"""Packs frames as Aseprite and TexturePacker do."""

import json

from PIL import Image, ImageDraw

COLORS = ("red", "lime", "blue", "yellow")


def drawn_frames():
    """Frames of 24 by 16, each with its art in another place and a white dot at its top left."""
    frames = []
    for index, color in enumerate(COLORS):
        frames.append(frame := Image.new("RGBA", (24, 16)))
        left, top, pen = 2 + 3 * index, 1 + index, ImageDraw.Draw(frame)
        pen.rectangle((left, top, left + 9, top + 5), color)
        pen.rectangle((left, top, left + 1, top + 1), "white")
    return frames


def write_sheet(folder, name="hero", durations=None, tags=(), as_hash=True, **more):
    """Its frames are trimmed, and the odd ones turned. Gives the JSON's name."""
    picture, entries = Image.new("RGBA", (48, 12)), []
    for index, frame in enumerate(drawn_frames()):
        left, top, right, bottom = box = frame.getbbox()
        is_turned, size = index % 2 == 1, {"w": right - left, "h": bottom - top}
        picture.paste(frame.crop(box).rotate(-90 * is_turned, expand=True), (12 * index, 1))
        entry = {
            "filename": f"{name} {index}.png",
            "frame": {"x": 12 * index, "y": 1, **size},
            "rotated": is_turned,
            "trimmed": True,
            "spriteSourceSize": {"x": left, "y": top, **size},
            "sourceSize": {"w": 24, "h": 16},
        }
        entries.append(entry | ({"duration": durations[index]} if durations else {}))
    picture.save(folder / f"{name}.png")
    tags = [dict(zip(("name", "from", "to", "direction"), tag, strict=False)) for tag in tags]
    frames = {entry.pop("filename"): entry for entry in entries} if as_hash else entries
    document = {"frames": frames, "meta": {"image": f"{name}.png", "frameTags": tags}} | more
    (folder / f"{name}.json").write_text(json.dumps(document, indent=1))
    return f"{name}.json"
