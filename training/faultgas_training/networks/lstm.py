"""The LSTM branch: it reads the five gases as a sequence."""

from torch import Tensor, nn

from faultgas.domain.faults import FAULTS


class GasLstm(nn.Module):
    def __init__(self, units: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(3, units, batch_first=True)
        self.head = nn.Linear(units, len(FAULTS))

    def forward(self, sequence: Tensor) -> Tensor:
        states, _ = self.lstm(sequence * 6 - 3)  # (n, 5, 3), centred, to (n, 5, units)
        logits: Tensor = self.head(states[:, -1])
        return logits
