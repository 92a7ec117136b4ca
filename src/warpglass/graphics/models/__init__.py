"""Reading model files and making pictures of them, for `warpglass render`. Needs trimesh and Pillow."""
