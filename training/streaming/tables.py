"""The features that each table of weights has. `inkmatch.streaming` measures them, and `bias` is always 1."""

# Only differences between scores count, so nothing has no bias.
DECODER = {
    "symbol": "bias evidence built_in_doubt plain line_evidence built_in_line strokes extra_strokes outline slow",
    "nothing": "accepted tap elongation",
    "text": "bias legible evidence characters gesture_first legible_parts cost side_by_side decorated",
    "symbols on top of each other": "count",
    "late stroke": "bias",
    "symbol then symbol": "bias pause pause_beside next_in_line off_centre unlike_size concentric both_ends_touch "
    "touch_centred tips_meet parallel side_by_side on_top wiping",
    "symbol then nothing": "bias pause next_in_line unlike_size touch concentric tap_apart tap_inside",
    "nothing then symbol": "bias pause next_in_line apart unlike_size both_ends_touch tap_before tap_apart",
    "nothing then nothing": "bias next_in_line",
    "one drawing": "same_outline stacked inscribed connected fence fence_pause written one_symbol",
    "two symbols": "small in_row third",
    "symbol beside nothing": "line line_beside near_miss small built_in in_row third",
    "two of nothing": "near_miss in_row",
}
ACCIDENT = {"accident": "bias slow slowly_down at_edge"}
MORE = {
    "more of a symbol": "bias accepted evidence plain_form near_miss one_stroke begins_any begins_itself "
    "rather_begins_itself rejected_beginning beginnings_pass examples_longer may_be_two hesitated "
    "left joined in_row repeat off_rhythm",
    "more of a doodle": "bias nothing tap distinctive_evidence built_in built_in_doubt outline small plain "
    "plain_strokes plain_slow several nearly_distinctive repeat",
    "more of a text": "bias text alone unfinished symbol like_writing",
}
PAUSES = {
    "pause in a symbol": "bias usual",
    "pause in a doodle": "bias usual",
    "pause in a text": "bias usual longest alone unfinished",
}


def columns(tables):
    return [(table, name) for table, names in tables.items() for name in names.split()]
