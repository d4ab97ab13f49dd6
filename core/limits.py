"""Sizes past which input is refused at once. docs/formats.md lists them for users."""

MAX_FRAME_SIDE_PX = 4096
MAX_CLIP_BYTES = 2 * 1024**3  # A clip in a format that can only be read whole
MAX_FILE_FRAMES = 5_000_000  # 46 hours at 30 frames a second
MAX_TEXT_BYTES = 64 * 1024**2  # A list of frames, an XML image, a data set's label file
MAX_PEOPLE = 6  # Followed at once
MAX_TAKE_S = 120.0  # One trimmed clip, or one labelled action
MAX_LABELS_PER_RECORDING = 100_000
MAX_LABELS_FILE_BYTES = 64 * 1024**2
MAX_LABEL_CHARACTERS = 200
MAX_MODEL_LABELS = 500
MAX_MODEL_BYTES = 1024**3  # Unpacked
