"""The training code of the methods. It imports Numba or PyTorch, so a method imports it only when it builds."""
