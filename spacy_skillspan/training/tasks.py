"""Single-task models: one encoder per group, trained apart and combined into one pipeline."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import Config

from ..errors import SkillSpanError
from ..tagging.bio import GROUPS
from .resume import load_weights, weights_of

Tasks = Literal["multi", "single"]
SHARED_ENCODER = "transformer"


def own_encoder(group: str) -> str:
    return f"{group}_{SHARED_ENCODER}"


ENCODER_PIPES = (SHARED_ENCODER, *map(own_encoder, GROUPS))


def single_task_config(config: Config, group: str) -> Config:
    pipeline = [name for name in config["nlp"]["pipeline"] if name == group or name not in GROUPS]
    weights = {"spans_sc_f": 0.0} | {f"spans_{name}_f": float(name == group) for name in GROUPS}
    return config.merge({"nlp": {"pipeline": pipeline}, "training": {"score_weights": weights}})


def combine(single_task: Mapping[str, Language]) -> Language:
    """Each group's tagger follows its own encoder, and reads what that left on the Doc."""
    first = single_task[GROUPS[0]]
    config = first.config.interpolate()
    components: dict[str, Any] = {}
    weights: dict[str, bytes] = {}
    for group, nlp in single_task.items():
        own, trained = nlp.config.interpolate()["components"], weights_of(nlp)
        own[group]["model"]["upstream"] = own_encoder(group)
        components |= {own_encoder(group): own[SHARED_ENCODER], group: own[group]}
        weights |= {own_encoder(group): trained[SHARED_ENCODER], group: trained[group]}
    names = first.pipe_names
    before, after = names[: names.index(SHARED_ENCODER)], names[names.index(GROUPS[0]) + 1 :]
    config["nlp"]["pipeline"] = [*before, *components, *after]
    config["components"] = {n: config["components"][n] for n in before + after} | components
    config["training"]["score_weights"] = {}
    combined = load_model_from_config(config, auto_fill=True)
    load_weights(combined, weights)
    combined.meta["encoder"] = first.meta["encoder"]
    return combined


def starting_weights(nlp: Language, trained: Language) -> dict[str, bytes]:
    """The weights of `trained`, under the names that the pipes of `nlp` have."""
    weights = weights_of(trained)
    groups = [group for group in GROUPS if group in nlp.pipe_names]
    if len(groups) == 1 and own_encoder(groups[0]) in weights:
        weights[SHARED_ENCODER] = weights[own_encoder(groups[0])]
    if SHARED_ENCODER not in weights:
        raise SkillSpanError(
            "`paths.start_from` has no shared encoder to start from. An exported pipeline cannot "
            "be trained, and a single-task one only with --tasks single."
        )
    return weights


def _match_shape(nlp: Language, trained: Language) -> None:
    """Cuts a whole trained encoder down to the layers that `nlp` keeps, and refuses other changes.

    Loading weights replaces the whole encoder, so these settings would silently be lost.
    """
    if not _encoders(nlp) or not _encoders(trained):
        return
    _check_same_setting(nlp, trained, "case_embedding")
    layers = _encoder_setting(nlp, "layers")
    if layers and not _encoder_setting(trained, "layers"):
        _cut(trained, layers)
    else:
        _check_same_setting(nlp, trained, "layers")


def _check_same_setting(nlp: Language, trained: Language, setting: str) -> None:
    ours, theirs = _encoder_setting(nlp, setting), _encoder_setting(trained, setting)
    if ours != theirs:
        raise SkillSpanError(
            f"`paths.start_from` was trained with `{setting}` = {theirs}, and this config "
            f"has {ours}. Give the transformer's model the same setting."
        )


def _encoder_setting(nlp: Language, setting: str) -> Any:
    return nlp.get_pipe_config(_encoders(nlp)[0])["model"].get(setting) or None


def _cut(trained: Language, layers: Sequence[int]) -> None:
    from ..layers.surgery import keep_layers  # it needs torch

    for name in _encoders(trained):
        (shim,) = trained.get_pipe(name).model.shims  # type: ignore[attr-defined]
        keep_layers(shim.transformer, layers)


def _encoders(nlp: Language) -> list[str]:
    return [name for name in ENCODER_PIPES if name in nlp.pipe_names]
