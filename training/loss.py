"""Few-shot recognition as the engine does it, among a batch's symbols, with "none of them" as one more answer."""

import torch
from torch.nn import functional

from training.batches import UNFINISHED, WHOLE

EXAMPLES = 3
# Evidence is SHARPNESS times the amount by which a cosine exceeds NONE.
SHARPNESS, NONE = 24, 0.68
# Blurred ideals that differ nowhere by more than this are the same symbol.
LOOKALIKE = 0.2
# Symbols whose mean drawings have a higher cosine than this need only be ranked, not refused.
NEAR = 0.7
# The evidence that all rivals together may have for free, since a batch has hundreds.
CROWD = 1.0
# Weights beside naming the symbol: of accepting and refusing, of accepting within that, and of refusing half a symbol.
DECIDING, PULL, HALVES = 0.6, 2, 0.05
EXCLUDED = -1e4
# Symbols whose amounts of ink differ by more than this share have different parts, not only different proportions.
SAME_INK = 0.12


def lookalikes(ideals):
    """Pairs of symbols that came out the same by chance. Nobody could tell them apart, so the network needn't."""
    blurred = functional.avg_pool2d(ideals.permute(0, 3, 1, 2), 6, 3, 3).flatten(1)
    blurred = blurred / blurred.amax(1, keepdim=True).clamp(min=0.25)
    return (blurred[:, None] - blurred).abs().amax(2) < LOOKALIKE


def loss(outputs, unfinished, alike, inks):
    """`outputs` is symbols by drawings by units. Each of the first few drawings takes a turn as the only example."""
    shapes, count = functional.normalize(outputs, dim=-1), len(outputs)
    # Example by true symbol by drawing by candidate symbol. "None of them" has an evidence of 0.
    evidence = SHARPNESS * (torch.einsum("sdu,ceu->esdc", shapes, shapes[:, :EXAMPLES]) - NONE)
    own, own_unfinished = evidence.diagonal(dim1=1, dim2=3).transpose(1, 2).split([WHOLE, UNFINISHED], 2)

    def rivals(excused):
        return (evidence[:, :, :WHOLE] + (excused * EXCLUDED)[:, None]).logsumexp(3)

    # A square must win against a rhombus, but needn't be refused by one: people's squares are that crooked.
    means = functional.normalize(shapes[:, :WHOLE].sum(1).detach(), dim=-1)
    near = (means @ means.T > NEAR) & ((inks[:, None] - inks).abs() < SAME_INK)
    others = rivals(alike)
    naming = functional.softplus(others - own)
    deciding = PULL * functional.softplus(-own) + functional.softplus(rivals(alike | near) - CROWD)
    asked = 1 - torch.eye(EXAMPLES, WHOLE, device=outputs.device)[:, None]  # an example isn't asked about itself
    on_whole = ((naming + DECIDING * deciding) * asked).sum() / (asked.sum() * count)
    on_halves = (functional.softplus(own_unfinished) * unfinished).sum() / (EXAMPLES * unfinished.sum())
    return on_whole + HALVES * on_halves, ((own > others) * asked).sum() / (asked.sum() * count)
