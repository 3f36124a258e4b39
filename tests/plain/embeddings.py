"""The embedding methods' networks as their authors describe them. They borrow the fast models' parameters."""

import torch


def path_attention(model, contexts, counts):
    """The logits of each method's name, one method at a time."""
    code_vectors = []
    for rows in torch.tensor(contexts).split(list(counts)):
        left = model.embedding(rows[:, 0])
        path = model.embedding(model.token_count + rows[:, 1])
        right = model.embedding(rows[:, 2])
        combined = torch.tanh(model.combine(torch.cat([left, path, right], dim=1)))
        code_vectors.append((model.attention(combined).softmax(dim=0) * combined).sum(dim=0))
    return model.output(torch.stack(code_vectors))


def language_model(model, tokens):
    """Without dropout: the last layer's states, and the log-probability of every word after each token."""
    states = model.embedding(torch.tensor(tokens))
    for layer in model.layers:
        states, _ = layer(states)
    word_logits = states @ model.embedding.weight.T + model.output_bias
    head_logits, *tail_logits = word_logits.tensor_split(model.tail_starts, dim=-1)
    head = torch.cat([head_logits, states @ model.tail_vectors.T + model.tail_bias], dim=-1).log_softmax(dim=-1)
    head_words = head_logits.shape[-1]
    tails = [head[..., head_words + n, None] + logits.log_softmax(dim=-1) for n, logits in enumerate(tail_logits)]
    return states, torch.cat([head[..., :head_words], *tails], dim=-1)
