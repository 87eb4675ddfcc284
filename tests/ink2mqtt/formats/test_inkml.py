import pytest

from ink2mqtt.formats import FileError
from ink2mqtt.formats.reading import read_text


def read(body):
    return list(read_text(f'<ink xmlns="http://www.w3.org/2003/InkML">\n{body}</ink>', "f"))


def strokes(body):
    (drawing,) = read(body)
    return drawing.strokes


def labelled(body):
    return [(drawing.label, drawing.strokes) for drawing in read(body)]


def channels(*names, more=""):
    return (
        "<traceFormat>" + "".join(f"<channel name={name}/>" for name in map(_quoted, names)) + more + "</traceFormat>"
    )


def _quoted(name):
    name, _, attributes = name.partition(" ")
    return f'"{name}" {attributes}'


def group(label, body):
    return f'<traceGroup><annotation type="truth">{label}</annotation>{body}</traceGroup>'


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("1 2, 3.5 -4, 1e1 .5,", [[1, 2], [3.5, -4], [10, 0.5]]),
        ("10 20,'1'2,3-4", [[10, 20], [11, 22], [14, 18]]),
        ("10 20,'1'2,\"1\"-1,0 0", [[10, 20], [11, 22], [13, 23], [15, 24]]),
        ("10 20,'1 5,1 6,!0 7", [[10, 20], [11, 5], [12, 6], [0, 7]]),
        ("10 20,* 21,'2'1,**,\"1\"0,**", [[10, 20], [10, 21], [12, 22], [14, 23], [17, 24], [21, 25]]),
        ("#A -#1f, ' 1 ' - 2", [[10, -31], [11, -33]]),
    ],
)
def test_values_follow_the_trace_grammar(text, points):
    assert strokes(f"<trace>{text}</trace>") == [points]


def test_channels_may_come_in_any_order_and_units():
    layout = channels('F max="200"', 'T units="s"', 'Y orientation="-ve"', "OA", "X")
    assert strokes(f'{layout}<trace timeOffset="100">50 0.5 2 77 1</trace>') == [[[1, -2, 600, 0.25]]]


def test_intermittent_channels_may_be_left_out_and_keep_their_value():
    more = '<intermittentChannels><channel name="B1" default="F"/><channel name="T"/></intermittentChannels>'
    body = channels("X", "Y", more=more) + "<trace>1 2 T 5, 3 4, 5 6 F, 7 8?9</trace>"
    assert strokes(body) == [[[1, 2, 5], [3, 4, 5], [5, 6, 5], [7, 8, 9]]]


def test_each_trace_is_read_in_its_own_context():
    body = f"""
        <definitions>
          <context xml:id="swapped"><inkSource>{channels("Y", "X")}</inkSource></context>
          <context xml:id="heir" contextRef="#swapped"/>
        </definitions>
        <trace>1 2</trace>
        <trace contextRef="#heir">1 2</trace>
        <traceGroup contextRef="#swapped"><trace>3 4</trace><trace contextRef="#DefaultContext">3 4</trace></traceGroup>
        <context contextRef="#swapped"/><trace>5 6</trace>
        <context/><trace>7 8</trace>"""
    assert strokes(body) == [[[1, 2]], [[2, 1]], [[4, 3]], [[3, 4]], [[6, 5]], [[8, 7]]]


def test_unequal_resolutions_are_corrected():
    properties = "".join(
        f'<channelProperty channel="{name}" name="resolution" value="{value}" units="1/{unit}"/>'
        for name, value, unit in (("X", 100, "cm"), ("Y", 20, "mm"))
    )
    source = f"<inkSource>{channels('X', 'Y')}<channelProperties>{properties}</channelProperties></inkSource>"
    assert strokes(f"<context>{source}</context><trace>100 200</trace>") == [[[100, 100]]]


def test_hovering_and_unused_definitions_draw_nothing():
    body = '<definitions><trace>9 9</trace></definitions><trace type="penUp">8 8</trace><trace>1 2</trace><trace/>'
    assert strokes(body) == [[[1, 2]]]


def test_a_continued_trace_is_one_stroke():
    first = '<trace xml:id="a" continuation="begin">1 1,\'1\'1</trace>'
    assert labelled(group("x", first + '<trace continuation="end" priorRef="#a">5 5</trace>')) == [
        ("x", [[[1, 1], [2, 2], [5, 5]]])
    ]


def test_the_innermost_labelled_groups_are_the_drawings_and_the_rest_is_kept():
    traces = '<trace id="0">0 0</trace><trace xml:id="t1">1 1</trace><trace>2 2</trace>'
    inner = group("a", '<traceView traceDataRef="0"/><traceView traceDataRef="#t1"/>') + group(
        "b", "<trace>3 3</trace>"
    )
    assert labelled(traces + group("Segmentation", inner)) == [
        ("a", [[[0, 0]], [[1, 1]]]),
        ("b", [[[3, 3]]]),
        (None, [[[2, 2]]]),
    ]


def test_a_view_selects_points_and_the_others_are_kept():
    body = '<traceGroup xml:id="g"><trace>1 1, 2 2</trace><trace>3 3, 4 4, 5 5</trace></traceGroup>'
    assert labelled(body + group("a", '<traceView traceDataRef="#g" from="1:2" to="2:1"/>')) == [
        ("a", [[[2, 2]], [[3, 3]]]),
        (None, [[[1, 1]], [[4, 4], [5, 5]]]),
    ]


def test_one_long_trace_can_be_cut_into_many_symbols():
    trace = '<trace xml:id="t">' + ",".join(f"{n} 0" for n in range(1000)) + "</trace>"
    views = "".join(
        group(n, f'<traceView traceDataRef="#t" from="{n + 1}" to="{n + 10}"/>') for n in range(0, 1000, 10)
    )
    assert [len(drawing.strokes[0]) for drawing in read(trace + views)] == [10] * 100


DOUBLING = '<trace xml:id="g0">1 1</trace>' + "".join(
    f'<traceGroup xml:id="g{n + 1}">' + f'<traceView traceDataRef="#g{n}"/>' * 2 + "</traceGroup>" for n in range(40)
)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<trace>1 2, 3 x</trace>", "f:2: point 2 of the trace has a stray 'x'"),
        ("<trace>1 2, 3 4 5 6, 7 8</trace>", "is a comma missing"),
        ("<trace>1 2 3 4 5 6</trace>", "a point has 6 values"),
        ("<trace>1,5 2,5</trace>", "is a comma missing"),
        ("<trace>'1'2</trace>", "can't start with a difference"),
        ("<trace>1e999 2</trace>", "inf is not a number"),
        (channels("X", "Z") + "<trace>1 2</trace>", "no X and Y channels"),
        ('<trace contextRef="#gone">1 2</trace>', "contextRef refers to 'gone'"),
        ('<context xml:id="a" contextRef="#a"/><trace>1 2</trace>', "in a circle"),
        ('<traceGroup xml:id="g"><traceView traceDataRef="#g"/></traceGroup>', "in a circle"),
        (channels(*["X"] * 400), "has over 300 elements"),
        (DOUBLING, "repeat too much ink"),
        ('<trace xml:id="t">1 2</trace><traceView traceDataRef="#t" from="0"/>', "counts from 1"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_inkml_is_refused(body, message):
    with pytest.raises(FileError, match=message):
        read(body)
