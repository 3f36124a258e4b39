"""The input embeddings of an AWD-LSTM language model (Merity et al. 2018)."""

from typing import TYPE_CHECKING, Literal

from codevecs.config.settings import Count, NonNegative, Positive, Probability, Seed
from codevecs.embeddings.corpus import commonest_tokens, token_counts
from codevecs.embeddings.method import Embedding, Inputs, Method
from codevecs.training.settings import TrainingPlan

if TYPE_CHECKING:
    from codevecs.models.language_model import AWDLSTM


class AwdLstm(Method):
    """The input embeddings of an AWD-LSTM language model that is trained on the corpus's text."""

    reads = "text"
    neural = True

    dim: Count = 128
    """The width of a vector, and of the last LSTM layer."""
    seed: Seed = 1
    """The seed of the starting weights, the dropout and the windows' lengths."""
    hidden: Count = 512
    """The width of each LSTM layer but the last."""
    layers: Count = 3
    """The number of LSTM layers."""
    min_count: Count = 3
    """Tokens that occur less often than this are read as unknown."""
    max_vocabulary: Count = 150_000
    """At most this many of the commonest tokens get a vector."""
    epochs: Count = 8000
    """The most passes over the text."""
    patience: Count = 5
    """Training ends after this many epochs of averaged SGD without a better validation loss."""
    average_after: Count = 5
    """Averaged SGD starts once the validation loss is no better than one that is more than this many epochs old."""
    batch_size: Count = 80
    """The number of stretches of the text that are read side by side."""
    window: Count = 70
    """The usual number of steps that are differentiated together."""
    optimiser: Literal["sgd", "adam"] = "sgd"
    """The update rule."""
    learning_rate: Positive = 30
    """The learning rate of a window of the usual length. It is scaled by each window's length."""
    weight_decay: NonNegative = 1.2e-6
    """The L2 penalty on all weights."""
    clip: Positive = 0.25
    """The largest norm of the gradient."""
    word_dropout: Probability = 0.1
    """Dropout of whole rows of the embedding."""
    input_dropout: Probability = 0.65
    """Dropout of the first layer's input, with one mask for all steps of a window."""
    hidden_dropout: Probability = 0.3
    """Dropout between layers, with one mask for all steps of a window."""
    output_dropout: Probability = 0.4
    """Dropout of the last layer's output, with one mask for all steps of a window."""
    weight_dropout: Probability = 0.5
    """Dropout of the hidden-to-hidden weights (DropConnect)."""
    activation_penalty: NonNegative = 2
    """The weight of the L2 penalty on the last layer's output (AR)."""
    change_penalty: NonNegative = 1
    """The weight of the L2 penalty on the change in that output from step to step (TAR)."""

    def build(self, inputs: Inputs) -> Embedding:
        from codevecs.embeddings.trainers.awd_lstm import FIRST_TOKEN, check_perplexity, read_streams, train
        from codevecs.training.backend import start_backend

        counts = token_counts(inputs.text, self.min_count)
        # WikiText has this in place of its rare words, so it is read as unknown.
        counts.pop("<unk>", None)
        tokens = commonest_tokens(counts, self.min_count, self.max_vocabulary)
        streams = read_streams(inputs.text, tokens, self.batch_size, self.window)
        vocabulary_size = FIRST_TOKEN + len(tokens)

        backend = start_backend(inputs.machine, self.seed)
        model = self.network(vocabulary_size).to(backend.device)
        losses = train(model, streams, self.training_plan(), backend, window=self.window, seed=self.seed)
        perplexities = check_perplexity(min(losses), streams, vocabulary_size)

        facts = {
            "losses": losses,
            "perplexity": perplexities.model,
            "unigram_perplexity": perplexities.unigram,
            "tokens": counts.total(),
            **backend.facts(),
        }
        return Embedding(tokens, model.embedding.weight.detach().cpu().numpy()[FIRST_TOKEN:], facts)

    def network(self, vocabulary_size: int) -> "AWDLSTM":
        from codevecs.models.language_model import AWDLSTM, Regularisation, softmax_cutoffs

        regularisation = Regularisation(
            word_dropout=self.word_dropout,
            input_dropout=self.input_dropout,
            hidden_dropout=self.hidden_dropout,
            output_dropout=self.output_dropout,
            weight_dropout=self.weight_dropout,
            activation_penalty=self.activation_penalty,
            change_penalty=self.change_penalty,
        )
        return AWDLSTM(
            vocabulary_size,
            softmax_cutoffs(vocabulary_size),
            regularisation,
            dim=self.dim,
            hidden=self.hidden,
            layers=self.layers,
            batch_size=self.batch_size,
        )

    def training_plan(self) -> TrainingPlan:
        return TrainingPlan(
            epochs=self.epochs,
            optimiser=self.optimiser,
            learning_rate=self.learning_rate,
            clip_norm=self.clip,
            weight_decay=self.weight_decay,
            decay_embeddings=True,
            patience=self.patience,
            average_after=self.average_after,
        )
