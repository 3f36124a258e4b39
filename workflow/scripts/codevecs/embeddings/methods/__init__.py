"""One module for each embedding method. Planning imports these, so they import PyTorch, gensim and Numba late."""
