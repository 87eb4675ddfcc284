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


def test_a_view_counts_within_the_trace_that_it_names():
    traces = (
        '<trace id="a" continuation="begin">0 0,1 1</trace><trace id="b" continuation="end" priorRef="#a">3 3,4 4,5 5'
    )
    view = '<traceView traceDataRef="#b" from="1" to="2"/>'
    assert labelled(f"{traces}</trace>{group('b', view)}") == [
        ("b", [[[3, 3], [4, 4]]]),
        (None, [[[0, 0], [1, 1]], [[5, 5]]]),
    ]


@pytest.mark.parametrize(("channel", "on", "off"), [('S type="boolean"', "T", "F"), ("F", "9", "0")])
def test_a_trace_draws_only_while_the_tip_is_down(channel, on, off):
    trace = f'<trace type="indeterminate">9 9 {off},0 0 {on},1 1 {on},5 5 {off},1 0 {on},0 1 {on}</trace>'
    for body in (trace, group("x", trace)):
        assert strokes(channels("X", "Y", channel) + body) == [[[0, 0], [1, 1]], [[1, 0], [0, 1]]]


def canvas(*mappings):
    return f'<context xml:id="c"><canvasTransform>{"".join(mappings)}</canvasTransform></context>'


@pytest.mark.parametrize(
    "mappings",
    [
        '<mapping type="affine"><affine>2 0 1,0 -1 100,0 0 1</affine></mapping>',
        '<mapping type="unknown"/><mapping type="affine"><affine>.5 0 -.5,0 -1 100,</affine></mapping>',
    ],
)
def test_the_canvas_transform_is_applied_and_inherited(mappings):
    body = (
        f'<definitions>{canvas(mappings)}</definitions><trace>3 40</trace><context contextRef="#c"/><trace>3 40</trace>'
    )
    assert strokes(body) == [[[3, 40]], [[7, 60]]]


@pytest.mark.parametrize(
    ("channel", "force", "pressure"),
    [('F type="integer"', 512, []), ("F", 3.5, []), ("F", 0.5, [0.5]), ('F min="100" max="300"', 150, [0.25])],
)
def test_pressure_is_from_0_to_1_or_left_out(channel, force, pressure):
    assert strokes(channels("X", "Y", "T", channel) + f"<trace>1 2 3 {force}</trace>") == [[[1, 2, 3, *pressure]]]


def test_times_count_from_their_own_timestamp():
    stamps = """<timestamp xml:id="a" timeString="2020-01-01T00:00:00Z"/><timestamp xml:id="b" time="1577836801000"/>
        <timestamp xml:id="c" timestampRef="#b" timeOffset="500"/>"""
    traces = "".join(channels("X", "Y", f'T respectTo="#{name}"') + "<trace>0 0 7</trace>" for name in "abc")
    relative = channels("X", "Y", "T") + '<context timestampRef="#c"/><trace timeOffset="90">0 0 7</trace>'
    found = strokes(f"<definitions>{stamps}</definitions>{traces}{relative}")
    assert [stroke[0][2] for stroke in found] == [7, 1007, 1507, 1597]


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
        (canvas('<mapping type="table"/>') + "<trace>1 2</trace>", "only an affine mapping"),
        (canvas('<mapping type="affine"><affine>1 0</affine></mapping>') + "<trace>1 2</trace>", "a row for each"),
        (DOUBLING, "repeat too much ink"),
        ('<trace xml:id="t">1 2</trace><traceView traceDataRef="#t" from="0"/>', "counts from 1"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_inkml_is_refused(body, message):
    with pytest.raises(FileError, match=message):
        read(body)
