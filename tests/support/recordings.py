"""evemu recordings of made-up devices."""

CODES = {
    "x": (3, 0x00),
    "y": (3, 0x01),
    "pressure": (3, 0x18),
    "slot": (3, 0x2F),
    "mx": (3, 0x35),
    "my": (3, 0x36),
    "tool": (3, 0x37),
    "id": (3, 0x39),
    "force": (3, 0x3A),
    "distance": (3, 0x3B),
    "left": (1, 0x110),
    "finger": (1, 0x145),
    "two": (1, 0x14D),
    "next": (0, 2),
    "pen": (1, 0x140),
    "rubber": (1, 0x141),
    "touch": (1, 0x14A),
    "dropped": (0, 3),
}


def device(keys, **axes):
    bits = sum(1 << CODES[key][1] for key in keys).to_bytes(96, "little")
    lines = ["# EVEMU 1.3", "N: Made-up tablet", *(f"B: 01 {bits[n : n + 8].hex(' ')}" for n in range(0, 96, 8))]
    return lines + [
        f"A: {CODES[name][1]:02x} {low} {high} 0 0 {resolution}" for name, (low, high, resolution) in axes.items()
    ]


PEN = device(["pen", "rubber", "touch"], x=(0, 1000, 10), y=(0, 1000, 10), pressure=(0, 100, 0))
SCREEN = device(
    ["touch"], **dict.fromkeys(["x", "y", "mx", "my"], (0, 1000, 0)), slot=(0, 9, 0), id=(0, 65535, 0), tool=(0, 2, 0)
)
# The multi-touch protocol's type A.
SLOTLESS = device([], mx=(0, 1000, 0), my=(0, 1000, 0))


def recording(header, *frames):
    """A frame is like "x=3 touch=1". They are 10 ms apart, and a number among them is a pause in ms."""
    lines, now = list(header), 0
    for frame in frames:
        if isinstance(frame, int):
            now += frame
            continue
        changes = [(*CODES[name], int(value)) for name, value in (change.split("=") for change in frame.split())]
        lines += [
            f"E: {now / 1000:.6f} {kind:04x} {code:04x} {value:04d}" for kind, code, value in [*changes, (0, 0, 0)]
        ]
        now += 10
    return "\n".join(lines) + "\n"


def pen_frames(strokes):
    return [
        frame
        for stroke in strokes
        for frame in [*(f"pen=1 touch=1 x={round(point[0])} y={round(point[1])}" for point in stroke), "touch=0"]
    ]
