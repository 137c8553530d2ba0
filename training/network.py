"""Fitting the specification reader's network, and exporting it to the form that specsift runs."""

import numpy as np
import torch
from fitting import SEED
from torch import nn

from specsift.readers.specs import tokens
from specsift.scoring.models import Network

EMBEDDING, FILTERS, HIDDEN, EPOCHS, BATCH = 16, 32, 32, 4, 512
PARTS = (tokens.KEY_AT - 1, tokens.VALUE_AT - 1)


class _Convolutional(nn.Module):
    def __init__(self, vocabulary_size):
        super().__init__()
        self.embed = nn.Embedding(vocabulary_size, EMBEDDING)
        nn.init.normal_(self.embed.weight, std=0.1)
        self.convolve = nn.Linear(3 * EMBEDDING, FILTERS)
        self.hidden = nn.Linear(FILTERS * (len(PARTS) + 1), HIDDEN)
        self.output = nn.Linear(HIDDEN, 1)
        self.drop = nn.Dropout(0.25)

    def forward(self, numbers):
        embedded = self.embed(numbers)
        windows = torch.cat([embedded[:, :-2], embedded[:, 1:-1], embedded[:, 2:]], dim=2)
        parts = self.convolve(windows).tensor_split(PARTS, dim=1)
        pooled = torch.cat([part.max(dim=1).values for part in parts], dim=1).relu()
        return self.output(self.hidden(self.drop(pooled)).relu())[:, 0]


def fit_network(numbers, labels, weights, stand_ins):
    """The convolutional network. `stand_ins` gives what each token would be if it were unknown."""
    torch.manual_seed(SEED)
    torch.set_num_threads(1)
    model = _Convolutional(len(stand_ins))
    numbers, stand_ins = torch.tensor(numbers), torch.tensor(stand_ins)
    labels, weights = torch.tensor(labels).float(), torch.tensor(weights).float()
    steps = EPOCHS * -(-len(labels) // BATCH)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=steps)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(labels)).split(BATCH):
            seen = numbers[batch]
            # New sites bring unknown words and class names, so training hides known ones too.
            hidden = torch.rand(seen.shape) < 0.25
            hidden[:, : tokens.KEY_AT] |= torch.rand(len(seen), 1) < 0.3
            scores = model(torch.where(hidden, stand_ins[seen], seen))
            loss = nn.functional.binary_cross_entropy_with_logits(
                scores, labels[batch], weights[batch]
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    learnt = {name: value.numpy() for name, value in model.state_dict().items()}
    network = Network(
        embeddings=learnt["embed.weight"],
        kernel=learnt["convolve.weight"].T.copy(),
        kernel_bias=learnt["convolve.bias"],
        parts=np.array([0, *PARTS]),
        hidden=learnt["hidden.weight"].T.copy(),
        hidden_bias=learnt["hidden.bias"],
        output=learnt["output.weight"][0],
        output_bias=learnt["output.bias"],
    )
    expected = model.eval()(numbers[:500]).detach().numpy()
    np.testing.assert_allclose(network(numbers[:500].numpy()), expected, atol=1e-3)
    return network
