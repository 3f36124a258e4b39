"""Do pre-trained code embeddings help, and which one?"""
