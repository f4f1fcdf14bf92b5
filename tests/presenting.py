"""A presenter's clicker, with no browser."""


def press(projector, *keys):
    for key in keys:
        projector.clicker._handle_custom_msg({"press": key}, [])
    assert not projector._screen.problem
    return projector._caption.value, projector._screen.scene["frames"][-1]["svg"]


def where(projector):
    return tuple(projector.clicker.bookmark[:2])
