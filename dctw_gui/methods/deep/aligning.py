"""DCTW: train the networks on the path, find a better path between their outputs, and repeat."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from dctw_gui.core.alignment import Alignment
from dctw_gui.core.errors import InputError
from dctw_gui.core.features import Features
from dctw_gui.core.model import Model
from dctw_gui.core.problem import Problem
from dctw_gui.core.progress import Progress
from dctw_gui.methods.deep.chance import Chance
from dctw_gui.methods.deep.dcca import Trainer, parameters_of
from dctw_gui.methods.deep.devices import find_device, on_device
from dctw_gui.methods.deep.encoder import encoders_of, matching, model_with
from dctw_gui.methods.deep.inputs import Inputs, grouped_by_space, with_spaces
from dctw_gui.methods.deep.network import Network, as_tensor, encoded
from dctw_gui.methods.deep.optimiser import Optimiser
from dctw_gui.methods.deep.options import PRESETS, DctwOptions, layer_sizes
from dctw_gui.methods.deep.pretraining import pretrain
from dctw_gui.methods.deep.smooth_step import SmoothStep
from dctw_gui.methods.search.find import search
from dctw_gui.methods.shared.alternate import Space, alternate
from dctw_gui.methods.shared.grid import on_common_rate
from dctw_gui.methods.shared.start import Start, starting
from dctw_gui.methods.shared.steps import warping_step
from dctw_gui.warping.cca import SharedSpace, mcca
from dctw_gui.warping.paths import Path, warped

FRAMES_PER_OUTPUT = 10
CONV_OUTPUTS = 10
CONV_BATCH = 128


def align(problem: Problem, options: DctwOptions, progress: Progress) -> Alignment:
    find_device(problem.device)
    problem = replace(problem, features=with_spaces(problem.features))
    if model := problem.model:
        return on_device(problem.device, lambda device: _apply(model, problem, device, progress))
    features = on_common_rate(problem.features)
    if options.network == "conv":
        _check_pictures(features)
    start = starting(problem, features, options.start, progress.part(0, 0.3))

    def work(device: torch.device) -> Alignment:
        return align_from(start, options, Chance(problem.seed, device), progress.part(0.3, 1))

    return on_device(problem.device, work)


def align_from(start: Start, options: DctwOptions, chance: Chance, progress: Progress) -> Alignment:
    networks = Networks(start, options, chance, progress.part(0, 0.15))
    warping = options.resolved().warping
    step = SmoothStep(start) if warping == "smooth" else warping_step(warping, start)
    # A path that stands still for a round may move again as the networks learn, so all rounds run.
    alignment = alternate(start, networks.fit, step, options.rounds, progress.part(0.15, 1), tolerance=-1)
    return replace(alignment, model=networks.model(), notes=networks.notes)


class Networks:
    """One pretrained network for each recording, and the projections that make their outputs comparable."""

    def __init__(self, start: Start, options: DctwOptions, chance: Chance, progress: Progress) -> None:
        features, preset = start.features, PRESETS[options.preset]
        *hidden, wanted = layer_sizes(options.resolved().layers)
        if options.network == "conv" and options.layers == DctwOptions.layers:
            wanted = CONV_OUTPUTS
        shortest = min(map(len, start.frames))
        outputs = min(wanted, max(1, shortest // FRAMES_PER_OUTPUT))
        capped = f"The networks have {outputs} outputs, not {wanted}: {shortest} frames are too few for more."
        self.notes = (capped,) if outputs < wanted else ()
        self._options = options = options.resolved()
        self._space: SharedSpace | None = None

        groups = grouped_by_space(features) if options.tied else [[k] for k in range(len(features))]
        made = {}
        for number, group in enumerate(groups):
            members = [features[k] for k in group]
            inputs = Inputs.fitted(members, members[0].rate, preset.components, preset.context, preset.floor)
            if options.network == "conv" and (shape := members[0].picture_shape):
                inputs = replace(inputs, picture_shape=shape, context=(0,))
                network = Network.conv(shape, outputs, options.activation, chance)
            else:
                network = Network.dense([inputs.width, *hidden, outputs], options.activation, chance)
            frames = [inputs.given(own) for own in members]
            part = progress.part(number / len(groups), (number + 1) / len(groups))
            tensors = [as_tensor(own, chance.device) for own in frames]
            pretrain(network, torch.cat(tensors), options.pretraining, chance, part)
            for k, own, tensor in zip(group, frames, tensors, strict=True):
                made[k] = inputs.known_by(features[k]), network, own, tensor
        self._inputs, networks, self._frames, self._tensors = zip(*map(made.get, sorted(made)), strict=True)

        optimiser = Optimiser(parameters_of(networks), options.optimiser, options.learning_rate, preset.decay)
        batch = max(CONV_BATCH, 4 * outputs) if options.network == "conv" else preset.batch
        self._trainer = Trainer(networks, optimiser, chance, preset.noise, batch)

    def fit(self, path: Path, progress: Progress) -> Space:
        trainer = self._trainer
        paired = [as_tensor(view, trainer.chance.device) for view in warped(self._frames, path)]
        loss = trainer.train(paired, self._options.steps, progress)
        if not loss.isfinite():
            raise InputError("Training diverged. Lower the option 'learning_rate'.")
        outputs = [n.outputs(t, progress) for n, t in zip(trainer.networks, self._tensors, strict=True)]
        self._space = mcca(warped(outputs, path))
        return Space(self._space.project(outputs), float(loss), float(self._space.correlations.mean()))

    def model(self) -> Model:
        assert self._space is not None
        parts = zip(self._trainer.networks, self._inputs, self._space.projections, strict=True)
        encoders = [network.encoder(inputs, projection) for network, inputs, projection in parts]
        return model_with("dctw", encoders, correlations=self._space.correlations.tolist())


def _apply(model: Model, problem: Problem, device: torch.device, progress: Progress) -> Alignment:
    """In the model's space the recordings compare directly, and the search makes use of that."""
    if model.method != "dctw":
        raise InputError(f"A model of '{model.method}' cannot be used with 'dctw'.")
    encoders = encoders_of(model)
    latents = tuple(
        encoded(encoders[number], features, device, progress)
        for number, features in zip(matching(encoders, problem.features), problem.features, strict=True)
    )
    alignment = search(replace(problem, features=latents, model=None), progress)
    return replace(alignment, latents=latents, model=model)


def _check_pictures(features: Sequence[Features]) -> None:
    if not any(own.picture_shape for own in features):
        raise InputError("The convolutional network needs a video whose features are 'pixels' or on auto.")
