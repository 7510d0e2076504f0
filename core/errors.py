"""Errors whose message is for the user: each names the cause and the next step."""


class ThesisError(Exception):
    """The base of every error that may be shown as it stands."""


class BadInput(ThesisError):
    """The user can put it right."""


class NotFound(BadInput):
    """No such thing, or none that this person may know of."""


class NotAllowed(BadInput):
    """This person may see it but not change it."""


class OutsideFailure(ThesisError):
    """A service, the disk or the network failed, and trying again may work."""


class StoreFailure(OutsideFailure):
    """The data folder could not be read or written. What was stored before is whole."""


class VersionConflict(ThesisError):
    """The thesis changed after the version that the work was based on."""
