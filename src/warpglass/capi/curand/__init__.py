"""The host interface of cuRAND. Its device interface is all in NVIDIA's headers."""
