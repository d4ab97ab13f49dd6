"""The errors that a user can act on."""


class KinetraceError(Exception):
    """A problem with what the user gave us. Its text names the file, the cause and the way out.

    settings: the names of those that the way out is about, such as "depth_scale". Each interface
        has its own words for them.
    """

    def __init__(self, *args: object, settings: tuple[str, ...] = ()) -> None:
        super().__init__(*args)
        self.settings = settings

    def about(self, file: object) -> KinetraceError:
        """The same error with the file's name in front, for code that never saw the name."""
        if str(file) in str(self):
            return self
        return KinetraceError(f"{file}: {self}", settings=self.settings)


class CancelledError(Exception):
    """Raised by a progress callback to stop the work that reports to it."""
