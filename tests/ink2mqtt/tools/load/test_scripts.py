from itertools import repeat

from ink2mqtt.formats import Drawing
from ink2mqtt.tools.load.scripts import write_script
from inkmatch import InkStream, Recognizer
from support.handwriting import written


def test_text_is_expected_as_symbols_are():
    stream = InkStream(Recognizer.starter(packs=["digits"]))
    script = write_script(repeat(Drawing(None, written("21"))), 1, 3000, stream)
    assert [(each.label, each.strokes) for each in script.expected] == [("21", (0, 1))]
