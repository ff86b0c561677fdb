"""Many takes at once: their warps, their groups, and the latent map that they lie on."""
