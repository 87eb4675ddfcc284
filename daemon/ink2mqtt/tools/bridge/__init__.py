"""Linux pen tablets and touch screens: `decoder` makes sense of the kernel's events, and `device` fetches them."""
