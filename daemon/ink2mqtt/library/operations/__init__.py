"""The requests that read and change the library. They are the same over MQTT and on a stopped daemon's folder."""

from ink2mqtt.library.dispatch import Dispatcher
from ink2mqtt.library.live import Library
from ink2mqtt.library.operations.asking import Asking
from ink2mqtt.library.operations.editing import Editing
from ink2mqtt.library.operations.learning import Learning, LiveInk, no_live_ink
from ink2mqtt.library.operations.listening import Listening
from ink2mqtt.library.operations.transfer import Transfer


def dispatcher_for(library: Library, live_ink: LiveInk = no_live_ink) -> Dispatcher:
    dispatcher = Dispatcher(library.lock)
    dispatcher.add(
        Learning(library, live_ink), Asking(library), Editing(library), Listening(library), Transfer(library)
    )
    return dispatcher
