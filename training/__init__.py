"""Makes the weights that ship in inkmatch: the networks on generated ink, and the streams' decisions on real ink."""
