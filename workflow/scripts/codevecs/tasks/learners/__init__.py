"""How each task's model is trained and tested. These import PyTorch or scikit-learn, so tasks import them late."""
