"""The three networks under MLServer. With no fusion, standards or trees, it has less to do."""

from pathlib import Path
from typing import Any

from mlserver import MLModel
from mlserver.codecs import NumpyCodec
from mlserver.types import InferenceResponse

from faultgas.model.branches import NETWORKS, Branches, Imaging


class Networks(MLModel):  # type: ignore[misc]
    async def load(self) -> bool:
        parameters = self.settings.parameters
        graphs = {name: Path(parameters.uri, f"{name}.onnx").read_bytes() for name in NETWORKS}
        self._branches = Branches(graphs, Imaging(**parameters.extra))
        return True

    async def predict(self, payload: Any) -> Any:
        votes = self._branches.votes(NumpyCodec.decode_input(payload.inputs[0]))
        return InferenceResponse(
            model_name=self.name, outputs=[NumpyCodec.encode_output("votes", votes)]
        )
