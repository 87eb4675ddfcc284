"""The requests that read and change the library. They are the same over MQTT and on a stopped daemon's folder."""

from ink2mqtt.library.dispatch import Dispatcher
from ink2mqtt.library.live import Library
from ink2mqtt.library.operations.asking import Asking
from ink2mqtt.library.operations.deleting import Deleting
from ink2mqtt.library.operations.editing import Editing
from ink2mqtt.library.operations.learning import Learning, LiveInk
from ink2mqtt.library.operations.listening import Listening
from ink2mqtt.library.operations.renaming import Renaming
from ink2mqtt.library.operations.transfer import Transfer


def dispatcher_for(library: Library, live_ink: LiveInk) -> Dispatcher:
    dispatcher = Dispatcher(library.lock)
    owners = Asking, Renaming, Editing, Deleting, Listening, Transfer
    dispatcher.add(Learning(library, live_ink), *(owner(library) for owner in owners))
    return dispatcher
