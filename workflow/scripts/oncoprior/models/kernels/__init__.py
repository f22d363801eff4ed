"""The models' numba kernels for the CPU. Each has a twin in plain torch, which serves other devices."""
